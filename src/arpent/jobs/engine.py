"""DBOS, which shares jobs out among workers and holds each to its limit. No other module imports it.

Commands write jobs to arpent's own table, since they must not pay for this import. Workers offer the oldest to
DBOS by their ids, so it holds no secret, and losing its tables loses no job.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta

from dbos import DBOS, DBOSPortableJSONSerializer, SetEnqueueOptions, error
from sqlalchemy.exc import SQLAlchemyError

from arpent.core.errors import StorageError
from arpent.core.text import one_line
from arpent.db.database import Database
from arpent.jobs.models import Worker

_VERSION = "1"  # by default a hash of the source, which would strand jobs at each upgrade
_POLL_SECONDS = 0.1
_KEPT = timedelta(minutes=10)
_ENDED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]


class Engine:
    """One for each process."""

    def __init__(self, database: Database, worker: Worker, perform: Callable[[int], None]) -> None:
        self._database, self._worker = database, worker
        # DBOS stores a queue's limit for all who listen to it, so there is a queue for each size of worker.
        self._queue = f"jobs-{worker.jobs}"

        @DBOS.workflow(name="job")
        def job(job_id: int) -> None:
            perform(job_id)

        self._workflow = job

    def start(self) -> None:
        logging.getLogger("dbos").addHandler(logging.NullHandler())  # the worker reports each fault once, in words
        with self._reported():
            DBOS(
                config={
                    "name": "arpent",
                    "system_database_url": self._database.queue_url,
                    "application_version": _VERSION,
                    "executor_id": self._worker.name,
                    "serializer": DBOSPortableJSONSerializer(),
                    "sys_db_pool_size": 4,
                    "use_listen_notify": False,
                    "log_level": "CRITICAL",
                }
            )
            DBOS.listen_queues([self._queue])
            DBOS.launch()
            DBOS.register_queue(self._queue, worker_concurrency=self._worker.jobs, polling_interval_sec=_POLL_SECONDS)

    def stop(self) -> None:
        DBOS.destroy(destroy_registry=True)

    def offer(self, job_ids: Sequence[int]) -> None:
        if not job_ids:
            return
        with self._reported():
            active = DBOS.list_queued_workflows(queue_name=self._queue, load_input=False, load_output=False)
            offered = {workflow.deduplication_id for workflow in active}
            for job_id in job_ids:
                if str(job_id) not in offered:
                    with suppress(error.DBOSQueueDeduplicatedError), SetEnqueueOptions(deduplication_id=str(job_id)):
                        DBOS.enqueue_workflow(self._queue, self._workflow, job_id)

    def holders(self) -> set[str]:
        """The workers that have taken a job's id from the queue, and have not finished with it."""
        with self._reported():
            taken = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
        return {workflow.executor_id for workflow in taken if workflow.executor_id}

    def recover(self, worker: str) -> None:
        with self._reported():
            DBOS.recover_workflows([worker])

    def tidy(self) -> None:
        before = (datetime.now(UTC) - _KEPT).isoformat()
        with self._reported():
            ended = DBOS.list_workflows(
                status=_ENDED, completed_before=before, limit=5000, load_input=False, load_output=False
            )
            if ended:
                DBOS.delete_workflows([workflow.workflow_id for workflow in ended])

    @contextmanager
    def _reported(self) -> Iterator[None]:
        try:
            yield
        except (SQLAlchemyError, error.DBOSException) as fault:
            cause = one_line(str(getattr(fault, "orig", fault)).strip().partition("\n")[0]).rstrip(".")
            raise StorageError(
                f"The queue cannot be used: {cause}. Check {self._database.setting} and what it names."
            ) from fault
