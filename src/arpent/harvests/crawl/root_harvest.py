"""One root from its entry page to its saved pages: the manifests, the scope, the crawl, then second choices."""

from collections import Counter
from collections.abc import Iterable, MutableMapping, Sequence
from itertools import chain, islice

from arpent.core.spill_store import Queue
from arpent.core.tasks import sharing_the_loop
from arpent.core.url_patterns import UrlFilter
from arpent.core.urls import host_of, origin_of, path_of, site_key
from arpent.db.threads import run_shielded
from arpent.harvests.crawl.duplicates import MissingPage
from arpent.harvests.crawl.listing import ManifestReader, ManifestSource, RootListing, is_whole_text, merged
from arpent.harvests.crawl.omissions import Omissions
from arpent.harvests.crawl.page_writer import PageWriter
from arpent.harvests.crawl.root_crawl import RootCrawl
from arpent.harvests.crawl.templates import CANDIDATES
from arpent.harvests.crawl.visits import visit_page
from arpent.harvests.locate.editions import typed_language
from arpent.harvests.locate.examine import MADE_UP
from arpent.harvests.locate.hints import DocsLikelihood, names_vendor, rate_address, rate_host
from arpent.harvests.locate.languages import Languages
from arpent.harvests.locate.leads import EntryPage
from arpent.harvests.locate.review import Outside, Review
from arpent.harvests.locate.roots import SITE_BUILDERS, Vendor, fitted_root, widest_root
from arpent.harvests.locate.scope import RootScope, as_page, is_loose_page, is_under
from arpent.harvests.locate.versions import Versions
from arpent.harvests.models.documents import Document
from arpent.harvests.models.findings import Cause, Omission, PageCounts
from arpent.harvests.models.lessons import Pattern
from arpent.harvests.models.manifests import ListedPage, Listing
from arpent.harvests.platforms import registry as platforms
from arpent.harvests.platforms.patterns import pattern_listing
from arpent.harvests.platforms.places import as_folder
from arpent.harvests.run.services import Services


class RootHarvest:
    def __init__(self, services: Services, writer: PageWriter, vendor: Vendor, entry: EntryPage) -> None:
        self.vendor, self.entry = vendor, entry
        self.root, self._sure = widest_root(entry.url, entry.platform, vendor, typed=entry.seed.source == "typed")
        if entry.seed.root and is_under(entry.url, entry.seed.root):
            self.root, self._sure = entry.seed.root, True
        self.sources: Counter[ManifestSource] = Counter()  # pages in scope, by manifest
        self.further_roots: list[str] = []
        self.outside = Outside()
        self.warnings: list[str] = []
        self.catch_all = False
        self.crawl: RootCrawl | None = None
        self._services, self._writer = services, writer
        was_listed = bool(writer.history.size and entry.seed.lesson and entry.seed.lesson.manifest)
        self.manifests = ManifestReader(services, self.root, entry.url, fills_root=self._sure, was_listed=was_listed)
        self._origin = ManifestSource(entry.platform.name if entry.platform else "page", entry.url)

    @property
    def counts(self) -> PageCounts:
        return self.crawl.counts if self.crawl else PageCounts()

    @property
    def size(self) -> int:
        return self.counts.saved

    async def run(
        self,
        versions: Versions,
        neighbours: Sequence[platforms.Platform],
        patterns: Sequence[Pattern],
        links: Iterable[str],
    ) -> None:
        """`links` are those that other roots' pages have given, of which some may lead here."""
        services, entry, lesson = self._services, self.entry, self.entry.seed.lesson
        has_no_list = lesson is not None and lesson.manifest is None
        first = await services.pages.read(entry.url, self._first_listing, patterns) or Listing()
        gathered = await self.manifests.gather(first, self._origin, host_sitemaps=entry.response.is_html)
        scope = await run_shielded(self._scope, gathered, versions, neighbours)
        omissions = Omissions(scope, services.spill, may_sell=self._may_sell(), has_sales_menu=self._has_sales_menu)
        crawl = self.crawl = RootCrawl(services, self._writer, scope, entry.url, omissions, may_sell=self._may_sell())
        first_pages = await self._add(gathered, scope, crawl)
        if services.options.list_only and crawl.counts.listed >= services.settings.min_pages:
            await crawl.list_only()
            return
        if not entry.obstacle and (entry.response.is_html or not platforms.reader_for(entry.url)):
            crawl.add(ListedPage(entry.url), listed=False)
        crawl.add_links(url for url in links if is_under(url, self.root))
        del first, gathered  # a large manual's lists would be held for the whole crawl
        if not entry.obstacle and entry.response.is_html and not entry.response.rendered:
            async with services.log.stage("crawl"):
                await services.templates.learn(scope, entry.response, first_pages, services.options.max_pages)
        await self._crawl(crawl, check_catch_all=lesson is None or lesson.catch_all)
        await self._review(crawl)
        for choice in (self._second_choices, self._last_resort):
            enough = crawl.counts.saved >= services.settings.min_pages
            is_whole = enough and (has_no_list or crawl.counts.listed >= services.settings.min_pages)
            is_no_manual = not enough and (self.outside.seeds or not (entry.seed.likelihood or entry.platform))
            if is_whole or is_no_manual or crawl.capped or crawl.is_marketing or self.outside.wider_root:
                break
            listing = await services.pages.read(entry.url, choice, enough)
            gathered = await self.manifests.gather(listing or Listing(), self._origin)
            if enough:
                gathered.pages = services.spill.queue(each for each in gathered.pages if not is_whole_text(each[0]))
            await run_shielded(versions.learn, filter(scope.holds, gathered.urls()))
            await self._add(gathered, scope, crawl)
            await self._crawl(crawl, check_catch_all=False)
        await crawl.sweep()

    async def finish(self, links: Iterable[str]) -> bool:
        """Visits the links that waited for the other roots, and theirs that lead here. True past the page cap."""
        if not self.crawl or self._services.options.list_only:
            return False
        self.crawl.add_links(url for url in links if is_under(url, self.root))
        if not (self.crawl.flooded or self.crawl.has_waiting):
            return False
        async with self._services.log.stage("crawl") as stage:
            before = self.size
            await self.crawl.run()
            await self.crawl.follow_floods()
            stage.seeds += self.size - before
        await self.crawl.sweep()
        return self.crawl.capped

    def links_outside(self) -> Iterable[str]:
        return (url for cause, url in self.crawl.omissions if cause == Omission.OUTSIDE_ROOT) if self.crawl else ()

    async def _review(self, crawl: RootCrawl) -> None:
        """Looks again at what the crawl left out, and follows what belongs to the manual after all."""
        if crawl.capped or crawl.is_marketing:
            return
        vendor, review = self.vendor, Review(self._services.pages, crawl.scope, self.entry.summary, self.vendor.menu)
        async with self._services.log.stage("crawl") as stage:
            before, groups = self.size, await run_shielded(review.groups, crawl.omissions)
            crawl.scope.admitted.update(await review.misnamed(groups, crawl.page_names))
            # A later page may have shown that a folder which was left out is a section.
            inside = (url for cause, url in crawl.omissions if cause != Omission.OUTSIDE_ROOT)
            crawl.add_links(inside)
            await crawl.run()
            stage.seeds += self.size - before
            # The user's own address is the whole of what is wanted, and another's site is not the vendor's.
            if not vendor.typed and (vendor.owns(self.root) or names_vendor(host_of(self.root), vendor.label)):
                self.outside = await review.outside(groups, self.size)

    def _has_sales_menu(self, document: Document) -> bool:
        """Whether a page belongs with a home page that sells, and the manual's table of contents does not name it."""
        home, entry, url = self.vendor.home, self.entry, document.url
        if not (home and home.has_sales_links) or entry.platform or entry.url in (home.url, url):
            return False
        is_among_marketing = path_of(self.root) == "/" and site_key(self.root) == site_key(home.url)
        shares_menu = any(link in home.links and link not in (home.url, entry.url) for link in document.links)
        return is_among_marketing and (url in home.links or (shares_menu and url not in entry.summary.links))

    def _may_sell(self) -> bool:
        """`/developers` and `/guides` are as often marketing, when nothing else vouches for them."""
        entry = self.entry
        return not entry.platform and max(entry.seed.likelihood, rate_address(entry.url)) < DocsLikelihood.STRONG

    def _first_listing(self, patterns: Sequence[Pattern]) -> Listing:
        entry = self.entry
        if not entry.response.is_html and (ask := platforms.reader_for(entry.url)):
            return Listing(asks=(ask,))
        own = entry.platform.listing if entry.platform else Listing()
        roots = dict.fromkeys((self.root, self.root if self._sure else as_folder(entry.url)))
        learned = (pattern_listing(pattern, root) for pattern in patterns for root in roots)
        beside = Listing(sitemaps=() if self._sure else (as_folder(entry.url) + "sitemap.xml",))
        elsewhere = self.vendor.lists.get(site_key(self.root), Listing())
        return platforms.union(own, *learned, platforms.common_listing(self.root, entry.response), beside, elsewhere)

    def _second_choices(self, enough: bool) -> Listing:
        listing = platforms.fallback_listing(self.root, self.entry.response)
        if self.entry.obstacle:  # a site that refuses is not pestered; only a help centre's API is often open
            return Listing(asks=tuple(ask for ask in listing.asks if ask.manifest == "zendesk"))
        if is_loose_page(self.root) and not self.entry.platform:
            return Listing(asks=tuple(ask for ask in listing.asks if ask.url in self.entry.summary.links))
        return listing if self.entry.response.is_html or not self.entry.response.ok else Listing()

    def _last_resort(self, enough: bool) -> Listing:
        """A search index spends its owner's quota, so it is asked only when the page's menu is built by a script."""
        links = sum(is_under(url, self.root) for url in self.entry.summary.links)
        has_menu = enough and links >= self._services.settings.min_pages
        return Listing() if has_menu else platforms.last_resort_listing(self.entry.response)

    def _scope(self, gathered: RootListing, versions: Versions, neighbours: Sequence[platforms.Platform]) -> RootScope:
        entry, platform, spill = self.entry, self.entry.platform, self._services.spill
        listed = spill.queue(gathered.urls())
        if not self._sure and entry.response.is_html:
            stated = bool(platform and platform.root and entry.seed.source == "typed")
            self.root = fitted_root(entry.url, self.root, entry.summary.links, listed, stated=stated)
        known = spill.queue(url for url in chain(listed, entry.summary.links) if is_under(url, self.root))
        options = self._services.options
        languages = Languages(
            entry.url, entry.summary.lang, known, options.lang or typed_language(self.vendor, entry), spill
        )
        versions.pin(entry.url)
        versions.heed(entry.summary.links)
        versions.learn(url for url in known if languages.keeps(url))
        builds_whole_site = not platform or platform.name in SITE_BUILDERS
        is_shared = builds_whole_site and path_of(self.root) == "/" and not rate_host(host_of(self.root))
        return RootScope(
            self.root, platform, neighbours, languages, versions, is_shared, UrlFilter(options.include, options.exclude)
        )

    async def _add(self, gathered: RootListing, scope: RootScope, crawl: RootCrawl) -> list[ListedPage]:
        """Gives the listed pages to the crawl, and returns the first of them."""
        spill = self._services.spill
        by_key: MutableMapping[str, list[ListedPage]] = spill.mapping()
        firsts: MutableMapping[str, str] = spill.mapping()
        listed = await run_shielded(spill.keys, gathered.urls())
        async for page, source in sharing_the_loop(gathered.pages):
            if "?" in page.url and (plain := as_page(page.url, self.root)) != page.url and plain in listed:
                continue  # the same page in another language, version or look
            is_own_text = is_whole_text(page) and origin_of(source.url) == origin_of(self.root)
            omission = None if is_own_text else scope.omission(page.url)
            if omission or not scope.patterns.allows(page.url):
                crawl.omissions.note(page.url, omission or Omission.EXCLUDED)
            else:
                keys = scope.keys(page.url)
                first = next((firsts[key] for key in keys if key in firsts), None)
                firsts.update(dict.fromkeys(keys, first or keys[0]))
                by_key[first or keys[0]] = [*by_key[first], page] if first else [page]
                self.sources[source] += 1
                if source in gathered.cut:
                    crawl.counts.cut_manifest = source.url
        # Text that is in hand goes first: it is safe even if the site then refuses its pages.
        to_fetch: Queue[ListedPage] = spill.queue()
        async for page in sharing_the_loop(map(merged, by_key.values())):
            if page.html is None and page.markdown is None:
                to_fetch.append(page)
            else:
                crawl.add(page, listed=True)
        async for page in sharing_the_loop(to_fetch):
            crawl.add(page, listed=True)
        crawl.add_descriptions(gathered.descriptions)
        self.sources.update(ManifestSource("openapi", description.url) for description in gathered.descriptions)
        self.further_roots += gathered.roots
        self.warnings += gathered.warnings
        crawl.counts.broken_list = crawl.counts.broken_list or gathered.broken
        return list(map(merged, islice(by_key.values(), CANDIDATES)))

    async def _crawl(self, crawl: RootCrawl, *, check_catch_all: bool) -> None:
        async with self._services.log.stage("crawl") as stage:
            if check_catch_all and not (self.entry.obstacle or is_loose_page(self.root)):
                made_up = await visit_page(self._services, ListedPage(self.root + MADE_UP))
                # A redirect to a real page is found out as a double of that page.
                if made_up.read.document and not made_up.obstacle and made_up.read.document.url.endswith(MADE_UP):
                    crawl.missing_page = MissingPage(made_up.read.document)
                crawl.forbids_missing = made_up.obstacle is not None and made_up.obstacle.is_bare_refusal
                crawl.empties_missing = made_up.obstacle is not None and made_up.obstacle.cause == Cause.EMPTY
                self.catch_all = crawl.forbids_missing or crawl.empties_missing or crawl.missing_page is not None
            before = crawl.counts.saved
            try:
                await crawl.run()
            finally:
                stage.seeds += crawl.counts.saved - before
