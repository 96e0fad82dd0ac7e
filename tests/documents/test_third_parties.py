"""The reader and the archive, on recordings."""

from types import SimpleNamespace
from urllib.parse import quote

import anyio
import pytest

from adaptive_fetch import Fetcher
from adaptive_fetch.ladder.apis import quota
from adaptive_fetch.ladder.scheduling.clock import Clock
from documents.reading import fetch
from support.pages import CHALLENGE, PARAGRAPHS, PAYWALL, SHELL, TITLE, article
from support.replay import replay
from support.server import resolver

pytestmark = pytest.mark.anyio

URL = "https://example.com/post"
READER = f"https://r.jina.ai/{URL}"
CDX = f"https://web.archive.org/cdx/search/cdx?url={URL}&output=json&filter=statuscode:200"
NEWEST = f"{CDX}&limit=-1&fastLatest=true"
TEXT = "\n\n".join(PARAGRAPHS)
WALL = (403, CHALLENGE, {"set-cookie": "visit=1; Domain=example.com"})
BOTH = {"allow_third_party_reader": True, "allow_archive": True}
MEMENTO = {"memento-datetime": "Tue, 05 Mar 2024 10:15:00 GMT"}


def as_text(content=TEXT, title=TITLE, warning=None):
    lines = [f"Title: {title}", f"URL Source: {URL}", warning and f"Warning: {warning}"]
    return "\n\n".join([*filter(None, lines), f"Markdown Content:\n{content}\n"])


def as_json(content=TEXT, title=TITLE, warning=None):
    return {
        "code": 200,
        "data": {"title": title, "url": URL, "content": content, "warning": warning},
    }


def index(*timestamps):
    return [["timestamp", "original", "statuscode"], *([each, URL, "200"] for each in timestamps)]


def capture(timestamp="20240305101500", url=URL):
    return f"https://web.archive.org/web/{timestamp}id_/{url}"


def outside(http):
    return [
        each
        for each in http.requests
        if each.host in ("r.jina.ai", "web.archive.org", "archive.org")
    ]


@pytest.mark.parametrize("form", [as_text, as_json])
async def test_the_reader_reads_a_walled_page(form):
    http = replay({URL: WALL, READER: form()})
    result = await fetch(f"{URL}#part", http=http, allow_third_party_reader=True)
    assert (result.verdict, result.source) == ("strong_ok", "reader")
    assert (result.title, result.content, result.final_url) == (TITLE, TEXT, f"{URL}#part")
    assert "third_party_reader" in result.safety_flags and len(outside(http)) == 1


@pytest.mark.parametrize("form", [as_text, as_json])
@pytest.mark.parametrize(
    "answer",
    [
        {"warning": "Target URL returned error 403: Forbidden"},
        {"warning": "This page maybe requiring CAPTCHA, please make sure you are authorized."},
        {
            "title": "Just a moment...",
            "content": "Verify you are human by completing the action below.",
        },
        {"content": ""},
    ],
    ids=["status", "CAPTCHA", "wall", "empty"],
)
async def test_a_failure_inside_the_readers_answer_is_no_content(form, answer):
    result = await fetch(URL, http=replay({URL: WALL, READER: form(**answer)}), **BOTH)
    assert (result.verdict, result.source) == ("challenge", "fetch")
    assert "third_party_reader" in result.safety_flags and PARAGRAPHS[0] not in result.content


@pytest.mark.parametrize(
    "answer",
    [(401, TEXT), (451, {"data": None}), {"data": None}, article()],
    ids=["401", "451", "null", "HTML"],
)
async def test_the_readers_own_failure_leaves_the_pages_verdict(answer):
    result = await fetch(URL, http=replay({URL: WALL, READER: answer}), **BOTH)
    assert (result.verdict, result.status) == ("challenge", 403)


@pytest.mark.parametrize("live", [WALL, (404, "Not found"), (500, "")], ids=["wall", "404", "500"])
async def test_the_archive_gives_a_dated_copy(live):
    copy = article(extra='<p>More on <a href="/dams">dams</a> is in the next part.</p>')
    http = replay({URL: live, NEWEST: index("20240305101500"), capture(): (200, copy, MEMENTO)})
    result = await fetch(URL, http=http, allow_archive=True)
    assert (result.verdict, result.source, result.final_url) == ("strong_ok", "archive", URL)
    assert PARAGRAPHS[3] in result.content and "(https://example.com/dams)" in result.content
    assert "2024-03-05" in result.summary and "2024-03-05 10:15" in result.warnings[0]
    assert "archive_source" in result.safety_flags
    assert {request.host for request in outside(http)} == {"web.archive.org"}


@pytest.mark.parametrize(
    "newest",
    [
        (200, CHALLENGE, MEMENTO),
        (404, article(), MEMENTO),
        (302, "", {"location": capture(url="https://example.com/")}),
    ],
    ids=["wall", "error", "home page"],
)
async def test_a_bad_capture_gives_way_to_an_older_one(newest):
    answers = {
        URL: WALL,
        NEWEST: index("20240305101500"),
        capture(): newest,
        capture(url="https://example.com/"): article("Home"),
        f"{CDX}&limit=-3&collapse=timestamp:6&to=20240305101500": index(
            "20220101000000", "20230101000000", "20240305101500"
        ),
        capture("20230101000000"): (302, "", {"location": capture("20230102000000")}),
        capture("20230102000000"): article(),
    }
    result = await fetch(URL, http=replay(answers), allow_archive=True)
    assert (result.source, result.title) == ("archive", TITLE) and "2023-01-02" in result.summary


@pytest.mark.parametrize(
    ("answer", "asks_again"),
    [
        ([], False),
        ((403, "Blocked"), False),
        ((429, ""), False),
        ((503, ""), True),
        ({"a": 1}, True),
        ([["a"], ["b"]], True),
    ],
)
async def test_only_a_failed_index_leads_to_the_availability_api(answer, asks_again):
    closest = {"url": f"http://web.archive.org/web/20240305101500/{URL}", "status": "200"}
    available = {"archived_snapshots": {"closest": closest}}
    answers = {f"https://archive.org/wayback/available?url={URL}": available, capture(): article()}
    result = await fetch(
        URL, http=replay({URL: WALL, NEWEST: answer} | answers), allow_archive=True
    )
    assert result.verdict == ("strong_ok" if asks_again else "challenge")
    assert ("archive_source" in result.safety_flags) == asks_again


@pytest.mark.parametrize(
    ("live", "options"),
    [(WALL, {}), (article(), BOTH), (PAYWALL, BOTH)],
    ids=["no opt-in", "readable", "paywall"],
)
async def test_neither_is_asked_without_cause(live, options):
    result = await fetch(URL, http=(http := replay({URL: live})), **options)
    assert outside(http) == [] and "third_party_reader" not in result.safety_flags


async def test_neither_gets_a_cookie_or_a_callers_header():
    http = replay(
        {URL: WALL, READER: (200, "", {"set-cookie": "a=1"}), NEWEST: index("20240305101500")}
    )
    own = {"Authorization": "Bearer abc", "Cookie": "b=2"}
    headers = {"X-Team": "mills", "https://example.com": own, "https://r.jina.ai": own}
    await fetch(URL, http=http, headers=headers, **BOTH)
    assert len(outside(http)) == 3
    for request in outside(http):
        assert {name.lower() for name, _ in request.headers} == {"user-agent", "accept"}


@pytest.mark.parametrize("redirected", [False, True])
@pytest.mark.parametrize(
    "url",
    [
        f"{URL}?access_token=abc123",
        f"{URL}?next=%2Fa%3Fsig%3Dabc123",
        "https://example.com/reset-password/8f3a9c1d77b2e4f6",
        "https://example.com/view/eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln",
        "http://127.0.0.1/post",
        "https://wiki.internal/post",
    ],
)
async def test_neither_learns_of_a_private_or_secret_url(url, redirected):
    http = replay({URL: (302, "", {"location": url}), url: WALL})
    result = await fetch(URL if redirected else url, http=http, allow_private_network=True, **BOTH)
    assert outside(http) == [] and "third_party_reader" not in result.safety_flags
    assert result.verdict == "challenge" and sum("was not asked" in w for w in result.warnings) == 2


@pytest.mark.parametrize(("address", "requests"), [("10.0.0.7", 0), ("93.184.215.14", 1)])
async def test_a_name_that_resolves_to_a_private_address_is_private(address, requests):
    recording = replay({URL: WALL})

    class Resolving:
        async def send(self, request):
            await request.resolve(request.host, request.port)
            return await recording.send(request)

        async def aclose(self):
            pass

    names = resolver({"example.com": [address], "r.jina.ai": ["93.184.215.14"]})
    options = {"allow_private_network": True, "allow_third_party_reader": True}
    await fetch(URL, http=Resolving(), resolver=names, **options)
    assert len(outside(recording)) == requests


async def test_a_slug_is_not_taken_for_a_secret():
    url = "https://example.com/how-to-reset-a-password/in-2024-and-after"
    await fetch(url, http=(http := replay({url: WALL})), allow_third_party_reader=True)
    assert len(outside(http)) == 1


async def read_many(count, answer):
    urls = [f"{URL}/{n}" for n in range(count)]
    http = replay(dict.fromkeys(urls, WALL) | {f"https://r.jina.ai/{url}": answer for url in urls})
    async with Fetcher(
        http=http, browser="never", rate_per_host=None, allow_third_party_reader=True
    ) as fetcher:
        return [await fetcher.fetch(url) for url in urls], outside(http)


async def test_the_readers_rate_holds_even_with_pacing_off(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)

    async def wait(_, seconds):
        clock.now += seconds

    monkeypatch.setattr(quota, "time", clock)
    monkeypatch.setattr(Clock, "wait", wait)
    results, asked = await read_many(41, as_text())
    assert all(result.ok for result in results)
    assert (len(asked), clock.now) == (41, 120)


async def test_a_batch_does_not_queue_behind_more_than_a_minute_of_turns(monkeypatch):
    urls, waiting, results = [f"{URL}/{n}" for n in range(50)], [], []

    async def wait(_, seconds):
        waiting.append(seconds)
        await anyio.sleep_forever()

    monkeypatch.setattr(Clock, "wait", wait)
    http = replay(dict.fromkeys(urls, WALL) | {f"https://r.jina.ai/{u}": as_text() for u in urls})
    options = {"rate_per_host": None, "concurrency": 50, "concurrency_per_host": 50}
    async with (
        Fetcher(http=http, browser="never", allow_third_party_reader=True, **options) as fetcher,
        fetcher.stream(urls) as stream,
    ):
        while len(results) < 30:
            results.append(await anext(stream))
    assert (sum(result.ok for result in results), len(waiting)) == (20, 20)


async def test_the_archive_step_keeps_a_pause_that_its_endpoint_was_asked_for():
    http = replay({capture(): (429, "", {"retry-after": "600"}), URL: WALL, NEWEST: index()})
    async with Fetcher(http=http, browser="never", allow_archive=True) as fetcher:
        await fetcher.fetch(capture().replace("id_", ""))
        await fetcher.fetch(URL)
    assert not any("/cdx/" in request.url for request in http.requests)


async def test_a_429_from_the_reader_is_remembered():
    results, asked = await read_many(3, (429, "Slow down"))
    assert len(asked) == 1
    assert ["third_party_reader" in each.safety_flags for each in results] == [True, False, False]


@pytest.mark.parametrize(("fragment", "asked"), [("#/item/7", 0), ("#!item/7", 0), ("#/", 1)])
async def test_a_route_is_not_answered_with_the_applications_front_page(fragment, asked):
    http = replay({URL: SHELL, READER: as_text(), NEWEST: index("20240305101500")})
    result = await fetch(URL + fragment, http=http, **BOTH)
    assert (len(outside(http)), result.ok) == (asked, bool(asked))
    assert sum("fragment" in warning for warning in result.warnings) == (0 if asked else 2)


@pytest.mark.parametrize(
    ("content", "verdict"),
    [
        ("[![Image 1: logo](https://example.com/a.svg)](/)\n\nLoading...", "browser_required"),
        ("All crossings are running on time.", "weak_ok"),
    ],
)
async def test_a_placeholder_from_the_reader_is_no_content(content, verdict):
    http = replay({URL: SHELL, READER: as_text(content, "Ferries")})
    assert (await fetch(URL, http=http, allow_third_party_reader=True)).verdict == verdict


@pytest.mark.parametrize(
    ("query", "kept"), [("?utm_source=mail&fbclid=a1", ""), ("?ref=v2&utm_medium=x", "?ref=v2")]
)
async def test_a_shared_link_finds_the_pages_capture(query, kept):
    newest = NEWEST.replace(URL, quote(URL + kept, safe=""))
    answers = {URL + query: (404, ""), newest: index("20240305101500"), capture(): article()}
    result = await fetch(URL + query, http=replay(answers), allow_archive=True)
    assert (result.source, result.final_url) == ("archive", URL + query)
