"""Faults in a page's head: repeated tags, the viewport, the encoding, the doctype and social tags."""

import re

from turbohtml import Doctype, Element, Namespace

from arpent.audits.extractors.extractor import FetchedPage, extractor, stored_text
from arpent.core import limits
from arpent.core.messages import Message
from arpent.core.urls import normalise, path_of, site_key
from arpent.html.elements import Elements, attribute

_END_OF_HEAD = re.compile(r"</head\s*>", re.IGNORECASE)
_FOR_SEARCH = (
    'title, base, meta[name="description" i], meta[name="viewport" i], link[rel~="canonical" i], link[hreflang]'
)
_SETTING = re.compile(r"([\w-]+)\s*=\s*([\w.-]+)")
_WAITS = re.compile(r"\s*0*[1-9]")
_LEAST_ZOOM = 2  # WCAG 1.4.4
_DECLARES_ENCODING = re.compile(
    rb"\A\xef\xbb\xbf|\A\xff\xfe|\A\xfe\xff|<meta[^<>]{0,200}charset|\A<\?xml[^<>]{0,100}encoding", re.I
)
_QUOTED = 120


@extractor(None, usual=())
def repeated_titles(page: FetchedPage) -> tuple[str, ...]:
    titles = page.elements.named("title")
    return _if_several([node.text for node in titles if node.namespace is Namespace.HTML]) if len(titles) > 1 else ()


@extractor(None, usual=())
def repeated_descriptions(page: FetchedPage) -> tuple[str, ...]:
    return _if_several(page.metas.get("description", []))


@extractor(None, usual="", of_source=True)
def head_breaker(page: FetchedPage) -> str:
    """Names what ends the head early, and a tag for search engines that is left in the body for that."""
    lasts = (node for tag in ("title", "meta", "link") for node in page.elements.named(tag)[-1:])
    has_stray = any(not (isinstance(node.parent, Element) and node.parent.tag == "head") for node in lasts)
    end = _END_OF_HEAD.search(page.html) if has_stray else None
    body = Elements(page.html[: end.start()]).body if end else None
    lost = [node for node in body.select(_FOR_SEARCH) if node.namespace is Namespace.HTML] if body else []
    if not (body and lost):
        return ""
    first = body.children[0]
    cause = f"<{first.tag}>" if isinstance(first, Element) else f"“{stored_text(first.text[:40])}”"
    name = " ".join(filter(None, (lost[0].tag, attribute(lost[0], "name") or attribute(lost[0], "rel"))))
    return Message("{cause} comes before {tag}", cause=cause, tag=f"<{stored_text(name)}>")


@extractor(None, usual=True, of_source=True)
def has_doctype(page: FetchedPage) -> bool:
    is_xml = page.response.media_type == "application/xhtml+xml"  # which has no quirks mode
    return is_xml or any(isinstance(node, Doctype) for node in page.elements.root.previous_siblings)


@extractor(None, usual=False, of_source=True)
def lacks_encoding(page: FetchedPage) -> bool:
    """Tells whether it has letters beyond ASCII, and leaves their encoding to be guessed."""
    response = page.response
    if "charset" in response.headers.get("content-type", "").lower() or response.media_type == "application/xhtml+xml":
        return False
    return not page.html.isascii() and not _DECLARES_ENCODING.search(response.body) and not response.body.isascii()


@extractor(None, usual="")
def zoom_limit(page: FetchedPage) -> str:
    """Gives the viewport's setting that keeps a visitor from zooming."""
    settings = page.once(_viewport)
    if settings.get("user-scalable") in ("no", "0"):
        return f"user-scalable={settings['user-scalable']}"
    most = settings.get("maximum-scale", "")
    return f"maximum-scale={most}" if most.replace(".", "", 1).isdecimal() and float(most) < _LEAST_ZOOM else ""


@extractor(None, usual="")
def viewport_width(page: FetchedPage) -> str:
    """Gives the width, when it is fixed."""
    width = page.once(_viewport).get("width", "")
    return width[: limits.CODE_LENGTH] if width[:1].isdigit() else ""


@extractor(None, usual="")
def slow_refresh(page: FetchedPage) -> str:
    """Gives a refresh that is no redirect: it reloads the page, or leaves it only after a long wait."""
    tags = page.elements.select('meta[http-equiv="refresh" i]')
    content = page.response.headers.get("refresh") or next((attribute(tag, "content") for tag in tags), "")
    return stored_text(content[:_QUOTED]) if _WAITS.match(content) else ""


@extractor(None, usual=())
def open_graph_gaps(page: FetchedPage) -> tuple[str, ...]:
    """Names what a card needs, and a page that has Open Graph tags leaves out."""
    tags = page.once(_open_graph)
    return tuple(name for name in ("og:title", "og:image") if name not in tags) if tags else ()


@extractor(None, usual=())
def open_graph_misdirections(page: FetchedPage) -> tuple[tuple[str, str], ...]:
    """Gives each tag whose address is relative, and an `og:url` that names the home page from another."""
    tags, own = page.once(_open_graph), page.response.final_url
    faults = {name: tags[name] for name in ("og:url", "og:image") if name in tags and not normalise(tags[name])}
    url = normalise(tags["og:url"]) if "og:url" in tags else None
    is_inner = path_of(own) != "/" and not path_of(own).startswith("/index.")
    if url and is_inner and path_of(url) == "/" and "?" not in url and site_key(url) == site_key(own):
        faults["og:url"] = url
    return tuple((name, stored_text(address[:_QUOTED])) for name, address in faults.items())


def _if_several(texts: list[str]) -> tuple[str, ...]:
    return tuple(stored_text(text[:_QUOTED]) for text in texts[: limits.FAULTS]) if len(texts) > 1 else ()


def _viewport(page: FetchedPage) -> dict[str, str]:
    return dict(_SETTING.findall(page.metas["viewport"][-1].lower())) if "viewport" in page.metas else {}


def _open_graph(page: FetchedPage) -> dict[str, str]:
    """Gives the first value of each tag that is not blank."""
    tags = {name: values[0] for name, values in page.metas.items() if name.startswith("og:")}
    for meta in reversed(page.elements.select('meta[property^="og:"]')):
        if content := attribute(meta, "content").strip():
            tags[attribute(meta, "property").strip().replace("og:image:url", "og:image")] = content
    return tags
