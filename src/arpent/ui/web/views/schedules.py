"""Crawls, refreshes and retries at set times."""

from collections.abc import Mapping
from functools import partial

from fastapi import APIRouter, Response

from arpent.audits.options import AuditOptions
from arpent.core.messages import Message
from arpent.core.options import FrontEnd
from arpent.db.workspace import Workspace
from arpent.jobs.actions.crawls import schedule_crawl
from arpent.jobs.actions.refreshes import NIGHTLY, schedule_refresh, schedule_retry
from arpent.jobs.actions.schedules import checked_cron, list_schedules, remove_schedules
from arpent.jobs.models import JobKind
from arpent.sites.actions import site_choices
from arpent.ui.api.parameters import paged
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.web.forms import FormError, FormValues, form_errors, read_options
from arpent.ui.web.view import CurrentView

router = APIRouter(prefix="/schedules")


@router.get("")
def schedules(view: CurrentView, workspace: CurrentWorkspace) -> Response:
    window, found = view.paged(partial(paged, list_schedules(workspace)))
    return view.page("jobs/schedules.html", "jobs", window=window, found=found)


@router.get("/new")
def schedule_form(view: CurrentView) -> Response:
    return view.page("jobs/schedule.html", "jobs")


@router.post("/new")
def new_schedule(view: CurrentView, workspace: CurrentWorkspace, typed: FormValues) -> Response:
    before = len(list_schedules(workspace))
    try:
        with form_errors(None):
            _save(workspace, typed)
    except FormError as fault:
        return view.page("jobs/schedule.html", "jobs", fault.status, typed=typed, fault=fault)
    if len(list_schedules(workspace)) == before:
        return view.redirect("/schedules", Message("The same schedule existed. It now has these options."))
    return view.redirect("/schedules", Message("The schedule is saved."))


@router.post("/{schedule_id}/remove")
def delete_schedule(view: CurrentView, workspace: CurrentWorkspace, schedule_id: int) -> Response:
    remove_schedules(workspace, str(abs(schedule_id)))
    return view.redirect("/schedules", Message("The schedule is removed."))


def _save(workspace: Workspace, typed: Mapping[str, str]) -> None:
    what, zone = typed.get("what"), typed.get("timezone", "").strip() or "UTC"
    with form_errors("timezone"):
        checked_cron(NIGHTLY, zone)
    with form_errors("cron"):
        cron = checked_cron(typed.get("cron", "").strip() or typed.get("rhythm", ""), zone)
    if what == JobKind.REFRESH:
        schedule_refresh(workspace, (), cron, allow_private=workspace.settings.allow_private, timezone=zone)
    elif what == JobKind.RETRY:
        schedule_retry(workspace, cron, allow_private=workspace.settings.allow_private, timezone=zone)
    elif site := next((each for each in site_choices(workspace) if str(each.id) == what), None):
        options = read_options(AuditOptions, typed, FrontEnd.SCHEDULE).checked_for(site.key)
        schedule_crawl(workspace, site, cron, zone, options)
    else:
        raise FormError("what", Message("Choose what to run."))
