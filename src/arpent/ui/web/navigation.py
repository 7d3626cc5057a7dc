"""A site's screens: an entry of the sidebar for each section, and a tab for each screen of a section."""

from typing import NamedTuple

from arpent.core.messages import Message
from arpent.ui.listings.listing import Section
from arpent.ui.listings.registry import LISTINGS


class Screen(NamedTuple):
    path: str  # after the site's own
    title: str


SECTION_TITLES: dict[str, str] = {
    Section.OVERVIEW: Message("Overview"),
    Section.PAGES: Message("Pages"),
    Section.LINKS: Message("Links"),
    Section.KEYWORDS: Message("Keywords"),
    Section.CHANGES: Message("Changes"),
    Section.PERFORMANCE: Message("Performance"),
}

# The screens that are not listings. These come before the listings of their section, and the next after.
_FIRST_SCREENS = [
    (Section.OVERVIEW, Screen("", Message("Overview"))),
    (Section.PAGES, Screen("/pages", Message("Pages"))),
    (Section.KEYWORDS, Screen("/keywords", Message("Keywords"))),
    (Section.CHANGES, Screen("/changes", Message("Changes"))),
]
_LAST_SCREENS = [
    (Section.OVERVIEW, Screen("/ignores", Message("Ignored issues"))),
    (Section.OVERVIEW, Screen("/reports", Message("Client report"))),
    (Section.KEYWORDS, Screen("/keywords/imports", Message("Imports"))),
]


def site_screens() -> dict[str, list[Screen]]:
    """Gives the screens of each section that has any."""
    listings = [(each.section, Screen(f"/{each.slug}", each.title)) for each in LISTINGS]
    placed = [*_FIRST_SCREENS, *listings, *_LAST_SCREENS]
    found = {section: [screen for place, screen in placed if place == section] for section in SECTION_TITLES}
    return {section: screens for section, screens in found.items() if screens}
