"""Finding secrets in URLs, headers and text, and writing `[redacted]` in their place."""

import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import quote, unquote

REDACTED = "[redacted]"

# A secret's name, lower-cased and with "_" between its words. Short words count only whole, and
# "code" only in some company, so that `author`, `keyword` and `country_code` stay readable.
# Sites glue "key" to anything, so there it is the harmless words that are listed.
_SECRET_NAME = re.compile(
    r"token(?!iz)|secret(?!ar)|passw(or)?d|passphrase|credential|signature|authori[sz]ation|cookie"
    r"|(api|access|private|auth|app|license)_?key|sess(ion)?_?id|csrf|xsrf|assertion|saml_?response"
    r"|(^|_)(key|auth|sig|pwd?|pass|jwt|otp|hmac|bearer|session|sid|ticket)\d*($|_)"
    r"|(^|_)(?!(mon|don|tur|hoc|joc|lac|mic|whis|hot|turn|low|sort|order|group|search|cache|page"
    r"|row|primary|foreign|partition|issue|project|space|lang|site)key)[a-z]+key\d*($|_)"
    r"|^code$|(^|_)(o?auth|access|reset|invite|login|verification|confirmation|oob|pass|security"
    r"|share|gift|unlock(ed)?(_[a-z]+)?)_?code$"
)
# Formats that give themselves away under any name: a JWT, and well-known key prefixes.
_SECRET_VALUE = re.compile(
    r"eyJ[\w-]{8,}\.[\w-]{8,}|(gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sk[-_]|AIza)[\w-]{20,}"
    r"|A[KS]IA[A-Z0-9]{16}$"
    r"|(st|exp|ip|acl|id|data)(=|%3[Dd])[^?]*?(~|%7[Ee])hmac(=|%3[Dd])"  # Akamai's token.
)
# These also hold public ids and words, as in `appid=440` and `sign=leo`, so the value decides.
_DOUBTFUL_NAME = re.compile(r"app[_-]?id|sas|sign|tok|tkn|psk", re.I)
_RANDOM = re.compile(r"(?=[A-Za-z]{0,19}\d)(?=\d{0,19}[A-Za-z])[A-Za-z\d]{20}")
# The same in a path, less the prefixes that an article's slug could start with.
_SECRET_SEGMENT = re.compile(
    r"/(eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?|(?:gh[pousr]_|AIza)[\w-]{30,}|github_pat_\d\w{30,})"
)
_NAME = re.compile(r"[?&;#]([\w.%\[\]-]{1,100})=")
_VALUE = re.compile(r"[^&#\s\"<>]*")
_PATH_VALUE = re.compile(r"[^?&#\s\"<>]*")  # As in "/page;jsessionid=1A?id=2".
# In a URL as it was typed, a space, a quote or an angle bracket ends nothing.
_TYPED_VALUE, _TYPED_PATH_VALUE = re.compile(r"[^&#]*"), re.compile(r"[^?&#]*")
# What cannot be a port is a password too, though it was pasted with a "/", "?" or "#" in it.
_PASSWORD = re.compile(
    r"(//[^/:\s]{0,256}:)[^/?#\s]{1,2048}@"
    r"|(//[\w.%+@-]{1,256}:)(?!\d*[/?#])[^@\s]{1,256}@"
)
_BARE_PASSWORD = re.compile(r"^(\s*[^/:\s@]+:)(?!//)[^/?#\s]+@")


@lru_cache(maxsize=1024)
def is_secret_name(name: str) -> bool:
    """Whether a query parameter or a header of this name holds a credential."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[^A-Za-z0-9]+", "_", unquote(name)).lower()
    return _SECRET_NAME.search(words) is not None


def redact_password(url: str) -> str:
    """A URL, even one typed without a scheme, with only its password hidden."""
    if "@" not in url:
        return url
    url = _PASSWORD.sub(rf"\1\2{REDACTED}@", url)
    return url if url.lower().startswith("mailto:") else _BARE_PASSWORD.sub(rf"\1{REDACTED}@", url)


def redact(text: str, *, is_url: bool = False) -> str:
    """A URL, or text that holds URLs, with passwords and secret-like query values hidden.

    `is_url` says that all of the text is one URL, in which a value may hold a space or a quote.
    """
    text = redact_password(text)
    pieces, done = [], 0
    for _, start, end in _secret_spans(text, is_url=is_url):
        pieces += [text[done:start], REDACTED]
        done = end
    return _SECRET_SEGMENT.sub(f"/{REDACTED}", "".join([*pieces, text[done:]]))


def secret_pairs(url: str) -> list[tuple[str, str]]:
    """The names and values, as written, of a URL's secret-like parameters and path segments."""
    pairs = [(name, url[start:end]) for name, start, end in _secret_spans(url)]
    return pairs + [("token", value) for value in _SECRET_SEGMENT.findall(url)]


def scrub(text: str, pairs: Iterable[tuple[str, str]]) -> str:
    """Hide known secrets in a page's text, and leave the rest of it, such as API docs, alone."""
    for name, value in pairs:
        for form in spellings(value):
            if len(form) >= 16 and re.search(r"\d", form):  # Too odd to be ordinary text.
                text = text.replace(form, REDACTED)
            elif form and form in text:
                named = rf"({re.escape(name)}(?:=|%3[Dd])){re.escape(form)}(?!\w)"
                text = re.sub(named, rf"\1{REDACTED}", text)
    return text


def spellings(value: str) -> list[str]:
    """A query value as a page may repeat it: decoded, or encoded again as in a share link."""
    forms = {value, unquote(value), quote(unquote(value), safe=""), quote(value, safe="")}
    return sorted(forms, key=len, reverse=True)


def _secret_spans(
    text: str, depth: int = 0, *, is_url: bool = False
) -> Iterable[tuple[str, int, int]]:
    value, path_value = (_TYPED_VALUE, _TYPED_PATH_VALUE) if is_url else (_VALUE, _PATH_VALUE)
    position = end = 0
    while found := _NAME.search(text, position):
        position = found.end()
        # A plain value is searched too, for a URL inside it, but is measured only once.
        nested = position <= end
        if not nested:
            in_path = found[0][0] == ";" and not text.endswith("&amp", 0, found.start())
            end = (path_value if in_path else value).match(text, position).end()  # type: ignore[union-attr]
        if end > position and (
            is_secret_name(found[1])
            or _SECRET_VALUE.match(text, position, min(end, position + 512))
            or (
                _DOUBTFUL_NAME.fullmatch(found[1])
                and _RANDOM.search(text, position, min(end, position + 512))
            )
            or (not nested and _encodes_a_secret(text[position:end], depth))
        ):
            yield found[1], position, end
            position = end


def _encodes_a_secret(value: str, depth: int) -> bool:
    """As in `?next=%2Fhome%3Ftoken%3Dabc`."""
    if "%" not in value or depth == 3:
        return False
    decoded = unquote(value)
    return bool(_PASSWORD.search(decoded)) or any(_secret_spans(f"?_={decoded}", depth + 1))
