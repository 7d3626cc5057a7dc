"""The keyword map, as the rules read it."""

from collections.abc import Iterator

from sqlalchemy import func, or_, select

from arpent.audits.models.issues import Aim
from arpent.core.paging import CHUNK
from arpent.core.sites import Site
from arpent.db.database import Database
from arpent.db.schema.audit import sites
from arpent.db.schema.keywords import pools, targets
from arpent.keywords.models.keywords import Source


def site_with_keywords(database: Database, site_id: int) -> Site | None:
    query = select(sites.c.id, sites.c.key, sites.c.url).select_from(sites.join(pools)).where(sites.c.id == site_id)
    with database.read() as connection:
        row = connection.execute(query).first()
    return Site(*row) if row else None


def pool_revision(database: Database, site_id: int) -> int:
    with database.read() as connection:
        return connection.scalar(select(pools.c.revision).where(pools.c.site_id == site_id)) or 0


def read_aims(database: Database, site_id: int) -> Iterator[Aim]:
    """Most clicks first. A target that was found by its text has nothing to tell."""
    telling = or_(targets.c.source != Source.TEXT.value, targets.c.ranking_url.is_not(None))
    query = (
        select(*(targets.c[name] for name in Aim._fields))
        .where(targets.c.site_id == site_id, telling)
        .order_by(*(func.coalesce(targets.c[name], 0).desc() for name in ("clicks", "impressions", "volume")))
        .order_by(targets.c.key)
    )
    with database.read() as connection:
        yield from map(Aim._make, connection.execute(query.execution_options(yield_per=CHUNK)))
