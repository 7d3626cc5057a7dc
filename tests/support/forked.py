"""The command in a real process, forked from one that has done the imports, which are most of a start."""

import multiprocessing
import os
import sys

from arpent.ui.cli.main import main

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        *(f"arpent.{name}" for name in ("audits.actions.audit", "harvests.actions.resolve", "jobs.actions.jobs")),
        *("arpent.ui.cli.main", "arpent.audits.crawl.run", "arpent.harvests.run.batch", "arpent.jobs.worker"),
        *("psycopg", "sqlalchemy.dialects.postgresql", "sqlalchemy.dialects.sqlite"),
    ]
)


class Forked:
    """Like a `Popen`, with both outputs in `log`."""

    def __init__(self, arguments, environment, log):
        self.log = log
        log.touch()
        self._process = _FORKS.Process(target=_run, args=(list(map(str, arguments)), environment, log))
        self._process.start()
        self.pid, self.kill, self.terminate = self._process.pid, self._process.kill, self._process.terminate

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def wait(self, seconds=90):
        self._process.join(seconds)
        assert self.returncode is not None, f"It has not ended, and said: {self.log.read_text()}"
        return self.returncode

    def send_signal(self, number):
        os.kill(self.pid, number)


def _run(arguments, environment, log):
    os.environ.clear()
    os.environ.update(environment)
    with log.open("a") as file:
        for output in (1, 2):
            os.dup2(file.fileno(), output)
    sys.argv = ["arpent", *arguments]
    main()
