"""Equal spans of stored days, so that two sums of clicks can be compared."""

from collections.abc import Container
from datetime import date, datetime, timedelta
from itertools import takewhile

from arpent.search_console.models import ClickSpans, Span

LONGEST = 28

_DAY = timedelta(days=1)
# Google counts its days in Pacific time, which is one of these behind UTC.
_WINTER, _SUMMER = timedelta(hours=8), timedelta(hours=7)


def around_change(stored: Container[date], earliest: str, latest: str) -> ClickSpans:
    """Gives the days before and after a change that took place between two moments in UTC.

    The days between the two belong to neither span, since the page may have been in either state.
    """
    eve = (datetime.fromisoformat(earliest) - _WINTER).date() - _DAY
    morrow = (datetime.fromisoformat(latest) - _SUMMER).date() + _DAY
    before, after = _run(stored, eve, -_DAY, LONGEST), _run(stored, morrow, _DAY, LONGEST)
    length = _whole_weeks(min(before, after) or max(before, after))
    reach = (length - 1) * _DAY
    return ClickSpans(Span(eve - reach, eve) if before else None, Span(morrow, morrow + reach) if after else None)


def latest_two(stored: Container[date], last: date) -> tuple[Span, Span] | None:
    """Gives the weeks that end on `last`, after as many weeks before them. None if two weeks are not stored."""
    length = _run(stored, last, -_DAY, 2 * LONGEST) // 14 * 7
    middle = last - length * _DAY
    return (Span(middle - (length - 1) * _DAY, middle), Span(middle + _DAY, last)) if length else None


def _run(stored: Container[date], start: date, step: timedelta, most: int) -> int:
    """Counts the days in a row that are stored."""
    return len(list(takewhile(stored.__contains__, (start + step * each for each in range(most)))))


def _whole_weeks(days: int) -> int:
    """Rounds down to weeks where there is one, since weekdays and weekends differ."""
    return days // 7 * 7 or days
