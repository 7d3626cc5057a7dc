"""The address guard: nothing that a site says can steer a request to a private address."""

import socket
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from aiohttp import ThreadedResolver
from aiohttp.abc import ResolveResult

from arpent.core.messages import Message
from arpent.core.urls import authority_of, host_of, is_address

_NAT64 = ip_network("64:ff9b::/96")
_IPV4_COMPATIBLE = ip_network("::/96")


class RefusedAddress(OSError):
    """Takes the host that is refused. It is an `OSError`, since that is what aiohttp passes on from a resolver."""

    @property
    def message(self) -> str:
        return Message("{host} is a private address; list it in ARPENT_ALLOWED_HOSTS to allow it", host=self.args[0])


def is_public(text: str) -> bool:
    address = ip_address(text.partition("%")[0])
    if isinstance(address, IPv6Address):
        if address in _NAT64 or address in _IPV4_COMPATIBLE:
            address = IPv4Address(int(address) & 0xFFFFFFFF)
        elif address.is_site_local:
            return False
        else:
            address = address.ipv4_mapped or address.sixtofour or address
    return address.is_global and not address.is_multicast


class Guard:
    """Refuses private hosts but those `allowed`: `host` (ports 80 and 443) or `host:port`, and their `www.` twins."""

    def __init__(self, allowed: Iterable[str] = ()) -> None:
        self._allowed = {entry.strip().lower().removeprefix("www.") for entry in allowed}

    def allows(self, host: str, port: int) -> bool:
        name = f"[{host}]" if ":" in host else host.removeprefix("www.")
        return f"{name}:{port}" in self._allowed or (port in (80, 443) and name in self._allowed)

    def check_url(self, url: str) -> None:
        """Checks what needs no lookup, which is all that can be checked behind a proxy."""
        host = host_of(url)
        private = not is_public(host) if is_address(host) else host.rstrip(".").rpartition(".")[2] == "localhost"
        port = authority_of(url).rpartition("]")[2].partition(":")[2] or (443 if url.startswith("https") else 80)
        if private and not self.allows(host, int(port)):
            raise RefusedAddress(authority_of(url))


class GuardedResolver(ThreadedResolver):
    """Checks the very addresses that are then connected to, so a name cannot change its answer in between."""

    def __init__(self, guard: Guard) -> None:
        super().__init__()
        self._guard = guard

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        found = await super().resolve(host, port, family)
        if self._guard.allows(host, port):
            return found
        public = [result for result in found if is_public(result["host"])]
        if not public:
            raise RefusedAddress(host if port in (80, 443) else f"{host}:{port}")
        return public
