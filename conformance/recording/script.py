"""A case before it is recorded: the site to serve, and what the contract says must follow."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

HTML = "text/html; charset=utf-8"
ORIGIN = "https://news.example.com"
URL = f"{ORIGIN}/tide-mill"


@dataclass
class Page:
    body: str | bytes = ""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    type: str | None = HTML
    fault: Literal["hang up", "stall", "no tls", "cut off"] | None = None


# By URL. A list is served in turn.
Site = Mapping[str, str | Page | Sequence[Page]]
Rule = dict[str, Any]


@dataclass
class Script:
    id: str
    about: str
    site: Site | str | Page = field(default_factory=dict)  # A lone page is served at `url`.
    result: Mapping[str, Any] = field(default_factory=dict)
    requests: Sequence[Rule] = ()
    url: str = URL
    # Over the defaults, which are a trace and no browser. None leaves an option out.
    options: Mapping[str, Any] = field(default_factory=dict)
    secrets: Sequence[str] = ()
    may_throw: str | None = None
    rejects: Sequence[str] = ()
    needs: Sequence[str] = ()  # Beyond those that `all_needs` can tell.
    dns: Mapping[str, list[str]] = field(default_factory=dict)
    # What each browser is served, over `site`. None: there is no such browser.
    isolated: Site | None = None
    user: Site | None = None
    after_person: Site | None = None

    @property
    def pages(self) -> Site:
        return {self.url: self.site} if isinstance(self.site, str | Page) else self.site

    @property
    def all_options(self) -> dict[str, Any]:
        options = {"trace": True, "browser": "never", **self.options}
        return {name: value for name, value in options.items() if value is not None}

    @property
    def all_needs(self) -> list[str]:
        needs, options = set(self.needs), self.all_options
        switched_off = options.get("browser") == "never" or self.rejects
        switched_off = switched_off or options.get("browserSession") in ("none", "fresh")
        left_unused = self.isolated is not None and self.result.get("chromeUsed") is False
        if not (switched_off or left_unused):
            needs.add("browser")
        real_name = re.match(r"https?://(?![^/]*example\.(com|org|net)/)", self.url)
        opted_in = options.get("allowThirdPartyReader") or options.get("allowArchive")
        if "guard" not in needs and (real_name or opted_in or self.dns):
            needs.add("names")
        return sorted(needs)


def data(value: object, status: int = 200) -> Page:
    return Page(json.dumps(value, separators=(",", ":")), status, type="application/json")


def redirect(location: str, status: int = 302, **headers: str) -> Page:
    more = {name.replace("_", "-"): value for name, value in headers.items()}
    return Page("", status, {"Location": location, **more}, type=None)


def has(*pieces: str, lacks: Sequence[str] = ()) -> dict[str, Any]:
    return {"has": list(pieces), "lacks": list(lacks)}


def lacks(*pieces: str) -> dict[str, Any]:
    return {"lacks": list(pieces)}


def never(url: str) -> Rule:
    return {"url": url, "count": 0}


def asked(url: str, **more: Any) -> Rule:
    return {"via": "http", "url": url, "count": {"min": 1}, **more}


def at_most(count: int, url: str = "*", **more: Any) -> Rule:
    return {"via": "http", "url": url, "count": {"max": count}, **more}


def only(origin: str) -> Rule:
    return {"exceptUrl": f"{origin}/*", "count": 0}


NOTHING: list[Rule] = [{"count": 0}]
NO_HTTP: Rule = {"via": "http", "count": 0}
NO_ISOLATED: Rule = {"via": "isolated", "count": 0}
NO_USER: Rule = {"via": "user", "count": 0}
AUTO = {"browser": "auto"}
