"""One line below a story that withholds the rest, and lines like it that do not."""

import pytest

from support.pages import story


@pytest.mark.parametrize("paragraphs", [2, 7])
@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Log in to view the full article.", "login"),
        ("To read the full story, please sign in or register.", "login"),
        ("请登录后阅读全文", "login"),
        ("Buy this article for £2, or get full access with a day pass.", "paywall"),
        ("This lesson is locked. Enrol in the course to continue.", "paywall"),
        ("Sorry, this story is just for our supporters.", "paywall"),
        ("Dieser Inhalt ist Abonnenten vorbehalten.", "paywall"),
    ],
)
def test_a_known_phrase(verdict, paragraphs, line, reason):
    assert verdict(story(paragraphs, f"<p>{line}</p>")).reason == reason


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Your trial has ended. Choose a plan to keep reading.", "paywall"),
        ("Hazte suscriptor para seguir leyendo.", "paywall"),
        ("Registrati per leggere l'articolo completo.", "login"),
        ("회원가입 후 전체 기사를 읽을 수 있습니다.", "login"),
    ],
)
def test_a_gates_words_refuse_a_teaser_and_cast_doubt_on_a_long_text(verdict, line, reason):
    assert verdict(story(3, f"<div><p>{line}</p></div>")).reason == reason
    assert verdict(story(9, f"<div><p>{line}</p></div>")).reason == "uncertain"


def test_faint_words_only_cast_doubt(verdict):
    assert verdict(story(3, "<div>Unlock this report for $49.</div>")).reason == "uncertain"


@pytest.mark.parametrize(
    "below",
    [
        "<div>The trial will continue on Monday.</div>",
        "<div>Sign up for our newsletter to keep reading stories like this.</div>",
        "<div>This article is free to read. Others are for subscribers only.</div>",
        "<figure><figcaption>Members continue the repairs.</figcaption></figure>",
    ],
)
def test_a_line_that_withholds_nothing(verdict, below):
    assert verdict(story(3, below)).reason == "ok"


def test_the_storys_own_last_sentence(verdict):
    html = story(3, "").replace("</article>", "<p>Members voted to continue the work.</article>")
    assert verdict(html).reason == "ok"


def test_an_example_in_a_guide_to_gates_casts_no_doubt(verdict):
    html = story(9, "<div>Unlock this report for $49.</div>")
    assert verdict(html).reason == "uncertain"
    assert verdict(html.replace("Tide mills", "How to design a paywall")).reason == "ok"


def test_a_gate_before_the_discussion_is_none_before_the_article(verdict):
    below = "<div><p>This discussion is only available to paying subscribers.</p></div>"
    assert verdict(story(7, below)).reason == "ok"
