"""Coverage-guided fuzzing: pip install atheris; python -m tests.fuzz TARGET [SEEDS] [-FLAG=...]

Flags are libFuzzer's, such as -max_total_time=60. Keep each finding in test_findings.py.
"""

import sys

import atheris

with atheris.instrument_imports(include=["adaptive_fetch", "adaptive_fetch_transports"]):
    from tests.fuzz.targets import TARGETS

    atheris.Setup([sys.argv[0], *sys.argv[2:]], TARGETS[sys.argv[1]])
    atheris.Fuzz()  # Inside the block, since much is imported on first need.
