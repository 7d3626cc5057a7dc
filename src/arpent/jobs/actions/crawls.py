"""Queue or schedule a stored site's crawl, or queue a measurement of its speed, for a caller on the network."""

from dataclasses import replace

from arpent.audits.actions.speed import prepare_speed
from arpent.audits.options import AuditOptions, SpeedOptions
from arpent.audits.store.crawls import latest_crawl
from arpent.core.errors import BusyError
from arpent.core.options import Options
from arpent.core.sites import Site
from arpent.db.workspace import Workspace
from arpent.jobs.actions.jobs import queue_audit
from arpent.jobs.actions.schedules import schedule_audit
from arpent.jobs.models import Job, JobKind, Order, Schedule
from arpent.jobs.store.jobs import add_jobs, read_jobs
from arpent.sites.actions import refuse_private
from arpent.sites.store import was_typed_http


def queue_crawl(workspace: Workspace, site: Site, options: AuditOptions) -> Job:
    address = _address_for(workspace, site, options)
    return queue_audit(workspace, address, options, allow_private=workspace.settings.allow_private)


def queue_speed(workspace: Workspace, site: Site, options: SpeedOptions) -> Job:
    """Queues a measurement of speed, or raises `BusyError`."""
    address = _address_for(workspace, site, options)
    prepare_speed(workspace, address, options)
    request = {"site": address, "options": replace(options, allow_private=workspace.settings.allow_private).to_dict()}
    queued = add_jobs(workspace.database, workspace.organisation, [Order(JobKind.SPEED, site.key, site.claim, request)])
    if not queued.jobs:
        raise BusyError(queued.refusals[0])
    return queued.jobs[0]


def schedule_crawl(workspace: Workspace, site: Site, cron: str, timezone: str, options: AuditOptions) -> Schedule:
    address, allow_private = _address(workspace, site), workspace.settings.allow_private
    return schedule_audit(workspace, address, cron, options, allow_private=allow_private, timezone=timezone)


def _address_for(workspace: Workspace, site: Site, options: Options) -> str:
    address = _address(workspace, site)
    if options.has_secret and not was_typed_http(workspace.database, site):
        return address.removeprefix("http://")  # it only answered there, which is no leave to send secrets
    return address


def _address(workspace: Workspace, site: Site) -> str:
    """Gives the site as it may have been typed: a bare domain is stored with `https://`, but also tried over HTTP."""
    if not workspace.settings.allow_private:
        refuse_private(workspace, site.url)
    return site.url.removeprefix("https://")


def last_crawl_job(workspace: Workspace, site: Site) -> Job | None:
    """Finds the site's latest audit or measurement. None once a later crawl, even a terminal's, has outdated it."""
    latest = read_jobs(workspace.database, workspace.organisation, (), site.key, 10, 0)  # a product may share its name
    job = next((each for each in latest if each.kind in (JobKind.AUDIT, JobKind.SPEED)), None)
    crawl = latest_crawl(workspace.database, site.id) if job and job.finished_at else None
    return None if job and crawl and crawl.started_at > (job.finished_at or "") else job
