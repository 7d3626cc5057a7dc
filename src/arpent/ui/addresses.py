"""Addresses as the app and the report show them. Those that came from a site or a visitor are never trusted."""

import re
from urllib.parse import unquote

from arpent.core.messages import Message, rewrite
from arpent.core.text import cut_in_middle, one_line, without_controls
from arpent.core.urls import normalise, origin_of
from arpent.ui.i18n import Translator

_LOCAL = re.compile(r"/(?![/\\])[!-~]{0,4000}")
_DIRECTION = re.compile("[\u202a-\u202e\u2066-\u2069]")  # they would make an address read as another


def local(address: str, otherwise: str) -> str:
    """Keeps a path of this server. A browser takes `//host`, with a backslash or a tab too, for another site."""
    return address if _LOCAL.fullmatch(address) else otherwise


def web_address(url: str, base: str = "about:blank") -> str | None:
    """Resolves a link and keeps its fragment. None unless it is http or https."""
    found, fragment = normalise(url, base), url.partition("#")[2]
    return f"{found}#{fragment}" if found and fragment else found


def readable(url: str) -> str:
    return _DIRECTION.sub("", one_line(unquote(url)))


def short(_: Translator, site_url: str, text: str, length: int = 200) -> str:
    """Translates a text and cuts it, with the site's own URLs as paths. Its twins on `www.` or on HTTP stay whole."""
    origin, room = origin_of(site_url), length // 2 if " " in text else length

    def as_path(word: str) -> str:
        return cut_in_middle(readable(word.removeprefix(origin)) if word.startswith(f"{origin}/") else word, room)

    shortened = rewrite(text, lambda value: " ".join(map(as_path, value.split(" "))))
    whole = without_controls(_.message(shortened) if isinstance(shortened, Message) else shortened)
    return whole if len(whole) <= length else f"{whole[: length - 1].rstrip()}…"
