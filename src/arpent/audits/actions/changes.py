"""List a site's crawls, and compare two of them."""

from collections.abc import Iterator
from dataclasses import replace

from arpent.audits.changes.comparing import compare, previous_crawl
from arpent.audits.merge.run import settle
from arpent.audits.models.changes import Comparison, PageChange
from arpent.audits.models.crawls import Crawl
from arpent.audits.store.crawls import kept_crawls
from arpent.core.errors import InputError, NotFoundError
from arpent.core.messages import CommandHint, Message, sentences
from arpent.core.paging import CHUNK, chunks
from arpent.core.sites import Site
from arpent.db.workspace import Workspace
from arpent.search_console.actions.clicks import ChangeClicks, change_clicks
from arpent.sites.actions import known_site


def list_crawls(workspace: Workspace, site: str) -> list[Crawl]:
    """Lists the crawls that are kept, newest first."""
    found = known_site(workspace, site)
    settle(workspace.database, found.id)
    return kept_crawls(workspace.database, found.id)


def compare_crawls(workspace: Workspace, site: str, before: int | None = None, after: int | None = None) -> Comparison:
    """Compares two crawls, by default the last two. The changes are read as they are consumed."""
    found, crawls = known_site(workspace, site), list_crawls(workspace, site)
    if len(crawls) < 2:
        count = Message("only one crawl") if crawls else Message("no crawl")
        cause = Message("{site} has {crawls}, and it takes two to show changes.", site=found.key, crawls=count)
        raise NotFoundError(sentences(cause, CommandHint("Run `arpent audit {site}` again first.", site=found.key)))
    later = crawls[0] if after is None else _known_crawl(crawls, found, after)
    earlier = previous_crawl(crawls, later.id) if before is None else _known_crawl(crawls, found, before)
    if earlier is None or earlier.id >= later.id:
        cause = Message("No crawl that is kept is earlier than crawl {id}.", id=str(later.id))
        if earlier:
            cause = Message("Crawl {other} is not earlier than crawl {id}.", other=str(earlier.id), id=str(later.id))
        raise InputError(sentences(cause, CommandHint("`arpent crawls {site}` lists them.", site=found.key)))
    comparison = compare(workspace.database, found, earlier, later, workspace.settings.thresholds)
    clicks = change_clicks(workspace.database, found, earlier.started_at, later.finished_at or later.started_at)
    return _with_clicks(comparison, clicks) if clicks else comparison


def _with_clicks(comparison: Comparison, clicks: ChangeClicks) -> Comparison:
    def read(start: int, stop: int | None) -> Iterator[PageChange]:
        for chunk in chunks(comparison.read(start, stop), CHUNK):
            for change, (before, after) in zip(chunk, clicks.of([each.url for each in chunk]), strict=True):
                yield replace(change, clicks_before=before, clicks_after=after, clicks_days=clicks.spans.days)

    return replace(comparison, read=read, click_spans=clicks.spans)


def _known_crawl(crawls: list[Crawl], site: Site, id: int) -> Crawl:
    for crawl in crawls:
        if crawl.id == id:
            return crawl
    hint = CommandHint("`arpent crawls {site}` lists those that are kept.", site=site.key)
    raise NotFoundError(sentences(Message("{site} has no crawl {id}.", site=site.key, id=str(id)), hint))
