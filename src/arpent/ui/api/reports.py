"""The client's report: its file, its brand, its links, and what is said of each cause."""

from typing import Annotated, BinaryIO

from fastapi import APIRouter, Request, Response, UploadFile
from pydantic import Field

from arpent.audits.actions import brand, causes, sharing
from arpent.audits.models.brands import DEFAULT_DAYS, LOGO_BYTES, Brand, SharedReport
from arpent.audits.models.causes import Cause, CauseState
from arpent.core.paging import Paged
from arpent.ui.api.parameters import Body, PathSite, Stretch, file_of, paged
from arpent.ui.json_options import Text
from arpent.ui.report import ReportFormat, link_to_report, report_file
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.server.downloads import download

router = APIRouter(tags=["Report"])


class BrandChange(Body):
    """A field that is left out stays as it is, and an empty one is removed."""

    name: Text | None = None
    colour: Text | None = None
    """A hex code, such as #0b6b5d."""


class CauseChange(Body):
    """A field that is left out stays as it is."""

    state: Annotated[CauseState | None, Field(strict=False)] = None
    note: str | None = None
    """The report shows it. An empty one removes it."""
    in_report: bool | None = None


class NewLink(Body):
    days: int = DEFAULT_DAYS
    label: Text = ""
    """Whom it is for. The client does not see it."""
    lang: Text = "en"


@router.get("/sites/{site_id}/report", response_class=Response, responses=file_of(*ReportFormat))
def download_report(
    workspace: CurrentWorkspace, site: PathSite, lang: str = "en", format: ReportFormat = ReportFormat.HTML
) -> Response:
    """One file for a client, in `en` or `fr`."""
    data = report_file(workspace, site.key, lang, format)

    def write(file: BinaryIO) -> str:
        file.write(data)
        return f"{site.key}-report.{format}"

    return download(write)


@router.get("/sites/{site_id}/causes/{cause_id}")
def get_cause(workspace: CurrentWorkspace, site: PathSite, cause_id: str) -> Cause:
    return causes.known_cause(workspace, site.key, cause_id)


@router.patch("/sites/{site_id}/causes/{cause_id}")
def update_cause(workspace: CurrentWorkspace, site: PathSite, cause_id: str, body: CauseChange) -> Cause:
    """The next crawl confirms `done`, or reopens it."""
    return causes.update_cause(workspace, site.key, cause_id, **body.model_dump())


@router.get("/sites/{site_id}/shares")
def list_shares(workspace: CurrentWorkspace, site: PathSite, window: Stretch) -> Paged[SharedReport]:
    """The links that still work, newest first."""
    return paged(sharing.list_shared(workspace, site.key), window)


@router.post("/sites/{site_id}/shares", status_code=201)
def add_share(request: Request, workspace: CurrentWorkspace, site: PathSite, body: NewLink) -> SharedReport:
    """A read-only link to the report as it is now. Its `url` is given only here."""
    return link_to_report(workspace, site.key, body.lang, body.days, body.label, str(request.base_url))


@router.delete("/sites/{site_id}/shares/{share_id}", status_code=204)
def revoke_share(workspace: CurrentWorkspace, site: PathSite, share_id: int) -> None:
    sharing.revoke_shared(workspace, site.key, share_id)


@router.get("/brand")
def get_brand(workspace: CurrentWorkspace) -> Brand:
    return brand.get_brand(workspace)


@router.patch("/brand")
def update_brand(workspace: CurrentWorkspace, body: BrandChange) -> Brand:
    return brand.update_brand(workspace, name=body.name, colour=body.colour)


@router.put("/brand/logo")
def set_logo(workspace: CurrentWorkspace, file: UploadFile) -> Brand:
    """A PNG, JPEG, GIF, WebP or SVG image."""
    return brand.update_brand(workspace, logo=file.file.read(LOGO_BYTES + 1))


@router.delete("/brand/logo", status_code=204)
def remove_logo(workspace: CurrentWorkspace) -> None:
    brand.update_brand(workspace, no_logo=True)
