"""A site at a glance."""

from collections import Counter

from arpent.audits.actions.browse import page_index
from arpent.audits.actions.causes import all_causes
from arpent.audits.causes.leading import leading
from arpent.audits.crawlers import crawler_access
from arpent.audits.models.issues import Severity
from arpent.audits.models.views import Fix, Overview, StatusGroup
from arpent.audits.rules.registry import ISSUES
from arpent.audits.store.crawls import current_crawls
from arpent.audits.store.issues import clicks_by_issue, read_not_checked
from arpent.audits.store.robots import read_blocked
from arpent.db.workspace import Workspace
from arpent.keywords.actions.browse import keyword_index
from arpent.keywords.models.keywords import Source
from arpent.keywords.models.views import KeywordFacet
from arpent.sites.actions import known_site


def site_overview(workspace: Workspace, site: str) -> Overview:
    found = known_site(workspace, site)
    pages, keywords = page_index(workspace, found), keyword_index(workspace, found)
    crawls = current_crawls(workspace.database, found.id)
    clicks: Counter[str] = Counter()
    for crawl in crawls:
        clicks.update(clicks_by_issue(workspace.database, found.id, crawl.id))
    issues, statuses, severities, states = map(pages.counts, ("issue", "status", "severity", "state"))
    fixes = [Fix(issue, issues[id], clicks[id]) for id, issue in ISSUES.items() if id in issues]
    indexable = states.get("indexable", 0)
    views, sources = keywords.counts("view"), keywords.counts("source")
    return Overview(
        crawl=crawls[-1] if crawls else None,
        pages=len(pages.ids) - statuses.get(StatusGroup.NOT_SEEN, 0),
        indexable=indexable,
        without_issues=states.get("clean", 0),
        statuses={group: statuses.get(group, 0) for group in StatusGroup},
        severities={severity: severities.get(severity, 0) for severity in Severity},
        fixes=sorted(fixes, key=lambda fix: fix.issue.urgency(fix.pages, fix.clicks, indexable)),
        keywords=len(keywords.ids),
        keyword_views={view: views.get(view, 0) for view in KeywordFacet},
        keyword_sources={source: sources.get(source, 0) for source in Source},
        causes=leading(all_causes(workspace, site)),
        crawlers=crawler_access(read_blocked(workspace.database, crawls[-1]) if crawls else {}),
        not_checked=read_not_checked(workspace.database, crawls[-1]) if crawls else {},
    )
