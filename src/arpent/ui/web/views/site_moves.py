"""Checking a list of URLs, and downloading a sitemap. Their screens are listings."""

from fastapi import APIRouter, Response

from arpent.audits.actions.checks import check_upload
from arpent.audits.models.checks import MAX_LISTED_ONLINE
from arpent.core.messages import Message
from arpent.tabular.tables import upload_name
from arpent.ui.api.parameters import PathSite
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.server.downloads import sitemap_file
from arpent.ui.web.forms import FormError, FormValues, Upload, form_errors
from arpent.ui.web.toasts import Toast
from arpent.ui.web.view import CurrentView

router = APIRouter(prefix="/sites/{site_id}")


@router.get("/check/new")
def check_form(view: CurrentView, site: PathSite) -> Response:
    return view.page("sites/check_form.html", "changes", site=site, most=MAX_LISTED_ONLINE)


@router.post("/check/new")
def check(
    view: CurrentView, workspace: CurrentWorkspace, site: PathSite, typed: FormValues, upload: Upload
) -> Response:
    pasted = typed.get("urls", "").strip()
    try:
        if bool(upload) == bool(pasted):
            raise FormError(None, Message("Choose a file or paste the URLs, but not both."))
        with form_errors("file" if upload else "urls"):
            data, name = (upload[0], upload_name(upload[1])) if upload else (pasted.encode(), Message("The list"))
            _, notes = check_upload(workspace, site.key, data, name)
    except FormError as fault:
        values = {"site": site, "most": MAX_LISTED_ONLINE, "typed": typed, "fault": fault}
        return view.page("sites/check_form.html", "changes", fault.status, **values)
    return view.redirect(f"/sites/{site.id}/check", Toast(notes, "warning", stays=True) if notes else None)


@router.get("/sitemap/download")
def download_sitemap(workspace: CurrentWorkspace, site: PathSite) -> Response:
    return sitemap_file(workspace, site)
