"""An endpoint never makes a result worse: follow-ups, quotas, ordinary sites and secrets."""

import json
import subprocess
import sys
import time

import anyio
import pytest

from adaptive_fetch import Fetcher
from adaptive_fetch.endpoints import Api, Document, Endpoint, Limit, Request, get_json
from adaptive_fetch.endpoints.exchange import Answer
from adaptive_fetch.ladder.apis import quota
from endpoints.samples import (
    ISSUE,
    REPO,
    SAMPLES,
    read,
)
from support.pages import CHALLENGE, PARAGRAPHS, article
from support.replay import replay
from support.server import LOCAL

pytestmark = pytest.mark.anyio

ISSUE_URL = "https://github.com/acme/kiln/issues/7"
COMMENTS = f"{REPO}/issues/7/comments?per_page=100"


def fetcher_on(transport, **options):
    return Fetcher(http=transport, browser="never", rate_per_host=None, **options)


def own(read, **fields):
    return Endpoint(**{"name": "own", "hosts": ["example.com"], "read": read} | fields)


def asking(url, api=None):
    def read(link):
        answer = yield Request(url.format(link=link), api or Api())
        return Document(title="Ours", body=[answer.text])

    return read


class Hanging:
    """A replay in which some URLs never answer."""

    def __init__(self, answers, hanging):
        self.inner, self.hanging = replay(answers), hanging

    async def send(self, request):
        if request.url in self.hanging:
            await anyio.sleep_forever()
        return await self.inner.send(request)

    async def aclose(self):
        pass


@pytest.mark.parametrize("page", [(403, CHALLENGE), (404, ""), article(title="Something else")])
@pytest.mark.parametrize(
    "comments", [(500, ""), (429, ""), {"message": "Moved on"}, [{"text": "a"}]]
)
async def test_the_post_is_kept_when_a_follow_up_fails(comments, page):
    result, _ = await read(
        ISSUE_URL, {f"{REPO}/issues/7": ISSUE, COMMENTS: comments, ISSUE_URL: page}
    )
    assert (result.verdict, result.source) == ("weak_ok", "public_endpoint")
    assert "It **cracks**." in result.content
    assert result.warnings[0].startswith("The comments could not be read in full")


async def test_the_page_wins_when_it_has_the_post_and_the_missing_replies():
    answers = {
        f"{REPO}/issues/7": ISSUE,
        COMMENTS: (429, ""),
        ISSUE_URL: article(title="Kiln cracks"),
    }
    result, _ = await read(ISSUE_URL, answers)
    assert (result.source, result.warnings) == ("fetch", [])
    assert PARAGRAPHS[-1] in result.content


async def test_an_api_that_hangs_leaves_time_for_the_page():
    transport = Hanging({ISSUE_URL: article()}, [f"{REPO}/issues/7"])
    async with fetcher_on(transport, deadline=2) as fetcher:
        assert (await fetcher.fetch(ISSUE_URL)).verdict == "strong_ok"


async def test_the_deadline_does_not_take_the_post():
    transport = Hanging({f"{REPO}/issues/7": ISSUE}, [COMMENTS, ISSUE_URL])
    async with fetcher_on(transport, deadline=2) as fetcher:
        assert "cracks" in (await fetcher.fetch(ISSUE_URL)).content


async def test_a_title_alone_does_not_stop_the_ladder():
    sample = SAMPLES["youtube"]
    result, _ = await read(sample.url, sample.answers | {sample.url: article()})
    assert (result.verdict, result.source) == ("strong_ok", "fetch")


@pytest.mark.parametrize(
    "options", [{"public_endpoints": False}, {"selector": "p"}, {"whole_page": True}]
)
async def test_options_that_skip_endpoints(options):
    assert (await read(ISSUE_URL, {ISSUE_URL: article()}, **options))[1] == [ISSUE_URL]


SPENT = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(time.time()) + 9000)}
QUESTION = {"items": [{"title": "Why", "body": "Hot", "answer_count": 0}]}


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("github issue", (403, {"message": "API rate limit exceeded"}, SPENT)),
        ("github issue", (200, ISSUE | {"comments": 0}, SPENT)),
        ("github issue", (403, {}, {"retry-after": "60"})),
        ("stack exchange", (400, {"error_name": "throttle_violation"})),
        ("stack exchange", QUESTION | {"quota_remaining": 0}),
        ("stack exchange", QUESTION | {"backoff": 60}),
        ("wikipedia", (429, "", {"retry-after": "60"})),
        ("dev.to", (429, "Retry later")),
        ("mastodon", (429, {"error": "Too many"}, {"x-ratelimit-reset": "2999-01-01T00:00:00Z"})),
        ("reddit", (403, "<html>Blocked</html>")),
    ],
)
async def test_a_spent_quota_is_remembered_by_its_fetcher_only(name, answer):
    sample = SAMPLES[name]
    transport = replay(
        {next(iter(sample.answers)): answer, sample.url.partition("#")[0]: article()}
    )
    for fetchers in (1, 2):
        async with fetcher_on(transport) as fetcher:
            await fetcher.fetch(sample.url)
            assert (await fetcher.fetch(sample.url)).verdict == "strong_ok"
        first = transport.requests[0].url
        assert sum(request.url == first for request in transport.requests) == fetchers


@pytest.mark.parametrize(("contact", "from_api"), [(None, 10), ("ops@example.com", 12)])
async def test_a_published_limit_holds_without_pacing(contact, from_api):
    urls = [f"https://{language}.wikipedia.org/wiki/Kiln" for language in ("en", "de")] * 6
    answers = dict.fromkeys(urls, article())
    for url in urls:
        answers[url.replace("/wiki/Kiln", "/w/rest.php/v1/page/Kiln/html")] = (
            "<section>Hot</section>"
        )
    async with fetcher_on(replay(answers), contact=contact) as fetcher:
        results = [await fetcher.fetch(url) for url in urls]
    assert all(result.ok for result in results)
    assert sum(result.source == "public_endpoint" for result in results) == from_api


async def test_a_near_turn_is_waited_for_even_with_one_fetch_in_flight():
    times, api = [], Api(limits=[Limit(1, 0.05)], at_once=1)

    def read(link):
        yield Request("https://example.com/api", api)
        times.append(time.monotonic())
        return Document(title="Ours", body=["Hot"])

    started, transport = time.monotonic(), replay({"https://example.com/api": "Hot"})
    async with fetcher_on(transport, endpoints=[own(read)], concurrency=1) as fetcher:
        with anyio.fail_after(30):
            await fetcher.fetch_all([f"https://example.com/{n}" for n in range(4)])
    assert len(times) == 4
    assert times[-1] - started >= 0.15


def test_limits_are_sliding_windows(monkeypatch):
    now, quotas, limits = [0.0], quota.Quotas(), [Limit(2, 1), Limit(3, 60)]
    monkeypatch.setattr(quota, "time", type("Time", (), {"monotonic": lambda: now[0]}))
    assert [quotas.take_turn("a", limits) for _ in range(3)] == [0, 0, 1]
    now[0] = 1
    assert [quotas.take_turn("a", limits) for _ in range(2)] == [0, 59]
    assert quotas.take_turn("b", limits) == 0
    now[0] = 60
    assert quotas.take_turn("a", limits) == 0


def test_an_archived_429_spends_no_quota():
    answer = Answer(url="", status=429, headers={"memento-datetime": "then"}, body=b"")
    assert quota.pause_asked(answer, 60) is None


@pytest.mark.parametrize(
    ("path", "probe"),
    [
        ("/t/kilns/{}", "/t/{}.json"),
        ("/@ann/{}", "/api/v1/statuses/{}"),
        ("/project/{}/", "/pypi/{}/json"),
    ],
)
@pytest.mark.parametrize(
    "answer",
    [
        (404, "<h1>Not found</h1>"),
        article(title="Home"),
        {"id": "1", "title": "Ours", "content": "Text", "info": {"name": "other", "version": "1"}},
        (302, "", {"location": "/login"}),
    ],
)
async def test_an_ordinary_site_pays_one_request_and_keeps_its_pages(path, probe, answer):
    urls = [f"https://example.com{path.format(n)}" for n in range(8)]
    probes = {f"https://example.com{probe.format(n)}": answer for n in range(8)}
    transport = replay(dict.fromkeys(urls, article()) | probes)
    async with fetcher_on(transport) as fetcher:
        results = await fetcher.fetch_all(urls)
    assert {(result.verdict, result.source) for result in results} == {("strong_ok", "fetch")}
    assert len(transport.requests) == len(urls) + 1


async def test_a_forum_in_a_folder_is_read_over_a_real_socket(site):
    posts = [{"id": 1, "cooked": '<p>Hot <img class="emoji" src="/a.png" alt=":fire:"></p>'}]
    topic = json.dumps({"id": 5, "title": "Kilns", "post_stream": {"posts": posts}})
    site.add("/forum/t/5.json", topic, content_type="application/json")
    async with Fetcher(**LOCAL) as fetcher:
        result = await fetcher.fetch(site.add("/forum/t/kilns/5", article()))
    assert (result.content, site.paths) == ("# Kilns\n\nHot :fire:", ["/forum/t/5.json"])


async def test_one_missing_post_does_not_make_a_server_ordinary():
    sample = SAMPLES["mastodon"]
    transport = replay(
        sample.answers | {"https://social.example.com/api/v1/statuses/9": sample.nothing}
    )
    async with fetcher_on(transport) as fetcher:
        await fetcher.fetch("https://social.example.com/@ann/9")
        assert (await fetcher.fetch(sample.url)).source == "public_endpoint"


async def test_a_site_whose_errors_look_like_the_apis_is_given_up_on():
    urls = [f"https://example.com/project/{n}" for n in range(8)]
    errors = {f"https://example.com/pypi/{n}/json": (404, {"message": ""}) for n in range(8)}
    transport = replay(dict.fromkeys(urls, article()) | errors)
    async with fetcher_on(transport) as fetcher:
        assert all(result.ok for result in await fetcher.fetch_all(urls))
    assert len(transport.requests) == len(urls) + 3


async def test_a_package_index_may_redirect_to_the_canonical_name():
    answers = {
        "https://example.com/pypi/Kiln/json": (301, "", {"location": "/pypi/kiln/json"}),
        "https://example.com/pypi/kiln/json": {
            "info": {"name": "kiln", "version": "1", "description": "Hot"}
        },
    }
    assert (await read("https://example.com/project/Kiln", answers))[0].content == "# kiln 1\n\nHot"


async def test_an_api_gets_our_name_and_none_of_the_callers_secrets():
    transport = replay(SAMPLES["github issue"].answers)
    headers = {"Cookie": "session=abc", "X-Team": "pots"}
    async with fetcher_on(transport, contact="ops@example.com") as fetcher:
        assert (await fetcher.fetch(f"{ISSUE_URL}?token=hunter2hunter2", headers=headers)).ok
    for request in transport.requests:
        assert "hunter2" not in request.url
        assert set(dict(request.headers)) == {"User-Agent", "Accept"}
        assert dict(request.headers)["User-Agent"].endswith("(ops@example.com)")


async def test_a_token_for_the_api_lifts_the_anonymous_limit():
    endpoint = own(asking("https://api.example.com/", Api(limits=[Limit(1, 3600)])))
    transport = replay({"https://api.example.com/": "Hot"})
    headers = {"https://api.example.com": {"Authorization": "Bearer abc"}}
    async with fetcher_on(transport, endpoints=[endpoint], headers=headers) as fetcher:
        assert all([(await fetcher.fetch("https://example.com/")).ok for _ in range(2)])
    assert dict(transport.requests[0].headers)["Authorization"] == "Bearer abc"


@pytest.mark.parametrize(
    "endpoint",
    [
        own(asking("https://api.example.com/?url={link.url}")),
        own(asking("https://api.example.com/"), hosts=()),
    ],
)
async def test_no_endpoint_sends_a_secret_or_an_unlisted_host_elsewhere(endpoint):
    url = "https://example.com/a?token=abc"
    result, asked = await read(url, {url: article()}, endpoints=[endpoint])
    assert (result.source, asked) == ("fetch", [url])


async def test_the_callers_endpoint_comes_first_and_may_decline():
    def read_issue(link):
        if link.match(r"/acme/kiln/issues/8"):
            about = yield from get_json("https://example.com/api", dict[str, str])
            return Document(title="Ours", body=[about["text"]])
        return None

    answers = SAMPLES["github issue"].answers | {"https://example.com/api": {"text": "*Hot*"}}
    endpoints = [own(read_issue, hosts=["GitHub.com"])]
    result, _ = await read(ISSUE_URL.replace("7", "8"), answers, endpoints=endpoints)
    assert result.content == "# Ours\n\n\\*Hot\\*"
    assert (await read(ISSUE_URL, answers, endpoints=endpoints))[0].title == "Kiln cracks"


def raising(link):
    yield Request("https://example.com/")
    raise KeyError("a bug")


def endless(link):
    while True:
        with Document().follow_up("More"):
            yield Request("https://example.com/")


@pytest.mark.parametrize("broken", [raising, endless])
async def test_a_broken_endpoint_costs_only_its_step(broken):
    url = "https://example.com/"
    result, asked = await read(url, {url: article()}, endpoints=[own(broken)])
    assert (result.verdict, result.source) == ("strong_ok", "fetch")
    assert len(asked) <= 65


def test_hosts_must_be_a_list():
    with pytest.raises(ValueError, match="must be a list"):
        own(raising, hosts="example.com")


def test_an_ordinary_url_imports_no_platform():
    script = (
        "import sys; from adaptive_fetch import SyncFetcher;"
        "from adaptive_fetch_transports import ReplayTransport;"
        "SyncFetcher(http=ReplayTransport({'log': {'entries': []}})).fetch('https://example.com/a');"
        "print(*sys.modules)"
    )
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "ladder.steps.endpoint" in modules
    assert not any(name in modules for name in (".platforms", ".rendering", "markdown_it"))
