"""Writes the index of a harvest's words and names, and says how far it has come."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Boolean, Row, column, delete, insert, select, table, text, update

from arpent.db.database import Database
from arpent.db.demo import counted_products
from arpent.db.schema.base import claims
from arpent.db.schema.docs import harvests, products
from arpent.search.models import IndexedPage, IndexedSection

_indexed = table(
    "search_harvests", column("harvest_id"), column("last_position"), column("languages"), column("is_whole", Boolean)
)
_PLACE = ("harvest_id", "position", "start")
_CUT = ("length", "body_start", "whole_start", "whole_length", "table_header")
SECTIONS = table("search_sections", *map(column, (*_PLACE, *_CUT, "headings", "anchor", "language", "weight")))
NAMES = table("search_names", *map(column, (*_PLACE, "key", "name", "strength")))


@dataclass(frozen=True, slots=True)
class Indexing:
    """How far the index of a product's standing harvest has come."""

    product_id: int
    key: str
    name: str
    harvest_id: int
    last_position: int
    languages: Mapping[str, int]  # the count of the pages so far, by language
    is_whole: bool

    @property
    def pages(self) -> int:
        return sum(self.languages.values())


def read_indexing(database: Database, organisation: int, keys: Sequence[str] | None) -> list[Indexing]:
    product = products.c.id, products.c.key, products.c.target["product"].as_string(), products.c.harvest_id
    query = select(*product, *list(_indexed.c)[1:]).order_by(products.c.id)
    query = query.outerjoin(_indexed, _indexed.c.harvest_id == products.c.harvest_id)
    named = (products.c.organisation_id == organisation) & products.c.key.in_(keys or ())
    query = query.where(counted_products(organisation) if keys is None else named, products.c.harvest_id.is_not(None))
    return [
        Indexing(id, key, name, harvest, -1 if last is None else last, _counts(languages or ""), bool(is_whole))
        for id, key, name, harvest, last, languages, is_whole in database.rows(query)
    ]


def is_standing(database: Database, product: Indexing) -> bool:
    same = products.c.id == product.product_id, products.c.harvest_id == product.harvest_id
    return bool(database.rows(select(products.c.id).where(*same)))


def sections_between(database: Database, harvest_id: int, after: int, last: int) -> dict[int, list[Row[Any]]]:
    """Gives the sections of a run of pages, in order, by their page's position."""
    columns, found = SECTIONS.c, defaultdict(list)
    query = select(*columns["position", "start", "length", "body_start", "headings", "language"]).distinct()
    query = query.where(columns.harvest_id == harvest_id, columns.position > after, columns.position <= last)
    for row in database.rows(query.order_by(columns.position, columns.start)):
        found[row.position].append(row)
    return found


def free_indexer(database: Database, lease: str) -> None:
    """Takes the lease from the process that is indexing, which then stops."""
    database.execute(delete(claims).where(claims.c.name == lease))


def extend_index(database: Database, before: Indexing, after: Indexing, pages: Mapping[int, IndexedPage]) -> bool:
    """False, with nothing written, if someone else has moved on from `before`."""
    with database.write_briefly() as connection:
        if before.last_position < 0:
            begun = "INSERT INTO search_harvests VALUES (:harvest, -1, '', false) ON CONFLICT DO NOTHING"
            connection.execute(text(begun), {"harvest": before.harvest_id})
        mine = update(_indexed).where(
            _indexed.c.harvest_id == before.harvest_id, _indexed.c.last_position == before.last_position
        )
        languages = " ".join(f"{code}:{count}" for code, count in sorted(after.languages.items()))
        moved = mine.values(last_position=after.last_position, languages=languages, is_whole=after.is_whole)
        if not connection.execute(moved).rowcount:
            return False
        if before.last_position < 0:
            older = select(harvests.c.id).where(
                harvests.c.product_id == before.product_id, harvests.c.id < before.harvest_id
            )
            connection.execute(delete(_indexed).where(_indexed.c.harvest_id.in_(older)))
        terms = _columns if connection.dialect.name == "sqlite" else _vector
        sections = [(position, page, each) for position, page in pages.items() for each in page.sections]
        if rows := [_place(before.harvest_id, at, page, each) | terms(page, each) for at, page, each in sections]:
            connection.execute(insert(table("search_sections", *map(column, rows[0]))), rows)
        names = [
            (before.harvest_id, position, each.section.start, defined.key, defined.name, int(defined.strength))
            for position, _, each in sections
            for defined in each.definitions
        ]
        if names:
            connection.execute(insert(NAMES), [dict(zip(NAMES.c.keys(), row, strict=True)) for row in names])
    return True


def _counts(stored: str) -> dict[str, int]:
    return {code: int(count) for code, count in (each.split(":") for each in stored.split())}


def _place(harvest_id: int, position: int, page: IndexedPage, each: IndexedSection) -> dict[str, object]:
    section, (whole_start, whole_end) = each.section, each.section.whole
    return {
        "harvest_id": harvest_id,
        "position": position,
        "headings": "\n".join(section.headings),
        "anchor": section.anchor,
        "table_header": section.table_header,
        "start": section.start,
        "length": section.end - section.start,
        "body_start": section.body_start,
        "whole_start": whole_start,
        "whole_length": whole_end - whole_start,
        "weight": each.weight,
        "language": page.language,
    }


def _columns(page: IndexedPage, each: IndexedSection) -> dict[str, object]:
    return {"title_terms": page.title_terms, "heading_terms": each.heading_terms, "body_terms": each.body_terms}


def _vector(page: IndexedPage, each: IndexedSection) -> dict[str, object]:
    """A tsvector written out, so that PostgreSQL's parser has no say. No term holds a quote or a backslash."""
    places: defaultdict[str, list[str]] = defaultdict(list)
    at = 0
    for terms, weight in ((each.heading_terms, "A"), (page.title_terms, "B"), (each.body_terms, "")):
        for term in terms.split():
            at += 1
            places[term].append(f"{at}{weight}")
        at += 1
    return {"terms": " ".join(f"'{term}':{','.join(found)}" for term, found in places.items())}
