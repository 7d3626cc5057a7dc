"""Ask for vendors' documentation, and bring it up to date, now or at set times."""

from collections.abc import Iterable
from typing import Annotated

from fastapi import APIRouter, Form, UploadFile
from pydantic import ConfigDict, Field

from arpent.core import limits
from arpent.core.errors import NotFoundError
from arpent.core.messages import Message
from arpent.core.paging import Paged
from arpent.db.workspace import Workspace
from arpent.harvests.actions import refresh
from arpent.harvests.actions.browse import product_detail
from arpent.harvests.actions.resolve import uploaded_vendors
from arpent.harvests.models.products import Resolution
from arpent.harvests.options import ResolveOptions
from arpent.jobs.actions import refreshes
from arpent.jobs.actions.jobs import queue_resolve
from arpent.jobs.models import Queued, Schedule
from arpent.ui.api.parameters import Body, options_body
from arpent.ui.json_options import Text
from arpent.ui.server.caller import CurrentWorkspace

router = APIRouter(prefix="/docs", tags=["Docs"])


class _Options(options_body(ResolveOptions)):  # type: ignore[misc]
    pass


class Vendor(Body):
    name: Text
    domain: Text | None = None


class NamedVendors(_Options):
    """The options are those of `arpent docs resolve`."""

    vendors: list[Text | Vendor] = Field(min_length=1, max_length=limits.BATCH_PRODUCTS)
    """Names, domains, URLs or packages such as `pypi:flask`; or a name with its domain."""


class VendorList(_Options):
    model_config = ConfigDict(strict=False)  # a form's fields are all text

    file: UploadFile


@router.post("/resolve", status_code=202)
def resolve_vendors(workspace: CurrentWorkspace, body: NamedVendors) -> Queued:
    """One job for each product. Those that are already queued or running are named in `refusals`."""
    vendors = [(each, None) if isinstance(each, str) else (each.name, each.domain) for each in body.vendors]
    return _queue(workspace, vendors, body)


@router.post("/resolve/file", status_code=202)
def resolve_vendor_list(
    workspace: CurrentWorkspace, form: Annotated[VendorList, Form(media_type="multipart/form-data")]
) -> Queued:
    """Any list or file of dependencies that `arpent docs resolve --from` reads."""
    return _queue(workspace, uploaded_vendors(form.file.file.read(), form.file.filename or ""), form)


def _queue(workspace: Workspace, vendors: Iterable[tuple[str, str | None]], given: _Options) -> Queued:
    options = ResolveOptions.from_dict(dict(given) | {"out": None})
    return queue_resolve(workspace, vendors, options, allow_private=workspace.settings.allow_private)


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
    raise NotFoundError(Message("{name} has not been refreshed.", name=product_detail(workspace, product_id).name))
