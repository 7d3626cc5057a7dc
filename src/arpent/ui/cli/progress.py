"""A progress bar on a terminal; elsewhere, only the notices."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from arpent.core.progress import OnProgress, Progress
from arpent.ui.cli.output import remark

if TYPE_CHECKING:
    from rich import progress as bars


@contextmanager
def progress_bar() -> Iterator[OnProgress]:
    said: set[str] = set()

    def say(progress: Progress) -> None:
        if progress.notice and progress.notice not in said:
            said.add(progress.notice)
            remark(progress.notice)

    if not sys.stderr.isatty():
        yield say
        return

    with new_bars() as bar:
        task = bar.add_task("", total=None)

        def show(progress: Progress) -> None:
            say(progress)
            if not progress.notice:
                bar.update(task, description=progress.phase, completed=progress.done, total=progress.total)

        yield show


def new_bars() -> "bars.Progress":
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.SpinnerColumn(),
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeElapsedColumn(),
    )
    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    return bars.Progress(*columns, console=console, transient=True, redirect_stdout=False)
