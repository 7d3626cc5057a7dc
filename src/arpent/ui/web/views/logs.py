"""Importing and forgetting a site's server logs. Their screens are listings."""

from io import BytesIO

from fastapi import APIRouter, Response

from arpent.core.messages import Message
from arpent.logs.actions import remove_logs, upload_log
from arpent.ui.api.parameters import PathSite
from arpent.ui.listings.listing import Section
from arpent.ui.log_imports import import_lines
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.web.forms import FormError, FormValues, Upload, form_errors
from arpent.ui.web.toasts import Toast
from arpent.ui.web.view import CurrentView

router = APIRouter(prefix="/sites/{site_id}/logs")


@router.get("/upload")
def upload_form(view: CurrentView, site: PathSite) -> Response:
    return view.page("sites/log_upload.html", Section.PERFORMANCE, site=site)


@router.post("/upload")
def upload(view: CurrentView, workspace: CurrentWorkspace, site: PathSite, typed: FormValues, file: Upload) -> Response:
    try:
        if file is None:
            raise FormError("file", Message("Choose a file first."))
        with form_errors("file"):
            report = upload_log(workspace, site.key, BytesIO(file[0]), file[1], force="force" in typed)
    except FormError as fault:
        return view.page(
            "sites/log_upload.html", Section.PERFORMANCE, fault.status, site=site, typed=typed, fault=fault
        )
    lines = import_lines(report)
    said = Toast(lines[:4], "warning" if lines[1:] else "good", stays=bool(lines[1:]))
    return view.redirect(f"/sites/{site.id}/logs-summary", said)


@router.post("/remove")
def remove(view: CurrentView, workspace: CurrentWorkspace, site: PathSite) -> Response:
    remove_logs(workspace, site.key)
    return view.redirect(f"/sites/{site.id}/logs-summary", Message("The imported logs were forgotten."))
