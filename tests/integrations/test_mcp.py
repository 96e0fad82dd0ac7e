"""The official client against the real server process."""

import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters, stdio_client

from adaptive_fetch.agent import ROUTING_RULE
from adaptive_fetch_mcp import main
from support.agents import manual, page_text
from support.pages import CHALLENGE, article

SERVER = ["-m", "adaptive_fetch_mcp", "--no-browser"]


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.mark.anyio
async def test_a_client_reads_pages_under_the_operators_flags(site, other_site, tmp_path):
    url, har = site.add("/manual", manual(6)), tmp_path / "run.har"
    flags = ["--allow-host", site.host, "--part-chars", "7000", "--record", str(har)]
    flags += ["--header", f"{site.url} Authorization: Bearer 123"]
    async with Client(
        stdio_client(StdioServerParameters(command=sys.executable, args=SERVER + flags))
    ) as client:

        async def read(**arguments):
            answer = await client.call_tool(tool.name, arguments)
            return answer.is_error, answer.content[0].text

        [tool] = (await client.list_tools()).tools
        assert tool.input_schema["properties"].keys() == {"url", "selector", "query", "part"}
        assert ROUTING_RULE in tool.description
        assert tool.annotations.read_only_hint

        failed, first = await read(url=url)
        count = int(re.search(r"part 1 of (\d+)", first)[1])
        rest = [(await read(url=url, part=n))[1] for n in range(2, count + 1)]
        whole = "".join(map(page_text, [first, *rest]))
        assert (failed, count) == (False, 6)
        assert re.findall(r"## Chapter (\d)", whole) == list("012345")
        assert page_text((await read(url=url, query="topic4"))[1]).startswith("## Chapter 4")
        assert [each.headers["Authorization"] for each in site.requests] == ["Bearer 123"]

        korean = site.add("/ko", article("조력 발전소"))
        assert "조력 발전소" in page_text((await read(url=korean, selector="h1"))[1])
        for arguments, advice in [
            ({"url": "tide mills"}, ROUTING_RULE),
            ({"url": site.add("/wall", CHALLENGE)}, "challenge"),
            ({"url": other_site.url, "allow_private_network": True}, "private_network"),
            ({"part": 2}, "url"),
        ]:
            failed, text = await read(**arguments)
            assert (failed, advice in text) == (True, True)
    assert other_site.connections == 0
    assert "Chapter 5" in har.read_text()


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_ends_the_server_cleanly(tmp_path, name):
    har = tmp_path / "run.har"
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, *SERVER, "--record", har], **pipes) as server:
        server.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        server.stdin.flush()
        assert json.loads(server.stdout.readline())["id"] == 1
        server.send_signal(number := getattr(signal, name))
        assert (server.wait(20), server.stderr.read()) == (128 + number, b"")
    assert har.exists()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--header", "Authorization: Bearer 123"], "must name its origin"),
        (["--part-chars", "5"], "--part-chars must be"),
        (["--identity", "other"], "minimal"),
    ],
)
def test_wrong_flags_exit_2(flags, message, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(flags)
    assert message in capsys.readouterr().err


def test_a_missing_extra_names_the_install_step(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "mcp", None)
    with pytest.raises(SystemExit, match="2"):
        main([])
    assert 'pip install ".[mcp]"' in capsys.readouterr().err


def test_the_skill_file_carries_the_same_routing_rule():
    skill = Path(__file__).parents[2] / "skills" / "adaptive-fetch" / "SKILL.md"
    assert ROUTING_RULE in " ".join(skill.read_text("utf-8").split())
