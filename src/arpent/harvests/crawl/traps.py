"""Links that never end: a page served again under each relative link, or one empty month after another."""

import re
from collections.abc import MutableMapping, Sequence

from arpent.core.spill_store import IN_MEMORY, SpillStore

_DOUBLES_IN_A_ROW = 2
_THIN_IN_A_ROW = 8
_A_LIST = 3  # new links; a thin page with so many is a page of an index


class Traps:
    def __init__(self, spill: SpillStore = IN_MEMORY) -> None:
        # For an address: the fruitless pages that led to it.
        self._in_a_row: MutableMapping[str, int] = spill.mapping()

    def worth_following(self, url: str, links: Sequence[str], *, is_double: bool, is_thin: bool) -> list[str]:
        """Of the links that the page is the first to give."""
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
