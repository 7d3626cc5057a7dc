"""An exception while one page is read costs that page, and no other."""

import asyncio
import logging
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

from arpent.core.errors import ArpentError
from arpent.crawler.parser_process import describe_bug
from arpent.crawler.parsers import ParseFailed
from arpent.harvests.models.findings import Cause, Findings, Obstacle

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_log = logging.getLogger(__name__)


def unreadable(url: str, error: Exception) -> Obstacle:
    """Log the exception, and give it as the page's obstacle. One that is not the page's, such as a full disk, rises."""
    if isinstance(error, ArpentError):
        raise error
    if isinstance(error, ParseFailed):  # which is logged where it happens
        return Obstacle(Cause.UNREADABLE, url, str(error))
    _log.error("%s could not be read", url, exc_info=error)
    return Obstacle(Cause.UNREADABLE, url, describe_bug(error))


async def try_reading(
    findings: Findings, url: str, function: Callable[[*Arguments], T], *arguments: *Arguments
) -> T | None:
    """Call a reader of that page on a thread. If it raises, give None, and leave a doubt among the findings."""
    try:
        return await asyncio.to_thread(lambda: function(*arguments))
    except Exception as error:  # noqa: BLE001
        findings.doubts.append(unreadable(url, error))
        return None
