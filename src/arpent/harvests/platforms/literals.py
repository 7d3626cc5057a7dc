"""Reads the literals of a script: objects, arrays, strings and numbers. Nothing is evaluated."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from arpent.harvests.platforms.values import json_in

DEPTH = 100
MATCHES = 20  # places tried in one script, since each may be read to the script's end

# An unclosed string or comment is one token too, so that no text is scanned twice.
_TOKEN = re.compile(
    r"""(?:\s++|//[^\n]*+|/\*.*?(?:\*/|\Z))*+
    ("(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|`(?:[^`\\]++|\\.)*+`?|[\w$.]++|.|\Z)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "\n": ""}
_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None}
_QUOTES = ('"', "'", "`")
_OPENERS = ("{", "[", "(")
_ENDS = ("}", "]", ")", "")


@dataclass(frozen=True, slots=True)
class Variable:
    name: str


def literals_after(pattern: str, script: str) -> Iterator[object]:
    """Reads the value after each match. What would need computing is None, or the `Variable` that holds it."""
    for found in islice(re.finditer(pattern, script), MATCHES):
        yield _Reader(script, found.end()).value(0)


def literal_after(pattern: str, script: str) -> object:
    return next((value for value in literals_after(pattern, script) if value is not None), None)


def assigned(value: object, script: str) -> object:
    """Finds a variable's first literal value in the script. Any other value is given back."""
    if isinstance(value, Variable):
        return literal_after(rf"(?<![\w$.]){re.escape(value.name)}\s*=(?!=)", script)
    return value


def _unquoted(token: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1] or escape[2]
        return chr(int(code, 16)) if code else _ESCAPED.get(escape[3], escape[3])

    text = _ESCAPE.sub(character, token[1:].removesuffix(token[0]))
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class _Reader:
    def __init__(self, script: str, start: int) -> None:
        self._script = script
        self._end = start
        self._token = ""
        self._take()

    def _take(self) -> str:
        found = _TOKEN.match(self._script, self._end)
        taken = self._token
        self._token, self._end = (found[1], found.end()) if found else ("", self._end)
        return taken

    def value(self, depth: int) -> object:
        if self._token in ("{", "[") and depth < DEPTH:
            return self._json_or_members(depth)
        if self._token in (*_OPENERS, *_ENDS, ","):
            return None
        token = self._take()
        if token == "JSON.parse" and self._token == "(":
            self._take()
            parsed = json_in(_unquoted(self._take())) if self._token.startswith(_QUOTES) else None
            if self._token == ")":
                self._take()
            return parsed
        if self._token in ("+", "(", "["):
            return None
        if token.startswith(_QUOTES):
            return None if token.startswith("`") and "${" in token else _unquoted(token)
        if token[0].isdigit():
            return json_in(token)
        return _CONSTANTS.get(token, Variable(token) if token.replace("$", "_").isidentifier() else None)

    def _json_or_members(self, depth: int) -> object:
        if depth == 0:
            # Embedded descriptions run to megabytes, and are nearly always plain JSON.
            try:
                return json.JSONDecoder().raw_decode(self._script, self._end - 1)[0]
            except (ValueError, RecursionError):
                pass
        is_object = self._take() == "{"
        members: dict[str, object] = {}
        items: list[object] = []
        while self._token not in _ENDS:
            if not is_object:
                items.append(self.value(depth + 1))
            elif self._token not in (*_OPENERS, ","):
                key = self._take()
                if self._token == ":":
                    self._take()
                    members[_unquoted(key) if key.startswith(_QUOTES) else key] = self.value(depth + 1)
                elif self._token in (",", "}"):
                    members[key] = Variable(key)
            self._skip_member()
        self._take()
        return members if is_object else items

    def _skip_member(self) -> None:
        open_brackets = 0
        while self._token and (open_brackets or self._token not in _ENDS):
            token = self._take()
            open_brackets += (token in _OPENERS) - (token in _ENDS)
            if token == "," and not open_brackets:
                return
