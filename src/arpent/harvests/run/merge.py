"""Merges a run with the product's stored pages. A page is removed only on proof, and one that was not read stays."""

from collections import Counter
from collections.abc import Hashable, Iterator, MutableMapping
from dataclasses import replace
from itertools import chain

from arpent.core.spill_store import Keys
from arpent.core.tasks import sharing_the_loop
from arpent.core.url_patterns import UrlFilter
from arpent.core.urls import site_key
from arpent.db.threads import run_shielded
from arpent.harvests.crawl.listing import is_whole_text
from arpent.harvests.crawl.page_writer import saved_page
from arpent.harvests.crawl.root_crawl import RootCrawl
from arpent.harvests.crawl.visits import Visit
from arpent.harvests.locate.explorer import Explorer
from arpent.harvests.locate.roots import Vendor
from arpent.harvests.locate.scope import is_under
from arpent.harvests.models.documents import Document
from arpent.harvests.models.findings import Cause, Findings, Obstacle, PageCounts
from arpent.harvests.models.manifests import ListedPage
from arpent.harvests.models.products import Resolution
from arpent.harvests.platforms.registry import twin_key
from arpent.harvests.run.history import PageDigest, digest_page
from arpent.harvests.run.recheck import Recheck, moved_roots
from arpent.harvests.run.services import Services
from arpent.harvests.run.verdicts import describe
from arpent.harvests.store.documents import copy_documents, move_documents
from arpent.harvests.store.refreshes import EarlierHarvest

# How many pages must turn to one answer before it is taken for the site's, and not for each page's own.
_MANY_TEXTS = 3
_MANY_DEPARTURES = 5  # a few pages are often merged into one, or deleted together
_NOT_FOUND = "not found"


class HarvestMerge:
    """`ask_again` makes the requests, and may be cut short at any point. `settle` then judges what was seen."""

    def __init__(self, services: Services, explorer: Explorer, earlier: EarlierHarvest | None) -> None:
        self._counts = PageCounts()  # the pages that it saved, less those that it took back
        self._unread = PageCounts()  # the stored pages that it kept
        self._services, self._explorer, self._earlier = services, explorer, earlier
        self._writer, self._history = explorer.writer, explorer.writer.history
        self._earlier_roots = earlier.result.doc_roots if earlier and self._history.size else ()
        self._removed: Keys[str] = services.spill.keys()
        self._kept: Keys[str] = services.spill.keys()
        self._patterns = UrlFilter(services.options.include, services.options.exclude)
        self._moved: list[str] = []
        self._is_ok = self._capped = self._has_unread_list = False
        self._alike: MutableMapping[str, set[Hashable]] = services.spill.mapping()  # the pages, by their answer
        self._answering: Counter[str] = Counter()  # by site: listed texts whose address answers, less those that 404

    async def ask_again(self, vendor: Vendor, *, is_ok: bool) -> None:
        """Asks for the stored pages that the run did not reach. `is_ok` says that it found a whole manual."""
        services, history, self._is_ok = self._services, self._history, is_ok
        is_sample = not services.options.refresh and history.size > services.options.max_pages
        if not history.size or (is_sample and self._explorer.findings.capped):
            return
        async with services.log.stage("crawl"):
            if is_ok:
                current = [root.root for root in self._explorer.roots if root.size]
                self._moved = await moved_roots(services, vendor, history, self._earlier_roots, current)
            urls = await run_shielded(services.spill.queue, filter(self._needs_asking, history.absent()))
            while is_sample and len(urls) > services.options.max_pages - self._writer.count:
                urls.popleft()
                self._capped = True
            await Recheck(services, self._writer).run(urls)

    async def settle(self) -> None:
        """Leave in the new harvest every page that must stand."""
        history, spill = self._history, self._services.spill
        if not history.size:
            return
        self._has_unread_list = self._explorer.findings.has_unread_list
        await run_shielded(self._count_answers)
        doubted = await run_shielded(spill.keys, self._doubted())
        await self._take_back(doubted)
        added = await run_shielded(lambda: sum(1 for _ in history.added()))
        other_edition = await run_shielded(spill.keys, filter(self._is_other_edition, history.absent()))
        is_superseded = self._is_ok and 2 * added >= len(other_edition)
        fetched = (page.title for page in history.read.values() if page.sources) if self._is_ok else ()
        titles = await run_shielded(spill.keys, fetched)
        async for url in sharing_the_loop(await run_shielded(spill.queue, history.absent())):
            if url in self._kept or url in history.read:
                continue
            is_repeated = is_whole_text(ListedPage(url)) and history.stored[url].title in titles
            if obstacle := self._judge(url, is_replaced=is_repeated or (is_superseded and url in other_edition)):
                self._keep(url, obstacle)
            elif url not in history.read:
                self._removed.add(url)
            if self._writer.is_due:
                await self._writer.commit()
        if self._is_something_else():
            await self._take_back(spill.keys(history.added()))
        await self._writer.commit()
        if self._kept:
            await run_shielded(self._copy_kept)

    def _copy_kept(self) -> None:
        """Copies the kept pages, and puts all pages in their earlier order, so that an outage moves none of them."""
        assert self._earlier and self._earlier.harvest_id
        history, writer, spill = self._history, self._writer, self._services.spill
        order = spill.queue(enumerate(chain(history.stored, history.added()), writer.end))
        kept = spill.mapping()
        kept.update((url, at) for at, url in order if url in self._kept)
        copy_documents(writer.harvest, self._earlier.harvest_id, kept)
        read = ((at, url) for at, url in order if url in history.read and url not in kept)
        move_documents(writer.harvest, ((writer.find(url).position, at) for at, url in read))

    def added_to(self, found: Findings) -> Findings:
        """The search's findings, with the pages that the merge saved and kept."""
        return replace(
            found, counts=found.counts + self._counts, kept=self._unread, capped=found.capped or self._capped
        )

    def complete(self, result: Resolution) -> Resolution:
        """The result, with the pages that were kept, added, changed and removed."""
        history, is_refresh = self._history, self._services.options.refresh
        if not (self._earlier and history.size):
            return replace(result, refreshed=is_refresh)
        before = self._earlier.result
        changed = (url for url, page in history.read.items() if history.stored.get(url, page).digest != page.digest)
        return replace(
            result,
            refreshed=is_refresh,
            pages=result.pages + len(self._kept),
            pages_kept=len(self._kept),
            doc_roots=tuple(filter(self._has_pages, dict.fromkeys(result.doc_roots + before.doc_roots))),
            platform=result.platform if result.doc_roots else before.platform,
            lang=result.lang if result.doc_roots else before.lang,
            version=result.version if result.doc_roots else before.version,
            added=tuple(sorted(history.added())),
            changed=tuple(sorted(changed)),
            removed=tuple(sorted(self._removed)),
        )

    def _has_pages(self, root: str) -> bool:
        is_harvested = self._writer.count > 0 and any(each.root == root for each in self._explorer.roots)
        standing = (url for url in self._history.stored if url not in self._removed)
        return is_harvested or (root not in self._moved and any(is_under(url, root) for url in standing))

    def _needs_asking(self, url: str) -> bool:
        if self._is_settled(url):
            return False
        visit, sources = self._history.visits.get(url), self._history.stored[url].sources
        # A link leads to the page's own address, and its text may be in a twin that no list names any more.
        return visit is None or (visit.read.document is None and not set(sources or ()) <= {url, *visit.sources})

    def _is_settled(self, url: str) -> bool:
        """Whether a stored page that was not saved is to go, whatever its address answers."""
        crawl = self._crawl_of(url)
        is_unwanted = not self._patterns.allows(url) or (crawl is not None and url in crawl.omissions.needless)
        return is_unwanted or self._has_moved(url) or self._is_saved_at_another_address(url)

    def _has_moved(self, url: str) -> bool:
        return any(is_under(url, root) for root in self._moved)

    def _crawl_of(self, url: str) -> RootCrawl | None:
        holding = (root for root in self._explorer.roots if root.crawl and is_under(url, root.root))
        return root.crawl if (root := max(holding, key=lambda root: len(root.root), default=None)) else None

    def _is_saved_at_another_address(self, url: str) -> bool:
        """As `a/` is for `a`, or an article whose new title is in its address."""
        crawl = self._crawl_of(url)
        return crawl is not None and "#" not in url and self._writer.has(crawl.scope.keys(url))

    def _is_other_edition(self, url: str) -> bool:
        """In another version or language than the one that the run took for the current one."""
        crawl = self._crawl_of(url)
        return not self._explorer.versions.keeps(url) or (crawl is not None and not crawl.scope.languages.keeps(url))

    def _count_answers(self) -> None:
        history = self._history
        for url, before in history.stored.items():
            now, visit = history.read.get(url), history.visits.get(url)
            self._count(f"title {before.title}", before.body)
            if not before.sources and (now or visit):
                answers = bool(now.sources) if now else bool(visit and visit.read.document)
                self._answering[site_key(url)] += answers - bool(visit and visit.is_gone)
            if now is None and visit and not visit.obstacle:
                if departure := self._departure(url, visit):
                    self._count(departure, url)
                    continue
                now = _digest_of(visit)
            if now and now.body != before.body:
                self._count(now.body.hex(), before.body)
                self._count(now.wording.hex(), before.body)

    def _count(self, answer: str, page: Hashable) -> None:
        if len(pages := self._alike.get(answer, set())) < _MANY_DEPARTURES:
            self._alike[answer] = pages | {page}

    def _is_common(self, answer: str, many: int) -> bool:
        count = len(self._alike.get(answer, ()))
        return count >= many or (count > 1 and 2 * count > self._history.size)

    def _is_common_text(self, page: PageDigest) -> bool:
        return any(self._is_common(digest.hex(), _MANY_TEXTS) for digest in (page.body, page.wording))

    def _departure(self, url: str, visit: Visit) -> str | None:
        """Where the page sends its visitor, or that it says with a 200 that it does not exist."""
        document = visit.read.document
        if visit.redirect and (document is None or document.url != url):
            # By the text, since the address may carry where the visitor came from.
            return f"to {visit.read.digest.hex() or visit.redirect}"
        crawl = self._crawl_of(url)
        return _NOT_FOUND if visit.says_missing or (document and crawl and crawl.is_missing(document)) else None

    def _doubted(self) -> Iterator[str]:
        """The pages that the crawl saved, and whose text is not to be believed."""
        history = self._history
        notices = self._services.spill.keys(
            visit.redirect
            for url, visit in history.visits.items()
            if visit.redirect and self._is_common(self._departure(url, visit) or "", _MANY_DEPARTURES)
            if not (visit.is_permanent and self._is_ok)
        )
        for url, now in history.read.items():
            if url not in history.stored:
                if self._is_common_text(now) or url in notices:
                    yield url
            elif obstacle := self._doubt(url, now, history.visits.get(url)):
                self._keep(url, obstacle)
                yield url

    def _doubt(self, url: str, now: PageDigest, visit: Visit | None) -> Obstacle | None:
        """Why a stored page's new text must not replace the earlier one."""
        before = self._history.stored[url]
        if now.digest == before.digest:
            return None
        if visit and visit.cut:
            return Obstacle(Cause.CUT_SHORT, url)
        if visit and visit.lost_frame and now.length < before.length:
            return visit.lost_frame
        if now.is_empty and not before.is_empty:
            return Obstacle(Cause.EMPTY, url)
        return Obstacle(Cause.SAME_TEXT, url) if now.body != before.body and self._is_common_text(now) else None

    def _judge(self, url: str, *, is_replaced: bool) -> Obstacle | None:
        """Why a page that the crawl did not save must be kept. With no reason, it is saved now or else removed."""
        if self._is_settled(url):
            return None
        visit = self._history.visits.get(url)
        if visit is None or visit.obstacle:
            return visit.obstacle if visit else Obstacle(Cause.NOT_ASKED, url)
        departure, document = self._departure(url, visit), visit.read.document
        if departure == _NOT_FOUND:
            return Obstacle(Cause.SAME_TEXT if self._is_common(departure, _MANY_DEPARTURES) else Cause.SOFT_404, url)
        if departure:
            is_doubtful = self._is_common(departure, _MANY_DEPARTURES) or not self._follow(url, visit)
            return Obstacle(Cause.REDIRECTED, url, visit.redirect) if is_doubtful else None
        if visit.is_gone:
            return Obstacle(Cause.LIST_UNREAD, url) if self._may_never_have_answered(url) else None
        if document is None or (now := _digest_of(visit)) is None:
            is_file = 200 <= visit.status < 300
            return Obstacle(Cause.NOT_A_PAGE, url) if is_file else Obstacle(Cause.REFUSED, url, f"HTTP {visit.status}")
        if obstacle := self._doubt(url, now, visit):
            return obstacle
        if is_replaced or self._save(visit, replace(document, url=url)):
            return None
        # Its text is saved at another address. That is a double, unless the text is another page's.
        is_double = self._is_same_page(url, now) or visit.is_permanent
        return None if is_double else Obstacle(Cause.SAME_TEXT, url)

    def _follow(self, url: str, visit: Visit) -> bool:
        """Whether the redirect shows that the page has left its address. Its new address is saved, if it was not."""
        document, now = visit.read.document, _digest_of(visit)
        if document is None or now is None:
            return visit.is_permanent and visit.is_gone
        if self._explorer.edition.is_left(url, document.url):
            return False
        is_same_page = twin_key(document.url) == twin_key(url) or self._is_same_page(url, now)
        if not (visit.is_permanent or is_same_page) or now.is_empty or self._is_common_text(now):
            return False
        if document.url in self._history.read or document.url in self._history.stored:
            return True
        crawl = self._crawl_of(document.url)
        was_in_manual = any(is_under(document.url, root) for root in self._earlier_roots)
        in_manual = crawl.scope.holds(document.url) if crawl else was_in_manual
        if in_manual:
            self._save(visit, document)
        return in_manual

    def _is_same_page(self, url: str, now: PageDigest) -> bool:
        before = self._history.stored[url]
        return now.body == before.body or (now.title == before.title and not self._shares_its_title(url))

    def _shares_its_title(self, url: str) -> bool:
        """Some sites give one title to all their pages."""
        return len(self._alike.get(f"title {self._history.stored[url].title}", ())) > 1

    def _may_never_have_answered(self, url: str) -> bool:
        """A list may hold the text of pages whose own addresses answer 404. While it is unread, a 404 is no news."""
        sources = self._history.stored[url].sources
        if sources or "#" in url or self._answering[site_key(url)] >= 0:
            return False
        return self._has_unread_list or (sources is not None and self._crawl_of(url) is None)

    def _is_something_else(self) -> bool:
        """A few pages, none of which was known, such as those of a parked domain."""
        read = len(self._history.read)
        return not self._is_ok and read < len(self._kept) and read == sum(1 for _ in self._history.added())

    def _save(self, visit: Visit, document: Document) -> bool:
        crawl = self._crawl_of(document.url) if "#" not in document.url else None
        identities = [visit.read.digest, *(crawl.identities(document) if crawl else [document.url])]
        if written := self._writer.put(document, identities, visit.sources):
            self._counts.saved += 1
            self._counts.useful += written.useful
            self._counts.cut_pages += visit.cut
        return written is not None

    def _keep(self, url: str, obstacle: Obstacle) -> None:
        self._kept.add(url)
        self._unread.miss(obstacle)
        self._counts.note(url, describe(obstacle))

    async def _take_back(self, urls: Keys[str]) -> None:
        pages = self._services.spill.queue(map(self._writer.find, urls))
        self._counts.saved -= len(pages)
        self._counts.useful -= sum(page.useful for page in pages)
        await self._writer.take_back(pages)


def _digest_of(visit: Visit) -> PageDigest | None:
    document = visit.read.document
    return digest_page(saved_page(document, document.url), visit.sources) if document else None
