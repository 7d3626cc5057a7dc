"""Queue the indexing of documentation by meaning, which a server leaves to its workers."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from arpent.core.errors import BusyError
from arpent.core.messages import Message, sentences
from arpent.core.progress import OnProgress
from arpent.db.workspace import Workspace
from arpent.harvests.actions.search import product_keys
from arpent.harvests.models.editions import Edition
from arpent.harvests.store.search_index import Indexing
from arpent.jobs.models import Job, JobKind, JobState, Order
from arpent.jobs.store.jobs import add_jobs, read_jobs

# One job for an organisation, so that a thousand products do not take every worker from the harvests.
_SUBJECT = "documentation"
_PAUSE = timedelta(minutes=15)  # after a job that failed or was cancelled, before a search queues another


def queue_index(workspace: Workspace, product: str | None, edition: Edition) -> Job:
    """Queues the indexing of a product, or of all. Raises `BusyError` if such a job is queued or running."""
    return _queue(workspace, product_keys(workspace, product, edition))


def index_by_job(workspace: Workspace, products: Sequence[Indexing], on_progress: OnProgress) -> str:
    """Sees that a job indexes the products that a search found unready, and gives the reason to show meanwhile."""
    latest = read_jobs(workspace.database, workspace.organisation, (), _SUBJECT, 10, 0)  # a product may have its name
    job = next((each for each in latest if each.kind == JobKind.INDEX), None)
    if job and _has_just_stopped(job):
        stopped = Message("Job {id}, which was indexing by meaning, has stopped.", id=str(job.id))
        return sentences(stopped, job.error or "")
    if job is None or not job.state.is_active:
        try:
            job = _queue(workspace, [each.key for each in products])
        except BusyError as taken:  # by a search at the same moment
            return taken.message
    return Message("Job {id} is building the index for matching by meaning.", id=str(job.id))


def _queue(workspace: Workspace, keys: Sequence[str] | None) -> Job:
    order = Order(JobKind.INDEX, _SUBJECT, f"index:{workspace.organisation}", {"products": keys})
    queued = add_jobs(workspace.database, workspace.organisation, [order])
    if not queued.jobs:
        raise BusyError(queued.refusals[0])
    return queued.jobs[0]


def _has_just_stopped(job: Job) -> bool:
    if job.state not in (JobState.FAILED, JobState.CANCELLED) or not job.finished_at:
        return False
    return datetime.now(UTC) - datetime.fromisoformat(job.finished_at) < _PAUSE
