"""`arpent jobs` and `arpent worker`."""

import time
from contextlib import suppress
from dataclasses import fields
from typing import TYPE_CHECKING, Annotated

import typer

from arpent.core.clock import now
from arpent.core.limits import DEFAULT_JOBS
from arpent.core.text import counted
from arpent.jobs.models import Job, JobKind, JobState, Queued
from arpent.tabular.export.json import to_json
from arpent.tabular.export.tables import Table
from arpent.ui.cli.output import Format, FormatOption, JsonOption, Listing, OutputOption, emit, remark

if TYPE_CHECKING:
    from arpent.db.workspace import Workspace

QueueOption = Annotated[bool, typer.Option("--queue", help="Leave it to a worker, and return at once.")]
_StateOption = Annotated[list[JobState] | None, typer.Option(case_sensitive=False, help="Can be repeated.")]
_CANCEL_SECONDS = 5
_COLUMNS = [field.name for field in fields(Job) if field.name != "result"]

app = typer.Typer()


@app.callback(invoke_without_command=True)
def jobs(
    context: typer.Context,
    state: _StateOption = None,
    format: FormatOption = None,
    output: OutputOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the jobs, or cancel one."""
    if not context.invoked_subcommand:
        list_(state, format, output, as_json)


@app.command("list")
def list_(
    state: _StateOption = None, format: FormatOption = None, output: OutputOption = None, as_json: JsonOption = False
) -> None:
    """List the jobs, newest first."""
    from arpent.db.workspace import open_workspace
    from arpent.jobs.actions.jobs import list_jobs

    with open_workspace() as workspace:
        found = list_jobs(workspace, state or ())
        rows = ([*(getattr(job, name) for name in _COLUMNS), _outcome(job)] for job in found)
        shown = (
            (job.id, job.kind, job.subject, job.state, job.phase, job.done, job.total, _outcome(job)) for job in found
        )
        listing = Listing(
            records=lambda: found,
            table=lambda: Table("Jobs", [*_COLUMNS, "outcome"], rows),
            screen=lambda: Table(
                "Jobs", ["Id", "Kind", "Subject", "State", "Phase", "Done", "Total", "Outcome"], shown
            ),
            when_empty="No job matches." if state else "No job yet. Start with: arpent audit example.com --queue",
        )
        emit(listing, Format.JSON if as_json else format, output)
        if any(job.state.is_active for job in found):
            warn_if_no_worker(workspace)


@app.command()
def cancel(job_id: Annotated[int, typer.Argument(metavar="ID")]) -> None:
    """Stop a job. What it has stored is kept."""
    from arpent.db.workspace import open_workspace
    from arpent.jobs.actions.jobs import cancel_job, known_job

    with open_workspace() as workspace:
        job, deadline = cancel_job(workspace, job_id), time.monotonic() + _CANCEL_SECONDS
        while job.state.is_active and time.monotonic() < deadline:
            time.sleep(0.1)
            job = known_job(workspace, job_id)
    typer.echo(f"Job {job.id} is {'being stopped by its worker' if job.state.is_active else job.state}.")


def worker(jobs: Annotated[int, typer.Option(metavar="N", help="Jobs at once.")] = DEFAULT_JOBS) -> None:
    """Run queued and scheduled jobs until stopped."""
    from arpent.db.workspace import open_workspace
    from arpent.jobs.actions.jobs import run_worker
    from arpent.ui.advice import translate

    with (
        open_workspace() as workspace,
        run_worker(workspace, jobs, say, translate) as started,
        suppress(KeyboardInterrupt),
    ):
        say(f"Worker {started.name} is ready, for {counted(jobs, 'job')} at once. Ctrl-C stops it.")
        while True:
            time.sleep(0.2)  # a longer sleep would miss a signal that reaches another thread
    say("Stopped. Unfinished jobs are back in the queue.")


def say(sentence: str) -> None:
    with suppress(OSError):  # a log that cannot be written must not stop the work
        remark(f"{now()} {sentence}")


def show_queued(workspace: "Workspace", queued: Queued, *, as_json: bool) -> None:
    for job in queued.jobs:
        typer.echo(to_json(job) if as_json else f"Queued job {job.id}: {job.kind} {job.subject}")
    for refusal in queued.refusals:
        remark(f"Not queued: {refusal}")
    warn_if_no_worker(workspace)


def warn_if_no_worker(workspace: "Workspace") -> None:
    from arpent.jobs.actions.jobs import live_workers

    if not live_workers(workspace):
        remark("No worker is running, so jobs wait. Start one with: arpent worker")


def _outcome(job: Job) -> str | None:
    if job.error or job.result is None:
        return job.error
    if job.kind in (JobKind.INDEX, JobKind.SPEED, JobKind.SYNC):
        return str(job.result["message"])
    pages = counted(job.result["pages"], "page")
    if job.kind == JobKind.AUDIT:
        return f"{pages}, {job.result['errors']:,} failing"
    return f"{job.result['verdict']}, {pages}"
