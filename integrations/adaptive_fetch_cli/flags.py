"""The flags that stand for a Fetcher's options, for the command and the MCP server alike.

A flag's `dest` is its option's name, and one that is not given is left out, so defaults and checks
stay in `Options`. Nothing heavy is imported until the flags have been parsed.
"""

import argparse
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NoReturn


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, usage: str, description: str, epilog: str) -> None:
        from adaptive_fetch import __version__

        super().__init__(
            prog,
            usage,
            description,
            epilog,
            formatter_class=partial(argparse.RawDescriptionHelpFormatter, max_help_position=30),
            allow_abbrev=False,
        )
        self.add_argument("--version", action="version", version=f"%(prog)s {__version__}")

    def error(self, message: str) -> NoReturn:
        from adaptive_fetch import redact

        message = redact("".join(filter(str.isprintable, message)))
        self.exit(2, f"{self.prog}: error: {message} (see --help)\n")


def add_fetcher_flags(parser: argparse.ArgumentParser) -> None:
    def group(title: str) -> Any:
        return parser.add_argument_group(title, argument_default=argparse.SUPPRESS).add_argument

    def switch(*names: str, help: str, **rest: Any) -> None:
        add(*names, action="store_true", help=help, **rest)

    # fmt: off
    add = group("what to read")
    add("--format", choices=("markdown", "text"), help="of the content (default: markdown)")
    add("--selector", metavar="CSS", help="only the elements that match")
    switch("--whole-page", help="all of the page's text, menus included")
    switch("--metadata-only", help="only the title, description and other metadata")

    add = group("which steps may run")
    add("--browser", choices=("auto", "never", "required"),
        help="auto (default): Chrome where a page needs it; required: Chrome alone")
    switch("--no-browser", help="the same as --browser never")
    add("--browser-session", metavar="SESSION",
        choices=("isolated", "none", "fresh", "user", "existing", "interactive"),
        help="isolated (default): an empty profile; none or fresh: no Chrome; user or existing: "
             "your running Chrome, with your logins; interactive: that, and a pause for you")
    add("--no-public-endpoints", dest="public_endpoints", action="store_false",
        help="never ask a site's public API or feed")
    switch("--allow-third-party-reader", help="may send a public URL to Jina Reader")
    add("--reader", choices=("jina",), help="the same as --allow-third-party-reader")
    switch("--allow-archive", "--archive", help="may read the Wayback Machine's copy")
    switch("--respect-robots", help="leave out what robots.txt disallows")

    add = group("how to ask")
    add("--identity", choices=("auto", "minimal", "chrome"),
        help="auto (default): browser-standard headers; minimal: our own name; chrome: Chrome's")
    add("-H", "--header", dest="headers", action="append", metavar="HEADER",
        help="'Name: value'; 'https://origin Name: value' for one origin; or @FILE of such lines")
    add("--contact", metavar="EMAIL", help="goes into the User-Agent for public APIs")
    add("--proxy", metavar="URL", help="an HTTP or SOCKS5 proxy (default: HTTPS_PROXY and so on)")
    add("--allow-host", dest="allow_hosts", action="append", metavar="HOST",
        help="a private host, host:port or CIDR range that may be read; can be repeated")
    switch("--allow-private-network", help="any private address may be read")
    add("--chrome-path", metavar="PATH", help="the Chrome to start")
    add("--cdp-url", metavar="URL", help="a running Chrome to attach to")

    add = group("limits")
    add("--max-bytes", type=int, metavar="N",
        help="of a decoded body (default: 5242880, and 50 MiB for a PDF)")
    add("--timeout-ms", type=float, metavar="MS", help="for each attempt (default: 30000)")
    add("--timeout", type=float, metavar="SECONDS", help="the same in seconds")
    add("--deadline", type=float, metavar="SECONDS", help="for all steps of a URL (default: 60)")
    add("--human-timeout", type=float, metavar="SECONDS", help="for a person (default: 300)")
    add("--concurrency", type=int, metavar="N", help="fetches in flight (default: 32)")
    add("--concurrency-per-host", type=int, metavar="N", help="on one host (default: 6)")
    add("--rate-per-host", type=rate, metavar="N",
        help="requests a second (default: 5), or none for a host that you run")
    add("--processes", type=int, metavar="N",
        help="worker processes that extract; 0 for none (default: by cores and size of batch)")

    add = group("recordings")
    add("--record", metavar="FILE", help="save exchanges and renders as HAR, without secrets")
    add("--replay", metavar="FILE", help="answer from a HAR file, with no network and no Chrome")
    # fmt: on


def rate(text: str) -> float | None:
    return None if text.lower() in ("none", "off") else float(text)


def fetcher_options(
    parser: Parser, flags: argparse.Namespace, urls: Sequence[str] | None = None
) -> dict[str, Any]:
    """Checked keyword arguments for a Fetcher; a wrong flag ends the program with status 2."""
    from adaptive_fetch import Options, bind_headers

    given = vars(flags)
    options = {name: given[name] for name in Options.__struct_fields__ if name in given}
    if "no_browser" in given and options.setdefault("browser", "never") != "never":
        parser.error(f"--no-browser contradicts --browser {flags.browser}")
    for first, second in (("timeout", "timeout_ms"), ("record", "replay")):
        if first in given and second in given:
            parser.error(f"choose one of --{first} and --{second.replace('_', '-')}")
    if "timeout_ms" in given:
        if not 0 < flags.timeout_ms < float("inf"):
            parser.error("--timeout-ms must be a positive number of milliseconds")
        options["timeout"] = flags.timeout_ms / 1000
    if "reader" in given:
        options["allow_third_party_reader"] = True
    try:
        options["headers"] = _headers(given.get("headers", ()))
        Options(**options)
    except (OSError, ValueError) as error:
        parser.error(in_flags(str(error), is_error=True))
    try:
        options["headers"] = bind_headers(options["headers"], urls)
    except ValueError:
        parser.error(
            "a header that holds a credential must name its origin, as in --header "
            "'https://example.com Authorization: ...', unless all URLs are given and share one"
        )
    try:
        return options | _recording(given, options)
    except (OSError, ValueError) as error:
        parser.error(str(error))


_HEADER = re.compile(r"(?:(?P<origin>https?://\S+)\s+)?(?P<name>[^\s:]+)\s*:(?!//)(?P<value>.*)")


def _headers(arguments: Sequence[str]) -> dict[str, Any]:
    headers: dict[str, Any] = {}
    for argument in arguments:
        is_file = argument.startswith("@")
        lines = Path(argument[1:]).read_text("utf-8-sig").split("\n") if is_file else [argument]
        for line in filter(None, map(str.strip, lines)):
            if not (header := _HEADER.fullmatch(line)):
                raise ValueError("--header takes 'Name: value' or 'https://origin Name: value'")
            scope = headers.setdefault(header["origin"], {}) if header["origin"] else headers
            scope[header["name"]] = header["value"].strip()
    return headers


def _recording(given: dict[str, Any], options: dict[str, Any]) -> dict[str, Any]:
    if "record" not in given and "replay" not in given:
        return {}
    from adaptive_fetch_cli.recording import recording, replaying

    return recording(given["record"], options) if "record" in given else replaying(given["replay"])


_COMPOUND = (
    "allow_hosts|browser_session|cdp_url|chrome_path|concurrency_per_host|human_timeout|max_bytes"
    "|metadata_only|rate_per_host|whole_page|browser(?==)"
)
# These are also plain words, except where they open an error message.
_SIMPLE = "^(?:concurrency|contact|deadline|headers|processes|proxy|selector|timeout)"
_RENAMED = {"allow_hosts": "allow-host", "headers": "header"}


def in_flags(message: str, *, is_error: bool = False) -> str:
    """Respell the options in one of the SDK's messages: `browser='never'` as `--browser never`."""
    names = f"{_COMPOUND}|{_SIMPLE}|(?<=one of )selector" if is_error else _COMPOUND

    def respelt(found: re.Match[str]) -> str:
        flag = "--" + _RENAMED.get(found["name"], found["name"].replace("_", "-"))
        return flag + found["values"].replace("=", " ").replace("'", "")

    values = r"(?:='\w+'(?: or '\w+')?)?"
    return re.sub(rf"(?<!\S)(?P<name>{names})\b(?! \(--)(?P<values>{values})", respelt, message)
