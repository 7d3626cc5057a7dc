"""What a page uses, noted once, so that no step searches its tree for what it lacks.

The steps know the markup of many generators, and a page has that of one. Each search reads the whole tree.
"""

import re
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import cast

from turbohtml import Element

# Many pages lack these. No step makes one where there was none, nor adds a class, so what is absent stays absent.
_OPTIONAL_TAGS = frozenset(
    (
        *("article", "aside", "main", "dl", "dt", "dd", "sup", "img", "svg", "math", "mjx-container", "canvas"),
        *("pre", "xmp", "listing", "textarea", "button", "input", "label", "select", "dialog", "script"),
        *("iframe", "object", "embed", "clipboard-copy", "rustdoc-toolbar"),
    )
)
_TOKEN = re.compile(r"\[[^\]]*\]|:[\w-]+\(?|[.#]?[\w-]+|.")


class Inventory:
    def __init__(self, tree: Element) -> None:
        classes = set(cast(list[str], tree.xpath("//@class")))
        self._names = {f".{name}" for name in " ".join(classes).lower().split()}
        self._names.update(node.tag for node in tree.iter_elements(_OPTIONAL_TAGS))

    def select(self, root: Element, selector: str) -> list[Element]:
        """Gives what `root.select` would. The selector has no escapes."""
        narrowed = _narrowed(selector, _optional_names(selector) - self._names)
        return root.select(narrowed) if narrowed else []

    def remove(self, root: Element, selector: str) -> None:
        for node in self.select(root, selector):
            node.extract()


@lru_cache(maxsize=1024)
def _optional_names(selector: str) -> frozenset[str]:
    return frozenset(name for name in _TOKEN.findall(selector.lower()) if name[0] == "." or name in _OPTIONAL_TAGS)


@lru_cache(maxsize=1024)
def _narrowed(selector: str, absent: frozenset[str]) -> str:
    return _possible_choices(iter(_TOKEN.findall(f"{selector})")), absent)


def _possible_choices(tokens: Iterator[str], absent: Container[str]) -> str:
    """Reads a list of selectors up to its closing bracket, and gives those that need nothing absent."""
    choices: list[str] = []
    choice, is_possible = "", True
    for token in tokens:
        if token in (",", ")"):
            choices += [choice] * is_possible
            choice, is_possible = "", True
            if token == ")":
                break
        elif token.endswith("("):
            inner = _possible_choices(tokens, absent if token in (":is(", ":has(") else ())
            choice, is_possible = f"{choice}{token}{inner})", is_possible and bool(inner)
        else:
            choice, is_possible = choice + token, is_possible and token.lower() not in absent
    return ",".join(choices)
