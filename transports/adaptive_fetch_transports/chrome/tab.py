"""One tab: how it is set up, and what is done in it."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from anyio.abc import TaskGroup

from adaptive_fetch.transport import BrowserRequest, FetchError
from adaptive_fetch_transports.chrome.background import Signal, contained
from adaptive_fetch_transports.chrome.cdp import Params, Refused, Session
from adaptive_fetch_transports.chrome.frame import Document, MainFrame
from adaptive_fetch_transports.chrome.gate import SOCKET_QUESTION, Gate
from adaptive_fetch_transports.chrome.injected import invocation
from adaptive_fetch_transports.chrome.policy import Policy
from adaptive_fetch_transports.chrome.proxy import GuardProxy
from adaptive_fetch_transports.chrome.shadows import register_closed_roots
from adaptive_fetch_transports.chrome.traffic import NOISE, Traffic

_ADD_SCRIPT = "Page.addScriptToEvaluateOnNewDocument"
# A script may have put an address there that the server does not know.
_RESTORE_URL = """try {
    history.replaceState(null, "", performance.getEntriesByType("navigation")[0].name)
} catch {}"""


class Tab:
    """With a proxy it is the one tab of a fresh context; without, a tab in the user's profile."""

    def __init__(self, session: Session, id: str, tasks: TaskGroup, proxy: GuardProxy | None):
        self.session = session
        self.id = id  # Also its main frame's.
        self.changed = Signal()
        self.traffic = Traffic()
        self.frame: MainFrame
        self.gate: Gate
        self.policy: Policy
        self._request: BrowserRequest
        self._tasks = tasks
        self._proxy = proxy
        self._policy_script: Params = {}

    async def prepare(self) -> None:
        """All that does not depend on the fetch, and so can be done ahead of it."""
        session = self.session
        session.on_end = lambda error: self.changed.fire()
        session.handlers["Inspector.targetCrashed"] = lambda _: session.end(
            FetchError("chrome_crashed", "its tab crashed")
        )
        self._equip(session, "page")
        if self._proxy is None:  # Such a page would load with no gate.
            session.post("Page.setPrerenderingAllowed", isAllowed=False)
        # A tab in the background would otherwise draw no frames and run its timers late.
        await session.call("Emulation.setFocusEmulationEnabled", enabled=True)

    async def begin(self, request: BrowserRequest) -> None:
        self._request = request
        self.gate = Gate(request, self.id, self.changed.fire)
        self.policy = Policy(request)
        self.frame = MainFrame(self.id, request, self.gate, self.policy, self.traffic, self._proxy)
        if self._proxy is None:
            await self._impose_policy()
        else:
            self._proxy.request = request
        self._follow_events()
        self._apply_request(self.session)
        await self.session.call(
            "Fetch.enable", patterns=self.gate.patterns(), handleAuthRequests=True
        )
        # Only the tab's own process answers this, so one that died while it waited shows now.
        await self.session.call("Runtime.getIsolateId")
        self.spawn(self._navigate)

    def raise_failure(self) -> None:
        failure = (
            self.session.failure or self.gate.refusal or (not self.gate.file and self.frame.failure)
        )
        if failure:
            raise FetchError(failure.reason, failure.detail)

    async def admit_blocked_hosts(self) -> bool:
        """Whether our policy kept the page from a host that the guard passes, as it now will."""
        if widened := await self.policy.widen():
            await self._impose_policy()
        return widened

    async def reload(self) -> bool:
        """Load the page again, unless that would repeat a request that may change something."""
        document = self.frame.document
        if self.frame.coming or not document or document.method != "GET" or self.frame.writes:
            return False
        await self.evaluate(_RESTORE_URL, self._request.timeout, apart=True)
        if self.frame.coming or self.frame.document is not document:
            return False
        self.frame.coming = Document(
            "", document.url, is_our_reload=True
        )  # Until its request shows.
        self.session.post("Page.reload")
        return True

    def spawn(self, work: Callable[[], Awaitable[object]]) -> None:
        self._tasks.start_soon(contained, work)

    async def evaluate(
        self, expression: str, seconds: float, *, apart: bool = False, closed_roots: bool = False
    ) -> Any:
        """The value, or None if the document went away. `apart` hides from the page's scripts."""
        try:
            where = {}
            if apart:
                world = await self.session.call(
                    "Page.createIsolatedWorld", seconds, frameId=self.id, worldName="reader"
                )
                where = {"contextId": world["executionContextId"]}
                if closed_roots:
                    await register_closed_roots(self.session, where["contextId"], seconds)
            answer = await self.session.call(
                "Runtime.evaluate",
                seconds,
                expression=expression,
                awaitPromise=True,
                returnByValue=True,
                **where,
            )
        except Refused:
            return None
        if "exceptionDetails" not in answer:
            return answer["result"].get("value")
        if apart and (name := answer["result"].get("className")):  # No page can cause this.
            raise FetchError("internal_error", f"the page's reader threw a {name}")
        return None

    async def _impose_policy(self) -> None:
        old, source = self._policy_script, invocation("policy", self.policy.text)
        self._policy_script = await self.session.call(_ADD_SCRIPT, source=source)
        if old:  # Only now, so that no document starts with neither.
            await self.session.call("Page.removeScriptToEvaluateOnNewDocument", **old)

    async def _navigate(self) -> None:
        url = self._request.url
        try:
            await self.session.call("Page.navigate", self._request.timeout, url=url)
        except Refused:
            self.frame.failure = FetchError("invalid_url", "Chrome does not load it")
            self.changed.fire()

    def _equip(self, session: Session, kind: str) -> None:
        """Set up the tab, or one of its frames or workers that runs in a process of its own."""
        is_document = kind in ("page", "iframe")
        fence = invocation("fence", self._proxy is not None, SOCKET_QUESTION)
        session.post("Network.enable")
        session.post(
            "Target.setAutoAttach", autoAttach=True, waitForDebuggerOnStart=True, flatten=True
        )
        if is_document:
            source = f"{fence};{invocation('watch', NOISE)}" if kind == "page" else fence
            session.post("Page.enable")
            session.post(_ADD_SCRIPT, source=source, runImmediately=kind != "page")
        elif self._proxy is None:
            session.post("Runtime.evaluate", expression=fence)
        if self._proxy is None:  # The user's service workers would answer behind the gate's back.
            session.post("Network.setBypassServiceWorker", bypass=True)
            session.post("Audits.enable")  # It tells of what the policy blocks.

    def _apply_request(self, session: Session) -> None:
        if self._request.user_agent:
            session.post("Network.setUserAgentOverride", userAgent=self._request.user_agent)
        session.handlers["Target.attachedToTarget"] = self._adopt
        session.handlers["Fetch.requestPaused"] = lambda event: self.spawn(
            partial(self.gate.decide, session, event)
        )
        session.handlers["Fetch.authRequired"] = lambda event: session.post(
            "Fetch.continueWithAuth",
            requestId=event["requestId"],
            authChallengeResponse={"response": "Default" if self.gate.has_person else "CancelAuth"},
        )

    def _adopt(self, event: Params) -> None:
        child, target = self.session.child(event["sessionId"]), event["targetInfo"]
        self._equip(child, target["type"])
        self._apply_request(child)
        if target["type"] == "iframe" and self._proxy is None:
            child.post(_ADD_SCRIPT, source=invocation("policy", self.policy.text))
        if target["type"] == "worker":  # Its requests may bring the page's content.
            self._follow_requests(child)
        else:
            child.post("Fetch.enable", patterns=self.gate.patterns())
            self.traffic.ended({"requestId": target["targetId"]})
        child.post("Runtime.runIfWaitingForDebugger")

    def _follow_events(self) -> None:
        self._follow_requests(self.session)
        self._on(self.session, "Page.frameNavigated", self.frame.committed)
        self._on(self.session, "Network.dataReceived", self.frame.data_came)
        self.session.handlers["Page.javascriptDialogOpening"] = self._dismiss
        self.session.handlers["Page.downloadWillBegin"] = lambda event: (
            self.session.connection.browser.post("Browser.cancelDownload", guid=event["guid"])
        )

    def _follow_requests(self, session: Session) -> None:
        for name, handler in {
            "requestWillBeSent": self.frame.started,
            "responseReceived": self.frame.answered,
            "loadingFinished": self.traffic.finished,
            "loadingFailed": self.frame.failed,
            "webSocketCreated": self.traffic.socket_opened,
            "webSocketClosed": self.traffic.ended,
            "webSocketFrameReceived": self.traffic.message_came,
            "eventSourceMessageReceived": self.traffic.message_came,
        }.items():
            self._on(session, f"Network.{name}", handler)
        self._on(
            session,
            "Audits.issueAdded",
            lambda event: self.policy.note_issue(event, self.gate.top_url),
        )

    def _on(self, session: Session, name: str, handler: Callable[[Params], None]) -> None:
        def handle(event: Params) -> None:
            try:
                handler(event)
            except ValueError:  # A URL that Chrome takes and Python does not; it is not waited for.
                return
            self.changed.fire()

        session.handlers[name] = handle

    def _dismiss(self, event: Params) -> None:
        # Never "OK" to a question, which would be consent; leaving the page is no question.
        if not self.gate.has_person:
            self.session.post("Page.handleJavaScriptDialog", accept=event["type"] == "beforeunload")
