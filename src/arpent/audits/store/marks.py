"""What a person has said of a site's causes: a state, a note, and whether the report tells of it."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, Row, select, update

from arpent.audits.causes.follow_up import DoneCause, Reading
from arpent.audits.models.causes import Cause, CauseKind, CauseState, Verdict
from arpent.audits.models.crawls import Crawl
from arpent.audits.rules.registry import ISSUES
from arpent.core.clock import now
from arpent.core.paging import CHUNK, chunks
from arpent.core.urls import url_key
from arpent.db.database import Database, upsert
from arpent.db.schema.audit import issues, pages
from arpent.db.schema.causes import cause_marks, site_health
from arpent.db.schema.joins import OF_PAGE, WITH_FACTS
from arpent.sites.facts import pack_keys, unpack_keys
from arpent.sites.stored_facts import FACT_COLUMNS, from_row

_COPIED = ("issue", "kind", "subject", "summary", "where")
_SAID = [cause_marks.c[name] for name in ("id", "state", "verdict", "note", "in_report")]


def save_mark(database: Database, site_id: int, cause: Cause, changes: Mapping[str, object]) -> None:
    values = {name: getattr(cause, name) for name in _COPIED} | dict(changes)
    with database.write() as connection:
        upsert(connection, cause_marks, [{"site_id": site_id, "id": cause.id, **values}], list(values))


def in_state(state: CauseState) -> dict[str, object]:
    done_at = now() if state is CauseState.DONE else None
    return {"state": state, "done_at": done_at, "verdict": None, "checked_with": None}


def with_pages(keys: Iterable[int], siblings: list[str]) -> dict[str, object]:
    """Gives the changes that keep what a later crawl needs to check a cause."""
    return {"page_keys": pack_keys(keys), "siblings": siblings}


def with_marks(connection: Connection, site_id: int, causes: Iterable[Cause]) -> list[Cause]:
    said = {row.id: _said(row) for row in connection.execute(select(*_SAID).where(cause_marks.c.site_id == site_id))}
    last = select(site_health.c.new_ids).where(site_health.c.site_id == site_id).order_by(site_health.c.crawl.desc())
    new = set(connection.scalar(last.limit(1)) or ())
    return [replace(cause, new=cause.id in new, **said.get(cause.id, {})) for cause in causes]


def read_marked(database: Database, site_id: int) -> list[Cause]:
    """Lists the marked causes as they last were, with no page. Those that were done last come first."""
    query = select(*_SAID, *(cause_marks.c[name] for name in _COPIED))
    query = query.where(cause_marks.c.site_id == site_id, cause_marks.c.issue.in_(ISSUES))
    return [
        Cause(
            **row._asdict() | _said(row) | {"kind": CauseKind(row.kind)},
            severity=ISSUES[row.issue].severity,
            pages=0,
            examples=(),
            clicks=None,
            intended=False,
        )
        for row in database.rows(query.order_by(cause_marks.c.done_at.desc().nulls_last(), cause_marks.c.id))
    ]


def read_unchecked(database: Database, crawl: Crawl) -> list[DoneCause]:
    """Lists the causes that are marked done, and were not checked against the crawl as it is now judged."""
    wanted = cause_marks.c.state == CauseState.DONE, cause_marks.c.checked_with.is_distinct_from(_stamp(crawl))
    return [
        DoneCause(
            *(row.id, row.issue, CauseKind(row.kind), row.subject, unpack_keys(row.page_keys), set(row.siblings)),
            *(row.done_at, _said(row)["verdict"]),
        )
        for row in database.rows(select(cause_marks).where(cause_marks.c.site_id == crawl.site_id, *wanted))
    ]


def save_verdict(database: Database, crawl: Crawl, done: DoneCause, verdict: Verdict | None) -> None:
    """Does nothing if a person has changed the cause's state meanwhile."""
    changes: dict[str, object] = {"checked_with": _stamp(crawl), "verdict": verdict or done.verdict}
    if verdict is Verdict.REOPENED:
        changes["state"] = CauseState.TO_DO
    same = cause_marks.c.id == done.id, cause_marks.c.state == CauseState.DONE, cause_marks.c.done_at == done.done_at
    database.execute(update(cause_marks).where(cause_marks.c.site_id == crawl.site_id, *same).values(changes))


def read_readings(database: Database, site_id: int, keys: Collection[int]) -> dict[int, Reading]:
    query = select(pages.c.key, pages.c.seen, *FACT_COLUMNS).select_from(WITH_FACTS).where(pages.c.site_id == site_id)
    rows = (row for chunk in chunks(keys, CHUNK) for row in database.rows(query.where(pages.c.key.in_(chunk))))
    return {key: Reading.of(from_row(values), seen=seen) for key, seen, *values in rows}


def pages_about_others(database: Database, site_id: int, done: DoneCause) -> set[int]:
    """Finds the pages whose finding of the cause's rule lists its objects, and not the cause's own."""
    query = select(pages.c.key, issues.c.objects).select_from(pages.join(issues, OF_PAGE))
    query = query.where(pages.c.site_id == site_id, issues.c.rule == done.issue)
    own = url_key(done.subject)
    with database.read() as connection:
        rows = connection.execute(query.execution_options(yield_per=CHUNK))
        return {key for key, objects in rows if objects and own not in unpack_keys(objects)}


def _stamp(crawl: Crawl) -> str:
    return f"{crawl.id} {crawl.judged_with}"


def _said(row: Row[Any]) -> dict[str, Any]:
    verdict = Verdict(row.verdict) if row.verdict else None
    return {"state": CauseState(row.state), "verdict": verdict, "note": row.note, "in_report": row.in_report}
