"""A list of URLs to check, and what each answered."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

from arpent.core.messages import Message
from arpent.core.options import Option, Options

MAX_LISTED = 200_000
MAX_LISTED_ONLINE = 2000  # through the app, the API or MCP, whose caller waits for the result
CHECK_OPTIONS = ("concurrency", "headers", "user_agent", "crawl_as", "ignore_robots")  # those of an audit that apply


class ListedUrl(NamedTuple):
    """A row of the list, as it was written."""

    url: str
    expected: str = ""


@dataclass(frozen=True, slots=True)
class CheckedUrl:
    """The fields are those of `arpent check --json`."""

    url: str
    first_status: int = 0
    status: int = 0
    final_url: str | None = None
    hops: int = 0
    expected: str | None = None
    indexable: bool = False  # of the page at the end
    ok: bool = False
    reason: str | None = None  # why it is not ok


@dataclass(frozen=True, kw_only=True)
class CheckFilters(Options):
    failed: Annotated[bool, Option(Message("Only those that failed"), "Only the URLs that failed.")] = False
