import argparse
import json
from collections.abc import Sequence
from contextlib import aclosing
from pathlib import Path
from typing import Any

import anyio

from adaptive_fetch_conformance.schemas import PACKAGE, generated, write_json
from adaptive_fetch_transports import ChromeTransport

from .recorder import Recorder
from .scripts import GROUPS


async def record(folder: Path, groups: Sequence[str]) -> None:
    for part in ("cases", "schema"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    for name, schema in generated().items():
        write_json(folder / "schema" / name, schema)
    async with aclosing(ChromeTransport()) as chrome, aclosing(Recorder(chrome)) as recorder:
        with recorder.server:
            for group in groups:
                level = "contract" if group == "contract" else "behaviour"
                cases = [await recorder.record(script, level) for script in GROUPS[group]]
                text = "[\n" + ",\n".join(map(_compact, cases)) + "\n]\n"
                (folder / "cases" / f"{group}.json").write_text(text, encoding="utf-8")
                print(f"{group}: {len(cases)} cases")


def _compact(case: dict[str, Any]) -> str:
    """A line for each field and each exchange: small in the wheel, and still fit for a diff."""
    lines = [
        f' "{name}": {json.dumps(value, ensure_ascii=False, separators=(",", ":"))}'
        for name, value in case.items()
    ]
    return "{\n" + ",\n".join(lines).replace('{"startedDateTime"', '\n  {"startedDateTime"') + "\n}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Record the cases, and generate the schemas.")
    parser.add_argument("--group", action="append", choices=GROUPS, help="(default: all)")
    parser.add_argument("--into", type=Path, default=PACKAGE, help="(default: the package)")
    flags = parser.parse_args()
    anyio.run(record, flags.into, flags.group or list(GROUPS))
