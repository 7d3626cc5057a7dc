"""The periods that an export names, in a column of dates or in the headers of a comparison."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import date
from itertools import pairwise

from arpent.core.errors import InputError
from arpent.core.messages import Message, sentences
from arpent.core.text import tidy_text
from arpent.keywords.models.keywords import Period
from arpent.tabular.rows import Table, filled

# How each month's name starts, in English and French, without accents.
_MONTHS = ("jan", "feb|fev", "mar", "apr|avr", "may|mai", "jun|juin", "jul|juil", "aug|aou", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]*\.?"
_DATE = re.compile(
    r"(?<!\d)(?:(?P<iso>20\d\d(?:[-/.]\d\d?[-/.]\d\d?|[01]\d[0-3]\d))"
    r"|(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?P<year>(?:20)?\d\d)"
    rf"|\b(?P<named>(?:\d\d?(?:er)? {_MONTH}|{_MONTH}(?: \d\d?)?),? 20\d\d))(?!\d)"
)
# The first that fits gives how recent a period is. One of 0 is only there to be compared with.
_RECENCY = (
    (re.compile(r"\b(?:previous|prev|prior|same period|precedente?s?|meme periode|ago)\b"), 0),
    (re.compile(r"\b(?:last year|annee derniere|an dernier)\b"), 1),
    (re.compile(r"\b(?:current|this|latest|actuel(?:le)?|en cours|ce|cette)\b"), 3),
    (re.compile(r"\b(?:last|past|derni(?:er|ere)s?)\b"), 2),
)

_Span = tuple[date, date]


def is_period(label: str) -> bool:
    """Whether the words name a period: `Last 3 months`, `Previous`, or dates."""
    return _recency(label) is not None or _DATE.search(_plain(label)) is not None


def latest_period(labels: Sequence[str], table: str, *, day_first: bool) -> tuple[str, Period] | None:
    """The label of the latest period, and that period. None if all are earlier ones.

    `day_first` says that the file's language writes dates so. Otherwise `3/1/26` is read both ways.
    """
    readings = _readings(labels, day_first=day_first)
    if not readings:
        label = max(labels, key=lambda each: 1 if (recency := _recency(each)) is None else recency)
        return None if _recency(label) == 0 else (label, Period(label))
    # Periods that are compared seldom overlap.
    readings = [spans for spans in readings if all(a[1] < b[0] for a, b in pairwise(sorted(spans)))] or readings
    latest = {max((end, start, label) for label, (start, end) in zip(labels, each, strict=True)) for each in readings}
    end, start, label = latest.pop()
    if any(other != label for *_, other in latest):
        fault = Message(
            "{file} compares periods whose dates can be read day first or month first, so the latest is unclear.",
            file=table,
        )
        raise InputError(sentences(fault, Message("Delete the columns of the earlier period.")))
    return label, Period(label) if latest else Period.between(start, end)


def period_of_days(cells: Collection[str]) -> Period | None:
    """The span of a column of dates. None if they cannot be read, or can be read in two ways."""
    dated = [cell for cell in cells if _DATE.search(_plain(cell))]
    spans = {(min(each)[0], max(end for _, end in each)) for each in _readings(dated, day_first=False) if each}
    return Period.between(*spans.pop()) if len(spans) == 1 else None


def filtered_period(table: Table) -> Period | None:
    """The period in the table of filters that comes with Search Console's export: `Date`, `Last 3 months`."""
    rows = (filled(cells) for separator in table.separators for _, cells in table.top(separator))
    label = next((tidy_text(row[1])[:100] for row in rows if len(row) == 2 and row[0].strip() == "Date"), "")
    return (period_of_days([label]) or Period(label)) if is_period(label) else None


def _readings(labels: Sequence[str], *, day_first: bool) -> list[list[_Span]]:
    """The span of each label, for each order of day and month under which they all make sense."""
    readings = []
    for order in (True,) if day_first else (True, False):
        with suppress(ValueError):
            readings.append([_span(label, day_first=order) for label in labels])
    return readings


def _span(label: str, *, day_first: bool) -> _Span:
    days = [_day(found, day_first=day_first) for found in _DATE.finditer(_plain(label))]
    if not days or days[0] > days[-1]:
        raise ValueError(label)
    return days[0], days[-1]


def _day(found: re.Match[str], *, day_first: bool) -> date:
    if iso := found["iso"]:
        return date.fromisoformat(iso) if iso.isdecimal() else date(*map(int, re.split(r"\D", iso)))
    if named := found["named"]:
        month = next(number for number, name in enumerate(_MONTHS, 1) if re.search(rf"\b(?:{name})", named))
        *day, year = map(int, re.findall(r"\d+", named))
        return date(year, month, day[0] if day else 1)
    first, second = int(found["first"]), int(found["second"])
    month_and_day = (second, first) if day_first or found["mark"] == "." else (first, second)
    return date(2000 + int(found["year"][-2:]), *month_and_day)


def _recency(label: str) -> int | None:
    plain = _plain(label)
    return next((recency for words, recency in _RECENCY if words.search(plain)), None)


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text[:100]).lower().replace("_", " ")
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
