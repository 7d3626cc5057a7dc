"""`arpent docs refresh`."""

from pathlib import Path
from typing import Annotated

import typer

from arpent.core import limits
from arpent.core.limits import DEFAULT_JOBS
from arpent.ui.cli.docs import watch
from arpent.ui.cli.docs_options import FreshOption, JsonLinesOption, LlmsFullOption, NoAgentOption
from arpent.ui.cli.jobs import QueueOption, show_queued


def refresh(
    products: Annotated[list[str] | None, typer.Argument(metavar="PRODUCT...", help="Default: all.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Default: where each was harvested to.")] = None,
    no_agent: NoAgentOption = False,
    jobs: Annotated[
        int, typer.Option(metavar="N", min=1, max=limits.MAX_JOBS, help="Products at once.")
    ] = DEFAULT_JOBS,
    fresh: FreshOption = False,
    llms_full: LlmsFullOption = False,
    queue: QueueOption = False,
    as_json: JsonLinesOption = False,
) -> None:
    """Fetch what has changed in harvested documentation, and list the pages added, changed and removed."""
    from arpent.db.workspace import open_workspace
    from arpent.harvests.actions import refresh as actions
    from arpent.harvests.models.products import ResolveOptions

    names = products or ()
    options = ResolveOptions(out, agent=not no_agent, jobs=jobs, fresh=fresh, llms_full=llms_full)
    with open_workspace() as workspace:
        if queue:
            from arpent.jobs.actions.refreshes import queue_refresh

            queued = queue_refresh(workspace, names, options, allow_private=True)
            show_queued(workspace, queued, as_json=as_json)
            raise typer.Exit(1 if queued.refusals else 0)
        results = watch(
            lambda shown: actions.refresh(workspace, names, options, shown.start, shown.progress, shown.result), as_json
        )
    raise typer.Exit(0 if all(result.verdict.is_success for result in results) else 1)
