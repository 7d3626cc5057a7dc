"""Reads a response: the facts that have a column of their own, the extractors' results, and its links."""

from dataclasses import replace
from typing import NamedTuple

from turbohtml import Element

from arpent.audits.extractors.extractor import FetchedPage, stored_text
from arpent.audits.extractors.registry import current_set, extract
from arpent.audits.extractors.relations import canonical
from arpent.audits.extractors.text import is_shell
from arpent.audits.links.references import PackedReferences, pack_references
from arpent.core import limits
from arpent.core.messages import Message
from arpent.core.responses import Response
from arpent.core.urls import fold_escapes, respell
from arpent.html.elements import attribute, flattened_text, text_of
from arpent.html.fingerprints import fingerprint
from arpent.html.fragments import pack_ids
from arpent.html.page_text import pack_text
from arpent.sites.facts import Facts, Notes, pack_keys

_NAMED_IMAGE = '[alt]:not([alt=""]), [aria-label]'


class ParsedPage(NamedTuple):
    facts: Facts
    links: str = ""  # to other pages of the site, each once; one line each, which is cheap to pass between processes
    keys: bytes = b""  # the same links, packed
    text: bytes = b""  # the one that its facts name, packed
    references: PackedReferences | None = None  # every link and resource, for a page with content of its own


def response_facts(response: Response) -> Facts:
    """Gives what is known without reading the body."""
    page = FetchedPage(_without_respelling(response), is_parsed=False)
    return _answer(page)._replace(values=extract(page) | extract(page, reads_text=True))


def read_page(response: Response, with_links: bool = True, with_external: bool = False) -> ParsedPage:
    page = FetchedPage(_without_respelling(response))
    facts, metas, links, root = _answer(page), page.metas, page.links, page.elements.root
    internal, detail = links.internal if with_links else {}, facts.detail
    if len(internal) == limits.LINKS_PER_PAGE and not detail:
        detail = Message("only {count} links were read", count=limits.LINKS_PER_PAGE)
    h1s, values = page.elements.named("h1"), extract(page)
    blank_h1s = sum(map(_is_blank, h1s))
    text = page.text  # last, since it takes the tree apart
    own_words = text.own_words if page.is_own_page and not detail else None
    text_key, packed = pack_text(text.laid_out) if page.is_own_page else (None, b"")
    return ParsedPage(
        facts._replace(
            detail=detail,
            html=True,
            title=_fact(page.title),
            meta_description=next(iter(metas.get("description", ())), None),
            h1=_fact(text.h1),
            h1_count=len(h1s),
            lang=_fact(attribute(root, "lang") or attribute(root, "xml:lang")),
            robots=_fact(", ".join(metas.get("robots", ()))),
            googlebot=_fact(", ".join(metas.get("googlebot", ()))),
            word_count=text.word_count,
            own_words=own_words,
            fingerprint=fingerprint(text.own, own_words) if own_words else None,
            text_key=text_key,
            notes=Notes(links.nofollow, links.external if with_external else (), blank_h1s=blank_h1s),
            values=values | extract(page, reads_text=True),
        ),
        "\n".join(internal),
        pack_keys(internal.values()),
        text=packed,
        references=_references(page) if page.is_own_page else None,
    )


def _references(page: FetchedPage) -> PackedReferences:
    has_every_id = not page.response.cut and (page.response.rendered or not is_shell.read(page))
    return pack_references(page.links.by_region, page.resources.by_region, pack_ids(page.ids) if has_every_id else None)


def _answer(page: FetchedPage) -> Facts:
    response = page.response
    header = response.headers.get("x-robots-tag")
    cut = Message("only its first {size} MB were read", size=limits.PAGE_BYTES // 1_000_000) if response.cut else ""
    return Facts(
        url=response.url,
        final_url=response.final_url,
        status=response.status,
        failure=response.failure,
        detail=response.detail or cut,
        redirects=response.redirects,
        content_type=stored_text(response.media_type),
        cut=response.cut,
        canonical=canonical(page) if page.is_parsed or response.is_html else None,
        x_robots_tag="\n".join(map(stored_text, header.split("\n"))) if header else None,
        extractor_set=current_set(),
    )


def _without_respelling(response: Response) -> Response:
    """Leaves out the redirects that only change the case of escapes, since they lead to no other page."""
    if not response.redirects:
        return response
    targets = [*(hop.url for hop in response.redirects[1:]), response.final_url]
    hops = zip(response.redirects, targets, strict=True)
    moves = tuple(hop for hop, to in hops if hop.url == to or fold_escapes(hop.url) != fold_escapes(to))
    return replace(response, final_url=respell(response.final_url, response.url), redirects=moves)


def _is_blank(heading: Element) -> bool:
    """Tells whether it has no word, even in the name of an image."""
    return not (text_of(heading) or flattened_text(heading).strip() or heading.select_one(_NAMED_IMAGE))


def _fact(text: str) -> str | None:
    return stored_text(text) or None
