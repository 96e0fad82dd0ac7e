"""Which proxy a URL goes through: the `proxy` option, or else the standard variables."""

import os
from contextlib import suppress
from ipaddress import ip_address, ip_network
from urllib.parse import quote, unquote

import can_ada

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.safety.urls import Url

_SCHEMES = ("http", "https", "socks5", "socks5h")


def normalise_proxy(proxy: str) -> str:
    """`scheme://[user:password@]host[:port]`, with the credentials percent-encoded."""
    scheme, _, rest = proxy.strip().partition("://") if "://" in proxy else ("http", "", proxy)
    if not proxy.strip().isprintable():
        raise ValueError("proxy must be a URL, without control characters")
    # People paste passwords as they are, with "@", "/" or "#", so the last "@" ends them.
    credentials, at, host = rest.strip().rpartition("@")
    encoded = ":".join(quote(unquote(part), safe="") for part in credentials.split(":", 1))
    if scheme.lower() not in _SCHEMES or not can_ada.can_parse(f"http://{host}"):
        raise ValueError(f"proxy must be a URL with a host and a scheme of {', '.join(_SCHEMES)}")
    return f"{scheme.lower()}://{encoded}{at}{host.rstrip('/')}"


class EnvironmentProxies:
    """HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY, as they were when the Fetcher was made."""

    def __init__(self) -> None:
        self._proxies: dict[str, str] = {}
        if any(name.lower().endswith("_proxy") for name in os.environ):
            from urllib.request import getproxies_environment  # Slow to import.

            self._proxies = getproxies_environment()

    def for_url(self, url: Url) -> str | None:
        proxy = self._proxies.get(url.scheme) or self._proxies.get("all")
        if not proxy:
            return None
        from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

        if proxy_bypass_environment(url.site, self._proxies) or self._is_exempt(url.host):
            return None
        try:
            return normalise_proxy(proxy)
        except ValueError as error:  # Going direct instead would give the caller's address away.
            raise FetchError("proxy", f"a proxy variable is malformed ({error})") from None

    def _is_exempt(self, host: str) -> bool:
        """Whether NO_PROXY has an address's range, or its IPv6 form, which urllib does not read."""
        for entry in self._proxies.get("no", "").split(","):
            with suppress(ValueError):
                if ip_address(host) in ip_network(entry.strip(), strict=False):
                    return True
        return False
