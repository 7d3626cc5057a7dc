"""What every format is given."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

Cell = str | int | float | bool | None

SHEET_ROWS = 1_048_575  # Excel's limit, less the header


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    columns: Sequence[str]
    rows: Iterable[Sequence[Cell]]  # consumed once, as it is written


def as_cell(value: object) -> Cell:
    """Puts a list or a mapping in one cell."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return " | ".join(f"{name}: {as_cell(each)}" for name, each in value.items())
    return " | ".join(str(as_cell(each)) for each in value) if isinstance(value, Iterable) else str(value)
