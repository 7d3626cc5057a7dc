"""The issues that the rules found, which can always be found again from the facts."""

from collections.abc import Iterator, Mapping

from sqlalchemy import Connection, and_, case, delete, func, or_, select, update

from arpent.audits.models.crawls import Crawl
from arpent.audits.models.issues import Evidence, Issue, IssueAtStake
from arpent.audits.store.ignores import mark_ignored
from arpent.core.paging import CHUNK, chunks
from arpent.db.database import Database, upsert
from arpent.db.schema.audit import crawls, facts, issues, pages
from arpent.db.schema.joins import HEEDED, OF_PAGE, RANKS, WITH_FACTS
from arpent.db.schema.keywords import ranking_pages
from arpent.sites.facts import pack_keys


def replace_issues(database: Database, crawl: Crawl, findings: Iterator[Mapping[str, str]]) -> bool:
    """Stores each page's evidence by rule, and tells whether the site is still there. Then call `mark_judged`."""
    crawl_id = crawl.id
    this_crawl = update(crawls).where(crawls.c.id == crawl_id)
    for chunk in (each for span in crawl.spans for each in chunks(zip(span, findings, strict=False), CHUNK)):
        rows = [
            {"crawl_id": crawl_id, "position": position, "rule": rule, **_columns(text)}
            for position, found in chunk
            for rule, text in found.items()
        ]
        with database.write() as connection:
            # This also locks the crawl's row against a second judge, and tells whether the site is still there.
            if not connection.execute(this_crawl.values(judged_with=None)).rowcount:
                return False
            within = issues.c.position.between(chunk[0][0], chunk[-1][0])
            connection.execute(delete(issues).where(issues.c.crawl_id == crawl_id, within))
            upsert(connection, issues, rows, ())
    return True


def mark_judged(connection: Connection, crawl: Crawl, judged_with: str, not_checked: Mapping[str, str]) -> bool:
    """Locks the crawl's row, and tells whether the site is still there."""
    marking = update(crawls).where(crawls.c.id == crawl.id).values(judged_with=judged_with, not_checked=not_checked)
    is_there = bool(connection.execute(marking).rowcount)
    mark_ignored(connection, crawl.id)
    return is_there


def count_issues(database: Database, crawl: Crawl, *, ignored: bool = False, carried: bool = True) -> dict[str, int]:
    """The pages that have each issue. Without `carried`, only those that this crawl asked for."""
    within = (issues.c.position.between(span.start, span.stop - 1) for span in crawl.spans[: 1 + carried])
    wanted = issues.c.crawl_id == crawl.id, or_(*within), ~HEEDED if ignored else HEEDED
    query = select(issues.c.rule, func.count()).where(*wanted).group_by(issues.c.rule)
    with database.read() as connection:
        return dict(connection.execute(query).all())


def read_not_checked(database: Database, crawl: Crawl) -> dict[str, str]:
    """Gives the rules that could not be judged when the crawl last was, each with the reason."""
    with database.read() as connection:
        return connection.scalar(select(crawls.c.not_checked).where(crawls.c.id == crawl.id)) or {}


def _columns(evidence: str) -> dict[str, object]:
    if isinstance(evidence, Evidence):
        return {"evidence": evidence.text, "objects": pack_keys(evidence.objects)}
    return {"evidence": evidence, "objects": None}


_OF_PAGE = and_(OF_PAGE, HEEDED)


def read_issues_at_stake(database: Database, site_id: int, rules: Mapping[str, Issue]) -> Iterator[IssueAtStake]:
    """Streams the issues by their page's clicks, then in the order of `rules`."""
    query = (
        select(facts.c.url, ranking_pages.c.clicks, issues.c.rule, issues.c.evidence)
        .select_from(WITH_FACTS.join(issues, _OF_PAGE).outerjoin(ranking_pages, RANKS))
        .where(pages.c.site_id == site_id, pages.c.seen)
        .order_by(
            func.coalesce(ranking_pages.c.clicks, 0).desc(),
            case({id: rank for rank, id in enumerate(rules)}, value=issues.c.rule),
            pages.c.position,
        )
    )
    with database.read() as connection:
        for url, clicks, id, evidence in connection.execute(query.execution_options(yield_per=CHUNK)):
            yield IssueAtStake(clicks or 0, url, id, rules[id].severity, evidence)


def clicks_by_issue(database: Database, site_id: int, crawl_id: int) -> dict[str, int]:
    query = (
        select(issues.c.rule, func.sum(ranking_pages.c.clicks))
        .select_from(pages.join(issues, _OF_PAGE).join(ranking_pages, RANKS))
        .where(pages.c.site_id == site_id, pages.c.crawl_id == crawl_id, ranking_pages.c.clicks > 0)
        .group_by(issues.c.rule)
        .order_by(issues.c.rule)
    )
    with database.read() as connection:
        return {rule: int(clicks) for rule, clicks in connection.execute(query)}
