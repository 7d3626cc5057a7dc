"""What tells an organisation's products apart: each one's key, place, edition, name and lesson."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, exists, select, update

from arpent.db.database import Database, upsert
from arpent.db.demo import counted_products
from arpent.db.schema.base import organisations
from arpent.db.schema.docs import harvests, lessons, products
from arpent.db.schema.jobs import schedules
from arpent.harvests.models.editions import ANY_EDITION, Edition
from arpent.harvests.models.products import Target
from arpent.harvests.store.products import Harvest, product_claim, stored_target

_COLUMNS = ("place", "lang", "version", "name", "lesson")


@dataclass(frozen=True, slots=True)
class Product:
    target: Target  # as it was last typed, with its key, place, edition and lesson
    name: str | None  # what leads to it: a name as typed with its domain, or the key of one that was looked up
    has_pages: bool = False
    saved: Edition = ANY_EDITION  # of those pages


class Registry:
    """An organisation's products, inside a transaction that no other registry shares."""

    def __init__(self, connection: Connection, organisation: int) -> None:
        self._connection, self._organisation = connection, organisation
        ours = products.c.organisation_id == organisation
        self.products = {product.target.key: product for product in _read(connection, ours)}
        self.changed_rows: dict[str, dict[str, Any]] = {}  # written together at the end
        domains = select(lessons.c.key, lessons.c.lesson["domain"].as_string())
        rows = connection.execute(domains.where(lessons.c.organisation_id == organisation))
        self.lesson_domains: dict[str, str | None] = {row[0]: row[1] for row in rows}

    def save(self, product: Product) -> None:
        target = product.target
        row = {"organisation_id": self._organisation, "key": target.key, "target": stored_target(target)}
        row |= {"place": target.place, "name": product.name, "lesson": target.lesson}
        row |= {"lang": target.lang, "version": target.version}
        self.products[target.key], self.changed_rows[target.key] = product, row

    def abandon(self, harvest: Harvest, key: str) -> bool:
        """Deletes a run that turned out to be another product's. True if its product had nothing, and went too."""
        self._connection.execute(delete(harvests).where(harvests.c.id == harvest.id))
        is_scheduled = exists().where(schedules.c.claim == product_claim(self._organisation, key))
        is_empty = products.c.place.is_(None), products.c.harvest_id.is_(None), ~is_scheduled
        gone = self._connection.execute(delete(products).where(products.c.id == harvest.product_id, *is_empty))
        if gone.rowcount:
            del self.products[key]
        return bool(gone.rowcount)


@contextmanager
def registry_of(database: Database, organisation: int) -> Iterator[Registry]:
    with database.write() as connection:
        turn = select(organisations.c.id).where(organisations.c.id == organisation).with_for_update(key_share=True)
        connection.execute(turn)
        yield (registry := Registry(connection, organisation))
        upsert(connection, products, list(registry.changed_rows.values()), _COLUMNS, unique=["organisation_id", "key"])


def find_product(database: Database, organisation: int, key: str) -> Target | None:
    with database.read() as connection:
        found = _read(connection, products.c.organisation_id == organisation, products.c.key == key)
    return found[0].target if found else None


def private_address(database: Database, organisation: int, key: str) -> str | None:
    """Gives the address that was typed for a product, if its harvest was allowed to find that at a private one."""
    with database.read() as connection:
        query = select(products).where(products.c.organisation_id == organisation, products.c.key == key)
        row = connection.execute(query).first()
    return row.target["address"] if row and (row.options or {}).get("allow_private", True) else None


def product_of(harvest: Harvest) -> tuple[int, Target]:
    """The organisation and the product that a run belongs to."""
    with harvest.lease.database.read() as connection:
        row = connection.execute(select(products).where(products.c.id == harvest.product_id)).one()
    return row.organisation_id, _product(row).target


def known_products(database: Database, organisation: int) -> list[Product]:
    """Those on which a run has begun."""
    standing = harvests.alias()
    saved = (standing.c.result[name].as_string().label(f"saved_{name}") for name in ("lang", "version"))
    query = select(products, *saved).outerjoin(standing, standing.c.id == products.c.harvest_id)
    has_run = exists().where(harvests.c.product_id == products.c.id)
    with database.read() as connection:
        rows = connection.execute(
            query.where(products.c.organisation_id == organisation, has_run).order_by(products.c.id)
        )
        return [replace(_product(row), saved=Edition(row.saved_lang, row.saved_version)) for row in rows]


def harvested_products(database: Database, organisation: int) -> list[Target]:
    """Those that count and that have pages, by key."""
    with database.read() as connection:
        found = _read(connection, counted_products(organisation), products.c.harvest_id.is_not(None))
    return sorted((product.target for product in found), key=lambda target: target.key)


def place_from_lesson(harvest: Harvest) -> None:
    """Gives a product that has no place its lesson's domain: an import or the agent has supplied it."""
    same = (lessons.c.organisation_id == products.c.organisation_id) & (lessons.c.key == products.c.lesson)
    domain = select(lessons.c.lesson["domain"].as_string()).where(same).scalar_subquery()
    unplaced = update(products).where(products.c.id == harvest.product_id, products.c.place.is_(None))
    with harvest.lease.write() as connection:
        connection.execute(unplaced.values(place=domain))


def _read(connection: Connection, *conditions: ColumnElement[bool]) -> list[Product]:
    return [_product(row) for row in connection.execute(select(products).where(*conditions).order_by(products.c.id))]


def _product(row: Row[Any]) -> Product:
    target = replace(Target(**row.target), place=row.place, lang=row.lang, version=row.version, lesson=row.lesson)
    return Product(target, row.name, row.harvest_id is not None)
