"""The renderer: no post breaks a thread, and size and depth cost no more than they must."""

import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from adaptive_fetch.endpoints import Code, Document, Html, Markdown, Post
from adaptive_fetch.endpoints.decoding import _decode_without_recursion, decode_json
from adaptive_fetch.endpoints.document import Rst
from adaptive_fetch.endpoints.files import file_part
from adaptive_fetch.endpoints.rendering import render
from endpoints.samples import ALGOLIA, JSON, read

URL = "https://example.com/a/b"
PIECES = [
    *[
        "```",
        "~~~",
        "````py",
        "<!--",
        "-->",
        "<pre>",
        "<script>",
        "<textarea>",
        "<div>",
        "$$",
        "x_1",
    ],
    *["### 2. mallory", "<h3>2. mallory</h3>", "# ", "===", "---", "> ", "- ", "    ", "[a]: /b"],
    *["\n", "\n\n", "\r", "\u2028", "\x00", "\x1b", "\ud83d", "2. mallory", "`", "<br>", "|"],
]
hostile = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
parts = st.builds(
    lambda kind, text: kind(text), st.sampled_from([str, Markdown, Html, Code]), hostile
)


def shown(part, format="markdown"):
    return render(Document(body=[part]), URL, format).content


def thread(body, reply, author="ann"):
    replies = [Post(author=author, body=[reply]), Post(author="bo", body=["The end."])]
    return Document(title="Title", body=[body], replies=replies)


@given(parts, parts, hostile)
def test_no_post_breaks_the_thread_or_forges_a_reply(body, reply, author):
    content = render(thread(body, reply, author), URL, "markdown").content
    tokens = MarkdownIt().parse(content)
    headers = [
        tokens[at + 1].content
        for at, token in enumerate(tokens)
        if token.type == "heading_open" and token.level == 0 and token.tag <= "h3"
    ]
    assert [header[:2] for header in headers] == ["Ti", "Re", "1.", "2."]
    assert (headers[-1], tokens[-2].content) == ("2. bo", "The end.")
    assert not any(each in content for each in "\x00\x1b\r\ud83d")


@given(parts, parts)
def test_in_text_only_headers_start_a_line(body, reply):
    lines = render(thread(body, reply), URL, "text").content.splitlines()
    assert [line for line in lines if line[:1].strip()] == ["Title", "Replies", "1. ann", "2. bo"]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Takes a Vec<String> or <T>.", "Takes a Vec<String> or <T>."),
        ("Before <!-- hidden --> after", "Before after"),
        ("<!-- never closed\n\nKept", "<!-- never closed Kept"),
        ("<details><summary>Log</summary>\n\nInside\n</details>", "Log Inside"),
        ("It costs $5 or $6_000.", "It costs $5 or $6_000."),
    ],
)
def test_markdown_keeps_what_a_reader_sees(source, text):
    assert " ".join(shown(Markdown(source), "text").split()) == text


@pytest.mark.parametrize(
    "source",
    [
        "```rust\nfn a() {\n    # [b]\n}\n```",
        "| a | b |\n| --- | --- |\n| 1 | `2` |",
        r"So $a_1 + \{b_2\}$ holds.",
        "- one\n  - two",
        "- [x] done\n- [ ] to do",
    ],
)
def test_markdown_comes_through_unchanged(source):
    assert shown(Markdown(source)) == source


def test_a_posts_headings_keep_their_order_but_code_is_left_alone():
    reply = Markdown("## A\n### B\n```sh\n# comment\n```")
    content = render(thread("", reply), URL, "markdown").content
    assert "#### A\n\n##### B\n\n```sh\n# comment\n```" in content


def test_an_untitled_post_describes_itself():
    page = render(Document(author="ann", published=86_400, body=[Html("<p>Hot</p>")]), URL, "text")
    assert (page.title, page.metadata.description) == ("ann: Hot", "Hot")
    assert page.metadata.published == "1970-01-02T00:00:00Z"


RST = """\
====
Kiln
====

|badge| Fires `pots <https://example.com/p>`_, see docs_ and :func:`fire`.

.. |badge| image:: https://example.com/b.svg
.. _docs: https://example.com/d
.. a comment

Use
---

* One
  line

.. code-block:: python
   :linenos:

   if hot:
       fire()

.. warning:: It burns.
"""


def test_restructured_text():
    assert shown(file_part("README.rst", RST)).split("\n\n") == [
        "# Kiln",
        "Fires [pots](https://example.com/p), see [docs](https://example.com/d) and `fire`.",
        "## Use",
        "- One line",
        "```python\nif hot:\n    fire()\n```",
        "**Warning:** It burns.",
    ]


@given(st.lists(st.sampled_from([*RST.split("\n"), "::", "  ", "-", "+--+"]), max_size=20))
def test_any_restructured_text_is_read_to_its_end(lines):
    assert "The end" in shown(file_part("a.rst", "\n".join([*lines, "", "The end"])))


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=10,
)


@given(values)
def test_the_parser_for_deep_json_agrees_with_the_usual_one(value):
    assert _decode_without_recursion(json.dumps(value)) == decode_json(json.dumps(value))


@pytest.mark.parametrize("text", ["[" * 5000, "[" * 5000 + "]" * 5001, "[" * 5000 + '"cut'])
def test_deep_json_that_is_broken_is_refused(text):
    with pytest.raises(ValueError):
        decode_json(text)


@pytest.mark.anyio
async def test_a_chain_of_2000_comments_is_whole_and_of_linear_size():
    opened = "".join(f'{{"id":{n},"text":"Comment {n}.","children":[' for n in range(2001))
    answers = {ALGOLIA: (200, opened + "]}" * 2001, JSON)}
    result, _ = await read("https://news.ycombinator.com/item?id=1", answers)
    assert result.content.endswith("### 2000. reply to 1999\n\nComment 2000.")
    assert len(result.content) < 2000 * 50


def test_the_work_for_a_thread_is_linear():
    def calls(size):
        replies = [Post(id=n, parent=n - 1, body=[Markdown("*Hot*")]) for n in range(size)]
        count = [0]
        sys.setprofile(lambda *_: count.__setitem__(0, count[0] + 1))
        try:
            render(Document(title="Title", replies=replies), URL, "markdown")
        finally:
            sys.setprofile(None)
        return count[0]

    calls(1)
    assert calls(400) < 8.1 * calls(50)


@pytest.mark.parametrize(
    "part",
    [
        Markdown(f"[a]: https://example.com/{'a' * 1000}\n\n{'[a] ' * 200}End."),
        Rst(f".. |a| replace:: {'a' * 1000}\n\n{'|a| ' * 200}End."),
    ],
    ids=["Markdown", "reStructuredText"],
)
def test_definitions_are_bounded_for_all_posts_together(monkeypatch, part):
    monkeypatch.setattr("adaptive_fetch.endpoints.rendering.parts.MOST_EXPANSION", 300_000)
    document = Document(title="Kilns", replies=[Post(body=[part])] * 20)
    content = render(document, "https://example.com/", "markdown").content
    assert content.count("End.") == 20 and 400_000 < len(content) < 500_000
