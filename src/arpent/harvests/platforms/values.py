"""Values from a site's JSON, where anything may be missing or of the wrong type."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace

from arpent.core.responses import Response
from arpent.harvests.models.manifests import Ask, Listing


def json_in(text: str | bytes) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def dig(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_in(value: object, *keys: str) -> str:
    """JSON can spell half a surrogate pair, which no file can hold, and NUL, which PostgreSQL refuses."""
    found = dig(value, *keys)
    return found.encode(errors="replace").decode().replace("\0", "") if isinstance(found, str) else ""


def list_in(value: object, *keys: str) -> list[object]:
    found = dig(value, *keys)
    return found if isinstance(found, list) else []


def dict_in(value: object, *keys: str) -> dict[str, object]:
    found = dig(value, *keys)
    return found if isinstance(found, dict) else {}


def nodes_in(value: object, *branches: str) -> Iterator[dict[str, object]]:
    """Every object of a tree, in reading order, going down the keys named."""
    waiting = [value]
    while waiting:
        node = waiting.pop()
        if isinstance(node, list):
            waiting.extend(reversed(node))
        elif isinstance(node, dict):
            yield node
            waiting.extend(node.get(branch) for branch in reversed(branches))


def continued(ask: Ask, is_part: Callable[[Response], object]) -> Ask:
    """Marks a request for a later part of a list, whose loss breaks that list off. `is_part` checks its format."""

    def read(response: Response) -> Listing:
        if is_part(response):
            return ask.read(response)
        return Listing(warning=f"A list goes on at {response.url}, which cannot be read.")

    return replace(ask, read=read, continues=True)


def has_list(key: str) -> Callable[[Response], bool]:
    """Gives a test of whether a response is a JSON object with a list under that key."""
    return lambda response: isinstance(dig(json_in(response.body), key), list)


def unreadable(response: Response) -> Listing:
    """For a body that is not the JSON expected. Broken JSON is a loss; anything else is a catch-all's answer."""
    broken = response.body.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") and json_in(response.body) is None
    return Listing(warning=f"{response.final_url} is damaged or cut short." if broken else "")
