"""From the command line to URLs and options. Help and usage errors load nothing heavy."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from adaptive_fetch_cli.flags import Parser, add_fetcher_flags, fetcher_options
from adaptive_fetch_cli.startup import load_for_the_request
from adaptive_fetch_cli.url_list import read_list

_LIST_SUFFIXES = (".txt", ".csv", ".tsv", ".list", ".json", ".jsonl", ".md")

_DESCRIPTION = """\
Read known URLs as clean Markdown, with an honest verdict on each.

This is not a search engine: take words to a search tool first, and bring the
URLs here. It is not a crawler, and reads only the URLs given. It never solves
a challenge, enters credentials or gets around a login or a paywall."""

_EPILOG = """\
examples:
  adaptive-fetch https://example.com/article
  adaptive-fetch --quiet https://example.com/article > article.md
  adaptive-fetch --json --input urls.txt > results.jsonl
  adaptive-fetch --output-dir pages --input urls.txt

exit status:
  0 every result is ok, or --json printed it; 1 a result is not ok;
  2 wrong usage; 3 the output could not be written; 130 interrupted"""


def make_parser() -> Parser:
    parser = Parser("adaptive-fetch", "%(prog)s [fetch] [options] URL...", _DESCRIPTION, _EPILOG)
    add = parser.add_argument_group("input and output").add_argument
    # fmt: off
    add("urls", nargs="*", metavar="URL", help="or - for a list on standard input")
    add("-i", "--input", action="append", default=[], metavar="FILE",
        help="a list with one URL a line; - is standard input")
    add("--json", action="store_true", help="one line of JSON for each URL")
    add("--trace", action="store_true", help="also show each attempt")
    add("-q", "--quiet", action="store_true", help="the content alone, and no progress")
    add("-o", "--output-dir", type=Path, metavar="FOLDER", help="one file for each page that is ok")
    add("--unordered", action="store_true", help="print results as they finish, not in input order")
    # fmt: on
    add_fetcher_flags(parser)
    return parser


def run(arguments: Sequence[str], *, in_own_process: bool) -> int:
    # A stream that the shell closed is None.
    sys.stderr = sys.stderr or io.StringIO()
    if in_own_process and isinstance(getattr(sys.stdout, "buffer", None), io.RawIOBase):
        # Under PYTHONUNBUFFERED, Python drops the rest of a write that a signal cuts short.
        sys.stdout = os.fdopen(sys.stdout.fileno(), "w", encoding="utf-8", closefd=False)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    parser = make_parser()
    flags = parser.parse_intermixed_args(arguments)
    urls, is_batch = _urls(parser, flags)
    options = fetcher_options(parser, flags, urls)
    if not sys.stdout:
        parser.exit(3, f"{parser.prog}: cannot write the output: standard output is closed\n")
    if flags.output_dir is not None:
        try:
            flags.output_dir.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            parser.error(f"cannot make the folder {flags.output_dir}: {error.strerror}")

    from adaptive_fetch_cli.reading import read_all

    if in_own_process:
        load_for_the_request()
    try:
        return read_all(urls, options, flags, is_batch=is_batch)
    except OSError as error:
        # Python flushes standard output once more at exit, which would fail aloud.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # As after `head`: the status of SIGPIPE, quietly.
            return 141
        print(f"{parser.prog}: cannot write the output: {error}", file=sys.stderr)
        return 3


def _urls(parser: Parser, flags: argparse.Namespace) -> tuple[list[str], bool]:
    typed = flags.urls[1:] if flags.urls[:1] == ["fetch"] else flags.urls
    urls = [url for url in typed if url != "-"]
    lists = list(flags.input)
    is_piped = sys.stdin is not None and not sys.stdin.isatty()
    if "-" in typed or (is_piped and not typed and not lists):
        lists.append("-")
    for url in urls:
        # "urls.txt" is a well-formed host name, and must not be looked up by mistake.
        if url.lower().endswith(_LIST_SUFFIXES) and os.path.isfile(url):  # noqa: PTH113
            parser.error(f"{url} is a file; to read the URLs in it, use --input {url}")
    for name in lists:
        shown = "standard input" if name == "-" else name
        if name == "-" and not sys.stdin:
            parser.error("cannot read standard input: it is closed")
        try:
            data = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
            urls += read_list(data, partial(print, f"{shown}: warning:", file=sys.stderr))
        except OSError as error:
            parser.error(f"cannot read {shown}: {error.strerror}")
        except ValueError as error:
            parser.error(f"{shown}: {error}")
    if not urls:
        parser.error("the list holds no URL" if flags.input else "give at least one URL")
    return urls, bool(lists) or len(urls) > 1
