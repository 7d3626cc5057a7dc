"""Reads the files of a tar.gz archive within limits. Nothing is written to the paths that it names."""

import gzip
import tarfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import IO

from arpent.core import limits
from arpent.harvests.models.findings import Cause

UNPACKED_BYTES = 4_000_000_000
ENTRIES = 500_000
KEPT_BYTES = 500_000_000


@dataclass(slots=True)
class Unpacked:
    """Where the wanted files' bytes are in the file that they were copied to, by their path."""

    places: dict[str, tuple[int, int]] = field(default_factory=dict)
    outside: str = ""  # the first path that leads out of the archive
    fault: Cause | None = None


class _PastTheLimit(Exception):
    pass


class _Bounded(gzip.GzipFile):
    """Refuses to unpack too much. A header can claim any size, for its file or for itself."""

    def read(self, size: int | None = -1) -> bytes:
        if size is None or not 0 <= size <= limits.DOCUMENT_BYTES + 1 or self.tell() > UNPACKED_BYTES:
            raise _PastTheLimit
        return super().read(size)

    def seek(self, offset: int, whence: int = 0) -> int:
        if offset > UNPACKED_BYTES:
            raise _PastTheLimit
        return super().seek(offset, whence)


def unpack(archive: IO[bytes], copies: IO[bytes], is_wanted: Callable[[str], bool]) -> Unpacked:
    """Copies the wanted files, one after another. Their paths start below the one folder that the archive holds."""
    found = Unpacked()
    archive.seek(0)
    try:
        with _Bounded(fileobj=archive, mode="rb") as stream, tarfile.open(fileobj=stream, mode="r:") as tar:
            for count, entry in enumerate(iter(tar.next, None)):
                tar.members.clear()  # type: ignore[attr-defined]  # it would hold every header
                if count >= ENTRIES or copies.tell() > KEPT_BYTES:
                    raise _PastTheLimit
                steps = entry.name.replace("\\", "/").removeprefix("./").split("/")
                if not steps[0] or ".." in steps:
                    found.outside = found.outside or entry.name
                elif entry.isfile() and is_wanted(path := "/".join(steps[1:])) and (file := tar.extractfile(entry)):
                    found.places[path] = copies.tell(), copies.write(file.read(limits.DOCUMENT_BYTES + 1))
            # A damaged header ends the entries in silence, and the checksum is checked only at the very end.
            while rest := stream.read(limits.MIB):
                if rest.strip(b"\0"):
                    return Unpacked(fault=Cause.DAMAGED)
    except _PastTheLimit:
        return Unpacked(fault=Cause.TOO_LARGE)
    except (tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error, ValueError, RecursionError):
        return Unpacked(fault=Cause.DAMAGED)
    return found
