from datetime import UTC, datetime

import pytest

from arpent.core.errors import InputError
from arpent.jobs.cron import next_tick


@pytest.mark.parametrize(
    ("cron", "start", "ticks"),
    [
        ("30 2 * * *", "2026-10-24T12:00Z", ["25 00:30", "26 01:30"]),
        ("0 30 2 * * *", "2026-10-24T12:00Z", ["25 00:30", "26 01:30"]),
        ("30 * * * *", "2026-10-25T00:00Z", ["25 00:30", "25 01:30", "25 02:30"]),
        ("30 2 * * *", "2026-03-28T12:00Z", ["29 01:00", "30 00:30"]),
    ],
)
def test_a_change_of_the_clocks_neither_doubles_nor_drops_a_tick(cron, start, ticks):
    moment = datetime.fromisoformat(start).timestamp()
    for expected in ticks:
        moment = next_tick(cron, "Europe/Paris", moment)
        assert f"{datetime.fromtimestamp(moment, UTC):%d %H:%M}" == expected


def test_a_random_field_is_refused():
    with pytest.raises(InputError, match="not a cron expression"):
        next_tick("R * * * *", "UTC", 0)
