"""An organisation's brand, and the copies of reports that it has shared."""

import zlib
from collections.abc import Mapping

from sqlalchemy import delete, insert, select

from arpent.audits.models.brands import Brand, SharedReport
from arpent.core.clock import now
from arpent.core.sites import Site
from arpent.db.database import Database, upsert
from arpent.db.schema.reports import brands, shared_reports

_SHOWN = [shared_reports.c[name] for name in ("id", "label", "lang", "created_at", "expires_at")]


def read_brand(database: Database, organisation: int) -> Brand:
    query = select(brands.c.name, brands.c.colour, brands.c.logo).where(brands.c.organisation_id == organisation)
    return Brand(*next(iter(database.rows(query)), ()))


def save_brand(database: Database, organisation: int, changes: Mapping[str, str | None]) -> None:
    with database.write() as connection:
        upsert(connection, brands, [{"organisation_id": organisation, **changes}], list(changes))


def save_shared(database: Database, site: Site, html: str, values: Mapping[str, str]) -> SharedReport:
    """Stores a copy, and deletes those that have expired."""
    new = insert(shared_reports).values(site_id=site.id, html=zlib.compress(html.encode()), created_at=now(), **values)
    with database.write() as connection:
        connection.execute(delete(shared_reports).where(shared_reports.c.expires_at <= now()))
        return SharedReport(site=site.key, **connection.execute(new.returning(*_SHOWN)).one()._asdict())


def read_shared(database: Database, site: Site) -> list[SharedReport]:
    """Lists the links that still work, the newest first."""
    query = select(*_SHOWN).where(shared_reports.c.site_id == site.id, shared_reports.c.expires_at > now())
    rows = database.rows(query.order_by(shared_reports.c.id.desc()))
    return [SharedReport(site=site.key, **row._asdict()) for row in rows]


def delete_shared(database: Database, id: int) -> None:
    database.execute(delete(shared_reports).where(shared_reports.c.id == id))


def shared_html(database: Database, digest: str) -> str | None:
    query = select(shared_reports.c.html).where(shared_reports.c.digest == digest, shared_reports.c.expires_at > now())
    return next((zlib.decompress(row.html).decode() for row in database.rows(query)), None)
