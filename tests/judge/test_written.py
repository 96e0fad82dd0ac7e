"""Walls in many wordings and templates, and genuine pages that look like them."""

import re
from html import escape
from pathlib import Path

import pytest

from adaptive_fetch.extraction import notices
from adaptive_fetch.extraction.notices.vocabulary import is_alarming, possible_gates
from support.pages import PARAGRAPHS, article, page

HERE = Path(__file__).parent
LINES = [
    line
    for line in (HERE / "written.txt").read_text("utf-8").splitlines()
    if line and not line.startswith("#")
]
# For each language, a headline and then its paragraphs.
STORIES = {
    story[:2]: story[3:].splitlines()
    for story in (HERE / "prose.txt").read_text("utf-8").split("\n\n")
}
WIDGETS = {
    "pw": '<form method="post"><input name="u"><input name="p" type="password"></form>',
    "email": '<form method="post"><input name="identifier" type="email"></form>',
    "news": '<form action="/newsletter"><input name="email" type="email"></form>',
    "search": '<form action="/search"><input name="q" type="search"></form>',
    "captcha": '<form method="post"><img src="/img/c.php"><input name="code"></form>',
    "recaptcha": '<form method="post"><div class="g-recaptcha" data-sitekey="x"></div></form>',
    "root": '<div id="root"></div>',
    "app": '<script src="/assets/index-4f2a.js"></script><script src="/vendor.js"></script>',
    "spin": '<div class="spinner"></div>',
    "skel": '<div class="skeleton"></div>' * 6,
    "reload": '<script>document.cookie="k=527";location.reload()</script>',
    "img": '<img src="/i/big.png" alt="">',
    "code": "<pre><code>location / {\n    try_files $uri $uri/ =404;\n}</code></pre>",
    "ld": '<script type="application/ld+json">{"isAccessibleForFree": false}</script>',
    "table": "<table><tr><th>Service<th>State<tr><td>API<td>Operational</table>",
}
MARKS = {
    "#": "<h1>{}</h1>",
    "##": "<h2>{}</h2>",
    ">": '<a href="/go">{}</a> ',
    "!": "<button>{}</button>",
    "-": "<ul><li>{}</li></ul>",
    "~": "<noscript>{}</noscript>",
    ".": "<div>{}</div>",
    "{": '<div class="{}">',
    "}": "</div>",
}


def menu(story, count):
    words = re.findall(r"\w{4,10}", " ".join(story))
    entries = (f'<li><a href="/s/{n}">{words[n % len(words)]}</a></li>' for n in range(count))
    return f"<ul>{''.join(entries)}</ul>"


def cards(story):
    _, *text = story
    return "".join(
        f'<article><h3><a href="/post/{n}">{text[n % len(text)][:48]} {n}</a></h3>'
        f"<p>{text[(n + 1) % len(text)]}</p></article>"
        for n in range(6)
    )


def markup(part, story):
    headline, *text = story
    if count := re.fullmatch(r"@p(\d+)", part):
        return "".join(f"<p>{text[n % len(text)]}</p>" for n in range(int(count[1])))
    if part.startswith("@"):
        heading = f'<h1>{headline}</h1><time datetime="2025-03-04">2025-03-04</time>'
        own = {"h": heading, "cards": f"<div>{cards(story)}</div>", "links": menu(story, 12)}
        return (WIDGETS | own)[part[1:]]
    mark, _, rest = part.partition(" ")
    if mark in MARKS:
        return MARKS[mark].format(escape(rest))
    return part if part.startswith("<") else f"<p>{escape(part)}</p>"


def build(frame, language, title, parts):
    """The frames: bare, a site's template, a news site's, and one without meaningful tags."""
    story = STORIES.get(language, STORIES["en"])
    body = "".join(markup(part.strip(), story) for part in parts.split("¶"))
    if frame == "news":
        body = f"<article>{body}</article><aside>{cards(story)}</aside>"
    if frame in ("site", "news"):
        body = f"<nav>{menu(story, 30)}</nav><main>{body}</main><footer>{menu(story, 20)}</footer>"
        body += '<script src="/js/site.js"></script>'
    if frame == "divs":
        body = f"<div>{menu(story, 40)}</div><div>{body}</div><div><p>{story[-1]}</p></div>"
    return page(body, escape(f"{story[0]} - Harbour Post" if title == "@" else title))


@pytest.mark.parametrize("line", LINES, ids=lambda line: line[:70])
def test_a_written_page(verdict, line):
    reason, *description = line.split("|", 4)
    found = verdict(build(*description))
    assert ("ok" if found.ok else found.reason) == reason, found.evidence


@pytest.mark.parametrize(
    ("head", "body_tag"),
    [("", '<body class="blog error404">'), ('<link rel="canonical" href="/404">', "<body>")],
)
def test_a_template_that_is_named_for_a_missing_page(verdict, head, body_tag):
    html = page("<h1>Samahani</h1><p>Ukurasa huu haupo tena.</p>", "Gazeti", head)
    assert verdict(html.replace("<body>", body_tag)).reason == "not_found"
    assert verdict(html.replace(head, "")).ok


def test_an_issue_with_the_number_404_is_not_missing(verdict):
    head = '<link rel="canonical" href="/issues/404">'
    assert verdict(page("<h1>Typo</h1><p>The second line says teh.</p>", "Typo", head)).ok


def test_pages_of_text_before_a_gate_are_a_partial_reading(verdict):
    text = [f"{paragraph} That was in {1700 + n}." for n in range(12) for paragraph in PARAGRAPHS]
    found = verdict(article(paragraphs=text, extra="<h3>Subscribe to keep reading</h3>"))
    assert (found.reason, found.complete) == ("partial", False)
    assert "paywall" in found.detail


@pytest.mark.parametrize("times", [1, 3, 10])
def test_an_ordinary_article_is_not_searched_for_phrases(verdict, monkeypatch, times):
    monkeypatch.setattr(notices, "_index", lambda *_: pytest.fail("The phrases were loaded."))
    text = [f"{each} That was in {1700 + n}." for n in range(times) for each in PARAGRAPHS]
    html = article(paragraphs=text, before=f"<nav>{menu(STORIES['en'], 40)}</nav>")
    assert verdict(html).reason == "ok"


def test_the_vocabulary_leads_to_every_phrase_that_a_long_page_may_hold():
    checks = {"paywall": lambda text: possible_gates([text]), "not_found.title": is_alarming}
    for phrase in notices.read_phrases():
        words = [it.rstrip("?").split("/")[0] for it in phrase.tokens if it != "~"]
        text = " ".join(words).replace("_", " ").replace("*", "")
        # "Gone" and "Cannot GET" are too common to look into, and head only tiny pages.
        if phrase.topic in checks and text not in ("410 gone", "can not get"):
            assert checks[phrase.topic](text), text


def test_a_long_request_for_consent_under_a_harmless_title(verdict):
    text = [
        "We use cookies and similar data to run this site and to keep it safe from abuse.",
        "If you accept, we and our partners also use them to measure how advertising performs.",
        "Personalised content depends on what you have read, and on where in the world you are.",
        "Without your consent, ads are chosen only by the page that you are looking at just then.",
        "You can change your privacy settings at any time, under the link at the foot of a page.",
        "Personal data is kept for thirteen months, and is not sold to anyone outside our group.",
        "Our partners may combine it with what they have gathered from your use of other sites.",
        "Some cookies are needed for the site to work at all, and those cannot be switched off.",
    ]
    html = article("First things first", paragraphs=text, extra="<button>Accept all</button>")
    assert verdict(html).reason == "consent"


def test_small_print_beside_the_main_part_does_not_make_a_wall_an_article(verdict):
    message = "<h1>Brak dostępu</h1><p>Nie masz uprawnień.</p>"
    small_print = "".join(f"<p>{each}</p>" for each in PARAGRAPHS[:3])
    html = page(f"<main>{message}</main><div>{small_print}</div>", "Brak dostępu - Port")
    assert verdict(html).reason == "forbidden"


@pytest.mark.parametrize("times", [1, 10])
@pytest.mark.parametrize(
    ("words", "rendered", "reason"),
    [
        ("Subscribe to continue reading", False, "uncertain"),
        ("Subscribe to continue reading", True, "ok"),
        ("Subscribe to our newsletter", False, "ok"),
    ],
)
def test_a_script_that_may_lay_a_paywall_over_a_whole_article(
    verdict, times, words, rendered, reason
):
    text = [f"{each} That was in {1700 + n}." for n in range(times) for each in PARAGRAPHS]
    script = f"document.body.insertAdjacentHTML('beforeend', '<div class=over>{words}</div>')"
    found = verdict(article(paragraphs=text, extra=f"<script>{script}</script>"), rendered=rendered)
    assert (found.reason, found.complete) == (reason, False)
