"""Keeps the data folder and arpent's files in it from the machine's other users."""

import os
import stat
from contextlib import suppress
from pathlib import Path

# ARPENT_HOME may name a folder that also holds the user's own files, whose modes are not arpent's to change.
_OWN_FILES = ("arpent.sqlite3*", "arpent.log*", "demo", "demo/**/*")
_OF_OTHERS = stat.S_IRWXG | stat.S_IRWXO


def create_private(path: Path) -> None:
    """Makes an empty file of mode 0600, unless there is one. SQLite gives that mode to its side files."""
    # Never open one that exists: closing it would drop this process's SQLite locks. Its user reports any fault.
    with suppress(OSError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))


def make_private(home: Path) -> None:
    """Takes away all access but the owner's. A folder that is shared by design, such as /tmp, keeps its mode."""
    with suppress(OSError):
        _restrict(home.resolve())
        for pattern in _OWN_FILES:
            for path in home.glob(pattern):
                _restrict(path)


def _restrict(path: Path) -> None:
    with suppress(OSError):  # it is gone, or is another user's, or its disk is read-only
        mode = path.lstat().st_mode
        if mode & _OF_OTHERS and not (stat.S_ISLNK(mode) or mode & stat.S_ISVTX):
            path.chmod(stat.S_IMODE(mode) & ~_OF_OTHERS)
