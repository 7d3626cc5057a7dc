"""Evidence is stored in English. It is translated by finding the sentence that it was written from."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from arpent.ui.hints import flags_written, with_names, without_commands

_PLACEHOLDER = re.compile(r"{(\w+)}")
_LONGEST = 2000  # characters; past that, the search for a sentence would be slow
# By a placeholder's name, without its final digit. Any other stands for the site's own text, which is kept as it is.
_SHAPES = {"count": r"\d[\d,]*", "url": r"\S+", "code": r"[^\s,]+", "fault": r"[^,“”]+"}


class PlainText:
    """Translates the sentences that are not yet messages."""

    def __init__(self, areas: Mapping[str, Mapping[str, Any]], number: Callable[[int], str]) -> None:
        messages = {text: found for name in areas if name.endswith("messages") for text, found in areas[name].items()}
        self._message = EvidenceTranslator(messages, number)

    flags = staticmethod(flags_written)

    def translated(self, text: str, names: Mapping[str, str] | None) -> str:
        return self._message(text) if names is None else with_names(self._message(without_commands(text)), names)


class EvidenceTranslator:
    """The first sentence that fits is taken, and its `{part}` or `{fault}` is translated in turn. What fits none
    is taken for a list, or else stays English."""

    def __init__(self, sentences: Mapping[str, str], number: Callable[[int], str]) -> None:
        self._sentences = [(_pattern(english), translated) for english, translated in sentences.items()]
        self._number = number

    def __call__(self, evidence: str) -> str:
        for pattern, translated in self._sentences if len(evidence) <= _LONGEST else ():
            if found := pattern.fullmatch(evidence):
                return translated.format_map({name: self._value(name, v) for name, v in found.groupdict().items()})
        return ", ".join(map(self, evidence.split(", "))) if ", " in evidence else evidence

    def _value(self, name: str, text: str) -> str:
        if name.startswith("count"):
            return self._number(int(text.replace(",", "")))
        return self(text) if name.startswith(("part", "fault")) else text


def _pattern(sentence: str) -> re.Pattern[str]:
    pieces = _PLACEHOLDER.split(sentence)  # text and names, in turn
    pieces[::2] = map(re.escape, pieces[::2])
    pieces[1::2] = (f"(?P<{name}>{_SHAPES.get(name.rstrip('123'), '.+?')})" for name in pieces[1::2])
    return re.compile("".join(pieces))
