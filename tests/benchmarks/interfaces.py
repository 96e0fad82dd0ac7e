"""Each feature through each interface, on small and large inputs."""

import argparse
import asyncio
import itertools
import statistics
import subprocess
import sys
import time
from contextlib import AsyncExitStack
from pathlib import Path

from mcp import Client, StdioServerParameters
from tests.benchmarks.corpus import load
from tests.benchmarks.inputs import generated
from tests.benchmarks.serving import serve

from adaptive_fetch import Fetcher, SyncFetcher
from adaptive_fetch_langchain import AdaptiveFetchLoader, AdaptiveFetchTool

BIN = Path(sys.executable).parent
OPTIONS = {"allow_hosts": ["127.0.0.1"], "rate_per_host": None}
FLAGS = ["--allow-host", "127.0.0.1", "--rate-per-host", "none"]
SINGLE = ("SDK", "sync", "tool", "MCP")  # These read one URL at a time.
SERIAL = itertools.count()
# Kind, size, and how many URLs make one measurement.
INPUTS = [
    *(("article", 20, 200), ("article", 2000, 6), ("shell", 20, 8), ("shell", 2000, 2)),
    *(("pdf", 2, 60), ("pdf", 200, 2), ("feed", 20, 100), ("feed", 2000, 8)),
    *(("json", 20, 200), ("json", 20_000, 8), ("csv", 20, 200), ("csv", 20_000, 5)),
    *(("topic", 20, 2), ("topic", 2000, 2)),
]


async def open_interfaces(stack):
    """Each takes URLs and says whether all were read. All but the CLI stay warm between calls."""
    fetcher = await stack.enter_async_context(Fetcher(**OPTIONS))
    blocking = stack.enter_context(SyncFetcher(**OPTIONS))
    tool = stack.enter_context(AdaptiveFetchTool(fetcher=blocking))
    server = StdioServerParameters(command=str(BIN / "adaptive-fetch-mcp"), args=FLAGS)
    client = await stack.enter_async_context(Client(server))

    async def sdk(urls):
        return all([(await fetcher.fetch(url)).ok for url in urls])

    async def sync(urls):
        return all(blocking.fetch(url).ok for url in urls)

    async def agent(urls):
        calls = (
            {"type": "tool_call", "id": "1", "name": tool.name, "args": {"url": u}} for u in urls
        )
        return all(tool.invoke(call).artifact.ok for call in calls)

    async def mcp(urls):
        return not any([(await client.call_tool(tool.name, {"url": u})).is_error for u in urls])

    async def sdk_batch(urls):
        return all(result.ok for result in await fetcher.fetch_all(urls))

    async def sync_batch(urls):
        return all(result.ok for result in blocking.fetch_all(urls))

    async def loader(urls):
        documents = AdaptiveFetchLoader(urls, fetcher=blocking, show_progress=False).load()
        return len(documents) == len(urls)

    async def cli(urls):
        command = [BIN / "adaptive-fetch", *FLAGS, "--quiet", *urls]
        return subprocess.run(command, stdout=subprocess.DEVNULL).returncode == 0

    return {
        **{"SDK": sdk, "sync": sync, "tool": agent, "MCP": mcp},
        **{"SDK batch": sdk_batch, "sync batch": sync_batch, "loader": loader, "CLI batch": cli},
    }


async def in_turns(interfaces, urls):
    """Milliseconds for each URL. Short turns let a slow second slow all alike."""
    step = max(1, len(urls) // 10)
    turns = [(name, urls[at : at + step]) for at in range(0, len(urls), step) for name in SINGLE]
    turns += [(name, urls) for name in interfaces if name not in SINGLE]
    times = dict.fromkeys(interfaces, 0)
    for name, part in turns:
        fresh = [f"{url}?n={next(SERIAL)}" for url in part]  # Or the tool's cache would answer.
        started = time.perf_counter()
        assert await interfaces[name](fresh), f"{name} could not read {part[0]}"
        times[name] += (time.perf_counter() - started) * 1000 / len(urls)
    return times


async def compare(rows, repeats):
    async with AsyncExitStack() as stack:
        interfaces = await open_interfaces(stack)
        print(f"\n{'ms for each URL':22}", *(f"{name:>10}" for name in interfaces))
        for label, urls in rows.items():
            runs = [await in_turns(interfaces, urls) for _ in range(repeats + 1)][
                1:
            ]  # One warms up.
            cells = (f"{statistics.median(run[name] for run in runs):10.2f}" for name in interfaces)
            print(f"{label:22}", *cells, flush=True)


def run(data, repeats=3, only=""):
    made = {(kind, size, count): generated(kind, size) for kind, size, count in INPUTS}
    real = load(data, ["news"])
    pages = [*real, *(page for page, _ in made.values())]
    # An origin for each row keeps the topics within Discourse's own rate limit.
    with serve(pages, origins=1 + len(made)) as [origin, *others]:
        with SyncFetcher(**OPTIONS, browser="never") as fetcher:
            # Only pages that stop at HTTP: a saved page must never be loaded in a browser.
            results = fetcher.fetch_all(origin + page.path for page in real)
        static = [r.url for r in results if r.verdict == "strong_ok" and len(r.attempts) == 1]
        rows = {"real news pages": static}
        for own, ((kind, size, count), (page, path)) in zip(others, made.items(), strict=True):
            about = f"{size} paragraphs" if kind == "shell" else f"{len(page.body) / 1000:,.0f} KB"
            rows[f"{kind}, {about}"] = [own + path] * count
        asyncio.run(compare({name: urls for name, urls in rows.items() if only in name}, repeats))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="the folder that holds corpus/")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", default="", help="only rows whose name holds this")
    run(**vars(parser.parse_args()))
