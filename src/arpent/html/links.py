"""A page's links: where they lead, and which have no text or are not to be followed."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from turbohtml import Element

from arpent.core import limits
from arpent.core.urls import belongs_to_cdn, normalise, origin_of, site_key, url_key
from arpent.html.elements import Elements, attribute, flattened_text

REFRESH_TARGET = re.compile(r"""\s*+[\d.]++\s*+[;,]\s*+(?:url\s*+=\s*+)?["']?([^"']++)""", re.IGNORECASE)

_NOT_FOLLOWED = frozenset(("nofollow", "ugc", "sponsored"))
_FROM_THE_ROOT = ("/", "https://", "http://")
_NAMING = ("alt", "title", "aria-label", "aria-labelledby")


class Links(NamedTuple):
    internal: dict[str, int]  # each with its key
    external: tuple[str, ...] = ()
    nofollow: tuple[int, ...] = ()
    unnamed: tuple[str, ...] = ()


def read_links(elements: Elements, base: str, page: str) -> Links:
    # A third of a manual's links are to a place in the same page, unless <base> says otherwise.
    anchors = elements.select('a[href]:not([href^="#"])' if base == page else "a[href]")
    anchors += elements.select("area[href]")
    addresses = _addresses(anchors, "href") + _addresses(elements.select("frame[src]"), "src")
    for node in elements.named("noscript"):
        if "href" in (markup := node.text):
            addresses += _addresses(Elements(markup).select("a[href]"), "href")
    site, root, folder = site_key(page), f"{origin_of(base)}/", base[: base.partition("?")[0].rfind("/") + 1]
    internal: dict[str, int] = {}
    external: dict[str, None] = {}
    targets: dict[str, str] = {}
    spellings = {url_key(page): page}  # the first of each page
    for address in in_reading_order(addresses):
        # Each is resolved against no more of the base than it depends on, so that pages share their cached links.
        if address.startswith(_FROM_THE_ROOT):
            url, key, link_site = _resolve(address, root)
        else:
            may_have_no_path = address < "!" or address[0] == "?" or ":" in address
            url, key, link_site = _resolve(address, base if may_have_no_path else folder)
        url = spellings.setdefault(key, url) if "%" in url else url
        if link_site == site and url != page:
            internal[url], targets[address] = key, url
            if len(internal) == limits.LINKS_PER_PAGE:
                break
        elif link_site not in (site, None):
            external[url] = None
    # A fault counts only if every link to that page has it, so one link for each address is enough to rule it out.
    suspects = {
        targets[address]
        for address, anchor in dict(zip(addresses, anchors, strict=False)).items()
        if address in targets and (anchor.attr("rel") or not anchor.text.strip())
    }
    followed, named = set(), set()
    for at, address in enumerate(addresses if suspects else ()):
        if (target := targets.get(address)) in suspects:
            if at >= len(anchors) or _NOT_FOLLOWED.isdisjoint(attribute(anchors[at], "rel").lower().split()):
                followed.add(target)
            if at >= len(anchors) or _is_named(anchors[at]):
                named.add(target)
    return Links(
        internal,
        tuple(external)[: limits.LINKS_PER_PAGE],
        tuple(internal[url] for url in sorted(suspects - followed)),
        tuple(sorted(suspects - named)[: limits.EXAMPLES]),
    )


def in_reading_order(addresses: Iterable[str]) -> list[str]:
    """Gives each once. Over the limit, the last come forward, since a menu may follow a flood of links."""
    unique = list(dict.fromkeys(addresses))
    if len(unique) <= limits.LINKS_PER_PAGE:
        return unique
    half, last = limits.LINKS_PER_PAGE // 2, len(unique) - limits.LINKS_PER_PAGE // 20
    return unique[:half] + unique[last:] + unique[half:last]


def _addresses(nodes: list[Element], name: str) -> list[str]:
    return [(node.attr(name) or "").partition("#")[0].strip() for node in nodes]


def _is_named(anchor: Element) -> bool:
    return bool((anchor.text or flattened_text(anchor)).strip()) or any(
        attribute(node, name).strip() for node in (anchor, *anchor.iter_elements()) for name in _NAMING
    )


@lru_cache(maxsize=16_384)
def _resolve(href: str, base: str) -> tuple[str, int, str | None]:
    url = normalise(href, base)
    if url is None or belongs_to_cdn(url):
        return "", 0, None
    return url, url_key(url), site_key(url)
