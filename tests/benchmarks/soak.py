"""The soak: 20,000 fetches against faulty servers on loopback. Exits 1 on any fault."""

import argparse
import sys
import tempfile
from functools import partial
from pathlib import Path

import anyio

sys.path.insert(0, str(Path(__file__).parents[1]))

from support import loopback
from support.soak import soak


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fetches", type=int, default=20_000)
    parser.add_argument("--renders", type=int, default=1_000)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--backend", choices=["asyncio", "trio"], default="asyncio")
    args = parser.parse_args()
    loopback.install()
    run = partial(soak, args.fetches, args.renders, rounds=args.rounds, seed=args.seed)
    with tempfile.TemporaryDirectory() as tempfile.tempdir:
        report = anyio.run(run, backend=args.backend)

    for (fault, outcome), count in sorted(report.outcomes.items()):
        print(f"{fault:12}{outcome:18}{count:6}")
    print("\nBefore, after each round, and after closing:")
    for name in report.samples[0]:
        print(f"{name:18}", *(f"{sample[name]:5}" for sample in report.samples))
    print(f"\nChrome killed {report.chrome_kills} times")
    print(f"Worst overrun of a deadline or a cancellation: {report.worst_overrun:.2f} s")
    print(f"Wrong results: {len(report.faults)}", *report.faults[:20], sep="\n")
    return 1 if report.faults or report.worst_overrun > 1 or loopback.escapes else 0


if __name__ == "__main__":
    sys.exit(main())
