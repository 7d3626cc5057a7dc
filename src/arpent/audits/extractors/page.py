"""A response's facts and links, for the audit."""

import re
from dataclasses import replace
from typing import NamedTuple

from turbohtml import Namespace

from arpent.audits.extractors.markup import images_without_alt, insecure_resources, json_ld_fault
from arpent.audits.extractors.relations import read_relations
from arpent.core import limits
from arpent.core.responses import Response
from arpent.core.text import one_line
from arpent.core.urls import fold_escapes, normalise, respell
from arpent.html.elements import Elements, attribute
from arpent.html.fingerprints import fingerprint
from arpent.html.links import Links, read_links
from arpent.html.own_text import read_text
from arpent.sites.facts import Facts, pack_keys

# In HTML, one of these would take the rest of the page for its text.
_CLOSED_AT_ONCE = re.compile(r"<(script|style|title|textarea|iframe|noscript)(\s[^<>]*)?/>")
_SHELL_WORDS = 10  # "Loading", or a word on enabling scripts


class Reading(NamedTuple):
    facts: Facts
    links: str = ""  # to other pages of the site, each once; one line each, which is cheap to pass between processes
    keys: bytes = b""  # the same links, packed


def response_facts(response: Response) -> Facts:
    """What is known without reading the body."""
    response = _without_respelling(response)
    header = response.headers.get("x-robots-tag")
    canonical, extras = read_relations(response)
    return Facts(
        url=response.url,
        final_url=response.final_url,
        status=response.status,
        failure=response.failure,
        detail=response.detail or (f"only {limits.PAGE_BYTES // 1_000_000} MB were read" if response.cut else ""),
        redirects=response.redirects,
        content_type=_fact(response.media_type) or "",
        cut=response.cut,
        canonical=canonical if response.is_html else None,
        x_robots_tag="\n".join(_fact(line) or "" for line in header.split("\n")) if header else None,
        extras=extras,
    )


def read_page(response: Response, with_links: bool = True, with_external: bool = False) -> Reading:
    response = _without_respelling(response)
    html = response.text()
    if response.media_type == "application/xhtml+xml":
        html = _CLOSED_AT_ONCE.sub(r"<\1\2></\1>", html)
    facts = response_facts(response)
    elements = Elements(html)
    base_tag = next(iter(elements.select("base[href]")), None)
    base = (base_tag and normalise(attribute(base_tag, "href"), response.final_url)) or response.final_url
    metas: dict[str, list[str]] = {"description": [], "robots": [], "googlebot": [], "viewport": []}
    for meta in elements.select("meta[name]"):
        contents = metas.get(attribute(meta, "name").strip().lower())
        if contents is not None and (content := _fact(attribute(meta, "content"))):
            contents.append(content)
    title = next((node.text for node in elements.named("title") if node.namespace is Namespace.HTML), "")
    canonical, extras = read_relations(response, elements, base)
    # An error page's links are not the site's own, and its relative ones can lead on without end.
    is_own_page = response.ok and response.final_url == response.url
    links = read_links(elements, base, response.final_url) if is_own_page else Links({})
    internal = links.internal if with_links else {}
    if len(internal) == limits.LINKS_PER_PAGE and not facts.detail:
        facts = facts._replace(detail=f"only {limits.LINKS_PER_PAGE:,} links were read")
    without_alt, insecure, json_ld = (
        images_without_alt(elements),
        insecure_resources(elements, response),
        json_ld_fault(elements),
    )
    h1_count, has_scripts = len(elements.named("h1")), bool(elements.named("script"))
    text = read_text(elements, title)
    if is_own_page:
        is_blank = not text.h1 and text.own_words is not None and text.own_words < _SHELL_WORDS
        extras = extras._replace(
            no_viewport=not metas["viewport"],
            opening=_fact(text.opening) or "",
            has_exhibit=text.has_exhibit,
            is_shell=is_blank and has_scripts,
            nofollow=links.nofollow,
            unnamed_links=links.unnamed,
            external_links=links.external if with_external else (),
            images_without_alt=without_alt,
            insecure=insecure,
            json_ld_fault=json_ld,
        )
    own_words = text.own_words if is_own_page and not facts.detail else None
    root = elements.root
    return Reading(
        facts._replace(
            html=True,
            title=_fact(title),
            meta_description=next(iter(metas["description"]), None),
            h1=_fact(text.h1),
            h1_count=h1_count,
            lang=_fact(attribute(root, "lang") or attribute(root, "xml:lang")) if root is not None else None,
            canonical=canonical,
            robots=_fact(", ".join(metas["robots"])),
            googlebot=_fact(", ".join(metas["googlebot"])),
            word_count=text.word_count,
            own_words=own_words,
            fingerprint=fingerprint(text.own, own_words) if own_words else None,
            extras=extras,
        ),
        "\n".join(internal),
        pack_keys(internal.values()),
    )


def _without_respelling(response: Response) -> Response:
    """Leaves out the redirects that only change the case of escapes, since they lead to no other page."""
    if not response.redirects:
        return response
    targets = [*(hop.url for hop in response.redirects[1:]), response.final_url]
    hops = zip(response.redirects, targets, strict=True)
    moves = tuple(hop for hop, to in hops if hop.url == to or fold_escapes(hop.url) != fold_escapes(to))
    return replace(response, final_url=respell(response.final_url, response.url), redirects=moves)


def _fact(text: str) -> str | None:
    return one_line(text)[: limits.FACT_LENGTH] or None
