"""A browser transport does one isolated render, and all that the page loads passes the guard."""

from contextlib import suppress
from typing import Any
from unittest import SkipTest

import anyio

from adaptive_fetch.transport import BrowserRequest, BrowserResponse, FetchError, Wait
from adaptive_fetch_conformance.kit.check import (
    HOST,
    OTHER_ADDRESS,
    SYSTEM_ADDRESS,
    Bench,
    Checks,
    eventually,
    expect,
    expect_equal,
    expect_failure,
)
from adaptive_fetch_conformance.server import HANG_UP, STALL, Outgoing, Server, reply

CHECKS = Checks()
_TEXT = "The wheel turns with the tide, and the stones follow it. " * 8


def page(body: str = "", status: int = 200, **headers: str) -> Outgoing:
    html = f"<!doctype html><title>Mill</title><body><p id=text>{_TEXT}</p>{body}"
    named = [(name.replace("_", "-"), value) for name, value in headers.items()]
    return reply(html.encode(), status, [("Content-Type", "text/html; charset=utf-8"), *named])


def writes(text: str) -> str:
    """A script's statement that shows `text`, which its own source does not hold."""
    return f"document.getElementById('text').append('{text[:2]}' + '{text[2:]}');"


async def render(bench: Bench, server: Server, path: str = "/", **fields: Any) -> BrowserResponse:
    url = f"http://{HOST}:{server.port}{path}"
    response: BrowserResponse = await bench.transport.render(
        BrowserRequest(url=url, resolve=bench.resolve, **fields)
    )
    return response


@CHECKS.add
async def shows_what_scripts_made(bench: Bench) -> None:
    """The HTML is the document after its scripts, with its URL, status and headers."""
    script = f"<script>{writes('ground today')}</script>"
    landing = page(script, 403, X_Edition="coast", Set_Cookie="visit=1")
    server = bench.serve({"/": reply(b"", 302, [("Location", "/next")]), "/next": landing})
    response = await render(bench, server)
    expect("ground today" in response.html, "the text that a script wrote is missing")
    expect_equal("the URL", response.url, f"http://{HOST}:{server.port}/next")
    expect_equal("the status", response.status, 403)
    headers = {name.lower(): value for name, value in response.headers}
    expect_equal("X-Edition", headers.get("x-edition"), "coast")
    expect("set-cookie" not in headers, "a cookie left the browser")


@CHECKS.add
async def leaves_out_hidden_text(bench: Bench) -> None:
    """Only the browser knows the styles, so it drops the text that they hide."""
    hidden = "<style>.rest {display: none}</style><div class=rest>for subscribers</div>"
    response = await render(bench, bench.serve(page(hidden)))
    expect("The wheel turns" in response.html, "the visible text is missing")
    expect("for subscribers" not in response.html, "text that no reader can see is in the HTML")


@CHECKS.add
async def dials_only_the_vetted_address(bench: Bench) -> None:
    """It connects to the address that `resolve` gave, not to the one that the system knows."""
    decoy = bench.serve(page("unvetted"))
    response = await render(bench, bench.serve(page("the right one"), OTHER_ADDRESS, decoy.port))
    expect_equal("the connections to the unvetted address", decoy.connections, 0)
    expect("the right one" in response.html, "the vetted server's page is missing")


@CHECKS.add
async def obeys_a_refusal(bench: Bench) -> None:
    """A refused URL and a refused redirect are raised as the guard's own error."""
    refused = bench.forbidden(page())
    await expect_failure(render(bench, refused), "private_network")
    server = bench.serve(reply(b"", 302, [("Location", f"{refused.origin}/")]))
    await expect_failure(render(bench, server), "private_network")
    expect_equal("the connections to the refused server", refused.connections, 0)


@CHECKS.add
async def guards_all_that_the_page_loads(bench: Bench) -> None:
    """No frame, script, style, image, fetch, worker or WebSocket reaches a refused server."""
    refused = bench.forbidden(page())
    far = f"{SYSTEM_ADDRESS}:{refused.port}"
    body = f"""
        <iframe src="//{far}/frame"></iframe><img src="//{far}/image">
        <link rel=stylesheet href="//{far}/style"><script src="//{far}/script"></script>
        <script>
        const worker = new Worker('/worker.js'), socket = new WebSocket('ws://{far}/socket');
        Promise.allSettled([
            fetch('//{far}/fetch'),
            new Promise(done => worker.onmessage = done),
            new Promise(done => socket.onclose = done),
        ]).then(() => {{ {writes("all were tried")} }});
        </script>"""
    code = f"fetch('//{far}/worker').catch(() => {{}}).then(() => postMessage(0))".encode()
    worker = reply(code, headers=[("Content-Type", "text/javascript")])

    async def until_tried(response: BrowserResponse) -> Wait | None:
        return None if "all were tried" in response.html else Wait(10)

    server = bench.serve({"/": page(body), "/worker.js": worker})
    response = await render(bench, server, review=until_tried)
    reached = [request.target for request in refused.requests]
    expect(not refused.connections, f"the refused server was reached: {reached}")
    expect("The wheel turns" in response.html, "the page itself was lost")


@CHECKS.add
async def starts_each_render_afresh(bench: Bench) -> None:
    """No cookie and no stored value of one isolated render reaches the next."""
    script = f"if (localStorage.seen) {{ {writes('been here')} }} localStorage.seen = 1"
    server = bench.serve({"/": page(f"<script>{script}</script>", Set_Cookie="visit=1")})
    await render(bench, server)
    expect("been here" not in (await render(bench, server)).html, "localStorage was kept")
    cookies = [each.headers.get("cookie") for each in server.requests if each.target == "/"]
    expect_equal("the two requests' cookies", cookies, [None, None])


@CHECKS.add
async def keeps_headers_on_their_origin(bench: Bench) -> None:
    """The caller's headers go to the page's origin alone, and the User-Agent is the given one."""
    other = bench.serve(reply(headers=[("Content-Type", "text/javascript")]))
    server = bench.serve({"/": page(f'<script src="//{HOST}:{other.port}/"></script>')})
    await render(bench, server, headers=[("X-Token", "for the mill")], user_agent="kit")
    sent = [server.requests[0].headers.get(name) for name in ("x-token", "user-agent")]
    expect_equal("X-Token and User-Agent", sent, ["for the mill", "kit"])
    elsewhere = {request.headers.get("x-token") for request in other.requests}
    expect_equal("X-Token on the other origin", elsewhere, {None})


@CHECKS.add
async def waits_when_asked(bench: Bench) -> None:
    """After a Wait it shows the page again once that has changed, with the JSON that it loaded."""
    routes = {"/ready": reply(status=404)}
    script = f"""const poll = setInterval(async () => {{
        const answer = await fetch('/ready', {{cache: 'no-store'}});
        if (answer.ok) {{ await answer.json(); clearInterval(poll); {writes("came late")} }}
    }}, 400)"""
    routes["/"] = page(f"<script>{script}</script>")
    reviews = 0

    async def review(response: BrowserResponse) -> Wait | None:
        nonlocal reviews
        reviews += 1
        routes["/ready"] = reply(b'{"sacks": 12}', headers=[("Content-Type", "application/json")])
        return None if "came late" in response.html else Wait(20)

    response = await render(bench, bench.serve(routes), review=review)
    if not reviews:
        raise SkipTest("the transport never calls `review`, which is optional")
    expect("came late" in response.html, "the text that came during the Wait is missing")
    for loaded in response.json:
        expect_equal("the JSON that the page loaded", loaded.body, '{"sacks": 12}')


@CHECKS.add
async def translates_failures(bench: Bench) -> None:
    """A hang-up raises FetchError: the browser's own error page is not the page."""
    await expect_failure(render(bench, bench.serve(HANG_UP)), "connection", "bad_response")


@CHECKS.add
async def keeps_to_the_timeout(bench: Bench) -> None:
    """A server that never answers ends the render in `timeout`."""
    await expect_failure(render(bench, bench.serve(STALL), timeout=1), "timeout")


@CHECKS.add
async def survives_cancellation(bench: Bench) -> None:
    """A cancelled render's tab is closed, and the next render works."""
    silent = bench.serve(STALL)

    async def stall() -> None:
        with suppress(FetchError):
            await render(bench, silent)

    await render(bench, working := bench.serve(page()))
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(stall)
        await eventually(lambda: silent.requests, "the request never arrived")
        tasks.cancel_scope.cancel()
    await eventually(lambda: not silent.open_connections, "the cancelled tab is still loading")
    expect("The wheel turns" in (await render(bench, working)).html, "the next render is empty")
