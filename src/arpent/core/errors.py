"""What a user can do wrong. What the web does wrong is a `Failure`, never an exception."""

from arpent.core.messages import Message
from arpent.core.redaction import redact


class ArpentError(Exception):
    """Its message names the cause and the way out, and is shown as it stands, less the secrets of any URL."""

    def __init__(self, message: str = "") -> None:
        self.message = redact(message)  # `str(error)` is plain text, and this can be translated
        super().__init__(self.message)


class InputError(ArpentError):
    """An argument, a setting or a file cannot be used."""


class NotFoundError(ArpentError):
    """The site, page or keyword that was named is not stored."""


class BusyError(ArpentError):
    """Another run holds the same site or product."""


class StorageError(ArpentError):
    """The data folder, the database or an output file cannot be read or written."""


class LoginError(ArpentError):
    """A login is refused."""


class TooManyAttemptsError(LoginError):
    """A login is refused unchecked, after too many that failed."""


def check_between(what: str, value: int, least: int, most: int) -> None:
    """Refuses a value that is out of range. `what` is the option's `Flag`, or a message that names the value."""
    if not least <= value <= most:
        raise InputError(Message("{what} must be between {least} and {most}.", what=what, least=least, most=most))
