"""Tells which crawler made a request, and whether it came from an address that its owner publishes."""

import json
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from enum import IntEnum
from functools import cached_property, lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from arpent.sites.crawlers import CRAWLERS

# Longest first, so that `Googlebot-Image` is not taken for `Googlebot`.
_NAMES = sorted((each.name.lower() for each in CRAWLERS if each.visits), key=len, reverse=True)
_NAMED = re.compile(rf"(?<![\w/.-])(?<!like )({'|'.join(map(re.escape, _NAMES))})(?![a-z])")
_WITH_PORT = re.compile(r"\[(.+)\](?::\d+)?|([\d.]+):\d+")

RANGES = {each.name.lower(): each.ranges for each in CRAWLERS if each.ranges}
KNOWN_BY_ADDRESS = ("googlebot", "bingbot", "gptbot", "oai-searchbot", "claudebot", "perplexitybot", "applebot")


class Origin(IntEnum):
    UNCHECKED = 0
    VERIFIED = 1
    IMPOSTOR = 2


@lru_cache(maxsize=16_384)
def crawler_named(agent: str) -> str | None:
    found = _NAMED.search(agent.lower())
    return found[1] if found else None


class AddressRanges:
    def __init__(self, networks: Iterable[str]) -> None:
        parsed = (ip_network(each, strict=False) for each in networks)
        self._starts: list[int] = []
        self._ends: list[int] = []
        for start, end in sorted((_number(each[0]), _number(each[-1])) for each in parsed):
            self._starts.append(start)
            self._ends.append(max([end, *self._ends[-1:]]))  # a range may lie within an earlier one

    def __contains__(self, address: int) -> bool:
        at = bisect_right(self._starts, address)
        return at > 0 and address <= self._ends[at - 1]


def read_ranges(body: bytes) -> AddressRanges | None:
    """Reads a list in the form that Google began, and the others follow."""
    try:
        networks = [each.get("ipv4Prefix") or each["ipv6Prefix"] for each in json.loads(body)["prefixes"]]
        return AddressRanges(networks) if networks else None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


class Verifier:
    """Checks addresses against each crawler's list, which it asks for when it first meets that crawler."""

    def __init__(self, fetch: Callable[[str], bytes]) -> None:
        self._list_at = lru_cache(None)(lambda url: read_ranges(fetch(url)))
        self.origin = lru_cache(65_536)(lambda *request: self._origin(*request).value)
        self.crawler_at = lru_cache(65_536)(self._crawler_at)

    def has_list(self, crawler: str) -> bool:
        return crawler in RANGES and self._list_at(RANGES[crawler]) is not None

    def _origin(self, crawler: str, address: str, forwarded: str) -> Origin:
        ranges = self._list_at(RANGES[crawler]) if crawler in RANGES else None
        if ranges is None:
            return Origin.UNCHECKED
        # Behind the site's own proxy, the client is the last public address that the proxies passed on.
        passed = filter(None, map(_address, [address, *reversed(forwarded.split(","))]))
        are_its_own = [_number(each) in ranges for each in passed if each.is_global]
        if are_its_own and are_its_own[0]:
            return Origin.VERIFIED
        # One that a public address passed on may come from a CDN, or be forged.
        return Origin.IMPOSTOR if are_its_own and not any(are_its_own) else Origin.UNCHECKED

    def _crawler_at(self, written: str) -> str | None:
        if not (self._by_address and (address := _address(written))):
            return None
        number = _number(address)
        return next((name for name, ranges in self._by_address if number in ranges), None)

    @cached_property
    def _by_address(self) -> list[tuple[str, AddressRanges]]:
        return [(name, ranges) for name in KNOWN_BY_ADDRESS if (ranges := self._list_at(RANGES[name]))]


def _address(written: str) -> IPv4Address | IPv6Address | None:
    found = _WITH_PORT.fullmatch(written := written.strip(" +,"))
    try:
        address = ip_address(found[1] or found[2] if found else written)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _number(address: IPv4Address | IPv6Address) -> int:
    return int(address) + (address.version == 6) * 2**32
