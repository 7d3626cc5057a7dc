"""A site's server logs. Their totals are read as listings."""

from fastapi import APIRouter, UploadFile

from arpent.logs import actions
from arpent.logs.models import LogImport
from arpent.ui.api.parameters import PathSite
from arpent.ui.server.caller import CurrentWorkspace

router = APIRouter(prefix="/sites/{site_id}/logs", tags=["Server logs"])


@router.post("")
def upload_log(workspace: CurrentWorkspace, site: PathSite, file: UploadFile, force: bool = False) -> LogImport:
    """Any file that `arpent logs import` reads. `force` accepts one that seems to be another site's."""
    return actions.upload_log(workspace, site.key, file.file, file.filename or "", force=force)


@router.delete("", status_code=204)
def remove_logs(workspace: CurrentWorkspace, site: PathSite) -> None:
    """Forgets all that the site's logs gave."""
    actions.remove_logs(workspace, site.key)
