"""Where to look next when a vendor's links and probes are not enough. Each step asks the site, and gives seeds."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from arpent.core.urls import origin_of, path_of, site_key
from arpent.crawler.frontier import Frontier
from arpent.crawler.sitemaps.walk import SitemapWalk
from arpent.harvests.crawl.routes import rate_route, routes_in
from arpent.harvests.fetch.access import MANIFEST
from arpent.harvests.fetch.browsing import is_interstitial
from arpent.harvests.fetch.page_cache import PageCache
from arpent.harvests.locate.editions import wanted_edition
from arpent.harvests.locate.hints import DocsLikelihood, names_vendor, rate_address
from arpent.harvests.locate.languages import split_locale
from arpent.harvests.locate.leads import EntryPage, Seed, linked_seeds
from arpent.harvests.locate.page_summary import PageSummary
from arpent.harvests.locate.roots import SITE_BUILDERS, Vendor, widest_root
from arpent.harvests.locate.scope import is_under
from arpent.harvests.locate.versions import Versions
from arpent.harvests.models.findings import Cause, Findings, Obstacle
from arpent.harvests.models.manifests import Ask, Listing
from arpent.harvests.platforms import llms, llms_full
from arpent.harvests.platforms.openapi import blind_tries
from arpent.harvests.platforms.places import folder_of
from arpent.harvests.platforms.registry import recognise

_LISTED_URLS = 2000
_SITEMAP_FILES = 12
_LISTED_PAGES = 3  # that make a folder worth a look
_LISTED_SEEDS = 25

Lists = list[tuple[str, Listing]]  # a site, and another host's list of its pages


async def home_as_seed(pages: PageCache, home: str, links: Sequence[Seed]) -> list[Seed]:
    """Gives the home page itself, if the whole site is documentation."""
    response, summary = await pages.open(home)
    platform = await pages.read(response.final_url, recognise, response)
    has_own_folder = any(
        site_key(seed.url) == site_key(summary.url) and rate_address(seed.url) == DocsLikelihood.STRONG
        for seed in links
    )
    if rate_address(summary.url) or (platform and platform.name not in SITE_BUILDERS):
        return [Seed(home, "home")]
    is_documentation = (platform or summary.is_manual) and not has_own_folder
    return [Seed(home, "home", root=None if platform else folder_of(summary.url))] if is_documentation else []


async def listed_seeds(pages: PageCache, vendor: Vendor, origin: str) -> tuple[list[Seed], Lists]:
    """Gives the folders and hosts that a site's sitemaps and llms.txt list, and that are named like documentation."""
    fetcher, frontier = pages.access.fetcher, Frontier(_LISTED_URLS)
    walk = SitemapWalk(fetcher, frontier, lambda url: _is_named(vendor, url), _likeliest_files)
    declared, fallback = _likeliest_files((await fetcher.robots(origin)).sitemaps), f"{origin}/sitemap.xml"
    await walk.read(declared)
    if not walk.files:
        await walk.guess([fallback])
    mapped = [place.url for place in frontier.changes()]
    listed = await _named_in(pages, vendor, ask := llms.ask(f"{origin}/llms.txt"))
    lists = [
        (site, listing)
        for urls, listing in ((mapped, Listing(sitemaps=(*declared, fallback))), (listed, Listing(asks=(ask,))))
        for site in set(map(site_key, urls)) - {site_key(f"{origin}/")}
    ]
    return _first_pages(vendor, mapped + listed), lists


async def whole_text_seeds(pages: PageCache, vendor: Vendor, origin: str) -> list[Seed]:
    """Gives the same from its llms-full.txt, which can be large."""
    return _first_pages(vendor, await _named_in(pages, vendor, llms_full.ask(f"{origin}/llms-full.txt")))


async def behind_bare_host(pages: PageCache, vendor: Vendor, url: str) -> tuple[list[Seed], Lists]:
    """Looks for a manual, or an API's description, on a host that exists and has no page at its root."""
    response, origin = pages.opened(url), origin_of(url)
    is_bare = response is not None and (response.status in (401, 403, 404) or (response.ok and not response.is_html))
    if not is_bare or url != f"{origin}/":
        return [], []
    seeds, lists = await listed_seeds(pages, vendor, origin)
    tries = (f"{origin}/docs", f"{origin}/llms-full.txt", *(ask.url for ask in blind_tries(url).asks))
    return seeds or [Seed(each, "list", DocsLikelihood.NONE) for each in tries], lists


def above_dead_links(pages: PageCache, vendor: Vendor, links: Sequence[Seed]) -> list[Seed]:
    """Gives the folders above the home page's dead links: a link often outlives its page, but not its manual."""
    dead = (seed for seed in links if (response := pages.opened(seed.url)) and response.status in (404, 410))
    roots = (
        widest_root(seed.url, None, vendor, typed=False) for seed in dead if seed.likelihood == DocsLikelihood.STRONG
    )
    return [
        Seed(root, "link", DocsLikelihood.WEAK)
        for root, sure in roots
        if sure or (site_key(root) not in vendor.homes and names_vendor(root, vendor.label))
    ]


def without_tls(pages: PageCache, guesses: Sequence[Seed]) -> tuple[list[Seed], list[Obstacle]]:
    """Gives the likeliest hosts again over plain HTTP if they have no HTTPS, and those whose certificate is bad."""
    seeds, doubts = [], []
    for seed in guesses:
        response = pages.opened(seed.url)
        if seed.probe not in ("docs.", "doc.", "help.", "wiki.") or response is None or response.status:
            continue
        if pages.access.fetcher.has_bad_certificate(response.final_url):
            doubts.append(Obstacle(Cause.NO_ANSWER, seed.url, response.detail))
        else:
            seeds.append(replace(seed, url=seed.url.replace("https:", "http:", 1), likelihood=DocsLikelihood.NONE))
    return seeds, doubts


async def untried_in_browser(pages: PageCache, home: str, findings: Findings) -> list[Obstacle]:
    """Gives the obstacles that a browser may pass, and that it has not been tried on."""
    browsing = pages.access.browsing
    if browsing.everywhere or not browsing.is_possible:
        return []
    is_home_closed = is_interstitial(await pages.response(home))

    def is_untried(obstacle: Obstacle) -> bool:
        is_guessed_403 = obstacle.cause == Cause.REFUSED and obstacle in findings.doubts and not is_home_closed
        return obstacle.is_for_a_browser and not (browsing.covers(obstacle.url) or is_guessed_403)

    return list(filter(is_untried, (*findings.closed_roots, *findings.doubts)))


async def routed_seeds(pages: PageCache, home: str) -> list[Seed]:
    """Gives the home page, if it is an application with routes that are named like documentation."""
    routes = await asyncio.to_thread(routes_in, await pages.response(home))
    return [Seed(home, "home")] if any(map(rate_route, routes)) else []


async def links_to_another_version(
    pages: PageCache, vendor: Vendor, home: PageSummary, lesson: Sequence[Seed], lang: str | None
) -> bool:
    """Whether the home page has left one of the lesson's places for another version of that manual."""
    links = linked_seeds(home, vendor, 0)
    left = [seed.url for seed in lesson if not any(_leads_to(link.url, seed) for link in links)]
    for link in (link for link in links if _replaces(link.url, left)):
        entry = EntryPage(link, *await pages.open(link.url), None)
        # The link may as well be an old one, which leads on to the lesson's own version.
        if entry.response.ok and _replaces((await wanted_edition(pages, vendor, entry, lang)).url, left):
            return True
    return False


def _leads_to(url: str, seed: Seed) -> bool:
    return is_under(url, seed.root or seed.url) and not _replaces(url, [seed.url])


def _replaces(url: str, others: Sequence[str]) -> bool:
    versions = Versions()
    versions.pin(url)
    return not all(map(versions.keeps, others))


def _is_named(vendor: Vendor, url: str) -> bool:
    return vendor.owns(url) and rate_address(url) > 0


async def _named_in(pages: PageCache, vendor: Vendor, ask: Ask) -> list[str]:
    response = await pages.access.fetcher.get(ask.url, MANIFEST)
    listing = await pages.read(ask.url, ask.read, response) if response.ok else None
    return [page.url for page in listing.pages if _is_named(vendor, page.url)] if listing else []


def _first_pages(vendor: Vendor, urls: list[str]) -> list[Seed]:
    by_root: defaultdict[str, list[str]] = defaultdict(list)
    for url in urls:
        root = widest_root(url, None, vendor, typed=False)[0]
        by_root[site_key(root) + split_locale(path_of(root))[1]].append(url.partition("#")[0])
    firsts = (min(urls, key=len) for urls in by_root.values() if len(urls) >= _LISTED_PAGES)
    return [Seed(url, "list", rate_address(url)) for url in firsts][:_LISTED_SEEDS]


def _likeliest_files(urls: Iterable[str]) -> list[str]:
    """Chooses a few sitemaps by their names. A company may have thousands, and this is only a look around."""

    def rank(url: str) -> int:
        name = path_of(url).lower()
        named = any(word in name for word in ("doc", "help", "support", "guide", "kb", "dev", "api", "manual"))
        return 0 if named else 2 if any(word in name for word in ("blog", "post", "product", "tag", "news")) else 1

    return sorted(urls, key=rank)[:_SITEMAP_FILES]
