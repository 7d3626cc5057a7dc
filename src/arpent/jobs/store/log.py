"""The resolver's lines and the jobs' events as one log, newest first."""

from collections import Counter
from collections.abc import Iterator
from heapq import merge
from itertools import islice
from typing import Any

from sqlalchemy import JSON, ColumnElement, Connection, Select, case, false, func, or_, select

from arpent.core.messages import from_stored
from arpent.core.paging import Paged, Window
from arpent.db.database import Database
from arpent.db.queue import events, has_queue, workflows
from arpent.db.schema.docs import harvests, log_lines, products
from arpent.db.schema.jobs import jobs
from arpent.harvests.models.views import LogEntry, LogQuery, LogSource
from arpent.jobs.store.jobs import JOBS_WITH_WORKFLOWS, job_state

_PROGRESS = func.json(events.c.value, type_=JSON)
_JOB_TIME = func.coalesce(jobs.c.finished_at, _PROGRESS["started_at"].as_string(), jobs.c.created_at)
_JOB_ERROR = case((workflows.c.status != "CANCELLED", _PROGRESS["error"].as_string()))


def read_entries(database: Database, organisation: int, wanted: LogQuery, window: Window) -> Paged[LogEntry]:
    with database.read() as connection:
        sources = [(_lines(organisation, wanted), _line_entries)]
        if has_queue(connection):
            sources.append((_events(connection, organisation, wanted), _event_entries))
        total = sum(connection.execute(query).scalar_one() for query, _ in sources)
        entries = (read(connection, query, window.end) for query, read in sources)
        newest = merge(*entries, key=lambda entry: entry.time, reverse=True)
        return Paged(list(islice(newest, window.offset, window.end)) if window.offset < total else [], total)


def count_reasons(database: Database, organisation: int) -> dict[str, int]:
    reasons: Counter[str] = Counter()
    with database.read() as connection:
        queries = [_lines(organisation, LogQuery()).add_columns(log_lines.c.verdict_reason.label("why"))]
        if has_queue(connection):
            queries.append(_events(connection, organisation, LogQuery()).add_columns(_reason(connection).label("why")))
        for query in queries:
            reasons.update({reason: count for count, reason in connection.execute(query.group_by("why")) if reason})
    return dict(sorted(reasons.items()))


def _result(field: str) -> ColumnElement[str]:
    return _PROGRESS["result", field].as_string()  # type: ignore[no-any-return]


def _reason(connection: Connection) -> ColumnElement[str]:
    return func.coalesce(_result("verdict_reason"), job_state(connection))


def _lines(organisation: int, wanted: LogQuery) -> Select[Any]:
    query = select(func.count()).select_from(log_lines.join(harvests).join(products))
    if wanted.source not in (None, LogSource.RESOLVER):
        query = query.where(false())
    if wanted.reason:
        query = query.where(or_(log_lines.c.verdict_reason == wanted.reason, harvests.c.verdict == wanted.reason))
    if wanted.search:
        name = func.lower(products.c.target["product"].as_string())
        query = query.where(name.contains(wanted.search, autoescape=True))
    return query.where(products.c.organisation_id == organisation)


def _events(connection: Connection, organisation: int, wanted: LogQuery) -> Select[Any]:
    query = select(func.count()).select_from(JOBS_WITH_WORKFLOWS).where(jobs.c.organisation_id == organisation)
    if wanted.source is not None:
        sources = {LogSource.QUEUE: jobs.c.schedule_id.is_(None), LogSource.SCHEDULE: jobs.c.schedule_id.is_not(None)}
        query = query.where(sources.get(wanted.source, false()))
    if wanted.reason:
        named = _result("verdict_reason"), job_state(connection), _result("verdict")
        query = query.where(or_(*(each == wanted.reason for each in named)))
    if wanted.search:
        query = query.where(func.lower(jobs.c.subject).contains(wanted.search, autoescape=True))
    return query


def _line_entries(connection: Connection, counting: Select[Any], limit: int) -> Iterator[LogEntry]:
    query = counting.with_only_columns(products.c.id, log_lines.c.line)
    for id, line in connection.execute(
        query.order_by(log_lines.c.started_at.desc(), log_lines.c.stage).limit(limit)
    ).all():
        said = line["product"], line["stage"], line["verdict_reason"], line["note"]
        yield LogEntry(line["time"], LogSource.RESOLVER, *said, product_id=id, line=line)


def _event_entries(connection: Connection, counting: Select[Any], limit: int) -> Iterator[LogEntry]:
    message = func.coalesce(_JOB_ERROR, _result("message"), "")
    columns = jobs.c.id, jobs.c.schedule_id, _JOB_TIME, jobs.c.subject, jobs.c.kind, _reason(connection), message
    query = counting.with_only_columns(*columns).order_by(_JOB_TIME.desc(), jobs.c.id.desc()).limit(limit)
    for id, schedule, time, subject, kind, reason, text in connection.execute(query).all():
        yield LogEntry(
            time,
            LogSource.SCHEDULE if schedule else LogSource.QUEUE,
            subject,
            kind,
            reason,
            from_stored(text),
            job_id=id,
        )
