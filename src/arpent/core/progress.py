"""How far a run has come, as it tells the person who waits."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Progress:
    phase: str
    done: int = 0
    total: int | None = None
    notice: str = ""  # a sentence for the person who is waiting


OnProgress = Callable[[Progress], None]
