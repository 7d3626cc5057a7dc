"""Work that waits for a worker: jobs, and the schedules that make them."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class JobKind(StrEnum):
    AUDIT = "audit"
    RESOLVE = "resolve"
    REFRESH = "refresh"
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
class Job:
    """The fields are those of `arpent jobs --json`."""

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
    result: Mapping[str, Any] | None  # the fields of an `AuditSummary` or of a `Resolution`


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
    """The fields are those of `arpent schedule list --json`."""

    id: int
    kind: JobKind
    subject: str
    cron: str
    timezone: str
    next_at: str
    last_at: str | None
