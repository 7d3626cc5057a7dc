"""The tools that the steps of one product's run work with. Nothing that a step finds is kept here."""

from dataclasses import dataclass

from arpent.core.progress import OnProgress
from arpent.core.settings import Settings
from arpent.core.spill_store import SpillStore
from arpent.crawler.parsers import Parsers
from arpent.harvests.crawl.templates import Templates
from arpent.harvests.fetch.access import Access
from arpent.harvests.fetch.page_cache import PageCache
from arpent.harvests.options import ResolveOptions
from arpent.harvests.run.log import RunLog


@dataclass(frozen=True, slots=True)
class Services:
    options: ResolveOptions
    settings: Settings
    pages: PageCache
    parsers: Parsers
    templates: Templates
    spill: SpillStore
    log: RunLog
    on_progress: OnProgress

    @property
    def access(self) -> Access:
        return self.pages.access

    @property
    def width(self) -> int:
        """How many pages are fetched or parsed at once."""
        return self.options.concurrency + self.parsers.capacity
