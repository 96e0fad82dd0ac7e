"""Scripted pages beside Playwright, on the same binary: time, rate, lost text, and a long run.

Playwright opens a new context for each page, waits for `networkidle` and reads the body's text.
Our time is that of `fetch()`, with its HTTP attempt and its extraction. Linux only.
"""

import argparse
import asyncio
import json
import multiprocessing
import os
import shutil
import statistics
import sys
import time
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))

from chrome.kit import AUTO, LATE, app, data, descendants
from support.pages import PARAGRAPHS
from support.server import Site

DELAYS = (0.1, 0.3, 0.6, 1.0, 2.0, 3.0)


@contextmanager
def serve():
    """Yields the plain page's URL, and those of pages whose last sentence comes late."""
    site = Site()
    data(site, "/text", PARAGRAPHS)
    load = "get('/text').then((text) => text.forEach(add))"
    plain = site.add("/", app(load))
    late = {}
    for delay in DELAYS:
        data(site, f"/slow/{delay}", LATE, after=delay)
        for link in "abc":
            data(site, f"/{link}/{delay}", LATE, after=delay / 3)
        for how, script in {
            "request": f"get('/slow/{delay}')",
            "timer": f"sleep({delay * 1000}).then(() => LATE)",
            "chain": f"get('/a/{delay}')"
            + "".join(f".then(() => get('/{n}/{delay}'))" for n in "bc"),
        }.items():
            page = app(f"{load}.then(() => {script}).then(add)")
            late[f"{how} {delay:g} s"] = site.add(f"/page/{how}/{delay}", page)

    def run():
        with site:
            site.closing.wait()

    server = multiprocessing.get_context("fork").Process(target=run)
    server.start()
    try:
        yield plain, late, server.pid
    finally:
        server.kill()
        server.join()


@asynccontextmanager
async def adaptive_fetch(binary, concurrency):
    from adaptive_fetch import Fetcher

    async with Fetcher(**AUTO, chrome_path=binary, concurrency_per_host=concurrency) as fetcher:

        async def read(url):
            return (await fetcher.fetch(url)).content

        yield read


@asynccontextmanager
async def playwright(binary, concurrency):
    from playwright.async_api import async_playwright

    async with async_playwright() as driver:
        browser = await driver.chromium.launch(executable_path=binary)

        async def read(url):
            context = await browser.new_context()
            try:
                page = await context.new_page()
                await page.goto(url, wait_until="networkidle")
                return await page.inner_text("body")
            finally:
                await context.close()

        yield read
        await browser.close()


async def timed(read, url):
    started = time.perf_counter()
    text = await read(url)
    assert all(paragraph in text for paragraph in PARAGRAPHS), text
    return time.perf_counter() - started


async def in_parallel(work, items, concurrency):
    turns = asyncio.Semaphore(concurrency)

    async def one(item):
        async with turns:
            return await work(item)

    return await asyncio.gather(*map(one, items))


async def measure(reader, plain, late, args):
    started = time.perf_counter()
    async with reader(args.binary, args.concurrency) as read:
        await timed(read, plain)
        figures = {"cold start, ms": (time.perf_counter() - started) * 1000}
        # Back to back, the making of the next context competes with this page for the cores.
        for name, pause in (("median, ms", 0), ("median with pauses, ms", 0.3)):
            times = []
            for _ in range(args.samples):
                await asyncio.sleep(pause)
                times.append(await timed(read, plain))
            figures[name] = statistics.median(times) * 1000
        started = time.perf_counter()
        await in_parallel(lambda url: timed(read, url), [plain] * args.pages, args.concurrency)
        figures["pages a second"] = args.pages / (time.perf_counter() - started)
        texts = await in_parallel(read, late.values(), args.concurrency)
    lost = [name for name, text in zip(late, texts, strict=True) if LATE not in text]
    return figures, lost


def footprint(server):
    """Of this process and its Chrome. Memory is PSS, which counts a shared page once."""
    lines = {pid: line for pid, line in descendants().items() if pid != server}

    def mebibytes(pids):
        total = 0
        for pid in pids:
            with suppress(OSError, IndexError):
                total += int(
                    Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0]
                )
        return round(total / 1024)

    return {
        "processes": len(lines),
        "renderers": sum("--type=renderer" in line for line in lines.values()),
        "open files": len(list(Path("/proc/self/fd").iterdir())),
        "Python MiB": mebibytes([os.getpid()]),
        "Chrome MiB": mebibytes(lines),
    }


async def long_run(plain, server, args):
    step = max(1, args.renders // 5)
    async with adaptive_fetch(args.binary, args.concurrency) as read:
        for done in range(step, args.renders + 1, step):
            await in_parallel(lambda url: timed(read, url), [plain] * step, args.concurrency)
            await asyncio.sleep(1)
            print(f"after {done:4} renders: {json.dumps(footprint(server))}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=shutil.which, default="chromium-headless-shell")
    parser.add_argument("--samples", type=int, default=30, help="pages for each median")
    parser.add_argument("--pages", type=int, default=100, help="pages for the rate")
    parser.add_argument("--concurrency", type=int, default=6, help="for both; 6 is our default")
    parser.add_argument("--renders", type=int, default=500, help="length of the long run")
    args = parser.parse_args()
    with serve() as (plain, late, server):
        ours, we_lost = asyncio.run(measure(adaptive_fetch, plain, late, args))
        theirs, they_lost = asyncio.run(measure(playwright, plain, late, args))
        print(f"{args.binary}\n{'':24}{'adaptive-fetch':>16}{'Playwright':>12}{'lead':>8}")
        for name, figure in ours.items():
            lead = theirs[name] / figure if name.endswith("ms") else figure / theirs[name]
            print(f"{name:24}{figure:16.1f}{theirs[name]:12.1f}{lead:7.1f}x")
        for name, lost in (("adaptive-fetch", we_lost), ("Playwright", they_lost)):
            print(f"{name} lost late text on {len(lost)} of {len(late)} pages: {', '.join(lost)}")
        asyncio.run(long_run(plain, server, args))


if __name__ == "__main__":
    main()
