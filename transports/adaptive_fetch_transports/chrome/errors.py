"""Chrome's network errors as reason codes."""

import re

from adaptive_fetch.transport import FetchError

# The first that matches counts.
_MEANINGS = (
    ("CERT_AUTHORITY_INVALID", "tls", "Chrome does not trust the certificate's issuer"),
    ("CERT|SSL", "tls", ""),
    ("PROXY|TUNNEL|SOCKS", "proxy", ""),
    ("NAME_NOT_RESOLVED|NAME_RESOLUTION|DNS", "dns", ""),
    ("TOO_MANY_REDIRECTS", "redirect_loop", ""),
    ("TIMED_OUT", "timeout", ""),
    ("UNSAFE_REDIRECT|URL_SCHEME", "unsupported_scheme", "a redirect leads to such a URL"),
    ("INVALID_URL|INVALID_REDIRECT", "invalid_url", ""),
    ("UNSAFE_PORT", "connection", "Chrome does not connect to that port"),
    ("RESPONSE_HEADERS|INVALID_\\w*RESPONSE|DECODING|PROTOCOL_ERROR|CHUNKED", "bad_response", ""),
    ("", "connection", ""),
)


def translated(text: str) -> FetchError:
    reason, detail = next(each[1:] for each in _MEANINGS if re.search(each[0], text))
    return FetchError(reason, detail or f"Chrome reports {text.removeprefix('net::')}")
