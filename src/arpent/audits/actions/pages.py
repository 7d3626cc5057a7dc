"""Read a site's inventory."""

from collections.abc import Iterator

from arpent.audits.actions.rules import known_rule
from arpent.audits.judging import keep_judged
from arpent.audits.models.issues import IssueAtStake
from arpent.audits.models.pages import Page, PageFilter
from arpent.audits.rules.registry import ISSUES
from arpent.audits.store.issues import read_issues_at_stake
from arpent.audits.store.pages import read_pages
from arpent.core.errors import InputError
from arpent.core.text import one_line
from arpent.db.workspace import Workspace
from arpent.keywords.mapping import run as mapping
from arpent.keywords.mapping.run import keep_mapped
from arpent.sites.actions import known_site


def list_pages(workspace: Workspace, site: str, wanted: PageFilter) -> Iterator[Page]:
    """Bad input is refused by this call; the pages are read as they are consumed."""
    if wanted.status is not None and not (wanted.status == 0 or 100 <= wanted.status <= 999):
        raise InputError(f"{wanted.status} is not an HTTP status. Give one such as 404, or 0 for no answer.")
    issue = None if wanted.issue is None else known_rule(wanted.issue).id
    found = known_site(workspace, site)
    keep_judged(workspace.database, found.id, workspace.settings.thresholds)
    keep_mapped(workspace.database, found)
    wanted = PageFilter(issue, wanted.status, one_line(wanted.search or ""))
    return read_pages(workspace.database, found.id, wanted, list(ISSUES))


def list_issues_at_stake(workspace: Workspace, site: str) -> Iterator[IssueAtStake]:
    found = known_site(workspace, site)
    keep_judged(workspace.database, found.id, workspace.settings.thresholds)
    mapping.keep_mapped(workspace.database, found)
    return read_issues_at_stake(workspace.database, found.id, ISSUES)
