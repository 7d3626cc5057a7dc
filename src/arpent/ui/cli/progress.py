"""Progress bars on a terminal, for an audit and for a batch of products. Elsewhere, only the notices."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from arpent.core.progress import OnProgress, Progress
from arpent.harvests.models.products import Resolution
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


class BatchDisplay(ExitStack):
    def __init__(self, show: Callable[[Resolution], None]) -> None:
        super().__init__()
        self._show = show
        self._bars: bars.Progress | None = None
        self._tasks: dict[str | None, bars.TaskID] = {}

    def start(self, products: int) -> None:
        if sys.stderr.isatty():
            self._bars = self.enter_context(new_bars())
            self._tasks[None] = self._bars.add_task("products", total=products, visible=products > 1)

    def progress(self, product: str, progress: Progress) -> None:
        if progress.notice:
            remark(progress.notice)
        elif self._bars is not None:
            if product not in self._tasks:
                self._tasks[product] = self._bars.add_task("", total=None)
            done = progress.done if progress.total is not None else None
            label = f"{product[:40]}: {progress.phase}"
            self._bars.update(self._tasks[product], description=label, completed=done, total=progress.total)

    def result(self, result: Resolution) -> None:
        if self._bars is None:
            self._show(result)
            return
        if result.product in self._tasks:
            self._bars.remove_task(self._tasks.pop(result.product))
        self._bars.advance(self._tasks[None])
        # Results go to standard output, which the bars would draw over.
        self._bars.stop()
        self._show(result)
        self._bars.start()
