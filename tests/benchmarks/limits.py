"""Each limit of a fetch from both sides, and usual sizes times ten, under caps on memory and time.

Exits 1 if a case gives another reason than it should, or passes a cap.
"""

import argparse
import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

from tests.benchmarks.corpus import Saved
from tests.benchmarks.inputs import article, generated, pdf
from tests.benchmarks.reading import LOOPBACK, peak_megabytes
from tests.benchmarks.serving import serve

MEMORY_CAP = 1536 * 2**20
SECONDS_CAP = 60
USUAL = {"article": 1000, "json": 3000, "csv": 3000, "feed": 200, "topic": 200, "pdf": 60}


def read(url, count):
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_CAP, SECONDS_CAP))
    from adaptive_fetch import SyncFetcher, extract

    extract(article(5))  # Loads the model.
    urls = [url] if count == 1 else (f"{url}?{n}" for n in range(count))
    started = time.perf_counter()
    with SyncFetcher(**LOOPBACK) as fetcher, fetcher.stream(urls) as results:
        reasons = {result.reason for result in results}
    return reasons, time.perf_counter() - started, peak_megabytes()


def cases(origin_length):
    """Yields a label, the pages to serve, the path to ask for, a count and the right reason."""
    small = Saved("/small", article(20).encode(), {})
    for over, side in enumerate(("at", "past")):
        path = "/small?".ljust(65_536 - origin_length + over, "a")
        yield f"URL {side} 65,536", [small], path, 1, ("ok", "invalid_url")[over]
        padded = small._replace(headers=(("X-Padding", "a" * (250_000, 400_000)[over]),))
        yield f"headers {side} 256 KiB", [padded], "/small", 1, ("ok", "bad_response")[over]
        page = small._replace(
            body=article(13_000).encode().ljust(5 * 2**20 + over)[: 5 * 2**20 + over]
        )
        yield f"page {side} 5 MiB", [page], "/small", 1, ("ok", "too_large")[over]
        start, mark, end = pdf(2).rpartition(b"startxref")
        padded = start.ljust(50 * 2**20 + over - len(mark + end) - 1) + b"\n" + mark + end
        yield f"PDF {side} 50 MiB", [Saved("/a", padded, {})], "/a", 1, ("ok", "too_large")[over]
        hops = [
            Saved(f"/{n}", b"", {}, 302, (("Location", f"/{n + 1}"),)) for n in range(10 + over)
        ]
        end = small._replace(path=f"/{10 + over}")
        yield f"redirects {side} 10", [*hops, end], "/0", 1, ("ok", "redirect_loop")[over]
    for times in (1, 10):
        yield f"stream of {2000 * times:,}", [small], "/small", 2000 * times, "ok"
    for kind, usual in USUAL.items():
        for times in (1, 10):
            page, path = generated(kind, usual * times)
            yield f"{kind} of {usual * times:,}", [page], path, 1, "ok"


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    failures = 0
    for label, pages, path, count, expected in cases(len("http://127.0.0.1:40000")):
        spawn = multiprocessing.get_context("spawn")
        with serve(pages) as [origin], ProcessPoolExecutor(1, spawn) as pool:
            reasons, seconds, megabytes = pool.submit(read, origin + path, count).result()
        right = reasons == {expected}
        failures += not right
        verdict = "" if right else f"WRONG: expected {expected}"
        print(f"{label:24}{seconds:7.2f} s{megabytes:6.0f} MB ", *reasons, verdict, flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
