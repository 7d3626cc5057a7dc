"""Queue or schedule a site's sync from Search Console. The worker reads the sign-in, so no job holds a token."""

from arpent.core.errors import BusyError
from arpent.core.sites import Site
from arpent.db.workspace import Workspace
from arpent.jobs.actions.schedules import checked_cron
from arpent.jobs.models import Job, JobKind, Order, Schedule
from arpent.jobs.store.jobs import add_jobs, read_jobs
from arpent.jobs.store.schedules import save_schedule
from arpent.search_console.actions.sign_in import signed_in_credentials
from arpent.search_console.models import SyncOptions


def queue_sync(workspace: Workspace, site: Site, options: SyncOptions) -> Job:
    """Queues a sync, or raises `BusyError`."""
    queued = add_jobs(workspace.database, workspace.organisation, [_order(workspace, site, options, scheduled=False)])
    if not queued.jobs:
        raise BusyError(queued.refusals[0])
    return queued.jobs[0]


def schedule_sync(workspace: Workspace, site: Site, cron: str, timezone: str, options: SyncOptions) -> Schedule:
    cron, order = checked_cron(cron, timezone), _order(workspace, site, options, scheduled=True)
    return save_schedule(workspace.database, workspace.organisation, order, cron, timezone)


def last_sync_job(workspace: Workspace, site: Site) -> Job | None:
    latest = read_jobs(workspace.database, workspace.organisation, (), site.key, 20, 0)
    return next((each for each in latest if each.kind == JobKind.SYNC), None)


def _order(workspace: Workspace, site: Site, options: SyncOptions, *, scheduled: bool) -> Order:
    options.check()
    signed_in_credentials(workspace)  # refused now, and not when the job runs
    request = {"site": site.url, "options": options.to_dict(), "scheduled": scheduled}
    return Order(JobKind.SYNC, site.key, site.sync_claim, request)
