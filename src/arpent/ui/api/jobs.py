"""The queue, and the log."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Query

from arpent.harvests.models.views import LogEntry, LogQuery
from arpent.jobs.actions import jobs
from arpent.jobs.actions.log import browse_log, log_reasons
from arpent.jobs.models import Job, JobState
from arpent.ui.api.parameters import Stretch
from arpent.ui.server.caller import CurrentWorkspace

router = APIRouter(tags=["Jobs"])


@dataclass(frozen=True, slots=True)
class JobList:
    """`states` counts all the organisation's jobs. With no `workers`, they wait."""

    items: list[Job]
    total: int
    states: Mapping[JobState, int]
    workers: int


@dataclass(frozen=True, slots=True)
class Log:
    """`reasons` counts all the organisation's entries."""

    items: list[LogEntry]
    total: int
    reasons: Mapping[str, int]


@router.get("/jobs")
def list_jobs(
    workspace: CurrentWorkspace, window: Stretch, state: Annotated[list[JobState] | None, Query()] = None
) -> JobList:
    """Newest first. `state` can be repeated."""
    counts = jobs.count_jobs(workspace)
    items = jobs.list_jobs(workspace, state or (), None, window.limit, window.offset)
    total = sum(count for each, count in counts.items() if not state or each in state)
    return JobList(items, total, counts, len(jobs.live_workers(workspace)))


@router.get("/jobs/{job_id}")
def get_job(workspace: CurrentWorkspace, job_id: int) -> Job:
    return jobs.known_job(workspace, job_id)


@router.post("/jobs/{job_id}/cancel")
def cancel_job(workspace: CurrentWorkspace, job_id: int) -> Job:
    """A running job is `cancelling` for about a second. What it has stored is kept."""
    return jobs.cancel_job(workspace, job_id)


@router.get("/logs")
def list_log(workspace: CurrentWorkspace, query: Annotated[LogQuery, Depends()], window: Stretch) -> Log:
    """Newest first. `reason` is a `verdict_reason`, a verdict or a job's state; `search` looks in the subject."""
    found = browse_log(workspace, query, window)
    return Log(found.items, found.total, log_reasons(workspace))
