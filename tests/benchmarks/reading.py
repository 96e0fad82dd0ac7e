"""End to end: the corpus and the walls over loopback, beside two common pipelines.

Each reader runs in a process of its own, with 32 requests in flight at most. The timed runs keep
no text, so that the memory is the reader's own.
"""

import argparse
import asyncio
import multiprocessing
import resource
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.benchmarks.corpus import SETS, corpora, load, walls
from tests.benchmarks.serving import serve

LOOPBACK = {"allow_hosts": ["127.0.0.1"], "rate_per_host": None, "browser": "never"}


async def adaptive_fetch(urls, scoring):
    from adaptive_fetch import Fetcher

    texts = {}
    options = LOOPBACK | ({"format": "text"} if scoring else {})
    async with Fetcher(**options) as fetcher, fetcher.stream(urls) as results:
        async for result in results:
            if result.reason == "internal_error":
                raise RuntimeError(result.summary)
            texts[result.url] = result.content if result.ok and scoring else ""
    return texts


async def _pipeline(urls, scoring, get, extract):
    texts, left = {}, iter(urls)

    async def work():
        for url in left:
            status, body = await get(url)
            text = extract(body) if status < 400 else ""
            texts[url] = text if text and scoring else ""

    await asyncio.gather(*(work() for _ in range(32)))
    return texts


async def aiohttp_with_rs_trafilatura(urls, scoring):
    import aiohttp
    import rs_trafilatura

    async def get(url):
        async with session.get(url) as response:
            return response.status, await response.read()

    async with aiohttp.ClientSession(max_field_size=65536) as session:
        return await _pipeline(
            urls, scoring, get, lambda b: rs_trafilatura.extract_bytes(b).main_content
        )


async def httpx_with_trafilatura(urls, scoring):
    import httpx
    import trafilatura

    async def get(url):
        response = await client.get(url)
        return response.status_code, response.content

    async with httpx.AsyncClient(timeout=60) as client:
        return await _pipeline(urls, scoring, get, trafilatura.extract)


READERS = {
    "adaptive-fetch": adaptive_fetch,
    "aiohttp + rs-trafilatura": aiohttp_with_rs_trafilatura,
    "httpx + Trafilatura": httpx_with_trafilatura,
}


def peak_megabytes():
    # Linux carries ru_maxrss over from the parent, which holds the whole corpus.
    if (status := Path("/proc/self/status")).exists():
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def measure(name, urls, scoring):
    asyncio.run(READERS[name](urls[:20], scoring))  # Imports are the cold start's, timed elsewhere.
    started = time.perf_counter()
    texts = asyncio.run(READERS[name](urls, scoring))
    return texts, len(urls) / (time.perf_counter() - started), peak_megabytes()


def in_own_process(*args):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measure, *args).result()


def run(data, every=1, repeats=3):
    """Prints the table, and returns each reader's pages a second."""
    pages, barriers = load(data, every=every), walls(data)
    real = [page for page in pages if len(page.label.get("text", "")) >= 500]
    rates = {name: [] for name in READERS}
    peaks = {}
    with serve(pages + barriers) as [origin]:
        urls = [origin + page.path for page in pages]
        for _ in range(repeats):  # In turns, so that a slow minute slows all alike.
            for name in READERS:
                _, rate, peaks[name] = in_own_process(name, urls, False)
                rates[name].append(rate)
        print(f"\n{len(pages)} pages, {len(barriers)} walls; median of {repeats}")
        print(f"{'':26}{'pages/s':>8}{'peak MB':>9}{'refused':>9}{'walls ok':>9}  F1:", *SETS)
        for name in READERS:
            texts = in_own_process(name, urls + [origin + w.path for w in barriers], True)[0]
            scores = [
                corpora(data).SCORES[each](
                    [(texts[origin + p.path], p.label) for p in pages if p.label["set"] == each]
                )
                for each in SETS
            ]
            refused = statistics.fmean(not texts[origin + page.path] for page in real)
            passed = sum(bool(texts[origin + wall.path]) for wall in barriers)
            row = f"{statistics.median(rates[name]):8.1f}{peaks[name]:9.0f}{refused:9.2%}{passed:9}"
            print(f"{name:26}{row}     ", *(f"{score:.3f}" for score in scores))
    print("Our model was trained on these pages, so its F1 here only checks the path end to end.")
    return {name: statistics.median(each) for name, each in rates.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="the folder that holds corpus/ and walls/")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth page")
    parser.add_argument("--repeats", type=int, default=3)
    run(**vars(parser.parse_args()))
