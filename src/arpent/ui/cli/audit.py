"""`arpent audit`."""

from pathlib import Path
from typing import Annotated

import typer

from arpent.audits.models.crawls import FailOn
from arpent.audits.options import AuditOptions
from arpent.core.errors import InputError
from arpent.core.files import expanded
from arpent.core.options import FrontEnd
from arpent.jobs.models import Queued
from arpent.ui.cli.jobs import QueueOption, show_queued
from arpent.ui.cli.options import with_flags
from arpent.ui.cli.output import JsonOption, SiteArgument


@with_flags(AuditOptions, AuditOptions.offered(FrontEnd.COMMAND))
def audit(
    site: SiteArgument,
    *,
    options: AuditOptions,
    keywords: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Import this list or export first, and map its keywords.")
    ] = None,
    fail_on: Annotated[
        FailOn | None,
        typer.Option(case_sensitive=False, help="Exit 1 on an issue this severe, or that the previous crawl lacked."),
    ] = None,
    junit: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the gate's result as JUnit XML. Implies --fail-on error.")
    ] = None,
    queue: QueueOption = False,
    as_json: JsonOption = False,
) -> None:
    """Crawl a site, and say what is wrong with its pages."""
    from arpent.audits.actions import audit as auditing
    from arpent.db.workspace import open_workspace
    from arpent.ui.cli.progress import progress_bar
    from arpent.ui.cli.summary import show_summary

    if queue and (fail_on or junit):
        flag = "--fail-on" if fail_on else "--junit"
        raise InputError(f"{flag} needs the audit's result, which --queue does not wait for. Leave one of them out.")
    if junit and not expanded(junit).parent.is_dir():
        raise InputError(f"{junit} cannot be written: its folder does not exist.")
    if queue:
        from arpent.jobs.actions.jobs import queue_audit

        with open_workspace() as workspace:
            with progress_bar() as shown:
                job = queue_audit(workspace, site, options, allow_private=True, keywords=keywords, on_progress=shown)
            show_queued(workspace, Queued([job], []), as_json=as_json)
        return
    with open_workspace() as workspace, progress_bar() as on_progress:
        summary = auditing.audit(workspace, site, options, on_progress, keywords)
        if fail_on or junit:
            from arpent.audits.actions.gate import apply_gate

            summary = apply_gate(workspace, site, summary, fail_on or FailOn.ERROR)
        if junit:
            from arpent.ui.junit import write_junit

            write_junit(workspace, site, summary, expanded(junit))
    show_summary(summary, as_json=as_json)
    raise typer.Exit(0 if summary.ok else 1)
