"""Whether the process that wrote a row is still at work."""

import os
import socket
from contextlib import suppress
from pathlib import Path

import psutil
from sqlalchemy import Connection, Double, literal_column, select

# The database's clock, since the machines' own may disagree.
NOW = {
    "sqlite": literal_column("(julianday('now') - 2440587.5) * 86400", Double),
    "postgresql": literal_column("extract(epoch FROM clock_timestamp())::float8", Double),
}
_BOOT = Path("/proc/sys/kernel/random/boot_id")


def clock(connection: Connection) -> float:
    return float(connection.execute(select(NOW[connection.dialect.name])).scalar_one())


def sign_of_life(connection: Connection) -> dict[str, object]:
    return {"machine": _machine(), "pid": os.getpid(), "beat": clock(connection)}


def has_died_here(machine: str, pid: int) -> bool:
    """Of a process on another machine, only its silence tells."""
    if machine != _machine():
        return False
    try:
        return bool(psutil.Process(pid).status() == psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return True
    except psutil.AccessDenied:
        return False


def _machine() -> str:
    """Containers and cloned machines can share a host name, and not their process ids."""
    with suppress(OSError):
        return f"{socket.gethostname()} {Path('/proc/self/ns/pid').readlink()} {_BOOT.read_text().strip()}"
    return socket.gethostname()
