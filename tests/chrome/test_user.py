"""The user's own Chrome, and the person at it."""

import json
import sys

import anyio
import pytest

from adaptive_fetch import Fetcher, SyncFetcher
from adaptive_fetch_transports.chrome.proxy import GuardProxy
from chrome.kit import AUTO, LATE, REQUIRED, app, has_story, reaching_for, running_chrome
from documents.pdfs import pdf, text
from support.pages import CHALLENGE, LOGIN, PAYWALL, article
from support.server import Reply, closed_port, in_turn

COOKIE = {"Set-Cookie": "sid=sesame-1234567; HttpOnly; Path=/"}


@pytest.fixture
def anyio_backend():
    return "asyncio"


def members_only(site, path="/story", wall=None, title="For members"):
    wall = wall or Reply("", 302, {"Location": f"/login?next={path}"})
    site.add("/login", LOGIN)
    site.add("/enter", "Welcome", headers=COOKIE)
    return site.add(
        path, lambda request: Reply(article(title)) if request.headers["cookie"] else wall
    )


def person(hands, site, script):
    """An `on_human` that runs `script` in the tab, and the requests that it was shown."""
    asked = []

    async def on_human(request):
        asked.append(request)
        await anyio.to_thread.run_sync(lambda: hands.run(hands.tab_at(site.url), script))

    options = {"cdp_url": hands.url, "browser_session": "interactive", "on_human": on_human}
    return Fetcher(**AUTO, **options, human_timeout=30), asked


@pytest.mark.parametrize("wall", [None, Reply("<h1>Not Found</h1>", 404)], ids=["login", "404"])
def test_the_users_session_is_used_only_on_opt_in(hands, site, wall):
    url = members_only(site, wall=wall)
    hands.log_in(site.url + "/enter")
    with SyncFetcher(**AUTO, cdp_url=hands.url) as fetcher:
        fresh = fetcher.fetch(url, browser="required")
        result = fetcher.fetch(url, browser_session="user")
        again = fetcher.fetch(url, browser="never")
    assert not fresh.ok and not again.ok and (fresh.session, fresh.safety_flags) == ("isolated", [])
    assert (result.verdict, result.source, result.session) == ("strong_ok", "browser_user", "user")
    assert result.safety_flags == ["user_session_used"]
    assert "sesame" not in str(result.to_json(trace=True))


@pytest.mark.parametrize("session", ["user", "isolated"])
def test_five_fetches_at_once_get_their_own_pages(hands, site, session):
    urls = [
        site.add(
            f"/{n}", app(f"show(); document.title = story.firstChild.textContent = 'Mill {n}'")
        )
        for n in range(5)
    ]
    with SyncFetcher(**REQUIRED, cdp_url=hands.ws_url, browser_session=session) as fetcher:
        results = fetcher.fetch_all(urls)
    assert [result.title for result in results] == [f"Mill {n}" for n in range(5)]


@pytest.mark.anyio
@pytest.mark.parametrize("anyio_backend", ["asyncio", "trio"])
async def test_cancelled_fetches_leave_no_tab(hands, site):
    site.add("/never", lambda _: site.closing.wait() and None)
    url = site.add("/", app("get('/never')"))
    async with Fetcher(**REQUIRED, cdp_url=hands.url) as fetcher:
        for moment in range(1, 7):
            with anyio.move_on_after(moment / 20):
                await fetcher.fetch(url, browser_session="user" if moment % 2 else "isolated")
    assert not hands.contexts()


def test_chrome_is_found_by_its_profile_or_the_result_says_what_to_switch_on(
    hands, site, tmp_path, monkeypatch
):
    for name in ("HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    url = members_only(site)
    hands.log_in(site.url + "/enter")
    with SyncFetcher(**AUTO, browser_session="user") as fetcher:
        result = fetcher.fetch(url)
        assert result.verdict == "auth_required" and "chrome://inspect" in result.summary
        assert (result.safety_flags, result.chrome_used) == ([], False)
        port, _, path = hands.ws_url.rpartition(":")[2].partition("/")
        for name, lines in (("google-chrome", "1\n/stale"), ("chromium", f"{port}\n/{path}")):
            (tmp_path / name).mkdir()
            (tmp_path / name / "DevToolsActivePort").write_text(lines)
        assert has_story(fetcher.fetch(url))


def test_the_guard_checks_each_request_in_the_users_chrome(hands, site, other_site):
    url, ways = reaching_for(site, other_site)
    away = site.add("/away", "", 302, {"Location": other_site.url})
    with SyncFetcher(**REQUIRED, cdp_url=hands.url, browser_session="user") as fetcher:
        assert has_story(fetcher.fetch(url, allow_hosts=[site.host]))
        assert fetcher.fetch(away, allow_hosts=[site.host]).reason == "private_network"
        assert other_site.paths == []
        fetcher.fetch(url)
    assert ways <= set(other_site.paths)


@pytest.mark.parametrize("url", ["{other}/text", "/hop"])
def test_text_from_another_host_without_tls_costs_one_reload(hands, site, other_site, url):
    other_site.add("/text", json.dumps(LATE), headers={"Access-Control-Allow-Origin": "*"})
    site.add("/hop", "", 302, {"Location": f"{other_site.url}/text"})
    page = site.add("/", app(f"show(); get('{url.format(other=other_site.url)}').then(add)"))
    with SyncFetcher(**REQUIRED, cdp_url=hands.url, browser_session="user") as fetcher:
        assert has_story(fetcher.fetch(page, allow_hosts=[site.host]))
        assert (site.paths.count("/"), other_site.paths) == (1, [])
        assert LATE in fetcher.fetch(page).content
    assert (site.paths.count("/"), other_site.paths) == (3, ["/text"])


def test_a_posted_form_is_never_sent_again(hands, site, other_site):
    site.add("/sent", app(f"show(); fetch('{other_site.url}/')"))
    url = site.add("/", app("document.forms[0].submit()", "<form method=post action=/sent></form>"))
    with SyncFetcher(**REQUIRED, cdp_url=hands.url, browser_session="user") as fetcher:
        assert has_story(fetcher.fetch(url))
    assert site.paths.count("/sent") == 1


@pytest.mark.parametrize("target", ["site", "other"])
def test_a_script_never_posts_twice(hands, site, other_site, target):
    server = site if target == "site" else other_site
    script = f"show(); fetch('{server.url}/order', {{method: 'POST'}}); load('{other_site.url}/')"
    with SyncFetcher(**REQUIRED, cdp_url=hands.url, browser_session="user") as fetcher:
        result = fetcher.fetch(site.add("/", app(script)))
    assert has_story(result) and server.paths.count("/order") == 1
    assert result.reason == ("partial" if target == "site" else "ok")


@pytest.mark.parametrize("again", [Reply("Used up", 410), Reply("", 302, {"Location": "/login"})])
def test_a_link_that_works_once_keeps_its_text(hands, site, other_site, again):
    site.add("/login", LOGIN)
    url = site.add("/once", in_turn(Reply(app(f"show(); load('{other_site.url}/')")), again))
    with SyncFetcher(**REQUIRED, cdp_url=hands.url, browser_session="user") as fetcher:
        result = fetcher.fetch(url)
    assert has_story(result) and (result.reason, result.final_url) == ("partial", url)


def test_a_reload_asks_for_the_address_that_the_server_knows(hands, site, other_site):
    other_site.add("/text", "1", headers={"Access-Control-Allow-Origin": "*"})
    script = f"history.replaceState(0, '', '/route'); get('{other_site.url}/text').then(show)"
    with SyncFetcher(**REQUIRED, cdp_url=hands.url, browser_session="user") as fetcher:
        assert has_story(fetcher.fetch(site.add("/", app(script))))
    assert "/route" not in site.paths


def test_a_script_opens_no_popup_where_chrome_would_allow_one(site):
    body = """<a id=a href=/popup target=_blank></a><a id=b href=/popup target=side></a>
        <form id=f action=/popup target=_blank></form><iframe name=inner></iframe>
        <a id=c href=/inner target=inner></a>"""
    script = """a.dispatchEvent(new MouseEvent('click')); b.click(); f.requestSubmit(); f.submit();
        document.open('/popup', 'other', ''); open('/popup'); c.click(); setTimeout(show, 500)"""
    with (
        running_chrome("chromium-headless-shell") as hands,  # It has no popup blocker.
        SyncFetcher(**REQUIRED, cdp_url=hands.url, browser_session="user") as fetcher,
    ):
        assert has_story(fetcher.fetch(site.add("/", app(script, body))))
    assert set(site.paths) - {"/favicon.ico"} == {"/", "/inner"}


def test_a_chrome_that_cannot_reach_the_guard_loads_nothing(hands, site, monkeypatch):
    class OutOfReach(GuardProxy):
        def __init__(self, *addresses):
            super().__init__(*addresses)
            self.url = f"http://127.0.0.1:{closed_port()}"

    monkeypatch.setattr("adaptive_fetch_transports.chrome.browser.GuardProxy", OutOfReach)
    with SyncFetcher(**REQUIRED, cdp_url=hands.url) as fetcher:
        result = fetcher.fetch(site.add("/", article()))
    assert (result.reason, site.connections) == ("chrome_unreachable", 0)
    assert "connect back" in result.summary


def test_a_pdf_behind_the_users_login(hands, site):
    document = Reply(pdf([text("Tide tables for members.")]), content_type="application/pdf")
    site.add("/enter", "Welcome", headers=COOKIE)
    url = site.add("/a.pdf", lambda r: document if r.headers["cookie"] else Reply("", 401))
    hands.log_in(site.url + "/enter")
    with SyncFetcher(**AUTO, cdp_url=hands.url, browser_session="user") as fetcher:
        result = fetcher.fetch(url)
    assert result.source == "browser_user"
    assert "Tide tables for members." in result.content, result.summary


def test_a_download_is_read_and_not_saved(hands, site, tmp_path):
    hands.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path))
    headers = {"Content-Disposition": "attachment"}
    file = site.add("/notes.txt", "Plain words.", headers=headers, content_type="text/plain")
    script = """show(); for (const href of ['/notes.txt', URL.createObjectURL(new Blob(['x']))])
        Object.assign(document.createElement('a'), {href, download: 'a.txt'}).click();
        setTimeout(() => {}, 300)"""
    with SyncFetcher(**REQUIRED, cdp_url=hands.url, browser_session="user") as fetcher:
        assert fetcher.fetch(file).content.strip() == "Plain words."
        assert has_story(fetcher.fetch(site.add("/", app(script))))
    assert not list(tmp_path.iterdir())


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("wall", "verdict"),
    [(None, "auth_required"), (Reply(PAYWALL), "paywall"), (Reply(CHALLENGE, 403), "challenge")],
)
async def test_a_person_clears_the_wall(hands, site, wall, verdict):
    url = members_only(site, wall=wall)
    fetcher, asked = person(hands, site, "fetch('/enter').then(() => location = '/story')")
    async with fetcher:
        result = await fetcher.fetch(url, browser="required")
    assert (result.verdict, result.source, result.session) == (
        "human_resolved",
        "human_resolved",
        "user",
    )
    assert has_story(result) and result.human_action and not result.human_action_needed
    assert {"user_session_used", "human_action_taken"} <= set(result.safety_flags)
    assert [(each.url, each.verdict) for each in asked] == [(url, verdict)]
    assert [attempt.verdict for attempt in result.attempts] == [verdict, "human_resolved"]


@pytest.mark.anyio
async def test_a_wall_that_goes_without_a_navigation_and_later_than_the_deadline(hands, site):
    url = site.add("/", app(f"story.innerHTML = {json.dumps(LOGIN)}; window.enter = show"))
    fetcher, _ = person(hands, site, "setTimeout(enter, 4200)")
    async with fetcher:
        result = await fetcher.fetch(url, browser="required", deadline=4)
    assert result.verdict == "human_resolved" and has_story(result)


@pytest.mark.anyio
@pytest.mark.parametrize("then", ["location = '/home'", "close()"])
async def test_a_login_that_ends_elsewhere_still_gives_the_requested_page(hands, site, then):
    url = members_only(site)
    site.add("/home", article("Your dashboard"))
    fetcher, _ = person(hands, site, f"fetch('/enter').then(() => {then})")

    async def close_it(request):
        tab = hands.tab_at(site.url)
        hands.log_in(site.url + "/enter")
        hands.call("Target.closeTarget", targetId=tab)

    async with fetcher:
        result = await fetcher.fetch(url, **({"on_human": close_it} if then == "close()" else {}))
    assert (result.verdict, result.title, result.final_url) == (
        "human_resolved",
        "For members",
        url,
    )


@pytest.mark.anyio
@pytest.mark.parametrize("anyio_backend", ["asyncio", "trio"])
async def test_one_login_serves_the_fetches_that_waited_behind_it(hands, site):
    urls = [members_only(site, f"/{n}", Reply(LOGIN, 401), f"Story {n}") for n in range(3)]
    asked = []

    async def on_human(request):
        asked.append(request)
        script = "fetch('/enter').then(() => location.reload())"
        await anyio.to_thread.run_sync(lambda: hands.run(hands.tab_at(request.url), script))
        await anyio.sleep_forever()  # As a callback that waits for a key press would.

    async with Fetcher(**AUTO, cdp_url=hands.url, browser_session="interactive") as fetcher:
        results = await fetcher.fetch_all(urls, on_human=on_human)
    assert [result.title for result in results if result.ok] == [f"Story {n}" for n in range(3)]
    assert len(asked) == sum(result.human_action for result in results) == 1


@pytest.mark.anyio
async def test_a_person_who_does_not_pass_the_wall(hands, site):
    url = members_only(site)
    site.add("/help", article("How to log in"))
    fetcher, asked = person(hands, site, "location = '/help'")
    async with fetcher:
        result = await fetcher.fetch(url, human_timeout=1.5)
    assert (result.verdict, result.human_action, result.human_action_needed) == (
        "auth_required",
        False,
        True,
    )
    assert len(asked) == 1


def test_without_a_callback_only_a_terminal_is_asked(hands, site, capsys, monkeypatch):
    url = members_only(site)
    with SyncFetcher(**AUTO, cdp_url=hands.url, browser_session="interactive") as fetcher:
        assert fetcher.fetch(url).human_action_needed and capsys.readouterr().err == ""
        monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
        assert fetcher.fetch(url, human_timeout=0.2).human_action_needed
    assert "Please log in" in capsys.readouterr().err
