"""When a schedule fires."""

import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from croniter import croniter

from arpent.core.errors import InputError
from arpent.core.messages import Message, sentences

_LENGTH = 200
_RANDOM = re.compile(r"\br\b", re.IGNORECASE)  # croniter draws it again at each tick, so it would fire too often
_FORM = Message(
    "Give five fields in quotes (minute, hour, day, month, weekday), such as '0 3 * * 1' for Mondays at 03:00."
)


def next_tick(cron: str, timezone: str, after: float) -> float:
    """Gives the first tick after a time, in seconds since 1970. A sixth field, for seconds, comes first."""
    try:
        zone = UTC if timezone == "UTC" else ZoneInfo(timezone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(
            Message("{typed} is not a time zone. Give one such as Europe/Paris.", typed=repr(timezone))
        ) from None
    if (
        len(cron) > _LENGTH
        or len(cron.split()) > 6
        or _RANDOM.search(cron)
        or not croniter.is_valid(cron, second_at_beginning=True)
    ):
        raise InputError(sentences(Message("{typed} is not a cron expression.", typed=repr(cron[:_LENGTH])), _FORM))
    try:
        ticks = croniter(cron, datetime.fromtimestamp(after, zone), second_at_beginning=True)
        tick = float(ticks.get_next(float))
        # When clocks go back, an hour comes twice. As in cron, a schedule that names its hours fires in the first.
        while datetime.fromtimestamp(tick, zone).fold and ticks.expanded[1] != ["*"]:
            tick = float(ticks.get_next(float))
        return tick
    except ValueError:
        never = Message("The cron expression {typed} names a day that never comes.", typed=repr(cron))
        raise InputError(sentences(never, _FORM)) from None
