"""Docusaurus: the sitemap under the site's base address, which also lists the blog and the tags."""

from arpent.harvests.models.manifests import Listing
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.places import folders_above
from arpent.harvests.platforms.platform import LOCALE, Platform, at

_NOT_PAGES = rf"(?:{LOCALE}/)?(?:blog(?:[/?]|\.html|$)|(?:search|404|markdown-page)(?:/|\.html)?(?:\?|$)|__docusaurus)"
_TAGS = rf"(?:{LOCALE}/)?(?:docs/)?(?:(?:next|v?\d[^/]*)/)?tags(?:/[^/]+)?(?:/|\.html)?$"


def recognise(page: Markup) -> Platform | None:
    marks = 'meta[name="docusaurus_locale"], meta[name="docusaurus_tag"], div#__docusaurus'
    if not (page.made_by("docusaurus") or page.has(marks)):
        return None
    root = page.folder_holding(r"assets/(?:js/(?:runtime~)?main|css/styles)\.")
    places = (root,) if root else folders_above(page.url)
    # Without a stated base, `/docs/search` could be the search page or a page about searching.
    base = root or page.origin + "/"
    return Platform(
        "docusaurus",
        root,
        Listing(sitemaps=tuple(place + "sitemap.xml" for place in places)),
        skipped=(at(base, _NOT_PAGES),),
        indexes=(at(base, _TAGS),),
    )
