"""Gather what a site's report says."""

from itertools import islice

from arpent.audits.actions.changes import compare_crawls, list_crawls
from arpent.audits.actions.pages import list_pages
from arpent.audits.models.reports import Report
from arpent.audits.models.views import PageQuery
from arpent.audits.overview import overview_of
from arpent.audits.rules.registry import ISSUES
from arpent.audits.store.issues import read_not_checked
from arpent.core.errors import NotFoundError
from arpent.core.messages import CommandHint, Message, sentences
from arpent.db.workspace import Workspace
from arpent.keywords.actions.keywords import list_keywords
from arpent.keywords.models.results import KeywordFilter, View
from arpent.keywords.store.targets import count_targets
from arpent.sites.actions import known_site

_CHANGES = 15
_TARGETS = 50
_GAPS = 20


def build_report(workspace: Workspace, site: str) -> Report:
    found, crawls = known_site(workspace, site), list_crawls(workspace, site)
    if not crawls:
        cause = Message("No page of {site} is stored, so there is nothing to report.", site=found.key)
        raise NotFoundError(sentences(cause, CommandHint("Run `arpent audit` on it.")))
    overview = overview_of(list_pages(workspace, site, PageQuery()))
    comparison = compare_crawls(workspace, site) if len(crawls) > 1 else None
    mapped, unmapped = count_targets(workspace.database, found.id)
    targeted = (keyword for keyword in list_keywords(workspace, site, KeywordFilter()) if keyword.target_url)
    return Report(
        site=found.key,
        crawl=crawls[0],
        rules=ISSUES,
        overview=overview,
        comparison=comparison,
        changes=list(comparison.read(0, _CHANGES)) if comparison else [],
        keywords_mapped=mapped,
        keywords_unmapped=unmapped,
        targets=list(islice(targeted, _TARGETS)),
        gaps=list(islice(list_keywords(workspace, site, KeywordFilter(View.GAPS)), _GAPS)),
        not_checked=read_not_checked(workspace.database, crawls[0]),
    )
