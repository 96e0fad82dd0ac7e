"""Pages that are what was asked for, and shells that are not yet."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adaptive_fetch.extraction.html import read_html
from adaptive_fetch.extraction.notices import find_notices, fold, read_phrases
from adaptive_fetch.extraction.page import Page
from adaptive_fetch.judge import judge
from support.pages import CHALLENGE, FOOTER, NAVIGATION, PARAGRAPHS, SHELL, article, page

URL = "https://example.com/a"
APP = '<script src="/assets/app.3f9c.js"></script>'
ANALYTICS = (
    '<script async src="https://www.googletagmanager.com/gtag/js?id=G-1"></script>'
    "<script>window.dataLayer = window.dataLayer || [];</script>"
)
BANNER = "<div><p>We use cookies to improve this site.</p><button>Accept</button></div>"
MENU = "<div>" + "".join(f'<a href="/c/{n}">Category {n}</a> ' for n in range(80)) + "</div>"

ON_THE_SUBJECT = {
    "Are you a robot?": [
        "Every day millions of people are asked to verify that you are human, as the box puts it.",
        "The first CAPTCHA showed warped letters, which software of the time could not read.",
        "Later versions ask the visitor to select all images with traffic lights or buses.",
        "Today a page that says “Checking your browser” mostly watches how the browser behaves.",
        "Researchers have shown that machines now solve these puzzles faster than people do.",
    ],
    "404 Not Found": [
        "The status 404 tells a client that the server has nothing at the address it asked for.",
        "A good error page says that the page you are looking for does not exist, and no more.",
        "It should offer a search box and a way to go back to the home page of the site.",
        "Servers that answer 200 for a missing page confuse crawlers, which index the message.",
        "If the resource was removed for good, the status 410 is the more exact one to send.",
    ],
    "Access denied": [
        "The archive had been closed to the public for forty years when the letter arrived.",
        "Your request has been denied, it began, and gave no reason for the decision.",
        "The historian appealed twice, and won on the second attempt with a lawyer's help.",
        "What she found inside were the minutes of a committee that officially never met.",
        "Her book on the affair appears in the spring, and the archive is to stay open.",
    ],
    "Paywalls and the press": [
        "Newspapers once gave their work away online and hoped that advertising would pay.",
        "Now a reader is told to subscribe to continue reading after a paragraph or two.",
        "Some papers count visits, and announce that you have used all your free articles.",
        "Others keep their best work for subscribers only and leave the wire reports open.",
        "Neither model has saved the local press, which has too few readers for either.",
    ],
    "Sign in": [
        "The client library offers two ways to sign in, with a password or with a token.",
        "You must be logged in to call any method that changes the state of an account.",
        "A session lasts for twelve hours, after which the server asks for the token again.",
        "Store the token in the system's key ring rather than in a file beside the code.",
        "To end a session early, call the logout method, which revokes the token at once.",
    ],
    "Cookie policy": [
        "We use cookies to keep you signed in and to remember your preferences on this site.",
        "Our partners may set cookies for advertising, but only after you give your consent.",
        "We measure how pages are used, and keep that personal data for thirteen months.",
        "You can change your settings at any time, or reject all cookies in your browser.",
        "Questions about privacy go to our data protection officer at the address below.",
    ],
    "캡차의 역사": [
        "웹사이트는 방문자에게 로봇이 아님을 증명하라고 요구하는 경우가 많다.",
        "초기의 캡차는 찌그러진 글자를 보여 주고 그것을 읽게 하는 방식이었다.",
        "이후에는 사진 속에서 신호등이나 버스를 고르는 방식이 널리 쓰였다.",
        "최근에는 사용자의 행동을 분석하여 사람인지 확인하는 기술이 등장했다.",
        "연구자들은 이제 기계가 사람보다 이런 문제를 더 빨리 푼다고 말한다.",
    ],
}


@pytest.mark.parametrize("title", ON_THE_SUBJECT)
def test_an_article_about_a_wall_is_an_article(verdict, title):
    assert verdict(article(title, paragraphs=ON_THE_SUBJECT[title], after=BANNER)).reason == "ok"


def test_a_notice_that_an_article_shows_as_an_example(verdict):
    text = [PARAGRAPHS[0], "Subscribe to continue reading.", *PARAGRAPHS[1:]]
    assert verdict(article("How paywalls are worded", paragraphs=text)).reason == "ok"


@pytest.mark.parametrize(
    "around",
    [
        {"after": '<form><textarea></textarea><div class="g-recaptcha"></div></form>'},
        {"before": '<div><form>Sign in <input type="password"></form></div>'},
        {"after": "<div>Subscribe for $5 a month. Already a subscriber? Sign in.</div>"},
        {"after": "<footer>Subscribe to continue reading our journalism.</footer>"},
        {"extra": "<p>You must be logged in to post a comment.</p>"},
        {"extra": '<div class="paywall" hidden>Subscribe to continue reading</div>'},
        {"extra": "<pre><code>window._cf_chl_opt = {}</code></pre>"},
        {"before": "<noscript>You need to enable JavaScript to run this app.</noscript>" + APP},
        {"before": BANNER},
        {"after": '<div id="comments">Loading comments…</div>' + APP},
        {"head": '<script src="/_Incapsula_Resource?x"></script><script>window.KPSDK={}</script>'},
    ],
    ids=lambda around: next(iter(around.values()))[:40],
)
def test_what_surrounds_an_article_does_not_make_it_a_wall(verdict, around):
    found = verdict(article(**around))
    assert (found.reason, found.waf) == ("ok", None)


@pytest.mark.parametrize(
    "body",
    [
        "<h1>Status</h1><p>All systems are operational.</p>",
        "<h1>Status</h1><p>All systems are operational.</p>" + ANALYTICS,
        "<h1>Status</h1><p>All systems are operational.</p>" + BANNER,
        BANNER + "<h1>Status</h1><p>All systems are operational.</p>",
        "<h1>Status</h1><p>No errors today. Scheduled maintenance is on Sunday.</p>",
        "<h1>Room 404</h1><p>The seminar has moved to the fourth floor.</p>",
        "<h1>Forbidden City</h1><p>Open from half past eight.</p>",
        "<h1>Loading a kiln</h1><p>Put the heavy pots at the bottom.</p>" + ANALYTICS,
        "<h1>Opening hours</h1><p>We are open from nine to five.</p><a href=/in>Sign in</a>",
        "<header><form><input type=password></form></header><p>Closed on Monday.</p>",
        "<h1>Contact</h1><p>Write to us.</p>"
        '<form><textarea></textarea><div class="g-recaptcha"></div></form>',
        f"<h1>A note</h1><p>{PARAGRAPHS[0]}</p><div>Subscribe to our newsletter</div>",
        "<h1>Why is my request blocked?</h1><p>Your IP address has been blocked. Write to us.</p>",
        "OK",
    ],
    ids=lambda body: body[-50:],
)
def test_a_short_static_page_is_complete(verdict, body):
    found = verdict(page(body, "Example"))
    assert (found.reason, found.complete) == ("thin", True)


@pytest.mark.parametrize(
    "body",
    [
        '<div id="root"></div>' + APP,
        f"{NAVIGATION}<main></main>{FOOTER}{APP}",
        f"{MENU}<main><h1>Search</h1><p>0 results</p></main>{FOOTER}{APP}",
        f"{NAVIGATION}<main><h1>News</h1>Loading…</main><script>start()</script>",
        "<p>Inapakia...</p>" + APP,
        "<p>Please wait while we load your dashboard</p>" + APP,
        "<p>불러오는 중...</p>" + APP,
        "<h1>{{ title }}</h1><p>{{ body }}</p>" + APP,
        "<p>This site needs JavaScript to work.</p>",
        '<script>document.body.innerHTML = "<p>Later</p>"</script>',
        '<iframe src="/inner"></iframe>',
        f'<div id="app"></div>{BANNER}{APP}',
    ],
    ids=lambda body: body[-70:],
)
@pytest.mark.parametrize("rendered", [False, True])
def test_a_placeholder_is_a_shell(verdict, body, rendered):
    assert verdict(page(body, "App"), rendered=rendered).reason == "script_shell"


def test_a_short_page_with_an_application_may_grow_until_it_is_rendered(verdict):
    html = page(f'<h1>Prices</h1><p>{PARAGRAPHS[0]}</p><div id="table"></div>{APP}')
    assert (verdict(html).verdict, verdict(html).complete) == ("weak_ok", False)
    assert verdict(html, rendered=True).complete


def test_a_few_rendered_words_are_content(verdict):
    assert verdict(page(f'<div id="root">Ready</div>{APP}'), rendered=True).ok


def test_a_static_page_without_content_is_empty(verdict):
    assert verdict(page(ANALYTICS)).reason == "empty"


def test_under_a_selector(verdict):
    assert verdict(article(), selector="h1").reason == "ok"
    assert verdict(article(), selector=".none").reason == "selector_no_match"
    assert verdict(article(after=APP), selector=".none").reason == "selector_no_match"
    assert verdict(SHELL, selector=".none").reason == "script_shell"
    assert verdict(SHELL, selector="#root").reason == "script_shell"
    essay = article("Are you a robot?", paragraphs=ON_THE_SUBJECT["Are you a robot?"])
    assert verdict(essay, selector="h1").reason == "ok"
    assert verdict(CHALLENGE, selector="h1").reason == "challenge"


@pytest.mark.parametrize(
    ("kind", "content", "reason"),
    [
        ("json", '{"title": "Page not found"}', "ok"),
        ("json", '{"error": "not found"}', "uncertain"),
        ("api", "Access denied", "ok"),
        ("text", "pong", "thin"),
        ("text", "Access denied", "forbidden"),
        ("markdown", "# Just a moment...\n\nVerifying you are human.", "challenge"),
        ("markdown", "# Mills\n\n" + "\n\n".join(PARAGRAPHS), "ok"),
        ("pdf", "", "empty"),
    ],
    ids=lambda value: value[:20],
)
def test_other_kinds_of_page(kind, content, reason):
    read = Page(content=content, kind=kind)
    assert judge(read, url=URL, requested_url=URL, status=200, headers={}).reason == reason


@pytest.mark.parametrize(
    ("html", "target"),
    [
        ('<meta http-equiv="refresh" content="0; url=/b">', "/b"),
        ("<META HTTP-EQUIV=Refresh CONTENT=\"5;URL='b'\"><p>This page has moved.</p>", "/b"),
        ('<base href="/d/"><meta http-equiv="refresh" content="0;url=b">', "/d/b"),
        ('<meta http-equiv="refresh" content="0">', None),
        ('<meta http-equiv="refresh" content="0; url=/a#top">', None),
        ('<meta http-equiv="refresh" content="0; url=javascript:go()">', None),
        ('<noscript><meta http-equiv="refresh" content="0; url=/b"></noscript>', None),
        (article(head='<meta http-equiv="refresh" content="10; url=/b">'), None),
        ('<script>location = "/b"</script>', "/b"),
        ("<p>Redirecting…</p><script>\n// moved\nwindow.location.replace('b');</script>", "/b"),
        ('<script>setTimeout(() => { location.href = "\\/b" }, 500)</script>' + ANALYTICS, "/b"),
        ("<body onload=\"location.href='/b'\">", "/b"),
        ('<script>if (old) location = "/b"</script>', None),
        ('<script>document.cookie = "a=1"; location = "/b"</script>', None),
        ('<script>location = "/b" + token</script>', None),
        ('<script>function go() { location = "/b" }</script>', None),
        (article(after='<script>location = "/b"</script>'), None),
    ],
    ids=lambda value: str(value)[-60:],
)
def test_redirects_in_the_page(html, target):
    facts = read_html(html, url=URL).facts
    assert (facts.refresh_url or facts.script_redirect_url) == (
        target and f"https://example.com{target}"
    )


def test_variants():
    head = (
        '<link rel="amphtml" href="/amp"><link rel="alternate" media="print" href="/print">'
        '<link rel="alternate" media="only screen and (max-width: 640px)" href="//m.example.com/a">'
    )
    facts = read_html(article(head=head), url=URL).facts
    assert facts.amp_url == "https://example.com/amp"
    assert facts.mobile_url == "https://m.example.com/a"


def test_every_phrase_can_match():
    for phrase in read_phrases():
        words = [
            token.rstrip("?").split("/")[-1].replace("_", " ").replace("*", "")
            for token in phrase.tokens
            if token != "~"
        ]
        topics = {notice.topic for notice in find_notices(fold(" ".join(words)))}
        assert phrase.topic in topics, phrase.tokens


PIECES = """<h1> </h1> <p> <form> <table><td> <noscript> <script> </script> <nav> <aside> <frameset>
    <template\tid=B:0> <div\thidden\tid=S:0> <div\tclass=paywall> <input\ttype=password> <button>
    404 Loading… captcha\tcheck we\tuse\tcookies accept 로그인 \x00 " </div> <title>"""


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES.split(" ")) | st.text(max_size=8), max_size=25),
    st.sampled_from([200, 200, 403, 404, 503]),
    st.text(max_size=20),
)
def test_any_page_gets_a_verdict(pieces, status, path):
    url = f"https://example.com/{path}"
    read = read_html("".join(pieces), url=url)
    found = judge(read, url=url, requested_url=URL, status=status, headers={})
    assert 0 <= found.score <= 1
    assert not found.ok or (status == 200 and read.content.strip())


@pytest.mark.parametrize(
    ("name", "count"), [("prism.min", 0), ("prismjs/core", 0), ("prismic", 1), ("prisma-app", 1)]
)
def test_a_highlighter_is_no_application(name, count):
    html = page(f'<h1>Status</h1><script src="/{name}.js"></script>')
    assert read_html(html, url=URL).facts.app_scripts == count
