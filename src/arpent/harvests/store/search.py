"""The best sections for a query: by FTS5's BM25 on SQLite, and by tsvector on PostgreSQL."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Connection,
    Row,
    TextClause,
    bindparam,
    column,
    delete,
    insert,
    select,
    table,
    text,
    update,
)

from arpent.core.text import without_controls
from arpent.db.database import Database
from arpent.db.demo import counted_products
from arpent.db.schema.docs import harvests, products
from arpent.search.models import IndexedSection, Phrase

_indexed = table(
    "search_harvests", column("harvest_id"), column("last_position"), column("languages"), column("is_whole", Boolean)
)


@dataclass(frozen=True, slots=True)
class Indexing:
    """How far the index of a product's standing harvest has come."""

    product_id: int
    harvest_id: int
    last_position: int
    languages: frozenset[str]
    is_whole: bool


def read_indexing(database: Database, organisation: int, keys: Sequence[str] | None) -> list[Indexing]:
    query = select(products.c.id, products.c.harvest_id, *list(_indexed.c)[1:]).order_by(products.c.id)
    query = query.outerjoin(_indexed, _indexed.c.harvest_id == products.c.harvest_id)
    named = (products.c.organisation_id == organisation) & products.c.key.in_(keys or ())
    query = query.where(counted_products(organisation) if keys is None else named, products.c.harvest_id.is_not(None))
    with database.read() as connection:
        return [
            Indexing(id, harvest, -1 if last is None else last, frozenset((languages or "").split()), bool(is_whole))
            for id, harvest, last, languages, is_whole in connection.execute(query)
        ]


def extend_index(database: Database, before: Indexing, after: Indexing, sections: Iterable[IndexedSection]) -> bool:
    """False, with nothing written, if someone else has moved on from `before`."""
    with database.write_briefly() as connection:
        if before.last_position < 0:
            begun = "INSERT INTO search_harvests VALUES (:harvest, -1, '', false) ON CONFLICT DO NOTHING"
            connection.execute(text(begun), {"harvest": before.harvest_id})
        mine = update(_indexed).where(
            _indexed.c.harvest_id == before.harvest_id, _indexed.c.last_position == before.last_position
        )
        languages = " ".join(sorted(after.languages))
        moved = mine.values(last_position=after.last_position, languages=languages, is_whole=after.is_whole)
        if not connection.execute(moved).rowcount:
            return False
        if before.last_position < 0:
            older = select(harvests.c.id).where(
                harvests.c.product_id == before.product_id, harvests.c.id < before.harvest_id
            )
            connection.execute(delete(_indexed).where(_indexed.c.harvest_id.in_(older)))
        terms = _columns if connection.dialect.name == "sqlite" else _vector
        if rows := [_place(before.harvest_id, each) | terms(each) for each in sections]:
            connection.execute(insert(table("search_sections", *map(column, rows[0]))), rows)
    return True


def _place(harvest_id: int, each: IndexedSection) -> dict[str, object]:
    section, (whole_start, whole_end) = each.section, each.section.whole
    return {
        "harvest_id": harvest_id,
        "position": each.position,
        "headings": "\n".join(section.headings),
        "anchor": section.anchor,
        "table_header": section.table_header,
        "start": section.start,
        "length": section.end - section.start,
        "body_start": section.body_start,
        "whole_start": whole_start,
        "whole_length": whole_end - whole_start,
        "weight": each.weight,
    }


def _columns(each: IndexedSection) -> dict[str, object]:
    return {name: " ".join(getattr(each, name)) for name in ("title_terms", "heading_terms", "body_terms")}


def _vector(each: IndexedSection) -> dict[str, object]:
    """A tsvector written out, so that PostgreSQL's parser has no say. No term holds a quote or a backslash."""
    places: defaultdict[str, list[str]] = defaultdict(list)
    at = 0
    for terms, weight in ((each.heading_terms, "A"), (each.title_terms, "B"), (each.body_terms, "")):
        for term in terms:
            at += 1
            places[term].append(f"{at}{weight}")
        at += 1
    return {"terms": " ".join(f"'{term}':{','.join(found)}" for term, found in places.items())}


_CANDIDATES = 1000
# `keys` are the products to search, or with `everywhere` those to leave out.
_STANDING = "SELECT harvest_id FROM products WHERE organisation_id = :organisation AND (key IN :keys) <> :everywhere"
_FTS5 = f"""
    SELECT s.id, s.harvest_id, s.position, -bm25(search_terms, 2.0, 4.0, 1.0) * s.weight AS score
    FROM search_terms CROSS JOIN search_sections s ON s.id = search_terms.rowid
    WHERE search_terms MATCH :any AND s.harvest_id IN ({_STANDING})"""
# A page's second section counts for half, its third for a third: one long page must not fill the list.
_BEST = """
    WITH scored AS ({scored} ORDER BY score DESC, s.id LIMIT {candidates}),
    best AS (
        SELECT id, score / row_number() OVER (PARTITION BY harvest_id, position ORDER BY score DESC, id) AS score
        FROM scored ORDER BY 2 DESC, id LIMIT :limit
    )
    SELECT p.target, p.id, d.url, d.title, d.lang,
        s.position, s.headings, s.anchor, s.table_header, s.start, s.body_start,
        substr(d.markdown, s.start + 1, s.length) AS markdown,
        CASE WHEN s.whole_length <= :whole_length
            THEN substr(d.markdown, s.whole_start + 1, s.whole_length) END AS whole
    FROM best JOIN search_sections s ON s.id = best.id
    JOIN documents d ON d.harvest_id = s.harvest_id AND d.position = s.position
    JOIN products p ON p.harvest_id = s.harvest_id
    ORDER BY best.score DESC, best.id"""


@dataclass(frozen=True, slots=True)
class Match:
    product: str
    product_id: int
    url: str
    title: str
    lang: str | None  # that the page declares
    position: int
    headings: tuple[str, ...]
    anchor: str
    table_header: str
    start: int
    markdown: str  # of the section, or of this part of it
    body: str  # the same, without its heading
    whole: str  # of all its parts; empty if they are too long


def best_sections(
    database: Database,
    organisation: int,
    keys: Sequence[str] | None,
    phrases: Sequence[Phrase],
    limit: int,
    whole_length: int,
) -> list[Match]:
    """Terms are only ever letters, digits and underscores, so none can be read as an operator."""
    values: dict[str, object] = {"organisation": organisation, "everywhere": keys is None}
    left_out = select(products.c.key).where(products.c.organisation_id == organisation, ~counted_products(organisation))
    with database.read() as connection:
        values["keys"] = keys or list(connection.scalars(left_out)) or [""]
        if connection.dialect.name == "sqlite":
            scored = _FTS5
            values["any"] = " OR ".join(f'"{" ".join(phrase)}"' for phrase in phrases)
        else:
            scored = _by_tsvector(connection, phrases, values)
        query = _with_keys(_BEST.format(scored=scored, candidates=_CANDIDATES)).columns(target=JSON)
        rows = connection.execute(query, values | {"limit": limit, "whole_length": whole_length})
        return list(dict.fromkeys(map(_match, rows)))


def editions_of(database: Database, product_ids: Iterable[int]) -> dict[int, tuple[str | None, str | None]]:
    """Gives the language and the version of each product's standing pages."""
    query = select(products.c.id, harvests.c.result["lang"].as_string(), harvests.c.result["version"].as_string())
    query = query.join(harvests, harvests.c.id == products.c.harvest_id).where(products.c.id.in_(set(product_ids)))
    with database.read() as connection:
        return {id: (lang, version) for id, lang, version in connection.execute(query)}


def _match(row: Row[Any]) -> Match:
    texts = row.markdown, row.markdown[row.body_start - row.start :], row.whole or ""
    page = row.target["product"], row.id, row.url, row.title, row.lang, row.position
    section = tuple(filter(None, row.headings.split("\n"))), row.anchor, without_controls(row.table_header), row.start
    return Match(*page, *section, *map(without_controls, texts))


def _by_tsvector(connection: Connection, phrases: Sequence[Phrase], values: dict[str, object]) -> str:
    """ts_rank knows nothing of how rare a term is, so each is weighed here as BM25 does. Adds to `values`."""
    asked = [" <-> ".join(f"'{term}'" for term in phrase) for phrase in phrases]
    values |= {f"phrase{at}": each for at, each in enumerate(asked)} | {"any": " | ".join(asked)}
    queries = [f"CAST(:phrase{at} AS tsquery)" for at in range(len(asked))]
    sections = f"search_sections s WHERE s.harvest_id IN ({_STANDING})"
    matching = f"{sections} AND terms @@ CAST(:any AS tsquery)"
    total, mean = connection.execute(_with_keys(f"SELECT count(*), avg(length) FROM {sections}"), values).one()
    counting = ", ".join(f"count(*) FILTER (WHERE terms @@ {query})" for query in queries)
    counts = connection.execute(_with_keys(f"SELECT {counting} FROM {matching}"), values).one()
    scores = []
    for phrase, query, count in zip(phrases, queries, counts, strict=True):
        rarity = math.log(1 + (total - count + 0.5) / (count + 0.5)) if total >= count else 0.0
        presence = f"ts_rank('{{0.4, 0, 0.6, 1}}', terms, {query})" if len(phrase) == 1 else "0.3"
        scores.append(f"CASE WHEN terms @@ {query} THEN {rarity} * {presence} ELSE 0 END")
    score = f"({' + '.join(scores)}) * weight / (0.85 + 0.15 * length / {float(mean or 1)})"
    return f"SELECT s.id, s.harvest_id, s.position, {score} AS score FROM {matching}"


def _with_keys(statement: str) -> TextClause:
    return text(statement).bindparams(bindparam("keys", expanding=True))
