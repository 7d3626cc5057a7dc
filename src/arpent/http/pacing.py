"""How many requests a host gets at once, and how soon after each other."""

import asyncio
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC
from email.utils import parsedate_to_datetime

from arpent.core import limits

_FIRST_INTERVAL = 0.1
_LONGEST_INTERVAL = 10.0
_RECOVERY = 0.95  # of the interval, after each answer: the rate doubles back in 14 answers
_LONGEST_BACKOFF = 30.0
_FEW_ADDRESSES = 3  # that are always refused say nothing of the host: a search or a login page can have its own limit

_pacers: dict[tuple[asyncio.AbstractEventLoop, str], "Pacer"] = {}


@contextmanager
def pacer_of(host: str) -> Iterator["Pacer"]:
    """The one pacer that all runs of this process share for a host, for as long as one of them holds it."""
    key = asyncio.get_running_loop(), host
    pacer = _pacers.setdefault(key, Pacer())
    pacer.holders += 1
    try:
        yield pacer
    finally:
        pacer.holders -= 1
        if not pacer.holders:
            del _pacers[key]


class Pacer:
    def __init__(self) -> None:
        self.holders = 0
        self.pauses = 0  # since the host last answered
        self._refused: set[str] = set()  # since then too
        self._active = 0
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._turn = asyncio.Lock()
        self._interval = 0.0
        self._last_start = float("-inf")
        self._paused_at = float("-inf")
        self._paused_until = float("-inf")

    @property
    def pause_left(self) -> float:
        return max(0.0, self._paused_until - time.monotonic())

    @property
    def has_queue(self) -> bool:
        return self._turn.locked()

    @property
    def is_exhausted(self) -> bool:
        """Whether pause after pause has brought no answer, for any address. Each that ends gives one more chance."""
        many = len(self._refused) > _FEW_ADDRESSES
        return many and self.pauses >= limits.PAUSES_WITHOUT_AN_ANSWER and self.pause_left > 0

    async def enter(self, concurrency: int, delay: float, max_wait: float) -> float | None:
        """Wait for a turn, and give its time. None if the pacer is exhausted, or paused for over `max_wait`."""
        async with self._turn:
            while True:
                if self.is_exhausted or self.pause_left > max_wait:
                    return None
                wait = max(self._paused_until, self._last_start + max(self._interval, delay)) - time.monotonic()
                if self._active >= concurrency:
                    freed = asyncio.get_running_loop().create_future()
                    self._waiting.append(freed)
                    await freed
                elif wait > 0:
                    await asyncio.sleep(min(wait, 1.0))  # a longer pause may be announced meanwhile
                else:
                    self._active += 1
                    self._last_start = time.monotonic()
                    return self._last_start

    def leave(self) -> None:
        self._active -= 1
        while self._waiting:
            if not (freed := self._waiting.popleft()).done():
                freed.set_result(None)

    def answered(self, started: float) -> None:
        if started > self._paused_at:
            self.pauses = 0
            self._refused.clear()
            self._interval = self._interval * _RECOVERY if self._interval > 0.005 else 0.0

    def throttled(self, url: str, started: float, wait: float | None, *, slow_down: bool) -> None:
        """Starts or prolongs a pause. Requests that were already out when it began count as one refusal."""
        moment = time.monotonic()
        self._refused.add(url)
        if started > self._paused_at:
            self.pauses += 1
            self._paused_at = moment
            if slow_down:
                self._interval = min(max(self._interval * 2, _FIRST_INTERVAL), _LONGEST_INTERVAL)
        if wait is None:
            sharing = len(self._refused) if len(self._refused) <= _FEW_ADDRESSES else 1
            wait = min(0.5 * 2 ** min((self.pauses - 1) // sharing, 10), _LONGEST_BACKOFF)
        self._paused_until = max(self._paused_until, moment + max(wait, _FIRST_INTERVAL))


def retry_after(header: str | None, date: str | None) -> float | None:
    """Seconds to wait. A date is measured against the server's own clock, which may differ from ours."""
    text = (header or "").partition("\n")[0].strip()
    if text.isascii() and text.replace(".", "", 1).isdigit():
        return min(float(text), 1e9)
    until = _timestamp(text)
    return None if until is None else max(0.0, until - (_timestamp(date or "") or time.time()))


def _timestamp(text: str) -> float | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
