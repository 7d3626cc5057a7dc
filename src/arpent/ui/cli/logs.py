"""Where the command sends its log: faults to a file, and with `--verbose` everything to standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from arpent.core.redaction import redact
from arpent.core.text import without_controls


class _SafeFormatter(logging.Formatter):
    """Masks secrets, and keeps a site's text from steering the terminal."""

    def format(self, record: logging.LogRecord) -> str:
        return without_controls(redact(super().format(record)))


class _LogFile(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from arpent.db.log_file import append_to_log

        append_to_log(self.format(record))


@contextmanager
def logging_for_command(*, verbose: bool) -> Iterator[None]:
    logger = logging.getLogger("arpent")
    handlers: list[logging.Handler] = [_LogFile(logging.WARNING), logging.StreamHandler(sys.stderr)]
    if not verbose:  # a server has no other way to tell its operator
        handlers[1].addFilter(logging.Filter("arpent.ui.server"))
    logger.setLevel(logging.DEBUG if verbose else logging.WARNING)
    for handler in handlers:
        handler.setFormatter(_SafeFormatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
        logger.addHandler(handler)
    try:
        yield
    finally:
        logger.setLevel(logging.NOTSET)
        for handler in handlers:
            logger.removeHandler(handler)
