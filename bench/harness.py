"""What the benchmarks share: real manuals behind nginx, the peers' environment, and a whole process measured."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

HERE = Path(__file__).resolve().parent
ARPENT = (sys.executable, "-m", "arpent")
MANUALS = {
    "python": Path("/usr/share/doc/python3-doc/html"),
    "django": Path("/usr/share/doc/python-django-doc/html"),
    "postgresql": next(Path("/usr/share/doc").glob("postgresql-doc-*/html"), Path("/usr/share/doc/postgresql-doc")),
}
PEERS = ("crawlberg", "scrapy", "uvloop")


@dataclass(frozen=True)
class Measure:
    seconds: float
    cpu_seconds: float
    mebibytes: float  # the peak of the resident memory of all its processes together
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:6.1f} s  {self.cpu_seconds:6.1f} s of CPU  {self.mebibytes:4.0f} MiB"


def measure(command: Sequence[object], home: Path | None = None) -> Measure:
    """From its start to its exit. Unless a data folder is given, arpent has an empty one."""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile("w+") as output:
        environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        environment = {name: value for name, value in environment.items() if not name.startswith("ARPENT_")}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program is compiled, as the peers are
        environment["ARPENT_HOME"] = str(home or scratch)
        before, started, peak = os.times(), time.perf_counter(), 0
        process = psutil.Popen(list(map(str, command)), env=environment, stdout=output, cwd=scratch)
        while True:
            try:
                code = process.wait(0.2)
                break
            except psutil.TimeoutExpired:
                with suppress(psutil.Error):
                    peak = max(
                        peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))
                    )
        seconds, after = time.perf_counter() - started, os.times()
        if code:
            sys.exit(f"{command} exited with {code}")
        output.seek(0)
        cpu = after.children_user + after.children_system - before.children_user - before.children_system
        return Measure(seconds, cpu, peak / 2**20, output.read())


def side_by_side(ours: Sequence[object], theirs: Sequence[object], runs: int) -> tuple[Measure, Measure, str]:
    """The pair of runs with the median ratio, and every pair's ratio. A shared machine's speed drifts between pairs."""
    pairs = sorted(((measure(ours), measure(theirs)) for _ in range(runs)), key=_ratio)
    return *pairs[(runs - 1) // 2], ", ".join(f"{_ratio(pair):.1f}" for pair in pairs)


def _ratio(pair: tuple[Measure, Measure]) -> float:
    return pair[1].seconds / pair[0].seconds


def peer(script: str) -> tuple[Path, Path]:
    """The command for a script of `peers/`, in an environment of its own."""
    folder = HERE / ".peer"
    if not (folder / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", *PEERS], check=True)
        (folder / "ready").touch()
    return folder / "bin/python", HERE / "peers" / script


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


@contextmanager
def serving(command: Sequence[object], port: int) -> Iterator[str]:
    with subprocess.Popen(list(map(str, command))) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


@contextmanager
def nginx(root: Path, bytes_log: Path | None = None) -> Iterator[str]:
    """`bytes_log` gets a line for each request: the bytes received, and the bytes sent."""
    log = f"log_format b '$request_length $bytes_sent'; access_log {bytes_log} b;" if bytes_log else "access_log off;"
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program or not all(folder.exists() for folder in MANUALS.values()):
        sys.exit("First: apt-get install nginx-light python3-doc python-django-doc postgresql-doc")
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        temporary = "".join(
            f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        configuration = Path(folder, "nginx.conf")
        configuration.write_text(
            f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ {temporary} {log}"
            "types { text/html html; application/xml xml; text/plain txt; } default_type application/octet-stream;"
            f"sendfile on; keepalive_requests 100000; server {{ listen 127.0.0.1:{port}; root {root}; }} }}"
        )
        with serving([program, "-c", configuration, "-e", os.devnull], port) as origin:
            yield origin


@contextmanager
def generated_site(pages: int, delay: float = 0.0, *, images: bool = False) -> Iterator[str]:
    port = free_port()
    command = [sys.executable, HERE / "generated_site.py", port, pages, delay, *["images"] * images]
    with serving(command, port) as origin:
        yield origin
