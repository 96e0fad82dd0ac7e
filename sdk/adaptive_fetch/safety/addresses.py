"""Which addresses and names belong to the public internet. Pure: nothing here looks a name up."""

from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

Address = IPv4Address | IPv6Address

# From IANA's special-purpose registries. `is_global` will not do: it accepts multicast, 6to4 and
# IPv4-compatible forms, and differs between Python releases.
_SPECIAL = [
    ip_network(block)
    for block in (
        *("0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16"),
        *("172.16.0.0/12", "192.0.0.0/24", "192.0.2.0/24", "192.88.99.0/24", "192.168.0.0/16"),
        *("198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24", "224.0.0.0/3"),
        "168.63.129.16/32",  # Azure's host agent, which only looks public.
        *("::/3", "4000::/2", "8000::/1"),  # All but global unicast.
        *("2001::/23", "2001:db8::/32", "2002::/16", "3fff::/20"),
    )
]
_NAT64 = ip_network("64:ff9b::/96")
_LOCAL_SUFFIXES = (".localhost", ".local", ".localdomain", ".internal", ".lan", ".home.arpa")


@lru_cache(maxsize=1024)
def as_address(host: str) -> Address | None:
    """The address that a normalised host spells, or None for a name."""
    try:
        address = ip_address(host)
    except ValueError:
        return None
    return address.ipv4_mapped or address if isinstance(address, IPv6Address) else address


@lru_cache(maxsize=1024)
def is_public(address: Address) -> bool:
    if address in _NAT64:  # An IPv6-only network reaches all of IPv4 this way (RFC 6052).
        address = IPv4Address(int(address) & 0xFFFFFFFF)
    return not any(address in block for block in _SPECIAL)


def is_local_name(name: str) -> bool:
    """Whether a name can only mean something on the caller's own network."""
    return "." not in name or name.endswith(_LOCAL_SUFFIXES)
