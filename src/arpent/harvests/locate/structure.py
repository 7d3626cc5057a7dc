"""Tells documentation by how its pages are built, whatever the links to them say."""

import re
from collections.abc import Collection, Sequence
from enum import IntEnum

from arpent.core.urls import path_of, site_key
from arpent.harvests.locate.hints import is_company_page, is_elsewhere
from arpent.harvests.locate.page_summary import PageSummary
from arpent.harvests.locate.scope import is_file
from arpent.harvests.platforms.places import folder_of

CONTENTS = 3  # links; fewer are no table of contents
MIN_LOOSE_PAGES = 5  # in a folder that they share with others; fewer are no manual

_DATED_ADDRESS = re.compile(r"/(?:19|20)\d\d[-/](?:\d\d\b|[a-z])")


class Evidence(IntEnum):
    """How surely some pages are a manual."""

    NONE = 0
    UNSURE = 1  # a section with a menu of its own, and nothing else to go by
    LIKELY = 2  # enough where the vendor has no other documentation
    CLEAR = 3


def contents_of(page: PageSummary, menu: Collection[str]) -> list[str]:
    """Gives the pages that this one leads to on its site, less those that the home page's `menu` leads to too."""
    folder = folder_of(page.url)
    own_folder = folder if path_of(folder) != "/" else None
    return [
        url
        for url in page.links
        if site_key(url) == site_key(page.url) and url != page.url and path_of(url) != "/" and not is_file(url)
        if url not in menu or (own_folder and url.startswith(own_folder))
    ]


def is_documentation(page: PageSummary) -> bool:
    """Whether one page, seen alone, is built like a page of a manual."""
    has_sign = _has_reference(page) or (page.has_sequence and page.explains)
    return page.is_generated or (has_sign and _may_be_documentation(page))


def may_lead_to_documentation(page: PageSummary) -> bool:
    """Whether a page is a part of a manual, or may be its table of contents."""
    return is_documentation(page) or (_may_be_documentation(page) and (page.explains or page.is_mostly_links))


def is_whole_manual(page: PageSummary) -> bool:
    """Whether a manual stands on this one page."""
    return page.has_many_parts and is_documentation(page) and not is_company_page(page.url)


def weigh(hub: PageSummary, pages: Sequence[PageSummary], menu: Collection[str]) -> Evidence:
    """Judges a few of the pages that `hub` leads to, and what they share with it."""
    if _most([page.is_generated for page in pages]):
        return Evidence.CLEAR
    fitting = [page for page in pages if _may_be_documentation(page) and not is_company_page(page.url)]
    if 2 * len(fitting) <= len(pages):
        return Evidence.NONE
    contents = set(contents_of(hub, menu))
    shares_contents = _most([len(contents & page.links.keys()) >= CONTENTS for page in fitting])
    has_sequence = _most([page.has_sequence for page in fitting])
    has_reference = _most([_has_reference(page) for page in fitting])
    explains = _most([page.explains for page in fitting])
    has_own_frame = len(menu) >= CONTENTS and _most([page.links.keys().isdisjoint(menu) for page in fitting])
    is_listed = len(contents) >= CONTENTS
    # A portfolio is also a list of pages, each of which leads to the next.
    is_book = is_listed and has_sequence and (explains or has_own_frame)
    if is_book or (has_reference and (is_listed or has_sequence)):
        return Evidence.CLEAR
    is_linked_within = shares_contents or has_sequence or (is_listed and hub.is_manual)
    if ((is_listed or has_sequence) and explains) or (is_linked_within and has_own_frame):
        return Evidence.LIKELY
    return Evidence.UNSURE if is_linked_within or (is_listed and has_own_frame) else Evidence.NONE


def _may_be_documentation(page: PageSummary) -> bool:
    """A blog has code, and links to the next post, too."""
    is_post = page.is_dated or _DATED_ADDRESS.search(path_of(page.url))
    return not (page.sells or page.is_forum or is_post or is_elsewhere(page.url))


def _has_reference(page: PageSummary) -> bool:
    """On a site that sells, a page about a feature shows code too, and does not explain it."""
    return page.has_reference and (page.explains or not page.has_sales_links)


def _most(signs: Sequence[bool]) -> bool:
    return 2 * sum(signs) > len(signs)
