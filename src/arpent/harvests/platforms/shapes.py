"""A file of an unknown shape as lists and objects, whatever its syntax, and the keys that lead to its texts."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from html import unescape

from arpent.core.responses import Response
from arpent.core.urls import path_of
from arpent.harvests.platforms.literals import literals_after
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.values import json_in

ADDRESS_KEY = re.compile(r"(?:url|uri|href|link|path|loc|location|route|slug|file|page)s?$", re.IGNORECASE)

_NODES = 200_000  # looked at to tell a file's shape
_DEPTH = 30
_SLOW_BYTES = 2_000_000  # of a script or of YAML, whose readers are in Python
_LITERAL = r"""(?:[=(]|["']\s*+,|\bdefault|\breturn)\s*+(?=[\[{]|JSON\.parse)"""
# As in sitemaps, no XML parser is used: a fault costs one entry, and no entity is expanded.
_ELEMENT = re.compile(r"<(?:[\w.-]++:)?([\w.-]++)([^<>]*+)>(?:\s*+<!\[CDATA\[([^<\]]*+)|([^<]*+))")
_ATTRIBUTE = re.compile(r"""\s(?:[\w.-]++:)?([\w.-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)')""")


def is_page(response: Response) -> bool:
    """Says whether a response is really a page, since many servers call any file HTML."""
    start = _start(response)
    is_data = re.match(rb"[\[{]|<\?xml[^>]*>\s*<(?![!h])", start) or (start and b"<" not in start)
    return response.is_html and not is_data


def format_of(response: Response) -> str:
    start, kind = _start(response), f"{path_of(response.final_url).lower()} {response.media_type}"
    if is_page(response):
        return "page"
    if start.startswith(b"<"):
        return "sitemap" if re.search(rb"<(?:urlset|sitemapindex)\b", start) else "xml"
    if _json(response):
        return "json"
    if re.search(r"\.[cm]?js |script$", kind) or re.match(rb"/[*/]\s|(?:var|let|const|export) |[\w$.]+ ?[=(]", start):
        return "script"
    if re.search(r"\.ya?ml |yaml$", kind):
        return "yaml"
    return "llms.txt" if b"](" in response.body else "lines"


def data_in(response: Response, format_name: str) -> object:
    """Parses a file. Gives None for another format, and for the page that a site gives for any address."""
    reader = READERS.get(format_name)
    return reader(response) if reader and is_page(response) == (format_name == "page") else None


def text_paths(data: object) -> dict[str, list[str]]:
    """Groups the texts of a value by the `urls_at` that reaches them. One key at several depths is a tree."""
    by_key: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    waiting: list[tuple[object, tuple[str, ...]]] = [(data, ())]
    for _ in range(_NODES):
        if not waiting:
            break
        node, keys = waiting.pop()
        if isinstance(node, str) and keys:
            by_key[next((key for key in reversed(keys) if key != "*"), "*")][".".join(keys)].append(node)
        elif isinstance(node, list) and len(keys) < _DEPTH:
            waiting += [(child, (*keys, "*")) for child in reversed(node)]
        elif isinstance(node, dict) and len(keys) < _DEPTH:
            if _is_map(node, keys):
                by_key["@"][".".join((*keys, "@"))] += node
                waiting += [(child, (*keys, "*")) for child in reversed(node.values())]
            else:
                waiting += [(child, (*keys, key)) for key, child in reversed(node.items())]
    found: dict[str, list[str]] = {}
    for key, paths in by_key.items():
        is_tree = len(paths) > 1 and key != "@"
        found |= {f"**.{key}": [text for texts in paths.values() for text in texts]} if is_tree else paths
    return found


def values_at(data: object, urls_at: str) -> Iterator[str]:
    """Gives the texts at a path: `*` is each item, `**` any depth, `@` an object's keys. Lists are always entered."""
    keys = [key for key in urls_at.split(".") if key]
    waiting: list[tuple[object, int]] = [(data, 0)]
    seen: set[tuple[int, int]] = set()  # `**.**` would reach each node by many ways
    while waiting:
        node, depth = waiting.pop()
        key = keys[depth] if depth < len(keys) else None
        if not isinstance(node, dict | list):
            if key is None and type(node) in (str, int) and node != "":
                yield str(node)
            continue
        if (id(node), depth) in seen:
            continue
        seen.add((id(node), depth))
        children = list(node.values() if isinstance(node, dict) else node)[::-1]
        if key == "*":
            waiting += [(child, depth + 1) for child in children]
        elif key == "**":
            waiting += [*((child, depth) for child in children), (node, depth + 1)]
        elif isinstance(node, list):
            waiting += [(child, depth) for child in children]
        elif key == "@":
            yield from node
        elif key in node:
            waiting.append((node[key], depth + 1))


def _is_map(node: dict[str, object], keys: tuple[str, ...]) -> bool:
    """Says whether an object's keys are data, such as each page's path, and not the names of a record's fields."""
    kinds = set(map(type, node.values()))
    is_record = any(map(ADDRESS_KEY.search, node)) or ("*" in keys and kinds == {str})
    return any(re.search(r"[./]", key) for key in node) or (len(node) > 4 and len(kinds) == 1 and not is_record)


def _start(response: Response) -> bytes:
    return response.body[:2000].lstrip(b"\xef\xbb\xbf \t\r\n").lower()


def _json(response: Response) -> object:
    """Parses one value, or one object a line."""
    if isinstance(data := json_in(response.body), dict | list):
        return data
    return [row for line in response.body.splitlines() if line.startswith(b"{") and (row := json_in(line))]


def _literals(script: str) -> list[object]:
    return list(literals_after(_LITERAL, script[:_SLOW_BYTES]))


def _page(response: Response) -> object:
    page = Markup(response)
    embedded = (json_in(node.text) for node in page.select('script[type="application/json"]'))
    return [*embedded, *_literals(page.code), *({"a": each.url} for each in page.linked_pages())]


def _xml(response: Response) -> object:
    """Reads XML as a flat list: `topic.href` is that attribute of every `topic`, and `topic` their text."""
    elements: list[object] = []
    for name, attributes, quoted, text in _ELEMENT.findall(response.text()):
        values = {key: unescape(double or single) for key, double, single in _ATTRIBUTE.findall(attributes)}
        elements += [{name: each} for each in (values, (quoted or unescape(text)).strip()) if each]
    return elements


def _yaml(response: Response) -> object:
    import yaml

    text = response.text()[:_SLOW_BYTES]
    try:
        # With aliases, a small file stands for a tree of any size.
        has_alias = any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text))
        return None if has_alias else yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError):
        return None


READERS: dict[str, Callable[[Response], object]] = {
    "json": _json,
    "script": lambda response: _literals(response.text()),
    "page": _page,
    "xml": _xml,
    "yaml": _yaml,
    "lines": lambda response: [line.strip() for line in response.text().splitlines() if len(line.split()) == 1],
}
