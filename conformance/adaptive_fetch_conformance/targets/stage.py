"""A case's recordings on loopback: one port for each of its origins."""

import re
from contextlib import ExitStack
from functools import partial
from typing import Any, Self

from adaptive_fetch_conformance.case import Case
from adaptive_fetch_conformance.observation import SeenRequest
from adaptive_fetch_conformance.recordings import Recordings, origin
from adaptive_fetch_conformance.server import HANG_UP, STALL, Incoming, Outgoing, Server, reply


class Stage:
    def __init__(self, case: Case) -> None:
        self.requests: list[SeenRequest] = []
        self.was_reached = False
        self._recordings = Recordings(case.har)
        self._origins = {origin(entry.request.url) for entry in case.har.log.entries}
        self._local: dict[str, str] = {}
        self._servers = ExitStack()

    def __enter__(self) -> Self:
        for public in self._origins:
            server = self._servers.enter_context(Server(partial(self._serve, public)))
            self._local[public] = server.origin
        # A command that honours the proxy variables shows here what else it would have asked for.
        self.proxy = self._servers.enter_context(Server(self._refuse)).origin
        return self

    def __exit__(self, *exc_info: object) -> None:
        self._servers.close()

    def local_url(self, url: str) -> str:
        """The case's URL on loopback, with any odd scheme, credentials or spaces left as given."""
        parts = re.fullmatch(r"(\s*)(\w+)://([^/@]*@|)([^/]+)(.*)", url, re.S)
        if not parts:
            return url
        space, scheme, credentials, host, rest = parts.groups()
        local = self._local.get(f"{scheme}://{host}".lower(), self.proxy).removeprefix("http://")
        scheme = scheme[:4] if scheme.lower() == "https" else scheme
        return f"{space}{scheme}://{credentials}{local}{rest}"

    def public(self, value: Any) -> Any:
        """A result, with the case's own origins back in place of ours."""
        if isinstance(value, dict):
            return {key: self.public(each) for key, each in value.items()}
        if isinstance(value, list):
            return [self.public(each) for each in value]
        if isinstance(value, str):
            for public, local in self._local.items():
                value = re.sub(rf"{re.escape(local)}(?!\d)", public, value)
        return value

    def _localised(self, text: str) -> str:
        for public, local in self._local.items():
            text = text.replace(f"{public}/", f"{local}/")
        return text

    def _serve(self, public: str, request: Incoming) -> Outgoing:
        self.was_reached = True
        self.requests.append(SeenRequest("http", public + request.target, request.headers))
        response = self._recordings.answer(public + request.target)
        if response.failure:
            return STALL if response.failure.reason == "timeout" else HANG_UP
        body = response.content.body()
        if not body.startswith(b"%PDF-"):  # A change of length would break its offsets.
            body = self._localised(body.decode("latin-1")).encode("latin-1")
        headers = [(header.name, self._localised(header.value)) for header in response.headers]
        return reply(body, response.status, headers, cut_off=response.cut_off)

    def _refuse(self, request: Incoming) -> Outgoing:
        url = request.target
        if request.method == "CONNECT":
            url = f"https://{url.removesuffix(':443')}/"
        self.requests.append(SeenRequest("http", url, request.headers))
        return reply(status=502)
