"""Deletes one product, with all that is stored of it."""

from sqlalchemy import delete, exists, or_, select

from arpent.core.paging import chunks
from arpent.db.database import Database
from arpent.db.leases import Lease, take_lease
from arpent.db.schema.docs import harvests, lessons, products
from arpent.db.schema.jobs import jobs, schedules
from arpent.harvests.models.products import Target
from arpent.harvests.store.products import product_claim
from arpent.jobs.models import JobKind, JobState

_CHUNK = 500


def claim_for_removal(database: Database, organisation: int, product: Target) -> Lease:
    """`BusyError` if a run is working on it. A job that only waits does not stand in the way."""
    name = product_claim(organisation, product.key)
    with database.read() as connection:
        waiting = connection.scalar(select(jobs.c.id).where(jobs.c.claim == name, jobs.c.state == JobState.QUEUED))
    return take_lease(database, name, product.product, waiting)


def delete_product(lease: Lease, organisation: int, product: Target) -> None:
    """Its runs go with its row, and with them its pages, its log and its search index."""
    ours = products.c.organisation_id == organisation
    this = ours, products.c.key == product.key
    with lease.write() as connection:
        runs = connection.scalars(select(harvests.c.run).join(products).where(*this, harvests.c.run.like("job:%")))
        for ids in chunks([int(run.removeprefix("job:")) for run in runs], _CHUNK):
            ended_or_its_own = or_(jobs.c.claim.is_(None), jobs.c.claim == lease.name)
            connection.execute(delete(jobs).where(jobs.c.id.in_(ids), ended_or_its_own))
        connection.execute(delete(jobs).where(jobs.c.claim == lease.name))
        connection.execute(delete(schedules).where(schedules.c.claim == lease.name))
        connection.execute(delete(products).where(*this))
        # A job that ended before its run began is known by its subject alone.
        has_namesake = exists().where(ours, products.c.target["product"].as_string() == product.product)
        ended = jobs.c.organisation_id == organisation, jobs.c.kind != JobKind.AUDIT, jobs.c.claim.is_(None)
        connection.execute(delete(jobs).where(*ended, jobs.c.subject == product.product, ~has_namesake))
        is_shared = exists().where(ours, products.c.lesson == product.lesson)
        own_lesson = lessons.c.organisation_id == organisation, lessons.c.key == product.lesson, ~is_shared
        connection.execute(delete(lessons).where(*own_lesson))
