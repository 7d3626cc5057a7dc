"""Products, and the result of each run on one."""

from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Row, case, delete, func, insert, select, update

from arpent.core.clock import now
from arpent.core.redaction import without_secrets
from arpent.db.database import Database, upsert
from arpent.db.demo import counted_products
from arpent.db.leases import Lease
from arpent.db.schema.docs import documents, harvests, log_lines, products
from arpent.db.schema.jobs import visits
from arpent.harvests.models.products import Resolution, Target, Verdict
from arpent.harvests.options import ResolveOptions
from arpent.harvests.store.replaced import keep_replaced

LAST_ENDED = (
    select(func.max(harvests.c.id))
    .where(harvests.c.product_id == products.c.id, harvests.c.verdict.is_not(None))
    .correlate(products)
    .scalar_subquery()
)
RESULT_COLUMNS = products.c.key, products.c.place, products.c.lang, products.c.version, harvests.c.result


@dataclass(frozen=True, slots=True)
class Harvest:
    """One run on a product, and the right to write it."""

    id: int
    product_id: int
    lease: Lease
    resumed: bool = False


@dataclass(frozen=True, slots=True)
class CurrentHarvest:
    """The run whose pages a product has; if it has none, its latest result."""

    harvest_id: int | None
    result: Resolution


def product_claim(organisation: int, key: str) -> str:
    return f"product:{organisation}:{key}"


def stored_target(target: Target) -> dict[str, object]:
    """What was typed, less any password or token. The rest has columns of its own."""
    typed = {name: getattr(target, name) for name in ("product", "key", "name", "is_place")}
    return typed | {"address": target.address and without_secrets(target.address)}


def start_harvest(lease: Lease, organisation: int, target: Target, run: str) -> Harvest:
    """An unfinished harvest of the same run starts again with its visits, and with nothing else."""
    with lease.write() as connection:
        row = {"organisation_id": organisation, "key": target.key, "target": stored_target(target)}
        upsert(connection, products, [row], ["target"], unique=["organisation_id", "key"])
        mine = select(products.c.id).where(products.c.organisation_id == organisation, products.c.key == target.key)
        product_id = connection.execute(mine).scalar_one()
        unfinished = harvests.c.product_id == product_id, harvests.c.verdict.is_(None)
        if earlier := connection.scalar(select(harvests.c.id).where(*unfinished, harvests.c.run == run)):
            for table in (documents, log_lines):
                connection.execute(delete(table).where(table.c.harvest_id == earlier))
            return Harvest(earlier, product_id, lease, resumed=True)
        connection.execute(delete(harvests).where(*unfinished))
        started = insert(harvests).values(product_id=product_id, started_at=now(), run=run).returning(harvests.c.id)
        return Harvest(connection.execute(started).scalar_one(), product_id, lease)


def replaces_earlier(result: Resolution, options: ResolveOptions, earlier_pages: int) -> bool:
    """Whether a run's pages take the place of earlier ones. If it fell short, it must account for as many."""
    is_enough = result.verdict.is_success or result.pages + len(result.removed) >= earlier_pages
    return not options.list_only and bool(result.pages or result.removed) and is_enough


def finish_harvest(harvest: Harvest, result: Resolution, options: ResolveOptions) -> None:
    """Stores the result, and makes its pages the product's if they replace the earlier ones."""
    this_product = products.c.id == harvest.product_id
    with harvest.lease.write() as connection:
        ended = {"verdict": result.verdict.value, "result": asdict(result)}
        unfinished = update(harvests).where(harvests.c.id == harvest.id, harvests.c.verdict.is_(None))
        if not connection.execute(unfinished.values(ended)).rowcount:
            return  # it was committed just as the connection broke
        connection.execute(delete(visits).where(visits.c.harvest_id == harvest.id))
        standing = connection.execute(select(products.c.harvest_id).where(this_product)).scalar_one()
        dropped, earlier_pages = harvest.id, _count(connection, standing)
        replaces = replaces_earlier(result, options, earlier_pages)
        # One run with a low cap must not cap every later refresh.
        accounted_for = result.pages - result.pages_kept + len(result.removed)
        has_read_enough = result.verdict.is_success or accounted_for >= earlier_pages
        if replaces:
            connection.execute(update(products).where(this_product).values(harvest_id=harvest.id))
            dropped = standing
        if replaces and standing is not None:
            keep_replaced(connection, harvest.id, standing, result.changed + result.removed)
        if not options.refresh and ((replaces and has_read_enough) or standing is None):
            connection.execute(update(products).where(this_product).values(options=options.to_dict()))
        connection.execute(delete(documents).where(documents.c.harvest_id == dropped))


def results_of_run(database: Database, run: str) -> dict[str, Resolution]:
    """By key, the products that a batch or a job has ended."""
    query = select(products.c.key, harvests.c.result).select_from(products.join(harvests))
    with database.read() as connection:
        rows = connection.execute(query.where(harvests.c.run == run, harvests.c.verdict.is_not(None)))
        return {key: read_resolution(result) for key, result in rows}


def standing_harvests(database: Database, organisation: int, key: str | None = None) -> dict[str, CurrentHarvest]:
    """By key: the one that is named, or all that count."""
    named = (products.c.organisation_id == organisation) & (products.c.key == key)
    query = (
        select(products.c.harvest_id, *RESULT_COLUMNS)
        .select_from(products.join(harvests, harvests.c.id == func.coalesce(products.c.harvest_id, LAST_ENDED)))
        .where(counted_products(organisation) if key is None else named)
        .order_by(products.c.key)
    )
    with database.read() as connection:
        return {row.key: CurrentHarvest(row.harvest_id, result_in(row)) for row in connection.execute(query)}


def latest_results(database: Database, organisation: int) -> list[Resolution]:
    query = (
        select(*RESULT_COLUMNS)
        .select_from(products.join(harvests, harvests.c.id == LAST_ENDED))
        .where(counted_products(organisation))
        .order_by(products.c.key)
    )
    with database.read() as connection:
        return [result_in(row) for row in connection.execute(query)]


def folders_of(database: Database, organisation: int, key: str) -> list[Path]:
    """Where a product's runs have written. The one that a refresh writes to comes first."""
    folder = harvests.c.result["folder"].as_string()
    query = select(folder).select_from(products.join(harvests))
    query = query.where(products.c.organisation_id == organisation, products.c.key == key, folder.is_not(None))
    standing_first = case((harvests.c.id == products.c.harvest_id, 0), else_=1)
    with database.read() as connection:
        found = connection.scalars(query.order_by(standing_first, harvests.c.id.desc()))
        return [Path(each) for each in dict.fromkeys(found)]


def result_in(row: Row[*tuple[Any, ...]]) -> Resolution:
    """From `RESULT_COLUMNS`."""
    return read_resolution(row.result).of(Target("", row.key, place=row.place, lang=row.lang, version=row.version))


def _count(connection: Connection, harvest_id: int | None) -> int:
    return connection.execute(select(func.count()).where(documents.c.harvest_id == harvest_id)).scalar_one()


def read_resolution(stored: dict[str, Any]) -> Resolution:
    values: dict[str, Any] = {field.name: stored[field.name] for field in fields(Resolution) if field.name in stored}
    values |= {name: tuple(value) for name, value in values.items() if isinstance(value, list)}
    values["verdict"] = Verdict(stored["verdict"])
    return Resolution(**values)
