import pytest

from adaptive_fetch_cli.url_list import read_list

A, B = "https://example.com/a,b;c?x=1#top", "example.com/café menu"


@pytest.mark.parametrize(
    "data",
    [
        f"{A}\n{B}".encode(),
        f"{A}\r{B}\r".encode(),
        f"# saved\r\n\r\n  {A}\t\r\n\xa0{B}  # lunch\r\n".encode("utf-8-sig"),
        f"{A}\r\n{B}\r\n".encode("utf-16"),
        "# café\n".encode("cp1252") + f"{A}\n{B}\n".encode(),
        f"{A}\n".encode("utf-8-sig") + f"{B}\n".encode("utf-8-sig"),
        f"```text\n- {A}\n2. {B}\n```".encode(),
        f"- [ ] {A}\n- [x] {B}\n".encode(),
        f'[{{"title": "One", "url": "{A}"}}, {{"url": "{B}"}}]'.encode(),
        f'{{"url": "{A}", "finalUrl": "https://example.com/"}}\r\n{{"url": "{B}"}}\r\n'.encode(),
        f"URL\n{A}\n{B}\n".encode(),
        f'title,url\n"One, two","{A}"\n,\nThree #3,{B}\n'.encode(),
        f'Link;Note\n"{A}";first\n{B};\n'.encode(),
        f'Reading list\nurl,title\n"{A}",One\n{B},Two\n'.encode("utf-8-sig"),
        f"1\t{A}\tA title\n{B}\n".encode(),
        f"id\turl\n1\t{A}\n2\t{B}\n".encode("utf-16"),
    ],
)
def test_a_list_as_people_save_it(data):
    assert read_list(data, pytest.fail) == [A, B]


def test_several_urls_on_a_line_are_not_read_as_one():
    assert read_list(f"{A} {A}, {A}\t{A}".encode(), pytest.fail) == [A] * 4


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (B.encode("cp1252"), "line 3 is not UTF-8"),
        (b"https://a.test/,A title", "line 3 is read as"),
    ],
)
def test_a_doubtful_line_is_named_and_costs_no_other(line, message):
    warnings = []
    urls = read_list(b"%s\n\n%s\n%s" % (A.encode(), line, A.encode()), warnings.append)
    assert (len(urls), urls[0], urls[2]) == (3, A, A)
    [warning] = warnings
    assert warning.startswith(message)


def test_a_workbook_is_refused():
    with pytest.raises(ValueError, match="not a text file"):
        read_list(b"PK\x03\x04\x14\x00\x06\x00\xff\xfe", pytest.fail)


@pytest.mark.parametrize(
    "text",
    [
        '["{0}", "{1}"]',
        '[\n  "{0}",\n  "{1}"\n]\n',
        "['{0}', '{1}']",
        "[\n'{0}',  # first\n'{1}',\n]",
        "# Reading\n- [Bug #7]({0}): a note\n- [{1}]({1} 'title')\n",
        "See [one]({0}) and [two]({1}).",
        "{0},\n{1},\n",
        "{0},,\r\n{1},,\r\n",
    ],
)
def test_a_list_in_json_python_markdown_or_a_sheet_with_empty_cells(text):
    urls = [A, "https://example.com/Mill_(machine)"]
    assert read_list(text.format(*urls).encode(), pytest.fail) == urls


def test_a_url_that_quotes_another_stays_whole():
    url = "https://example.com/?q=['https://example.com/a']"
    assert read_list(url.encode(), pytest.fail) == [url]


@pytest.mark.parametrize(
    "text",
    [
        "title,url\n#1 hit,{0}\n# dropped,{0}\n#a note, with a comma\nOther,{1}",
        "#,url\n1,{0}\n2,{1}",
        "name,address,url\nA,1 Main St,{0}\nB,2 High St,{1}",
        "Links,URL\n3,{0}\n4,{1}",
        "Article URL,Clicks\n{0},10\n{1},5",
        "# Exported, today\nReport\nTop pages;Clicks\n{0};10\n{1};5",
        "id,source_url\n1,{0}\n2,{1}",
        "name,website\nNode.js,{0}\nB,{1}",
        "image,url\n{1},{0}\n{0},{1}",
        'note,url\n"one\n# two",{0}\nx,{1}',
        "| name | url |\n|---|---|\n| A | {0} |\n| B | [b]({1}) |",
        "url\n# a note\n{0}\n#{0}\n{1}",
    ],
)
def test_a_tables_column_is_chosen_by_what_it_holds(text):
    urls = ["https://example.com/a", "https://example.com/b"]
    assert read_list(text.format(*urls).encode(), pytest.fail) == urls


@pytest.mark.parametrize("first", ["", "# Saved,today", "Reading, March", "example.com/a,b"])
def test_a_plain_list_with_commas_is_no_table(first):
    assert read_list(f"{first}\n{A}\n{A}".encode(), pytest.fail)[-2:] == [A, A]


def test_a_choice_between_columns_is_named():
    warnings = []
    assert read_list(b"old,new\nhttp://a.test,http://b.test", warnings.append) == ["http://a.test"]
    assert "column 1 is read" in warnings[0]


def test_wrapped_urls_on_a_line_are_parted():
    assert read_list(f"- `{A}`, **{A}**".encode(), pytest.fail) == [f"`{A}`", f"**{A}**"]


@pytest.mark.parametrize(
    "text",
    [
        f'{{"url": "{A}"}}\n{{"url": "https://exa\n\n{{"url": "{B}"}}',
        f'{{"url": "{A}"}}\n{{"title": "None"}}\n{{"url": "{B}"}}',
        f'[\n{{"url": "{A}"}},\n{{"url": null}},\n{{"url": "{B}"}}\n]',
    ],
)
def test_a_record_without_a_url_costs_the_others_nothing(text):
    warnings = []
    assert read_list(text.encode(), warnings.append) == [A, B]
    assert warnings == ["record 2 has no readable 'url', and is left out"]
