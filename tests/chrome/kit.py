"""Scripted pages, a running Chrome with a person at it, and a look at Chrome's processes."""

import html
import itertools
import json
import os
import shutil
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from anyio.from_thread import start_blocking_portal
from websockets.sync.client import connect

from adaptive_fetch_transports.chrome import process
from support.pages import PARAGRAPHS, TITLE, page
from support.server import LOCAL, Reply

AUTO = LOCAL | {"browser": "auto"}
REQUIRED = LOCAL | {"browser": "required"}
BINARIES = ["chromium-headless-shell", "chromium"]
STORY = f"<h1>{TITLE}</h1>" + "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS)
LATE = "The last sentence arrived well after all of the others had been shown to the reader."


def app(script, body="", head=""):
    """A page whose script can call `show()` for the story, and `add(text)` for a paragraph."""
    helpers = f"""
        const story = document.getElementById("story"), LATE = {json.dumps(LATE)};
        const show = () => {{ story.innerHTML = {json.dumps(STORY)} }};
        const add = (text) => story.append(
            Object.assign(document.createElement("p"), {{textContent: text}}));
        const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
        const load = (src) => document.head.append(
            Object.assign(document.createElement("script"), {{src}}));
        const get = (url) => fetch(url).then((answer) => answer.json());"""
    main = f'<main><article id="story">{body}</article></main>'
    return page(f"{main}<script>{helpers}\n{script}</script>", head=head)


def data(site, path, value, after=0.0):
    def answer(request):
        site.closing.wait(after)
        return Reply(json.dumps(value), content_type="application/json")

    return site.add(path, answer)


def has_story(result):
    return all(result.content.count(paragraph) == 1 for paragraph in PARAGRAPHS)


def eventually(condition, seconds=15):
    until = time.monotonic() + seconds
    while not (value := condition()) and time.monotonic() < until:
        time.sleep(0.02)
    return value


def descendants(root=None):
    """The command lines of the living processes below `root`, by id. Linux only."""
    parents, commands = {}, {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            parents[int(folder.name)] = int(
                (folder / "stat").read_text().rpartition(")")[2].split()[1]
            )
            commands[int(folder.name)] = (folder / "cmdline").read_text(errors="replace")
    found = [root or os.getpid()]
    for pid in found:
        found += [child for child, parent in parents.items() if parent == pid]
    return {pid: commands[pid].replace("\0", " ") for pid in found[1:] if commands.get(pid)}


def is_running(pid):
    with suppress(OSError):
        return bool(Path(f"/proc/{pid}/cmdline").read_bytes())
    return False


@contextmanager
def running_chrome(binary):
    """A Chrome that stands for the user's own: one tab, and only the flags that keep it quiet."""
    kept = (
        "--user-data",
        "--headless",
        "--remote",
        "--host-resolver",
        "--no-sandbox",
        "--no-first",
    )
    kept += ("--disable-features", "--disable-gpu", "--disable-dev-shm", "--password-store")
    usual = process.command

    def command(*arguments):
        program, *flags = usual(*arguments)
        return [program, *(flag for flag in flags if flag.startswith(kept)), "about:blank"]

    with start_blocking_portal() as portal:
        process.command = command
        try:
            launch = portal.wrap_async_context_manager(process.launched(shutil.which(binary)))
            url = launch.__enter__()
        finally:
            process.command = usual
        try:
            with connect(url, max_size=None, proxy=None) as socket:
                yield Hands(url, socket)
        finally:
            launch.__exit__(None, None, None)


class Hands:
    """A second CDP connection, which does what the person would."""

    def __init__(self, url, socket):
        self.ws_url = url
        self.url = "http://" + url.split("/")[2]
        self._socket = socket
        self._ids = itertools.count(1)

    def call(self, method, session=None, **params):
        message = {"id": next(self._ids), "method": method, "params": params}
        self._socket.send(json.dumps(message | ({"sessionId": session} if session else {})))
        while (answer := json.loads(self._socket.recv(30))).get("id") != message["id"]:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def tabs(self):
        targets = self.call("Target.getTargets")["targetInfos"]
        return {each["targetId"]: each["url"] for each in targets if each["type"] == "page"}

    def contexts(self):
        return self.call("Target.getBrowserContexts")["browserContextIds"]

    def tab_at(self, prefix):
        found = eventually(
            lambda: [id for id, url in self.tabs().items() if url.startswith(prefix)]
        )
        return found[0]

    def run(self, tab, script):
        session = self.call("Target.attachToTarget", targetId=tab, flatten=True)["sessionId"]
        self.call("Runtime.evaluate", session, expression=script, userGesture=True)

    def log_in(self, url):
        """Load a page that sets a cookie, in a tab that is then closed."""
        before = len(self.call("Storage.getCookies")["cookies"])
        tab = self.call("Target.createTarget", url=url)["targetId"]
        assert eventually(lambda: len(self.call("Storage.getCookies")["cookies"]) > before)
        self.call("Target.closeTarget", targetId=tab)
        assert eventually(lambda: tab not in self.tabs())


def reaching_for(site, other):
    """A page of `site` that turns to `other` in every way, and the paths that it asks for."""
    ws = other.url.replace("http", "ws")
    worker = f"fetch('{other.url}/%s'); new WebSocket('{ws}/%s-socket'); postMessage(0)"
    site.add("/worker.js", worker % ("worker", "worker"), content_type="text/javascript")
    for kind in ("shared", "service"):
        site.add(f"/{kind}.js", f"fetch('{other.url}/{kind}')", content_type="text/javascript")
    site.add("/hop", "", 302, {"Location": f"{other.url}/redirect"})
    body = f"""<iframe src="{other.url}/frame"></iframe><script src="{other.url}/script"></script>
        <link rel="stylesheet" href="{other.url}/style"><img src="{other.url}/image">"""
    body += sandboxed(other) * 3
    script = f"""story.insertAdjacentHTML('beforeend', {json.dumps(STORY)});
        Object.assign(document.createElement('a'), {{href: '{other.url}', target: '_blank'}})
            .click();
        fetch('{other.url}/fetch'); fetch('/hop'); navigator.sendBeacon('{other.url}/beacon');
        new WebSocket('{ws}/socket'); new EventSource('{other.url}/events');
        new Worker('/worker.js'); open('{other.url}/popup');
        try {{ new SharedWorker('/shared.js') }} catch {{}}
        navigator.serviceWorker?.register('/service.js'); fetch('/wait')"""
    ways = "frame script style fetch redirect socket events worker worker-socket"
    ways += " sandbox sandbox-socket nested"
    paths = {f"/{way}" for way in ways.split()}

    def wait(request):
        """Keeps the tab open: for a moment, or once anything has got through, until all has."""
        site.closing.wait(0.8)
        eventually(lambda: not other.paths or paths <= set(other.paths), 4)
        return Reply("")

    site.add("/wait", wait)
    return site.add("/", app(script, body)), paths


def sandboxed(other):
    """A frame that Chrome starts in a process of its own, with another such frame in it."""

    def frame(source):
        return f'<iframe sandbox="allow-scripts" srcdoc="{html.escape(source)}"></iframe>'

    socket = f"new WebSocket('ws://{other.host}/sandbox-socket')"
    nested = frame(f"<script src='{other.url}/nested'></script>")
    return frame(f"<script>fetch('{other.url}/sandbox'); {socket}</script>{nested}")
