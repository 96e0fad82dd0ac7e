"""The project as users install it: outside the checkout, with its types."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from support.pages import PARAGRAPHS, article

ROOT = Path(__file__).parents[2]


def run(*command, **settings):
    return subprocess.check_output([sys.executable, *map(str, command)], text=True, **settings)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_cli_reads_a_page(source, site, tmp_path):
    if source == "wheel":
        run("-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
        [requirement] = tmp_path.glob("*.whl")
    else:
        requirement = f"git+{ROOT.as_uri()}"
    target = tmp_path / "installed"
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-compile"]
    run("-m", "pip", "install", *offline, "--target", target, requirement)
    assert len(list(target.glob("*/py.typed"))) == 6
    # Without `site`, the editable install's paths are not there to hide a missing file.
    libraries = os.pathsep.join([str(target), sysconfig.get_path("purelib")])
    arguments = [site.add("/", article()), "--allow-host", site.host]
    cli = target / "bin" / "adaptive-fetch"
    shown = run("-S", cli, *arguments, env={"PYTHONPATH": libraries}, cwd=tmp_path)
    assert "verdict: strong_ok" in shown
    assert PARAGRAPHS[0] in shown


def test_type_checkers_see_the_options(tmp_path):
    (program := tmp_path / "program.py").write_text(
        "from adaptive_fetch import Fetcher, SyncFetcher\n"
        "Fetcher(browser='never', timeout=3)\n"
        "Fetcher(browser='sometimes')\n"
        "SyncFetcher().fetch('https://example.com', timeuot=3)\n"
        "count: int = SyncFetcher().fetch('https://example.com', timeout=3).content\n"
    )
    checked = subprocess.run(
        [sys.executable, "-m", "mypy", program], capture_output=True, text=True, cwd=ROOT
    )
    lines = [line.split(":")[1] for line in checked.stdout.splitlines() if ": error:" in line]
    assert lines == ["3", "4", "5"]
