"""A site's causes."""

from arpent.audits.extent import extent_caveats
from arpent.audits.judging import keep_judged
from arpent.audits.models.causes import Cause, CauseFilters
from arpent.audits.narrowing import no_such_cause
from arpent.audits.store.causes import read_causes
from arpent.audits.store.crawls import shown_crawl
from arpent.core.messages import CommandHint, Flag, Message, sentences
from arpent.core.paging import Rows
from arpent.db.workspace import Workspace
from arpent.sites.actions import known_site


def all_causes(workspace: Workspace, site: str) -> list[Cause]:
    """Lists them with the intended ones, the most harmful first."""
    found = known_site(workspace, site)
    keep_judged(workspace.database, found.id, workspace.settings.thresholds)
    return read_causes(workspace.database, found.id)


def list_causes(workspace: Workspace, site: str, filters: CauseFilters) -> Rows[Cause]:
    causes = all_causes(workspace, site)
    listed = [cause for cause in causes if filters.all or not cause.intended]
    crawl, why_empty = shown_crawl(workspace.database, known_site(workspace, site).id), ""
    if crawl is None:
        why_empty = Message("No page is stored for this site.")
    elif causes:
        why_empty = sentences(
            Message("All that was found seems intended."), CommandHint("{all} lists it.", all=Flag("all"))
        )
    summary = {"intended": sum(cause.intended for cause in causes)}
    return Rows(lambda: listed, extent_caveats(crawl), why_empty, summary=summary)


def known_cause(workspace: Workspace, site: str, id: str) -> Cause:
    for cause in all_causes(workspace, site):
        if cause.id == id:
            return cause
    raise no_such_cause(known_site(workspace, site), id)
