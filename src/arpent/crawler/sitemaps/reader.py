"""A sitemap read as it arrives, by its content: XML, RSS, Atom or plain text, gzipped or not."""

import codecs
import re
import zlib
from collections.abc import Callable, MutableMapping
from html import unescape
from html.entities import html5

from w3lib.encoding import html_to_unicode

from arpent.core import limits
from arpent.core.messages import Message
from arpent.core.spill_store import IN_MEMORY, SpillStore
from arpent.core.text import one_line
from arpent.core.urls import belongs_to_cdn, normalise, respell
from arpent.crawler.sitemaps.listings import FileListings
from arpent.crawler.sitemaps.scanner import ROOTS, XmlScanner
from arpent.crawler.sitemaps.strict import StrictCheck

USUAL_PATHS = (
    "/sitemap.xml",
    "/sitemap_index.xml",
    "/sitemap-index.xml",
    "/wp-sitemap.xml",
    "/sitemap.xml.gz",
    "/sitemap/sitemap.xml",
    "/sitemap.txt",
)

_START_BYTES = 32 * 1024  # room for a server's warnings and a licence before the first element
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_ROOT = re.compile(rf"<(?:[\w.-]+:)?(?:{'|'.join(ROOTS)})[\s/>]", re.IGNORECASE)
_HTML = re.compile(r"<!doctype\s+html|<html[\s>]", re.IGNORECASE)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_AMPERSAND = re.compile(r"&(?:amp;)+")
_REFERENCE = re.compile(r"&(?:(\w{2,31};)|#\d{1,7};|#x[0-9a-fA-F]{1,6};)")  # with its `;`, so `&copy=1` is none
_LISTED_LINE = re.compile(r"https?://|/[^\s/*]*(?:/\S*)?$", re.IGNORECASE)
_WHOLE = re.compile(r"\s*https?(?::|&#)", re.IGNORECASE)
_END_OF_ADDRESS = "</loc>"
_INFLATED_PART = 256 * 1024


class SitemapReader:
    """Feed it the body, then close it. It keeps the first `room` pages that `keeps` accepts.

    With `listings` it notes what else is said of them and what it forgave, and counts on once it is full.
    """

    def __init__(
        self,
        url: str,
        keeps: Callable[[str], bool],
        room: int,
        listings: FileListings | None = None,
        spill: SpillStore = IN_MEMORY,
    ) -> None:
        self.listings = listings
        self.pages: MutableMapping[str, None] = spill.mapping()
        self.children: dict[str, None] = {}
        self.is_sitemap = False
        self.fault = ""  # why the rest of the file was not read
        self.flaw = ""  # what it forgave
        self._strict = StrictCheck() if listings else None
        self._url, self._keeps, self._room = url, keeps, room
        self._start: bytes | None = b""
        self._sniffed: bytes | None = b""
        self._inflater: zlib._Decompress | None = None
        self._size = 0
        self._decode: Callable[[bytes], str] = bytes.decode
        self._xml: XmlScanner | None = None
        self._line = ""
        self._stopped = False
        self._entry: str | None = None  # the page of the open `<url>`, if it is kept

    @property
    def is_full(self) -> bool:
        return self._room <= 0

    @property
    def _wants_more(self) -> bool:
        return not self._stopped and (not self.is_full or (self.listings is not None and not self.listings.oversized))

    def feed(self, part: bytes) -> bool:
        """Whether more is wanted."""
        if self._sniffed is not None:
            part, self._sniffed = self._sniffed + part, None
            if len(part) < 2:
                self._sniffed = part
                return True
            if part.startswith(b"\x1f\x8b"):
                self._inflater = zlib.decompressobj(wbits=31)
        if self._inflater is None:
            self._take(part)
        else:
            self._inflate(self._inflater, part)
        return self._wants_more

    def close(self, *, cut: bool = False) -> None:
        """The last line of a body that was `cut` may be half an address."""
        if self._start is not None:
            self._begin()
        xml, self._xml = self._xml, None  # it calls back here, and that cycle would hold the crawl's frontier
        if self._strict and xml:
            self._strict.feed(b"", is_last=not (cut or self._stopped or self.is_full))
            self.flaw = self._strict.flaw or self.flaw
        if self._strict:
            self._strict.close()
        if cut or self._stopped or self.is_full:
            return
        whole = xml.whole if xml else self._inflater is None or self._inflater.eof
        if not whole:
            self.fault = Message("it breaks off before its end")
        elif xml is None:
            self._read_lines("\n")

    def _inflate(self, inflater: "zlib._Decompress", part: bytes) -> None:
        while self._wants_more:
            try:
                inflated = inflater.decompress(part, _INFLATED_PART)
            except zlib.error:
                self._stop(Message("its compression is damaged"))
                return
            self._take(inflated)
            part = inflater.unconsumed_tail
            if inflater.eof and inflater.unused_data.startswith(b"\x1f\x8b"):  # several gzip files, joined
                part = inflater.unused_data
                inflater = self._inflater = zlib.decompressobj(wbits=31)
            elif inflater.eof or not (part or inflated):
                return

    def _take(self, part: bytes) -> None:
        self._size += len(part)
        if self._strict:
            self._strict.feed(part)
        if self._size > limits.MANIFEST_BYTES:
            self._stop(Message("it is over {size} MiB", size=limits.MANIFEST_BYTES // limits.MIB))
        elif self._start is None:
            self._read(self._decode(part))
        else:
            self._start += part
            if len(self._start) >= _START_BYTES:
                self._begin()

    def _begin(self) -> None:
        start, self._start = self._start or b"", None
        encoding = html_to_unicode(None, start + b"  ")[0]  # it panics on a text that ends with `<meta`
        self._decode = codecs.getincrementaldecoder(encoding)("replace").decode
        text = self._decode(start).lstrip("\ufeff")
        masked = _COMMENT.sub(lambda comment: " " * len(comment[0]), text)
        root = _ROOT.search(masked)
        if _HTML.search(masked, 0, root.start() if root else len(masked)):
            self._stopped = True
        elif root:
            self.is_sitemap = True
            self._xml = XmlScanner(self._found, self._described if self.listings else None)
            self._read(text[root.start() :])
        else:
            self._read(text)

    def _read(self, text: str) -> None:
        if self.listings and self.is_full and self._xml:
            # Far quicker than reading on. `_line` keeps what may be the start of a tag that two parts share.
            text = (self._line or self._xml.rest) + text
            self.listings.entries += text.count(_END_OF_ADDRESS)
            self._line = text[1 - len(_END_OF_ADDRESS) :]
        elif self._xml is None:
            self._read_lines(text)
        else:
            self._xml.feed(_NOT_XML.sub("", text))

    def _read_lines(self, text: str) -> None:
        *lines, rest = (self._line + text).replace("\r", "\n").split("\n")
        self._line = rest[: limits.URL_LENGTH + 1]
        for line in lines:
            if _LISTED_LINE.match(line.strip()):
                self.is_sitemap = True
                self._found(line, child=False)

    def _address(self, text: str) -> str | None:
        text = _REFERENCE.sub(_character, _AMPERSAND.sub("&", text))
        return normalise(text.strip(), self._url) if text.strip() else None

    def _found(self, text: str, child: bool) -> None:
        url = self._address(text)
        if url is None or belongs_to_cdn(url):
            return
        if self.listings and not self.flaw and not _WHOLE.match(text):
            self.flaw = Message("{url} is not a whole address", url=one_line(text)[:100])
        if self.listings and not child:
            self.listings.entries += 1
        if child:
            self.children[url] = None
        elif self._keeps(url) and not self.is_full:
            self._room -= url not in self.pages
            self.pages[url] = None
            self._entry = url

    def _described(self, lastmod: str, alternates: list[tuple[str, str]]) -> None:
        if self.listings and self._entry and (lastmod or alternates):
            named = [(code, respell(url, self._entry)) for code, text in alternates if (url := self._address(text))]
            self.listings.note(self._entry, lastmod, named)
        self._entry = None

    def _stop(self, fault: str) -> None:
        if self._start is not None:
            self._begin()
        self._stopped, self.fault = True, fault


def _character(reference: re.Match[str]) -> str:
    return html5.get(reference[1], reference[0]) if reference[1] else unescape(reference[0])
