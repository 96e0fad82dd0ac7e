"""An HTTP transport does one exchange, faithfully and within its limit."""

import gzip
import importlib
import sys
import tracemalloc
from collections.abc import Callable
from typing import Any

import anyio

from adaptive_fetch.transport import HttpRequest, HttpResponse
from adaptive_fetch_conformance.kit.check import (
    HOST,
    Bench,
    Checks,
    eventually,
    expect,
    expect_equal,
    expect_failure,
)
from adaptive_fetch_conformance.server import HANG_UP, STALL, Outgoing, Server, reply

CHECKS = Checks()
TEXT = b"The wheel turns with the tide. " * 100


async def get(
    bench: Bench, server: Server, path: str = "/", host: str = HOST, **fields: Any
) -> HttpResponse:
    url = f"{server.origin.partition(':')[0]}://{host}:{server.port}{path}"
    fields = {"headers": (), "limit": lambda start: 2**20, **fields}
    request = HttpRequest(url=url, host=host, port=server.port, resolve=bench.resolve, **fields)
    response: HttpResponse = await bench.transport.send(request)
    return response


def values(response: HttpResponse, name: str) -> list[str]:
    return [value for key, value in response.headers if key.lower() == name]


@CHECKS.add
async def returns_the_answer(bench: Bench) -> None:
    """The status, the headers and the body's bytes come back as they were sent."""
    body = bytes(range(256))
    response = await get(bench, bench.serve(reply(body, 203, [("Content-Type", "text/plain")])))
    expect_equal("the status", response.status, 203)
    expect_equal("Content-Type", values(response, "content-type"), ["text/plain"])
    expect_equal("the body", response.body, body)
    expect_equal("`complete`", response.complete, True)


@CHECKS.add
async def sends_the_request(bench: Bench) -> None:
    """The URL is sent as it is written, with the core's headers and the URL's own Host."""
    server, path = bench.serve(reply()), "/a%2Fb/%7Ec;d?x=%2f+1&x=&y"
    await get(bench, server, path, headers=[("User-Agent", "kit"), ("X-Edition", "coast")])
    [request] = server.requests
    expect_equal("the request line", (request.method, request.target), ("GET", path))
    sent = [request.headers.get(name) for name in ("host", "user-agent", "x-edition")]
    expect_equal("Host, User-Agent and X-Edition", sent, [f"{HOST}:{server.port}", "kit", "coast"])


@CHECKS.add
async def returns_an_error_status(bench: Bench) -> None:
    """A 503 is an answer, with its body: no exception and no retry."""
    server = bench.serve(reply(b"busy", 503, [("Retry-After", "0")]))
    response = await get(bench, server)
    expect_equal("the answer", (response.status, response.body), (503, b"busy"))
    expect_equal("the number of requests", len(server.requests), 1)


@CHECKS.add
async def follows_no_redirect(bench: Bench) -> None:
    """A redirect goes back to the core, which checks each hop."""
    server = bench.serve({"/": reply(b"", 302, [("Location", "/next")])})
    response = await get(bench, server)
    expect_equal("the paths asked for", [request.target for request in server.requests], ["/"])
    expect_equal("the answer", (response.status, values(response, "location")), (302, ["/next"]))


@CHECKS.add
async def keeps_no_cookie(bench: Bench) -> None:
    """Each Set-Cookie comes back on its own, and none reaches the next caller's request."""
    cookies = ["a=1; Expires=Fri, 01 Jan 2100 00:00:00 GMT", "b=2"]
    server = bench.serve(reply(headers=[("Set-Cookie", cookie) for cookie in cookies]))
    expect_equal("Set-Cookie", values(await get(bench, server), "set-cookie"), cookies)
    await get(bench, server)
    expect_equal("the next request's Cookie", server.requests[-1].headers.get("cookie"), None)


@CHECKS.add
async def decodes_what_it_offers(bench: Bench) -> None:
    """Each encoding in its Accept-Encoding is undone."""
    server = bench.serve(reply())
    await get(bench, server)
    offered = server.requests[0].headers.get("accept-encoding", "")
    for name in (each.partition(";")[0].strip() for each in offered.split(",")):
        if name not in ("", "identity"):
            encoded = reply(_compressor(name)(TEXT), headers=[("Content-Encoding", name)])
            expect_equal(f"a {name} body", (await get(bench, bench.serve(encoded))).body, TEXT)


@CHECKS.add
async def keeps_to_the_limit(bench: Bench) -> None:
    """A body at the limit is read. One byte more is `too_large`, without waiting for its end."""
    response = await get(bench, bench.serve(reply(TEXT)), limit=lambda start: len(TEXT))
    expect_equal("a body at the limit", response.body, TEXT)
    endless = bench.serve(Outgoing(b"HTTP/1.1 200 OK\r\n\r\n" + TEXT, "stall"))
    with anyio.move_on_after(10) as scope:
        await expect_failure(get(bench, endless, limit=lambda start: len(TEXT) - 1), "too_large")
    expect(not scope.cancelled_caught, "it went on reading a body that was over the limit")


@CHECKS.add
async def asks_for_the_limit_by_content(bench: Bench) -> None:
    """The limit depends on how the body begins, since a PDF gets more."""
    body = b"%PDF-1.7\n" + TEXT * 10
    server = bench.serve(reply(body))
    response = await get(bench, server, limit=lambda start: 2**20 if b"%PDF-" in start else 2000)
    expect_equal("the body's length", len(response.body), len(body))


@CHECKS.add
async def bounds_a_compressed_body(bench: Bench) -> None:
    """A small body that inflates past the limit is `too_large`, and is never inflated whole."""
    server = bench.serve(reply())
    await get(bench, server)
    if "gzip" not in server.requests[0].headers.get("accept-encoding", ""):
        return
    server = bench.serve(reply(gzip.compress(bytes(2**25)), headers=[("Content-Encoding", "gzip")]))
    was_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    tracemalloc.reset_peak()
    before = tracemalloc.get_traced_memory()[0]
    try:
        await expect_failure(get(bench, server), "too_large")
        grown = tracemalloc.get_traced_memory()[1] - before
    finally:
        if not was_tracing:
            tracemalloc.stop()
    expect(grown < 2**24, f"it took {grown // 2**20} MiB for a limit of 1 MiB")


@CHECKS.add
async def marks_a_cut_off_body(bench: Bench) -> None:
    """A body that breaks off is never passed on as complete."""
    response = await get(bench, bench.serve(reply(TEXT, cut_off=True)))
    expect_equal("`complete`", response.complete, False)
    expect(TEXT.startswith(response.body), "the body is not the start of what was sent")


@CHECKS.add
async def translates_failures(bench: Bench) -> None:
    """A hang-up and an answer that is not HTTP raise FetchError, not the client's own errors."""
    await expect_failure(get(bench, bench.serve(HANG_UP)), "connection")
    garbage = bench.serve(Outgoing(b"220 mail service ready\r\n\r\n", "close"))
    await expect_failure(get(bench, garbage), "bad_response", "connection")


@CHECKS.add
async def survives_cancellation(bench: Bench) -> None:
    """A stalled request holds up no other, and is closed when the core cancels it."""
    silent, working = bench.serve(STALL), bench.serve(reply(TEXT))
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(get, bench, silent)
        await eventually(lambda: silent.requests, "the request never arrived")
        await get(bench, working)
        tasks.cancel_scope.cancel()
    await eventually(lambda: not silent.open_connections, "the cancelled connection is still open")
    expect_equal("the next body", (await get(bench, working)).body, TEXT)


def _compressor(name: str) -> Callable[[bytes], bytes]:
    zstd = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
    modules = {"gzip": "gzip", "deflate": "zlib", "br": "brotli", "zstd": zstd}
    expect(name in modules, f"it offers {name!r}, which the kit does not know")
    compress: Callable[[bytes], bytes] = importlib.import_module(modules[name]).compress
    return compress
