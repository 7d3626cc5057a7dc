"""Values from a site's JSON, where anything may be missing or of the wrong type."""

import json
from collections.abc import Iterator


def json_in(text: str | bytes) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def encodable(text: str) -> str:
    """Replaces each half of a surrogate pair, which JSON can hold and no file can."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def dig(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_in(value: object, *keys: str) -> str:
    """Gives the text at the keys, without NUL or half a surrogate pair, which a database or a file would refuse."""
    found = dig(value, *keys)
    return encodable(found).replace("\0", "") if isinstance(found, str) else ""


def list_in(value: object, *keys: str) -> list[object]:
    found = dig(value, *keys) if keys else value
    return found if isinstance(found, list) else []


def dict_in(value: object, *keys: str) -> dict[str, object]:
    found = dig(value, *keys) if keys else value
    return found if isinstance(found, dict) else {}


def nodes_in(value: object, *branches: str) -> Iterator[dict[str, object]]:
    """Gives every object of a tree, in reading order, going down the keys named."""
    waiting = [value]
    while waiting:
        node = waiting.pop()
        if isinstance(node, list):
            waiting.extend(reversed(node))
        elif isinstance(node, dict):
            yield node
            waiting.extend(node.get(branch) for branch in reversed(branches))
