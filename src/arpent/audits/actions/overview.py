"""A site at a glance."""

from collections import Counter

from arpent.audits.judging import rules_not_checked
from arpent.audits.models.issues import Severity
from arpent.audits.models.views import Fix, KeywordFacet, Overview, StatusGroup
from arpent.audits.rules.registry import ISSUES
from arpent.audits.store.crawls import current_crawls, latest_crawl
from arpent.core.sites import Site
from arpent.db.workspace import Workspace
from arpent.jobs.models import Job, JobKind
from arpent.jobs.store.jobs import read_jobs
from arpent.keywords.models.keywords import Source
from arpent.keywords.store.targets import clicks_by_issue
from arpent.sites.actions import known_site
from arpent.sites.indexes import keyword_index, page_index
from arpent.sites.views import site_names


def site_choices(workspace: Workspace) -> list[Site]:
    """Every site, by name, without the counts that `list_sites` works out."""
    with_demo = workspace.settings.example_proxy is not None
    return site_names(workspace.database, workspace.organisation, with_demo=with_demo)


def last_crawl_job(workspace: Workspace, site: Site) -> Job | None:
    """None once a later crawl, from a terminal perhaps, has made it old news."""
    latest = read_jobs(workspace.database, workspace.organisation, (), site.key, 10, 0)  # a product may share its name
    job = next((each for each in latest if each.kind == JobKind.AUDIT), None)
    crawl = latest_crawl(workspace.database, site.id) if job and job.finished_at else None
    return None if job and crawl and crawl.started_at > (job.finished_at or "") else job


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
        not_checked=rules_not_checked(workspace.database, crawls[-1]) if crawls else {},
    )
