"""Where to look: the probes, and the links of the home page and of landing pages."""

import re
from collections import defaultdict
from dataclasses import replace

from arpent.core.urls import host_of, is_address, origin_of, path_of, site_key
from arpent.harvests.locate.hints import (
    PROBES,
    DocsLikelihood,
    is_elsewhere,
    is_signpost,
    link_promise,
    name_promise,
    names_vendor,
)
from arpent.harvests.locate.languages import split_locale
from arpent.harvests.locate.page_summary import PageSummary
from arpent.harvests.locate.roots import Owner, widest_root
from arpent.harvests.platforms.places import as_folder
from arpent.harvests.run.context import Context, Lead

_LOCALISED = ("/docs", "/documentation", "/help")  # also tried below the home page's locale
_ARTICLES = re.compile(r"/(?:articles?|topics?|faqs?|how-?tos?|answers|fiches?)/(?=.)")
_LINKS = 25
_EACH_FOLDER = 2
_A_FOLDER = 4  # articles
_SIGNPOSTS = 3
_UNNAMED = {
    DocsLikelihood.NONE: 0,
    DocsLikelihood.WEAK: 8,
    DocsLikelihood.STRONG: 40,
}  # links followed from a landing page


def owner_of(label: str, typed: str, home: str) -> Owner:
    """A home page that is only a part of its host, as after a takeover, gives no claim on that host."""
    whole = [url for url in (typed, home) if _is_whole_site(url)]
    return Owner(label, tuple(dict.fromkeys(map(site_key, whole))), (site_key(typed), site_key(home)))


def _is_whole_site(url: str) -> bool:
    return split_locale(path_of(as_folder(url)))[1] in ("/", "/home/", "/index/", "/us/")


def probes(owner: Owner, home: str) -> list[Lead]:
    scheme, folder = home.partition(":")[0], f"{origin_of(home)}/" if _is_whole_site(home) else as_folder(home)
    named = [domain for domain in owner.domains if "." in domain and not is_address(host_of(f"http://{domain}/"))]
    leads = []
    for probe in PROBES:
        urls = [folder + probe[1:]] if probe[0] == "/" else [f"{scheme}://{probe}{domain}/" for domain in named]
        leads += [Lead(url, "probe", name_promise(probe.strip("/.")), probe=probe) for url in urls]
    if folder != (localised := as_folder(home)) and split_locale(path_of(localised))[0]:
        leads += [Lead(localised + probe[1:], "probe", name_promise(probe[1:]), probe=probe) for probe in _LOCALISED]
    return leads


def linked_leads(page: PageSummary, owner: Owner, depth: int, *, own_only: bool = False) -> list[Lead]:
    """The links that promise documentation, the surest first."""
    leads = []
    for url, text in page.links.items():
        is_own = owner.owns(url) or site_key(url) == site_key(page.url)
        promise = link_promise(url, text, owner.label, is_own=is_own)
        if promise and url != page.url and (owner.owns(url) or not own_only):
            leads.append(Lead(url, "link", promise, depth))
    # On a parent company's site, the menu's "Docs" leads to all its products.
    named = [lead for lead in leads if names_vendor(f"{lead.url} {page.links[lead.url]}", owner.label)]
    if named and not owner.owns(page.url):
        leads = named
    by_folder: defaultdict[str, list[Lead]] = defaultdict(list)
    for lead in sorted(leads, key=lambda lead: (-lead.promise, len(path_of(lead.url)))):
        root, sure = widest_root(lead.url, None, owner, typed=False)
        by_folder[root if sure else lead.url].append(lead)
    return [lead for leads in by_folder.values() for lead in leads[:_EACH_FOLDER]][:_LINKS]


def signposts(page: PageSummary, owner: Owner) -> list[Lead]:
    urls = [url for url, text in page.links.items() if owner.owns(url) and is_signpost(text) and not is_elsewhere(url)]
    return [Lead(url, "link", DocsLikelihood.NONE) for url in urls[:_SIGNPOSTS]]


def leads_behind(page: PageSummary, lead: Lead, context: Context) -> list[Lead]:
    """What a landing page leads to: links that promise documentation, then those that the home page lacks."""
    menu = context.home.links if context.home else {}
    own = replace(page, links={url: text for url, text in page.links.items() if url not in menu})
    promising = linked_leads(own, context.owner, lead.depth + 1)
    others = (url for url in own.links if url != page.url and not is_elsewhere(url))
    near = [url for url in others if context.owner.owns(url) or names_vendor(url, context.owner.label)]
    promising += _articles(near, lead) if lead.promise else []
    return promising + [
        Lead(url, "landing", DocsLikelihood.NONE, lead.depth + 1) for url in near[: _UNNAMED[lead.promise]]
    ]


def _articles(links: list[str], lead: Lead) -> list[Lead]:
    """A help page often keeps its articles in a folder beside it."""
    by_folder: defaultdict[str, list[str]] = defaultdict(list)
    for url in links:
        if found := _ARTICLES.search(path_of(url)):
            by_folder[origin_of(url) + path_of(url)[: found.end()]].append(url)
    full = ((folder, urls) for folder, urls in by_folder.items() if len(urls) >= _A_FOLDER)
    return [
        Lead(url, "landing", DocsLikelihood.WEAK, lead.depth + 1, root=folder)
        for folder, urls in full
        for url in urls[:1]
    ]
