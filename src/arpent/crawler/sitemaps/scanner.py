"""The addresses in an XML sitemap or a feed, picked out tag by tag.

An XML parser is not used: even when asked to recover, it drops the rest of the file after a bare `<`, a stray end
tag or an unquoted attribute, often without a word. Here a fault costs one entry, and no entity is ever expanded.
"""

import re
from collections.abc import Callable

from arpent.core.limits import ALTERNATES, URL_LENGTH

ROOTS = ("urlset", "sitemapindex", "rss", "feed", "rdf")

_ADDRESS_IN = {"url": "loc", "sitemap": "loc", "item": "link", "entry": "link"}
_LONGEST = 4 * URL_LENGTH  # of a tag or an address, with its escapes and white space
_TOKEN = re.compile(rf"<(?:(!--|!\[CDATA\[)|(/?)((?:[\w.-]++:)?)([\w.-]++)([^<>]{{0,{_LONGEST}}}+)>)")
_CLOSERS = {"!--": "-->", "![CDATA[": "]]>"}
_ATTRIBUTE = re.compile(r"""\s(rel|hreflang|href)\s*=\s*(?:"([^"]*)|'([^']*)|(\S+))""")

Described = Callable[[str, list[tuple[str, str]]], None]  # given an entry's lastmod, and its hreflang codes and URLs


class XmlScanner:
    """Feed it the text from the root element on. `found` is given each address, and whether it is a sitemap's.

    `described` is called at the end of each `<url>`.
    """

    def __init__(self, found: Callable[[str, bool], None], described: Described | None = None) -> None:
        self.whole = False
        self._found = found
        self.rest = ""  # the start of a tag whose end is still to come
        self._closer = ""  # of the comment or CDATA section that is open
        self._prefix = self._entry = ""
        self._extension = ""  # the open element whose addresses are not the entry's own
        self._text: str | None = None
        self._described = described
        self._in_lastmod = False
        self._lastmod = ""
        self._alternates: list[tuple[str, str]] = []

    def feed(self, text: str) -> None:
        text, at = self.rest + text, 0
        while True:
            if self._closer:
                end = text.find(self._closer, at)
                stop = end if end >= 0 else max(at, len(text) - 2)
                if self._closer == "]]>":
                    self._take(text[at:stop])
                if end < 0:
                    break
                at, self._closer = end + 3, ""
            token = _TOKEN.search(text, at)
            if token is None:
                unfinished = text.rfind("<", max(at, len(text) - _LONGEST))
                stop = unfinished if unfinished >= 0 else len(text)
                self._take(text[at:stop])
                break
            self._take(text[at : token.start()])
            at = token.end()
            opener, slash, prefix, name, attributes = token.groups()
            if opener:
                self._closer = _CLOSERS[opener]
                continue
            if self._in_lastmod:
                self._lastmod, self._in_lastmod = self._text or "", False
            elif self._text is not None and len(self._text) <= _LONGEST:
                self._found(self._text, self._entry == "sitemap")
            self._text = None
            if slash:
                self._end(prefix, name.lower())
            else:
                self._start(prefix, name.lower(), attributes)
        self.rest = text[stop:]

    def _take(self, text: str) -> None:
        if self._text is not None and len(self._text) <= _LONGEST:
            self._text += text

    def _start(self, prefix: str, name: str, attributes: str) -> None:
        empty = attributes.endswith("/")
        if name in ROOTS:
            self.whole = empty
        elif self._extension:
            return
        elif name in _ADDRESS_IN and (not self._entry or (prefix, name) == (self._prefix, self._entry)):
            self._end_entry()
            self._prefix, self._entry, self.whole = prefix, "" if empty else name, False
        elif prefix == self._prefix and name == _ADDRESS_IN.get(self._entry):
            if self._entry == "entry":
                self._atom_link(attributes)
            elif not empty:
                self._text = ""
        elif self._described and self._entry == "url" and name == "link":
            self._alternate(attributes)
        elif self._described and self._entry == "url" and (prefix, name) == (self._prefix, "lastmod") and not empty:
            self._text, self._in_lastmod = "", True
        elif self._entry and not empty and name != "link":
            is_extension = prefix != self._prefix or "xmlns=" in attributes or name == "source"
            self._extension = prefix + name if is_extension else ""

    def _end(self, prefix: str, name: str) -> None:
        if prefix + name == self._extension:
            self._extension = ""
        elif name in ROOTS or (prefix, name) == (self._prefix, self._entry):
            self._end_entry()
            self._entry = self._extension = ""
            self.whole = name in ROOTS

    def _end_entry(self) -> None:
        if self._described and self._entry == "url":
            self._described(self._lastmod, self._alternates)
            self._lastmod, self._alternates = "", []

    def _alternate(self, attributes: str) -> None:
        values = _values(attributes.removesuffix("/"))
        if values.get("rel") == "alternate" and values.get("hreflang") and len(self._alternates) < ALTERNATES:
            self._alternates.append((values["hreflang"], values.get("href", "")))

    def _atom_link(self, attributes: str) -> None:
        values = _values(attributes)
        if values.get("rel", "alternate") == "alternate":
            self._found(values.get("href", ""), False)
            self._extension = "links"  # the entry's further ones are its translations and other formats


def _values(attributes: str) -> dict[str, str]:
    return {name: "".join(forms) for name, *forms in _ATTRIBUTE.findall(attributes)}
