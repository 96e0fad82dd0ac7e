"""Many fetches against faulty servers, while callers cancel and Chrome is killed."""

import gc
import os
import random
import re
import tempfile
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

import anyio
import psutil

from adaptive_fetch import Fetcher
from adaptive_fetch_transports import HttpxTransport
from support.faults import FAULTS, LAST_WORDS, faulty_servers
from support.tls import trusting_context

WORKERS = 24
RENDER_WORKERS = 3


@dataclass
class Report:
    outcomes: Counter = field(default_factory=Counter)
    faults: list = field(default_factory=list)
    worst_overrun: float = 0.0
    chrome_kills: int = 0
    samples: list = field(default_factory=list)  # Resources after each round, and after closing.


def chromes():
    """The browser processes that this process started, and their children."""
    found = []
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if "chrom" in child.name() and child.status() != psutil.STATUS_ZOMBIE:
                found.append(child)
    return found


def resources():
    gc.collect()
    me = psutil.Process()
    return {
        "memory MB": me.memory_info().rss >> 20,
        "descriptors": me.num_fds(),
        "threads": me.num_threads(),
        "tasks": len(anyio.get_running_tasks()),
        "Chrome processes": len(chromes()),
        "temporary files": len(os.listdir(tempfile.gettempdir())),  # noqa: PTH208
    }


def fault_in(result, expected, marker):
    if others := set(re.findall(r"mk\d+x", result.to_json(trace=True))) - {marker}:
        return f"holds the text or cookie of {others}"
    if result.reason == "internal_error":
        return result.summary
    whole = marker in result.content and LAST_WORDS in result.content
    if result.ok and (expected == "none" or (result.verdict == "strong_ok" and not whole)):
        return f"is wrongly {result.verdict}"
    return None


async def soak(fetches, renders, *, rounds, seed, deadline=1.5, render_deadline=6.0):
    report, chance, markers = Report(), random.Random(seed), iter(range(10**9))

    def plan(rendered):
        if rendered:
            return "plain", "shell"
        server = chance.choices(["plain", "tls", "goaway", "wrong-name"], [12, 3, 4, 1])[0]
        mild = server == "goaway" or chance.random() < 0.6
        names = ["good", "gzip", "cookie"] if mild else sorted(FAULTS.keys() - {"shell"})
        return server, chance.choice(names)

    async def one(fetcher, origins, rendered):
        (server, fault), marker = plan(rendered), f"mk{next(markers)}x"
        options = {"deadline": render_deadline} if rendered else {"browser": "never"}
        patience = chance.uniform(0, 0.3) ** 2 * 3 if chance.random() < 0.1 else None
        started = time.monotonic()
        with anyio.move_on_after(patience) as scope:
            result = await fetcher.fetch(f"{origins[server]}/{fault}/{marker}", **options)
        allowed = min(options.get("deadline", deadline), patience or render_deadline)
        report.worst_overrun = max(report.worst_overrun, time.monotonic() - started - allowed)
        fault_name = "wrong-name" if server == "wrong-name" else fault
        report.outcomes[fault_name, "cancelled" if scope.cancelled_caught else result.reason] += 1
        expected = "none" if server == "wrong-name" else FAULTS[fault][0]
        if not scope.cancelled_caught and (wrong := fault_in(result, expected, marker)):
            report.faults.append(f"{result.url} {wrong}")

    async def work(fetcher, origins, turns, rendered):
        for turn in turns:
            if rendered and turn == renders // rounds // 2:
                report.chrome_kills += 1
                for process in chromes():
                    with suppress(psutil.Error):
                        process.kill()
            await one(fetcher, origins, rendered)

    with faulty_servers() as origins:
        before = resources()
        async with Fetcher(
            allow_hosts=["127.0.0.1"],
            rate_per_host=None,
            deadline=deadline,
            concurrency_per_host=32,
            http=HttpxTransport(ssl_context=trusting_context()),
        ) as fetcher:
            for _ in range(rounds):
                plain, scripted = (iter(range(n // rounds)) for n in (fetches - renders, renders))
                async with anyio.create_task_group() as group:
                    for number in range(WORKERS + RENDER_WORKERS):
                        rendered = number < RENDER_WORKERS
                        group.start_soon(
                            work, fetcher, origins, scripted if rendered else plain, rendered
                        )
                report.samples.append(resources())
        report.samples = [before, *report.samples, resources()]
    return report
