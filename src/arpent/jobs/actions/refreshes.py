"""Queue or schedule the refresh of harvested products. `allow_private` is as for any job."""

from collections.abc import Sequence
from dataclasses import replace

from arpent.db.workspace import Workspace
from arpent.harvests.actions.refresh import AS_BEFORE, products_to_refresh
from arpent.harvests.options import ResolveOptions
from arpent.jobs.actions.jobs import queue_products, resolve_order
from arpent.jobs.actions.schedules import checked_cron
from arpent.jobs.models import JobKind, Order, Queued, Schedule
from arpent.jobs.store.schedules import save_schedule

NIGHTLY = "0 3 * * *"


def queue_refresh(
    workspace: Workspace, products: Sequence[str] = (), options: ResolveOptions = AS_BEFORE, *, allow_private: bool
) -> Queued:
    """Queues a job for each product, or raises `BusyError` if all are already queued or running."""
    targets, options = products_to_refresh(workspace, products), replace(options, refresh=True)
    return queue_products(workspace, targets, options, allow_private=allow_private)


def schedule_refresh(
    workspace: Workspace, products: Sequence[str], cron: str, *, allow_private: bool, timezone: str = "UTC"
) -> list[Schedule]:
    """Adds a schedule for each product that is named or, with none, one for all that have pages at each tick."""
    cron, options = checked_cron(cron, timezone), replace(AS_BEFORE, allow_private=allow_private)
    if products:
        orders = [
            resolve_order(workspace.organisation, target, options)
            for target in products_to_refresh(workspace, products)
        ]
    else:
        orders = [_sweep_order(workspace.organisation, JobKind.REFRESH, options)]
    return [save_schedule(workspace.database, workspace.organisation, order, cron, timezone) for order in orders]


def schedule_retry(
    workspace: Workspace, cron: str = NIGHTLY, *, allow_private: bool, timezone: str = "UTC"
) -> Schedule:
    """Each tick queues a refresh of every product whose status is `needs_recrawl`."""
    order = _sweep_order(workspace.organisation, JobKind.RETRY, replace(AS_BEFORE, allow_private=allow_private))
    return save_schedule(workspace.database, workspace.organisation, order, checked_cron(cron, timezone), timezone)


def _sweep_order(organisation: int, kind: JobKind, options: ResolveOptions) -> Order:
    """Gives the order of a schedule that chooses its products at each tick."""
    subject = "needs_recrawl" if kind == JobKind.RETRY else "all products"
    return Order(kind, subject, f"{kind}:{organisation}", {"options": options.to_dict()})
