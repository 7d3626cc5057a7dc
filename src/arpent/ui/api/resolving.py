"""Ask for vendors' documentation, by their names or with a file."""

from collections.abc import Iterable
from typing import Annotated

from fastapi import APIRouter, Form, UploadFile
from pydantic import ConfigDict, Field

from arpent.core import limits
from arpent.db.workspace import Workspace
from arpent.harvests.actions.resolve import uploaded_vendors
from arpent.harvests.options import ResolveOptions
from arpent.jobs.actions.jobs import queue_resolve
from arpent.jobs.models import Queued
from arpent.ui.api.parameters import Body, options_body
from arpent.ui.json_options import Text
from arpent.ui.server.caller import CurrentWorkspace

router = APIRouter(prefix="/docs/resolve", tags=["Docs"])


class _Options(options_body(ResolveOptions)):  # type: ignore[misc]
    pass


class Vendor(Body):
    name: Text
    domain: Text | None = None


class NamedVendors(_Options):
    """The options are those of `arpent docs resolve`."""

    vendors: list[Text | Vendor] = Field(min_length=1, max_length=limits.BATCH_PRODUCTS)
    """Names, domains or URLs; or a name with its domain."""


class VendorList(_Options):
    model_config = ConfigDict(strict=False)  # a form's fields are all text

    file: UploadFile


@router.post("", status_code=202)
def resolve_vendors(workspace: CurrentWorkspace, body: NamedVendors) -> Queued:
    """One job for each product. Those that are already queued or running are named in `refusals`."""
    vendors = [(each, None) if isinstance(each, str) else (each.name, each.domain) for each in body.vendors]
    return _queue(workspace, vendors, body)


@router.post("/file", status_code=202)
def resolve_vendor_list(
    workspace: CurrentWorkspace, form: Annotated[VendorList, Form(media_type="multipart/form-data")]
) -> Queued:
    """Any list that `arpent docs resolve --from` reads."""
    return _queue(workspace, uploaded_vendors(form.file.file.read(), form.file.filename or ""), form)


def _queue(workspace: Workspace, vendors: Iterable[tuple[str, str | None]], given: _Options) -> Queued:
    options = ResolveOptions.from_dict(dict(given) | {"out": None})
    return queue_resolve(workspace, vendors, options, allow_private=workspace.settings.allow_private)
