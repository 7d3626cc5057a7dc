"""Files that a user asks for."""

import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from arpent.core.errors import InputError, StorageError
from arpent.core.limits import IMPORT_BYTES
from arpent.core.messages import Message, sentences

_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)


def is_device_name(name: str) -> bool:
    """Tells whether Windows keeps a name for a device, as it does `aux` and `aux.com`, so that no file can have it."""
    return bool(_DEVICE.match(name))


def expanded(path: Path) -> Path:
    """Expands `~` as a shell does. A `~name` that is no user's stays, where `Path.expanduser` would raise."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def open_given(path: Path) -> BinaryIO:
    """Opens a file that a user names."""
    with _refusing(path):
        return expanded(path).open("rb")


def read_start(path: Path, size: int) -> bytes:
    """Reads at most so many bytes of a file that a user names."""
    with open_given(path) as file, _refusing(path):
        return file.read(size)


def read_given(path: Path) -> bytes:
    """Reads a file that a user names. One past the limit is refused before it is read."""
    too_large = InputError(
        Message(
            "{path} is over {size} MB, which is the limit. Split it.", path=str(path), size=IMPORT_BYTES // 1_000_000
        )
    )
    with _refusing(path):
        if expanded(path).stat().st_size > IMPORT_BYTES:
            raise too_large
    if len(data := read_start(path, IMPORT_BYTES + 1)) > IMPORT_BYTES:  # a pipe has no size
        raise too_large
    return data


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(Message("{path} cannot be read: {cause}.", path=str(path), cause=error.strerror)) from None


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Opens a file that takes the place of `path` only once it is whole."""
    draft = None
    try:
        if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
            with path.open("wb") as file:
                yield file
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".arpent-{secrets.token_hex(4)}")
        with draft.open("xb") as file:
            yield file
        draft.replace(target)
    except OSError as error:
        cause = Message("its folder does not exist") if isinstance(error, FileNotFoundError) else error.strerror
        fault = Message("{path} cannot be written: {cause}.", path=str(path), cause=cause)
        raise StorageError(sentences(fault, Message("Choose another place, or make this one writable."))) from None
    finally:
        if draft:
            with suppress(OSError):
                draft.unlink()
