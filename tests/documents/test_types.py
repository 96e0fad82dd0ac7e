import gzip
import io
import json
import subprocess
import sys
import tarfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.contract.text import printable
from documents.reading import fetch, read
from support.pages import PARAGRAPHS, article

pytestmark = pytest.mark.anyio

NOTES = "# Tide *mills*\n\nSee [the dam](/dam) and `a_b`.\n\n```py\n# no title\nx = 1\n```\n"


def zipped(name):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(name, "%PDF-1.4 <html>")
    return buffer.getvalue()


def cells(markdown):
    rows = []
    for token in MarkdownIt().enable("table").parse(markdown):
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline" and rows:
            rows[-1].append(
                "".join("\n" if t.type == "html_inline" else t.content for t in token.children)
            )
    return rows


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        (NOTES, "text/markdown"),
        ("a < b\n  *indented*\n" + "\n".join(PARAGRAPHS), "text/plain"),
        (json.dumps({"n": 1.10, "text": PARAGRAPHS}, indent=1), "application/json"),
        ('{"ok": true}', "text/html"),
        ('<p align="center">A README</p>\n', "text/plain"),
        ("A PDF begins with %PDF-1.7, and GIF89a is an image.", None),
    ],
)
async def test_text_is_served_as_it_is(site, body, content_type):
    result = await fetch(site.add("/file", body, content_type=content_type))
    assert result.ok and result.content == body


@pytest.mark.parametrize(
    ("encoding", "label"),
    [
        ("utf-8-sig", ""),
        ("utf-16", ""),
        ("utf-16-le", "; charset=UTF-16LE"),
        ("euc-kr", '; Charset="euc-kr"'),
        ("utf-8", "; charset=utf8mb4"),
    ],
)
def test_encodings_and_line_ends(encoding, label):
    body = "밀물과 썰물\r\n방앗간\r끝".encode(encoding)
    assert read(body, f"text/plain{label}").content == "밀물과 썰물\n방앗간\n끝"


def test_a_log_loses_its_control_codes():
    assert read("\x1b[31mfailed\x1b[0m\0 twice\x07", "text/plain").content == "failed twice"


def test_markdown_has_a_title_and_a_plain_form():
    page = read(NOTES, "text/plain", url="https://example.com/README.md?raw=1", format="text")
    assert page.title == "Tide mills"
    assert " ".join(page.content.split()) == "Tide mills See the dam and a_b. # no title x = 1"


def test_front_matter_is_metadata():
    page = read(f'---\ntitle: "Mills"\ndescription: On tides\n---\n{NOTES}', "text/markdown")
    assert (page.title, page.metadata.description) == ("Mills", "On tides")


def test_xml_is_a_code_block_in_its_own_encoding():
    xml = '<?xml version="1.0" encoding="ISO-8859-7"?>\n<title>Μύλος ```</title>'
    [block] = MarkdownIt().parse(read(xml.encode("iso-8859-7"), "application/xml").content)
    assert (block.info, block.content) == ("xml", xml + "\n")


@pytest.mark.parametrize("content_type", [None, "application/xml", "text/plain", "image/png"])
def test_a_whole_html_document_is_html_under_any_label(content_type):
    assert read(f'<?xml version="1.0"?><!-- a -->{article()}', content_type).kind == "html"


def test_html_that_begins_like_json_is_html():
    assert read(f"[1] {article()}", "text/html").kind == "html"


@pytest.mark.parametrize(
    "body",
    [
        'mill,sacks\nEling,"1,5"\nCarew,\n',
        '\ufeffmill, sacks\r\n\r\nEling, "1,5"\r\nCarew,\r\n,\r\n',
        "mill;sacks\nEling;1,5\nCarew;\n",
        "sep=;\nmill;sacks;\nEling;1,5;\nCarew;;\n",
        "mill\tsacks\nEling\t1,5\nCarew\n",
        'Mills of the south\n\nmill,sacks\nEling,"1,5"\nCarew,',
        'Mills of the south,\nmill,sacks\nEling,"1,5"\nCarew,',
    ],
)
def test_csv_as_people_save_it(body):
    assert cells(read(body, "text/csv").content) == [
        ["mill", "sacks"],
        ["Eling", "1,5"],
        ["Carew", ""],
    ]


def test_a_header_over_rows_with_empty_ends_stays_the_header():
    assert cells(read("a,b,c\n1,,\n2,,\n3,4,5\n", "text/csv").content)[:2] == [
        ["a", "b", "c"],
        ["1", "", ""],
    ]


@given(
    st.lists(st.text('ab_*|`<>[]()\\&;#!~," \n', min_size=1).map(str.strip), min_size=2, max_size=2)
)
def test_every_csv_value_stays_under_its_own_column(values):
    row = ",".join('"{}"'.format(value.replace('"', '""')) for value in [*values, "end"])
    assert cells(read(f"a,b,c\n{row}\n", "text/csv").content)[1] == [*values, "end"]


@pytest.mark.parametrize("body", ['a,b\n"open,2\n3,4', "one\ncolumn"])
def test_csv_without_clear_columns_is_kept_as_it_is(body):
    assert read(body, "text/csv").content == f"```csv\n{body}\n```"


@pytest.mark.parametrize(
    ("body", "what"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "an image"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "an image"),
        (b'<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"/>', "an image"),
        (b"\0\0\0\x18ftypmp42", "video"),
        (zipped("a.pdf"), "an archive"),
        (gzip.compress(b"text", mtime=0), "an archive"),
        (tarfile.TarInfo("notes.txt").tobuf(), "an archive"),
        (zipped("[Content_Types].xml"), "an office document"),
        (bytes(range(256)) * 4, "binary data"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_binary_files_are_unsupported_whatever_their_label(site, body, what):
    result = await fetch(site.add("/file.txt", body, content_type="text/plain"))
    assert (result.verdict, result.reason, result.content) == (
        "unsupported",
        "unsupported_type",
        "",
    )
    assert what in result.summary


async def test_a_selector_matches_nothing_outside_html(site):
    result = await fetch(site.add("/a", NOTES, content_type="text/markdown"), selector="p")
    assert (result.reason, result.content) == ("selector_no_match", "")


FRAGMENTS = [
    b"<rss><channel>",
    b"<item>",
    b"<title>",
    b"</",
    b"{",
    b"[" * 2000,
    b'"',
    b",",
    b"\n",
    b"\0",
    b"&#xd800;",
    b"&#1;",
    b"\xff\xfe",
    b"# ",
    b"---\n",
]


@given(
    st.lists(st.sampled_from(FRAGMENTS) | st.binary(max_size=5)).map(b"".join),
    st.sampled_from([None, "text/csv", "text/markdown", "application/json", "text/xml"]),
    st.sampled_from(["markdown", "text"]),
)
def test_any_bytes_give_safe_text_or_a_reason(body, content_type, format):
    try:
        page = read(body, content_type, format=format)
    except FetchError as error:
        assert error.reason == "unsupported_type"
    else:
        assert printable(text := f"{page.title}{page.content}") == text


def test_html_imports_no_other_reader():
    script = (
        "import sys; from adaptive_fetch.extraction.documents import read_body;"
        "read_body(b'<p>a', url='https://example.com/', content_type='text/html',"
        " format='text', whole_page=False, selector=None);"
        "print(*(name for name in sys.modules if '.documents.' in name or 'pdfium' in name))"
    )
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert output.split() == ["adaptive_fetch.extraction.documents.sniffing"]


def test_markdown_as_text_keeps_what_only_looks_like_a_tag_or_a_link():
    markdown = "Use Vec<String> with <your key>.[^1]\n\n[^1]: Untested"
    assert read(markdown, "text/markdown", format="text").content == markdown


def test_markdown_loses_the_unseen_characters_that_html_does():
    assert read("# Mills\U000e0067\u202e", "text/markdown").content == "# Mills"


README = '<p align="center">Mills</p>\n\n# Mills\n\n```html\n<html>if a<b:\n```\n\nThe end.'


@pytest.mark.parametrize("content_type", [None, "application/octet-stream", "text/html"])
@pytest.mark.parametrize("body", [README, NOTES, "When x<y\n\n- the gate shuts"])
def test_a_markdown_file_is_markdown_under_any_label(body, content_type):
    assert read(body, content_type, url="https://example.com/README.md").content == body


@pytest.mark.parametrize(
    "body",
    [
        article(),
        f"Notice: no cache\n{article()}",
        "<h1>Mills</h1><p>Rendered</p>",
        "<h1>Mills</h1><pre>\n# a comment\n</pre>",
    ],
)
def test_a_page_at_a_markdown_files_url_is_html(body):
    assert read(body, "text/html", url="https://example.com/README.md").kind == "html"


@pytest.mark.parametrize("body", ['\ufeff{"a": "x<y", "b": 1}', '{"a": "<b>"}\n{"a": "x<y"}\n'])
def test_json_that_is_labelled_html(body):
    page = read(body, "text/html")
    assert (page.content, page.partial) == (body.lstrip("\ufeff"), False)


JSON = '{"a": [true, null, -1.5e+3, "x<y \\u00e9\\ud83c\\udf0a\\n"], "b": {}}'
XML = '<?xml version="1.0"?><!-- <n> --><n a="1"><n b=">"/><n><![CDATA[</n>]]></n>Q&A</n >'


@pytest.mark.parametrize(
    ("body", "content_type"),
    [(JSON, "application/json"), (JSON, "text/html"), (JSON, None), (XML, "application/xml")],
)
def test_data_that_is_cut_anywhere_is_partial(body, content_type):
    assert not read(body, content_type).partial
    for end in range(1, len(body)):
        page = read(body[:end], content_type)
        assert page.partial and "breaks off" in page.warnings[0], body[:end]


async def test_data_that_is_cut_off_is_weak(site):
    body = json.dumps(PARAGRAPHS)[:-20]
    result = await fetch(site.add("/a", body, content_type="application/json"))
    assert (result.verdict, result.reason, result.content) == ("weak_ok", "partial", body)


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        ('{"a": 1, // a note\n}', "application/json"),
        ("OK", "application/json"),
        ("<a><br></a><!-- 3 ms -->", "text/xml"),
        ("<a/>", "text/xml"),
    ],
)
def test_loose_data_that_is_all_there_is_not_partial(body, content_type):
    assert not read(body, content_type).partial


@pytest.mark.parametrize("empty", ['<script src="/a.js?a>b"/>', "<title/>", "<textarea />"])
def test_xhtml_is_read_by_the_rules_of_xml(empty):
    body = (
        f'<html xmlns="http://www.w3.org/1999/xhtml"><body>{empty}'
        "<script>//<![CDATA[\nlet a = '<script/>'//]]></script>"
        "<p>Dams<br/>and&nbsp;gates: <![CDATA[x<y &amp;]]></p></body></html>"
    )
    page = read(body, "application/xhtml+xml", format="text")
    assert page.content == "Dams\nand gates: x<y &amp;"


@pytest.mark.parametrize("content_type", ["application/json", "text/markdown"])
def test_a_quoted_charset_declares_nothing(content_type):
    body = """["<META charset='iso-8859-1'>", "Müller 조력"]"""
    assert read(body, content_type).content == body


def test_a_last_column_without_a_name():
    assert cells(read("a,b,\n1,2,3\n4,5,6\n", "text/csv").content)[:2] == [
        ["a", "b", ""],
        ["1", "2", "3"],
    ]


@pytest.mark.parametrize("body", ["name,age\nAnn,31,x\nBob,42,y", "mpg\tcyl\nA\t21\t6\nB\t22\t4"])
def test_a_header_that_is_short_of_names_leaves_the_columns_in_doubt(body):
    assert read(body, "text/csv").content == f"```csv\n{body}\n```"


@pytest.mark.parametrize("note", ["Mills, by county\n", "Updated,2024\n\n"])
def test_a_note_with_a_comma_is_no_header(note):
    assert cells(read(f"{note}a,b,c\n1,2,3\n", "text/csv").content)[0] == ["a", "b", "c"]


MILLS = 'mill,sacks,note\nEling,15,a<b\nCarew,20,"<p>Old,\nand big</p>"\n'


@pytest.mark.parametrize("path", ["mills.csv", "export.php?format=csv"])
@pytest.mark.parametrize("body", [MILLS, f"# Mills\n{MILLS}", "a\tb\n1\t2\n3\t4"])
def test_csv_that_is_labelled_html(body, path):
    page = read(body, "text/html", url=f"https://example.com/{path}")
    assert page == read(body, "text/csv") and len(cells(page.content)) == 3


def test_a_text_file_that_is_labelled_html_keeps_its_lines():
    body = "Notes\n\n- shut the gate if x<y\n- open it\n"
    assert read(body, "text/html", url="https://example.com/notes.txt").content == body


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        (article(), "html"),
        (f"Notice: no cache\n{article()}", "html"),
        ("Notice: no index,line 4\n<p>Flour,2 kg</p>\n<p>Bran,1 kg</p>", "html"),
        ('<?xml version="1.0"?><response>You must log in.</response>', "html"),
        ("Access denied", "text"),
        ("Access denied,\nyou may not read this,\nask the miller,", "text"),
        ("Sorry, we are closed\nPlease, come back\nThanks, the team", "text"),
    ],
)
def test_a_page_at_a_csv_files_url_is_no_table(body, kind):
    assert read(body, "text/html", url="https://example.com/mills.csv").kind == kind


@pytest.mark.parametrize(
    "comments",
    [
        "# Source: survey, 2024, draft\n",
        "#source: survey, 2024, draft\n",
        "# a,b,c,d,e\n",
        "# unit,kg,net\n\n",
        "# Latitude,51\n#\n" * 7,
    ],
)
def test_a_comment_is_no_header(comments):
    content = read(f"{comments}a,b,c\n1,2,3\n", "text/csv").content
    assert cells(content) == [["a", "b", "c"], ["1", "2", "3"]]
    assert content.removeprefix("\\").startswith(comments.partition("\n")[0])


@pytest.mark.parametrize(
    "body",
    ["# Mills\n# x,y\na,b\n", "# x, y\n1,2\n", "#,y\n1,2\n", "#tag,y\n#a,2\nb,3", "# x,y\n# 1,2\n"],
)
def test_a_header_may_start_like_a_comment(body):
    assert cells(read(body, "text/csv").content)[0][1] == "y"


@pytest.mark.parametrize("body", ["# of votes,y,z\n1,2\n3,4,5", "# Rank,y\n# 1,Ann\nTotal,1"])
def test_such_a_header_may_stand_over_a_short_or_a_marked_row(body):
    assert cells(read(body, "text/csv").content)[0][1] == "y"


@pytest.mark.parametrize(
    ("start", "root", "content_type"),
    [
        ("", "body", "text/xml"),
        ('<?xml version="1.0"?>', "body", "text/plain"),
        ('<?xml version="1.0"?>', "routes", "text/html"),
    ],
)
def test_xml_that_could_pass_for_html(start, root, content_type):
    xml = f'{start}<{root}><route tag="1" title="Ferry"/></{root}>'
    assert read(xml, content_type).content == f"```xml\n{xml}\n```"


@pytest.mark.parametrize(("root", "content_type"), [("body", "text/xml"), ("nav", "text/html")])
def test_html_after_an_xml_declaration_is_html(root, content_type):
    assert read(f'<?xml version="1.0"?><{root}><p>Mills</p></{root}>', content_type).kind == "html"


def test_a_long_text_without_tags_keeps_its_lines_under_the_label_of_html():
    text = "\n\n".join(("if a<b:\n    grind()", *PARAGRAPHS))
    assert read(text, "text/html").content == text
    assert read(f"{text}<hr>".replace("a<b", "a &lt; b"), "text/html").kind == "html"
