"""Aligned columns for a terminal. Rich's own tables take seconds for a few thousand rows."""

import textwrap
from collections.abc import Iterator
from itertools import chain, islice

from rich.cells import cell_len, set_cell_size

from arpent.core.text import one_line
from arpent.tabular.export.tables import Cell, Table

_SAMPLE = 1000
_NARROWEST = 16
_WIDEST = 80
_GAP = "  "


def text_lines(table: Table, screen: int | None) -> Iterator[str]:
    """On a screen, long cells are cut to fit it, except the last, which wraps. In a pipe nothing is cut."""
    rows = iter(table.rows)
    sample = list(islice(rows, _SAMPLE))
    cells = list(zip(table.columns, *sample, strict=True))
    numeric = [any(type(cell) in (int, float) for cell in column) for column in cells]
    widths = [min(max(cell_len(_text(cell)) for cell in column), _WIDEST) for column in cells]
    while screen and sum(widths) + len(_GAP) * (len(widths) - 1) > screen and max(widths) > _NARROWEST:
        widths[widths.index(max(widths))] -= 1
    for row in chain([table.columns], sample, rows):
        texts = [_text(cell) for cell in row]
        fitted = [_fit(*column, cut=bool(screen)) for column in zip(texts, widths, numeric, strict=True)]
        if numeric[-1]:
            yield _GAP.join(fitted).rstrip() + "\n"
            continue
        start = "".join(text + _GAP for text in fitted[:-1])
        for part in _wrap(texts[-1], max(screen - cell_len(start), _NARROWEST)) if screen else texts[-1:]:
            yield (start + part).rstrip() + "\n"
            start = " " * cell_len(start)


def _text(cell: Cell) -> str:
    match cell:
        case None:
            return ""
        case bool():
            return "yes" if cell else "no"
        case int():
            return f"{cell:,}"
        case float():
            return f"{cell:,.1f}"
    return one_line(cell)


def _fit(text: str, width: int, numeric: bool, *, cut: bool) -> str:
    length = cell_len(text)
    if length > width and cut and not numeric:
        return set_cell_size(text, width - 1) + "…"
    padding = " " * (width - length)
    return padding + text if numeric else text + padding


def _wrap(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False) or [""]
