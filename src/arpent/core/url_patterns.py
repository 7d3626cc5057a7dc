"""The one syntax for naming some of a site's pages: `/blog/*`, `*?sort=*`, or a whole URL."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from arpent.core.errors import InputError
from arpent.core.limits import URL_LENGTH
from arpent.core.messages import Message, sentences
from arpent.core.text import one_line
from arpent.core.urls import normalise, origin_of, site_key

EVERY_PAGE = "*"

_REGEX_SIGN = re.compile(r"[\\^]|^[^?]*\||\*.*\||\|.*\*|\$$|/\.\*|\.\+|^[^?]*\[|\([^)]*$")
_SYNTAX = Message("Write a path in quotes with * for any text, such as '/blog/*' or '*?sort=*', or a page's whole URL.")


def read_pattern(text: str, site: str | None) -> str:
    """Gives the pattern as it is stored, over path and query. `site` is the key of the site that it is for, if any."""
    typed = one_line(text)
    if len(typed) > URL_LENGTH:
        raise InputError(Message("A pattern may have {most} characters at most.", most=URL_LENGTH))
    shown = repr(typed)
    if typed.lower().startswith(("http://", "https://")) and (url := normalise(typed)):
        if site in (None, site_key(url)):
            return url.removeprefix(origin_of(url))
        fault = Message("The pattern {typed} names another site than {site}.", typed=shown, site=site)
    elif not typed.startswith(("/", "*")) or "#" in typed:
        fault = Message("The pattern {typed} can match no page: it must start with / or *, and hold no #.", typed=shown)
    elif _REGEX_SIGN.search(typed):
        fault = Message("The pattern {typed} looks like a regular expression, which is not accepted.", typed=shown)
    else:
        return typed
    raise InputError(sentences(fault, _SYNTAX))


class UrlPattern:
    """Matches URLs by searching for its pieces in turn, so no pattern can take long."""

    def __init__(self, pattern: str) -> None:
        self._first, *self._rest = map(unquote, pattern.split("*"))

    def matches(self, url: str) -> bool:
        text = unquote(url[url.index("/", 8) :])
        if not self._rest:
            return text == self._first
        *middle, last = self._rest
        at, end = len(self._first), len(text) - len(last)
        if at > end or not (text.startswith(self._first) and text.endswith(last)):
            return False
        for piece in middle:
            at = text.find(piece, at, end)
            if at < 0:
                return False
            at += len(piece)
        return True


class UrlFilter:
    def __init__(self, include: Iterable[str], exclude: Iterable[str]) -> None:
        self._include, self._exclude = list(map(UrlPattern, include)), list(map(UrlPattern, exclude))

    def allows(self, url: str) -> bool:
        return (not self._include or self.includes(url)) and not self.excludes(url)

    def includes(self, url: str) -> bool:
        return any(pattern.matches(url) for pattern in self._include)

    def excludes(self, url: str) -> bool:
        return any(pattern.matches(url) for pattern in self._exclude)
