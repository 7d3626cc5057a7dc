"""What the rules need to know of a site as a whole, from one pass over a crawl's facts and two over its links."""

from array import array
from collections.abc import Iterable

from arpent.audits.context.duplicates import Duplicates
from arpent.audits.context.indexability import Indexability
from arpent.audits.context.intent import Intent
from arpent.audits.context.keywords import KeywordTargets
from arpent.audits.context.link_graph import LinkGraph, ReadLinks
from arpent.audits.context.page_index import IndexStatus, PageIndex
from arpent.audits.context.references import ReferenceReader, References
from arpent.audits.extractors.registry import StoredValues
from arpent.audits.models.crawls import Crawl, LinkCoverage
from arpent.audits.models.issues import KeywordTarget
from arpent.audits.models.speed import PageSpeed
from arpent.core.settings import Thresholds
from arpent.core.urls import fold_escapes, origin_of, path_of, site_key, url_key
from arpent.sites.facts import Facts


class SiteContext:
    """What rules know of the whole site. It holds each URL once, and otherwise numbers, to fit in memory."""

    def __init__(
        self,
        crawl: Crawl,
        thresholds: Thresholds,
        pages: Iterable[Facts],
        read_links: ReadLinks,
        looked_up: Iterable[Facts] = (),
        targets: Iterable[KeywordTarget] = (),
        references: ReferenceReader | None = None,
        clicks: Iterable[tuple[int, int]] = (),
        speeds: Iterable[PageSpeed] = (),
    ) -> None:
        self.crawl = crawl
        self.root = crawl.home or ""
        self.thresholds = thresholds
        self.saw_every_page = crawl.link_coverage is LinkCoverage.ALL
        self.has_links = crawl.link_coverage is not LinkCoverage.NONE
        self.index = PageIndex(robots_read=crawl.robots_read)
        self.indexability = Indexability(crawl)
        self.intent = Intent(crawl, self.index)
        self.links = LinkGraph(self.index)
        self.references = References(self.index, references)
        self.duplicates = Duplicates(self.index)
        self.stored = StoredValues(crawl.extractors)
        self.lacking: set[str] = set()  # the facts that some page lacks
        self.speeds: dict[int, list[PageSpeed]] = {}  # by a page's key: its last figures on each device
        for row in speeds:
            self.speeds.setdefault(url_key(row.url), []).append(row)
        self._homes = {crawl.home} if crawl.home else set()
        self._alternates: list[bytes] = []
        clusters: dict[bytes, bytes] = {}
        for page in pages:
            known = page.known
            self.lacking |= self.stored.lacking(page)
            status = self._add(page if page.is_error else known, clusters)
            self.duplicates.note(
                known, indexable=status is IndexStatus.INDEXABLE or (known is not page and known.indexable)
            )
            self.links.note(known)
            self.indexability.note(known, status)
            self.intent.note(known, status, is_home=page.url in self._homes)
            if page.final_url != page.url and self.is_home(page):
                self._homes.add(page.final_url)
        self.duplicates.compare(thresholds.near_duplicate_percent)
        self.links.connect(read_links)
        if self.has_links:
            self.links.measure_depths(read_links, self._homes, saw_every_page=self.saw_every_page)
        for page in looked_up:  # last, since they are no part of the site's links
            if url_key(page.url) not in self.index.positions:
                self._add(page, clusters)
        self.targets = KeywordTargets(self.index, targets)
        self.intent.weigh(self._homes, clicks, self.targets.chosen.keys() | self.targets.lost.keys())

    def knows_links_to(self, page: Facts) -> bool:
        return self.saw_every_page and not page.notes.links_unknown

    def is_home(self, page: Facts) -> bool:
        return page.url in self._homes or (page.url[-1] == "/" and path_of(page.url) == "/" and "?" not in page.url)

    def is_home_address(self, url: str) -> bool:
        """Whether it is the home page, or the page to which that redirects."""
        return url in self._homes or (url == f"{origin_of(url)}/" and site_key(url) == site_key(self.root or url))

    def names_as_alternate(self, url: str, page: Facts) -> bool:
        """Whether the page at `url`, which the index has, lists `page` in its hreflang."""
        listed = self._alternates[self.index.positions[url_key(url)]]
        return hash(fold_escapes(page.url)) in memoryview(listed).cast("q")

    def _add(self, page: Facts, clusters: dict[bytes, bytes]) -> IndexStatus:
        listed = array("q", sorted(hash(fold_escapes(url)) for _, url in page.alternates)).tobytes()
        self._alternates.append(clusters.setdefault(listed, listed))  # a page's versions all have the same list
        return self.index.add(page)
