"""Addresses as the app shows and follows them. Those that came from a site or a visitor are never trusted."""

import re
from urllib.parse import unquote

from arpent.core.sites import Site
from arpent.core.text import one_line
from arpent.core.urls import normalise, origin_of

_LOCAL = re.compile(r"/(?![/\\])[!-~]{0,4000}")
_DIRECTION = re.compile("[\u202a-\u202e\u2066-\u2069]")  # they would make an address read as another


def local(address: str, otherwise: str) -> str:
    """A browser takes `//host`, and the same with a backslash or a tab, for another site."""
    return address if _LOCAL.fullmatch(address) else otherwise


def web_address(url: str, base: str = "about:blank") -> str | None:
    """With its fragment. None unless it is http or https."""
    found, fragment = normalise(url, base), url.partition("#")[2]
    return f"{found}#{fragment}" if found and fragment else found


def readable(url: str) -> str:
    return _DIRECTION.sub("", one_line(unquote(url)))


def short(text: str, site: Site, length: int = 200) -> str:
    """The site's own URLs as paths, with their accents. Its twins on `www.` or on plain HTTP stay whole."""
    home = f"{origin_of(site.url)}/"
    words = (readable(word.removeprefix(home[:-1])) if word.startswith(home) else word for word in text.split(" "))
    whole = " ".join(words)
    return whole if len(whole) <= length else f"{whole[: length - 1]}…"
