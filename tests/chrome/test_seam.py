"""The core's side of the browser seam, and recording and replay."""

import json

import anyio
import pytest

from adaptive_fetch import Fetcher, SyncFetcher
from adaptive_fetch.transport import BrowserResponse
from adaptive_fetch_transports import RecordBrowserTransport, ReplayBrowserTransport
from chrome.kit import REQUIRED, app, data, has_story
from support.pages import CHALLENGE, LOGIN, SHELL, article
from support.replay import replay

URL = "https://example.com/story"


class Plain:
    """The least that a transport can be."""

    def __init__(self, **shown):
        self.shown = shown

    async def render(self, request):
        if not self.shown:
            await anyio.sleep_forever()
        return BrowserResponse(**{"url": request.url} | self.shown)

    async def aclose(self):
        pass


def showing(*views, session="isolated"):
    return ReplayBrowserTransport({"renders": [{"url": URL, "session": session, "views": views}]})


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("shown", "reason"),
    [
        ({"html": article()}, "ok"),
        ({"html": article(), "missing": ("The end is missing.",)}, "partial"),
        ({"html": article(), "url": "http://10.0.0.1/"}, "private_network"),
        ({"html": article() + " " * 9999}, "too_large"),
        ({"html": CHALLENGE}, "challenge"),
        ({"html": SHELL}, "empty"),
        ({}, "timeout"),
    ],
)
async def test_no_transport_can_forget_the_judge_the_guard_or_the_limits(shown, reason):
    async with Fetcher(http=replay({URL: SHELL}), chrome=Plain(**shown)) as fetcher:
        result = await fetcher.fetch(URL, max_bytes=9999, timeout=30 if shown else 0.05)
    assert (result.reason, result.chrome_used, result.chrome_required) == (reason, True, False)


def test_required_means_chrome_alone():
    http = replay({URL: article()})
    with SyncFetcher(http=http, browser="required") as fetcher:
        read = fetcher.fetch(URL, chrome=showing({"html": article()}))
        gone = fetcher.fetch(URL, chrome=showing({"status": 404}))
    assert http.requests == []
    assert (read.ok, read.chrome_used, read.chrome_required) == (True, True, False)
    assert (gone.ok, gone.chrome_used, gone.chrome_required) == (False, True, True)


def test_replay_shows_the_next_view_only_where_the_core_waits():
    with SyncFetcher(browser="required") as fetcher:
        assert fetcher.fetch(URL, chrome=showing({"html": CHALLENGE}, {"html": article()})).ok
        assert not fetcher.fetch(URL, chrome=showing({"html": LOGIN}, {"html": article()})).ok
        assert fetcher.fetch(URL + "/x", chrome=showing({})).reason == "not_recorded"


@pytest.mark.anyio
async def test_a_replayed_person_acts_only_when_asked():
    asked = []

    async def on_human(request):
        await anyio.sleep(0)
        asked.append(request.verdict)

    async def broken(request):
        raise KeyError("no pager")

    after = {"html": article(), "afterPerson": True}
    chrome = showing({"html": CHALLENGE}, after, session="user")
    async with Fetcher(browser="required", chrome=chrome, on_human=on_human) as fetcher:
        alone = await fetcher.fetch(URL, browser_session="user")
        helped = await fetcher.fetch(URL, browser_session="interactive")
        options = {"on_human": broken, "chrome": showing({"html": LOGIN}, session="user")}
        untold = await fetcher.fetch(URL, browser_session="interactive", **options)
    assert (alone.verdict, helped.verdict, asked) == ("challenge", "human_resolved", ["challenge"])
    assert untold.human_action_needed and "no pager" in str(untold.warnings)


def test_a_recording_replays_to_the_same_result_and_holds_no_secret(site, tmp_path):
    data(site, "/api", {"accessToken": "sesame-json-1234"})
    head = '<meta name="csrf-token" content="sesame-meta-1234">'
    script = """const apiKey = "sesame-script-1234"; get('/api' + location.search).then(show)"""
    body = app(script, '<input type="password" value="sesame-typed" hidden>', head)
    site.add("/", body, headers={"Set-Cookie": "sid=sesame-cookie-1234"})
    urls = [site.url + "/?token=sesame-query-1234", site.add("/drop", lambda _: None)]
    path, headers = tmp_path / "renders.json", {"Authorization": "Bearer sesame-header-1234"}
    recorder = RecordBrowserTransport(path)

    async def record():
        async with Fetcher(**REQUIRED, chrome=recorder) as fetcher:
            results = await fetcher.fetch_all(urls, headers=headers)
        await recorder.aclose()
        return results

    live = anyio.run(record)
    assert has_story(live[0]) and "sesame" not in path.read_text()
    assert json.loads(path.read_text()) == recorder.to_dict()
    site.requests.clear()
    with SyncFetcher(**REQUIRED, chrome=ReplayBrowserTransport.from_file(path)) as fetcher:
        again = fetcher.fetch_all(urls)
    assert site.requests == []
    for first, second in zip(live, again, strict=True):
        assert first.to_json() == second.to_json()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("{", "not a recording"),
        ('{"renders": [{"url": "https://example.com/"}]}', "views or a failure"),
        ('{"renders": [{"url": "https://example.com/", "views": [{"htm": ""}]}]}', "htm"),
        ('{"renders": [{"url": "https://example.com/", "failure": {"reason": "x"}}]}', "reason"),
    ],
)
def test_a_malformed_recording_is_named(tmp_path, text, complaint):
    (path := tmp_path / "renders.json").write_text(text)
    with pytest.raises(ValueError, match=complaint):
        ReplayBrowserTransport.from_file(path)


def test_renders_that_differ_only_in_a_secret_keep_their_own_pages():
    urls = {title: f"{URL}?code={title.upper()}" for title in ("One", "Two")}
    renders = [{"url": url, "views": [{"html": article(title)}]} for title, url in urls.items()]
    recorder = RecordBrowserTransport(inner=ReplayBrowserTransport({"renders": renders}))
    with SyncFetcher(browser="required") as fetcher:
        fetcher.fetch_all(list(urls.values()), chrome=recorder)
        saved = recorder.to_dict()
        chrome = ReplayBrowserTransport(saved)
        assert fetcher.fetch(urls["Two"], chrome=chrome).title == "Two"
        assert fetcher.fetch(f"{URL}?code=SIX", chrome=chrome).reason == "not_recorded"
    assert "TWO" not in json.dumps(saved)
