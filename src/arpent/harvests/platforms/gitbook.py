"""GitBook: an index of sitemaps at the site's root, one sitemap for each section, and an index of its own."""

from arpent.core.responses import Response
from arpent.core.urls import host_of
from arpent.harvests.models.manifests import Ask, Listing
from arpent.harvests.platforms.listings import pages_at, unreadable
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.places import folders_above
from arpent.harvests.platforms.platform import Platform
from arpent.harvests.platforms.values import dig, json_in, list_in

NAME = "gitbook"


def recognise(page: Markup) -> Platform | None:
    routed = "x-gitbook-route-site" in page.headers or "x-gitbook-route-type" in page.headers
    if not (routed or page.made_by("gitbook")):
        return None
    places = folders_above(page.url)
    # On GitBook's own domain, the first folder is the site.
    root = places[1] if host_of(page.url).endswith(".gitbook.io") and len(places) > 1 else None
    places = places[1:] if root else places
    listing = Listing(
        asks=tuple(Ask(NAME, place + "~gitbook/site-index", _read) for place in places[:2]),
        sitemaps=tuple(place + name for name in ("sitemap.xml", "sitemap-pages.xml") for place in places),
    )
    return Platform(NAME, root, listing, skipped=(r"/~(?:gitbook)?/", r"[?&](?:ask|q)="))


def _read(response: Response) -> Listing:
    entries = list_in(json_in(response.body), "pages")
    pages = pages_at(response.final_url, ((dig(entry, "pathname") or None, dig(entry, "title")) for entry in entries))
    return Listing(pages) if pages else unreadable(response)
