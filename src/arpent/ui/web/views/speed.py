"""Starting a measurement of speed. Its screen is a listing."""

from fastapi import APIRouter, Response

from arpent.audits.options import SpeedOptions
from arpent.core.options import FrontEnd
from arpent.jobs.actions.crawls import queue_speed
from arpent.ui.api.parameters import PathSite
from arpent.ui.listings.listing import Section
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.web.forms import FormError, FormValues, form_errors, read_options
from arpent.ui.web.view import CurrentView

router = APIRouter(prefix="/sites/{site_id}/speed")

_OFFERED = SpeedOptions.offered(FrontEnd.APP)


@router.get("/new")
def measure_form(view: CurrentView, site: PathSite) -> Response:
    return view.page("sites/speed_form.html", Section.PERFORMANCE, site=site, offered=_OFFERED)


@router.post("/new")
def measure(view: CurrentView, workspace: CurrentWorkspace, site: PathSite, typed: FormValues) -> Response:
    try:
        with form_errors(None):
            queue_speed(workspace, site, read_options(SpeedOptions, typed))
    except FormError as fault:
        return view.page(
            "sites/speed_form.html",
            Section.PERFORMANCE,
            fault.status,
            site=site,
            offered=_OFFERED,
            typed=typed,
            fault=fault,
        )
    return view.redirect(f"/sites/{site.id}/speed")
