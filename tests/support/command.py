"""Runs the `arpent` command: in this process, which is quick, or in one of its own."""

import json
import signal
import subprocess
import sys
from dataclasses import dataclass

from arpent.ui.cli.main import main


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def json_lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


class Command:
    def __init__(self, capsys, monkeypatch):
        self._capsys, self._monkeypatch = capsys, monkeypatch
        monkeypatch.setenv("ARPENT_DEBUG", "1")  # so that a bug fails the test with its traceback

    def __call__(self, *arguments):
        self._monkeypatch.setattr(sys, "argv", ["arpent", *map(str, arguments)])
        handler = signal.getsignal(signal.SIGTERM)
        try:
            main()
            code = 0
        except SystemExit as ending:
            code = ending.code or 0
        finally:
            signal.signal(signal.SIGTERM, handler)
        return Result(code, *self._capsys.readouterr())

    def start(self, *arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([sys.executable, "-m", "arpent", *map(str, arguments)], **pipes | options)

    def process(self, *arguments, **options):
        with self.start(*arguments, **options) as running:
            out, err = running.communicate(timeout=120)
        return Result(running.returncode, out, err)
