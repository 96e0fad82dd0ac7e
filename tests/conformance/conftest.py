import json

import pytest

from adaptive_fetch_conformance import main
from adaptive_fetch_conformance.loading import load_cases


@pytest.fixture(scope="session")
def cases():
    return {case.id: case for case in load_cases()}


@pytest.fixture
def run(capsys):
    """The command's exit status and its JSON report, with the cases by id."""

    def run(*arguments, only=()):
        chosen = [f"--case={id}" for id in only]
        status = main(["--json", *map(str, arguments), *chosen])
        report = json.loads(capsys.readouterr().out)
        report["cases"] = {case["id"]: case for case in report["cases"]}
        return status, report

    return run


@pytest.fixture
def usage_error(capsys):
    def usage_error(*arguments):
        with pytest.raises(SystemExit, match="2"):
            main([str(argument) for argument in arguments])
        return capsys.readouterr().err

    return usage_error
