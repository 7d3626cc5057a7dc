"""The issues that a site ignores. Each issue's row names the ignore that covers it, so SQL can leave it out."""

from sqlalchemy import Connection, and_, bindparam, delete, func, insert, select, update

from arpent.audits.models.ignores import Ignore
from arpent.core.clock import now
from arpent.core.paging import CHUNK
from arpent.core.url_patterns import EVERY_PAGE, UrlPattern
from arpent.db.database import Database
from arpent.db.schema.audit import crawls, facts, ignores, issues, pages, sites
from arpent.db.schema.joins import HEEDED, OF_PAGE, WITH_FACTS


def save_ignore(database: Database, site_id: int, rule: str, pattern: str, why: str) -> int:
    """Stores an ignore. One that exists keeps its id, and takes the new reason if there is one."""
    same = ignores.c.site_id == site_id, ignores.c.rule == rule, ignores.c.pattern == pattern
    with database.write() as connection:
        _lock_crawls(connection, site_id)
        id: int | None = connection.scalar(select(ignores.c.id).where(*same))
        if id is None:
            new = insert(ignores).values(site_id=site_id, rule=rule, pattern=pattern, why=why, created_at=now())
            id = int(connection.execute(new.returning(ignores.c.id)).scalar_one())
            _apply(connection, site_id, rule)
        elif why:
            connection.execute(update(ignores).where(*same).values(why=why))
        return id


def delete_ignore(database: Database, site_id: int, ignore: Ignore) -> None:
    with database.write() as connection:
        _lock_crawls(connection, site_id)
        connection.execute(delete(ignores).where(ignores.c.site_id == site_id, ignores.c.id == ignore.id))
        of_site = issues.c.crawl_id.in_(select(pages.c.crawl_id).where(pages.c.site_id == site_id).distinct())
        connection.execute(update(issues).where(of_site, issues.c.ignored_by == ignore.id).values(ignored_by=None))
        _apply(connection, site_id, ignore.issue)


def read_ignores(database: Database, site_id: int) -> list[Ignore]:
    names = sites.c.key.label("site"), ignores.c.rule.label("issue")
    query = select(ignores.c.id, *names, ignores.c.pattern, ignores.c.why, ignores.c.created_at).select_from(ignores)
    counting = (
        select(issues.c.ignored_by, func.count())
        .select_from(pages.join(issues, OF_PAGE))
        .where(pages.c.site_id == site_id, pages.c.seen, ~HEEDED)
        .group_by(issues.c.ignored_by)
    )
    with database.read() as connection:
        rows = connection.execute(query.join(sites).where(sites.c.id == site_id).order_by(ignores.c.id)).all()
        counts = dict(connection.execute(counting).all()) if rows else {}
    return [Ignore(**row._asdict(), pages=counts.get(row.id, 0)) for row in rows]


def urls_with_issue(database: Database, site_id: int, rule: str) -> list[str]:
    """Lists the pages that have an issue, whether it is ignored there or not."""
    query = select(facts.c.url).select_from(WITH_FACTS.join(issues, OF_PAGE))
    return [
        url for (url,) in database.rows(query.where(pages.c.site_id == site_id, pages.c.seen, issues.c.rule == rule))
    ]


def mark_ignored(connection: Connection, crawl_id: int, rule: str | None = None) -> None:
    """The oldest ignore that matches wins. The transaction must hold the crawl's row."""
    query = select(ignores.c.id, ignores.c.rule, ignores.c.pattern).join(crawls, crawls.c.site_id == ignores.c.site_id)
    by_rule: dict[str, list[tuple[int, str]]] = {}
    for id, name, pattern in connection.execute(query.where(crawls.c.id == crawl_id).order_by(ignores.c.id)):
        if rule in (None, name):
            by_rule.setdefault(name, []).append((id, pattern))
    for name, patterns in by_rule.items():
        _mark_rule(connection, crawl_id, name, patterns)


def _mark_rule(connection: Connection, crawl_id: int, rule: str, patterns: list[tuple[int, str]]) -> None:
    open_issues = issues.c.crawl_id == crawl_id, issues.c.rule == rule, HEEDED
    if patterns[0][1] == EVERY_PAGE:
        connection.execute(update(issues).where(*open_issues).values(ignored_by=patterns[0][0]))
        return
    matchers = [(id, UrlPattern(pattern)) for id, pattern in patterns]
    same_page = and_(facts.c.crawl_id == issues.c.crawl_id, facts.c.position == issues.c.position)
    query = select(issues.c.position, facts.c.url).join(facts, same_page).where(*open_issues)
    marking = (
        update(issues).where(*open_issues, issues.c.position == bindparam("at")).values(ignored_by=bindparam("by"))
    )
    last = -1
    while rows := connection.execute(query.where(issues.c.position > last).order_by("position").limit(CHUNK)).all():
        last = rows[-1].position
        found = ((at, next((id for id, matcher in matchers if matcher.matches(url)), None)) for at, url in rows)
        if marks := [{"at": at, "by": id} for at, id in found if id is not None]:
            connection.execute(marking, marks)


def _lock_crawls(connection: Connection, site_id: int) -> None:
    """Locks the site's crawls against a judge that is about to mark them by the ignores as they were."""
    locking = select(crawls.c.id).where(crawls.c.site_id == site_id).order_by(crawls.c.id)
    connection.execute(locking.with_for_update(key_share=True)).all()


def _apply(connection: Connection, site_id: int, rule: str) -> None:
    """Marks the crawls that the inventory shows. The others are judged again if they are ever compared."""
    shown = connection.scalars(select(pages.c.crawl_id).where(pages.c.site_id == site_id).distinct()).all()
    for crawl_id in shown:
        mark_ignored(connection, crawl_id, rule)
    others = update(crawls).where(crawls.c.site_id == site_id, crawls.c.id.not_in(shown))
    connection.execute(others.values(judged_with=None))
