"""The images, styles, scripts, fonts, media and frames that a page loads."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from turbohtml import Element

from arpent.core import limits
from arpent.core.references import ResourceKind
from arpent.html.elements import Elements, attribute
from arpent.html.links import Resolver, short_text
from arpent.html.regions import CONTENT, Region

_SOURCES = ("src", "data-src", "data-lazy-src", "data-original")
_SOURCE_SETS = ("srcset", "data-srcset", "data-lazy-srcset")
# An address may hold commas, but cannot end with one. What follows it, up to a comma, describes it.
_CANDIDATE = re.compile(r"[\s,]*+(\S*[^\s,])(?:,|\s[^,]*+|$)")
_NO_ADDRESS = re.compile(r"^(?:#|data:|holder\.js/)|[{}<>]")  # such as a slot that a template fills
_SCRIPT_TYPE = re.compile(r"|module|.*(?:java|ecma)script.*")
_PIXELS = re.compile(r"\s*([0-9]{1,5})(?:px)?\s*")


class Use(NamedTuple):
    """A page's use of a resource."""

    url: str
    kind: str  # a `ResourceKind`
    alt: str | None = None
    width: int = 0  # of the box that its tag gives it, when the browser has no other file to choose
    height: int = 0


class Resources(NamedTuple):
    by_region: Mapping[Region, Sequence[Use]] = {}
    is_cut: bool = False  # the page has more than are read


_PRELOADED = {
    "image": ResourceKind.IMAGE,
    "style": ResourceKind.STYLE,
    "script": ResourceKind.SCRIPT,
    "font": ResourceKind.FONT,
}
_HEAD = Region(-1, CONTENT.position)  # styles and scripts come with the template, wherever they stand


def read_resources(elements: Elements, resolver: Resolver, regions: Mapping[Element, Region]) -> Resources:
    """Gives each resource once, where it is first used."""
    found: dict[Region, list[Use]] = {}
    seen = {resolver.page, ""}
    for region, use in _uses(elements, regions):
        address = use.url.strip()
        if address and not _NO_ADDRESS.search(address) and (url := resolver.url(address.partition("#")[0])) not in seen:
            if len(seen) - 2 == limits.RESOURCES_PER_PAGE:
                return Resources(found, is_cut=True)
            seen.add(url)
            found.setdefault(region, []).append(Use(url, use.kind, use.alt, use.width, use.height))
    return Resources(found)


def _uses(elements: Elements, regions: Mapping[Element, Region]) -> Iterator[tuple[Region, Use]]:
    """Gives the addresses as they are written. Images come late, since a page may have more than are read."""
    preloaded = []
    for node in elements.named("link"):
        rel = attribute(node, "rel").lower().split()
        if "stylesheet" in rel or "modulepreload" in rel:
            yield (
                _HEAD,
                Use(attribute(node, "href"), ResourceKind.STYLE if "stylesheet" in rel else ResourceKind.SCRIPT),
            )
        elif "preload" in rel and (kind := _PRELOADED.get(attribute(node, "as").lower())):
            use = Use(attribute(node, "href"), kind)
            if kind is ResourceKind.IMAGE:
                preloaded.append((CONTENT, use))  # its own tag says more of it
            else:
                yield _HEAD, use
    for node in elements.named("script"):
        if (address := node.attr("src")) and _SCRIPT_TYPE.fullmatch(attribute(node, "type").strip().lower()):
            yield _HEAD, Use(address, ResourceKind.SCRIPT)
    for node in elements.all_named(("iframe", "video", "audio", "track", "embed", "object")):
        kind = ResourceKind.FRAME if node.tag == "iframe" else ResourceKind.MEDIA
        yield from ((CONTENT, Use(attribute(node, name), kind)) for name in ("src", "data-src", "data"))
        yield CONTENT, Use(attribute(node, "poster"), ResourceKind.IMAGE)
    for node in elements.named("img") + elements.select('input[type="image" i]'):
        yield from ((regions.get(node, CONTENT), use) for use in _images(node))
    for node in elements.named("noscript"):  # where a page that loads its images late names them for crawlers
        if "<img" in (markup := node.text):
            yield from ((CONTENT, use) for image in Elements(markup).named("img") for use in _images(image))
    for node in elements.named("source"):
        yield from _sources(node, regions)
    yield from preloaded


def _images(node: Element) -> list[Use]:
    alt = (text := node.attr("alt")) and short_text(text)
    sources, candidates = [address for name in _SOURCES if (address := node.attr(name))], _candidates(node)
    is_only_choice = not candidates and not (isinstance(node.parent, Element) and node.parent.tag == "picture")
    box = (_pixels(node, "width"), _pixels(node, "height")) if is_only_choice else (0, 0)
    return [Use(address, ResourceKind.IMAGE, alt, *box) for address in sources + candidates]


def _sources(node: Element, regions: Mapping[Element, Region]) -> Iterator[tuple[Region, Use]]:
    parent = node.parent
    if isinstance(parent, Element) and parent.tag in ("video", "audio"):
        yield CONTENT, Use(attribute(node, "src") or attribute(node, "data-src"), ResourceKind.MEDIA)
    elif isinstance(parent, Element) and parent.tag == "picture" and (image := parent.select_one("img")):
        alt = (text := image.attr("alt")) and short_text(text)
        yield from (
            (regions.get(image, CONTENT), Use(address, ResourceKind.IMAGE, alt)) for address in _candidates(node)
        )


def _candidates(node: Element) -> list[str]:
    return [url for name in _SOURCE_SETS if (text := node.attr(name)) for url in _CANDIDATE.findall(text.strip(", "))]


def _pixels(node: Element, name: str) -> int:
    found = _PIXELS.fullmatch(attribute(node, name))
    return int(found[1]) if found else 0
