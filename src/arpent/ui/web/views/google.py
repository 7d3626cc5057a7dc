"""Signing in to Google, and starting a sync. The screen of clicks is a listing."""

from fastapi import APIRouter, Response

from arpent.core.errors import ArpentError
from arpent.core.messages import Message
from arpent.core.options import FrontEnd
from arpent.core.sites import Site
from arpent.db.workspace import Workspace
from arpent.jobs.actions.syncs import queue_sync, schedule_sync
from arpent.search_console.actions import sign_in
from arpent.search_console.models import CALLBACK_PATH, SyncOptions
from arpent.ui.api.parameters import PathSite
from arpent.ui.listings.listing import Section
from arpent.ui.server.caller import CurrentOrigin, CurrentWorkspace
from arpent.ui.web.forms import FormError, FormValues, Upload, form_errors, read_options
from arpent.ui.web.toasts import Toast
from arpent.ui.web.view import CurrentView, View

router = APIRouter()

_SIGNED_IN = Message("You are signed in to Google.")


@router.get("/google")
def google_account(view: CurrentView, workspace: CurrentWorkspace) -> Response:
    return _account_page(view, workspace)


@router.post("/google/login")
def google_login(
    view: CurrentView, workspace: CurrentWorkspace, origin: CurrentOrigin, typed: FormValues, file: Upload
) -> Response:
    try:
        consent = sign_in.start_sign_in(workspace, file, typed.get("account"), origin)
    except ArpentError as error:
        return _account_page(view, workspace, 422, typed=typed, fault=FormError("file", error.message))
    # The policy lets no form lead to another site, so the page shows a link.
    return view.redirect("/google", None if consent else _SIGNED_IN)


@router.get(CALLBACK_PATH)
def google_callback(view: CurrentView, workspace: CurrentWorkspace) -> Response:
    return _finish(view, workspace, f"?{view.request.url.query}")


@router.post("/google/answer")
def google_answer(view: CurrentView, workspace: CurrentWorkspace, typed: FormValues) -> Response:
    return _finish(view, workspace, typed.get("address", ""))


@router.post("/google/logout")
def google_logout(view: CurrentView, workspace: CurrentWorkspace) -> Response:
    done = sign_in.sign_out(workspace)
    return view.redirect("/google", Toast([done.message], "good" if done.revoked else "warning", not done.revoked))


@router.get("/sites/{site_id}/sync")
def sync_form(view: CurrentView, workspace: CurrentWorkspace, site: PathSite) -> Response:
    return _sync_page(view, workspace, site)


@router.post("/sites/{site_id}/sync")
def sync(view: CurrentView, workspace: CurrentWorkspace, site: PathSite, typed: FormValues) -> Response:
    try:
        with form_errors(None):
            options = read_options(SyncOptions, typed)
            if rhythm := typed.get("rhythm"):
                schedule_sync(workspace, site, rhythm, "UTC", options)
            queue_sync(workspace, site, options)
    except FormError as fault:
        return _sync_page(view, workspace, site, fault.status, typed=typed, fault=fault)
    return view.redirect(f"/sites/{site.id}/clicks", Message("The schedule is saved.") if rhythm else None)


def _finish(view: View, workspace: Workspace, address: str) -> Response:
    """Ends in a redirect whatever happens, so that Google's code does not stay in the address bar."""
    try:
        sign_in.finish_sign_in(workspace, address)
    except ArpentError as error:
        return view.redirect("/google", Toast([error.message], "error", stays=True))
    return view.redirect("/google", _SIGNED_IN)


def _account_page(view: View, workspace: Workspace, status: int = 200, **form: object) -> Response:
    found, consent = sign_in.sign_in_status(workspace, ask_google=True), sign_in.awaited_consent(workspace)
    return view.page("google.html", Section.PERFORMANCE, status, google=found, consent=consent, **form)


def _sync_page(view: View, workspace: Workspace, site: Site, status: int = 200, **form: object) -> Response:
    found, offered = sign_in.sign_in_status(workspace, ask_google=False), SyncOptions.offered(FrontEnd.APP)
    return view.page("sites/sync.html", Section.PERFORMANCE, status, site=site, google=found, offered=offered, **form)
