"""Pages that are another over again: a print version, a site's answer to any address, or links that never end."""

import re
from collections.abc import MutableMapping, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from arpent.core.spill_store import IN_MEMORY, SpillStore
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
        """Whether a page is that answer, which may echo the address, the time or the request's number."""
        if abs(document.words - self.sample.words) > _ECHOED_WORDS:
            return False
        ours, theirs = _words(self.sample.markdown), _words(document.markdown)
        differing = (ours ^ theirs) - _words(unquote(f"{self.sample.url} {document.url}"))
        return len(differing) <= len(ours) / 4 and all(re.search(r"\d", word) for word in differing)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", without_link_targets(text).lower()))


_DOUBLES_IN_A_ROW = 2
_THIN_IN_A_ROW = 8
_A_LIST = 3  # new links; a thin page with so many is a page of an index


class Traps:
    def __init__(self, spill: SpillStore = IN_MEMORY) -> None:
        # For an address: the fruitless pages that led to it.
        self._in_a_row: MutableMapping[str, int] = spill.mapping()

    def worth_following(self, url: str, links: Sequence[str], *, is_double: bool, is_thin: bool) -> list[str]:
        """Drops the links of a trap from those that the page is the first to give."""
        count = self._in_a_row.pop(url, 0) + 1
        if is_double:
            suspects, most = set(links), _DOUBLES_IN_A_ROW
        elif is_thin and len(links) < _A_LIST:
            suspects, most = {link for link in links if _shape(link) == _shape(url)}, _THIN_IN_A_ROW
        else:
            return list(links)
        if count >= most:
            return [link for link in links if link not in suspects]
        self._in_a_row.update(dict.fromkeys(suspects, count))
        return list(links)


def _shape(url: str) -> str:
    return re.sub(r"\d+", "0", url)
