"""The audit's `map` phase: from stored facts to issues and targets, and to the summary."""

from arpent.audits.causes.leading import leading
from arpent.audits.caveats import caveats
from arpent.audits.coverage import SITE_NOT_SEEN
from arpent.audits.follow_up import follow_up
from arpent.audits.judging import judge_crawl
from arpent.audits.merge.walls import Outage
from arpent.audits.models.causes import LeadingCauses
from arpent.audits.models.crawls import AuditSummary, Crawl
from arpent.audits.models.views import PageSort
from arpent.audits.resources.caveats import resource_caveats
from arpent.audits.rules.registry import ISSUES
from arpent.audits.store.causes import read_causes
from arpent.audits.store.history import links_at, prune_crawls
from arpent.audits.store.issues import clicks_by_issue, count_issues, read_not_checked
from arpent.audits.store.pages import count_not_seen, index_rows
from arpent.core.messages import Flag, Message
from arpent.core.progress import OnProgress
from arpent.core.row_index import SEGMENT_ROWS
from arpent.core.settings import Settings
from arpent.core.sites import Site
from arpent.core.text import one_line
from arpent.core.url_patterns import UrlFilter
from arpent.core.urls import origin_of
from arpent.db.database import Database
from arpent.db.workspace import Workspace
from arpent.keywords.coverage.run import count_keywords, cover_by_meaning
from arpent.keywords.models.views import KeywordSort
from arpent.keywords.store.views import keyword_rows
from arpent.sites.indexes import stored_segments
from arpent.sites.stored_facts import read_facts
from arpent.sites.texts import drop_unused_texts

_NO_MATCH = Message(
    "No page within {include} and {exclude} was found in the sitemaps or among the home page's links. A pattern "
    "matches the whole path: write '/blog/*' for the pages under /blog/.",
    include=Flag("include"),
    exclude=Flag("exclude"),
)


def summarise(database: Database, settings: Settings, site: Site, crawl: Crawl, stop: str | None) -> AuditSummary:
    """Judges a crawl and sums it up. `stop` says why it ended early, if it did."""
    counts = judge_crawl(database, crawl, settings.thresholds)
    follow_up(database, site.id)
    prune_crawls(database, site.id, settings.keep_crawls)
    drop_unused_texts(database, site.id)
    found = count_issues(database, crawl)
    found_links = next(links_at(database, crawl.id, range(crawl.pages)), None) is not None
    warnings = [stop] if stop else list(caveats(crawl, counts, found_links=found_links))
    warnings += [] if stop else resource_caveats(database, crawl)
    in_vain = stop is None and _matches_nothing(database, crawl)
    if in_vain:
        warnings = [_NO_MATCH] if counts.html or not crawl.pages else warnings
    return AuditSummary(
        site=origin_of(crawl.home or site.url),
        pages=crawl.pages,
        errors=found.get("error", 0),
        truncated=crawl.truncated or stop is not None,
        issues={id: found[id] for id in ISSUES if id in found},
        warnings=tuple(map(one_line, (*warnings, *crawl.warnings))),
        ok=stop is None and counts.answered > 0 and not in_vain,
        indexable=counts.indexable,
        not_seen=count_not_seen(database, site.id),
        clicks_at_stake=clicks_by_issue(database, site.id, crawl.id),
        ignored=sum(count_issues(database, crawl, ignored=True).values()),
        crawl=crawl.id if crawl.pages else None,
        pages_kept=crawl.carried,
        pages_unchanged=crawl.unchanged,
        causes=leading(read_causes(database, site.id)) if crawl.pages else LeadingCauses(),
        not_checked=read_not_checked(database, crawl) if crawl.pages else dict.fromkeys(ISSUES, SITE_NOT_SEEN),
    )


def summarise_nothing(database: Database, site: Site, outage: Outage) -> AuditSummary:
    drop_unused_texts(database, site.id)
    return AuditSummary(
        site=origin_of(site.url),
        pages=outage.pages,
        errors=outage.errors,
        truncated=False,
        issues={},
        warnings=(one_line(outage.cause),),
        ok=False,
        not_seen=count_not_seen(database, site.id),
        not_checked=dict.fromkeys(ISSUES, SITE_NOT_SEEN),
    )


def with_keywords(workspace: Workspace, site: Site, summary: AuditSummary, on_progress: OnProgress) -> AuditSummary:
    """Matches the site's keywords, if it has any, and counts them. It holds no lease, since it may take minutes."""
    cover_by_meaning(workspace, site, on_progress)
    summary = count_keywords(workspace, site).counted_in(summary)
    _store_indexes(workspace.database, site, summary)
    return summary


def _store_indexes(database: Database, site: Site, summary: AuditSummary) -> None:
    """Spares the first view of a long list the wait."""
    if summary.pages + summary.pages_kept + summary.not_seen > SEGMENT_ROWS:
        stored_segments(database, site.id, "pages", list(PageSort), index_rows(database, site.id))
    if summary.keywords_mapped + summary.keywords_unmapped > SEGMENT_ROWS:
        stored_segments(database, site.id, "keywords", list(KeywordSort), keyword_rows(database, site.id))


def _matches_nothing(database: Database, crawl: Crawl) -> bool:
    allows = UrlFilter(crawl.include, crawl.exclude).allows
    return crawl.filtered and not any(allows(page.url) for page in read_facts(database, crawl.id, crawl.pages))
