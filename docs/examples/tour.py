"""Serves five kinds of page on loopback, and shows what each fetch gives."""

import textwrap
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import anyio

from adaptive_fetch import Fetcher

MENU = '<nav><a href="/">Home</a> <a href="/mills">Mills</a> <a href="/shop">Shop</a></nav>'
FOOTER = '<footer>We use cookies. <a href="/privacy">Privacy</a></footer>'
LEAD = """<h1>How tide mills worked</h1>
<p>A tide mill stores sea water behind a dam as the tide comes in, and lets it out through a wheel
once the tide has fallen far enough to leave the wheel clear.</p>"""
REST = """<h2>The miller's day</h2>
<p>Work followed the <em>moon</em> rather than the sun. Each shift began about fifty minutes later
than the one before it, and often fell in the middle of the night.</p>
<p>The gates in the dam were hinged so that the rising water pushed them open. When the flow turned,
the weight of <a href="/ponds">the pond</a> closed them again without any help from the miller.</p>
<p>Steam engines made the trade unprofitable during the nineteenth century. A handful of mills have
been restored since then, and some of them sell their own flour to visitors.</p>"""

PAGES = {
    "/article": (200, f"{MENU}<article>{LEAD}{REST}</article>{FOOTER}"),
    "/script-shell": (
        200,
        """<div id="root">Loading…</div><script>
        fetch("/article").then(r => r.text()).then(html => root.innerHTML = html)</script>""",
    ),
    "/challenge": (
        403,
        """<title>Just a moment...</title><h1>Verify you are human</h1>
        <label><input type="checkbox"> I am not a robot</label>""",
    ),
    "/paywall": (
        200,
        f"""{MENU}<article>{LEAD}<div class="paywall">Subscribe to continue reading.
        <a href="/subscribe">Subscribe now</a></div></article>{FOOTER}""",
    ),
    "/missing": (404, f"{MENU}<h1>Page not found</h1>{FOOTER}"),
}


class SampleSite(BaseHTTPRequestHandler):
    def do_GET(self):
        status, body = PAGES.get(self.path, PAGES["/missing"])
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(f"<!doctype html>{body}".encode())

    def log_message(self, *args):
        pass


async def tour(host):
    # The guard refuses loopback, so the sample site has to be allowed by name.
    async with Fetcher(allow_hosts=[host]) as fetcher:
        for path in PAGES:
            result = await fetcher.fetch(f"http://{host}{path}")
            print(f"\n{path}: {result.verdict} ({result.reason})")
            print(f"  {result.summary}")
            print("  steps:", " > ".join(attempt.source for attempt in result.attempts))
            shown = result.content.split("\n\n")[: None if path == "/article" else 2]
            if result.ok or result.verdict == "paywall":
                lines = (textwrap.fill(paragraph, 90) for paragraph in shown)
                print(textwrap.indent("\n\n".join(lines), "  | ", lambda _: True))


if __name__ == "__main__":
    with ThreadingHTTPServer(("127.0.0.1", 0), SampleSite) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        anyio.run(tour, f"127.0.0.1:{server.server_port}")
        server.shutdown()
