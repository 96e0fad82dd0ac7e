"""Finds input on which a parser's time grows faster than the input: python -m tests.fuzz.growth

A few pieces of a seed are repeated in place, and then four times as often. Exits 1 on a finding.
"""

import argparse
import random
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from fuzz.seeds import SEEDS, pieces
from fuzz.targets import TARGETS

SIZE = 12_000
NOTICEABLE_SECONDS = 0.015
MOST_GROWTH = 9  # Linear is 4, and quadratic 16.


def seconds(target, before, unit, after, size):
    data = before + unit * (size // len(unit) + 1) + after
    started = time.process_time()
    target(data)
    return time.process_time() - started


def findings(name, budget, chance):
    target, ends, seen = TARGETS[name], time.process_time() + budget, set()
    for seed in SEEDS[name]:
        target(seed)  # Imports.
    while time.process_time() < ends:
        seed = pieces(chance.choice(SEEDS[name]))
        start = chance.randrange(len(seed))
        end = start + chance.choice([1, 1, 1, 2, 2, 3, 4, 6, 12])
        before, unit, after = map(b"".join, (seed[:start], seed[start:end], seed[end:]))
        if chance.random() < 0.3:  # What never closes is searched to the end again and again.
            after = b""
        case = (target, before, unit, after)
        if unit in seen or (small := seconds(*case, SIZE)) < NOTICEABLE_SECONDS:
            continue
        if all(seconds(*case, 4 * SIZE) > MOST_GROWTH * small for _ in range(2)):
            seen.add(unit)
            yield f"{name}: {small:.2f} s for {unit!r} after {before[-30:]!r} before {after[:20]!r}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=[*TARGETS], metavar="TARGET")
    parser.add_argument("--seconds", type=float, default=30, help="of CPU time, for each target")
    parser.add_argument("--seed", type=int, default=0)
    args, count = parser.parse_args(), 0
    for name in args.targets:
        for finding in findings(name, args.seconds, random.Random(args.seed)):
            print(finding, flush=True)
            count += 1
    return 1 if count else 0


if __name__ == "__main__":
    sys.exit(main())
