"""An organisation's sites."""

from sqlalchemy import ColumnElement, Connection, delete, func, select, true, update

from arpent.core.sites import Site
from arpent.db.database import Database, upsert
from arpent.db.demo import counted_sites
from arpent.db.leases import Lease
from arpent.db.queue import delete_schedules
from arpent.db.schema.addresses import plain_sites
from arpent.db.schema.audit import crawls, pages, sites
from arpent.db.schema.jobs import schedules


def find_site(database: Database, organisation: int, key: str) -> Site | None:
    return _find(database, sites.c.organisation_id == organisation, sites.c.key == key)


def find_site_by_id(database: Database, organisation: int, id: int) -> Site | None:
    return _find(database, sites.c.organisation_id == organisation, sites.c.id == id)


def stored_site(database: Database, id: int) -> Site | None:
    """Finds a site of any organisation, for a caller whose access to it is already checked."""
    return _find(database, sites.c.id == id)


def ensure_site(database: Database, organisation: int, key: str, url: str) -> Site:
    with database.write() as connection:
        upsert(connection, sites, [{"organisation_id": organisation, "key": key, "url": url}], ())
        row = connection.execute(select(sites).where(sites.c.organisation_id == organisation, sites.c.key == key)).one()
    return Site(row.id, row.key, row.url)


def note_typed_http(database: Database, site: Site) -> None:
    with database.write() as connection:
        upsert(connection, plain_sites, [{"site_id": site.id}], ())


def was_typed_http(database: Database, site: Site) -> bool:
    with database.read() as connection:
        return connection.execute(select(plain_sites).where(plain_sites.c.site_id == site.id)).first() is not None


def note_answer(lease: Lease, site: Site, url: str | None) -> None:
    """Record where the site answered; None if it did not."""
    change = update(sites).where(sites.c.id == site.id)
    with lease.write() as connection:
        if url:
            connection.execute(change.values(url=url, answered=True))
        else:
            connection.execute(change.where(sites.c.answered.is_(None)).values(answered=False))


def list_sites(
    database: Database, organisation: int, *, silent_too: bool = False, with_demo: bool = False
) -> list[Site]:
    """Lists the sites, but for those that were asked and never answered, which are most likely typing slips."""
    seen = select(func.count()).where(pages.c.site_id == sites.c.id, pages.c.seen).scalar_subquery()
    last = select(func.max(crawls.c.started_at)).where(crawls.c.site_id == sites.c.id).scalar_subquery()
    own = sites.c.organisation_id == organisation if with_demo else counted_sites(organisation)
    query = (
        select(sites.c.id, sites.c.key, sites.c.url, seen, last)
        .where(own, true() if silent_too else sites.c.answered.is_not(False))
        .order_by(sites.c.key)
    )
    with database.read() as connection:
        return [Site(*row) for row in connection.execute(query)]


def delete_site(lease: Lease, site: Site) -> None:
    with lease.write() as connection:
        delete_schedules(connection, schedules.c.claim.in_([site.claim, site.sync_claim]))
        connection.execute(delete(sites).where(sites.c.id == site.id))


def _find(database: Database, *conditions: ColumnElement[bool]) -> Site | None:
    with database.read() as connection:
        row = connection.execute(select(sites).where(*conditions)).first()
    return Site(row.id, row.key, row.url) if row else None


def inventory_state(connection: Connection, site_id: int) -> str:
    """Gives a text that changes whenever the site's pages do."""
    last = select(crawls.c.id, crawls.c.merged, crawls.c.carried_at).order_by(crawls.c.id.desc()).limit(1)
    return repr(tuple(connection.execute(last.where(crawls.c.site_id == site_id, crawls.c.merged > 0)).first() or ()))


def site_names(database: Database, organisation: int, *, with_demo: bool) -> list[Site]:
    own = sites.c.organisation_id == organisation if with_demo else counted_sites(organisation)
    query = select(sites.c.id, sites.c.key, sites.c.url).where(own)
    with database.read() as connection:
        return [Site(*row) for row in connection.execute(query.order_by(sites.c.key))]
