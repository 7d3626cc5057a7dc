"""The queue, a crawl's progress, and the live log."""

from functools import partial

from fastapi import APIRouter, Response

from arpent.core.paging import Paged
from arpent.harvests.models.views import LogQuery, LogSource
from arpent.jobs.actions.jobs import cancel_job, count_jobs, known_job, list_jobs, live_workers
from arpent.jobs.actions.log import browse_log, log_reasons
from arpent.jobs.models import JobState
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.web.view import CurrentView

router = APIRouter()


@router.get("/jobs")
def queue(view: CurrentView, workspace: CurrentWorkspace) -> Response:
    state, counts = view.choice("state", JobState), count_jobs(workspace)
    states, total = ([state], counts.get(state, 0)) if state else ([], sum(counts.values()))
    window, found = view.paged(lambda at: Paged(list_jobs(workspace, states, limit=at.limit, offset=at.offset), total))
    return view.page(
        "jobs/queue.html",
        "jobs",
        state=state,
        states=list(JobState),
        counts=counts,
        workers=live_workers(workspace),
        found=found,
        window=window,
    )


@router.get("/jobs/{job_id}/progress")
def progress(view: CurrentView, workspace: CurrentWorkspace, job_id: int) -> Response:
    """Only the bar, which the script asks for every second, and at the end the toast."""
    return view.bare("jobs/progress.html", job=known_job(workspace, job_id))


@router.post("/jobs/{job_id}/cancel")
def cancel(view: CurrentView, workspace: CurrentWorkspace, job_id: int) -> Response:
    cancel_job(workspace, job_id)
    return view.redirect(view.back("/jobs"))


@router.get("/log")
def log(view: CurrentView, workspace: CurrentWorkspace) -> Response:
    query = LogQuery(view.choice("source", LogSource), view.param("verdict_reason"), view.param("q"))
    reasons = [(reason, view.words.reason(reason), count) for reason, count in log_reasons(workspace).items()]
    window, found = view.paged(partial(browse_log, workspace, query))
    return view.page("jobs/log.html", "jobs", found=found, reasons=reasons, window=window)
