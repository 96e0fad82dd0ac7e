"""A gate on another story's card is not the page's own, and the page's own is still one."""

import pytest

from support.pages import PARAGRAPHS, page, story

GATES = {"Subscribe to continue reading": "paywall", "Sign in to read the full story": "login"}


def card(notice, title="Harbour dredging is delayed", address="/news/dredging", name="card"):
    return f'<div class="{name}"><h3><a href="{address}">{title}</a></h3><p>{notice}</p></div>'


@pytest.mark.parametrize("notice", GATES)
@pytest.mark.parametrize("paragraphs", [3, 8, 30])
@pytest.mark.parametrize("cards", [1, 2, 4])
def test_a_whole_article_above_gated_cards(verdict, notice, paragraphs, cards):
    assert verdict(story(paragraphs, f"<section>{card(notice) * cards}</section>")).reason == "ok"


@pytest.mark.parametrize(("notice", "reason"), GATES.items())
@pytest.mark.parametrize(
    "own",
    [
        {"address": "/subscribe?from=story"},
        {"title": "Get unlimited access today"},
        {"name": "story-gate"},
    ],
)
def test_a_gate_with_a_linked_heading(verdict, notice, reason, own):
    assert verdict(story(3, card(notice, **own))).reason == reason


@pytest.mark.parametrize(("notice", "reason"), GATES.items())
def test_a_gate_beside_a_gated_card(verdict, notice, reason):
    assert verdict(story(3, f"<p>{notice}</p>{card(notice)}")).reason == reason


def test_a_teaser_whose_own_title_is_a_link(verdict):
    title = "Harbour dredging is delayed"
    teaser = card(f"{PARAGRAPHS[0]}</p><p>Subscribe to continue reading", title)
    assert verdict(page(f"<h1>Harbour Post</h1>{teaser}", f"{title} - Post")).reason == "paywall"


@pytest.mark.parametrize(
    "below",
    [
        "<ul><li><a href=/a>Oyster beds reopen today</a> <span>Subscribe to read</span></ul>",
        "<a href=/a><h3>Oyster beds reopen today</h3><p>Subscribe to read the full story</p></a>",
        card(f"{PARAGRAPHS[0]}</p><p>This article is for subscribers only."),
    ],
)
@pytest.mark.parametrize("paragraphs", [3, 30])
def test_other_forms_of_a_gated_card(verdict, paragraphs, below):
    assert verdict(story(paragraphs, below)).reason == "ok"


@pytest.mark.parametrize(
    "gate",
    [
        "<div><p>Subscribe to continue reading</p><a href=/about>Why local news matters</a></div>",
        "<div><a href=/author/a>Alexandra Thompson-Reed</a><p>Subscribe to continue reading</div>",
    ],
)
def test_a_gate_with_a_link_that_is_no_title(verdict, gate):
    assert verdict(story(4, gate)).reason == "paywall"


def test_a_teaser_that_opens_with_a_link_to_its_section(verdict):
    section = '<div><a href="/topics/industry">Industrial history of the coast</a></div>'
    text = (
        f"<p>{PARAGRAPHS[0]}</p><p>{PARAGRAPHS[1][:170]}.</p><p>Subscribe to continue reading</p>"
    )
    html = page(f"<h1>Tide mills</h1><div>{section}{text}</div>", "Tide mills")
    assert verdict(html).reason == "paywall"
