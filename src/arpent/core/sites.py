"""A site as a user types it, and as it is stored."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from ada_url import URL

from arpent.core.errors import InputError
from arpent.core.messages import Message
from arpent.core.redaction import MASK, split_tokens
from arpent.core.urls import authority_of, host_of, is_address, normalise, origin_of, site_key

_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*)://", re.IGNORECASE)
_BROKEN_SCHEME = re.compile(r"h?t+ps?(?::/?(?![/\d])|[;:]?//)|mailto:", re.IGNORECASE)
_HOST = re.compile(r"[a-z0-9_][a-z0-9_-]{0,62}(?:\.[a-z0-9_][a-z0-9_-]{0,62})*\.?")


@dataclass(frozen=True, slots=True)
class TypedSite:
    url: str  # without its login and its tokens
    origins: tuple[str, ...]  # where the site may answer, likeliest first
    login: tuple[str, str] | None = None
    tokens: str = ""  # the parameters that held them, as a query
    typed_http: bool = False  # only then may secrets go over plain HTTP

    @property
    def key(self) -> str:
        return site_key(self.url)


@dataclass(frozen=True, slots=True)
class Site:
    id: int
    key: str
    url: str
    pages: int = 0
    crawled_at: str | None = None

    @property
    def claim(self) -> str:
        return f"site:{self.id}"

    @property
    def sync_claim(self) -> str:
        """The lease of a sync from Search Console, during which a crawl can run."""
        return f"sync:{self.id}"


def read_site(text: str) -> TypedSite:
    """Accept a domain or any URL of a site."""
    typed = text.strip()
    scheme = _SCHEME.match(typed)
    schemes = [scheme[1].lower()] if scheme else ["https", "http"]
    address = typed[scheme.end() :] if scheme else typed
    shown = repr(re.sub(r"^(\w+://)?.*@", rf"\1{MASK}@", typed, flags=re.DOTALL))  # a bad password may hold anything
    if schemes[0] not in ("http", "https"):
        raise InputError(
            Message(
                "{typed} is not a web address: it must start with https:// or http://, or with the domain.", typed=shown
            )
        )
    if not scheme and re.match(r"[^/]*:80(?:/|$)", address):
        schemes = ["http"]
    urls = [url for name in schemes if (url := normalise(f"{name}://{address}"))]
    if not urls or not _is_plausible(address, urls[0], has_scheme=bool(scheme)):
        raise InputError(
            Message("{typed} is not a site. Type a domain, such as example.com, or one of its URLs.", typed=shown)
        )
    origins = [origin_of(url) for url in urls]
    if "." in host_of(urls[0]) and not is_address(host_of(urls[0])):
        origins += [www_twin(url) for url in urls]
    parts = URL(f"{schemes[0]}://{address}")
    login = (unquote(parts.username), unquote(parts.password)) if parts.username or parts.password else None
    url, tokens = split_tokens(urls[0])
    return TypedSite(url, tuple(origins), login, tokens, typed_http=bool(scheme) and schemes == ["http"])


def www_twin(url: str) -> str:
    """The URL's origin, with `www.` added or taken away."""
    authority = authority_of(url)
    twin = authority.removeprefix("www.") if authority.startswith("www.") else f"www.{authority}"
    return f"{url.partition('://')[0]}://{twin}"


def _is_plausible(address: str, url: str, *, has_scheme: bool) -> bool:
    """Rules out what the URL standard takes for a host: `example,com`, `http//example.com`, a path, a mailbox."""
    authority, host = address.replace("\\", "/").partition("/")[0], host_of(url)
    broken = _BROKEN_SCHEME.match(address) or _BROKEN_SCHEME.match(url.partition("://")[2])
    is_mailbox = not has_scheme and "@" in authority and ":" not in authority.rpartition("@")[0]
    if broken or not authority or is_mailbox:
        return False
    return is_address(host) or (len(host) <= 253 and _HOST.fullmatch(host) is not None)
