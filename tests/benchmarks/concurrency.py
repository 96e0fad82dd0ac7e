"""Throughput against fetches in flight, with 100 ms of server delay, over TLS."""

import argparse
import asyncio
import ssl
import time

import trustme
from tests.benchmarks.corpus import load
from tests.benchmarks.reading import LOOPBACK
from tests.benchmarks.serving import serve

from adaptive_fetch import Fetcher
from adaptive_fetch_transports import HttpxTransport

IN_FLIGHT = (8, 16, 32, 64, 128, 256)


async def measure(urls, in_flight, context):
    """Pages a second, and the share of one core that it took."""
    async with Fetcher(
        **LOOPBACK,
        concurrency=in_flight,
        concurrency_per_host=in_flight,
        http=HttpxTransport(ssl_context=context),
    ) as fetcher:
        started, cpu = time.perf_counter(), time.process_time()
        async with fetcher.stream(urls) as results:
            statuses = {result.status async for result in results}
        seconds = time.perf_counter() - started
    assert statuses == {200}, statuses
    return len(urls) / seconds, (time.process_time() - cpu) / seconds


def run(data, fetches=800):
    pages, authority = load(data, ["wcxb"], every=8), trustme.CA()
    authority.configure_trust(context := ssl.create_default_context())
    print(f"\n{'pages/s (CPU) in flight:':24}", *(f"{count:12}" for count in IN_FLIGHT))
    for protocol in ("http/1.1", "h2"):
        for count in (1, 200):
            certificate = authority.issue_cert("127.0.0.1")
            settings = {"delay": 0.1, "certificate": certificate, "protocol": protocol}
            with serve(pages, origins=count, **settings) as origins:
                urls = [
                    f"{origins[n % count]}{pages[n % len(pages)].path}?{n}" for n in range(fetches)
                ]
                row = [asyncio.run(measure(urls, n, context)) for n in IN_FLIGHT]
            cells = (f"{rate:.0f} ({cpu:.0%})".rjust(12) for rate, cpu in row)
            print(f"{f'{protocol}, {count} origins':24}", *cells)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="the folder that holds corpus/")
    parser.add_argument("--fetches", type=int, default=800)
    run(**vars(parser.parse_args()))
