"""Antora: a sitemap at the site's root, which robots.txt seldom names."""

from arpent.harvests.models.manifests import Listing
from arpent.harvests.platforms.literals import literal_after
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.places import folders_above
from arpent.harvests.platforms.platform import Platform


def recognise(page: Markup) -> Platform | None:
    if not page.made_by("antora"):
        return None
    # The theme's folder, `_` by default, lies at the root.
    theme = page.attribute("script[data-ui-root-path]", "data-ui-root-path") or literal_after(
        r"\buiRootPath\s*=", page.code
    )
    root = page.folder_holding("_/(?:css|js)/") or (
        page.stated_root(f"{theme}/../") if isinstance(theme, str) else None
    )
    above = tuple(place + "sitemap.xml" for place in folders_above(page.url))
    return Platform(
        "antora",
        root,
        Listing(sitemaps=(root + "sitemap.xml",) if root else above),
        Listing(sitemaps=above),
        skipped=(r"/_(?:attachments|images)?/", r"/404\.html$"),
    )
