"""A batch as it runs: a line for each product that ends and, on a terminal, a bar for each that is running."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING

from arpent.core.progress import Progress
from arpent.harvests.models.products import Resolution
from arpent.ui.cli.output import remark
from arpent.ui.cli.progress import new_bars

if TYPE_CHECKING:
    from rich import progress as bars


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
