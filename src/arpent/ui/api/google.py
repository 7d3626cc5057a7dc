"""The organisation's sign-in to Google, and syncs from Search Console. The clicks are read as a listing."""

from typing import Annotated

from fastapi import APIRouter, Form, UploadFile

from arpent.jobs.actions.syncs import queue_sync, schedule_sync
from arpent.jobs.models import Job, Schedule
from arpent.search_console.actions import sign_in
from arpent.search_console.models import Consent, SignIn, SignOut, SyncOptions
from arpent.ui.api.parameters import Body, PathSite, options_body
from arpent.ui.json_options import Text
from arpent.ui.server.caller import CurrentOrigin, CurrentWorkspace

router = APIRouter(tags=["Search Console"])


class Sync(options_body(SyncOptions)):  # type: ignore[misc]
    """Those of `arpent keywords sync`."""


class NewSyncSchedule(Body):
    cron: Text
    timezone: Text = "UTC"
    options: Sync = Sync()


class GoogleAnswer(Body):
    address: Text
    """The address to which Google sent the browser."""


@router.get("/google")
def get_google_sign_in(workspace: CurrentWorkspace) -> SignIn:
    """Asks Google whether the sign-in still works, and which properties it can read."""
    return sign_in.sign_in_status(workspace, ask_google=True)


@router.post("/google/login")
def start_google_sign_in(
    workspace: CurrentWorkspace,
    origin: CurrentOrigin,
    file: UploadFile | None = None,
    account: Annotated[str | None, Form()] = None,
) -> Consent | None:
    """Takes a `client_secret.json`, and gives the link to open. A service account's key needs none, and gives null."""
    return sign_in.start_sign_in(workspace, (file.file.read(), file.filename or "") if file else None, account, origin)


@router.post("/google/answer")
def finish_google_sign_in(workspace: CurrentWorkspace, body: GoogleAnswer) -> SignIn:
    """For when Google could not send the browser back to this server."""
    return sign_in.finish_sign_in(workspace, body.address)


@router.delete("/google")
def sign_out_of_google(workspace: CurrentWorkspace) -> SignOut:
    """Revokes the token and forgets it. The stored days stay."""
    return sign_in.sign_out(workspace)


@router.post("/sites/{site_id}/syncs", status_code=202)
def sync_search_console(workspace: CurrentWorkspace, site: PathSite, body: Sync | None = None) -> Job:
    """Follow it at `/api/jobs/{job_id}`. It is a 409 while the site is being synced."""
    return queue_sync(workspace, site, SyncOptions.from_dict(dict(body or {})))


@router.post("/sites/{site_id}/syncs/schedules", status_code=201)
def add_sync_schedule(workspace: CurrentWorkspace, site: PathSite, body: NewSyncSchedule) -> Schedule:
    return schedule_sync(workspace, site, body.cron, body.timezone, SyncOptions.from_dict(dict(body.options)))
