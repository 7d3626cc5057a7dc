"""A site's crawls: start one, list them, compare two, and schedule them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query, Response

from arpent.audits.actions import changes
from arpent.audits.models.changes import Change, Comparison, Missed, PageChange
from arpent.audits.models.crawls import Crawl
from arpent.audits.options import AuditOptions
from arpent.core.paging import Paged
from arpent.jobs.actions import schedules
from arpent.jobs.actions.crawls import queue_crawl, schedule_crawl
from arpent.jobs.models import Job, Schedule
from arpent.search_console.models import ClickSpans
from arpent.ui.api.parameters import Body, PathSite, Stretch, file_of, options_body, paged
from arpent.ui.changes import workbook_tables
from arpent.ui.json_options import Text
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.server.downloads import FileFormat, tables_file

router = APIRouter(tags=["Crawls"])


class CrawlOptions(options_body(AuditOptions)):  # type: ignore[misc]
    """Those of `arpent audit`."""


class NewSchedule(Body):
    cron: Text
    timezone: Text = "UTC"
    options: CrawlOptions = CrawlOptions()


@dataclass(frozen=True, slots=True)
class ChangeList:
    """The most harmful change first."""

    items: list[PageChange]
    total: int
    before: Crawl
    after: Crawl
    counts: Mapping[Change, int]
    issues_new: Mapping[str, int]
    issues_fixed: Mapping[str, int]
    missed_before: Missed | None
    missed_after: Missed | None
    click_spans: ClickSpans | None


def _comparison(
    workspace: CurrentWorkspace,
    site: PathSite,
    before: Annotated[int | None, Query(alias="from", description="A crawl's id. Default: the previous.")] = None,
    after: Annotated[int | None, Query(alias="to", description="Default: the last.")] = None,
) -> Comparison:
    return changes.compare_crawls(workspace, site.key, before, after)


_Compared = Annotated[Comparison, Depends(_comparison)]


@router.post("/sites/{site_id}/crawls", status_code=202)
def start_crawl(workspace: CurrentWorkspace, site: PathSite, body: CrawlOptions | None = None) -> Job:
    """Follow it at `/api/jobs/{job_id}`. A site has one active crawl: a second is a 409."""
    return queue_crawl(workspace, site, AuditOptions.from_dict(dict(body or {})))


@router.get("/sites/{site_id}/crawls")
def list_crawls(workspace: CurrentWorkspace, site: PathSite, window: Stretch) -> Paged[Crawl]:
    """Newest first."""
    return paged(changes.list_crawls(workspace, site.key), window)


@router.get("/sites/{site_id}/changes")
def list_changes(found: _Compared, window: Stretch) -> ChangeList:
    return ChangeList(
        items=list(found.read(window.offset, window.end)),
        total=sum(found.counts.values()),
        before=found.before,
        after=found.after,
        counts=found.counts,
        issues_new=found.issues_new,
        issues_fixed=found.issues_fixed,
        missed_before=found.missed_before,
        missed_after=found.missed_after,
        click_spans=found.click_spans,
    )


@router.get("/sites/{site_id}/changes/export", response_class=Response, responses=file_of(*FileFormat))
def export_changes(site: PathSite, found: _Compared, format: FileFormat = FileFormat.CSV) -> Response:
    return tables_file(f"{site.key}-changes", format, lambda: found, lambda: workbook_tables(found))


@router.post("/sites/{site_id}/schedules", status_code=201)
def add_schedule(workspace: CurrentWorkspace, site: PathSite, body: NewSchedule) -> Schedule:
    return schedule_crawl(workspace, site, body.cron, body.timezone, AuditOptions.from_dict(dict(body.options)))


@router.get("/schedules")
def list_schedules(workspace: CurrentWorkspace, window: Stretch) -> Paged[Schedule]:
    return paged(schedules.list_schedules(workspace), window)


@router.delete("/schedules/{schedule_id}", status_code=204)
def remove_schedule(workspace: CurrentWorkspace, schedule_id: Annotated[int, Path(ge=0)]) -> None:
    schedules.remove_schedules(workspace, str(schedule_id))
