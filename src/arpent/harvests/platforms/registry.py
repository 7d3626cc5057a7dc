"""Which platform a site runs on, and so where its pages are listed."""

import re
from collections.abc import Callable

from arpent.core.responses import Response
from arpent.core.urls import origin_of, path_of
from arpent.harvests.models.manifests import Ask, Listing
from arpent.harvests.platforms import (
    algolia,
    antora,
    aws,
    confluence,
    docfx,
    docsify,
    docusaurus,
    flare,
    freshdesk,
    gitbook,
    intercom,
    llms,
    llms_full,
    mdbook,
    microsoft_learn,
    mintlify,
    mkdocs,
    openapi,
    rapidoc,
    read_the_docs,
    readme,
    redoc,
    scalar,
    sphinx,
    starlight,
    stoplight_elements,
    swagger_ui,
    vitepress,
    zendesk,
)
from arpent.harvests.platforms.listings import union
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.places import as_folder, link
from arpent.harvests.platforms.platform import Platform
from arpent.harvests.platforms.twins import twin_key
from arpent.html.links import REFRESH_TARGET

__all__ = [
    "Platform",
    "common_listing",
    "fallback_listing",
    "last_resort_listing",
    "reader_for",
    "recognise",
    "twin_key",
    "union",
]

# The first that matches gives the name: generators, then hosts, then viewers that any page may embed.
RECOGNISERS: tuple[Callable[[Markup], Platform | None], ...] = (
    aws.recognise,
    mkdocs.recognise,
    docusaurus.recognise,
    sphinx.recognise,
    vitepress.recognise,
    starlight.recognise,
    antora.recognise,
    mdbook.recognise,
    docsify.recognise,
    microsoft_learn.recognise,
    docfx.recognise,
    flare.recognise,
    gitbook.recognise,
    readme.recognise,
    mintlify.recognise,
    read_the_docs.recognise,
    zendesk.recognise,
    intercom.recognise,
    freshdesk.recognise,
    confluence.recognise,
    swagger_ui.recognise,
    redoc.recognise,
    scalar.recognise,
    stoplight_elements.recognise,
    rapidoc.recognise,
)

_HOST_SITEMAPS = ("sitemap.xml", "sitemap_index.xml", "sitemap-index.xml", "support/sitemap.xml")
_SCRIPTED_MOVE = re.compile(r"""\blocation(?:(?:\.href)?\s*+=|\.(?:replace|assign)\()\s*+["']([^"']++)["']\s*+(?!\+)""")
_ONE_STATEMENT = 300  # characters; a longer script moves its visitor only on some condition


def recognise(response: Response) -> Platform | None:
    """Tells the platform of a page, or of a refusal, whose address and headers may be enough."""
    return _recognise(Markup(response))


def common_listing(root: str, response: Response) -> Listing:
    """Lists what is tried on every root, whatever its platform."""
    page, root = Markup(response), as_folder(root)
    lists = (*llms.advertised(page), root + "llms.txt", origin_of(root) + "/llms.txt")
    refresh = REFRESH_TARGET.match(page.attribute('meta[http-equiv="refresh" i]', "content") or "")
    refresh = refresh or (_SCRIPTED_MOVE.search(page.code) if len(page.code) < _ONE_STATEMENT else None)
    onward = link(refresh[1], page.base) if refresh and page.is_short else None
    return union(
        Listing(
            asks=tuple(llms.ask(url, root) for url in lists),
            sitemaps=(*page.urls("link[rel=sitemap]"), root + "sitemap.xml"),
            roots=(onward,) if onward and onward != page.url else (),
        )
    )


def fallback_listing(root: str, response: Response) -> Listing:
    """Lists what is tried only when the platform's lists, the common ones and the links gave too little."""
    page, root = Markup(response), as_folder(root)
    host = origin_of(root) + "/"
    platform = _recognise(page)
    linked = (url for url in page.urls("a[href], link[href]") if origin_of(url) == page.origin)
    descriptions = (*page.urls("link[rel=service-desc]"), *filter(openapi.is_named_like_one, linked))
    anywhere = Listing(
        asks=(
            llms.ask(root + ".well-known/llms.txt", root),
            llms_full.ask(root + "llms-full.txt"),
            llms_full.ask(host + "llms-full.txt"),
            *map(openapi.ask, descriptions),
        ),
        sitemaps=tuple(host + name for name in _HOST_SITEMAPS),
    )
    return union(platform.fallback if platform else _unmarked(root, page), anywhere, openapi.blind_tries(root))


def last_resort_listing(response: Response) -> Listing:
    """Asks for the site's own search index, which comes last since it spends its owner's quota."""
    return algolia.listing(Markup(response))


def reader_for(url: str) -> Ask | None:
    """Gives the request for an address that is itself a manifest."""
    name = path_of(url).rpartition("/")[2]
    if name == "llms.txt":
        return llms.ask(url)
    if name == "llms-full.txt":
        return llms_full.ask(url)
    return openapi.ask(url) if openapi.is_data(url) or openapi.is_named_like_one(url) else None


def _recognise(page: Markup) -> Platform | None:
    found = [platform for recogniser in RECOGNISERS if (platform := recogniser(page))]
    if not found:
        return None
    return Platform(
        found[0].name,
        next((platform.root for platform in found if platform.root), None),
        union(*(platform.listing for platform in found)),
        union(*(platform.fallback for platform in found)),
        skipped=tuple(pattern for platform in found for pattern in platform.skipped),
        indexes=tuple(pattern for platform in found for pattern in platform.indexes),
        article_ids=tuple(pattern for platform in found for pattern in platform.article_ids),
    )


def _unmarked(root: str, page: Markup) -> Listing:
    """Asks for the lists of the main generators, on a site whose theme or whose firewall hides their marks."""
    manual = sphinx.manual_at(sphinx.NAME, root, page)
    asks = (
        mkdocs.ask(root),
        vitepress.ask(root),
        aws.ask(root + aws.CONTENTS, root),
        flare.ask(root),
        *mintlify.settings(root),
    )
    help_centre = zendesk.lists(origin_of(root)) if path_of(root) in ("/", "/hc/") else Listing()
    return union(manual.listing, manual.fallback, Listing(asks=asks), help_centre)
