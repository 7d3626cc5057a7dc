"""The report's screen, a cause's sheet, and the page that a client's link opens."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from arpent.audits.actions.brand import get_brand, update_brand
from arpent.audits.actions.causes import all_causes, known_cause, update_cause
from arpent.audits.actions.changes import list_crawls
from arpent.audits.actions.report import can_print
from arpent.audits.actions.sharing import list_shared, open_shared, revoke_shared
from arpent.audits.models.brands import DEFAULT_DAYS, SHARED_PATH
from arpent.audits.models.causes import NOTE_LENGTH, CauseState
from arpent.core.messages import Message
from arpent.core.sites import Site
from arpent.db.workspace import Workspace
from arpent.jobs.actions.crawls import last_crawl_job
from arpent.ui.api.parameters import PathSite
from arpent.ui.api.reports import download_report
from arpent.ui.report import POLICY, ReportFormat, link_to_report, report_html
from arpent.ui.report.colours import palette
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.web.forms import FormError, FormValues, Upload, form_errors
from arpent.ui.web.view import CurrentView, View

router = APIRouter()

_PRIVATE = {
    "Content-Security-Policy": f"{POLICY}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex, nofollow, noarchive",
}


@router.get("/sites/{site_id}/reports")
def report_screen(view: CurrentView, workspace: CurrentWorkspace, site: PathSite) -> Response:
    return _screen(view, workspace, site)


@router.get("/sites/{site_id}/report")
def report(view: CurrentView, workspace: CurrentWorkspace, site: PathSite) -> Response:
    format = view.choice("format", ReportFormat) or ReportFormat.HTML
    return download_report(workspace, site, view.param("lang") or view.translator.lang, format)


@router.get("/sites/{site_id}/report/preview")
def preview(view: CurrentView, workspace: CurrentWorkspace, site: PathSite) -> Response:
    lang = view.param("lang") or view.translator.lang
    return HTMLResponse(report_html(workspace, site.key, lang), headers=_PRIVATE)


@router.post("/sites/{site_id}/brand")
def save_brand(
    view: CurrentView, workspace: CurrentWorkspace, site: PathSite, typed: FormValues, upload: Upload
) -> Response:
    try:
        with form_errors(None):
            logo, no_logo = upload[0] if upload else None, bool(typed.get("no_logo"))
            update_brand(workspace, name=typed.get("name"), colour=typed.get("colour"), logo=logo, no_logo=no_logo)
    except FormError as fault:
        return _screen(view, workspace, site, fault.status, typed=typed, fault=fault)
    return view.redirect(f"/sites/{site.id}/reports", Message("Your brand is saved."))


@router.post("/sites/{site_id}/shares")
def new_link(view: CurrentView, workspace: CurrentWorkspace, site: PathSite, typed: FormValues) -> Response:
    days = typed.get("days", str(DEFAULT_DAYS)).strip()
    try:
        with form_errors(None):
            lang, count = typed.get("lang", "en"), int(days) if days.isdecimal() and len(days) < 9 else 0
            made = link_to_report(workspace, site.key, lang, count, typed.get("label", ""), str(view.request.base_url))
    except FormError as fault:
        return _screen(view, workspace, site, fault.status, typed=typed, fault=fault)
    return _screen(view, workspace, site, made=made)


@router.post("/sites/{site_id}/shares/{share_id}/revoke")
def revoke_link(view: CurrentView, workspace: CurrentWorkspace, site: PathSite, share_id: int) -> Response:
    revoke_shared(workspace, site.key, share_id)
    return view.redirect(f"/sites/{site.id}/reports", Message("The link no longer works."))


def _screen(view: View, workspace: Workspace, site: Site, status: int = 200, **values: object) -> Response:
    brand, causes = get_brand(workspace), [each for each in all_causes(workspace, site.key) if not each.intended]
    return view.page(
        "sites/reports.html",
        "overview",
        status,
        site=site,
        job=last_crawl_job(workspace, site),
        has_pages=bool(list_crawls(workspace, site.key)),
        causes=causes,
        brand=brand,
        colours=palette(brand.colour),
        links=list_shared(workspace, site.key),
        can_print=can_print(workspace),
        is_public=bool(workspace.settings.public_url),
        days=DEFAULT_DAYS,
        **values,
    )


@router.get("/sites/{site_id}/causes/{cause_id}")
def cause_sheet(view: CurrentView, workspace: CurrentWorkspace, site: PathSite, cause_id: str) -> Response:
    cause = known_cause(workspace, site.key, cause_id)
    return view.page("sites/cause.html", "overview", site=site, cause=cause, longest=NOTE_LENGTH)


@router.post("/sites/{site_id}/causes/{cause_id}")
def save_cause(
    view: CurrentView, workspace: CurrentWorkspace, site: PathSite, cause_id: str, typed: FormValues
) -> Response:
    cause = known_cause(workspace, site.key, cause_id)
    state = next((each for each in CauseState if each == typed.get("state")), None)
    try:
        with form_errors("note"):
            in_report = bool(typed.get("in_report"))
            update_cause(workspace, site.key, cause_id, state=state, note=typed.get("note"), in_report=in_report)
    except FormError as fault:
        values = {"site": site, "cause": cause, "longest": NOTE_LENGTH, "typed": typed, "fault": fault}
        return view.page("sites/cause.html", "overview", fault.status, **values)
    return view.redirect(view.back(f"/sites/{site.id}/causes"), Message("The cause is saved."))


@router.get(SHARED_PATH + "{secret}")
def shared_report(request: Request, view: CurrentView, secret: str) -> Response:
    """Needs no login. A link that has expired, was revoked or never was gets the same answer."""
    if html := open_shared(request.app.state.workspace, secret):
        return HTMLResponse(html, headers=_PRIVATE)
    response = view.bare("no_report.html", 404)
    response.headers.update(_PRIVATE)
    return response
