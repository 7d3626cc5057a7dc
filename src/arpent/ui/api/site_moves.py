"""Checking a list of URLs, and downloading a sitemap. The rows of each are a listing."""

from dataclasses import dataclass

from fastapi import APIRouter, Response, UploadFile

from arpent.audits.actions.checks import check_upload
from arpent.audits.models.checks import CheckedUrl
from arpent.tabular.tables import upload_name
from arpent.ui.api.parameters import PathSite, file_of
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.server.downloads import sitemap_file

router = APIRouter(prefix="/sites/{site_id}", tags=["Listings"])


@dataclass(frozen=True, slots=True)
class CheckResult:
    items: list[CheckedUrl]
    total: int
    failed: int
    caveats: list[str]


@router.post("/check")
def check_urls(workspace: CurrentWorkspace, site: PathSite, file: UploadFile) -> CheckResult:
    """Any file that `arpent check` reads, of 2,000 URLs at most. The site keeps the results until its next check."""
    results, notes = check_upload(workspace, site.key, file.file.read(), upload_name(file.filename or ""))
    return CheckResult(results, len(results), sum(not row.ok for row in results), notes)


@router.get("/sitemap/download", response_class=Response, responses=file_of("xml", "zip"))
def download_sitemap(workspace: CurrentWorkspace, site: PathSite) -> Response:
    """The XML sitemap of the indexable pages, or a zip if it takes several files. The listing has its `caveats`."""
    return sitemap_file(workspace, site)
