"""The server: one tool, on one Fetcher that lives as long as the connection."""

import os
import signal
import sys
from typing import Annotated, Any

import anyio
from mcp.server import MCPServer
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import Field

from adaptive_fetch import Fetcher, __version__
from adaptive_fetch.agent import ARGUMENTS, DESCRIPTION, NAME, ROUTING_RULE, PageReader


def make_server(reader: PageReader, fetcher: Fetcher) -> MCPServer[Any]:
    server: MCPServer[Any] = MCPServer(
        "adaptive-fetch",
        version=__version__,
        instructions=f"{NAME} reads one known URL, and does not search. {ROUTING_RULE}",
        log_level="WARNING",
    )

    @server.tool(
        NAME,
        title="Read a URL",
        description=DESCRIPTION,
        annotations=ToolAnnotations(read_only_hint=True, open_world_hint=True),
    )
    async def read(
        url: Annotated[str, Field(description=ARGUMENTS["url"])],
        selector: Annotated[str | None, Field(description=ARGUMENTS["selector"])] = None,
        query: Annotated[str | None, Field(description=ARGUMENTS["query"])] = None,
        part: Annotated[int | None, Field(description=ARGUMENTS["part"])] = None,
    ) -> CallToolResult:
        answer = await reader.read(fetcher, url, selector, query, part)
        # No structured content: some clients would show the model that in place of the text.
        content = TextContent(type="text", text=answer.text)
        return CallToolResult(content=[content], is_error=not answer.ok)

    return server


def serve(reader: PageReader, options: dict[str, Any]) -> int:
    try:
        anyio.run(_serve, reader, Fetcher(**options))
    except KeyboardInterrupt:
        return 130
    return 0


async def _serve(reader: PageReader, fetcher: Fetcher) -> None:
    async with fetcher, anyio.create_task_group() as group:
        if sys.platform != "win32":
            group.start_soon(_end_on_signal, fetcher)
        await make_server(reader, fetcher).run_stdio_async()
        group.cancel_scope.cancel()


async def _end_on_signal(fetcher: Fetcher) -> None:
    """Close Chrome and write the recording, also when a client ends us by a signal."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As under `nohup`.
        numbers.append(signal.SIGHUP)
    with anyio.open_signal_receiver(*numbers) as signals:
        number = await anext(signals)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)  # A closed terminal sends it twice.
    await fetcher.aclose()
    os._exit(128 + number)  # The thread that reads standard input cannot be cancelled.
