"""The issues that the rules found, which can always be found again from the facts."""

from collections.abc import Iterator, Mapping

from sqlalchemy import delete, func, or_, select, update

from arpent.audits.models.crawls import Crawl
from arpent.audits.models.issues import Evidence
from arpent.audits.models.pages import pack_keys
from arpent.audits.store.ignores import HEEDED, mark_ignored
from arpent.core.paging import chunks
from arpent.db.database import Database, upsert
from arpent.db.schema.audit import crawls, issues
from arpent.sites.stored_facts import CHUNK


def replace_issues(database: Database, crawl: Crawl, findings: Iterator[Mapping[str, str]], judged_with: str) -> None:
    """`findings` holds each page's evidence by rule. Until the last is written, the crawl counts as not judged."""
    crawl_id = crawl.id
    this_crawl = update(crawls).where(crawls.c.id == crawl_id)
    for chunk in (each for span in crawl.spans for each in chunks(zip(span, findings, strict=False), CHUNK)):
        rows = [
            {"crawl_id": crawl_id, "position": position, "rule": rule, "evidence": str(text), "objects": _objects(text)}
            for position, found in chunk
            for rule, text in found.items()
        ]
        with database.write() as connection:
            # This also locks the crawl's row against a second judge, and tells whether the site is still there.
            if not connection.execute(this_crawl.values(judged_with=None)).rowcount:
                return
            within = issues.c.position.between(chunk[0][0], chunk[-1][0])
            connection.execute(delete(issues).where(issues.c.crawl_id == crawl_id, within))
            upsert(connection, issues, rows, ())
    with database.write() as connection:
        connection.execute(this_crawl.values(judged_with=judged_with))
        mark_ignored(connection, crawl_id)


def count_issues(database: Database, crawl: Crawl, *, ignored: bool = False, carried: bool = True) -> dict[str, int]:
    """The pages that have each issue. Without `carried`, only those that this crawl asked for."""
    within = (issues.c.position.between(span.start, span.stop - 1) for span in crawl.spans[: 1 + carried])
    wanted = issues.c.crawl_id == crawl.id, or_(*within), ~HEEDED if ignored else HEEDED
    query = select(issues.c.rule, func.count()).where(*wanted).group_by(issues.c.rule)
    with database.read() as connection:
        return dict(connection.execute(query).all())


def _objects(evidence: str) -> bytes | None:
    return pack_keys(evidence.objects) if isinstance(evidence, Evidence) else None
