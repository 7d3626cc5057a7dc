"""What is known of a site once its platform is recognised, and how such knowledge adds up."""

import re
from dataclasses import dataclass, field

from arpent.core.urls import site_key
from arpent.harvests.models.manifests import Listing
from arpent.harvests.platforms.twins import twin_key

# `en`, `en-us`, `zh-Hans`, `es-419`
LOCALE = r"[a-z]{2}(?:[-_](?:[A-Za-z]{2}|[Hh]an[st]|\d{3}))?"


@dataclass(frozen=True, slots=True)
class Platform:
    """Where a site lists its pages, and which addresses are none. The patterns are searched for in a whole URL."""

    name: str
    root: str | None = None  # with its final slash, and only when the page states it
    listing: Listing = field(default_factory=Listing)
    fallback: Listing = field(default_factory=Listing)  # worth asking only when `listing` gives too little
    skipped: tuple[str, ...] = ()
    indexes: tuple[str, ...] = ()
    article_ids: tuple[str, ...] = ()  # their groups name an article, whatever else its address holds

    def keeps(self, url: str) -> bool:
        """Says whether an address is documentation or a way to it, unlike forums, sign-in and search pages."""
        return not any(re.search(pattern, url) for pattern in self.skipped)

    def lists_only(self, url: str) -> bool:
        """Says whether a page's links are followed and its text is not saved."""
        return any(re.search(pattern, url) for pattern in self.indexes)

    def page_key(self, url: str) -> str:
        """Gives the key that all the addresses of one page share."""
        for pattern in self.article_ids:
            if found := re.search(pattern, url):
                return " ".join((site_key(url), *found.groups(""))).lower()
        return twin_key(url)


def at(root: str, pattern: str) -> str:
    """Makes a pattern for what comes straight after `root`, so that a deeper page of the same name is not caught."""
    return f"^{re.escape(root)}(?:{pattern})"
