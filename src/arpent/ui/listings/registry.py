"""Every listing of a site, in the order of the app's tabs and of the workbook's sheets."""

from importlib import import_module

from arpent.ui.listings.listing import SiteListing

# Each of these modules of this package has a `LISTING`.
_MODULES = [
    "causes",
    "tree",
    "extractors",
    "links",
    "resources",
    "suggested_links",
    "suggested_redirects",
    "gap_subjects",
    "sitemap",
    "compare",
    "check",
    "speed",
    "clicks",
    "log_summary",
    "log_pages",
]

LISTINGS: list[SiteListing] = [import_module(f"{__package__}.{name}").LISTING for name in _MODULES]
