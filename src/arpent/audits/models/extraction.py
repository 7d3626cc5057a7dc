"""The extractors that a user gives a site: a name and an expression each."""

import re
import zlib
from dataclasses import dataclass
from typing import NamedTuple

from arpent.core.errors import InputError
from arpent.core.messages import Message, sentences

MAX_EXTRACTORS = 30
_EXPRESSION_LENGTH = 2000
EXTRACTOR_NAME = re.compile(r"\w[\w .-]{0,39}")
_KIND = re.compile(r"\s*(css|xpath|regex):(.*\S.*)", re.IGNORECASE | re.DOTALL)
_NOT_STORABLE = re.compile("[\0\ud800-\udfff]")
_SYNTAX = Message("Write NAME=css:SELECTOR, NAME=xpath:PATH or NAME=regex:PATTERN, such as price=css:.price.")

# What a page stores of each extractor: its name, its `version`, and its values, or None if it failed there.
Extracted = tuple[str, int, tuple[str, ...] | None]


class CustomExtractor(NamedTuple):
    name: str
    expression: str  # with its kind: `css:.price`. Empty to remove the extractor of that name.

    @property
    def version(self) -> int:
        """Tells its values from those that another expression gave under the same name."""
        return zlib.crc32(self.expression.encode())


@dataclass(frozen=True, slots=True)
class ExtractorTotals:
    """The fields are those of `arpent extractors list --json`."""

    name: str
    expression: str
    pages: int  # where it found something
    pages_without: int
    pages_not_read: int  # it failed on them, or they were crawled before it was added


def read_extractor(typed: str) -> CustomExtractor:
    """Reads `NAME=KIND:EXPRESSION`, or `NAME=`. It does not try the expression."""
    name, equals, expression = typed.partition("=")
    name, kind = name.strip(), _KIND.fullmatch(expression)
    if not (equals and EXTRACTOR_NAME.fullmatch(name)):
        fault = Message("{typed} does not start with a name of at most 40 letters or digits.", typed=repr(typed[:80]))
    elif not expression.strip():
        return CustomExtractor(name, "")
    elif not kind or _NOT_STORABLE.search(expression):
        fault = Message("The extractor {name} has no expression of a known kind.", name=name)
    elif len(expression) > _EXPRESSION_LENGTH:
        raise InputError(
            Message("The extractor {name} is over {count} characters.", name=name, count=_EXPRESSION_LENGTH)
        )
    else:
        return CustomExtractor(name, f"{kind[1].lower()}:{kind[2]}")
    raise InputError(sentences(fault, _SYNTAX))
