"""How far the documentation reaches around a page that belongs to it."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain

from arpent.core.urls import host_of, origin_of, path_of, registrable_domain, site_key
from arpent.harvests.locate.hints import DocsLikelihood, names_vendor, rate_host, rate_name
from arpent.harvests.locate.languages import split_locale
from arpent.harvests.locate.page_summary import PageSummary
from arpent.harvests.locate.scope import is_under
from arpent.harvests.models.manifests import Listing
from arpent.harvests.platforms.places import as_folder
from arpent.harvests.platforms.registry import Platform, twin_key, union

# These build a whole site, so the root that they state may hold the vendor's marketing too.
SITE_BUILDERS = ("docusaurus", "starlight", "vitepress", "mintlify", "gitbook", "antora")
_HELP_CENTRES = ("zendesk", "intercom", "freshdesk", "confluence")
_SIBLINGS = 3


@dataclass(frozen=True, slots=True)
class Vendor:
    """What is known of a vendor so far, and tells its addresses from those of others."""

    label: str = ""
    domains: tuple[str, ...] = ()  # each with all its subdomains
    homes: tuple[str, ...] = ()  # the keys of its marketing sites
    home: PageSummary | None = None
    typed: str = ""  # the address that the user gave, if that is the documentation's own
    locale: str = ""  # that the user's address names, even if it is only a home page's
    lists: Mapping[str, Listing] = field(default_factory=dict)  # by site: another host's lists of its pages

    @property
    def menu(self) -> Mapping[str, str]:
        """The links of its home page."""
        return self.home.links if self.home else {}

    def owns(self, url: str) -> bool:
        return any(f".{site_key(url)}".endswith(f".{domain}") for domain in self.domains)

    def at_home(self, typed: str, final: str) -> "Vendor":
        """Takes its domains from its home page. One that is only a part of its host gives no claim on that host."""
        domains = dict.fromkeys(site_key(url) for url in (typed, final) if is_whole_site(url))
        return replace(self, domains=tuple(domains), homes=(site_key(typed), site_key(final)))

    def with_lists(self, lists: Iterable[tuple[str, Listing]]) -> "Vendor":
        known = dict(self.lists)
        for site, listing in lists:
            known[site] = union(known.get(site, Listing()), listing)
        return replace(self, lists=known)


def is_whole_site(url: str) -> bool:
    return split_locale(path_of(as_folder(url)))[1] in ("/", "/home/", "/index/", "/us/")


def widest_root(entry: str, platform: Platform | None, vendor: Vendor, *, typed: bool) -> tuple[str, bool]:
    """The folder that the documentation cannot exceed, and whether it is sure to fill it."""
    host, stated = f"{origin_of(entry)}/", platform.root if platform else None
    stated = stated if stated and is_under(entry, stated) else None
    is_docs_host = rate_host(host_of(entry)) > DocsLikelihood.NONE
    has_host = vendor.owns(entry) or names_vendor(host_of(entry), vendor.label)
    if platform and stated and (platform.name not in SITE_BUILDERS or split_locale(path_of(stated))[1] != "/"):
        is_whole = platform.name in _HELP_CENTRES or not typed
        return stated, is_whole and (has_host or stated != host)
    if not has_host and (tenant := _named_folder(entry, vendor.label)):
        return tenant, not typed
    # On a generator's own site, `/guide/` is one section beside `/reference/`.
    least = DocsLikelihood.STRONG if stated else DocsLikelihood.WEAK
    if not is_docs_host and (folder := _documentation_folder(entry, least)):
        return folder, has_host and not typed
    if site_key(entry) in vendor.homes and not (platform or typed or is_docs_host):
        # The marketing site's own root is never reached from one of its pages.
        first = path_of(entry).split("/")[1]
        return (f"{host}{first}/" if first and split_locale(f"/{first}")[0] == "" else as_folder(entry)), False
    is_own_site = is_docs_host or bool(platform) or registrable_domain(host_of(entry)) == host_of(entry)
    return host, has_host and is_own_site and not typed


def own_section(portal: str, links: Collection[str], vendor: Vendor) -> str | None:
    """On another company's portal, the way into the folder that bears the vendor's very name."""
    if vendor.owns(portal) or names_vendor(portal, vendor.label):
        return None
    name = vendor.label.replace("-", "")
    inside = (url for url in links if site_key(url) == site_key(portal))
    named = (url for url in inside if any(each.lower().replace("-", "") == name for each, _ in _folders(url)[:3]))
    return min(named, key=len, default=None)


def fitted_root(entry: str, widest: str, links: Collection[str], listed: Collection[str], *, stated: bool) -> str:
    """For a page on a host that others may share: its own folder if that has pages, else as far as its menu goes."""
    root = as_folder(entry)
    if not is_under(root, widest):
        return widest
    is_index = twin_key(root) == twin_key(entry.partition("?")[0])
    if is_index and _has_pages(root, chain(links, listed), entry):
        return root
    if stated:
        return widest
    while root != widest and is_under(parent := _parent(root), widest) and parent != root:
        alone = not _has_pages(root, chain(links, listed), entry)
        inside = _count(root, links, entry)
        beside = _count(parent, links, entry) - inside
        reaches_host = path_of(parent) == "/" and not rate_host(host_of(entry))
        if not alone and (beside < max(_SIBLINGS, inside / 2) or reaches_host):
            break
        root = parent
    return root


def _count(folder: str, urls: Iterable[str], entry: str) -> int:
    return len(set(_other_pages(folder, urls, entry)))


def _has_pages(folder: str, urls: Iterable[str], entry: str) -> bool:
    """Whether the folder holds two pages or more beside the entry."""
    pages = _other_pages(folder, urls, entry)
    first = next(pages, None)
    return any(page != first for page in pages)


def _other_pages(folder: str, urls: Iterable[str], entry: str) -> Iterator[str]:
    own = twin_key(entry), twin_key(folder)
    return (key for url in urls if is_under(url, folder) and (key := twin_key(url)) not in own)


def _parent(folder: str) -> str:
    return origin_of(folder) + path_of(folder).rstrip("/").rpartition("/")[0] + "/"


def _folders(url: str) -> list[tuple[str, str]]:
    names = path_of(as_folder(url)).split("/")[1:-1]
    return [(name, f"{origin_of(url)}/{'/'.join(names[: depth + 1])}/") for depth, name in enumerate(names)]


def _named_folder(url: str, label: str) -> str | None:
    return next((folder for name, folder in _folders(url)[:3] if names_vendor(name, label)), None)


def _documentation_folder(url: str, least: DocsLikelihood) -> str | None:
    folders = _folders(url)[:4]
    ranked = (
        folder
        for likelihood in (DocsLikelihood.STRONG, DocsLikelihood.WEAK)
        for name, folder in folders
        if rate_name(name) == likelihood >= least
    )
    return next(ranked, None)
