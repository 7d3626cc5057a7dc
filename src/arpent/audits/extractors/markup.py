"""Faults in a page's markup: its viewport, links, images and resources."""

import re

from turbohtml import Element

from arpent.audits.extractors.extractor import FetchedPage, each_once, extractor
from arpent.core import limits
from arpent.core.messages import Message
from arpent.core.responses import Response
from arpent.core.urls import normalise
from arpent.html.elements import Elements, attribute

_LOADED = ("img", "script", "iframe", "source", "video", "audio", "embed")
_PLAIN_HTTP = re.compile(r"(?:^|,)\s*(http://(?!localhost[:/]|127\.|\[::1\])[^\s,]+)", re.IGNORECASE)


@extractor(Message("Viewport for phones"), usual=True)
def has_viewport(page: FetchedPage) -> bool:
    return "viewport" in page.metas


@extractor(Message("Links with no text"), usual=())
def unnamed_links(page: FetchedPage) -> tuple[str, ...]:
    return page.links.unnamed


@extractor(Message("Images with no alt"), usual=())
def images_without_alt(page: FetchedPage) -> tuple[str, ...]:
    bare = filter(_needs_alt, page.elements.select("img:not([alt])"))
    return each_once([attribute(node, "data-src") or attribute(node, "src") or "<img>" for node in bare])


@extractor(Message("Loaded over HTTP"), usual=())
def insecure_resources(page: FetchedPage) -> tuple[str, ...]:
    elements, response = page.elements, page.response
    if not response.final_url.startswith("https:"):
        return ()
    loaded = elements.all_named(_LOADED)
    links = elements.named("link")
    addresses = [attribute(node, name) for node in loaded for name in ("src", "srcset", "poster")]
    addresses += [attribute(node, "href") for node in links if "stylesheet" in attribute(node, "rel").lower()]
    addresses += [attribute(node, "data") for node in elements.named("object")]
    plain = [url for address in addresses if "p://" in address.lower() for url in _PLAIN_HTTP.findall(address)]
    return each_once(plain) if plain and not _upgrades(elements, response) else ()


@extractor(None, usual=())
def images_without_size(page: FetchedPage) -> tuple[str, ...]:
    """Gives those that nothing in the markup sizes. One with a class or a style may be sized by it."""
    images = page.elements.select("img[src]:not([width], [height], [style], [class], [id])")
    addresses = dict.fromkeys(attribute(node, "src").strip() for node in images[: limits.RESOURCES_PER_PAGE])
    return each_once([url for address in addresses if address and (url := normalise(address, page.base))])


def _needs_alt(image: Element) -> bool:
    is_decoration = image.attr("role") in ("presentation", "none") or image.attr("aria-hidden") == "true"
    is_counter = image.attr("width") in ("0", "1") or image.attr("height") in ("0", "1")
    # With no address, it is a slot that a script fills.
    return not (is_decoration or is_counter) and any(image.attr(name) for name in ("src", "data-src", "srcset"))


def _upgrades(elements: Elements, response: Response) -> bool:
    metas = [attribute(meta, "content") for meta in elements.named("meta") if "http-equiv" in meta.attrs]
    return (
        "upgrade-insecure-requests" in " ".join([response.headers.get("content-security-policy", ""), *metas]).lower()
    )
