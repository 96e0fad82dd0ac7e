"""Runs the Python samples of each page of the manual, top to bottom, and checks its links."""

import ast
import inspect
import re
import sys
import types
from pathlib import Path

import anyio
import pytest

from adaptive_fetch import Options
from adaptive_fetch.contract.reasons import REASONS
from adaptive_fetch.transport import HttpResponse
from adaptive_fetch_transports import HttpxTransport
from support.pages import article

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def samples(page):
    return re.findall(r"^```python\n(.*?)^```$", page.read_text(), re.M | re.S)


@pytest.mark.parametrize("page", list(filter(samples, PAGES)), ids=lambda page: page.name)
def test_samples_run(page, monkeypatch, tmp_path):
    async def send(self, request):
        assert request.host == "example.com"
        return HttpResponse(
            status=200, headers=[("Content-Type", "text/html")], body=article().encode()
        )

    monkeypatch.setattr(HttpxTransport, "send", send)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "sample", module := types.ModuleType("sample"))
    for sample in samples(page):
        code = compile(sample, page.name, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        if code.co_flags & inspect.CO_COROUTINE:
            anyio.run(eval, code, vars(module))
        else:
            exec(code, vars(module))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```$|`[^`\n]*`", "", page.read_text(), flags=re.M | re.S)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    ("page", "names"), [("options.md", Options.__struct_fields__), ("results.md", REASONS)]
)
def test_every_name_is_documented(page, names):
    text = (ROOT / "docs" / page).read_text()
    assert [name for name in names if f"`{name}`" not in text] == []
