import itertools
import math
import threading
import time

import anyio
import pytest

from adaptive_fetch import Fetcher
from adaptive_fetch.safety.pacing import Pacer
from support.pages import article
from support.server import LOCAL, Reply, in_turn

pytestmark = pytest.mark.anyio


@pytest.fixture
async def fetcher():
    async with Fetcher(**LOCAL) as fetcher:
        yield fetcher


def echo(request):
    return Reply(article(f"Page {request.path}"))


class Gauge:
    """A handler that notes the most requests that it held at once."""

    def __init__(self, expected):
        self.now = self.most = 0
        self._expected, self._lock, self._full = expected, threading.Lock(), threading.Event()

    def __call__(self, request):
        with self._lock:
            self.now += 1
            self.most = max(self.most, self.now)
            if self.now == self._expected:
                self._full.set()
        self._full.wait(10)
        time.sleep(0.02)
        with self._lock:
            self.now -= 1
        return echo(request)


async def test_results_keep_input_order_around_a_bad_url(fetcher, site):
    urls = [site.add(f"/{n}", echo) for n in range(20)]
    urls.insert(3, "not a url")
    results = await fetcher.fetch_all(iter(urls))
    assert [result.url for result in results] == urls
    assert [result.ok for result in results].count(False) == 1
    assert results[20].title == "Page /19"
    async with fetcher.stream_in_order(iter(urls)) as stream:
        assert [result.url async for result in stream] == urls
    assert await fetcher.fetch_all([]) == []


async def test_a_repeated_url_is_read_once(fetcher, site):
    url = site.add("/a", echo)
    urls = [url, f" {url}", *(f"{url}?{n}" for n in range(100)), url]
    assert [result.url for result in await fetcher.fetch_all(urls)] == urls
    assert site.paths.count("/a") == 1


@pytest.mark.parametrize(
    ("options", "most"), [({"concurrency_per_host": 2}, 4), ({"concurrency": 3}, 3)]
)
async def test_concurrency_is_bounded(fetcher, site, other_site, options, most):
    gauge = Gauge(most)
    urls = [server.add(f"/{n}", gauge) for server in (site, other_site) for n in range(8)]
    assert all(result.ok for result in await fetcher.fetch_all(urls, **options))
    assert gauge.most == most


async def test_single_fetches_share_the_bound(site):
    gauge = Gauge(2)
    async with (
        Fetcher(**LOCAL, concurrency_per_host=2) as fetcher,
        anyio.create_task_group() as group,
    ):
        for n in range(8):
            group.start_soon(fetcher.fetch, site.add(f"/{n}", gauge))
    assert gauge.most == 2


@pytest.mark.parametrize("how", ["stalls", "limits"])
async def test_a_slow_host_holds_up_no_other(fetcher, site, other_site, how):
    limited = Reply("", 429, {"Retry-After": "25"})
    site.add("/", lambda _: limited if how == "limits" else site.closing.wait() and None)
    slow = [f"{site.url}/?{n}" for n in range(500)]
    quick = {other_site.add(f"/{n}", echo) for n in range(10)}
    with anyio.fail_after(20):
        async with fetcher.stream(
            [*slow, *quick], concurrency=4 if how == "limits" else 8
        ) as stream:
            assert {(await anext(stream)).url for _ in quick} == quick


async def test_time_in_the_queue_is_not_the_deadlines(fetcher, site):
    urls = [site.add(f"/{n}", echo) for n in range(8)]
    started = time.monotonic()
    results = await fetcher.fetch_all(urls, rate_per_host=2, deadline=1, concurrency_per_host=8)
    assert all(result.ok for result in results)
    assert time.monotonic() - started >= 1.5  # Three beyond the burst, at two a second.


async def test_an_endless_iterable_is_read_as_needed(fetcher, site):
    site.add("/", echo)
    counter = itertools.count()
    async with fetcher.stream(f"{site.url}/?{n}" for n in counter) as stream:
        async for result in stream:
            assert result.ok
            await anyio.sleep(0.2)
            break
    assert next(counter) < 300
    assert len(site.requests) < 50
    assert (await fetcher.fetch(site.url)).ok


async def test_an_async_iterable(fetcher, site):
    async def urls():
        yield site.add("/a", echo)

    async with fetcher.stream(urls()) as stream:
        assert [result.title async for result in stream] == ["Page /a"]


async def test_a_consumers_error_is_not_wrapped(site):
    with pytest.raises(KeyError):
        async with Fetcher(**LOCAL) as fetcher, fetcher.stream([site.add("/", echo)]) as stream:
            async for _ in stream:
                raise KeyError


async def test_an_iterables_error_comes_after_its_results(fetcher, site):
    def urls():
        yield site.add("/a", echo)
        raise KeyError

    async with fetcher.stream(urls()) as stream:
        assert (await anext(stream)).ok
        with pytest.raises(KeyError):
            await anext(stream)


async def test_one_string_is_not_a_list(fetcher):
    with pytest.raises(TypeError, match="takes one URL"):
        await fetcher.fetch_all("https://example.com/")


async def test_a_fetcher_may_be_closed_by_another_task(site):
    fetcher = await Fetcher(**LOCAL).__aenter__()
    assert (await fetcher.fetch(site.add("/", echo))).ok
    async with anyio.create_task_group() as group:
        group.start_soon(fetcher.__aexit__, None, None, None)
    with pytest.raises(RuntimeError, match="closed"):
        await fetcher.fetch(site.url)


async def test_a_url_keeps_trying_while_its_limited_host_serves_others(fetcher, site):
    refusals = []

    def last_in_line(request):
        refusals.append(request)
        return Reply("", 429, {"Retry-After": "0.01"}) if len(refusals) < 7 else echo(request)

    async def serve_another(attempt):
        assert (await fetcher.fetch(site.add("/other", echo))).ok

    result = await fetcher.fetch(site.add("/a", last_in_line), on_attempt=serve_another)
    assert (result.ok, len(result.attempts)) == (True, 7)


@pytest.mark.parametrize(("rate", "tries"), [(1000, 8), (None, 3)])
@pytest.mark.parametrize("status", [429, 503])
async def test_a_host_that_proves_to_limit_its_rate_gets_more_tries(site, status, rate, tries):
    async with Fetcher(**LOCAL | {"rate_per_host": rate}) as fetcher:
        mended = in_turn(Reply("Slow down", status), Reply(article()))
        assert (await fetcher.fetch(site.add("/first", mended))).ok
        assert len((await fetcher.fetch(site.add("/second", "", 503))).attempts) == tries


async def test_a_url_that_always_fails_does_not_slow_its_host(site, monkeypatch):
    slowed = []
    monkeypatch.setattr(Pacer, "slow_down", lambda *details: slowed.append(details))
    urls = [site.add("/down", "", 503), *(site.add(f"/{n}", echo) for n in range(20))]
    async with Fetcher(**LOCAL | {"rate_per_host": 50}) as fetcher:
        down, *others = await fetcher.fetch_all(urls)
    assert (down.reason, slowed) == ("server_error", []) and len(down.attempts) <= 4
    assert all(result.ok for result in others)


def test_a_slowed_host_recovers_as_it_serves_pages():
    pacer, refused_at = Pacer(), time.monotonic()
    for _ in range(3):  # Requests that were refused together count once.
        pacer.slow_down("mill", 4, refused_at)
    assert round([pacer.reserve("mill", 4) for _ in range(21)][-1]) == 10
    for _ in range(15):
        pacer.note_served("mill")
    assert not pacer.is_slowed("mill", 4)


def test_no_host_is_slowed_below_a_request_a_second():
    pacer = Pacer()
    for _ in range(9):
        pacer.slow_down("mill", 4, math.inf)
    assert round([pacer.reserve("mill", 4) for _ in range(21)][-1]) == 20
