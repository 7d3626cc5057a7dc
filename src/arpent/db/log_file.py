"""The log file, in the data folder."""

from contextlib import suppress

from arpent.core.errors import ArpentError
from arpent.core.files import expanded
from arpent.core.settings import read_settings
from arpent.db.home import create_private

LOG_BYTES = 5_000_000


def append_to_log(entry: str) -> None:
    """Adds an entry to `arpent.log`, if that file can be written.

    The file is opened for each entry, since several processes share it. A full one becomes `arpent.log.1`.
    """
    with suppress(OSError, ArpentError):
        path = expanded(read_settings().home) / "arpent.log"
        if path.exists() and path.stat().st_size > LOG_BYTES:
            path.replace(path.with_suffix(".log.1"))
        create_private(path)
        with path.open("a", encoding="utf-8") as file:
            file.write(f"{entry}\n")
