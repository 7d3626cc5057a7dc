"""Numbers as people and tools write them."""

import re
import unicodedata

from arpent.tabular.rows import StoredNumber

_LARGEST = 1e12
_BLANKS = {"", "-", "--", "–", "—", "n/a", "#n/a", "na", "n.d.", "nd", "nc", "null", "none", "nan", "\\n", "?"}
_UNITS = {None: 1, "k": 1000, "m": 1_000_000}
_SPACING = re.compile(r"[\s'’]")
_BELOW = re.compile(r"[<≤]=?\d[\d.,]*[km]?")
_AMOUNT = re.compile(r"[>≥~≈+]?=?([\d.,]+(?:e[+-]?\d+)?)([km])?(?:\+|(?:[-–—à]|to)[\d.,]+[km]?)?")
_GROUPED = re.compile(r"([1-9]\d{0,2}([.,])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](\d+))?")


def read_figure(cell: str, *, whole: bool) -> float | None:
    """None for a blank; ValueError for what is no figure. A range or a bound gives the least that it allows.

    `1,250` and `1.250` are 1250 in a column of `whole` numbers, and 1.25 in a column of positions.
    """
    value = float(cell) if cell.isdecimal() or isinstance(cell, StoredNumber) else _written(cell, whole)
    if value is not None and not 0 <= value <= _LARGEST:
        raise ValueError(cell)
    return value


def _written(cell: str, whole: bool) -> float | None:
    text = _SPACING.sub("", unicodedata.normalize("NFKC", cell)).lower()
    if text in _BLANKS:
        return None
    if _BELOW.fullmatch(text):
        return 0.0
    amount = _AMOUNT.fullmatch(text)
    if amount is None:
        raise ValueError(cell)
    digits, unit = amount.groups()
    grouped = _GROUPED.fullmatch(digits)
    if grouped and ((whole and not unit) or grouped[3]):
        digits = f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"
    return float(digits.replace(",", ".")) * _UNITS[unit]
