"""Queue the indexing of documentation or of a site by meaning, which a server leaves to its workers."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from arpent.core.errors import BusyError
from arpent.core.messages import Message, sentences
from arpent.core.progress import OnProgress
from arpent.core.sites import Site
from arpent.db.workspace import Workspace
from arpent.harvests.actions.search import product_keys
from arpent.harvests.models.editions import Edition
from arpent.harvests.store.search_index import Indexing
from arpent.jobs.models import Job, JobKind, JobState, Order
from arpent.jobs.store.jobs import add_jobs, read_jobs
from arpent.keywords.actions.keywords import awaits_meaning

# One job for an organisation, so that a thousand products do not take every worker from the harvests.
_SUBJECT = "documentation"
_PAUSE = timedelta(minutes=15)  # after a job that failed or was cancelled, before a search queues another


def queue_index(workspace: Workspace, product: str | None, edition: Edition) -> Job:
    """Queues the indexing of a product, or of all. Raises `BusyError` if such a job is queued or running."""
    return _queue(workspace, _order(workspace, product_keys(workspace, product, edition)))


def index_by_job(workspace: Workspace, products: Sequence[Indexing], on_progress: OnProgress) -> str:
    """Sees that a job indexes the products that a search found unready, and gives the reason to show meanwhile."""
    return _keep_queued(workspace, _order(workspace, [each.key for each in products]))


def queue_site_index(workspace: Workspace, site: Site) -> Job:
    """Queues the indexing of a site, and the matching of its keywords. Raises `BusyError` as `queue_index` does."""
    return _queue(workspace, _site_order(site))


def match_by_job(workspace: Workspace, site: Site) -> str:
    """Sees that a job matches by meaning the keywords that words alone have matched, and says so if there are any."""
    return _keep_queued(workspace, _site_order(site)) if awaits_meaning(workspace, site.key) else ""


def _keep_queued(workspace: Workspace, order: Order) -> str:
    latest = read_jobs(workspace.database, workspace.organisation, (), order.subject, 10, 0)  # of any kind
    job = next((each for each in latest if each.kind == JobKind.INDEX), None)
    if job and _has_just_stopped(job):
        stopped = Message("Job {id}, which was indexing by meaning, has stopped.", id=str(job.id))
        return sentences(stopped, job.error or "")
    if job is None or not job.state.is_active:
        try:
            job = _queue(workspace, order)
        except BusyError as taken:  # by a search at the same moment
            return taken.message
    return Message("Job {id} is building the index for matching by meaning.", id=str(job.id))


def _order(workspace: Workspace, keys: Sequence[str] | None) -> Order:
    return Order(JobKind.INDEX, _SUBJECT, f"index:{workspace.organisation}", {"products": keys})


def _site_order(site: Site) -> Order:
    return Order(JobKind.INDEX, site.key, f"index:{site.claim}", {"site": site.key})


def _queue(workspace: Workspace, order: Order) -> Job:
    queued = add_jobs(workspace.database, workspace.organisation, [order])
    if not queued.jobs:
        raise BusyError(queued.refusals[0])
    return queued.jobs[0]


def _has_just_stopped(job: Job) -> bool:
    if job.state not in (JobState.FAILED, JobState.CANCELLED) or not job.finished_at:
        return False
    return datetime.now(UTC) - datetime.fromisoformat(job.finished_at) < _PAUSE
