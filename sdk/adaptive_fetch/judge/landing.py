"""What it says that a request was redirected to where it ended."""

import re
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

_PLACES = {
    "login": r"(?:customer|member|secure|service|user|wp)?[-_]?log[-_]?[io]n(?:_?page|_?form)?"
    r"|sign[-_]?(?:in|on|up)|auth(?:wall|orize|enticate|entification)?|sso|oauth2?"
    r"|saml2?|sessions?/new|anmelden|connexion|accounts?(?=\.)",
    "consent": r"(?:collect|cookie)?[-_]?consent|cookie[-_]?wall|privacy-?(?:gate|wall)|zustimmung",
    "challenge": r"(?:show)?captcha|challenge|sorry|bot-?check|verify",
    "forbidden": r"blocked|access[-_]?denied|forbidden|403",
    "paywall": r"paywall|subscribe",
    "not_found": r"404|(?:page)?[-_]?not[-_]?found|error[-_]?404",
}
# The parameters in which a gate keeps the address to return to.
_WAY_BACK = r"(?i)(?:back|callback|continue|destination|goto|next|redirect|return)_?(?:to|ur[il])?"
_HOME = r"(?i)(?:/[a-z]{2}(?:[-_][a-z]{2})?)?(?:/(?:home|index|default|main)(?:\.\w+)?)?/?"
_DEEP = r"/[^/]+/[^/]{2,}|\w[-_]\w+[-_]\w|\d{3}|\.(?:html?|php|aspx?|pdf)$"
_LEAVES = r"(?i)redirect|log-?out|sign-?out|lang|locale|/(?:go|out|r|ref|l)/"


def landing(requested_url: str, url: str) -> str | None:
    """The kind of wall that the final address is named for, or that it is the site's home page.

    That is "home" for a deep link, which is lost. It is "front" for a name such as /blog, which
    may as well have become the home page.
    """
    if requested_url == url:
        return None
    try:
        asked, final = urlsplit(requested_url), urlsplit(url)
    except ValueError:
        return None
    if _has_route(final) and (asked.netloc, asked.path) == (final.netloc, final.path):
        asked, final = _by_route(asked), _by_route(final)
    for reason, names in _PLACES.items():
        if _is_named(final, names) and not _is_named(asked, names):
            return reason
    if not _is_home(final) and _keeps_the_way_back(final, asked):
        return "login"
    if _is_home(final) and not _is_home(asked) and _site(asked) == _site(final):
        if re.search(_LEAVES, asked.path) or "=/" in unquote(asked.query):
            return None
        if re.search(_DEEP, asked.path[:500]):
            return "home"
        return None if re.fullmatch(_HOME, asked.path) else "front"
    return None


def _keeps_the_way_back(final: SplitResult, asked: SplitResult) -> bool:
    """As /giris?next=/story does, whatever its language."""
    path = unquote(asked.path).rstrip("/")
    return (
        bool(path)
        and path.rpartition("/")[2] not in unquote(final.path)
        and any(
            re.fullmatch(_WAY_BACK, name)
            and unquote(value).partition("?")[0].rstrip("/").endswith(path)
            for name, value in parse_qsl(final.query[:4000])
        )
    )


def _has_route(address: SplitResult) -> bool:
    return address.fragment.startswith(("/", "!"))


def _by_route(address: SplitResult) -> SplitResult:
    """The address as an application that keeps its routes in the fragment reads it."""
    route = address.fragment.removeprefix("!") if _has_route(address) else "/"
    path, _, query = route.partition("?")
    return address._replace(path=path, query=f"{address.query}&{query}", fragment="")


def _is_named(address: SplitResult, names: str) -> bool:
    subdomain = (address.hostname or "").split(".")[:-2][:1]
    place = f"/{''.join(subdomain)}./{address.path[:500].lower()}"
    return re.search(rf"/(?:{names})(?:[/.;]|$)", place) is not None


def _is_home(address: SplitResult) -> bool:
    # A query such as ?p=12, or a route in the fragment, names a page of its own.
    names_a_page = re.search(r"(?:^|&)(?:p|id|page|page_id|title|q|v)=", address.query)
    routed = _has_route(address)
    return not names_a_page and not routed and re.fullmatch(_HOME, address.path) is not None


def _site(address: SplitResult) -> str:
    return address.netloc.lower().removeprefix("www.").removeprefix("m.")
