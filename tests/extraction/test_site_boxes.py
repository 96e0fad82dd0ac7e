"""A site's boxes amid and below a short text are dropped, and the writer's are kept."""

import pytest

from adaptive_fetch import extract
from support.pages import NAVIGATION, PARAGRAPHS, TITLE, article, page


def content(box, at):
    text = [f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS]
    text.insert(at, box)
    body = f"{NAVIGATION}<main><article><h1>{TITLE}</h1>{''.join(text)}</article></main>"
    found = extract(page(body, TITLE)).content
    assert all(paragraph in found for paragraph in PARAGRAPHS)
    return found


@pytest.mark.parametrize("at", [3, 5])
@pytest.mark.parametrize(
    ("name", "words", "control"),
    [
        ("feedback", "Was this page helpful?", "<button>Yes</button><button>No</button>"),
        ("donate-box", "We rely on readers like you to stay free.", "<a href=/give>Donate</a>"),
        ("cta", "Try our software free for two weeks.", "<a href=/trial>Start now</a>"),
        ("email-signup", "Join the readers of our weekly letter.", "<a href=/join>Sign up</a>"),
        ("author-bio", "She has written about the coast for twenty years.", ""),
    ],
)
def test_a_sites_box_is_dropped(name, words, control, at):
    assert words not in content(f'<div class="{name}"><p>{words}</p>{control}</div>', at)


@pytest.mark.parametrize("at", [0, 3, 5])
@pytest.mark.parametrize(
    "box",
    [
        '<div class="banner warning"><p>{}</p></div>',
        '<div class="box"><p>{} <a href="/prices">See the prices</a></p></div>',
        '<section id="support"><h2>Support</h2><p>{}</p></section>',
        '<div class="section" id="advertising"><h2>Advertising</h2><p>{}</p></div>',
    ],
)
def test_a_writers_box_is_kept(box, at):
    words = "The older wheel is closed until the end of next year."
    assert words in content(box.format(words), at)


@pytest.mark.parametrize(
    ("box", "is_kept"),
    [
        ('<div class="c-promo--inline">{} <a href="/join">Join</a></div>', False),
        ('<div class="c-promo--inline">{}</div>', True),
        ('<div class="promontory">{} <a href="/map">Map</a></div>', True),
        ('<section id="feedback"><h2>Feedback</h2><p>{} <a href="/a">More</a></p></section>', True),
    ],
)
def test_a_word_in_a_class_counts_only_whole_and_with_something_to_press(box, is_kept):
    words = "The older wheel is closed until the end of next year."
    assert (words in content(box.format(words), 3)) is is_kept


@pytest.mark.parametrize(
    ("inside", "is_kept"),
    [
        ('<p role="alert">%s</p>', False),
        ("<p>%s</p><button>OK</button>", False),
        ("<p>%s</p>", True),
    ],
)
def test_a_box_that_stays_put_over_the_page(inside, is_kept):
    text = "The pond is full again, and the wheel will turn at noon."
    html = article(extra=f'<div style="position: fixed">{inside % text}</div>')
    assert (text in extract(html).content) == is_kept
