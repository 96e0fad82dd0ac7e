"""The guard: one fetch reaches only public addresses, and those that its caller allowed."""

from collections.abc import Sequence

from adaptive_fetch.contract.callbacks import Resolver
from adaptive_fetch.contract.reasons import FetchError
from adaptive_fetch.safety.addresses import as_address, is_local_name, is_public
from adaptive_fetch.safety.allowlist import Allowlist
from adaptive_fetch.safety.dns import Names
from adaptive_fetch.safety.urls import Url


class Guard:
    def __init__(
        self, allowed: Allowlist, allow_all: bool, names: Names, resolver: Resolver | None
    ) -> None:
        self._allowed = allowed
        self._allow_all = allow_all
        self._names = names
        self._resolver = resolver
        self._seen_private: set[str] = set()

    def check(self, host: str, port: int) -> None:
        """Refuse what can be refused without DNS, which a replay does not have."""
        if as_address(host):
            self._vet(host, port, [host])
        elif not self._allowed.networks:  # Or else a local name may lead into one of them.
            self._refuse_local_name(host, port)

    async def resolve(self, host: str, port: int) -> Sequence[str]:
        """The addresses to connect to. Each is vetted, so a changed DNS answer gains nothing."""
        self.check(host, port)
        addresses = [host] if as_address(host) else await self._names.look_up(host, self._resolver)
        return self._vet(host, port, addresses)

    async def resolve_remotely(self, host: str, port: int) -> Sequence[str]:
        """`resolve` where a proxy or the user's Chrome connects, and may know names we do not."""
        try:
            return await self.resolve(host, port)
        except FetchError as error:
            if error.reason != "dns":
                raise
        self._refuse_local_name(host, port)
        return ()

    def is_private(self, url: Url) -> bool:
        """Whether anything known of a URL's host, allowed or not, says that it is not public."""
        if address := as_address(url.host):
            return not is_public(address)
        name = url.host.rstrip(".")
        return (
            url.host in self._seen_private
            or is_local_name(name)
            or self._allowed.has_name(name, url.port)
        )

    def _trusts(self, host: str, port: int) -> bool:
        return self._allow_all or self._allowed.has_name(host.rstrip("."), port)

    def _refuse_local_name(self, host: str, port: int) -> None:
        if is_local_name(host.rstrip(".")) and not self._trusts(host, port):
            raise FetchError("private_network", f"{host} is a local name")

    def _vet(self, host: str, port: int, addresses: Sequence[str]) -> Sequence[str]:
        listed: list[str] = []
        refused: list[str] = []
        for text in addresses:
            address = as_address(text)
            if address is None:
                raise FetchError("dns", f"the answer for {host} is not an address")
            if not is_public(address):
                self._seen_private.add(host)
                (listed if self._allowed.has_address(address, port) else refused).append(text)
        if not refused or self._trusts(host, port):
            return addresses
        if listed:  # "localhost" is also ::1, which a caller who lists 127.0.0.1 does not think of.
            return listed
        raise FetchError("private_network", host if host in refused else f"{host} is {refused[0]}")
