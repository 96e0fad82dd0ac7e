"""Comments that no class names."""

import pytest

from adaptive_fetch import extract
from support.pages import NAVIGATION, PARAGRAPHS, TITLE, page

SAID = [
    "Thanks for writing this up. I visited the mill last summer, and it was wonderful to see.",
    "I am not sure about the size of the pond: my grandfather said it was closer to four acres.",
    "Does anyone know whether the one in Brittany is still open? We are going there in May.",
]
FORM = "<form><textarea></textarea><button>Post</button></form>"


def with_section(heading, ending):
    story = "".join(f"<p>{text}</p>" for text in PARAGRAPHS)
    said = "".join(f"<div><p>{text}</p></div>" for text in SAID)
    section = f"<section><h2>{heading}</h2>{said}{ending}</section>"
    html = (
        f"{NAVIGATION}<div><h1>{TITLE}</h1><div>{story}</div>{section}</div><footer>Mill</footer>"
    )
    return extract(page(html, TITLE)).content


@pytest.mark.parametrize(
    ("heading", "ending"),
    [("댓글 3", ""), ("3 Kommentare", FORM), ("Комментарии (3)", ""), ("コメント", FORM)],
)
def test_comments_under_a_heading_in_another_language_are_dropped(heading, ending):
    content = with_section(heading, ending)
    assert PARAGRAPHS[-1] in content and not any(text in content for text in SAID)


@pytest.mark.parametrize(
    ("heading", "ending"),
    [("Commentaires", ""), ("3 Kommentare", ""), ("コメント (1)", "<pre># One line</pre>")],
)
def test_a_manuals_section_on_comments_is_kept(heading, ending):
    assert all(text in with_section(heading, ending) for text in SAID)
