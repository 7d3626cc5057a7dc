"""What one root's crawl left out and another's holds, and what none of them saved."""

from collections.abc import Iterator, Mapping, Sequence

from arpent.core.urls import path_of
from arpent.harvests.crawl.page_writer import PageWriter
from arpent.harvests.crawl.root_crawl import RootCrawl
from arpent.harvests.crawl.root_harvest import RootHarvest
from arpent.harvests.locate.scope import is_under
from arpent.harvests.models.findings import Cause, Obstacle, Omission
from arpent.harvests.platforms.registry import twin_key

_WRITTEN_APART = (".doc", ".docx")  # an e-book or a notebook repeats the pages, as a rule


def omitted(
    roots: Sequence[RootHarvest], writer: PageWriter, files: Mapping[str, Omission | None]
) -> Iterator[tuple[Omission, str]]:
    """Gives what the roots left out, less what one of them has saved. `files` tells what became of those read."""
    for crawl in filter(None, (root.crawl for root in roots)):
        unsaved = ((cause, url) for cause, url in crawl.omissions if not writer.has(crawl.scope.keys(url)))
        yield from ((cause, url) for cause, url in unsaved if url not in files)
    yield from ((cause, url) for url, cause in files.items() if cause)


def count_unsaved(roots: Sequence[RootHarvest], writer: PageWriter) -> None:
    """Counts against each root the documentation that it links to and that no root holds."""
    folders, counted = {folder for root in roots for folder in root.outside.folders}, set[str]()
    for root in roots:
        if root.crawl and folders:
            for url in _left(root.crawl, Omission.OUTSIDE_ROOT, writer):
                is_settled = twin_key(url) in counted or any(is_under(url, each.root) for each in roots)
                if not is_settled and root.crawl.scope.folder_left_out(url, Omission.OUTSIDE_ROOT) in folders:
                    counted.add(twin_key(url))
                    root.counts.miss(Obstacle(Cause.OUTSIDE_ROOT, url))
        files = _left(root.crawl, Omission.UNREAD_FILE, writer) if root.crawl else ()
        documents = (url for url in files if path_of(url).lower().endswith(_WRITTEN_APART))
        first = next(documents, None)
        # A lone file is as a rule the same manual, made for printing.
        if first and (others := sum(1 for _ in documents)):
            root.counts.miss(Obstacle(Cause.NOT_A_PAGE, first), others + 1)


def _left(crawl: RootCrawl, cause: Omission, writer: PageWriter) -> Iterator[str]:
    left = (url for each, url in crawl.omissions if each == cause)
    return (url for url in left if crawl.scope.versions.keeps(url) and not writer.has(crawl.scope.keys(url)))
