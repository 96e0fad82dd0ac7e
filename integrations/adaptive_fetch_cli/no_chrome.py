"""Stands in for Chrome under --replay, where nothing may reach the network."""

from typing import NoReturn

from adaptive_fetch.transport import FetchError


class NoChrome:
    offline = True

    async def render(self, request: object) -> NoReturn:
        raise FetchError("chrome_missing", "--replay starts no Chrome")

    async def aclose(self) -> None:
        pass
