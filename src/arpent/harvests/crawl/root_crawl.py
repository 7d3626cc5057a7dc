"""The `crawl` stage for one root: which links it follows, and what it makes of each page."""

from collections.abc import Hashable, Iterable, Iterator, MutableMapping

from arpent.core.progress import Progress
from arpent.core.spill_store import Keys, Queue
from arpent.crawler.frontier import Frontier, Place
from arpent.crawler.loop import crawl
from arpent.harvests.crawl.descriptions import visit_description
from arpent.harvests.crawl.duplicates import MissingPage, Traps, print_identity
from arpent.harvests.crawl.losses import Losses, UntriedFolders
from arpent.harvests.crawl.omissions import Omissions
from arpent.harvests.crawl.page_writer import PageWriter, RootPages
from arpent.harvests.crawl.reading import ParsedPage
from arpent.harvests.crawl.visits import TwinAddresses, Visit, visit_page
from arpent.harvests.fetch.page_cache import unreadable
from arpent.harvests.locate.scope import RootScope, as_page, page_name
from arpent.harvests.models.documents import Document, Sources
from arpent.harvests.models.findings import Cause, Obstacle, Omission, PageCounts
from arpent.harvests.models.manifests import Description, ListedPage
from arpent.harvests.platforms.registry import twin_key
from arpent.harvests.platforms.twins import page_behind
from arpent.harvests.run.history import SHORT_TEXT
from arpent.harvests.run.services import Services
from arpent.harvests.run.verdicts import USEFUL_WORDS

_DESCRIPTIONS = 200
_SELLING_PAGES = 20  # enough to know a folder of marketing
_FLOOD_SHARE = 100  # links at a time, so that the pages which they lead to come before the next


class RootCrawl:
    def __init__(
        self,
        services: Services,
        writer: PageWriter,
        scope: RootScope,
        entry: str,
        omissions: Omissions,
        *,
        may_sell: bool,
    ) -> None:
        spill = services.spill
        self.counts, self.omissions = PageCounts(), omissions
        self.missing_page: MissingPage | None = None
        self.forbids_missing = False  # it answers 403 for a page that does not exist
        self.empties_missing = False  # it answers an empty 200
        self._saved = RootPages(writer, self.counts, services.options.max_pages, spill)
        self._losses = Losses(self.counts, spill)
        self._untried = UntriedFolders(scope.root, spill)
        # A later list's text for pages that were already asked for.
        self._stand_ins: MutableMapping[str, ListedPage] = spill.mapping()
        self._may_sell, self._selling = may_sell, 0
        self._services, self._writer, self.scope, self._entry = services, writer, scope, entry
        # Index pages, doubles and dead links are visited too, and do not count towards the cap.
        self._frontier = Frontier(2 * services.options.max_pages + 100, spill=spill, follow=self._take_flooded)
        self.flooded: Queue[str] = spill.queue()  # links that wait until every root has been crawled
        self._pages: MutableMapping[str, ListedPage] = spill.mapping()
        self._listed: Keys[str] = spill.keys()
        self._keys: MutableMapping[int, str] = spill.mapping()
        self._traps, self._twins = Traps(spill), TwinAddresses(services)
        self._judged: Keys[int] = spill.keys()
        self._descriptions: dict[Description, bool] = {}
        self._done = 0
        self._stopped = False

    @property
    def capped(self) -> bool:
        return self._saved.capped or (self._frontier.truncated and not self.is_marketing)

    @property
    def has_waiting(self) -> bool:
        return self._frontier.admitted > self._done and not self._stopped

    @property
    def is_marketing(self) -> bool:
        return self._may_sell and self._selling > self.counts.useful

    def add(self, page: ListedPage, *, listed: bool) -> None:
        keys = [hash(key) for key in self.scope.keys(page.url)]
        is_counted = listed and not page.guessed and not self.scope.lists_only(page.url)
        if not self._writer.asked.isdisjoint(keys):
            if page.html is not None or page.markdown is not None:
                self._stand_ins.update({self._keys[key]: page for key in keys if key in self._keys})
            return
        self._writer.asked.update(keys)
        self._keys.update(dict.fromkeys(keys, page.url))
        if page.sources or page.html is not None or page.markdown is not None or page.title:
            self._pages[page.url] = page
        if is_counted:
            self._listed.add(page.url)
            self.counts.listed += 1
        self._frontier.add(page.url, listed=listed)

    def add_links(self, links: Iterable[str]) -> None:
        """Takes on those of the links that its scope keeps, though it may have left them out before."""
        for link in self._services.spill.queue(filter(self.scope.keeps, links)):
            self.add(page_behind(as_page(link, self.scope.root)), listed=False)

    def page_names(self) -> Keys[str]:
        return self._services.spill.keys(map(page_name, self._saved.urls()))

    def add_descriptions(self, descriptions: Iterable[Description]) -> None:
        for description in descriptions:
            if len(self._descriptions) < _DESCRIPTIONS:
                self._descriptions.setdefault(description, False)

    async def run(self) -> None:
        """Visit all that was added since the last call, and all that it leads to."""
        if not self._stopped:
            self._stopped = not await crawl(self._frontier, self, self._services.width, self._done)
        self._losses.settle_doubts()
        await self._use_stand_ins()
        self._excuse_entry()
        for description in [each for each, is_read in self._descriptions.items() if not is_read]:
            self._descriptions[description] = True
            reads = await visit_description(self._services, description)
            if isinstance(reads, Obstacle):
                self.counts.miss(reads)
                continue
            self.counts.unread_part = self.counts.unread_part or reads.lost
            for read in reads.pages:
                if read.document and reads.lost:
                    self._writer.history.note_visit(read.document.url, reads.visit_of(read))
                if read.document and not self._saved.is_full() and self._save(read, read.document, [read.document.url]):
                    self.counts.listed += 1
                    self.counts.listed_seen += 1
                    if read.document.cut:
                        self._losses.cut(read.document.url, is_download=False)
            await self.commit()

    async def follow_floods(self) -> None:
        """Visit the links that waited, while there is room."""
        while self.flooded and not self._stopped and not self.is_marketing:
            if not self._frontier.room:
                self._frontier.truncated = True
                return
            for _ in range(min(_FLOOD_SHARE, len(self.flooded))):
                self.add(ListedPage(self.flooded.popleft()), listed=False)
            await self.run()

    def _take_flooded(self, url: str) -> None:
        """A root that is not yet known to be a manual cannot wait: its contents page may be the flood."""
        if self.counts.saved < self._services.settings.min_pages:
            self.add(ListedPage(url), listed=False)
        else:
            self.flooded.append(url)

    async def list_only(self) -> None:
        """Keep the listed addresses, and ask for none of them."""
        while (place := self._frontier.next()) and not self._saved.is_full():
            if place.url in self._listed:
                document = Document(place.url, self._pages.get(place.url, ListedPage("")).title, "")
                self._save(ParsedPage(document, place.url.encode()), document, [])
                self.counts.listed_seen += 1
        await self.commit()

    async def sweep(self) -> None:
        for url in self._untried.held():
            self.omissions.note(url, Omission.DEAD_LINK)
        await self.omissions.sweep(self._saved)
        self._losses.excuse_cuts(self.omissions.needless)

    async def abandon(self) -> None:
        """Give back its pages and addresses, so that another root may have them."""
        await self._saved.drop_all()
        self._writer.asked.difference_update(self._keys)

    async def visit(self, place: Place) -> Visit:
        page = self._pages.pop(place.url, ListedPage(place.url))
        if self.omissions.is_listing(place.url):
            return Visit()
        visit = await self._writer.journal.visit(page, lambda page: visit_page(self._services, page))
        return await self._twins.settle(visit)

    def take(self, place: Place, result: Visit) -> bool:
        self._done += 1
        for page in () if result.is_gone else self._untried.release(place.url):
            self.add(page, listed=False)
        if self.omissions.is_listing(place.url):  # whether or not it was fetched before that was known
            self.counts.listed_seen += place.url in self._listed
            return True
        try:
            return self._take(place, result)
        except Exception as error:  # noqa: BLE001
            self._losses.lose(place.url, unreadable(place.url, error))
            return True
        finally:
            self._note(place.url, result)

    def _note(self, url: str, visit: Visit) -> None:
        """Leave the merge what it needs, so that it asks for no page twice."""
        history, document = self._writer.history, visit.read.document
        if history.size and url not in history.read and not self._saved.capped:
            history.note_visit(url, visit)
        if history.size and document and (visit.cut or visit.lost_frame):
            history.note_visit(document.url, visit)

    def _take(self, place: Place, result: Visit) -> bool:
        document, obstacle, listed = result.read.document, result.obstacle, place.url in self._listed
        if listed and not obstacle and result.status >= 400 and not result.is_gone:
            self._losses.lose(place.url, Obstacle(Cause.REFUSED, place.url, f"HTTP {result.status}"))
            return True
        gives_up = self._losses.is_shut_out(obstacle) or result.gave_up
        if obstacle:
            self._take_obstacle(place, obstacle)
            if document and place.url == self._entry:  # a first page that is only a menu passes for a shell
                self.add_links(document.links)
            if gives_up:
                self._losses.give_up(obstacle, self._frontier.admitted - self._done)
            return not gives_up
        has_left_scope = document and document.url != place.url and not self.scope.keeps(document.url)
        if not document or has_left_scope or self.is_missing(document):
            self._losses.gone(place.url, listed=listed)
            if result.is_gone:
                self.omissions.note(place.url, Omission.DEAD_LINK)
            elif document and (cause := self.scope.omission(document.url)):
                self.omissions.note(document.url, cause)
            if result.redirect and (document or result.says_missing):
                self._suspect(place.url, result)
            elif listed and (document or result.says_missing):
                self._losses.doubt(Obstacle(Cause.SAME_TEXT, place.url))
            return True
        for frame in result.frames:
            self._writer.asked.update(map(hash, self.scope.keys(frame)))
        linked, is_double = self._new_pages(document.links), False
        self.add_descriptions(result.read.descriptions)
        omission = self.omissions.judge(result.read, document, listed=listed)
        self._selling += omission == Omission.NOT_DOCUMENTATION
        if omission is None:
            if self._saved.is_full():
                return False
            is_double = not self._save(result.read, document, self.identities(document), result.sources)
        if omission or is_double:
            self.omissions.note(document.url, omission or Omission.DUPLICATE)
        else:
            self.omissions.saved(result.read, document)
        is_bare = omission == Omission.NO_TEXT
        if result.cut and not is_double and omission in (None, Omission.NO_TEXT):
            self._losses.cut(place.url)
        # A trap serves one page under ever new links, and a query often changes nothing.
        is_expected = listed or not (linked or "?" in place.url)
        is_notice = is_double or (is_bare and (listed or document.markdown.strip() or not document.links))
        is_short = len(document.markdown) <= SHORT_TEXT
        if is_expected and is_notice and is_short:
            self._suspect(place.url, result)
        is_thin = document.words < USEFUL_WORDS and not document.code_blocks
        followed = self._traps.worth_following(place.url, list(linked), is_double=is_double, is_thin=is_thin)
        if self._frontier.set_aside_flood(followed):
            followed = []
        for url in followed:
            if not self._untried.holds_back(linked[url]):
                self.add(linked[url], listed=False)
        self._judged.difference_update(map(hash, linked.keys() - followed))  # a sounder page may link to them too
        self.counts.listed_seen += listed
        return not (self.is_marketing and self._selling >= _SELLING_PAGES)

    def _suspect(self, url: str, visit: Visit) -> None:
        """For a page with no text of its own. A move for good explains that, and an outage is told by its numbers."""
        document, answer = visit.read.document, visit.read.digest.hex()
        if not visit.redirect:
            is_empty = document is not None and not document.markdown.strip()
            self._losses.suspect(answer, Obstacle(Cause.EMPTY if is_empty else Cause.SAME_TEXT, url))
        elif url in self._listed and not visit.is_permanent:
            self._losses.suspect(answer, Obstacle(Cause.REDIRECTED, url, visit.redirect))

    async def commit(self) -> None:
        self._frontier.changes()
        await self._writer.commit()
        saved = self._writer.count
        self._services.on_progress(Progress("crawl", saved, saved + self._frontier.admitted - self._done))

    async def _use_stand_ins(self) -> None:
        """llms-full.txt has the text of a page that was refused, or that is empty without scripts."""
        stand_ins, self._stand_ins = self._stand_ins, self._services.spill.mapping()
        for url in (url for url in stand_ins if url in self._losses.unread):
            read, listed = (await visit_page(self._services, stand_ins[url])).read, url in self._listed
            document = read.document
            if document and not self._saved.is_full() and self._save(read, document, self.identities(document)):
                self.counts.listed_seen += listed
                self._losses.cancel(url, listed=listed)
        await self.commit()

    def _excuse_entry(self) -> None:
        """An empty shell that no list names is only the application, whose pages the lists gave."""
        obstacle = self._losses.unread.get(self._entry)
        is_shell = obstacle and obstacle.cause == Cause.NEEDS_SCRIPTS
        if (
            is_shell
            and self._entry not in self._listed
            and self.counts.listed_seen >= self._services.settings.min_pages
        ):
            self._losses.cancel(self._entry, listed=False)

    def is_missing(self, document: Document) -> bool:
        # What is served for any address is often the first page.
        is_first = twin_key(document.url) in (twin_key(self._entry), twin_key(self.scope.root))
        return self.missing_page is not None and not is_first and self.missing_page.is_like(document)

    def _take_obstacle(self, place: Place, obstacle: Obstacle) -> None:
        # A link to a private page is no loss, nor is a guess that a bucket refuses.
        is_private = obstacle.cause in (Cause.LOGIN, Cause.ROBOTS) and self.counts.saved
        listed = place.url in self._listed
        if not listed and obstacle.cause == Cause.EMPTY and (self.empties_missing or not self.counts.saved):
            return
        if not listed and self.forbids_missing and obstacle.is_bare_refusal:
            self._losses.doubt(obstacle)
        elif listed or not (is_private or place.listed or self.scope.lists_only(place.url)):
            self._losses.lose(place.url, obstacle)

    def _new_pages(self, links: Iterable[str]) -> dict[str, ListedPage]:
        new = [link for link in links if hash(link) not in self._judged]
        self._judged.update(map(hash, new))
        scope, own = self.scope, [link for link in new if self.scope.is_reported(link)]
        pages = {link: page_behind(as_page(link, scope.root)) for link in own}
        held = [page.url for link, page in pages.items() if scope.holds(link)]
        scope.versions.learn(held)
        scope.versions.heed_contents(held)
        kept: dict[str, ListedPage] = {}
        for link, page in pages.items():
            # Where a list names the pages that the user wants, there is no need to look for them among the others.
            is_detour = self.counts.listed and not scope.patterns.allows(page.url)
            omission = scope.omission(page.url if scope.holds(link) else link)
            if omission or is_detour:
                self.omissions.note(link, omission or Omission.EXCLUDED)
            else:
                kept.setdefault(page.url, page)
        return kept

    def identities(self, document: Document) -> Iterator[Hashable]:
        yield from self.scope.keys(document.url)
        yield print_identity(document)
        # Many sites give every page the same canonical, so it joins only pages of the same title.
        canonical = twin_key(document.canonical or document.url)
        if canonical not in (twin_key(self.scope.root), twin_key(self._entry)):
            yield canonical, document.title

    def _save(
        self, read: ParsedPage, document: Document, identities: Iterable[Hashable], sources: Sources = ()
    ) -> bool:
        return self._saved.save(document, [read.digest, *identities], sources)
