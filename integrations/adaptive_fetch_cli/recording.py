"""--record and --replay: one HAR file, which holds Chrome's renders in a custom field."""

import json
from pathlib import Path
from typing import Any, NoReturn

import adaptive_fetch_transports as transports
from adaptive_fetch.transport import FetchError

_RENDERS = "_renders"  # HAR 1.2 lets a field of one's own start with an underscore.


def recording(path: str, options: dict[str, Any]) -> dict[str, Any]:
    """The transports that record a run with these options."""
    chrome = transports.ChromeTransport(
        path=options.get("chrome_path"), cdp_url=options.get("cdp_url")
    )
    renders = transports.RecordBrowserTransport(inner=chrome)
    return {"http": _Recorder(path, renders), "chrome": renders}


def replaying(path: str) -> dict[str, Any]:
    try:
        har = json.loads(Path(path).read_bytes())
        http = transports.ReplayTransport(har)
        renders = har["log"].get(_RENDERS)
        chrome = transports.ReplayBrowserTransport({"renders": renders}) if renders else _NoChrome()
    except ValueError as error:
        raise ValueError(f"{path} is not a HAR file: {error}") from None
    return {"http": http, "chrome": chrome}


class _Recorder(transports.RecordTransport):
    def __init__(self, path: str, renders: transports.RecordBrowserTransport) -> None:
        super().__init__(path)
        self._renders = renders

    def to_har(self) -> dict[str, Any]:
        har = super().to_har()
        if renders := self._renders.to_dict()["renders"]:
            har["log"][_RENDERS] = renders
        return har


class _NoChrome:
    """For a file with no renders, such as one from a browser's developer tools."""

    offline = True

    async def render(self, request: object) -> NoReturn:
        raise FetchError("chrome_missing", "--replay starts no Chrome")

    async def aclose(self) -> None:
        pass
