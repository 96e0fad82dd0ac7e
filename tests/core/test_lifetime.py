"""A Fetcher that is closed, cancelled, kept waiting or carried to another event loop."""

import asyncio
import gc
import socket
import threading
import time

import anyio
import pytest

from adaptive_fetch import Fetcher
from support.pages import article
from support.server import LOCAL, Reply


async def until(condition):
    with anyio.fail_after(10):
        while not condition():
            await anyio.sleep(0.01)


@pytest.mark.anyio
@pytest.mark.parametrize("batch", [False, True])
async def test_closing_ends_the_fetches_in_flight_and_starts_no_more(site, batch):
    hung_up = []
    url = site.add("/", lambda request: hung_up.append(request.socket.recv(1)))
    urls = [f"{url}?{n}" for n in range(5)]
    fetcher = Fetcher(**LOCAL, concurrency_per_host=2)

    async def fails(method, what):
        with pytest.raises(RuntimeError, match="was closed"):
            await method(what)

    async with anyio.create_task_group() as group:
        for call in [(fetcher.fetch_all, urls)] if batch else [(fetcher.fetch, u) for u in urls]:
            group.start_soon(fails, *call)
        await until(lambda: len(site.requests) == 2)
        await fetcher.aclose()
    await until(lambda: len(hung_up) == 2)
    assert site.connections == 2


def test_plain_asyncio_cancellation_frees_every_place(site):
    stalled = site.add("/stall", lambda request: request.socket.recv(1) or None)

    async def main():
        async with Fetcher(**LOCAL, concurrency=2) as fetcher:
            calls = [fetcher.fetch(stalled), fetcher.fetch_all([stalled, f"{stalled}?2"])]
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(asyncio.gather(*calls, return_exceptions=True), 0.2)
            assert len(asyncio.all_tasks()) == 1
            return await asyncio.wait_for(fetcher.fetch(site.add("/", article())), 10)

    assert asyncio.run(main()).ok


@pytest.mark.filterwarnings(
    "ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"
)
def test_it_can_be_closed_by_a_later_event_loop(site):
    fetcher = Fetcher(**LOCAL)
    assert [asyncio.run(fetcher.fetch(site.add("/", article()))).ok for _ in "ab"] == [True] * 2
    asyncio.run(fetcher.aclose())
    gc.collect()  # Only the collector can close a socket whose loop is gone.


@pytest.mark.anyio
async def test_stalled_name_look_ups_hold_up_no_other_host(site, monkeypatch):
    stalled, release = [], threading.Event()

    def getaddrinfo(host, *args, **kwargs):
        if host != b"quick.example":
            stalled.append(host)
            release.wait(20)
            raise socket.gaierror
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", 0))]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    site.add("/", article())
    urls = [f"http://slow{n}.example/" for n in range(45)]
    try:
        async with Fetcher(**LOCAL, concurrency=50) as fetcher, fetcher.stream(urls):
            await until(lambda: len(stalled) == 45)
            assert (await fetcher.fetch(f"http://quick.example:{site.port}/")).ok
    finally:
        release.set()


def test_a_look_up_that_fails_in_the_loops_last_turn_logs_nothing(monkeypatch):
    asked, release, reported = threading.Event(), threading.Event(), threading.Event()

    def getaddrinfo(*args, **kwargs):
        asked.set()
        release.wait(20)
        raise socket.gaierror

    class Loop(asyncio.SelectorEventLoop):
        def call_soon_threadsafe(self, *args, **kwargs):
            try:
                return super().call_soon_threadsafe(*args, **kwargs)
            finally:
                reported.set()

    async def give_up():
        async with Fetcher(**LOCAL) as fetcher, fetcher.stream(["http://slow.example/"]):
            await until(asked.is_set)

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    loop, logged = Loop(), []
    loop.set_exception_handler(lambda _, context: logged.append(context["message"]))
    loop.run_until_complete(give_up())
    reported.clear()
    release.set()
    assert reported.wait(10)
    loop.stop()
    loop.run_forever()  # One turn: the failure arrives, and nothing runs after it.
    loop.close()
    time.sleep(0.05)  # The thread lets go of its job.
    gc.collect()
    assert logged == []


@pytest.mark.anyio
async def test_a_redirects_wait_behind_other_urls_is_not_its_deadlines(site):
    everyone = threading.Barrier(5)
    site.add("/b", article())

    def redirect(request):
        if int(request.path.partition("?")[2]) < 5:
            everyone.wait(10)  # By now all the others have taken their turns.
        return Reply("", 302, {"Location": "/b"})

    url = site.add("/a", redirect)
    urls = [f"{url}?{n}" for n in range(5)] + [f"{site.url}/b?{n}" for n in range(45)]
    async with Fetcher(**LOCAL, concurrency=50, concurrency_per_host=50) as fetcher:
        await fetcher.fetch(urls[-1])  # The first page also pays for the imports.
        results = await fetcher.fetch_all(urls, rate_per_host=25, deadline=1.5)
    assert {result.reason for result in results} == {"ok"}


@pytest.mark.anyio
async def test_a_hanging_callback_does_not_make_a_read_page_a_timeout(site):
    async with Fetcher(**LOCAL) as fetcher:
        await fetcher.fetch(url := site.add("/", article()))
        result = await fetcher.fetch(url, deadline=1, on_attempt=lambda _: anyio.sleep_forever())
    assert (result.verdict, len(result.attempts), result.warnings) == ("strong_ok", 1, [])
