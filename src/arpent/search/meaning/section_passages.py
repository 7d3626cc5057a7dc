"""The passages of a section of documentation. What would cost time and tell nothing of its subject is left out."""

from collections import Counter
from collections.abc import Iterator, Sequence

from arpent.search.meaning.passages import Passage, cut, led_by
from arpent.search.plain_text import linked_share, plain_text

_CODE_LENGTH = 120  # characters kept of a block of code, which words find better than a model does
_HEADING_LENGTH = 70
_CONTENTS = 0.7  # the share of links from which a section is a table of contents
_COPIES = 2  # of one text that are embedded; a notice on every page says nothing of any
_SHORTEST_COPY = 100  # characters; a shorter text is mostly its headings


def pieces_of(markdown: str, is_history: bool) -> list[str]:
    """Cuts a section's body. Of release notes only the opening is kept, and of a table of contents nothing."""
    text = plain_text(markdown, _CODE_LENGTH)
    if linked_share(markdown, text) > _CONTENTS:
        return []
    return cut(text)[: 1 if is_history else None] or [""]


def lead_of(headings: Sequence[str]) -> str:
    """Gives the page's title and the section's own heading."""
    return ". ".join(each[:_HEADING_LENGTH] for each in dict.fromkeys((*headings[:1], *headings[-1:])))


def passages_of(source: int, lead: str, pieces: Sequence[str], seen: Counter[int]) -> Iterator[Passage]:
    """Gives the passages, but for text that `seen` has counted often in the product's earlier sections."""
    for part, piece in enumerate(pieces):
        if len(piece) >= _SHORTEST_COPY:
            seen[key := hash(piece)] += 1
            if seen[key] > _COPIES:
                continue
        yield Passage(source, part, led_by(lead, piece))
