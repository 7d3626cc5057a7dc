import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from sqlalchemy import update

from arpent.core.errors import BusyError
from arpent.db.leases import STALE_SECONDS, take_lease
from arpent.db.schema.base import claims


def take(workspace, name="site:1"):
    return take_lease(workspace.database, name, "a.test")


def change_holder(workspace, **values):
    with workspace.database.write() as connection:
        connection.execute(update(claims).values(values))


def test_one_of_many_gets_a_claim_until_it_is_released(workspace):
    def attempt(_):
        with suppress(BusyError):
            return take(workspace)

    with ThreadPoolExecutor(6) as threads:
        (holder,) = filter(None, threads.map(attempt, range(6)))
    take(workspace, "site:2")
    holder.release()
    take(workspace).beat()


def test_a_dead_holder_is_taken_over_at_once_but_only_on_its_own_machine(workspace):
    with subprocess.Popen(["true"]) as ended:
        pass
    take(workspace)
    change_holder(workspace, pid=ended.pid)
    take(workspace)
    change_holder(workspace, pid=ended.pid, machine="elsewhere")
    with pytest.raises(BusyError, match="on elsewhere"):
        take(workspace)


def test_a_clone_with_the_same_host_name_is_another_machine(workspace, monkeypatch, tmp_path):
    with subprocess.Popen(["true"]) as ended:
        pass
    take(workspace)
    change_holder(workspace, pid=ended.pid)
    (tmp_path / "boot").write_text("another")
    monkeypatch.setattr("arpent.db.liveness._BOOT", tmp_path / "boot")
    with pytest.raises(BusyError):
        take(workspace)


def test_a_paused_holder_that_was_replaced_can_neither_write_nor_release(workspace):
    paused = take(workspace)
    change_holder(workspace, beat=claims.c.beat - STALE_SECONDS)
    successor = take(workspace)
    with pytest.raises(BusyError, match="taken over"), paused.write():
        pytest.fail("The transaction was opened")
    paused.release()
    successor.beat()
