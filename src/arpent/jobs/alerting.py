"""Raises the alert of a scheduled job that has ended."""

from arpent.alerts.findings import audit_alert, refresh_alert
from arpent.alerts.store import enqueue_alert, read_channels
from arpent.core.settings import Settings
from arpent.db.database import Database
from arpent.jobs.models import JobKind
from arpent.jobs.store.jobs import find_job, read_task
from arpent.jobs.store.schedules import read_schedules
from arpent.sites.store import find_site


def raise_alert(database: Database, settings: Settings, job_id: int) -> None:
    """Puts the job's alert, if it has one, in the outbox. Doing it again adds nothing."""
    task = read_task(database, job_id)
    if task is None or not read_channels(database, organisation := task.organisation):
        return
    job, alert = find_job(database, organisation, job_id), None
    if job is None or job.schedule_id is None:
        return
    if job.kind == JobKind.AUDIT and (site := find_site(database, organisation, job.subject)):
        alert = audit_alert(database, settings.thresholds, site, job.result["crawl"] if job.result else None, job.error)
    elif job.kind == JobKind.REFRESH:
        # A nightly retry is of products that are already known to fail.
        retries = {each.id for each in read_schedules(database, organisation) if each.kind == JobKind.RETRY}
        alert = None if job.schedule_id in retries else refresh_alert(job.subject, job.result, job.error)
    if alert:
        enqueue_alert(database, organisation, alert, job_id, job.schedule_id)
