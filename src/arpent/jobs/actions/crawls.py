"""Queue or schedule a stored site's crawl, for a caller on the network."""

from arpent.audits.models.crawls import AuditOptions
from arpent.core.sites import Site
from arpent.db.workspace import Workspace
from arpent.jobs.actions.jobs import queue_audit
from arpent.jobs.actions.schedules import schedule_audit
from arpent.jobs.models import Job, Schedule
from arpent.sites.actions import refuse_private
from arpent.sites.store import was_typed_http


def queue_crawl(workspace: Workspace, site: Site, options: AuditOptions) -> Job:
    address = _address(workspace, site)
    if options.headers and not was_typed_http(workspace.database, site):
        address = address.removeprefix("http://")  # it only answered there, which is no leave to send secrets
    return queue_audit(workspace, address, options, allow_private=workspace.settings.allow_private)


def schedule_crawl(workspace: Workspace, site: Site, cron: str, timezone: str, options: AuditOptions) -> Schedule:
    address, allow_private = _address(workspace, site), workspace.settings.allow_private
    return schedule_audit(workspace, address, cron, options, allow_private=allow_private, timezone=timezone)


def _address(workspace: Workspace, site: Site) -> str:
    """A bare domain is stored with `https://`. Bare again, it is also tried over HTTP, as at the command line."""
    if not workspace.settings.allow_private:
        refuse_private(workspace, site.url)
    return site.url.removeprefix("https://")
