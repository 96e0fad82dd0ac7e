"""Reads a long list of URLs on a Dask cluster: python dask_cluster.py SCHEDULER < urls.txt

Pacing lives in a Fetcher, so each worker keeps one, and all of a host's URLs go to one worker.
"""

import sys
import zlib
from collections import defaultdict
from itertools import islice
from urllib.parse import urlsplit

from distributed import Client, WorkerPlugin, as_completed, get_worker

from adaptive_fetch import SyncFetcher

URLS_PER_TASK = 200


class Reader(WorkerPlugin):
    name = "adaptive-fetch"

    def __init__(self, options):
        self.options = options

    def setup(self, worker):
        self.fetcher = SyncFetcher(**self.options)

    def teardown(self, worker):
        self.fetcher.close()


def read(urls):
    return get_worker().plugins[Reader.name].fetcher.fetch_all(urls)


def host_of(url):
    try:
        return urlsplit(url if "//" in url else f"//{url}").hostname or ""
    except ValueError:  # Any worker can say that it is not a URL.
        return ""


def read_on_cluster(client, urls, **options):
    """Yields one Result for each URL, as they finish."""
    client.register_plugin(Reader(options))
    workers = sorted(client.nthreads())
    shares = defaultdict(list)
    for url in urls:
        shares[workers[zlib.crc32(host_of(url).encode()) % len(workers)]].append(url)
    tasks = as_completed()
    for worker, share in shares.items():
        left = iter(share)
        while chunk := list(islice(left, URLS_PER_TASK)):
            tasks.add(client.submit(read, chunk, workers=[worker], pure=False))
    for task in tasks:
        yield from task.result()


if __name__ == "__main__":
    with Client(sys.argv[1]) as client:
        for result in read_on_cluster(client, filter(None, map(str.strip, sys.stdin))):
            print(result.to_json())
