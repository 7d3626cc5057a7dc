"""The full-text index, built a stretch at a time. It is derived from `documents`, and so is never copied.

Its tables differ between the databases, so their migration is their only definition.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import Boolean, column, delete, insert, select, table, text, update

from arpent.db.database import Database
from arpent.db.demo import counted_products
from arpent.db.schema.docs import harvests, products
from arpent.search.models import IndexedSection

_indexed = table(
    "search_harvests", column("harvest_id"), column("last_position"), column("languages"), column("is_whole", Boolean)
)
_PLACE = ("harvest_id", "position", "heading", "start", "length", "weight")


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
    section = each.section
    values = harvest_id, each.position, section.heading, section.start, section.end - section.start, each.weight
    return dict(zip(_PLACE, values, strict=True))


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
