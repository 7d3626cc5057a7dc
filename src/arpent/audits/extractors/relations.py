"""A page's canonicals, its versions in other languages and its next page, from its tags and its `Link` header."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from turbohtml import Element

from arpent.audits.extractors.extractor import FetchedPage, each_once, extractor
from arpent.core import limits
from arpent.core.messages import Message
from arpent.core.responses import Response
from arpent.core.text import one_line
from arpent.core.urls import fold_escapes, loose_key, normalise, site_key
from arpent.html.elements import Elements, attribute

_LINK_HEADER = re.compile(r"<([^<>]*)>([^<]*)")
_PARAMETER = re.compile(r""";\s*(rel|hreflang|lang|media|type)\s*=\s*(?:"([^"]*)|'([^']*)|([^\s;,]*))""", re.IGNORECASE)
_QUALIFIERS = ("hreflang", "lang", "media", "type")  # with any of these, Google does not take it for a canonical


class _Link(NamedTuple):
    url: str
    code: str | None  # None for a canonical
    counts: bool = True  # it is in the head or in a header


class _Relations(NamedTuple):
    canonicals: tuple[str, ...] = ()
    alternates: tuple[tuple[str, str], ...] = ()
    strays: tuple[_Link, ...] = ()


def canonical(page: FetchedPage) -> str | None:
    return next(iter(_relations(page).canonicals), None)


@extractor(Message("Canonicals that disagree"), usual=())
def conflicting_canonicals(page: FetchedPage) -> tuple[str, ...]:
    canonicals = _relations(page).canonicals
    return canonicals[: limits.ALTERNATES] if len(canonicals) > 1 else ()


@extractor(Message("Canonical outside the head"), usual="")
def stray_canonical(page: FetchedPage) -> str:
    """Gives one that is not repeated where it counts."""
    canonicals, _, strays = _relations(page)
    return next((url for url, code, _ in strays if code is None and url not in canonicals), "")


@extractor(Message("hreflang versions"), usual=(), html_only=False)
def alternates(page: FetchedPage) -> tuple[tuple[str, str], ...]:
    """Gives each code with its URL."""
    return _relations(page).alternates[: limits.ALTERNATES]


@extractor(Message("hreflang tags outside the head"), usual=0)
def stray_alternates(page: FetchedPage) -> int:
    relations = _relations(page)
    heeded = set(relations.alternates) if relations.strays else ()
    return sum(code is not None and (code, url) not in heeded for url, code, _ in relations.strays)


@extractor(None, usual=())
def relative_alternates(page: FetchedPage) -> tuple[str, ...]:
    if not _relations(page).alternates:
        return ()
    tags = page.elements.select('head > link[hreflang][rel~="alternate" i]:is(:not([type]), [type*="html" i])')
    header = _LINK_HEADER.findall(page.response.headers.get("link", ""))
    addresses = [attribute(node, "href").strip() for node in tags] + [to for to, rest in header if "hreflang" in rest]
    return each_once([href for href in addresses if href and not href.lower().startswith(("https://", "http://"))])


@extractor(None, usual="")
def unlinked_next_page(page: FetchedPage) -> str:
    """Gives the page that `rel="next"` names, if no link leads to it."""
    tags, own = page.elements.select('link[rel="next" i][href]'), page.response.final_url
    urls = [url for tag in tags[: limits.FAULTS] if (url := normalise(attribute(tag, "href"), page.base))]
    if (
        not urls
        or page.response.cut
        or any(url in page.links.internal or site_key(url) != site_key(own) for url in urls)
    ):
        return ""
    return urls[0] if set(map(loose_key, urls)).isdisjoint(map(loose_key, (own, *page.links.internal))) else ""


def _relations(page: FetchedPage) -> _Relations:
    return page.once(_read_relations)


def _read_relations(page: FetchedPage) -> _Relations:
    links = [*(_tags(page.elements, page.base) if page.is_parsed else ()), *_headers(page.response)]
    if not links:
        return _Relations()
    spellings = {fold_escapes(page.response.final_url): page.response.final_url}  # the first of each page
    links = [_Link(spellings.setdefault(fold_escapes(url), url), code, counts) for url, code, counts in links]
    return _Relations(
        tuple(dict.fromkeys(url for url, code, counts in links if code is None and counts)),
        tuple(dict.fromkeys((code, url) for url, code, counts in links if code is not None and counts)),
        tuple(link for link in links if not link.counts),
    )


def _tags(elements: Elements, base: str) -> Iterator[_Link]:
    for node in elements.select('link:is([rel*="canonical" i], [hreflang])'):
        rel, code = attribute(node, "rel").lower(), attribute(node, "hreflang")
        if href := attribute(node, "href").strip():
            in_head = isinstance(node.parent, Element) and node.parent.tag == "head"
            # A feed may say which language it is in, and is no version of the page for that.
            is_page = "html" in (attribute(node, "type").lower() or "html")
            if any(attribute(node, name).strip() for name in _QUALIFIERS):
                rel = rel.replace("canonical", "")
            yield from _links(normalise(href, base), rel, code * is_page, counts=in_head)


def _headers(response: Response) -> Iterator[_Link]:
    for href, parameters in _LINK_HEADER.findall(response.headers.get("link", "")):
        values = {name.lower(): "".join(forms) for name, *forms in _PARAMETER.findall(parameters)}
        url = normalise(href, response.final_url)
        rel = values.get("rel", "").lower()
        if any(map(values.get, _QUALIFIERS)):
            rel = rel.replace("canonical", "")
        yield from _links(url, rel, values.get("hreflang", ""), counts=True)


def _links(url: str | None, rel: str, code: str, *, counts: bool) -> Iterator[_Link]:
    if url and "canonical" in rel.split():
        yield _Link(url, None, counts)
    if url and code.strip() and "alternate" in rel.split():
        yield _Link(url, one_line(code)[: limits.CODE_LENGTH], counts)
