"""Queue, list and cancel jobs, and run a worker. Listing them does not import DBOS.

`allow_private` says whether the host that was typed may be a private address. It is true for someone at this
machine's command line, and must be false for a request that came over the network.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path

from arpent.alerts.models import Translate
from arpent.audits.options import AuditOptions
from arpent.core import limits
from arpent.core.errors import BusyError, InputError, NotFoundError, check_between
from arpent.core.files import expanded
from arpent.core.messages import CommandHint, Flag, Message, sentences
from arpent.core.progress import OnProgress
from arpent.core.sites import Site
from arpent.db.workspace import Workspace
from arpent.harvests.models.products import Target
from arpent.harvests.options import ResolveOptions
from arpent.harvests.store.products import product_claim
from arpent.jobs.models import Job, JobKind, JobState, Order, Queued, Worker
from arpent.jobs.store import jobs as stored
from arpent.jobs.store.workers import read_workers


def audit_order(site: Site, typed: str, options: AuditOptions) -> Order:
    return Order(JobKind.AUDIT, site.key, site.claim, {"site": typed, "options": options.to_dict()})


def resolve_order(organisation: int, target: Target, options: ResolveOptions) -> Order:
    request = {"target": asdict(target), "options": options.to_dict()}
    kind = JobKind.REFRESH if options.refresh else JobKind.RESOLVE
    return Order(kind, target.product, product_claim(organisation, target.key), request)


def queue_audit(
    workspace: Workspace,
    site: str,
    options: AuditOptions,
    *,
    allow_private: bool,
    keywords: Path | None = None,
    on_progress: OnProgress = lambda progress: None,
) -> Job:
    """Queues an audit, or raises `BusyError`. `keywords` is imported now, since a worker has not the file."""
    from arpent.audits.actions.audit import prepare_audit

    known, _ = prepare_audit(workspace, site, options, on_progress, keywords)
    order = audit_order(known, site, replace(options, allow_private=allow_private))
    queued = stored.add_jobs(workspace.database, workspace.organisation, [order])
    if not queued.jobs:
        raise BusyError(queued.refusals[0])
    return queued.jobs[0]


def queue_resolve(
    workspace: Workspace, vendors: Iterable[tuple[str, str | None]], options: ResolveOptions, *, allow_private: bool
) -> Queued:
    """Queues a job for each product, or raises `BusyError` if all are taken. With no `out`, no folder is written."""
    from arpent.harvests.actions.resolve import checked_targets
    from arpent.harvests.vendor.identity import register

    products = register(workspace.database, workspace.organisation, checked_targets(vendors, options), options)
    return queue_products(workspace, products, options, allow_private=allow_private)


def queue_products(
    workspace: Workspace, targets: Sequence[Target], options: ResolveOptions, *, allow_private: bool
) -> Queued:
    options = replace(options, out=options.out and expanded(options.out).absolute(), allow_private=allow_private)
    cap = workspace.settings.batch_tokens if options.batch_tokens is None else options.batch_tokens
    if cap is not None:  # jobs run apart, so each gets its share
        options = replace(options, batch_tokens=cap // len(targets))
    orders = [resolve_order(workspace.organisation, target, options) for target in targets]
    queued = stored.add_jobs(workspace.database, workspace.organisation, orders)
    if not queued.jobs:
        others = Message("The other {count} are taken too.", count=len(orders) - 1) if len(orders) > 1 else ""
        raise BusyError(sentences(queued.refusals[0], others))
    return queued


def list_jobs(
    workspace: Workspace,
    states: Sequence[JobState] = (),
    subject: str | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> list[Job]:
    """Lists jobs, newest first. `subject` is a site's key or a product's name."""
    return stored.read_jobs(workspace.database, workspace.organisation, states, subject, limit, offset)


def count_jobs(workspace: Workspace) -> dict[JobState, int]:
    return stored.count_by_state(workspace.database, workspace.organisation)


def known_job(workspace: Workspace, job_id: int) -> Job:
    job = stored.find_job(workspace.database, workspace.organisation, job_id)
    if job is None:
        missing = Message("There is no job {id}.", id=str(job_id))
        raise NotFoundError(sentences(missing, CommandHint("`arpent jobs` lists them.")))
    return job


def cancel_job(workspace: Workspace, job_id: int) -> Job:
    """Cancels a job, and keeps what it has stored. A running job is `cancelling` for about a second."""
    job = known_job(workspace, job_id)
    if job.state in (JobState.DONE, JobState.FAILED):
        state = Message("done") if job.state == JobState.DONE else Message("failed")
        raise InputError(
            Message("Job {id} has already ended ({state}), so there is nothing to cancel.", id=str(job_id), state=state)
        )
    stored.cancel(workspace.database, job_id)
    return known_job(workspace, job_id)


def live_workers(workspace: Workspace) -> list[Worker]:
    """Lists the workers that are alive. They serve every organisation."""
    return read_workers(workspace.database)


@contextmanager
def run_worker(
    workspace: Workspace,
    jobs: int = limits.DEFAULT_JOBS,
    on_event: Callable[[str], None] = lambda sentence: None,
    translate: Translate = lambda text, lang: text,
) -> Iterator[Worker]:
    """Work on threads until the block ends, then hand back the running jobs. A process has at most one worker.

    Entering and leaving block for a second or more, so an event loop must do both on a thread.
    """
    check_between(Flag("jobs"), jobs, 1, limits.MAX_JOBS)
    from arpent.jobs.worker import working

    with working(workspace.database, workspace.settings, jobs, on_event, translate) as worker:
        yield worker
