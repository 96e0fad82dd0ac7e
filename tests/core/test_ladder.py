import time

import anyio
import pytest

from adaptive_fetch import Fetcher
from support.pages import CHALLENGE, PARAGRAPHS, PAYWALL, SHELL, TITLE, article, page, shell
from support.replay import replay
from support.server import LOCAL, Reply, closed_port, in_turn, resolver

pytestmark = pytest.mark.anyio

DESCRIPTION = '<meta name="description" content="Mills that ran on the tide.">'


@pytest.fixture
async def fetcher():
    async with Fetcher(**LOCAL) as fetcher:
        yield fetcher


def steps(result):
    return [(attempt.source, attempt.verdict) for attempt in result.attempts]


async def test_an_article_takes_one_request(fetcher, site):
    result = await fetcher.fetch(site.add("/a", article()))
    assert (result.ok, result.source, result.session, result.reason) == (
        True,
        "fetch",
        "fresh",
        "ok",
    )
    assert (result.title, result.status, result.content_type) == (TITLE, 200, "text/html")
    assert all(paragraph in result.content for paragraph in PARAGRAPHS)
    assert "Privacy" not in result.content
    [attempt] = result.attempts
    assert (attempt.status, attempt.bytes) == (200, len(article()))
    assert (result.safety_flags, result.warnings, result.chrome_used) == ([], [], False)


async def test_a_shell_needs_the_browser(fetcher, site):
    result = await fetcher.fetch(site.add("/a", shell(DESCRIPTION)))
    assert (result.ok, result.verdict, result.chrome_required) == (False, "browser_required", True)
    assert result.content == "Mills that ran on the tide."


@pytest.mark.parametrize(
    ("status", "verdict", "reason"),
    [
        (401, "auth_required", "login"),
        (402, "paywall", "paywall"),
        (403, "blocked", "forbidden"),
        (410, "error", "not_found"),
        (451, "blocked", "legal"),
        (501, "error", "server_error"),
    ],
)
async def test_statuses(fetcher, site, status, verdict, reason):
    result = await fetcher.fetch(site.add("/a", "", status))
    assert (result.verdict, result.reason, result.status) == (verdict, reason, status)


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        ("", "invalid_url"),
        ("best tide mills", "invalid_url"),
        ("mills", "invalid_url"),
        ("3.14", "invalid_url"),
        ("/a/b", "invalid_url"),
        ("./a.html", "invalid_url"),
        ("https://example.com/a?b\nhttps://example.com/c", "invalid_url"),
        ("https://example.com/a, https://example.com/c", "invalid_url"),
        ("http://", "invalid_url"),
        ("http://example.com:99999/", "invalid_url"),
        ("http://example.com/\ud800", "invalid_url"),
        ("http://example.com/" + "a" * 70_000, "invalid_url"),
        (None, "invalid_url"),
        ("file:///etc/hosts", "unsupported_scheme"),
        ("javascript:alert(1)", "unsupported_scheme"),
        ("https://user:hunter2@example.com/", "credential_url"),
        ("user:hunter2@example.com/", "unsupported_scheme"),
    ],
    ids=lambda value: ascii(value)[:30],
)
async def test_a_bad_url_is_a_result(url, reason):
    async with Fetcher(http=replay({})) as fetcher:
        result = await fetcher.fetch(url)
    assert (result.verdict, result.reason) == ("unsupported", reason)
    assert steps(result) == [("validation", "unsupported")]
    assert "hunter2" not in result.to_json(trace=True)


async def test_a_dead_host_and_an_unknown_one(fetcher):
    dead = await fetcher.fetch(f"http://127.0.0.1:{closed_port()}/")
    unknown = await fetcher.fetch("https://unknown.example/", resolver=resolver({}))
    assert (dead.verdict, dead.reason, unknown.reason) == ("error", "connection", "dns")
    assert len(unknown.attempts) == 1


async def test_a_guessed_https_falls_back_but_a_typed_one_does_not():
    answers = {"https://example.com/a": (0, ""), "http://example.com/a": article()}
    async with Fetcher(http=replay(answers)) as fetcher:
        assert (await fetcher.fetch("example.com/a")).final_url == "http://example.com/a"
        assert (await fetcher.fetch("https://example.com/a")).reason == "connection"


@pytest.mark.parametrize(("hops", "reason"), [(10, "ok"), (11, "redirect_loop")])
async def test_ten_redirects_of_any_kind_are_followed(fetcher, site, hops, reason):
    for n in range(hops):
        refresh = page("", head=f'<meta http-equiv="refresh" content="0;url=/{n + 1}">')
        site.add(f"/{n}", *((refresh,) if n % 2 else ("", 301, {"Location": f"/{n + 1}"})))
    site.add(f"/{hops}", article())
    assert (await fetcher.fetch(f"{site.url}/0")).reason == reason
    assert len(site.requests) == 11


async def test_a_location_in_raw_utf8_is_followed(fetcher, site):
    site.add("/m%C3%BChle", article())
    assert (await fetcher.fetch(site.add("/a", "", 302, {"Location": "/mühle"}))).ok


async def test_cookies_follow_a_redirect_and_no_further(fetcher, site):
    site.add("/b", article())
    await fetcher.fetch(site.add("/a", "", 302, {"Location": "/b", "Set-Cookie": "visit=1"}))
    await fetcher.fetch(f"{site.url}/b")
    assert [request.headers["cookie"] for request in site.requests] == [None, "visit=1", None]


async def test_identities(fetcher, site):
    url = site.add("/a", article())
    for identity in ("auto", "minimal", "chrome"):
        assert (await fetcher.fetch(url, identity=identity)).identity == identity
    await fetcher.fetch(url, selector="p")
    auto, minimal, chrome, selecting = (request.headers for request in site.requests)
    assert "Mozilla" in auto["user-agent"]
    assert "text/markdown" in auto["accept"]
    assert minimal["user-agent"].startswith("adaptive-fetch/")
    assert not [name for name in minimal if name.lower().startswith("sec-")]
    assert "Chrome" in chrome["sec-ch-ua"]
    assert "markdown" not in chrome["accept"] + selecting["accept"]


@pytest.mark.parametrize(
    ("content_type", "body"),
    [
        ("text/markdown", "# Mills\n\n" + "\n\n".join(PARAGRAPHS)),
        ("text/plain", "\n".join(PARAGRAPHS)),
        ("application/json", '{"mill": "tide"}'),
    ],
    ids=["markdown", "text", "json"],
)
async def test_other_text_types_are_served_as_such(fetcher, site, content_type, body):
    result = await fetcher.fetch(site.add("/a", body, content_type=content_type))
    assert (result.ok, result.content_type) == (True, content_type)
    assert body in result.content


async def test_a_passing_failure_is_retried_within_a_bound(fetcher, site):
    mended = await fetcher.fetch(site.add("/a", in_turn(Reply("", 503), None, Reply(article()))))
    assert mended.verdict == "strong_ok"
    broken = await fetcher.fetch(site.add("/b", "", 502))
    assert steps(broken) == [("fetch", "error")] * 3


@pytest.mark.parametrize(
    ("link", "step"),
    [
        ('rel="canonical"', "canonical_url"),
        ('rel="amphtml"', "amp_url"),
        ('rel="alternate" media="only screen and (max-width: 640px)"', "mobile_url"),
    ],
)
async def test_a_variant_serves_a_shell(fetcher, site, link, step):
    variant = site.add("/other/form", article())
    result = await fetcher.fetch(site.add("/a", shell(f'<link {link} href="/other/form">')))
    assert (result.source, result.final_url) == ("fetch", variant)
    assert steps(result) == [("fetch", "browser_required"), (step, "strong_ok")]


@pytest.mark.parametrize("target", ["/", "/news", "/moved"])
async def test_a_variant_that_is_the_home_page_or_a_section_never_wins(fetcher, site, target):
    site.add("/", article("Welcome"))
    site.add("/news", article("All news"))
    site.add("/moved", "", 301, {"Location": "/"})
    url = site.add("/news/a", shell(f'<link rel="canonical" href="{target}">'))
    result = await fetcher.fetch(url)
    assert (result.verdict, result.final_url) == ("browser_required", url)


async def test_a_paywall_tries_no_variant(fetcher, site):
    site.add("/amp", article())
    body = PAYWALL.replace("</head>", '<link rel="amphtml" href="/amp"></head>')
    assert (await fetcher.fetch(site.add("/a", body))).verdict == "paywall"
    assert site.paths == ["/a"]


async def test_a_refusal_tries_the_mobile_host():
    answers = {"https://www.example.com/a": (403, ""), "https://m.example.com/a": article()}
    async with Fetcher(http=replay(answers)) as fetcher:
        result = await fetcher.fetch("https://www.example.com/a")
    assert steps(result) == [("fetch", "blocked"), ("mobile_url", "strong_ok")]


async def test_cookie_warming(fetcher, site):
    site.add("/", article("Welcome"), headers={"Set-Cookie": "visit=4f9a8c7e21d0"})
    url = site.add("/a", lambda r: Reply(article()) if r.headers["cookie"] else Reply("No", 403))
    result = await fetcher.fetch(url)
    assert (result.title, result.safety_flags) == (TITLE, ["cookie_warming_used"])
    assert site.paths == ["/a", "/", "/a"]
    assert "4f9a8c7e21d0" not in result.to_json(trace=True)


async def test_the_home_page_is_never_the_answer(fetcher, site):
    site.add("/", article("Welcome"), headers={"Set-Cookie": "visit=1"})
    result = await fetcher.fetch(site.add("/a", "No", 403))
    assert (result.verdict, site.paths) == ("blocked", ["/a", "/", "/a"])
    assert PARAGRAPHS[0] not in result.content


async def test_metadata_only(fetcher, site):
    for body in (article(head=DESCRIPTION), shell(DESCRIPTION)):
        result = await fetcher.fetch(site.add("/a", body), metadata_only=True)
        assert (result.ok, result.source) == (True, "metadata")
        assert result.content.endswith("Mills that ran on the tide.")
    wall = CHALLENGE.replace("</head>", f"{DESCRIPTION}</head>")
    assert not (await fetcher.fetch(site.add("/a", wall), metadata_only=True)).ok
    assert not (await fetcher.fetch(site.add("/a", SHELL), metadata_only=True)).ok


async def test_a_page_with_nothing_but_its_description(fetcher, site):
    result = await fetcher.fetch(site.add("/a", page("", head=DESCRIPTION)))
    assert (result.verdict, result.source) == ("weak_ok", "metadata")


async def test_selector(fetcher, site):
    url = site.add("/a", article(extra='<p class="price">12 euros</p>'))
    found = await fetcher.fetch(url, selector=".price")
    assert (found.ok, found.content) == (True, "12 euros")
    missing = await fetcher.fetch(url, selector=".stock")
    assert (missing.verdict, missing.reason) == ("error", "selector_no_match")


@pytest.mark.parametrize(("spare", "reason"), [(0, "ok"), (-1, "too_large")])
async def test_max_bytes_from_both_sides(fetcher, site, spare, reason):
    result = await fetcher.fetch(site.add("/a", article()), max_bytes=len(article()) + spare)
    assert result.reason == reason


async def test_the_deadline_returns_the_best_so_far(fetcher, site):
    site.add("/", lambda _: site.closing.wait() and None)
    result = await fetcher.fetch(site.add("/a", CHALLENGE, 403), deadline=1)
    assert result.verdict == "challenge"
    assert any("deadline" in warning for warning in result.warnings)


async def test_a_cancelled_fetch_frees_its_place(site):
    stalled = site.add("/stall", lambda _: site.closing.wait() and None)
    async with Fetcher(**LOCAL, concurrency=1) as fetcher:
        with anyio.move_on_after(0.1) as scope:
            await fetcher.fetch(stalled)
        assert scope.cancelled_caught
        with anyio.fail_after(10):
            assert (await fetcher.fetch(site.add("/a", article()))).ok


async def test_on_attempt_may_be_sync_or_async_or_broken(fetcher, site):
    url, seen = site.add("/a", "", 502), []

    async def later(attempt):
        seen.append(attempt)

    for callback in (seen.append, later):
        seen.clear()
        assert (await fetcher.fetch(url, on_attempt=callback)).attempts == seen
    result = await fetcher.fetch(site.add("/b", article()), on_attempt=lambda _: {}["key"])
    assert result.ok
    assert "KeyError" in result.warnings[0]


async def test_a_broken_transport_is_a_result():
    class Broken:
        async def send(self, request):
            raise KeyError(request.url)

        async def aclose(self):
            pass

    async with Fetcher(http=Broken()) as fetcher:
        result = await fetcher.fetch("https://example.com/?token=hunter2")
    assert result.reason == "internal_error"
    assert "hunter2" not in result.summary


async def test_robots_txt_counts_only_when_asked_for(fetcher, site):
    site.add("/robots.txt", "User-agent: *\nDisallow: /private", content_type="text/plain")
    private, public = site.add("/private", article()), site.add("/public", article())
    moved = site.add("/moved", "", 302, {"Location": "/private"})
    results = await fetcher.fetch_all([private, public, moved], respect_robots=True)
    assert [result.reason for result in results] == ["robots", "ok", "robots"]
    assert sorted(site.paths) == ["/moved", "/public", "/robots.txt"]
    assert (await fetcher.fetch(private)).ok


async def test_worker_processes_give_the_same_result(fetcher, site):
    url = site.add("/a", article())
    assert (await fetcher.fetch(url, processes=1)).content == (await fetcher.fetch(url)).content


async def test_fetches_that_wait_for_robots_txt_do_not_starve_its_reader(fetcher, site):
    for n in range(6):  # Past the burst, so that the reader gives up its place to wait its turn.
        site.add("/robots.txt" if n == 0 else f"/r{n}", "", 302, {"Location": f"/r{n + 1}"})
    urls = [site.add(f"/{n}", article()) for n in range(3)]
    with anyio.fail_after(20):
        results = await fetcher.fetch_all(
            urls, respect_robots=True, concurrency=1, rate_per_host=20
        )
    assert all(result.ok for result in results)


@pytest.mark.parametrize(
    "attribute",
    [
        "Domain=",
        "Domain",
        "Domain=localhost",
        "Max-Age=3600.0",
        "Max-Age",
        "Path",
        "Version",
        "Version=2",
        "Port=80",
        "Expires=Wed, 09 Foo 2031 10:18:14 GMT",
        "Expires=1 Jan " + "9" * 5000,
    ],
    ids=lambda attribute: attribute[:16],
)
async def test_a_cookie_with_an_odd_attribute_is_sent_back(fetcher, site, attribute):
    site.add("/b", article())
    site.add("/a", "", 302, {"Location": "/b", "Set-Cookie": f"id=1; {attribute}; Path=/"})
    await fetcher.fetch(f"http://localhost:{site.port}/a")
    assert site.requests[1].headers["cookie"] == "id=1"


@pytest.mark.parametrize(
    ("body", "end"),
    [("<p>We have a new address.</p>", "/b"), (article(), "/a")],
    ids=["notice", "page"],
)
async def test_a_delayed_refresh_header_is_followed_only_from_a_notice(fetcher, site, body, end):
    site.add("/b", article())
    result = await fetcher.fetch(site.add("/a", body, 200, {"Refresh": "5; url=/b"}))
    assert result.final_url == site.url + end


async def test_a_retry_after_of_zero_is_no_reason_to_hammer(fetcher, site):
    times = []

    def refuse(_):
        times.append(time.monotonic())
        return Reply("", 429, {"Retry-After": "0"})

    await fetcher.fetch(site.add("/a", refuse))
    assert len(times) == 5
    assert times[-1] - times[0] > 0.9


@pytest.mark.parametrize("typed", ["[Mills (UK)]({}/a_(b))", "{}/a_(b)?q=see https://example.com/"])
async def test_one_url_in_a_link_or_with_another_in_its_query(fetcher, site, typed):
    site.add("/a_(b)", article())
    assert (await fetcher.fetch(typed.format(site.url))).ok


PAYROLL = article(
    "Acme", paragraphs=[f"Acme sells payroll software, says leaflet {n}. " * 4 for n in range(5)]
)


@pytest.mark.parametrize(
    ("path", "title", "rel", "target"),
    [
        ("/pricing", "Acme", "canonical", "/home"),
        ("/pricing", "Acme", "canonical", "/en-us/"),
        ("/item?id=5", "Acme", "canonical", "/item"),
        ("/list?page=2", "Acme", "canonical", "/list"),
        ("/blog/tide-mills", TITLE, "canonical", "/blog/hello"),
        ("/blog/tide-mills", "Acme", "amphtml", "/moved"),
    ],
)
async def test_a_variant_that_is_another_page_never_wins(path, title, rel, target):
    origin = "https://example.com"
    body = shell(f'<link rel="{rel}" href="{target}">').replace(">App<", f">{title}<")
    answers = {
        origin + target: PAYROLL,
        origin + path: body,
        f"{origin}/moved": (302, "", {"location": "/latest"}),
        f"{origin}/latest": PAYROLL,
    }
    async with Fetcher(http=replay(answers), browser="never") as fetcher:
        result = await fetcher.fetch(origin + path)
    assert (result.verdict, result.final_url) == ("browser_required", origin + path)


@pytest.mark.parametrize(
    ("path", "title", "status"),
    [("/story?view=app", "Acme", 200), ("/s/7", "Attention Required! | Cloudflare", 403)],
)
async def test_a_canonical_is_trusted_where_nothing_speaks_against_it(path, title, status):
    body = shell('<link rel="canonical" href="/story">').replace(">App<", f">{title}<")
    answers = {f"https://example.com{path}": (status, body), "https://example.com/story": article()}
    async with Fetcher(http=replay(answers), browser="never") as fetcher:
        assert (await fetcher.fetch(f"https://example.com{path}")).title == TITLE


@pytest.mark.parametrize(("target", "ok"), [("/get-the-app", False), ("/s/tide-mills.html", True)])
async def test_the_mobile_host_may_redirect_only_to_the_same_page(target, ok):
    answers = {
        "https://www.example.com/tide-mills": (403, ""),
        "https://m.example.com/tide-mills": (302, "", {"location": target}),
        f"https://m.example.com{target}": article(),
    }
    async with Fetcher(http=replay(answers), browser="never") as fetcher:
        assert (await fetcher.fetch("https://www.example.com/tide-mills")).ok == ok


async def test_the_name_of_the_site_does_not_make_two_pages_one(fetcher, site):
    site.add("/about", PAYROLL)
    body = f'<div id="app"><p>{PARAGRAPHS[0][:110]}</p></div><script src="/app.js"></script>'
    url = site.add("/mills", page(body, "Acme", '<link rel="canonical" href="/about">'))
    assert (await fetcher.fetch(url)).final_url == url
