"""Tells the hosts on which a site is developed or tried out from those of the public web."""

import re
from enum import Enum, auto
from functools import lru_cache
from ipaddress import ip_address

from arpent.core.urls import is_address, is_loopback, registrable_domain

_LOCAL = (".localhost", ".local", ".localdomain", ".internal", ".lan", ".ddev.site", ".lndo.site")
_STAGING = re.compile(r"(?:staging|stage|stg|preprod|preproduction|uat|recette)\d*")
_MAYBE_STAGING = re.compile(r"(?:dev|develop|development|test|testing|qa|preview)\d*")
_SHORTEST_NAME = 4  # letters of a site's name, for it to be known in another domain


class DevHost(Enum):
    LOCAL = auto()  # the reader's own machine or network
    STAGING = auto()
    MAYBE_STAGING = auto()  # such as `dev.`, which may also be a public site for developers


@lru_cache(maxsize=4096)
def dev_host(host: str, site: str) -> DevHost | None:
    """Says what kind of host a page of `site` must not name, if this is one."""
    host, site = host.removeprefix("www."), site.removeprefix("www.")
    if host == site:
        return None
    if is_loopback(host) or host.endswith(".localhost"):
        return DevHost.LOCAL
    if _is_private(host):
        return None if _is_private(site) and not is_loopback(site) else DevHost.LOCAL  # an intranet has other hosts
    words, own_words = (set(re.split(r"[.-]", each.rpartition(".")[0])) for each in (host, site))
    if is_address(host) or is_address(site) or any(map(_STAGING.fullmatch, own_words)):
        return None
    is_staging = any(map(_STAGING.fullmatch, words - own_words))
    if not is_staging and not any(map(_MAYBE_STAGING.fullmatch, words - own_words)):
        return None
    domain = registrable_domain(site)
    name = domain.partition(".")[0]
    if registrable_domain(host) != domain and (len(name) < _SHORTEST_NAME or not words >= set(name.split("-"))):
        return None
    return DevHost.STAGING if is_staging else DevHost.MAYBE_STAGING


def _is_private(host: str) -> bool:
    return not ip_address(host).is_global if is_address(host) else host.endswith(_LOCAL)
