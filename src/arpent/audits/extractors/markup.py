"""Faults in a page's markup: its viewport, links, images, resources and JSON-LD."""

import json
import re

from turbohtml import Element

from arpent.audits.extractors.extractor import FetchedPage, extractor
from arpent.core import limits
from arpent.core.messages import Message
from arpent.core.responses import Response
from arpent.core.text import one_line
from arpent.html.elements import Elements, attribute

_LOADED = ("img", "script", "iframe", "source", "video", "audio", "embed")
_PLAIN_HTTP = re.compile(r"(?:^|,)\s*(http://(?!localhost[:/]|127\.|\[::1\])[^\s,]+)", re.IGNORECASE)
_WRAPPING = re.compile(r"\A(?:/\*|//)?\s*(?:<!\[CDATA\[|<!--)(?:\s*\*/)?")
_UNWRAPPING = re.compile(r"(?:/\*|//)? ?(?:\]\]>|-->) ?(?:\*/)?\Z")
_ADDRESS_LENGTH = 200  # of an image that is written out as data


@extractor(Message("Viewport for phones"), usual=True)
def has_viewport(page: FetchedPage) -> bool:
    return "viewport" in page.metas


@extractor(Message("Links with no text"), usual=())
def unnamed_links(page: FetchedPage) -> tuple[str, ...]:
    return page.links.unnamed


@extractor(Message("Images with no alt"), usual=())
def images_without_alt(page: FetchedPage) -> tuple[str, ...]:
    bare = filter(_needs_alt, page.elements.select("img:not([alt])"))
    return _each_once([attribute(node, "data-src") or attribute(node, "src") or "<img>" for node in bare])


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
    return _each_once(plain) if plain and not _upgrades(elements, response) else ()


@extractor(Message("Fault in JSON-LD"), usual="")
def json_ld_fault(page: FetchedPage) -> str:
    blocks = page.elements.select('script[type*="ld+json" i]')
    for number, node in enumerate(blocks, 1):
        text = node.text.strip().removeprefix("\ufeff")
        if not text.startswith(("{", "[")):
            text = _UNWRAPPING.sub("", _WRAPPING.sub("", text)).strip()
        try:
            json.loads(text or "{}", strict=False, parse_int=str)
        except json.JSONDecodeError as error:
            near = one_line(text[max(0, error.pos - 30) : error.pos + 30])
            return Message(
                "Block {block}, line {line}: {reason}, near {quote}",
                block=number,
                line=str(error.lineno),
                reason=error.msg.removesuffix(" at"),
                quote=near,
            )
        except RecursionError:
            continue  # too deep for us to tell
    return ""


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


def _each_once(addresses: list[str]) -> tuple[str, ...]:
    kept = list(dict.fromkeys(addresses))[: limits.RESOURCES_PER_PAGE]
    return tuple(one_line(each[: _ADDRESS_LENGTH if each.startswith("data:") else limits.URL_LENGTH]) for each in kept)
