"""The caller's exceptions to the guard: `host`, `host:port` or CIDR."""

import re
from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv4Network, IPv6Network, ip_network

from msgspec import Struct

from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.safety.addresses import Address, as_address
from adaptive_fetch.safety.urls import parse_url


class Allowlist(Struct, frozen=True):
    # A port of None stands for every port.
    names: frozenset[tuple[str, int | None]]
    networks: tuple[tuple[IPv4Network | IPv6Network, int | None], ...]

    def has_name(self, name: str, port: int) -> bool:
        return (name, None) in self.names or (name, port) in self.names

    def has_address(self, address: Address, port: int) -> bool:
        return any(address in network and only in (None, port) for network, only in self.networks)


@lru_cache(maxsize=32)
def parse_allowlist(entries: tuple[str, ...]) -> Allowlist:
    names: set[tuple[str, int | None]] = set()
    networks: list[tuple[IPv4Network | IPv6Network, int | None]] = []
    for entry in map(str.strip, entries):
        with suppress(ValueError):
            networks.append((ip_network(entry, strict=False), None))
            continue
        host, port = _host_and_port(entry)
        if address := as_address(host):
            networks.append((ip_network(address), port))
        else:
            names.add((host.rstrip("."), port))
    return Allowlist(frozenset(names), tuple(networks))


def _host_and_port(entry: str) -> tuple[str, int | None]:
    if not re.search(r"[/\\?#*@]", entry):
        with suppress(FetchError):
            url = parse_url(f"http://{entry}")
            return url.host, url.port if re.search(r":\d+$", entry) else None
    raise ValueError(f"allow_hosts takes host, host:port or CIDR entries, not {entry!r}")
