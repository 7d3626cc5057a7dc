"""Which of an account's properties holds a site, and which pages a property holds."""

import re
from collections.abc import Iterable
from contextlib import suppress

from arpent.core.urls import host_of, normalise, path_of, site_key

_DOMAIN = "sc-domain:"


def covering(names: Iterable[str], site_url: str) -> list[str]:
    """Lists the properties that hold a site: its own address, then the nearest domain, then its other spellings."""
    fits = [(fit, name) for name in names if (fit := _fit(name, site_url))]
    return [name for _, name in sorted(fits, reverse=True)]


def holds(name: str, url: str) -> bool:
    """Whether a page of the site is within a property, which would otherwise never list it."""
    return name.startswith(_DOMAIN) or url.startswith(normalise(name) or name)


def page_pattern(name: str, site_url: str) -> str | None:
    """Gives the RE2 pattern that leaves out a domain's other hosts. A prefix has none to leave out."""
    if not name.startswith(_DOMAIN):
        return None
    hosts = {site_key(site_url)}
    with suppress(UnicodeError):  # Google may spell an international name either way
        hosts.add(site_key(site_url).encode().decode("idna"))
    return rf"^https?://(www\.)?({'|'.join(map(re.escape, sorted(hosts)))})/"


def _fit(name: str, site_url: str) -> tuple[int, int] | None:
    if name.startswith(_DOMAIN):
        domain = normalise(f"https://{name.removeprefix(_DOMAIN)}")
        if domain is None:
            return None
        is_within = f".{host_of(site_url)}".endswith(f".{host_of(domain)}") or site_key(domain) == site_key(site_url)
        return (2, len(site_key(domain))) if is_within else None
    prefix = normalise(name)
    if not prefix or site_key(prefix) != site_key(site_url) or path_of(prefix) != "/":
        return None
    return (3, 0) if site_url.startswith(prefix) else (1, prefix.startswith("https:"))
