"""Takes a fetch's own secrets out of a page that repeats them."""

from collections.abc import Callable, Sequence

from adaptive_fetch.safety.headers import CallerHeaders, all_headers
from adaptive_fetch.safety.redaction import scrub
from adaptive_fetch.safety.secrets import conceal, session_cookies, tokens

Hide = Callable[[str], str]

_MOST_COOKIES = 32  # The text is searched for each, and a site can set thousands.


def hider(
    url_secrets: Sequence[tuple[str, str]], headers: CallerHeaders, cookies: Sequence[str]
) -> Hide | None:
    """What cleans a page's text, or None where the fetch had no secret."""
    sent = all_headers(headers)
    given = [value for name, value in sent if name.lower() == "cookie"]
    logins = list(dict.fromkeys(session_cookies([*given, *cookies])))[:_MOST_COOKIES]
    values = tokens(sent)
    if not (url_secrets or logins or values):
        return None
    from adaptive_fetch.extraction.html import escape  # No request need wait for the parser.

    # Markdown puts a backslash before some of a token's characters.
    values += [escape(value) for value in values]
    pairs = {*url_secrets, *logins, *((name, escape(value)) for name, value in logins)}
    longest_first = sorted(pairs, key=lambda pair: (-len(pair[1]), pair))  # One may hold another.
    return lambda text: scrub(conceal(text, values), longest_first)
