"""Every option, declared once: for a Fetcher, for one call, and for the command line."""

import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar, get_args

from msgspec import Struct, structs

from adaptive_fetch.contract.callbacks import OnAttempt, OnHuman, Resolver
from adaptive_fetch.contract.vocabulary import BrowserMode, BrowserSession, Format, Identity
from adaptive_fetch.safety.allowlist import parse_allowlist
from adaptive_fetch.safety.headers import CallerHeaders, check_headers
from adaptive_fetch.safety.proxies import normalise_proxy
from adaptive_fetch.transport import BrowserTransport, HttpTransport

if TYPE_CHECKING:
    from adaptive_fetch.endpoints import Endpoint

DEFAULT_MAX_BYTES = 5 * 2**20
DEFAULT_MAX_PDF_BYTES = 50 * 2**20


class Options(Struct, frozen=True, kw_only=True):
    """The keyword arguments of `Fetcher` and its methods. docs/options.md explains each."""

    # What to read
    format: Format = "markdown"
    whole_page: bool = False
    selector: str | None = None
    metadata_only: bool = False
    # Which steps may run
    browser: BrowserMode = "auto"
    browser_session: BrowserSession | None = None  # "isolated", or "none" without a browser.
    public_endpoints: bool = True
    endpoints: "Sequence[Endpoint]" = ()
    allow_third_party_reader: bool = False
    allow_archive: bool = False
    respect_robots: bool = False
    # How to ask
    identity: Identity = "auto"
    headers: CallerHeaders | None = None
    contact: str | None = None
    proxy: str | None = None
    allow_hosts: Sequence[str] = ()
    allow_private_network: bool = False
    # Limits
    max_bytes: int | None = None  # DEFAULT_MAX_BYTES, or DEFAULT_MAX_PDF_BYTES for a PDF.
    timeout: float = 30.0
    deadline: float = 60.0
    human_timeout: float = 300.0
    concurrency: int = 32
    concurrency_per_host: int = 6
    rate_per_host: float | None = 5.0
    processes: int = 0
    # Chrome
    chrome_path: str | os.PathLike[str] | None = None
    cdp_url: str | None = None
    # Callbacks and parts
    on_attempt: OnAttempt | None = None
    on_human: OnHuman | None = None
    http: HttpTransport | None = None
    chrome: BrowserTransport | None = None
    resolver: Resolver | None = None

    def __post_init__(self) -> None:
        for name, (accepts, allowed) in _RULES.items():
            value = getattr(self, name)
            if value is not _DEFAULTS[name] and not accepts(value):
                shown = "that" if name in _MAY_HOLD_SECRETS else repr(value)
                raise ValueError(f"{name} must be {allowed}, not {shown}")
        for contradicts, message in _CONTRADICTIONS:
            if contradicts(self):
                raise ValueError(message)
        parse_allowlist(tuple(self.allow_hosts))
        check_headers(self.headers or {})
        if self.proxy:
            normalise_proxy(self.proxy)
        if self.selector is not None:
            from adaptive_fetch.extraction.html import check_selector

            check_selector(self.selector)

    def updated(self, **changes: Any) -> Self:
        """A checked copy with some options changed."""
        if unknown := changes.keys() - _DEFAULTS.keys():
            raise TypeError(f"unknown option {min(unknown)!r}; use {', '.join(_DEFAULTS)}")
        return type(self)(**structs.asdict(self) | changes) if changes else self

    @property
    def session(self) -> BrowserSession:
        return self.browser_session or ("none" if self.browser == "never" else "isolated")

    @property
    def uses_own_chrome(self) -> bool:
        """Whether the caller opted in to the user's own Chrome."""
        return self.browser_session in ("user", "existing", "interactive")

    def __repr__(self) -> str:
        changed = (
            f"{name}={'[redacted]' if name in _MAY_HOLD_SECRETS else repr(value)}"
            for name, value in structs.asdict(self).items()
            if value != _DEFAULTS[name]
        )
        return f"Options({', '.join(changed)})"

    __rich_repr__ = None  # type: ignore[assignment]


_DEFAULTS: dict[str, Any] = dict(
    zip(Options.__struct_fields__, Options.__struct_defaults__, strict=True)
)
_MAY_HOLD_SECRETS = {"headers", "proxy", "cdp_url"}

_Rule = tuple[Callable[[Any], object], str]


def _one_of(choices: Any) -> _Rule:
    return (lambda value: value in get_args(choices)), " or ".join(map(repr, get_args(choices)))


def _is_positive(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 < value < math.inf


def _is_list_of(value: Any, accepts: Callable[[Any], bool]) -> bool:
    return isinstance(value, list | tuple | set | frozenset) and all(map(accepts, value))


def _has(method: str) -> _Rule:
    return (lambda value: hasattr(value, method)), f"a transport with a `{method}` method"


def _each(names: str, rule: _Rule) -> Iterable[tuple[str, _Rule]]:
    return ((name, rule) for name in names.split())


_RULES: dict[str, _Rule] = {
    "format": _one_of(Format),
    "browser": _one_of(BrowserMode),
    "browser_session": _one_of(BrowserSession),
    "identity": _one_of(Identity),
    **{
        name: (lambda value: isinstance(value, bool), "True or False")
        for name, default in _DEFAULTS.items()
        if isinstance(default, bool)
    },
    **dict(_each("timeout deadline human_timeout", (_is_positive, "a positive number of seconds"))),
    **dict(
        _each(
            "max_bytes concurrency concurrency_per_host",
            (lambda value: _is_positive(value) and isinstance(value, int), "a positive integer"),
        )
    ),
    **dict(_each("selector proxy", (lambda value: isinstance(value, str), "a string"))),
    **dict(_each("on_attempt on_human resolver", (callable, "a function"))),
    "processes": (lambda value: type(value) is int and value >= 0, "0 or a positive integer"),
    "rate_per_host": (lambda value: value is None or _is_positive(value), "above 0, or None"),
    "allow_hosts": (
        lambda value: _is_list_of(value, lambda entry: isinstance(entry, str)),
        "a list of host, host:port or CIDR strings",
    ),
    "endpoints": (
        lambda value: _is_list_of(value, lambda entry: hasattr(entry, "read")),
        "a list of endpoints",
    ),
    "headers": (lambda value: isinstance(value, Mapping), "a mapping"),
    "contact": (
        lambda value: isinstance(value, str) and value.isascii() and value.isprintable(),
        "one line of ASCII, such as an e-mail address",
    ),
    "chrome_path": (lambda value: isinstance(value, str | os.PathLike), "a path"),
    "cdp_url": (
        lambda value: str(value).startswith(("http://", "https://", "ws://", "wss://")),
        "an http, https, ws or wss URL",
    ),
    "http": _has("send"),
    "chrome": _has("aclose"),
}

_CONTRADICTIONS: tuple[tuple[Callable[[Options], object], str], ...] = (
    (
        lambda o: o.browser == "never" and o.session not in ("none", "fresh"),
        "browser='never' allows only browser_session 'none' or 'fresh'",
    ),
    (
        lambda o: o.browser == "required" and o.session in ("none", "fresh"),
        "browser='required' needs browser_session 'isolated', 'user', 'existing' or 'interactive'",
    ),
    (
        lambda o: o.browser == "required" and (o.allow_third_party_reader or o.allow_archive),
        "browser='required' uses Chrome alone, so it allows no reader and no archive",
    ),
    (
        lambda o: o.proxy and o.uses_own_chrome,
        "proxy cannot apply to the user's own Chrome, which keeps its own network settings",
    ),
    (
        lambda o: (o.selector is not None) + o.whole_page + o.metadata_only > 1,
        "choose one of selector, whole_page and metadata_only",
    ),
)

_P = ParamSpec("_P")
_Self = TypeVar("_Self")
_First = TypeVar("_First")
_Returned = TypeVar("_Returned")


def takes(
    declared: Callable[_P, object],
) -> Callable[[Callable[Concatenate[_Self, ...], None]], Callable[Concatenate[_Self, _P], None]]:
    """Show type checkers that `__init__(self, **options)` takes the fields of `declared`."""
    return lambda method: method


def also_takes(
    declared: Callable[_P, object],
) -> Callable[
    [Callable[Concatenate[_Self, _First, ...], _Returned]],
    Callable[Concatenate[_Self, _First, _P], _Returned],
]:
    """The same for `method(self, first, **options)`."""
    return lambda method: method
