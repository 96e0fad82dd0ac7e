import gc
import itertools
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from adaptive_fetch import SyncFetcher
from adaptive_fetch_transports import HttpxTransport
from support.pages import article
from support.server import LOCAL


def portals():
    return [thread for thread in threading.enumerate() if "portal" in thread.name]


@pytest.mark.anyio
async def test_it_works_inside_a_running_loop(site):
    with SyncFetcher(**LOCAL) as fetcher:
        assert fetcher.fetch(site.add("/", article())).ok


def test_threads_share_it(site):
    urls = [site.add(f"/{n}", article(f"Page {n}")) for n in range(12)]
    with SyncFetcher(**LOCAL) as fetcher, ThreadPoolExecutor(4) as pool:
        titles = [result.title for result in pool.map(fetcher.fetch, urls)]
        assert titles == [result.title for result in fetcher.fetch_all(urls)]
    assert titles == [f"Page {n}" for n in range(12)]


def test_a_lazy_iterable_is_read_in_the_callers_thread(site):
    site.add("/", article())
    readers = set()

    def urls():
        for n in range(80):
            readers.add(threading.current_thread())
            yield f"{site.url}/?{n}"

    with SyncFetcher(**LOCAL) as fetcher, fetcher.stream_in_order(urls()) as results:
        assert [result.url for result in results] == [f"{site.url}/?{n}" for n in range(80)]
    assert readers == {threading.current_thread()}


def test_leaving_a_stream_early_leaves_nothing_running(site):
    site.add("/", article())
    before = portals()
    with (
        SyncFetcher(**LOCAL) as fetcher,
        fetcher.stream(f"{site.url}/?{n}" for n in itertools.count()) as results,
    ):
        assert next(results).ok
    assert portals() == before


def test_errors_reach_the_caller_as_they_are():
    with SyncFetcher() as fetcher:
        with pytest.raises(ValueError, match="browser must be"):
            fetcher.fetch("https://example.com/", browser="no")
        with pytest.raises(KeyError), fetcher.stream({}[key] for key in "a") as results:
            next(results)


def test_one_that_is_never_closed_ends_its_thread(site):
    before = portals()
    assert SyncFetcher(**LOCAL).fetch(site.add("/", article())).ok
    gc.collect()
    assert portals() == before


def test_closing_it_ends_another_threads_fetch(site):
    asked = threading.Event()
    url = site.add("/", lambda _: asked.set() or (site.closing.wait() and None))
    with ThreadPoolExecutor(1) as pool:
        with SyncFetcher(**LOCAL) as fetcher:
            pending = pool.submit(fetcher.fetch, url)
            asked.wait(10)
        with pytest.raises(RuntimeError, match="was closed"):
            pending.result()


def test_a_failure_to_close_is_raised_as_it_is(site):
    class Full(HttpxTransport):
        async def aclose(self):
            await super().aclose()
            raise OSError("no space left")

    with pytest.raises(OSError, match="no space"), SyncFetcher(**LOCAL, http=Full()) as fetcher:
        fetcher.fetch(site.add("/", article()))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_it_works_in_a_forked_child_and_still_in_the_parent(site):
    script = f"""
import os, signal
from adaptive_fetch import SyncFetcher
fetcher, url = SyncFetcher(**{LOCAL}), {site.add("/", article())!r}
fetcher.fetch(url)
if os.fork():
    print(os.wait()[1], end=" ")
signal.alarm(20)
print(fetcher.fetch(url).ok)
"""
    assert subprocess.check_output([sys.executable, "-c", script]).split() == b"True 0 True".split()
    assert site.connections == 2
