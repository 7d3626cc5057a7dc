"""Finds tables in a PDF by the way in which their cells line up."""

from collections.abc import Sequence
from itertools import pairwise

from arpent.harvests.convert.pdf.lines import Line, line_of

Cell = list[Line]

_GAP = 0.95  # between two cells, in ems; the spaces of justified text stay below it
_NARROW_GAP = 0.5  # which counts only where the other rows agree
_HEADER_WORDS = 8
_ROW_DISTANCE = 3.2


def _pieces(line: Line, gap: float, edges: Sequence[float] = ()) -> list[Line]:
    """Splits a line where it has a wide gap, or where a word starts at a column's edge.

    A list's mark stays with its item.
    """
    starts = [
        index
        for index, (before, word) in enumerate(pairwise(line.words), 1)
        if word.left - before.right > gap * line.size or any(abs(word.left - edge) < 0.1 for edge in edges)
        if index > 1 or any(map(str.isalnum, before.text))
    ]
    if not starts:
        return [line]
    return [line_of(line.page, line.words[start:end]) for start, end in pairwise([0, *starts, len(line.words)])]


def table_at(lines: Sequence[Line], start: int) -> tuple[list[list[Cell]], int] | None:
    """Gives the rows of the table that starts at that line, and the place of the first line after it."""
    line = lines[start]
    if line.is_code:
        return None
    gaps = (_NARROW_GAP, _GAP) if len(line.words) <= _HEADER_WORDS and line.is_bold else (_GAP,)
    return next(filter(None, (_table_under(_pieces(line, gap), lines, start) for gap in gaps)), None)


def _table_under(first: list[Line], lines: Sequence[Line], start: int) -> tuple[list[list[Cell]], int] | None:
    if len(first) < 2:
        return None
    columns = [(piece.left, piece.right) for piece in first]
    rows: list[list[Cell]] = [[[piece] for piece in first]]
    last, end, whole = len(first) - 1, start + 1, (1, start + 1)
    foot, edges = lines[start].baseline, [piece.left for piece in first]
    while end < len(lines):
        line, before = lines[end], lines[end - 1]
        pieces = [
            each
            for piece in _pieces(line, _GAP)
            for each in (_pieces(piece, _NARROW_GAP, edges) if _column_of(piece, columns) < 0 else [piece])
        ]
        places = [_column_of(piece, columns) for piece in pieces]
        is_far = line.page == before.page and foot - line.baseline > _ROW_DISTANCE * line.size
        is_caption = len(pieces) == 1 and places[0] > 0 and foot - line.baseline > 1.8 * line.size
        if is_far or is_caption or min(places) < 0 or abs(line.size - lines[start].size) > line.size / 3:
            break
        # A file draws each cell whole, or each line across the row. In both, a row starts in the first column.
        is_wrapped = last == 0 and 0 <= before.baseline - line.baseline < 1.35 * line.size
        if places[0] == 0 and not is_wrapped:
            rows.append([[] for _ in columns])
        for piece, place in zip(pieces, places, strict=True):
            rows[-1][place].append(piece)
            columns[place] = min(columns[place][0], piece.left), max(columns[place][1], piece.right)
        foot = min(foot, line.baseline) if line.page == before.page else line.baseline
        last, end = places[-1], end + 1
        if sum(map(bool, rows[-1])) > 1:
            whole = len(rows), end
    rows = rows[: whole[0]]
    full = sum(sum(map(bool, row)) > 1 for row in rows)
    return (rows, whole[1]) if full >= (2 if len(columns) > 2 else 3) else None


def _column_of(piece: Line, columns: list[tuple[float, float]]) -> int:
    """Gives the one column that the piece lies in, or -1 if it runs across several."""
    overlapped = [index for index, (left, right) in enumerate(columns) if piece.left < right and left < piece.right]
    if overlapped:
        return overlapped[0] if len(overlapped) == 1 else -1
    return min(
        range(len(columns)), key=lambda at: min(abs(columns[at][0] - piece.right), abs(piece.left - columns[at][1]))
    )
