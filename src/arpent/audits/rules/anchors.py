"""Rules about the way in which each link is written: its address, its fragment and its text."""

import re
from itertools import compress

from arpent.audits.context.dev_hosts import DevHost, dev_host
from arpent.audits.context.page_index import IndexStatus
from arpent.audits.context.references import Faults
from arpent.audits.context.site import SiteContext
from arpent.audits.extractors.references import link_count
from arpent.audits.links.references import Group
from arpent.audits.models.issues import Severity
from arpent.audits.rules.rule import Need, PageScope, about, listed, rule, with_words
from arpent.core.messages import Message
from arpent.core.references import Position
from arpent.core.urls import has_tracking, host_of, on_origin, path_of, site_key, url_key
from arpent.html.fragments import is_among, place_named
from arpent.html.links import Link
from arpent.sites.facts import Facts

_GENERIC = re.compile(
    r"\W*(?:(?:click |see |go |read )?here|click(?: this)?|this (?:page|link|article)|(?:read|learn|see|find out) more"
    r"|more info(?:rmation)?|continue reading|(?:clique[rz] |voir )?ici|en savoir plus|lire la suite|ce lien|cette page"
    r"|hier(?: klicken)?|mehr erfahren|weiterlesen|(?:haz clic |clic )?aquí|leer más|más información)\W*",
    re.IGNORECASE,
)
_GENERIC_LENGTH = 30


@rule(
    "link-to-dev-host",
    Severity.WARNING,
    PageScope.CONTENT,
    "Links to a development or staging host",
    "Link to the public address. Visitors cannot reach a local host, and a link to a staging copy can get that copy "
    "indexed. After a move, search the database and the templates for the old host.",
    needs=[link_count],
)
def link_to_dev_host(page: Facts, site: SiteContext) -> str | None:
    return _links_to(site.references.link_faults(page, _to_dev_hosts, site)) if link_count.of(page) else None


@rule(
    "link-malformed",
    Severity.WARNING,
    PageScope.CONTENT,
    "A link's address is mistyped",
    "Write the whole address, starting with https://, or with mailto: for an email address. Google follows only a "
    "link whose href is a real web address.",
    needs=[link_count],
)
def link_malformed(page: Facts, site: SiteContext) -> str | None:
    faults = site.references.link_faults(page, _malformed, site) if link_count.of(page) else None
    return about(faults, listed(list(faults))) if faults else None


@rule(
    "broken-fragment",
    Severity.WARNING,
    PageScope.CONTENT,
    "Links to a section that does not exist",
    "Correct what follows the #, or give the section that id. The visitor now lands at the top of the page. Search "
    "engines ignore the fragment, and still follow the link.",
    needs=[link_count, Need.OTHER_PAGES],
)
def broken_fragment(page: Facts, site: SiteContext) -> str | None:
    faults = site.references.link_faults(page, _lost_fragments, site) if link_count.of(page) else None
    if faults and not site.references.ids([site.index.key(page)]):
        faults = {target: word for target, word in faults.items() if not target.startswith("#")}
    return _links_to(faults)


@rule(
    "link-to-http",
    Severity.WARNING,
    PageScope.CONTENT,
    "A secure page links to the site over HTTP",
    "Link with https://, and redirect the HTTP addresses there. Google prefers the secure address of a page, unless "
    "the site's own signals point to the other.",
    needs=[link_count],
)
def link_to_http(page: Facts, site: SiteContext) -> str | None:
    is_secure = page.url.startswith("https:")
    return _links_to(site.references.link_faults(page, _over_http, site)) if is_secure and link_count.of(page) else None


@rule(
    "link-with-tracking",
    Severity.NOTICE,
    PageScope.CONTENT,
    "Links to the site with tracking parameters",
    "Keep campaign parameters for links from other sites. Within the site, they hide where visitors really came from, "
    "and give each page one more address to crawl.",
    needs=[link_count],
)
def link_with_tracking(page: Facts, site: SiteContext) -> str | None:
    return _links_to(site.references.link_faults(page, _tracked, site)) if link_count.of(page) else None


@rule(
    "anchor-text-generic",
    Severity.NOTICE,
    PageScope.INDEXABLE,
    "A link's text does not say where it leads",
    'Replace words such as "click here" or "read more" with words about the other page. Search engines and screen '
    "readers learn from a link's text what that page is about.",
    needs=[link_count],
)
def anchor_text_generic(page: Facts, site: SiteContext) -> str | None:
    faults = site.references.link_faults(page, _generic, site) if link_count.of(page) else None
    if not faults:
        return None
    links = (link for group in site.references.groups(page, Link) for link in group.items if link.url in faults)
    described = {link.url for link in links if link.anchor and not _is_generic(link.anchor, site)}
    return _links_to({url: text for url, text in faults.items() if url not in described and url != page.url})


def is_on_dev_host(url: str, site: SiteContext) -> DevHost | None:
    """A host that may as well be public counts only if the address is that of one of the site's own pages."""
    if not url or url.startswith(site.root):
        return None
    kind = dev_host(host_of(url), host_of(site.root))
    if kind is not DevHost.MAYBE_STAGING:
        return kind
    twin = site.index.status_of(on_origin(site.root[:-1], url))
    return kind if path_of(url) != "/" and twin in (IndexStatus.INDEXABLE, IndexStatus.FILE) else None


def _to_dev_hosts(group: Group[Link], site: SiteContext) -> Faults:
    links = site.references.links_where(group, "url", is_on_dev_host, site)
    # A manual that says to open http://localhost:8000 means it.
    return {
        link.url: "" for link in links if not (is_on_dev_host(link.url, site) is DevHost.LOCAL and _shows_host(link))
    }


def _shows_host(link: Link) -> bool:
    return host_of(link.url) in link.anchor.lower()


def _malformed(group: Group[Link], site: SiteContext) -> Faults:
    suspects = compress(group.items, marks) if any(marks := group.column("malformed")) else ()
    return {link.malformed: "" for link in suspects if not (_is_a_page(link, site) or _is_a_pattern(link))}


def _is_a_pattern(link: Link) -> bool:
    """Tells whether a manual shows an address to fill in, such as `https://<server>/`."""
    return "<" in link.malformed and link.anchor == link.malformed


def _is_a_page(link: Link, site: SiteContext) -> bool:
    """Tells whether it leads to a page all the same, as `www.example.org/` does in a mirror."""
    is_relative = ":" not in link.malformed and "//" not in link.malformed
    return is_relative and link.url != "" and site.index.status_of(link.url) is IndexStatus.INDEXABLE


def _lost_fragments(group: Group[Link], site: SiteContext) -> Faults:
    fragments, cleared = group.column("fragment"), site.references.cleared(_lost_fragments)
    if not any(fragments) or not (
        new := set(compress(zip(group.column("url"), fragments, strict=True), fragments)) - cleared
    ):
        return {}
    keys = {url: site.links.final_key(url_key(url)) for url in {url for url, _ in new} if url}
    ids = site.references.ids(keys.values())

    def is_lost(url: str, fragment: str) -> bool:
        known = ids.get(keys[url]) if url else ()  # a jump within the page is stored only if it is lost
        return known is not None and not is_among(id := place_named(fragment), known) and id != ""

    lost = {place for place in new if is_lost(*place)}
    cleared |= new - lost
    links = (link for link in group.items if (link.url, link.fragment) in lost) if lost else ()
    return {f"{link.url}#{link.fragment}": "" for link in links if link.url or not link.malformed}


def _over_http(group: Group[Link], site: SiteContext) -> Faults:
    """Leaves those that redirect to `link-to-redirect`."""
    return {link.url: "" for link in site.references.links_where(group, "url", _is_own_over_http, site)}


def _is_own_over_http(url: str, site: SiteContext) -> bool:
    return url.startswith("http:") and _is_own(url, site) and site.index.status_of(url) is not IndexStatus.REDIRECT


def _tracked(group: Group[Link], site: SiteContext) -> Faults:
    return {link.url: "" for link in site.references.links_where(group, "url", _is_own_and_tracked, site)}


def _is_own_and_tracked(url: str, site: SiteContext) -> bool:
    return "?" in url and has_tracking(url) and _is_own(url, site)


def _generic(group: Group[Link], site: SiteContext) -> Faults:
    is_content = group.position is Position.CONTENT
    links = site.references.links_where(group, "anchor", _is_generic, site) if is_content else ()
    return {link.url: link.anchor for link in links if _is_own(link.url, site)}


def _is_generic(text: str, site: SiteContext) -> bool:
    return len(text) <= _GENERIC_LENGTH and _GENERIC.fullmatch(text) is not None


def _is_own(url: str, site: SiteContext) -> bool:
    return url != "" and site_key(url) == site_key(site.root)


def _links_to(faults: Faults | None) -> str | None:
    return about(faults, Message("Links to {urls}", urls=with_words(faults))) if faults else None
