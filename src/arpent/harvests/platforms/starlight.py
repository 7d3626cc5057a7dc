"""Starlight: Astro's index of sitemaps, when the site has one."""

from arpent.harvests.models.manifests import Listing
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.places import folder_of, folders_above
from arpent.harvests.platforms.platform import LOCALE, Platform, at


def recognise(page: Markup) -> Platform | None:
    if not page.made_by("starlight"):
        return None
    stated = page.urls("link[rel=sitemap]")
    root = page.folder_holding("_astro/") or (page.stated_root(folder_of(stated[0])) if stated else None)
    places = (root,) if root else folders_above(page.url)
    return Platform(
        "starlight",
        root,
        Listing(sitemaps=stated or tuple(place + "sitemap-index.xml" for place in places)),
        # The index names its sitemap by the configured host, which a copy of the site does not have.
        Listing(sitemaps=tuple(place + "sitemap-0.xml" for place in places)),
        skipped=(at(places[0], rf"(?:{LOCALE}/)?(?:blog(?:/|$)|404(?:/|\.html)?$)|pagefind/"),),
    )
