"""Applications that failed, and pages whose scripts have a part still to bring."""

import pytest

from adaptive_fetch.judge.landing import landing
from support.pages import FOOTER, NAVIGATION, PARAGRAPHS, article, page

APP = '<script src="/assets/app.3f9c.js"></script>'


def shown(body):
    return page(f"{NAVIGATION}<main>{body}</main>{FOOTER}{APP}", "Mill Journal")


def stack(origin):
    lines = "".join(f"\n    at Wf ({origin}/assets/app.3f9c.js:8:{n}4959)" for n in range(9))
    return f"<pre>TypeError: n.map is not a function{lines}</pre>"


def test_an_application_that_shows_its_own_stack_trace_has_failed(verdict):
    html = shown(f"<h2>n.map is not a function</h2>{stack('https://example.com')}")
    assert verdict(html, rendered=True).evidence == ("crash:stack_trace",)


@pytest.mark.parametrize(
    "html",
    [
        shown(f"<h1>Paste 7</h1>{stack('https://example.com.test')}"),
        article(extra=stack("https://example.com")),
    ],
    ids=["of another site", "beside an article"],
)
def test_a_stack_trace_may_be_content(verdict, html):
    assert verdict(html, rendered=True).ok


@pytest.mark.parametrize(
    "body",
    ["<h1>undefined</h1><p>By undefined on Invalid Date</p>", "<h1>Story</h1>[object Object]"],
)
def test_missing_values_are_no_content(verdict, body):
    assert verdict(shown(body), rendered=True).reason == "empty"


@pytest.mark.parametrize(
    "body",
    [
        "<h1>undefined</h1><p>A variable that has no value yet is undefined in JavaScript.</p>",
        f"<h1>Tide mills</h1><p>By undefined</p><p>{PARAGRAPHS[0]}</p>",
    ],
)
def test_a_missing_value_among_words_is_no_failure(verdict, body):
    assert verdict(shown(body), rendered=True).ok


@pytest.mark.parametrize(
    ("asked", "final", "landed"),
    [
        ("#/stories/tide-mills", "#/", "home"),
        ("#!/stories/tide-mills", "#!/404", "not_found"),
        ("", "#/login?next=/", "login"),
        ("", "#/", None),
        ("#/docs/getting-started", "#/?id=getting-started", None),
        ("#/stories/tide-mills", "#/stories/7", None),
        ("#how-to-start", "#/", None),
    ],
)
def test_a_route_in_the_fragment_redirects_as_a_path_does(asked, final, landed):
    address = "https://example.com/my/app.html"
    assert landing(address + asked, address + final) == landed


@pytest.mark.parametrize(
    ("gap", "reason"),
    [
        ('<div class="MuiSkeleton-root"></div>', "uncertain"),
        ('<div hx-get="/rest" hx-trigger="load"></div>', "uncertain"),
        ('<div hx-get="/rest" hx-trigger="revealed"><img src="/bars.svg"></div>', "uncertain"),
        ('<turbo-frame id="rest" src="/rest"></turbo-frame>', "uncertain"),
        ('<div hx-get="/rest" hx-trigger="click"></div>', "ok"),
        ('<div hx-get="/comments/7" hx-trigger="load"></div>', "ok"),
        ('<div class="related"><div class="skeleton"></div></div>', "ok"),
        ('<figure><div class="skeleton"></div></figure>', "ok"),
    ],
)
def test_an_article_with_a_part_still_to_come(verdict, gap, reason):
    html = article(paragraphs=PARAGRAPHS[:4], extra=gap, after=APP)
    assert verdict(html).reason == reason
    assert verdict(html, rendered=True).reason == "ok"


FOLDS = "<h3><button aria-expanded=false>Is it open?</button></h3>{0}" * 2
TABS = (
    "<div role=tablist><button role=tab aria-selected=true>Linux</button>"
    "<button role=tab aria-selected=false>macOS</button></div>"
    "<div role=tabpanel><p>Install it with the package manager.</p></div>"
    "<div role=tabpanel hidden>{0}</div>"
)


@pytest.mark.parametrize("panels", [FOLDS, TABS], ids=["folds", "tabs"])
def test_a_long_page_lacks_the_panels_that_only_a_click_makes(verdict, panels):
    def long(text, after=APP):
        paragraphs = [f"{each} That was in {1700 + n}." for n, each in enumerate(PARAGRAPHS * 8)]
        return article(paragraphs=paragraphs, extra=panels.format(text), after=after)

    unmade = verdict(long(""))
    assert (unmade.reason, unmade.complete) == ("uncertain", False)
    assert verdict(long(""), rendered=True).reason == "ok"
    assert verdict(long("", after="")).reason == "ok"
    assert verdict(long("<p>It is open on Sundays.</p>")).reason == "ok"
    assert verdict(article(after=f"<footer>{panels.format('')}</footer>{APP}")).reason == "ok"


@pytest.mark.parametrize(
    ("frame", "complete"),
    [
        ('<iframe src="/report"></iframe>', False),
        ('<iframe src="https://video.example/7"></iframe>', True),
        ('<iframe src="about:blank"></iframe>', True),
    ],
)
def test_an_introduction_to_a_frame_of_the_same_origin_needs_chrome(verdict, frame, complete):
    judgement = verdict(page(f"<h1>Report</h1><p>{PARAGRAPHS[0]}</p>{frame}"))
    assert (judgement.reason, judgement.complete) == ("thin", complete)


@pytest.mark.parametrize("control", ['<a href="/login">Login</a>', "<button>Log in</button>"])
def test_a_shell_is_no_login_for_the_link_in_its_corner(verdict, control):
    body = f'{control}<div id="list"></div><script src="/app.js"></script>'
    assert verdict(page(body, "Mill reports")).reason == "script_shell"
    assert verdict(page(body, "Mill reports"), rendered=True).reason == "login"
    assert verdict(page(body, "Mill reports"), status=401).reason == "login"
    assert verdict(page(body, "Sign in")).reason == "login"
    assert verdict(page(control, "Mill reports")).reason == "login"


def test_a_shell_is_no_error_for_the_message_that_it_keeps_ready(verdict):
    message = '<div id="error-ui">An unhandled error has occurred. <a href="">Reload</a></div>'
    body = f'<div id="app"></div>{message}<script src="/framework.js"></script>'
    assert verdict(page(body, "Mill reports")).reason == "script_shell"
    assert verdict(page(body, "Mill reports"), rendered=True).reason == "server_error"
    assert verdict(page(body, "Mill reports"), status=500).reason == "server_error"
    assert verdict(page(body, "Server error")).reason == "server_error"
    assert verdict(page(message, "Mill reports")).reason == "server_error"


@pytest.mark.parametrize(
    ("script", "reason"), [("app_bootstrap.js", "script_shell"), ("bootstrap.min.js", "empty")]
)
def test_a_library_is_known_by_its_whole_name(verdict, script, reason):
    assert verdict(page(f'<script src="/{script}"></script>')).reason == reason


def test_a_headline_over_a_skeleton_that_stays_is_no_content(verdict):
    skeleton = '<span class="Skeleton-root"></span>'
    assert verdict(shown(f"<h4>Tide mills</h4>{skeleton}"), rendered=True).reason == "script_shell"
    assert verdict(shown("<h4>Tide mills</h4><section></section>"), rendered=True).ok


def test_a_dialog_that_asks_to_log_in_over_nothing(verdict):
    dialog = '<div role="dialog">Your session has expired. Please log in again.</div>'
    assert verdict(page(f"<main></main>{dialog}{APP}"), rendered=True).reason == "login"
    assert verdict(article(after=dialog), rendered=True).ok


def test_an_article_that_could_not_be_loaded(verdict):
    html = shown("<p>We couldn't load this article.</p><button>Retry</button>")
    assert verdict(html, rendered=True).reason == "server_error"


HEAD = "<thead><tr><th>Mill<th>Year</thead>"


@pytest.mark.parametrize(
    ("part", "reason"),
    [
        ("<h2>Mills</h2><p>Loading the list…</p>", "uncertain"),
        (f"<table>{HEAD}<tr><td colspan=2>Loading...</table>", "uncertain"),
        (f"<table>{HEAD}<tbody></tbody></table>", "uncertain"),
        (f"<div><table>{HEAD}</table></div><div><table><tr><td>Eling<td>1785</table></div>", "ok"),
        ("<p>Loading the sacks took a day.</p>", "ok"),
        ("<pre>$ mill start\n\nLoading gears...\n\nDone</pre>", "ok"),
    ],
    ids=["a line", "a cell", "no rows", "a head apart", "a sentence", "a program's output"],
)
def test_a_long_page_with_a_part_still_to_come(verdict, part, reason):
    paragraphs = [f"{each} That was in {1700 + n}." for n, each in enumerate(PARAGRAPHS * 8)]
    html = article(paragraphs=paragraphs, extra=part, after=APP)
    assert verdict(html).reason == reason
    assert verdict(html, rendered=True).reason == verdict(html.replace(APP, "")).reason == "ok"
