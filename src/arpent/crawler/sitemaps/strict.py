"""What a strict reader of XML would refuse in a sitemap that arpent reads all the same."""

from xml.parsers import expat

from arpent.core.messages import Message

_LONGEST_TOKEN = 1_000_000  # bytes; expat holds an unfinished one, and reads it again with each part
_MOST_OPEN_TAGS = 100_000
_UTF_8 = ("utf-8", "utf8", "us-ascii")
_PROTOCOL = ("sitemaps.org/schemas/sitemap/", "google.com/schemas/sitemap/")


class StrictCheck:
    """Feed it the file's bytes. It keeps the first flaw, expands no entity, and builds no tree."""

    def __init__(self) -> None:
        self.flaw = ""
        self._size = self._open = 0
        self._parser: expat.XMLParserType | None
        self._parser = parser = expat.ParserCreate(namespace_separator=" ")
        parser.XmlDeclHandler = self._declared
        parser.StartElementHandler = self._root
        parser.EntityDeclHandler = self._entity

    def feed(self, part: bytes, *, is_last: bool = False) -> None:
        if (parser := self._parser) is None:
            return
        self._size += len(part)
        self._open += part.count(b"<") - 2 * part.count(b"</") - part.count(b"/>") - part.count(b"<!")
        try:
            parser.Parse(part, is_last)
        except expat.ExpatError as error:
            reason = expat.ErrorString(error.code)
            self.flaw = self.flaw or Message("line {line}: {reason}", line=str(error.lineno), reason=reason)
        except (ValueError, LookupError):  # an encoding that expat lacks, or an entity
            self.flaw = self.flaw or Message("it is not in UTF-8")
        is_too_much = self._size - parser.CurrentByteIndex > _LONGEST_TOKEN + len(part) or self._open > _MOST_OPEN_TAGS
        if self.flaw or is_last or is_too_much:
            self.close()

    def close(self) -> None:
        self._parser = None

    def _declared(self, version: str, encoding: str | None, standalone: int) -> None:
        if encoding and encoding.lower() not in _UTF_8:
            self.flaw = Message("it is not in UTF-8")

    def _root(self, name: str, attributes: object) -> None:
        namespace, _, tag = name.rpartition(" ")
        if tag in ("urlset", "sitemapindex") and not any(known in namespace for known in _PROTOCOL):
            self.flaw = self.flaw or Message("it lacks the protocol's namespace")
        if self._parser:
            self._parser.StartElementHandler = None

    def _entity(self, *_: object) -> None:
        self.flaw = Message("it declares an entity")
        raise ValueError
