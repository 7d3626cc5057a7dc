"""A page's canonicals and its versions in other languages, from its tags and its `Link` header."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from turbohtml import Element

from arpent.core import limits
from arpent.core.responses import Response
from arpent.core.text import one_line
from arpent.core.urls import fold_escapes, normalise
from arpent.html.elements import Elements, attribute
from arpent.sites.extras import NO_EXTRAS, Extras

_LINK_HEADER = re.compile(r"<([^<>]*)>([^<]*)")
_PARAMETER = re.compile(r""";\s*(rel|hreflang)\s*=\s*(?:"([^"]*)|'([^']*)|([^\s;,]*))""", re.IGNORECASE)


class _Link(NamedTuple):
    url: str
    code: str | None  # None for a canonical
    counts: bool = True  # it is in the head or in a header


def read_relations(response: Response, elements: Elements | None = None, base: str = "") -> tuple[str | None, Extras]:
    """The canonical, and the rest."""
    links = [*(_tags(elements, base) if elements else ()), *_headers(response)]
    if not links:
        return None, NO_EXTRAS
    spellings = {fold_escapes(response.final_url): response.final_url}  # the first of each page
    links = [_Link(spellings.setdefault(fold_escapes(url), url), code, counts) for url, code, counts in links]
    canonicals = tuple(dict.fromkeys(url for url, code, counts in links if code is None and counts))
    alternates = dict.fromkeys((code, url) for url, code, counts in links if code is not None and counts)
    strays = [(code, url) for url, code, counts in links if not counts]
    return next(iter(canonicals), None), Extras(
        canonicals=canonicals[: limits.EXAMPLES] if len(canonicals) > 1 else (),
        stray_canonical=next((url for code, url in strays if code is None and url not in canonicals), ""),
        alternates=tuple(alternates)[: limits.ALTERNATES],
        stray_alternates=sum(stray[0] is not None and stray not in alternates for stray in strays),
    )


def _tags(elements: Elements, base: str) -> Iterator[_Link]:
    for node in elements.select('link:is([rel*="canonical" i], [hreflang])'):
        rel, code = attribute(node, "rel").lower(), attribute(node, "hreflang")
        if href := attribute(node, "href").strip():
            in_head = isinstance(node.parent, Element) and node.parent.tag == "head"
            # A feed may say which language it is in, and is no version of the page for that.
            is_page = "html" in (attribute(node, "type").lower() or "html")
            yield from _links(normalise(href, base), rel, code * is_page, counts=in_head)


def _headers(response: Response) -> Iterator[_Link]:
    for href, parameters in _LINK_HEADER.findall(response.headers.get("link", "")):
        values = {name.lower(): "".join(forms) for name, *forms in _PARAMETER.findall(parameters)}
        url = normalise(href, response.final_url)
        yield from _links(url, values.get("rel", "").lower(), values.get("hreflang", ""), counts=True)


def _links(url: str | None, rel: str, code: str, *, counts: bool) -> Iterator[_Link]:
    if url and "canonical" in rel.split():
        yield _Link(url, None, counts)
    if url and code.strip() and "alternate" in rel.split():
        yield _Link(url, one_line(code)[: limits.CODE_LENGTH], counts)
