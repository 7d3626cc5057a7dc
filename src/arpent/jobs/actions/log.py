"""The live log: the resolver's stages, the queue and scheduled runs."""

from dataclasses import replace

from arpent.core.paging import Paged, Window
from arpent.core.text import one_line
from arpent.db.workspace import Workspace
from arpent.harvests.models.views import LogEntry, LogQuery
from arpent.jobs.store.log import count_reasons, read_entries


def browse_log(workspace: Workspace, query: LogQuery, window: Window) -> Paged[LogEntry]:
    """Gives a page of the log, newest first."""
    query = replace(query, reason=one_line(query.reason or "").lower(), search=one_line(query.search).lower())
    return read_entries(workspace.database, workspace.organisation, query, window)


def log_reasons(workspace: Workspace) -> dict[str, int]:
    """Counts the entries of each `verdict_reason`."""
    return count_reasons(workspace.database, workspace.organisation)
