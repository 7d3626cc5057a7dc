import threading

from support.jobs import ended

from arpent.core.clock import now
from arpent.db.workspace import open_workspace
from arpent.jobs import worker
from arpent.jobs.actions.jobs import run_worker
from arpent.jobs.engine import Engine
from arpent.jobs.models import Worker


def test_neither_an_unknown_holder_nor_a_bug_holds_up_the_queue(arpent, site, monkeypatch, request):
    """A database that was restored or made anew knows nothing of the workers that the queue remembers."""
    job = arpent("audit", site.page("/"), "--queue", "--json").json["id"]
    taken, over, said = threading.Event(), threading.Event(), []
    request.addfinalizer(over.set)
    with open_workspace() as workspace:
        lost = Engine(workspace.database, Worker("lost", 2, now()), lambda job_id: (taken.set(), over.wait()))
        lost.start()
        lost.offer([job])
        assert taken.wait(90)
        lost.stop()
        real, faults = worker.waiting_jobs, iter(range(3))
        monkeypatch.setattr(
            worker, "waiting_jobs", lambda *given: real(*given) if next(faults, None) is None else 1 / 0
        )

        with run_worker(workspace, 2, said.append):
            assert ended(arpent, job)["state"] == "done"

    assert sum("ZeroDivisionError" in sentence for sentence in said) == 1
