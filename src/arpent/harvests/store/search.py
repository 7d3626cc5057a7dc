"""Finds sections: by FTS5's BM25 on SQLite, by tsvector on PostgreSQL, and by the names that they define.

Terms are only ever letters, digits and underscores, so none can be read as an operator.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, Select, TextClause, and_, bindparam, case, func, select, text

from arpent.core.paging import chunks
from arpent.core.text import without_controls
from arpent.db.database import Database
from arpent.db.schema.docs import documents, harvests, products
from arpent.harvests.models.editions import Edition
from arpent.harvests.store.search_index import NAMES, SECTIONS
from arpent.search.models import Definition, Phrase, Place, Strength

_FTS5 = """search_terms CROSS JOIN search_sections s ON s.id = search_terms.rowid
    WHERE search_terms MATCH :any AND s.harvest_id IN :harvests"""
_TSVECTOR = "search_sections s WHERE s.harvest_id IN :harvests AND terms @@ CAST(:any AS tsquery)"
_PLACES_AT_ONCE = 200
_DEFINITIONS = 2000


class Scored(NamedTuple):
    score: float
    language: str


@dataclass(frozen=True, slots=True)
class Match:
    product: str
    product_id: int
    url: str
    title: str
    lang: str | None  # that the page declares
    language: str  # in which it was indexed
    headings: tuple[str, ...]
    anchor: str
    table_header: str
    markdown: str  # of the section, or of this part of it
    body: str  # the same, without its heading
    whole: str  # of all its parts; empty if they are too long


def scored_sections(
    database: Database, harvest_ids: Sequence[int], phrases: Sequence[Phrase], limit: int
) -> dict[Place, Scored]:
    """Gives the best sections that have any of the phrases."""
    with database.read() as connection:
        source, values = _matching(connection, harvest_ids, [phrases])
        is_sqlite = connection.dialect.name == "sqlite"
        score = "-bm25(search_terms, 2.0, 4.0, 1.0)" if is_sqlite else _tsvector_score(connection, phrases, values)
        query = f"""SELECT s.harvest_id, s.position, s.start, {score} * s.weight AS score, s.language
            FROM {source} ORDER BY score DESC, s.id LIMIT {limit}"""
        rows = connection.execute(_with_harvests(query), values).all()
    # A long section has several rows, of which the best comes last here.
    return {Place._make(row[:3]): Scored(row.score, row.language) for row in reversed(rows)}


def has_section(database: Database, harvest_ids: Sequence[int], groups: Sequence[Sequence[Phrase]]) -> bool:
    """Says whether one section has a phrase of each group."""
    with database.read() as connection:
        source, values = _matching(connection, harvest_ids, groups)
        return bool(connection.scalar(_with_harvests(f"SELECT 1 FROM {source} LIMIT 1"), values))


def definitions_of(database: Database, harvest_ids: Sequence[int], key: str) -> list[tuple[Place, Definition]]:
    query = select(NAMES).where(NAMES.c.harvest_id.in_(harvest_ids), NAMES.c.key == key)
    rows = database.rows(query.order_by(NAMES.c.strength.desc(), *list(NAMES.c)[:3]).limit(_DEFINITIONS))
    return [(Place._make(row[:3]), Definition(key, row.name, Strength(row.strength))) for row in rows]


def weights_of(database: Database, places: Sequence[Place]) -> dict[Place, float]:
    return {Place._make(row[:3]): row.weight for row in _at_places(database, places, SECTIONS.c.weight)}


def declared_languages(database: Database, places: Sequence[Place]) -> dict[tuple[int, int], tuple[str, str | None]]:
    """Gives the address of each section's page, and the language that it declares."""
    rows = _at_places(database, list({each.page: each for each in places}.values()), documents.c.url, documents.c.lang)
    return {(row.harvest_id, row.position): (row.url, row.lang) for row in rows}


def read_sections(database: Database, places: Sequence[Place], whole_length: int) -> dict[Place, Match]:
    """Reads the sections in this order. One whose harvest no longer stands is left out."""
    s, d = SECTIONS.c, documents.c
    markdown = func.substr(d.markdown, s.start + 1, s.length).label("markdown")
    whole = case((s.whole_length <= whole_length, func.substr(d.markdown, s.whole_start + 1, s.whole_length)))
    page = products.c.id, products.c.target, d.url, d.title, d.lang
    section = *s["language", "headings", "anchor", "table_header", "body_start"], markdown, whole.label("whole")
    found = {Place._make(row[:3]): _match(row) for row in _at_places(database, places, *page, *section)}
    return {place: found[place] for place in places if place in found}


def editions_of(database: Database, harvest_ids: Sequence[int]) -> dict[int, Edition]:
    query = select(harvests.c.id, harvests.c.result["lang"].as_string(), harvests.c.result["version"].as_string())
    return {id: Edition(*edition) for id, *edition in database.rows(query.where(harvests.c.id.in_(harvest_ids)))}


def _at_places(database: Database, places: Sequence[Place], *columns: ColumnElement[Any]) -> Iterator[Row[Any]]:
    """Reads columns of sections, of their pages and of their products, after the three of the place."""
    s = SECTIONS.c
    query: Select[Any] = select(s.harvest_id, s.position, s.start, *columns).select_from(SECTIONS)
    query = query.join(documents, and_(documents.c.harvest_id == s.harvest_id, documents.c.position == s.position))
    query = query.join(products, products.c.harvest_id == s.harvest_id)
    for some in chunks(places, _PLACES_AT_ONCE):
        each = "(search_sections.harvest_id = {:d} AND search_sections.position = {:d} AND start = {:d})"
        yield from database.rows(query.where(text("(" + " OR ".join(each.format(*place) for place in some) + ")")))


def _match(row: Row[Any]) -> Match:
    texts = row.table_header, row.markdown, row.markdown[row.body_start - row.start :], row.whole or ""
    page = row.target["product"], row.id, row.url, row.title, row.lang, row.language
    return Match(*page, tuple(filter(None, row.headings.split("\n"))), row.anchor, *map(without_controls, texts))


def _matching(
    connection: Connection, harvest_ids: Sequence[int], groups: Sequence[Sequence[Phrase]]
) -> tuple[str, dict[str, object]]:
    """Gives the SQL and the values for the sections that have a phrase of each group."""
    if connection.dialect.name == "sqlite":
        either = (" OR ".join(f'"{" ".join(phrase)}"' for phrase in group) for group in groups)
        return _FTS5, {"harvests": harvest_ids, "any": " AND ".join(f"({each})" for each in either)}
    either = (" | ".join(map(_tsquery, group)) for group in groups)
    return _TSVECTOR, {"harvests": harvest_ids, "any": " & ".join(f"({each})" for each in either)}


def _tsquery(phrase: Phrase) -> str:
    return " <-> ".join(f"'{term}'" for term in phrase)


def _tsvector_score(connection: Connection, phrases: Sequence[Phrase], values: dict[str, object]) -> str:
    """Weighs each phrase as BM25 does, since ts_rank knows nothing of how rare a term is. Adds to `values`."""
    values |= {f"phrase{at}": _tsquery(phrase) for at, phrase in enumerate(phrases)}
    queries = [f"CAST(:phrase{at} AS tsquery)" for at in range(len(phrases))]
    sizes = "SELECT count(*), avg(length) FROM search_sections WHERE harvest_id IN :harvests"
    total, mean = connection.execute(_with_harvests(sizes), values).one()
    counting = ", ".join(f"count(*) FILTER (WHERE terms @@ {query})" for query in queries)
    counts = connection.execute(_with_harvests(f"SELECT {counting} FROM {_TSVECTOR}"), values).one()
    scores = []
    for phrase, query, count in zip(phrases, queries, counts, strict=True):
        rarity = math.log(1 + (total - count + 0.5) / (count + 0.5)) if total >= count else 0.0
        presence = f"ts_rank('{{0.4, 0, 0.6, 1}}', terms, {query})" if len(phrase) == 1 else "0.3"
        scores.append(f"CASE WHEN terms @@ {query} THEN {rarity} * {presence} ELSE 0 END")
    return f"({' + '.join(scores)}) / (0.85 + 0.15 * length / {float(mean or 1)})"


def _with_harvests(statement: str) -> TextClause:
    return text(statement).bindparams(bindparam("harvests", expanding=True))
