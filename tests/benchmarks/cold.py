"""A cold command on one URL, beside Trafilatura's. Each has its guard opened for the server."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import certifi
import trustme
from tests.benchmarks.corpus import load
from tests.benchmarks.serving import serve

BIN = Path(sys.executable).parent
PAGES = 15


def seconds(command, environment):
    started = time.perf_counter()
    assert len(subprocess.run(command, capture_output=True, env=environment).stdout) > 400
    return time.perf_counter() - started


def run(data):
    pages, authority = load(data, ["news"])[:PAGES], trustme.CA()
    secure = {"certificate": authority.issue_cert("127.0.0.1"), "protocol": "h2", "delay": 0.1}
    with tempfile.TemporaryDirectory() as folder:
        settings, roots = Path(folder, "settings.cfg"), Path(folder, "roots.pem")
        settings.write_text("[DEFAULT]\nSSRF_PROTECTION = off\n")
        # All the usual roots too, since loading them is part of a real call.
        roots.write_bytes(Path(certifi.where()).read_bytes() + authority.cert_pem.bytes())
        environment = os.environ | {"SSL_CERT_FILE": str(roots)}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
        ours = [BIN / "adaptive-fetch", "--allow-host", "127.0.0.1", "--no-browser"]
        theirs = [BIN / "trafilatura", "--config-file", settings, "--markdown", "--URL"]
        rows = {
            "HTTP": ({}, [ours, theirs]),
            "HTTP, 100 ms of delay": ({"delay": 0.1}, [ours, theirs]),
            # Trafilatura cannot be given another root.
            "HTTP/2, 100 ms of delay": (secure, [ours]),
        }
        print(f"\n{'A cold call, median ms':26}{'ours':>8}{'Trafilatura':>13}")
        for name, (server, commands) in rows.items():
            with serve(pages, **server) as [origin]:
                times = [
                    [seconds([*command, origin + page.path], environment) for command in commands]
                    for page in pages
                ]
            medians = (statistics.median(each) * 1000 for each in zip(*times, strict=True))
            print(f"{name:21}", *(f"{median:12.0f}" for median in medians))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="the folder that holds corpus/")
    run(**vars(parser.parse_args()))
