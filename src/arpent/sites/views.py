"""What tells whether a site's lists have changed."""

from sqlalchemy import select

from arpent.core.sites import Site
from arpent.db.database import Database
from arpent.db.demo import counted_sites
from arpent.db.schema.audit import crawls, ignores, sites
from arpent.db.schema.keywords import pools


def site_stamp(database: Database, site_id: int) -> str:
    """It changes with any merged crawl, judgement, ignore or keyword of the site."""
    merged = crawls.c.site_id == site_id, crawls.c.merged > 0
    queries = (
        select(crawls.c.id, crawls.c.merged, crawls.c.carried_at, crawls.c.judged_with).where(*merged),
        select(ignores.c.id).where(ignores.c.site_id == site_id),
        select(pools.c.revision).where(pools.c.site_id == site_id),
    )
    with database.read() as connection:
        return repr([sorted(map(tuple, connection.execute(query))) for query in queries])


def site_names(database: Database, organisation: int, *, with_demo: bool) -> list[Site]:
    own = sites.c.organisation_id == organisation if with_demo else counted_sites(organisation)
    query = select(sites.c.id, sites.c.key, sites.c.url).where(own)
    with database.read() as connection:
        return [Site(*row) for row in connection.execute(query.order_by(sites.c.key))]
