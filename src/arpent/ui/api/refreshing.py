"""Bring harvested products up to date, now or at set times."""

from fastapi import APIRouter
from pydantic import Field

from arpent.core import limits
from arpent.core.errors import NotFoundError
from arpent.core.paging import Paged
from arpent.harvests.actions import refresh
from arpent.harvests.actions.browse import product_detail
from arpent.harvests.models.products import Resolution
from arpent.jobs.actions import refreshes
from arpent.jobs.models import Queued, Schedule
from arpent.ui.api.parameters import Body
from arpent.ui.json_options import Text
from arpent.ui.server.caller import CurrentWorkspace

router = APIRouter(prefix="/docs", tags=["Docs"])


class Products(Body):
    products: list[Text] = Field(default_factory=list, max_length=limits.BATCH_PRODUCTS)
    """Their names. Default: all that have pages."""


class Timing(Body):
    cron: Text = refreshes.NIGHTLY
    timezone: Text = "UTC"


class RefreshSchedule(Products, Timing):
    pass


@router.post("/refresh", status_code=202)
def refresh_products(workspace: CurrentWorkspace, body: Products | None = None) -> Queued:
    """One job for each product, with the options of its harvest."""
    products = body.products if body else ()
    return refreshes.queue_refresh(workspace, products, allow_private=workspace.settings.allow_private)


@router.post("/refresh/schedules", status_code=201)
def schedule_refresh(workspace: CurrentWorkspace, body: RefreshSchedule) -> Paged[Schedule]:
    """One for each product that is named, or one for all."""
    allowed = workspace.settings.allow_private
    made = refreshes.schedule_refresh(
        workspace, body.products, body.cron, allow_private=allowed, timezone=body.timezone
    )
    return Paged(made, len(made))


@router.post("/retry/schedules", status_code=201)
def schedule_retry(workspace: CurrentWorkspace, body: Timing) -> Schedule:
    """Each tick queues the products whose status is `needs_recrawl`."""
    allowed = workspace.settings.allow_private
    return refreshes.schedule_retry(workspace, body.cron, allow_private=allowed, timezone=body.timezone)


@router.get("/products/{product_id}/refresh")
def get_last_refresh(workspace: CurrentWorkspace, product_id: int) -> Resolution:
    """With the pages that it found `added`, `changed` and `removed`."""
    if found := refresh.last_refresh(workspace, product_id):
        return found
    raise NotFoundError(f"{product_detail(workspace, product_id).name} has not been refreshed.")
