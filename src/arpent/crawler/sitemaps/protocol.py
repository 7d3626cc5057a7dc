"""What the sitemap protocol asks of a file and of its dates."""

import re
from datetime import date

MOST_URLS = 50_000

_W3C_DATETIME = re.compile(
    r"(\d{4})(?:-(\d\d)(?:-(\d\d)(?:T(?:[01]\d|2[0-4]):[0-5]\d(?::[0-6]\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d))?)?)?",
    re.ASCII,
)


def lastmod_day(text: str) -> date | None:
    """None unless it is a W3C datetime, in which a time needs its zone."""
    parts = _W3C_DATETIME.fullmatch(text)
    try:
        return date(int(parts[1]), int(parts[2] or 1), int(parts[3] or 1)) if parts else None
    except ValueError:
        return None
