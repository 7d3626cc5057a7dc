"""Work that waits for a worker: jobs, and the schedules that make them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from arpent.core.messages import Message

MAX_CRASHES = 3


class JobKind(StrEnum):
    AUDIT = "audit"
    RESOLVE = "resolve"
    REFRESH = "refresh"
    INDEX = "index"  # for matching by meaning
    SPEED = "speed"
    SYNC = "sync"  # from Search Console
    RETRY = "retry"  # of a schedule alone, whose jobs are refreshes


class JobState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    CANCELLING = "cancelling"  # its worker has yet to stop it
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"

    @property
    def is_active(self) -> bool:
        return self in (JobState.QUEUED, JobState.RUNNING, JobState.CANCELLING)


@dataclass(frozen=True, slots=True)
class Order:
    """What a job is to do. `request` may hold secrets: it is never shown, and is erased when the job ends."""

    kind: JobKind
    subject: str  # the site or the product, as shown
    claim: str  # what the job holds while it runs; one active job has it
    request: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class JobProgress:
    """What a job's attempts have reported. DBOS stores it, so a new field needs a default."""

    phase: str | None = None
    done: int = 0
    total: int | None = None
    attempts: int = 0
    crashes: int = 0
    worker: str | None = None  # None between attempts
    started_at: str | None = None
    error: str | None = None
    result: Mapping[str, Any] | None = None

    def after_crash(self, cause: str) -> "JobProgress":
        crashes = self.crashes + 1
        if crashes < MAX_CRASHES:
            return replace(self, crashes=crashes, worker=None, error=cause)
        return replace(
            self,
            crashes=crashes,
            error=Message("It crashed {count} times. The last time: {cause}", count=MAX_CRASHES, cause=cause),
        )

    def without_worker(self) -> "JobProgress":
        """Counts the crash of an attempt that never reported its end."""
        return self.after_crash(Message("Its worker, {worker}, died or fell silent.", worker=self.worker))


@dataclass(frozen=True, slots=True)
class Task:
    """A job as its worker reads it."""

    job_id: int
    organisation: int
    order: Order
    created_at: str
    progress: JobProgress


@dataclass(frozen=True, slots=True)
class Job:
    """A job as it is shown. The fields are those of `arpent jobs --json`."""

    id: int
    kind: JobKind
    subject: str
    state: JobState
    phase: str | None
    done: int
    total: int | None
    attempts: int  # times that a worker has started it
    worker: str | None
    schedule_id: int | None
    created_at: str
    started_at: str | None
    finished_at: str | None
    error: str | None  # why it failed, or why its last attempt did
    result: Mapping[str, Any] | None  # the fields of an `AuditSummary` or of a `Resolution`, or an index's `message`


@dataclass(frozen=True, slots=True)
class Queued:
    jobs: list[Job]
    refusals: list[str]  # a sentence for each product that is already queued or running


@dataclass(frozen=True, slots=True)
class Worker:
    name: str
    jobs: int  # at once
    started_at: str


@dataclass(frozen=True, slots=True)
class Schedule:
    """A schedule as it is shown. The fields are those of `arpent schedule list --json`."""

    id: int
    kind: JobKind
    subject: str
    cron: str
    timezone: str
    next_at: str
    last_at: str | None
    options: Mapping[str, Any]  # those of an audit that differ from the default
