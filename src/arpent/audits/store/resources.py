"""A crawl's resources: each once, with the pages that use it and how it answered."""

import json
from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, and_, case, delete, func, or_, select, update

from arpent.audits.models.crawls import Crawl
from arpent.audits.resources.answers import Answer, Verdict
from arpent.audits.store.references import PAGES_AT_ONCE, StoredGroups
from arpent.core.messages import from_stored, to_stored
from arpent.core.paging import CHUNK, Window, chunks
from arpent.core.references import ResourceKind
from arpent.core.urls import site_key, url_key
from arpent.db.database import Database, insert_into
from arpent.db.schema.audit import facts
from arpent.db.schema.references import page_references, resources
from arpent.html.resources import Use

_OF_FIRST_USE = ("kind", "found_on")
_KEY = ("crawl_id", "key")
_SHOWN = resources.c.pages > 0


class State(StrEnum):
    """What this crawl itself learned of a resource. Whatever it is, an earlier crawl's answer may be kept."""

    WAITING = "waiting"
    UNSURE = "unsure"
    SETTLED = "settled"


class Resource(NamedTuple):
    key: int
    url: str
    kind: ResourceKind
    is_own: bool
    pages: int
    found_on: str
    alt: str | None
    state: State
    blocked: bool | None
    answer: Answer | None


def add_resources(connection: Connection, crawl: Crawl, positions: Sequence[int], *, counting: bool = False) -> None:
    """Adds those of the pages at these positions. With `counting`, it also adds to their numbers of pages."""
    uses: dict[str, tuple[Use, int]] = {}
    counts: Counter[str] = Counter()
    for position, groups in StoredGroups(connection, crawl.id, positions, Use).items():
        for use in (use for group in groups for use in group.items):
            counts[use.url] += 1
            if use.url not in uses or (use.alt and not uses[use.url][0].alt):
                uses[use.url] = use, position
    if not uses:
        return
    of_pages = facts.c.crawl_id == crawl.id, facts.c.position.in_(positions)
    urls = dict(connection.execute(select(facts.c.position, facts.c.url).where(*of_pages)).all())
    rows = {
        url_key(url): _new_row(crawl, url, use.kind, urls[position])
        | {"alt": use.alt, "pages": counts[url] if counting else 0}
        for url, (use, position) in uses.items()
    }
    statement = insert_into(connection, resources)
    new, old = statement.excluded, resources.c
    changes: dict[str, Any] = {name: case((old.pages > 0, old[name]), else_=new[name]) for name in _OF_FIRST_USE}
    changes |= {"alt": func.coalesce(func.nullif(old.alt, ""), new.alt, old.alt), "pages": old.pages + new.pages}
    connection.execute(statement.on_conflict_do_update(index_elements=_KEY, set_=changes), list(rows.values()))


def loading_pages(connection: Connection, crawl_id: int, span: range) -> list[list[int]]:
    """Gives the positions of the pages that have resources, in chunks for `add_resources`."""
    table = page_references
    within = table.c.crawl_id == crawl_id, table.c.position.between(span.start, span.stop - 1)
    query = select(table.c.position).where(*within, table.c.resources.is_not(None)).order_by(table.c.position)
    return list(chunks(connection.scalars(query), PAGES_AT_ONCE))


def merge_resources(connection: Connection, crawl: Crawl, earlier_id: int | None) -> None:
    """Counts the resources of a crawl's known state. One that it learned nothing of keeps its earlier answer."""
    own = resources.c.crawl_id == crawl.id
    connection.execute(update(resources).where(own, _SHOWN).values(pages=0, alt=None))
    for span in crawl.spans:
        for positions in loading_pages(connection, crawl.id, span):
            add_resources(connection, crawl, positions, counting=True)
    if crawl.finished_at:
        connection.execute(delete(resources).where(own, ~_SHOWN))
    if earlier_id is not None:
        was = resources.alias("was")
        keeping = update(resources).where(own, was.c.crawl_id == earlier_id, was.c.key == resources.c.key)
        unknown = resources.c.verdict.is_(None), was.c.verdict.is_not(None)
        connection.execute(keeping.where(*unknown).values(verdict=was.c.verdict, answer=was.c.answer))
        connection.execute(keeping.where(resources.c.blocked.is_(None)).values(blocked=was.c.blocked))


def waiting_resources(
    database: Database, crawl: Crawl, kinds: Collection[ResourceKind], after: int, limit: int
) -> list[Resource]:
    """Gives the next that the crawl is to ask for, in the order of their keys."""
    wanted = [resources.c.state == State.WAITING, resources.c.kind.in_(kinds), resources.c.key > after]
    wanted += [] if crawl.check_external else [resources.c.is_own]
    query = select(resources).where(resources.c.crawl_id == crawl.id, *wanted)
    return list(map(_resource, database.rows(query.order_by(resources.c.key).limit(limit))))


def save_answers(connection: Connection, crawl: Crawl, answers: Iterable[tuple[str, Answer, bool | None]]) -> None:
    """Stores each address's answer, and whether Googlebot is kept from it. A doubt replaces no verdict."""
    rows = [
        _new_row(crawl, url, ResourceKind.IMAGE, "")
        | {"state": State.SETTLED if answer.verdict else State.UNSURE, "verdict": answer.verdict, "blocked": blocked}
        | {"answer": json.dumps(to_stored(answer), separators=(",", ":"))}
        for url, answer, blocked in answers
    ]
    statement = insert_into(connection, resources)
    new, old = statement.excluded, resources.c
    keeps_verdict = and_(new.verdict.is_(None), old.verdict.is_not(None))
    changes = {name: case((keeps_verdict, old[name]), else_=new[name]) for name in ("verdict", "answer")}
    changes |= {"state": new.state, "blocked": new.blocked}
    if rows:
        connection.execute(statement.on_conflict_do_update(index_elements=_KEY, set_=changes), rows)


def resources_by_key(database: Database, crawl_id: int, keys: Iterable[int]) -> Iterator[Resource]:
    query = select(resources).where(resources.c.crawl_id == crawl_id)
    for chunk in chunks(keys, CHUNK):
        yield from map(_resource, database.rows(query.where(resources.c.key.in_(chunk))))


def read_resources(
    database: Database, crawl_id: int, kind: str | None, *, broken: bool, window: Window | None = None
) -> Iterator[Resource]:
    """Streams them, the most used first."""
    query = select(resources).where(*_matching(crawl_id, kind, broken))
    query = query.order_by(resources.c.pages.desc(), resources.c.url)
    query = query.offset(window.offset).limit(window.limit) if window else query
    with database.read() as connection:
        yield from map(_resource, connection.execute(query.execution_options(yield_per=CHUNK)))


def count_resources(database: Database, crawl_id: int, kind: str | None, *, broken: bool) -> int:
    return int(database.rows(select(func.count()).where(*_matching(crawl_id, kind, broken)))[0][0])


def count_unchecked(database: Database, crawl: Crawl, *, own: bool = True) -> Mapping[ResourceKind, int]:
    """Counts by kind the site's resources, or else other hosts', that have no answer or met a doubtful one."""
    unchecked = or_(resources.c.verdict.is_(None), resources.c.state == State.UNSURE)
    wanted = resources.c.crawl_id == crawl.id, _SHOWN, resources.c.is_own == own, unchecked
    query = select(resources.c.kind, func.count()).where(*wanted).group_by(resources.c.kind)
    return {ResourceKind(kind): count for kind, count in database.rows(query)}


def unknown_keys(database: Database, crawl: Crawl) -> Sequence[int]:
    """Gives, in order, the keys of the resources that are known neither as sound nor as broken."""
    unknown = resources.c.crawl_id == crawl.id, resources.c.verdict.is_(None), resources.c.blocked.is_not(True)
    query = select(resources.c.key).where(*unknown).order_by(resources.c.key)
    with database.read() as connection:
        return array("q", connection.scalars(query.execution_options(yield_per=CHUNK)))


def _matching(crawl_id: int, kind: str | None, broken: bool) -> list[ColumnElement[bool]]:
    conditions = [resources.c.crawl_id == crawl_id, _SHOWN]
    conditions += [resources.c.kind == kind] if kind else []
    return conditions + [resources.c.verdict == Verdict.BROKEN] * broken


def _new_row(crawl: Crawl, url: str, kind: str, found_on: str) -> dict[str, Any]:
    is_own = site_key(url) == site_key(crawl.home or found_on or url)
    row = {"crawl_id": crawl.id, "key": url_key(url), "url": url, "kind": kind, "is_own": is_own, "found_on": found_on}
    return row | {"pages": 0, "state": State.WAITING}


def _resource(row: Row[Any]) -> Resource:
    answer = Answer(*from_stored(json.loads(row.answer))) if row.answer else None
    if answer and answer.verdict:
        answer = answer._replace(verdict=Verdict(answer.verdict))
    used = row.key, row.url, ResourceKind(row.kind), row.is_own, row.pages, row.found_on, row.alt
    return Resource(*used, State(row.state), row.blocked, answer)
