from types import SimpleNamespace

import pytest

from adaptive_fetch import Fetcher
from support.pages import article
from support.replay import replay
from support.server import LOCAL, Reply, in_turn

pytestmark = pytest.mark.anyio
URL = "https://example.com/private"


async def read(robots, **options):
    http = replay({URL: article(), "https://example.com/robots.txt": robots})
    async with Fetcher(http=http, browser="never", respect_robots=True, **options) as fetcher:
        return await fetcher.fetch(URL)


@pytest.mark.parametrize(
    ("kept", "lost", "reason"), [("Allow: /", "public\n", "robots"), ("Allow: /p", "\n#", "ok")]
)
async def test_a_rule_that_the_limit_cuts_does_not_count(kept, lost, reason):
    start = "User-agent: *\nDisallow: /\n#".ljust(512_000 - len(kept) - 1)
    assert (await read(f"{start}\n{kept}{lost}")).reason == reason


async def test_a_robots_txt_that_is_too_large_is_named():
    result = await read("#" * 20_000, max_bytes=10_000)
    assert result.reason == "too_large"
    assert "robots.txt" in result.summary


@pytest.mark.parametrize("failure", [Reply("", 503), None], ids=["503", "hang-up"])
async def test_a_passing_failure_of_robots_txt_is_tried_again(site, failure):
    site.add("/robots.txt", in_turn(failure, failure, Reply("User-agent: *\nDisallow: /b")))
    async with Fetcher(**LOCAL, respect_robots=True) as fetcher:
        results = await fetcher.fetch_all([site.add(path, article()) for path in ("/a", "/b")])
    assert [result.reason for result in results] == ["ok", "robots"]


@pytest.mark.parametrize(
    ("answer", "reason"), [((503, ""), "robots"), ((302, "", {"location": "/robots.txt"}), "ok")]
)
async def test_a_robots_txt_that_cannot_be_had(answer, reason):
    assert (await read(answer, rate_per_host=None)).reason == reason


async def test_a_429_does_not_allow_everything_for_a_day(site, monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr("adaptive_fetch.safety.robots.time", clock)
    site.add("/robots.txt", in_turn(Reply("", 429), Reply("User-agent: *\nDisallow: /")))
    async with Fetcher(**LOCAL, respect_robots=True) as fetcher:
        assert (await fetcher.fetch(url := site.add("/a", article()))).ok
        clock.now += 61
        assert (await fetcher.fetch(url)).reason == "robots"


async def test_a_failing_server_is_not_asked_again_for_each_url(site, monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr("adaptive_fetch.safety.robots.time", clock)
    site.add("/robots.txt", in_turn(*[Reply("", 503)] * 3, Reply("User-agent: *\nAllow: /")))
    urls = [site.add(f"/{number}", article()) for number in range(3)]
    async with Fetcher(**LOCAL, respect_robots=True) as fetcher:
        assert {result.reason for result in await fetcher.fetch_all(urls)} == {"robots"}
        clock.now += 11
        assert (await fetcher.fetch(urls[0])).ok


@pytest.mark.parametrize(("rule", "reason"), [("/other", "ok"), ("/private", "robots")])
async def test_a_url_without_a_scheme_still_falls_back_to_http(rule, reason):
    answers = {
        "https://example.com/robots.txt": (0, ""),
        "http://example.com/robots.txt": f"User-agent: *\nDisallow: {rule}",
        "http://example.com/private": article(),
    }
    async with Fetcher(http=replay(answers), browser="never", respect_robots=True) as fetcher:
        assert (await fetcher.fetch("example.com/private")).reason == reason
