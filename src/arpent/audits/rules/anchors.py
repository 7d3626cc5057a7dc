"""Rules about the way in which each link is written: its address, its fragment and its text."""

import re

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
    links = (link for group in site.references.groups(page, Link) for link in group.items)
    described = {link.url for link in links if link.url in faults and link.anchor and not _is_generic(link.anchor)}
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
    root = site.root
    found = ((link, is_on_dev_host(link.url, site)) for link in group.items if not link.url.startswith(root))
    # A manual that says to open http://localhost:8000 means it.
    return {link.url: "" for link, kind in found if kind and not (kind is DevHost.LOCAL and _shows_host(link))}


def _shows_host(link: Link) -> bool:
    return host_of(link.url) in link.anchor.lower()


def _malformed(group: Group[Link], site: SiteContext) -> Faults:
    suspects = (link for link in group.items if link.malformed)
    return {link.malformed: "" for link in suspects if not (_is_a_page(link, site) or _is_a_pattern(link))}


def _is_a_pattern(link: Link) -> bool:
    """Tells whether a manual shows an address to fill in, such as `https://<server>/`."""
    return "<" in link.malformed and link.anchor == link.malformed


def _is_a_page(link: Link, site: SiteContext) -> bool:
    """Tells whether it leads to a page all the same, as `www.example.org/` does in a mirror."""
    is_relative = ":" not in link.malformed and "//" not in link.malformed
    return is_relative and link.url != "" and site.index.status_of(link.url) is IndexStatus.INDEXABLE


def _lost_fragments(group: Group[Link], site: SiteContext) -> Faults:
    places = [(link, id) for link in group.items if link.fragment and (id := place_named(link.fragment))]
    if not places:
        return {}
    keys = {url: site.links.final_key(url_key(url)) for url in {link.url for link, _ in places} if url}
    ids = site.references.ids(keys.values())

    def is_lost(link: Link, id: str) -> bool:
        return keys[link.url] in ids and not is_among(id, ids[keys[link.url]]) if link.url else not link.malformed

    return {f"{link.url}#{link.fragment}": "" for link, id in places if is_lost(link, id)}


def _over_http(group: Group[Link], site: SiteContext) -> Faults:
    """Leaves those that redirect to `link-to-redirect`."""
    urls = (link.url for link in group.items if link.url.startswith("http:") and _is_own(link, site))
    return {url: "" for url in urls if site.index.status_of(url) is not IndexStatus.REDIRECT}


def _tracked(group: Group[Link], site: SiteContext) -> Faults:
    return {link.url: "" for link in group.items if "?" in link.url and has_tracking(link.url) and _is_own(link, site)}


def _generic(group: Group[Link], site: SiteContext) -> Faults:
    links = group.items if group.position is Position.CONTENT else ()
    return {link.url: link.anchor for link in links if _is_generic(link.anchor) and _is_own(link, site)}


def _is_generic(text: str) -> bool:
    return len(text) <= _GENERIC_LENGTH and _GENERIC.fullmatch(text) is not None


def _is_own(link: Link, site: SiteContext) -> bool:
    return link.url != "" and site_key(link.url) == site_key(site.root)


def _links_to(faults: Faults | None) -> str | None:
    return about(faults, Message("Links to {urls}", urls=with_words(faults))) if faults else None
