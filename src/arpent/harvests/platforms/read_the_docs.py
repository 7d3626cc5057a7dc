"""Read the Docs: its sitemap lists versions, so the pages come from the generator's own lists."""

from dataclasses import replace

from arpent.harvests.models.manifests import Listing
from arpent.harvests.platforms import mkdocs, sphinx
from arpent.harvests.platforms.listings import union
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.platform import Platform, at

NAME = "readthedocs"


def recognise(page: Markup) -> Platform | None:
    version = page.headers.get("x-rtd-version") or page.meta("readthedocs-version-slug")
    if not version and "x-rtd-project" not in page.headers:
        return None
    before, found, _ = page.path.partition(f"/{version}/")
    root = page.origin + before + found if found else None
    platform = sphinx.manual_at(NAME, root or page.origin + "/", page)
    return replace(
        platform,
        root=root,
        fallback=union(platform.fallback, Listing(asks=(mkdocs.ask(root or page.origin + "/"),))),
        skipped=(*platform.skipped, at(page.origin, "/_/")),
    )
