"""The suggested redirects as a file of rules. The web app serves the same route."""

from typing import BinaryIO

from fastapi import APIRouter, Response

from arpent.audits.actions.suggestions import redirect_rules, suggest_redirects
from arpent.audits.models.suggestions import Server
from arpent.ui.api.parameters import PathSite, file_of
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.server.downloads import download

router = APIRouter(tags=["Listings"])


@router.get("/sites/{site_id}/suggest-redirects/rules", response_class=Response, responses=file_of("conf"))
def export_redirect_rules(workspace: CurrentWorkspace, site: PathSite, server: Server) -> Response:
    def write(file: BinaryIO) -> str:
        file.writelines(line.encode() for line in redirect_rules(suggest_redirects(workspace, site.key), server))
        return f"{site.key}-redirects-{server}.conf"

    return download(write)
