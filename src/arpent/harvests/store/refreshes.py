"""What a run on a stored product starts from, and what its last refresh did."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, func, select

from arpent.db.database import Database
from arpent.db.demo import counted_products
from arpent.db.schema.docs import harvests, products
from arpent.harvests.models.products import Resolution, Target
from arpent.harvests.sources.targets import is_local
from arpent.harvests.store.products import LAST_ENDED, Harvest, read_resolution

_FOLDER = harvests.c.result["folder"].as_string()


@dataclass(frozen=True, slots=True)
class EarlierHarvest:
    harvest_id: int | None  # None if no page stands
    result: Resolution
    options: dict[str, Any] | None  # None for a product that was harvested before options were kept
    folder: str | None


def find_earlier(harvest: Harvest) -> EarlierHarvest | None:
    query = select(products.c.harvest_id, products.c.options, harvests.c.result)
    query = query.join(harvests, harvests.c.id == func.coalesce(products.c.harvest_id, LAST_ENDED))
    with harvest.lease.database.read() as connection:
        row = connection.execute(query.where(products.c.id == harvest.product_id)).first()
        if row is None:
            return None
        # A later run through the server or a model's tool writes no folder, and must not make us forget it.
        written = select(_FOLDER).where(harvests.c.product_id == harvest.product_id, _FOLDER.is_not(None))
        folder = row.result.get("folder") or connection.scalar(written.order_by(harvests.c.id.desc()).limit(1))
    return EarlierHarvest(row.harvest_id, read_resolution(row.result), row.options, folder)


def harvested_targets(connection: Connection, organisation: int) -> list[Target]:
    return _targets(connection, organisation, products.c.harvest_id.is_not(None))


def targets_to_retry(connection: Connection, organisation: int) -> list[Target]:
    status = select(harvests.c.result["status"].as_string()).where(harvests.c.id == LAST_ENDED).correlate(products)
    return _targets(connection, organisation, status.scalar_subquery() == "needs_recrawl")


def _targets(connection: Connection, organisation: int, *conditions: Any) -> list[Target]:
    query = select(products.c.target).where(counted_products(organisation), *conditions)
    targets = (Target(**target) for target in connection.scalars(query.order_by(products.c.key)))
    return [target for target in targets if not is_local(target)]


def find_last_refresh(database: Database, organisation: int, product_id: int) -> Resolution | None:
    query = select(harvests.c.result).join(products, products.c.id == harvests.c.product_id)
    query = query.where(products.c.organisation_id == organisation, products.c.id == product_id)
    query = query.where(harvests.c.result["refreshed"].as_boolean()).order_by(harvests.c.id.desc()).limit(1)
    with database.read() as connection:
        result = connection.scalar(query)
    return read_resolution(result) if result else None
