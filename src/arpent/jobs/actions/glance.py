"""All sites at a glance: what audits know of each, with its jobs and schedules."""

from dataclasses import dataclass

from arpent.audits.actions.health import health_by_site
from arpent.audits.models.health import Health
from arpent.core.sites import Site
from arpent.db.workspace import Workspace
from arpent.jobs.models import Job, JobKind, JobState
from arpent.jobs.store.jobs import last_audit_jobs
from arpent.jobs.store.schedules import read_schedules
from arpent.sites.actions import list_sites


@dataclass(frozen=True, slots=True)
class SiteRecord:
    """The fields are those of `arpent sites --json`."""

    id: int
    site: str
    url: str
    pages: int
    crawled_at: str | None
    health: int | None
    causes: int | None
    new_causes: int | None
    next_crawl: str | None
    crawling: bool  # a job is queued or running
    failure: str | None  # why the last job failed, if no crawl came after it
    history: list[Health]  # the oldest first


def sites_at_a_glance(workspace: Workspace, *, silent_too: bool = False) -> list[SiteRecord]:
    """Takes the same few queries for any number of sites."""
    database, organisation = workspace.database, workspace.organisation
    health = health_by_site(workspace)
    jobs = {job.subject: job for job in last_audit_jobs(database, organisation)}
    schedules = sorted(read_schedules(database, organisation), key=lambda each: each.next_at, reverse=True)
    next_crawls = {each.subject: each.next_at for each in schedules if each.kind == JobKind.AUDIT}
    return [
        _record(site, health.get(site.id, []), jobs.get(site.key), next_crawls.get(site.key))
        for site in list_sites(workspace, silent_too=silent_too)
    ]


def site_at_a_glance(workspace: Workspace, site: Site) -> SiteRecord:
    found = (each for each in sites_at_a_glance(workspace, silent_too=True) if each.id == site.id)
    return next(found, _record(site, [], None, None))


def _record(site: Site, history: list[Health], job: Job | None, next_crawl: str | None) -> SiteRecord:
    last = history[-1] if history else None
    has_failed = job and job.state == JobState.FAILED and not (last and last.crawled_at > (job.finished_at or ""))
    return SiteRecord(
        id=site.id,
        site=site.key,
        url=site.url,
        pages=site.pages,
        crawled_at=site.crawled_at,
        health=last.score if last else None,
        causes=last.causes if last else None,
        new_causes=last.new_causes if last else None,
        next_crawl=next_crawl,
        crawling=job is not None and job.state.is_active,
        failure=job.error if job and has_failed else None,
        history=history,
    )
