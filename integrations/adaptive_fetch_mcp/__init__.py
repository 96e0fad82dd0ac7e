"""The `adaptive-fetch-mcp` command: the reader as an MCP tool over stdio. See docs/langchain.md."""

import importlib.util
import os
from collections.abc import Sequence

from adaptive_fetch_cli.flags import Parser, add_fetcher_flags, fetcher_options

__all__ = ["main"]

_DESCRIPTION = """\
Serve one MCP tool over standard input and output: it reads a known URL as
clean Markdown. It is not a search engine or a crawler.

The model chooses only the URL, a selector, a query and a part. These flags
set everything else."""


def main(arguments: Sequence[str] | None = None) -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    parser = Parser("adaptive-fetch-mcp", "%(prog)s [options]", _DESCRIPTION, "")
    parser.add_argument(
        "--part-chars", type=int, metavar="N", help="characters in a part (default: 16000)"
    )
    add_fetcher_flags(parser)
    flags = parser.parse_args(arguments)
    options = fetcher_options(parser, flags)
    if importlib.util.find_spec("mcp") is None:
        parser.error(
            "this needs the extra 'mcp'. Run pip install \".[mcp]\" in a checkout of "
            'adaptive-fetch, or pip install "mcp>=2".'
        )

    from adaptive_fetch.agent import PART_CHARS, PageReader

    try:
        reader = PageReader(part_chars=PART_CHARS if flags.part_chars is None else flags.part_chars)
    except ValueError as error:
        parser.error(str(error).replace("part_chars", "--part-chars"))

    from adaptive_fetch_mcp.server import serve

    return serve(reader, options)
