"""Each stated limit from both sides, and usual sizes times ten, under caps on memory and time.

The limits are the rows of limits_table.py. Exits 1 if a case ends otherwise than its row says.
"""

import argparse
import contextlib
import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from tests.benchmarks.inputs import article
from tests.benchmarks.limits_table import LIMITS, USUAL, Expect
from tests.benchmarks.reading import LOOPBACK, peak_megabytes
from tests.benchmarks.serving import serve

MEMORY_CAP = 1536 * 2**20
SECONDS_CAP = 60


def read(origin, scene, expect):
    """Runs in a process of its own. Returns the faults, the seconds and the megabytes."""
    if scene.options.get("browser") != "required":  # Chrome would inherit it.
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_CAP, SECONDS_CAP))
    from tests.support.replay import entry

    from adaptive_fetch import SyncFetcher, extract
    from adaptive_fetch_transports import ReplayTransport

    extract(article(5))  # Loads the model.
    options = LOOPBACK | scene.options
    if scene.answers:
        entries = [entry(*pair) for pair in scene.answers]
        options["http"] = ReplayTransport({"log": {"entries": entries}})
    url = (origin + scene.url).ljust(scene.url_length, "a")
    faults, started = set(), time.perf_counter()
    with SyncFetcher(**options) as fetcher:
        for _ in range(scene.earlier):
            fetcher.fetch(url)
        urls = [url] if scene.count == 1 else (f"{url}?{n}" for n in range(scene.count))
        with fetcher.stream(urls) as results:
            for result in results:
                faults.update(_faults(result, expect))
        seconds = time.perf_counter() - started
    least, most = expect.seconds
    if not least <= seconds <= most:
        faults.add(f"should take {least:g} to {most:g} s")
    return faults, seconds, peak_megabytes()


def _faults(result, expect):
    told = " ".join([result.summary, *result.warnings, *(a.reason for a in result.attempts)])
    if result.reason != expect.reason:
        yield f"is {result.reason}, not {expect.reason}"
    if expect.says not in told:
        yield f"does not say {expect.says!r} in {told[:300]!r}"
    if expect.has not in result.content:
        yield f"lacks {expect.has[:50]!r}"
    if expect.lacks and expect.lacks in result.content:
        yield f"has {expect.lacks[:50]!r}"


def cases():
    """Yields a label, a function from a size to a scene, the size, and what to expect."""
    for row in LIMITS:
        for size, expect in ((row.value, row.at), (row.value + row.step, row.past)):
            yield f"{row.name}: {size:,}", row.scene, size, expect
    for name, usual, scene in USUAL:
        for size in (usual, 10 * usual):
            yield f"{name}: {size:,}", scene, size, Expect()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="only the cases whose label holds one of these")
    only, failures = parser.parse_args().only or [""], 0
    for label, make, size, expect in cases():
        if not any(word in label for word in only):
            continue
        scene = make(size)
        serving = serve(scene.pages, delay=scene.delay) if scene.pages else None
        with (
            serving or contextlib.nullcontext([""]) as [origin],
            ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
        ):
            job = pool.submit(read, origin, scene._replace(pages=()), expect)
            try:
                faults, seconds, megabytes = job.result()
            except (BrokenProcessPool, MemoryError):
                faults, seconds, megabytes = {"passes a cap"}, 0, 0
        failures += bool(faults)
        outcome = f"WRONG: it {'; it '.join(sorted(faults))}" if faults else expect.reason
        print(f"{label:48}{seconds:7.2f} s{megabytes:6.0f} MB  {outcome}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
