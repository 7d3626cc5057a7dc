"""Pages that are another page over again: a print version, or what a site serves for any address."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from arpent.harvests.models.documents import Document, without_link_targets
from arpent.harvests.platforms.twins import twin_key

_PRINT = re.compile(
    r"(?<=[^/])[-_./]_?print(?:able|view)?(?=\.html?$|/|$)|[?&](?:print\w*(?:=[^&]*)?|\w+=print\w*)(?=&|$)",
    re.IGNORECASE,
)
_HEADING = re.compile(r"^# (.+)", re.MULTILINE)
_ECHOED_WORDS = 20


def print_identity(document: Document) -> tuple[str, str, str]:
    """What a page shares with its print version. The heading keeps a page about `print` apart from its parent."""
    scheme, _, rest = document.url.partition("://")
    host, slash, path = rest.partition("/")
    address = f"{scheme}://{host}/{_PRINT.sub('', f'.{slash}{path}')[1:].lstrip('/')}"
    heading = _HEADING.search(document.markdown)
    # `a.html` and `a/` may be two pages with one heading.
    kind = "file" if re.search(r"(?<!/index)\.html?(?:\?|$)", address) else "folder"
    return twin_key(address), kind, heading[1] if heading else document.title


@dataclass(frozen=True, slots=True)
class MissingPage:
    """What a site answers with 200 for an address that cannot exist."""

    sample: Document

    def is_like(self, document: Document) -> bool:
        """It may echo the address, the time or the request's number."""
        if abs(document.words - self.sample.words) > _ECHOED_WORDS:
            return False
        ours, theirs = _words(self.sample.markdown), _words(document.markdown)
        differing = (ours ^ theirs) - _words(unquote(f"{self.sample.url} {document.url}"))
        return len(differing) <= len(ours) / 4 and all(re.search(r"\d", word) for word in differing)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", without_link_targets(text).lower()))
