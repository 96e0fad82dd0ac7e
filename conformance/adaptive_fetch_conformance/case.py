"""The format of a case: what a reader is asked, what the world answers, and what must hold."""

import base64
import re
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field, to_builtins

Level = Literal["contract", "behaviour"]
Via = Literal["http", "isolated", "user"]
# What a case cannot run without, beyond a server that holds its recordings.
Need = Literal["browser", "names", "guard", "pdf"]
Scalar = str | int | float | bool | None
JsonType = Literal["string", "number", "boolean", "null", "array", "object"]


class _Part(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, rename="camel"):
    """A misspelt field is an error, or its expectation would never be checked."""


class Matcher(_Part, frozen=True):
    """All that is given must hold. Text tests read a list or an object as its JSON."""

    equals: Any = UNSET
    one_of: list[Scalar] | None = None
    none_of: list[Scalar] = []
    type: list[JsonType] | None = None
    has: list[str] = []
    lacks: list[str] = []
    in_order: list[str] = []
    matches: str | None = None
    # Of a number, or of the length of a string or a list.
    min: float | None = None
    max: float | None = None

    def __post_init__(self) -> None:
        if not to_builtins(self):
            raise ValueError("a matcher must test something")
        try:
            re.compile(self.matches or "")
        except re.error as error:
            raise ValueError(f"`matches` is no regular expression: {error}") from None


Expected = Matcher | Scalar


class RequestRule(_Part, frozen=True):
    """Picks some of the requests made, and says how many there may be and what they carry."""

    count: Matcher | int
    via: Via | None = None
    url: str = "*"  # Only "*" is special.
    except_url: str | None = None
    # By lower-case name. A header that was not sent is "".
    headers: dict[str, Expected] = {}
    last_headers: dict[str, Expected] = {}


class Expect(_Part, frozen=True):
    result: dict[str, Expected] = {}  # By a path such as "metadata.openGraph.title".
    requests: list[RequestRule] = []
    secrets: list[str] = []  # Nowhere in the output, but for `url` and `finalUrl`.
    may_throw: str | None = None  # The `code` of an error that will do in place of the result.
    rejects: list[str] = []  # The options are wrong, and the error names one of these.


class Options(_Part, frozen=True):
    """Spelt as the Node mirrors take them. Words are unchecked: some cases give wrong ones."""

    trace: bool | UnsetType = UNSET
    browser: str | UnsetType = UNSET
    browser_session: str | UnsetType = UNSET
    identity: str | UnsetType = UNSET
    max_bytes: int | UnsetType = UNSET
    timeout_ms: int | UnsetType = UNSET
    selector: str | UnsetType = UNSET
    public_endpoints: bool | UnsetType = UNSET
    allow_private_network: bool | UnsetType = UNSET
    allow_third_party_reader: bool | UnsetType = UNSET
    allow_archive: bool | UnsetType = UNSET
    metadata_only: bool | UnsetType = UNSET
    format: str | UnsetType = UNSET
    whole_page: bool | UnsetType = UNSET
    allow_hosts: list[str] | UnsetType = UNSET
    headers: dict[str, str] | UnsetType = UNSET
    contact: str | UnsetType = UNSET
    proxy: str | UnsetType = UNSET
    deadline: float | UnsetType = UNSET
    respect_robots: bool | UnsetType = UNSET


Url = Annotated[str, Meta(pattern=r"^https?://[^/\s]+/")]


class Header(Struct, frozen=True):
    name: str
    value: str


class Content(Struct, frozen=True, omit_defaults=True):
    text: str = ""
    encoding: Literal["base64"] | None = None

    def __post_init__(self) -> None:
        self.body()

    def body(self) -> bytes:
        return base64.b64decode(self.text, validate=True) if self.encoding else self.text.encode()


class Failure(Struct, frozen=True):
    reason: Literal["connection", "tls", "timeout"]


class Request(Struct, frozen=True):
    url: Url


class Response(Struct, frozen=True, omit_defaults=True):
    status: Annotated[int, Meta(ge=0, le=599)]
    headers: list[Header] = []
    content: Content = Content()
    failure: Failure | None = field(default=None, name="_failure")
    cut_off: bool = field(default=False, name="_cutOff")


class Entry(Struct, frozen=True):
    request: Request
    response: Response


class Log(Struct, frozen=True):
    entries: list[Entry]


class Har(Struct, frozen=True):
    """The part of HAR 1.2 that a case needs. Other fields are ignored."""

    log: Log


class LoadedJson(_Part, frozen=True):
    url: Url
    body: str


class Tab(_Part, frozen=True):
    """What a browser shows once it has loaded the case's URL."""

    url: Url
    status: int
    html: str
    title: str
    text: str
    headers: dict[str, str] = {}
    selected: str | None = None  # The text under the case's selector.
    json: list[LoadedJson] = []


class Browser(_Part, frozen=True):
    """A session without a tab is one for which there is no Chrome."""

    isolated: Tab | None = None
    user: Tab | None = None
    after_person: Tab | None = None  # The user's tab, once a person was asked and has acted.


class Case(_Part, frozen=True, kw_only=True):
    id: Annotated[str, Meta(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$")]
    level: Level
    about: str
    url: str
    options: Options = Options()
    needs: list[Need] = []
    dns: dict[str, list[str]] = {}
    expect: Expect
    har: Har
    browser: Browser = Browser()
