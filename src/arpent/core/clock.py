"""The present time, as it is stored."""

from datetime import UTC, datetime, timedelta


def now() -> str:
    return in_days(0)


def in_days(days: int) -> str:
    return (datetime.now(UTC) + timedelta(days)).isoformat(timespec="milliseconds").replace("+00:00", "Z")
