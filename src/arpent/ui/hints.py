"""Actions word their way out for a terminal. The API and the web app have other ways."""

import re
from collections.abc import Mapping

_COMMAND = re.compile(r"(?<=[.?]) (?:`arpent [^`]*`[^.`]*\.|(?:Run|Look for it with) `arpent .*|[^.?]*: arpent .*)$")
_FLAG = re.compile(r"(?<!\S)--([a-z]+(?:-[a-z]+)*)\b")


def without_commands(message: str) -> str:
    return _COMMAND.sub("", message)


def with_names(message: str, names: Mapping[str, str]) -> str:
    """Each flag gives way to its name in `names`, whose keys are written as `max_pages`. Other flags stay."""
    return _FLAG.sub(lambda flag: names.get(flag[1].replace("-", "_"), flag[0]), message)


def flags_written(message: str) -> set[str]:
    return {flag.replace("-", "_") for flag in _FLAG.findall(without_commands(message))}
