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
    Section.SIGNALS: Message("Signals"),
}

# The screens that are not listings. Each comes before the listings of its section.
_OWN_SCREENS = [
    (Section.OVERVIEW, Screen("", Message("Overview"))),
    (Section.PAGES, Screen("/pages", Message("Pages"))),
    (Section.KEYWORDS, Screen("/keywords", Message("Keywords"))),
    (Section.CHANGES, Screen("/changes", Message("Changes"))),
]


def site_screens() -> dict[str, list[Screen]]:
    """Gives the screens of each section that has any."""
    placed = [*_OWN_SCREENS, *((each.section, Screen(f"/{each.slug}", each.title)) for each in LISTINGS)]
    placed.append((Section.OVERVIEW, Screen("/reports", Message("Client report"))))
    found = {section: [screen for place, screen in placed if place == section] for section in SECTION_TITLES}
    return {section: screens for section, screens in found.items() if screens}
