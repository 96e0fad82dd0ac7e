"""A site's full template around a shell or a short page."""

# ruff: noqa: E501  (A sample of markup reads best on one line.)

import json

import pytest

from adaptive_fetch import extract
from adaptive_fetch.extraction.html.model import Model
from support.pages import NAVIGATION, PARAGRAPHS, TITLE, article, page

APP = '<script src="/assets/app.3f9c.js"></script>'
SMALL_PRINT = (
    '<div class="strip"><h3>Flour for every kitchen</h3><p>Every order over thirty pounds is sent '
    "free of charge, and reaches most addresses within three working days.</p><p>Our mill has ground "
    "the valley's grain for two hundred years, and the same family still dresses its stones.</p>"
    "<p>Prices include tax. Offers cannot be combined, and may end without any further notice.</p></div>"
)
COLUMNS = "".join(
    f'<div class="col"><h4>{name}</h4><ul>'
    + "".join(f'<li><a href="/{name}/{n}">{name} number {n}</a></li>' for n in range(6))
    + "</ul></div>"
    for name in ("Flours", "Grains", "Courses", "Visits")
)
STORY = "".join(f"<p>{text}</p>" for text in PARAGRAPHS)


def templated(middle, head=""):
    rest = f'<div class="bottom">{SMALL_PRINT}<div class="row">{COLUMNS}</div></div>'
    return page(f"{NAVIGATION}{middle}{rest}{APP}", "Mill Shop", head)


@pytest.mark.parametrize(
    "middle",
    [
        "<main></main>",
        '<div role="main"><div id="root"></div><script>start("' + "a" * 400 + '")</script></div>',
        '<main><div class="spinner">Loading...</div></main>',
    ],
    ids=["empty", "only a script", "loading"],
)
def test_the_small_print_around_a_shell_is_not_its_content(verdict, middle):
    assert "thirty pounds" not in extract(templated(middle)).content
    assert verdict(templated(middle)).reason == "script_shell"


def test_a_shell_in_a_full_template_is_read_from_its_data():
    data = json.dumps({"@type": "Article", "headline": "Mill Shop", "articleBody": STORY})
    head = f'<script type="application/ld+json">{data}</script>'
    content = extract(templated("<main></main>", head)).content
    assert PARAGRAPHS[-1] in content and "thirty pounds" not in content


@pytest.mark.parametrize(
    "middle",
    [
        f"<main></main><div><h1>{TITLE}</h1><p>{PARAGRAPHS[-1]}</p></div>",
        f"<main></main><div><h2>Mill Shop</h2><p>{PARAGRAPHS[-1]}</p></div>",
        f"<main></main><article>{STORY}</article>",
        f"<main><h1>{TITLE}</h1><p>A short history.</p></main><div>{STORY}</div>",
        f'<div id="app"></div><div>{STORY}</div>',
    ],
    ids=["a headline", "the title", "long prose", "closed early", "a widget's mount"],
)
def test_content_outside_a_bare_main_is_kept(middle):
    assert PARAGRAPHS[-1] in extract(templated(middle)).content


NOTE = f"<p>{PARAGRAPHS[0]}</p><p>{PARAGRAPHS[1]}</p>"
VERSES = "".join(f"<p>The wheel goes round at tide number {n}</p>" for n in range(20))


@pytest.mark.parametrize(
    ("beside", "script", "confidence", "reason"),
    [
        (f"<div>{NOTE}</div>", "", 0.95, "ok"),
        (f"<article>{NOTE}</article>", APP, 0.85, "uncertain"),
        (f"<div>{VERSES}</div>", APP, 0.95, "uncertain"),
        (f"<div>{STORY}{STORY.upper()}{STORY.title()}{VERSES}</div>", APP, 0.5, "uncertain"),
    ],
    ids=["no application", "an article", "short lines", "too long for small print"],
)
def test_a_text_with_no_headline_is_kept_beside_a_player(
    verdict, monkeypatch, beside, script, confidence, reason
):
    monkeypatch.setattr(Model, "confidence", lambda *_: confidence)
    html = page(f"{NAVIGATION}<main><video></video></main>{beside}{script}", "Mill Shop")
    assert extract(html).content == extract(page(beside)).content != ""
    assert verdict(html).reason == reason


@pytest.mark.parametrize(
    ("headline", "script", "confidence", "reason"),
    [
        ("", APP, 0.7, "uncertain"),
        ("", APP, 0.9, "ok"),
        ("", '<script src="/js/menu.js"></script>', 0.7, "ok"),
        ("<h1>Flours</h1>", APP, 0.7, "ok"),
    ],
)
def test_an_applications_doubted_page_with_no_headline_may_be_only_a_template(
    verdict, monkeypatch, headline, script, confidence, reason
):
    monkeypatch.setattr(Model, "confidence", lambda *_: confidence)
    html = templated(f"<div>{headline}{STORY}</div>").replace(APP, script)
    judgement = verdict(html)
    assert judgement.reason == reason and not judgement.complete
    assert verdict(html, rendered=True).reason == "ok"


@pytest.mark.parametrize(
    ("below", "reason"),
    [
        ('<div><div class="skeleton"></div></div>', "uncertain"),
        ('<div class="skeleton"><img src="/mill.jpg"></div>', "ok"),
        ("<div></div>", "ok"),
    ],
)
def test_a_headline_may_wait_for_its_text_outside_any_main(verdict, monkeypatch, below, reason):
    monkeypatch.setattr(Model, "confidence", lambda *_: 0.8)
    html = templated(f"<div><h1>{TITLE}</h1>{below}</div><div>{STORY}</div>")
    assert verdict(html).reason == reason
    assert verdict(html, rendered=True).reason == "ok"


@pytest.mark.parametrize(("confidence", "reason"), [(0.6, "uncertain"), (0.75, "ok")])
def test_a_much_doubted_template_may_be_long(verdict, monkeypatch, confidence, reason):
    monkeypatch.setattr(Model, "confidence", lambda *_: confidence)
    terms = "".join(f"<p>{n}. {PARAGRAPHS[n % 5]}</p>" for n in range(40))
    assert verdict(templated(f"<div>{terms}</div>")).reason == reason


def test_a_headline_over_a_skeleton_is_a_shell(verdict):
    html = templated(f'<main><h1>{TITLE}</h1><div class="animate-pulse"></div></main>')
    assert extract(html).content == f"# {TITLE}"
    assert verdict(html).reason == "script_shell"


MENU = "".join(f'<li><a href="/topic/{n}">Topic {n}</a></li>' for n in range(45))
ANSWERS = "<h2>Questions</h2>" + "".join(
    f"<p>{text[::-1].capitalize()}.</p>" for text in PARAGRAPHS
)


def story(gate, after=""):
    more = "".join(f"<p>{text.upper()}</p>" for text in PARAGRAPHS[:3])
    return article(extra=f"{more}<div>{gate}</div>{after}", after=f"<aside><ul>{MENU}</ul></aside>")


def test_a_gate_is_seen_before_the_boxes_that_end_the_content(verdict):
    assert verdict(story("<h3>Subscribe to continue reading</h3>", ANSWERS)).reason == "paywall"
    assert verdict(story("<h3>Subscribe to our letter</h3>", ANSWERS)).reason == "ok"


@pytest.mark.parametrize(
    ("gate", "reason"),
    [
        ("Create a free account to read the full story", "login"),
        ("Sign in to keep reading", "login"),
        ("Sign in to continue", "ok"),
        ("Sign in to comment on this story", "ok"),
    ],
)
def test_a_long_teaser_may_end_by_asking_for_an_account(verdict, gate, reason):
    assert verdict(story(f'<h3>{gate}</h3><a href="/join">Join</a>')).reason == reason


def teaser(below, headline=TITLE, standfirst=""):
    """Two paragraphs in a box of their own, and then long answers that pass for content."""
    box = f"<div><p>{PARAGRAPHS[0]}</p><p>{PARAGRAPHS[1]}</p>{below}</div>"
    answers = "".join(f"<h3>Question {n}</h3><p>{n}. {PARAGRAPHS[n % 5]}</p>" for n in range(30))
    inside = f"<h1>{headline}</h1>{standfirst}<div>{box}</div><h2>Answers</h2>{answers}"
    return page(f"{NAVIGATION}<article>{inside}</article><aside><ul>{MENU}</ul></aside>", headline)


@pytest.mark.parametrize("standfirst", ["", f"<p>{PARAGRAPHS[4]}</p>"], ids=["none", "standfirst"])
@pytest.mark.parametrize(
    ("below", "reason"),
    [
        ("<h3>This post is for paid subscribers</h3>", "paywall"),
        ("<h3>Create a free account to read the full story</h3>", "login"),
        ("<h3>Sign in to continue</h3>", "ok"),
        ("<h3>Subscribe to our letter</h3>", "ok"),
        ("<h3 hidden>Subscribe to continue reading</h3>", "ok"),
        (f"<h3>Subscribe to continue reading</h3><div>{STORY}</div>", "ok"),
        ("<pre>print(\n'Subscribe to continue reading')</pre>", "ok"),
    ],
    ids=["paid", "account", "a pop-up", "a letter", "hidden", "the story goes on", "code"],
)
def test_a_gate_below_the_opening_is_seen_however_much_follows(verdict, standfirst, below, reason):
    assert verdict(teaser(below, standfirst=standfirst)).reason == reason


@pytest.mark.parametrize(
    ("headline", "reason"), [("Why mills flood: a guide", "paywall"), ("Why paywalls fail", "ok")]
)
def test_only_an_article_on_gates_may_show_one_as_an_example(verdict, headline, reason):
    gate = "<h3>Subscribe to continue reading</h3>"
    assert verdict(teaser(gate, headline)).reason == reason
    assert verdict(article(headline, extra=gate + ANSWERS)).reason == reason


def test_each_story_in_a_list_may_be_locked(verdict):
    notice = "<p>Sign in to read the full story</p>"
    stories = "".join(f"<div><p>{n}. {PARAGRAPHS[n % 5]}</p>{notice}</div>" for n in range(12))
    assert verdict(page(f"{NAVIGATION}<main><h1>News</h1>{stories}</main>", "News")).ok


def test_a_front_page_may_open_with_a_locked_story(verdict):
    assert verdict(
        teaser("<p>Sign in to read the full story</p>").replace(
            f"<p>{PARAGRAPHS[0]}</p><p>{PARAGRAPHS[1]}</p>",
            f'<h2><a href="/flood">The flood</a></h2><p>{PARAGRAPHS[0]}</p>',
        )
    ).ok


@pytest.mark.parametrize("locked", [(0, 1, 2), (2,)], ids=["each", "one"])
def test_other_stories_may_ask_for_an_account(verdict, locked):
    teasers = "".join(
        f'<div><a href="/s/{n}">The miller who came back, part {n}</a>'
        f"{'<p>Sign in to read the full story</p>' if n in locked else ''}</div>"
        for n in range(3)
    )
    assert verdict(story("", f"<h2>More stories</h2>{teasers}")).ok
    assert verdict(article(extra=f"<h2>More stories</h2>{teasers}")).ok


@pytest.mark.parametrize("length", [1, 4])
def test_help_on_logging_in_may_have_a_login_box_below_it(verdict, length):
    headline = "Log in to your account"
    form = '<div><form><input type="email"><input type="password"></form></div>'
    text = "".join([STORY, STORY.upper(), STORY.title(), ANSWERS][:length])
    assert verdict(page(f"<main><h1>{headline}</h1>{text}{form}</main>", headline)).ok


def test_boilerplate_excuses_no_demand_on_its_own_line(verdict):
    demand = "<p>Please sign in to continue. This site is protected by reCAPTCHA.</p>"
    assert verdict(page(f"<h1>The Mill</h1>{demand}", "The Mill")).reason == "login"
    offer = "<p>Subscribe for 5 euros a month and get exclusive offers</p>"
    teaser = f"<article><h1>{TITLE}</h1><p>{PARAGRAPHS[0]}</p>{offer}</article>"
    assert verdict(page(teaser, TITLE)).reason == "paywall"


@pytest.mark.parametrize(
    ("headline", "field", "reason"),
    [
        ("Sign in", "password", "login"),
        ("Sign in", "search", "ok"),
        ("Password checker", "password", "ok"),
    ],
)
def test_a_login_is_one_above_any_length_of_small_print(verdict, headline, field, reason):
    form = (
        f'<main><h1>{headline}</h1><form><input type="email"><input type="{field}"></form></main>'
    )
    terms = STORY + STORY.upper() + ANSWERS + STORY.title() + ANSWERS.title()
    assert verdict(page(f"{NAVIGATION}{form}<div>{terms}</div>", headline)).reason == reason


@pytest.mark.parametrize(
    "box",
    [
        "<form><label>If you are a human, ignore this field</label><input></form>",
        "<p>This site is protected by reCAPTCHA.</p>",
        "<h3>Subscribe</h3><p>Be the first to get our news and exclusive deals!</p>",
        "<noscript>You must have JavaScript enabled to use this form.</noscript>",
    ],
    ids=["a trap", "a badge", "deals", "a form's plea"],
)
def test_a_forms_boilerplate_makes_no_wall_of_a_short_page(verdict, box):
    note = (
        "<p>The mill is open from ten until four at weekends. Children come in free of charge.</p>"
    )
    assert verdict(page(f"<main><h1>Hours</h1>{note}</main><div>{box}</div>{APP}{APP}", "Hours")).ok


def test_a_login_is_one_above_its_pitch_to_register(verdict):
    form = '<form><input type="email"><input type="password"></form>'
    html = f"{NAVIGATION}<div><h1>Sign In</h1>{form}{STORY}</div>"
    assert verdict(page(html, "Member Sign In at the Mill Shop")).reason == "login"
    assert verdict(page(html, "The Mill Shop")).ok


@pytest.mark.parametrize(("field", "is_ok"), [("<textarea></textarea>", True), ("", False)])
def test_a_contact_form_may_ask_for_proof_of_a_person(verdict, field, is_ok):
    form = (
        f"<form>{field}<p>Please prove that you are human.</p><input><button>Send</button></form>"
    )
    assert verdict(page(f"{NAVIGATION}<h1>Write to the mill</h1>{form}", "The mill")).ok == is_ok


def test_a_front_page_of_links_may_have_a_box_to_log_in(verdict):
    texts = [*PARAGRAPHS, *map(str.upper, PARAGRAPHS)]
    links = "".join(f'<p><a href="/{n}">{text}</a></p>' for n, text in enumerate(texts))
    assert verdict(page(f"<div>Member login</div><div>{links}</div>", "The Mill Shop")).ok


@pytest.mark.parametrize("length", [2, 3, 5])
def test_a_title_may_say_in_a_sentence_that_the_page_is_missing(verdict, length):
    said = "We couldn't find that page"
    terms = "".join([STORY, STORY.upper(), ANSWERS, STORY.title(), ANSWERS.title()][:length])
    assert verdict(page(f"<h1>{said}</h1>{terms}", f"{said} | The Mill")).reason == "not_found"
