"""Coverage-guided fuzzing: pip install atheris; python -m tests.fuzz TARGET [-FLAG=...]

Flags are libFuzzer's, such as -max_total_time=60. Keep each finding in test_findings.py.
"""

import argparse
import random
import sys
import tempfile
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1]))

with atheris.instrument_imports(
    include=["adaptive_fetch", "adaptive_fetch_transports", "adaptive_fetch_cli"]
):
    from fuzz.seeds import SEEDS, recorded, reshaped, spliced
    from fuzz.targets import TARGETS

    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--data", type=Path, help="a folder with platforms/index.json, for seeds")
    args, flags = parser.parse_known_args()
    seeds = SEEDS[args.target]
    if args.data and args.target == "endpoint":
        seeds += recorded(args.data / "platforms")

    def mutate(data, longest, seed):
        chance = random.Random(seed)
        changed = chance.choice([reshaped, reshaped, spliced])(data, seeds, chance)
        return changed[:longest] if changed else atheris.Mutate(data, longest)

    with tempfile.TemporaryDirectory() as folder:
        for number, seed in enumerate(seeds):
            Path(folder, str(number)).write_bytes(seed)
        atheris.Setup([sys.argv[0], *flags, folder], TARGETS[args.target], custom_mutator=mutate)
        atheris.Fuzz()  # Inside the blocks, since much is imported on first need.
