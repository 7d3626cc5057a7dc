"""Deletes one product, with all that is stored of it."""

from sqlalchemy import delete, exists, select

from arpent.core.paging import chunks
from arpent.db.database import Database
from arpent.db.leases import Lease, active_jobs, take_lease
from arpent.db.queue import QUEUED, delete_jobs, delete_schedules
from arpent.db.schema.docs import harvests, lessons, products
from arpent.db.schema.jobs import jobs, schedules
from arpent.harvests.models.products import Target
from arpent.harvests.store.products import product_claim

_CHUNK = 500


def claim_for_removal(database: Database, organisation: int, product: Target) -> Lease:
    """`BusyError` if a run is working on it. A job that only waits does not stand in the way."""
    name = product_claim(organisation, product.key)
    with database.read() as connection:
        job_id, state = active_jobs(connection, [name]).get(name, (None, None))
    return take_lease(database, name, product.product, job_id if state == QUEUED else None)


def delete_product(lease: Lease, organisation: int, product: Target) -> None:
    """Its runs go with its row, and with them its pages, its log and its search index."""
    ours = products.c.organisation_id == organisation
    this = ours, products.c.key == product.key
    with lease.write() as connection:
        runs = connection.scalars(select(harvests.c.run).join(products).where(*this, harvests.c.run.like("job:%")))
        for ids in chunks([int(run.removeprefix("job:")) for run in runs], _CHUNK):
            delete_jobs(connection, jobs.c.id.in_(ids), jobs.c.finished_at.is_not(None))
        for waiting, _ in active_jobs(connection, [lease.name]).values():
            delete_jobs(connection, jobs.c.id == waiting)
        delete_schedules(connection, schedules.c.claim == lease.name)
        connection.execute(delete(products).where(*this))
        # A job that ended before its run began is known by its subject alone.
        has_namesake = exists().where(ours, products.c.target["product"].as_string() == product.product)
        ended = jobs.c.organisation_id == organisation, jobs.c.kind != "audit", jobs.c.finished_at.is_not(None)
        delete_jobs(connection, *ended, jobs.c.subject == product.product, ~has_namesake)
        is_shared = exists().where(ours, products.c.lesson == product.lesson)
        own_lesson = lessons.c.organisation_id == organisation, lessons.c.key == product.lesson, ~is_shared
        connection.execute(delete(lessons).where(*own_lesson))
