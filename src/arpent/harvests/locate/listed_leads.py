"""The folders and hosts that a vendor's own lists name, and that are named like documentation."""

from collections import defaultdict
from collections.abc import Iterable

from arpent.core.urls import path_of, site_key
from arpent.crawler.frontier import Frontier
from arpent.crawler.sitemaps.walk import SitemapWalk
from arpent.harvests.fetch.access import MANIFEST
from arpent.harvests.locate.hints import address_promise
from arpent.harvests.locate.languages import split_locale
from arpent.harvests.locate.roots import widest_root
from arpent.harvests.models.manifests import Ask, Listing
from arpent.harvests.platforms import llms, llms_full
from arpent.harvests.platforms.registry import union
from arpent.harvests.run.context import Context, Lead
from arpent.harvests.run.faults import try_reading

_URLS = 2000
_SITEMAP_FILES = 12
_PAGES = 3
_LEADS = 25


async def listed_leads(context: Context, origin: str) -> list[Lead]:
    """From its sitemaps and its llms.txt."""
    fetcher, frontier = context.access.fetcher, Frontier(_URLS)
    walk = SitemapWalk(fetcher, frontier, lambda url: _is_named(context, url), _likeliest_files)
    declared, fallback = _likeliest_files((await fetcher.robots(origin)).sitemaps), f"{origin}/sitemap.xml"
    await walk.read(declared)
    if not walk.files:
        await walk.guess([fallback])
    mapped = [place.url for place in frontier.changes()]
    listed = await _named_in(context, ask := llms.ask(f"{origin}/llms.txt"))
    for urls, lists in ((mapped, Listing(sitemaps=(*declared, fallback))), (listed, Listing(asks=(ask,)))):
        for site in set(map(site_key, urls)) - {site_key(f"{origin}/")}:
            context.lists_elsewhere[site] = union(context.lists_elsewhere.get(site, Listing()), lists)
    return _leads(context, mapped + listed)


async def whole_text_leads(context: Context, origin: str) -> list[Lead]:
    """From its llms-full.txt, which can be large."""
    return _leads(context, await _named_in(context, llms_full.ask(f"{origin}/llms-full.txt")))


def _is_named(context: Context, url: str) -> bool:
    return context.owner.owns(url) and address_promise(url) > 0


async def _named_in(context: Context, ask: Ask) -> list[str]:
    response = await context.access.fetcher.get(ask.url, MANIFEST)
    listing = await try_reading(context.findings, ask.url, ask.read, response) if response.ok else None
    return [page.url for page in listing.pages if _is_named(context, page.url)] if listing else []


def _leads(context: Context, urls: list[str]) -> list[Lead]:
    by_root: defaultdict[str, list[str]] = defaultdict(list)
    for url in urls:
        root = widest_root(url, None, context.owner, typed=False)[0]
        by_root[site_key(root) + split_locale(path_of(root))[1]].append(url.partition("#")[0])
    firsts = (min(urls, key=len) for urls in by_root.values() if len(urls) >= _PAGES)
    return [Lead(url, "list", address_promise(url)) for url in firsts][:_LEADS]


def _likeliest_files(urls: Iterable[str]) -> list[str]:
    """A company's sitemaps can number thousands, and this is only a look around."""

    def rank(url: str) -> int:
        name = path_of(url).lower()
        named = any(word in name for word in ("doc", "help", "support", "guide", "kb", "dev", "api", "manual"))
        return 0 if named else 2 if any(word in name for word in ("blog", "post", "product", "tag", "news")) else 1

    return sorted(urls, key=rank)[:_SITEMAP_FILES]
