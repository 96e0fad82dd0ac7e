"""Records and replays what a browser showed, as plain JSON. docs/chrome.md gives the format."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

import anyio.lowlevel
import can_ada
import msgspec
from msgspec import Struct, structs

from adaptive_fetch import Secrets, redact
from adaptive_fetch.transport import (
    BrowserRequest,
    BrowserResponse,
    BrowserTransport,
    FetchError,
    LoadedJson,
    Wait,
)
from adaptive_fetch_transports.matching import Answers, stored_urls


class _Strict(Struct, kw_only=True, rename="camel", omit_defaults=True, forbid_unknown_fields=True):
    pass


class _View(_Strict):
    html: str = ""
    uncovered: str | None = None
    url: str | None = None  # Where it is not the requested one.
    file: bytes | None = None
    status: int = 200
    headers: dict[str, str] = {}
    json: tuple[LoadedJson, ...] = ()
    missing: tuple[str, ...] = ()
    busy: bool = False
    closed_panels: bool = False
    after_person: bool = False


class _Failure(_Strict):
    reason: str
    detail: str = ""


class _Render(_Strict):
    url: str
    session: Literal["isolated", "user"] = "isolated"
    views: list[_View] = []
    failure: _Failure | None = None  # Follows the views, if there are any.


class _Recording(Struct):
    renders: list[_Render]


class ReplayBrowserTransport:
    """Matches on session and URL. Repeats come in recorded order, and the last one stays."""

    offline = True

    def __init__(self, recording: Mapping[str, Any]) -> None:
        self.requests: list[BrowserRequest] = []  # All that were asked for, for a test to look at.
        self._by_session: dict[str, Answers[_Render]] = defaultdict(lambda: Answers(_href))
        for render in msgspec.convert(recording, _Recording).renders:
            if render.failure is not None:
                FetchError(render.failure.reason)  # Raises ValueError for an unknown reason.
            elif not render.views:
                raise ValueError(f"the render of {redact(render.url)} needs views or a failure")
            page = None if render.failure else (render.views[-1].html, render.views[-1].file)
            self._by_session[render.session].add(render.url, render, page)

    @classmethod
    def from_file(cls, path: str | os.PathLike[str]) -> Self:
        try:
            return cls(json.loads(Path(path).read_bytes()))
        except ValueError as error:
            raise ValueError(f"{path} is not a recording of renders: {error}") from None

    async def render(self, request: BrowserRequest) -> BrowserResponse:
        await anyio.lowlevel.checkpoint()
        self.requests.append(request)
        name = f"the {request.session} render of {redact(request.url)}"
        render = await self._by_session[request.session].take(request.url, name)
        response, prompted = None, False
        for view in render.views:
            if response and view.after_person and not prompted:
                return response
            response = _response(view, request.url)
            if (wait := await request.review(response)) is None:
                return response
            if wait.prompt is not None:
                wait.prompt()
                prompted = True
        if render.failure is not None:
            raise FetchError(render.failure.reason, render.failure.detail)
        assert response is not None
        return response

    async def aclose(self) -> None:
        """Rewind, so that the next Fetcher gets the same answers."""
        for answers in self._by_session.values():
            answers.rewind()


def _href(url: str) -> str:
    return can_ada.parse(url).href


def _response(view: _View, requested: str) -> BrowserResponse:
    fields = structs.asdict(view)
    del fields["after_person"]
    url = requested if view.url is None else view.url
    fields.update(url=url, headers=list(view.headers.items()))
    return BrowserResponse(**fields)


class RecordBrowserTransport:
    """Passes renders to `inner`, by default a real Chrome, and writes `path` when closed."""

    def __init__(
        self, path: str | os.PathLike[str] | None = None, inner: BrowserTransport | None = None
    ) -> None:
        self._path = None if path is None else Path(path)
        if self._path is not None and (self._path.is_dir() or not self._path.parent.is_dir()):
            raise ValueError(f"cannot record to {path}: give a file in a folder that exists")
        if inner is None:
            from adaptive_fetch_transports.chrome import ChromeTransport

            inner = ChromeTransport()
        self._inner = inner
        self._renders: list[_Render] = []
        self._secrets = Secrets()

    async def render(self, request: BrowserRequest) -> BrowserResponse:
        self._secrets.headers(request.headers)
        # What it stays where the core gives up waiting.
        render = _Render(url=request.url, session=request.session, failure=_Failure("timeout"))
        self._renders.append(render)
        prompted = False

        async def review(response: BrowserResponse) -> Wait | None:
            nonlocal prompted
            render.views.append(_view(response, prompted))
            wait = await request.review(response)
            prompted |= bool(wait and wait.prompt)
            return wait

        try:
            response = await self._inner.render(structs.replace(request, review=review))
        except FetchError as error:
            render.failure = _Failure(error.reason, error.detail)
            raise
        last = render.views.pop() if render.views else _View()
        render.views.append(_view(response, last.after_person))
        render.failure = None
        return response

    async def aclose(self) -> None:
        await self._inner.aclose()
        if self._path is not None:
            self._path.write_text(json.dumps(self.to_dict(), indent=1) + "\n", encoding="utf-8")

    def to_dict(self) -> dict[str, Any]:
        # All secrets are learnt first: an early page can hold the token of a later request.
        for render in self._renders:
            self._secrets.url(render.url)
            for view in render.views:
                _learn(view, self._secrets)
        stored = stored_urls(((each.url, redact(each.url)) for each in self._renders), _href)
        renders = [
            _without_secrets(each, stored[each.url], self._secrets) for each in self._renders
        ]
        return {"renders": json.loads(json.dumps(msgspec.to_builtins(renders)))}


def _view(response: BrowserResponse, after_person: bool) -> _View:
    fields = structs.asdict(response)
    fields.update(headers=dict(response.headers))
    return _View(**fields, after_person=after_person)


# A named value in a tag such as <meta name=... content=...>, or in JSON or a script.
_NAMED_VALUE = re.compile(
    r"""name="([\w-]{2,60})"\s+(?:content|value)="([^"\s]{8,4096})\""""
    r"""|(?<![\w-])([\w-]{2,60})\\?["']?\s*[:=]\s*\\?["']((?:Bearer )?[\w.~+/=%-]{8,4096})\\?["']"""
)


def _learn(view: _View, secrets: Secrets) -> None:
    secrets.headers(view.headers.items())
    for url in (view.url or "", *(each.url for each in view.json)):
        secrets.url(url)
    for text in (view.html, *(each.body for each in view.json)):
        secrets.headers((m[1] or m[3], m[2] or m[4]) for m in _NAMED_VALUE.finditer(text))


def _without_secrets(render: _Render, url: str, secrets: Secrets) -> _Render:
    def cleaned(view: _View) -> _View:
        file = view.file
        if file and b"%PDF-" not in file[:1024]:  # A change of length would break a PDF's offsets.
            file = secrets.text(file.decode("latin-1")).encode("latin-1")
        return structs.replace(
            view,
            url=None if view.url in (None, render.url) else secrets.url(view.url or ""),
            html=secrets.text(view.html),
            uncovered=view.uncovered and secrets.text(view.uncovered),
            file=file,
            headers={k: secrets.text(v) for k, v in secrets.headers(view.headers.items())},
            json=tuple(
                LoadedJson(url=secrets.url(each.url), body=secrets.text(each.body))
                for each in view.json
            ),
        )

    failure = render.failure
    return _Render(
        url=url,
        session=render.session,
        views=[cleaned(view) for view in render.views],
        failure=failure and _Failure(failure.reason, secrets.text(secrets.url(failure.detail))),
    )
