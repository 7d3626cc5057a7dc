"""The one URL normaliser, and the keys derived from it.

Every function but `normalise` and `loose_key` expects a URL that is already normalised.
"""

import re
from functools import cache, lru_cache
from hashlib import blake2b
from ipaddress import ip_address
from typing import TYPE_CHECKING
from urllib.parse import unquote

from ada_url import join_url

from arpent.core.limits import URL_LENGTH

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

_TRACKING = re.compile(
    r"(?:utm_\w+|gclid|gclsrc|gad_source|gad_campaignid|dclid|gbraid|wbraid|srsltid|fbclid|msclkid|yclid|twclid|ttclid"
    r"|igshid|mc_cid|mc_eid|_ga|_gl|_hsenc|_hsmi|mkt_tok|icmpid|mtm_\w+|pk_(?:campaign|kwd|source|medium))(?:=|$)",
    re.IGNORECASE,
)
_ESCAPE = re.compile("%(?:[a-f][0-9a-fA-F]|[0-9A-F][a-f])")


def normalise(url: str, base: str = "about:blank") -> str | None:
    """A page's address: the WHATWG form, with no fragment and no credentials. None if it is no web address."""
    try:
        href = join_url(base, url)
    except ValueError:
        return None
    if not href.startswith(("https://", "http://")):
        return None
    href = href.partition("#")[0]
    if "@" in href:
        scheme, _, authority, path = href.split("/", 3)
        href = f"{scheme}//{authority.rpartition('@')[2]}/{path}"
    return href if len(href) <= URL_LENGTH else None


def fold_escapes(url: str) -> str:
    """Puts percent-escapes in capitals: their case makes no other page (RFC 3986, 6.2.2.1).

    It is for comparing. A URL is requested and shown as its site spells it.
    """
    return _ESCAPE.sub(lambda escape: escape[0].upper(), url) if "%" in url else url


def respell(url: str, page: str) -> str:
    """Gives `page` if `url` is another spelling of it, and otherwise `url`."""
    return page if "%" in url and fold_escapes(url) == fold_escapes(page) else url


def url_key(url: str) -> int:
    """A page's identity in 64 bits, which is how links are held and stored. Changing it takes a migration."""
    return int.from_bytes(blake2b(fold_escapes(url).encode(), digest_size=8).digest(), signed=True)


def belongs_to_cdn(url: str) -> bool:
    """Says whether the URL is under `/cdn-cgi/`, where Cloudflare puts its scripts and its traps for robots."""
    return "/cdn-cgi/" in url and "/cdn-cgi/" in path_of(url)


def origin_of(url: str) -> str:
    """Scheme, host and port, with no final slash."""
    return url[: url.index("/", 8)]


def on_origin(origin: str, url: str) -> str:
    """The same path and query, at another origin."""
    return origin + url.removeprefix(origin_of(url))


def authority_of(url: str) -> str:
    """The host, with its port when that is not the scheme's own."""
    return url.split("/", 3)[2]


def host_of(url: str) -> str:
    authority = authority_of(url)
    return authority[1 : authority.index("]")] if authority.startswith("[") else authority.partition(":")[0]


def path_of(url: str) -> str:
    return url[url.index("/", 8) :].partition("?")[0]


def site_key(url: str) -> str:
    """What all of a site's URLs share: the host without `www.`, and the port."""
    return authority_of(url).removeprefix("www.")


def has_tracking(url: str) -> bool:
    return any(map(_TRACKING.match, url.partition("?")[2].split("&")))


def without_tracking(url: str) -> str:
    address, _, query = url.partition("?")
    kept = "&".join(part for part in query.split("&") if part and not _TRACKING.match(part))
    return f"{address}?{kept}" if kept else address


def loose_key(url: str) -> str | None:
    """The key that joins outside data to pages: no scheme, `www.`, final slash, escapes or tracking parameters."""
    text = url.strip().replace("&amp;", "&")
    normal = normalise(text if "://" in text.partition("?")[0] else f"https://{text}")
    if normal is None:
        return None
    query = without_tracking(normal).partition("?")[2]
    return site_key(normal) + unquote(path_of(normal).rstrip("/") + (f"?{query}" if query else ""))


@lru_cache(maxsize=256)
def is_address(host: str) -> bool:
    """Whether the host is a literal IP address."""
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


@lru_cache(maxsize=256)
def is_loopback(host: str) -> bool:
    return ip_address(host).is_loopback if is_address(host) else host.lower() == "localhost"


def is_local_name(host: str) -> bool:
    """Whether the host is an IP address or `localhost`, by which no site is known to the public."""
    return is_address(host) or host.rpartition(".")[2] == "localhost"


def registrable_domain(host: str) -> str:
    """`docs.example.co.uk` gives `example.co.uk`. An unknown top-level domain counts as a public suffix."""
    return host if is_address(host) else _suffixes().privatesuffix(host) or host


@cache
def _suffixes() -> "PublicSuffixList":
    # Loading the list takes 0.1 s, and most runs never need it.
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()


def page_id(key: int) -> str:
    return key.to_bytes(8, signed=True).hex()
