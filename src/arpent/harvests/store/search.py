"""The best sections for a query: by FTS5's BM25 on SQLite, and by tsvector on PostgreSQL."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import JSON, Connection, TextClause, bindparam, select, text

from arpent.core.text import without_controls
from arpent.db.database import Database
from arpent.db.demo import counted_products
from arpent.db.schema.docs import products
from arpent.search.models import Phrase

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
    SELECT p.target, p.id, d.url, d.title, d.lang, s.position, s.heading, s.start,
        substr(d.markdown, s.start + 1, s.length)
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
    lang: str | None
    position: int
    heading: str
    start: int
    markdown: str  # of the section


def best_sections(
    database: Database, organisation: int, keys: Sequence[str] | None, phrases: Sequence[Phrase], limit: int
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
        rows = connection.execute(query, values | {"limit": limit})
        matches = [Match(row.target["product"], *row[1:]) for row in rows]
    return [
        replace(each, heading=without_controls(each.heading), markdown=without_controls(each.markdown))
        for each in matches
    ]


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
