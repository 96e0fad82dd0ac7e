"""The loader beside WebBaseLoader's async path: pages a second, F1 and walls indexed.

Pacing is off on both sides, with 32 requests in flight, and each reader has a process of its own.
"""

import argparse
import asyncio
import logging
import multiprocessing
import os
import statistics
import time
import warnings
from concurrent.futures import ProcessPoolExecutor

from tests.benchmarks.corpus import SETS, corpora, load, walls
from tests.benchmarks.serving import serve

IN_FLIGHT = 32
LOOPBACK = {
    "allow_hosts": ["127.0.0.1"],
    "rate_per_host": None,
    "browser": "never",
    "concurrency_per_host": IN_FLIGHT,
}


def _texts(documents):
    return {document.metadata["source"]: document.page_content for document in documents}


async def _listed(documents):
    return [document async for document in documents]


def web_base_loader(urls, **options):
    os.environ["USER_AGENT"] = "benchmark"
    from langchain_community.document_loaders import WebBaseLoader

    # Its `requests_per_second` is the size of a semaphore.
    loader = WebBaseLoader(
        urls, requests_per_second=IN_FLIGHT, continue_on_failure=True, show_progress=False
    )
    return _texts(asyncio.run(_listed(loader.alazy_load())))


def loader(urls, **options):
    from adaptive_fetch_langchain import AdaptiveFetchLoader

    ours = AdaptiveFetchLoader(urls, show_progress=False, **LOOPBACK, **options)
    return _texts(asyncio.run(_listed(ours.alazy_load())))


OURS, PEER = "AdaptiveFetchLoader", "WebBaseLoader"
READERS = {OURS: loader, PEER: web_base_loader}


def measure(name, urls, options):
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    READERS[name](urls[:10], **options)  # Imports are the cold start's.
    started = time.perf_counter()
    texts = READERS[name](urls, **options)
    return len(urls) / (time.perf_counter() - started), texts


def in_own_process(name, urls, **options):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measure, name, urls, options).result()


def speed(urls, repeats):
    runs = {name: [] for name in READERS}
    for _ in range(repeats):  # In turns, so that a slow minute slows all alike.
        for name in READERS:
            runs[name].append(in_own_process(name, urls)[0])
    rates = {name: statistics.median(each) for name, each in runs.items()}
    print(f"\n{len(urls)} pages; median of {repeats}\n{'':24}{'pages/s':>8}{'x peer':>8}")
    for name, rate in rates.items():
        print(f"{name:24}{rate:8.1f}{rate / rates[PEER]:8.1f}")


def quality(data, origin, pages, barriers):
    urls = [origin + page.path for page in pages + barriers]
    print(f"\n{'':24}{f'walls indexed of {len(barriers)}':>20}  F1:", *SETS)
    for name in (OURS, PEER):
        texts = in_own_process(name, urls, format="text")[1]  # The labels are plain text.
        scores = [
            corpora(data).SCORES[each](
                [(texts.get(origin + p.path, ""), p.label) for p in pages if p.label["set"] == each]
            )
            for each in SETS
        ]
        indexed = sum(origin + wall.path in texts for wall in barriers)
        print(f"{name:24}{indexed:20}     ", *(f"{score:.3f}" for score in scores))
    print("Our model was trained on these pages, so its F1 here only checks the path end to end.")


def run(data, every=1, repeats=3, only=None):
    pages, barriers = load(data, every=every), walls(data)
    with serve(pages + barriers) as [origin]:
        if only in (None, "speed"):
            speed([origin + page.path for page in pages], repeats)
        if only in (None, "quality"):
            quality(data, origin, pages, barriers)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="the folder that holds corpus/ and walls/")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth page")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", choices=("speed", "quality"))
    run(**vars(parser.parse_args()))
