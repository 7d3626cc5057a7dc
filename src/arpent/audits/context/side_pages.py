"""Pages that a site needs but does not mean to rank, told by their address."""

import re

from arpent.sites.facts import Facts

_LOGIN = r"log[-_]?in|sign[-_]?in|o?auth|authorize|sso|connexion"
_TOOLS = (
    rf"(?:wp-)?(?:{_LOGIN})|log[-_]?out|sign[-_]?up|register|(?:my-)?account|cart|basket|checkout|wishlist|search"
    "|panier|mon-compte|recherche|warenkorb|carrito"
)
_NAMES_LOGIN = re.compile(rf"(?<![a-z])(?:{_LOGIN})(?![a-z])", re.IGNORECASE)
_SIDE = re.compile(
    rf"/(?:{_TOOLS})(?:\.\w+|/)?(?:\?|$)|/page[-/]?\d+(?:\.html|/)?(?:\?|$)|[?&](?:paged?|start|offset|add-to-cart)=\d",
    re.IGNORECASE,
)
_NUMBERED_QUERY = re.compile(
    r"(?<=[?&])(?:(?:[\w-]+[-_])?(?:paged?|pg)=0*(?:[2-9]|[1-9]\d+)|(?:start|offset)=[1-9]\d*)(?:&|$)"
)
_NUMBERED_PATH = re.compile(r"/page[-/]?0*(?:[2-9]|[1-9]\d{1,5})(?:\.html|/)?(?=\?|$)", re.IGNORECASE)


def first_page_of(url: str) -> str | None:
    """Gives the address without its number, if it has that of a later page of a list."""
    found = ("?" in url and _NUMBERED_QUERY.search(url)) or _NUMBERED_PATH.search(url, len("https://"))
    return (url[: found.start()] + url[found.end() :]).rstrip("?&") if found else None


def is_side_page(page: Facts) -> bool:
    """Tells whether it is a login, a cart, a search or a later page of a list, that no sitemap lists."""
    return not page.in_sitemap and _after_host(_SIDE, page.url)


def is_login(url: str) -> bool:
    return _after_host(_NAMES_LOGIN, url)


def _after_host(pattern: re.Pattern[str], url: str) -> bool:
    return pattern.search(url, url.index("/", len("https://"))) is not None
