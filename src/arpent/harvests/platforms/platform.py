"""What is known of a site once its platform is recognised, and how such knowledge adds up."""

import re
from dataclasses import dataclass, field

from arpent.core.urls import site_key
from arpent.harvests.models.manifests import Ask, ListedPage, Listing
from arpent.harvests.platforms.twins import twin_key

# `en`, `en-us`, `zh-Hans`, `es-419`
LOCALE = r"[a-z]{2}(?:[-_](?:[A-Za-z]{2}|[Hh]an[st]|\d{3}))?"


@dataclass(frozen=True, slots=True)
class Platform:
    """The patterns are searched for in a whole URL."""

    name: str
    root: str | None = None  # with its final slash, and only when the page states it
    listing: Listing = field(default_factory=Listing)
    fallback: Listing = field(default_factory=Listing)  # worth asking only when `listing` gives too little
    skipped: tuple[str, ...] = ()
    indexes: tuple[str, ...] = ()
    article_ids: tuple[str, ...] = ()  # their groups name an article, whatever else its address holds

    def keeps(self, url: str) -> bool:
        """False for what is neither documentation nor a way to it: forums, sign-in, search, print versions."""
        return not any(re.search(pattern, url) for pattern in self.skipped)

    def lists_only(self, url: str) -> bool:
        """True for a page whose links are followed and whose text is not saved."""
        return any(re.search(pattern, url) for pattern in self.indexes)

    def page_key(self, url: str) -> str:
        """What all the addresses of one page share."""
        for pattern in self.article_ids:
            if found := re.search(pattern, url):
                return " ".join((site_key(url), *found.groups(""))).lower()
        return twin_key(url)


def at(root: str, pattern: str) -> str:
    """A pattern for what comes straight after `root`, so that a deeper page of the same name is not caught."""
    return f"^{re.escape(root)}(?:{pattern})"


def union(*listings: Listing) -> Listing:
    """Each page, request and place once. The first to name it wins."""
    pages: dict[str, ListedPage] = {}
    asks: dict[tuple[str, bytes | None], Ask] = {}
    for listing in listings:
        for page in listing.pages:
            if page.url not in pages or (pages[page.url].guessed and not page.guessed):
                pages[page.url] = page
        for ask in listing.asks:
            asks.setdefault((ask.url, ask.body), ask)
    return Listing(
        pages=tuple(pages.values()),
        asks=tuple(asks.values()),
        sitemaps=tuple(dict.fromkeys(url for listing in listings for url in listing.sitemaps)),
        descriptions=tuple(dict.fromkeys(found for listing in listings for found in listing.descriptions)),
        roots=tuple(dict.fromkeys(url for listing in listings for url in listing.roots)),
        warning=" ".join(dict.fromkeys(listing.warning for listing in listings if listing.warning)),
    )
