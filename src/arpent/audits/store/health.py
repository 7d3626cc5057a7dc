"""Each site's totals after each of its crawls, so that many sites can be shown with a few queries."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from sqlalchemy import ColumnElement, Row, delete, distinct, func, select

from arpent.audits.models.crawls import Crawl, CrawlState
from arpent.audits.models.health import HISTORY, Health
from arpent.audits.models.issues import Severity
from arpent.audits.rules.registry import ISSUES
from arpent.core.text import percentage
from arpent.db.database import Database, upsert
from arpent.db.schema.audit import crawls, ignores, issues, pages, sites
from arpent.db.schema.causes import site_health
from arpent.db.schema.joins import HEEDED, OF_PAGE

_ERRORS = [id for id, issue in ISSUES.items() if issue.severity is Severity.ERROR]


def outdated_sites(database: Database, organisation: int) -> list[int]:
    return list(_outdated(database, sites.c.organisation_id == organisation))


def outdated_stamp(database: Database, site_id: int) -> str | None:
    return _outdated(database, sites.c.id == site_id).get(site_id)


def _outdated(database: Database, wanted: ColumnElement[bool]) -> dict[int, str]:
    """Gives a new stamp for each site whose last crawl, judgement or ignores its totals do not reflect."""
    kept = crawls.alias()
    is_kept = kept.c.site_id == sites.c.id, kept.c.merged > 0, kept.c.state != CrawlState.PRUNED
    last = select(func.max(kept.c.id)).where(*is_kept).scalar_subquery()
    ignored = (
        select(figure(ignores.c.id)).where(ignores.c.site_id == sites.c.id).scalar_subquery()
        for figure in (func.count, func.max)
    )
    query = (
        select(sites.c.id, site_health.c.stamp, crawls.c.merged, crawls.c.carried_at, crawls.c.judged_with, *ignored)
        .select_from(sites)
        .join(crawls, crawls.c.id == last)
        .outerjoin(site_health, (site_health.c.site_id == sites.c.id) & (site_health.c.crawl == crawls.c.id))
    )
    return {id: repr(state) for id, stamp, *state in database.rows(query.where(wanted)) if stamp != repr(state)}


def count_pages(database: Database, crawl: Crawl, *, is_last: bool) -> dict[str, Any]:
    """Counts the site's pages as they are shown, or else as an earlier crawl had them."""
    counts = select(func.count(distinct(issues.c.position)), func.count().filter(issues.c.rule == "site-not-indexable"))
    counts = counts.where(HEEDED, issues.c.rule.in_(_ERRORS))
    seen, total = (pages.c.site_id == crawl.site_id, pages.c.seen), crawl.merged + crawl.carried
    if is_last:
        total = database.rows(select(func.count()).where(*seen))[0][0]
        counts = counts.select_from(issues.join(pages, OF_PAGE)).where(*seen)
    rows = database.rows(
        (counts if is_last else counts.where(issues.c.crawl_id == crawl.id)).group_by(issues.c.crawl_id)
    )
    return {"pages": total, "with_errors": sum(row[0] for row in rows), "closed": any(row[1] for row in rows)}


def read_new_ids(database: Database, site_id: int) -> dict[int, list[str] | None]:
    """Gives, for each crawl that has totals, the ids of its new causes if those are known."""
    rows = database.rows(select(site_health).where(site_health.c.site_id == site_id))
    return {row.crawl: None if row.new_causes is None else row.new_ids for row in rows}


def save_health(database: Database, crawl: Crawl, totals: Mapping[str, Any]) -> None:
    of_site = site_health.c.site_id == crawl.site_id
    latest = select(site_health.c.crawl).where(of_site).order_by(site_health.c.crawl.desc()).limit(HISTORY)
    with database.write() as connection:
        if connection.scalar(select(sites.c.id).where(sites.c.id == crawl.site_id).with_for_update(key_share=True)):
            row = {"site_id": crawl.site_id, "crawl": crawl.id, "crawled_at": crawl.started_at, **totals}
            upsert(connection, site_health, [row], list(totals))
            connection.execute(delete(site_health).where(of_site, site_health.c.crawl.not_in(latest)))


def read_health(database: Database, organisation: int) -> Mapping[int, list[Health]]:
    """Gives each site's totals, the oldest first."""
    columns = (column for column in site_health.c if column.name not in ("new_ids", "stamp"))
    query = select(*columns).join(sites).where(sites.c.organisation_id == organisation).order_by(site_health.c.crawl)
    found: defaultdict[int, list[Health]] = defaultdict(list)
    for row in database.rows(query):
        found[row.site_id].append(_health(row))
    return found


def _health(row: Row[Any]) -> Health:
    score = (0 if row.closed else percentage(row.pages - row.with_errors, row.pages)) if row.pages else None
    return Health(row.crawl, row.crawled_at, row.pages, row.with_errors, score, row.partial, row.causes, row.new_causes)
