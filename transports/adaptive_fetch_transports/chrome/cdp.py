"""A small client of the Chrome DevTools Protocol: one connection, and flat sessions on it.

Sending only queues a message for the connection's own task. So a cancelled fetch cannot leave
half a frame behind, and can still clean up without waiting.
"""

import itertools
import json
import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import anyio
import msgspec
from msgspec import Struct

from adaptive_fetch.transport import FetchError
from adaptive_fetch_transports.chrome.background import Promise, Signal
from adaptive_fetch_transports.chrome.websocket import STREAM_ERRORS, WebSocket

CALL_SECONDS = 20.0

Params = dict[str, Any]


class Refused(FetchError):
    """Chrome answered a call with an error, often because its frame or request has gone."""


class Unanswered(FetchError):
    """A call's time limit passed."""


class _Message(Struct, rename="camel", omit_defaults=True):
    id: int = 0
    method: str = ""
    session_id: str = ""
    params: Params | None = None
    result: Params | None = None
    error: Params | None = None


_decode = msgspec.json.Decoder(_Message).decode


class Session:
    """The browser itself, or one tab, frame or worker of it."""

    def __init__(self, connection: "Connection", id: str) -> None:
        self.id = id
        self.connection = connection
        self.handlers: dict[str, Callable[[Params], object]] = {}
        self.on_end: Callable[[FetchError], object] = lambda error: None
        self.failure: FetchError | None = None
        self.children: set[Session] = set()
        self.answers: dict[int, Promise[Params]] = {}

    def post(self, method: str, **params: Any) -> None:
        """Send a command whose answer is of no interest."""
        self.connection.send(self.id, method, params)

    async def call(self, method: str, seconds: float = CALL_SECONDS, /, **params: Any) -> Params:
        if self.failure is not None:
            raise FetchError(self.failure.reason, self.failure.detail)
        id = self.connection.send(self.id, method, params)
        answer = self.answers[id] = Promise()
        try:
            with anyio.move_on_after(seconds):
                return await answer.get()
        finally:
            del self.answers[id]
        raise Unanswered("timeout", f"Chrome did not answer {method}")

    def child(self, id: str) -> "Session":
        child = self.connection.session(id)
        self.children.add(child)
        child.on_end = lambda error: self.children.discard(child)
        return child

    def end(self, failure: FetchError) -> None:
        if self.failure is None:
            self.failure = failure
            self.connection.sessions.pop(self.id, None)
            for answer in self.answers.values():
                answer.keep(failure)
            for child in list(self.children):  # Chrome does not say that they ended too.
                child.end(failure)
            self.handlers.clear()
            self.on_end(failure)


class Connection:
    def __init__(self, socket: WebSocket) -> None:
        self.socket = socket
        self.sessions: dict[str, Session] = {}
        self.browser = self.session("")
        self._ids = itertools.count(1)
        self._queued = Signal()

    def session(self, id: str) -> Session:
        self.sessions[id] = Session(self, id)
        return self.sessions[id]

    def send(self, session_id: str, method: str, params: Params) -> int:
        message = _Message(next(self._ids), method, session_id, params)
        self.socket.queue(msgspec.json.encode(message))
        self._queued.fire()
        return message.id

    async def run(self) -> None:
        """Move messages until the connection breaks or this task is cancelled."""
        try:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._write)
                with suppress(*STREAM_ERRORS):
                    while True:
                        messages = await self.socket.receive()
                        for data in messages:
                            self._dispatch(_parsed(data))
                        if not messages:
                            self._queued.fire()
                tasks.cancel_scope.cancel()
        finally:
            for session in list(self.sessions.values()):
                session.end(FetchError("chrome_crashed", "the connection to Chrome was lost"))
            await self.socket.aclose()

    async def _write(self) -> None:
        with suppress(*STREAM_ERRORS):
            while True:
                await self.socket.flush()
                await self._queued.wait(math.inf)

    def _dispatch(self, message: _Message) -> None:
        params = message.params or {}
        if message.method == "Target.detachedFromTarget" and (
            ended := self.sessions.get(params["sessionId"])
        ):
            ended.end(FetchError("chrome_crashed", "its tab was closed"))
        if (session := self.sessions.get(message.session_id)) is None:
            return
        if handler := session.handlers.get(message.method):
            handler(params)
        elif answer := session.answers.get(message.id):
            refusal = message.error and Refused("chrome_crashed", str(message.error.get("message")))
            answer.keep(refusal or message.result or {})


def _parsed(data: bytes) -> _Message:
    try:
        return _decode(data)
    except (msgspec.DecodeError, UnicodeError):
        # One page's lone surrogate must not end the connection that all tabs share.
        loose = json.dumps(json.loads(data.decode(errors="replace")), ensure_ascii=False)
        return _decode(loose.encode(errors="replace"))
