"""What the map shows beyond each target: pages that compete, and the clicks of each page."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping

from arpent.keywords.mapping.inventory import Inventory
from arpent.keywords.models.keywords import MappedKeyword
from arpent.keywords.models.results import CompetingPage

_MIN_IMPRESSIONS = 10
_MIN_PERCENT = 10
_DOMINANT_PERCENT = 80


def competing_pages(keyword: MappedKeyword) -> list[CompetingPage]:
    """Gives the pages that share a keyword's impressions, if two or more do."""
    shares = [(page, page.impressions or 0) for page in keyword.pages]
    total = sum(share for _, share in shares)
    if any(100 * share > _DOMINANT_PERCENT * total for _, share in shares):
        return []
    found = []
    for page, count in shares:
        if count >= _MIN_IMPRESSIONS and 100 * count >= _MIN_PERCENT * total:
            figures = round(100 * count / total, 1), page.clicks, count, page.position, page.as_of
            found.append(CompetingPage(keyword.keyword, page.url, page.url == keyword.target_url, *figures))
    return found if len(found) > 1 else []


class PageClicks:
    """The clicks of each page that ranks, under the inventory's URL when it has the page."""

    def __init__(self) -> None:
        self._clicks: dict[str, int] = {}

    def add(self, keywords: Iterable[MappedKeyword]) -> None:
        for keyword in keywords:
            for page in keyword.pages:
                self._clicks[page.url] = self._clicks.get(page.url, 0) + (page.clicks or 0)

    def with_export(
        self, exported: Mapping[str, int], inventory: Inventory, newer: Container[str] = ()
    ) -> Mapping[str, int]:
        """Lays an export of pages over the sums. Both count the same clicks and may omit some, so the larger wins.

        The export always wins for the URLs in `newer`, which it gave after any pairs were imported.
        """
        by_page: Counter[str] = Counter()
        for url, clicks in exported.items():
            page = inventory.find_seen(url)
            known_as = page.url if page else url
            by_page[known_as] += clicks
            if url in newer:
                self._clicks[known_as] = 0
        for url, clicks in by_page.items():
            self._clicks[url] = max(clicks, self._clicks.get(url, 0))
        return self._clicks
