"""Joins a description that is spread over several files into one, so that every reference stays inside it."""

from collections.abc import Iterator, Mapping
from itertools import chain
from urllib.parse import quote, unquote

from arpent.core.urls import normalise, path_of
from arpent.harvests.convert.openapi.source import Fields, as_text, parse, resolve, value_at
from arpent.harvests.platforms.values import dict_in, dig

_FILES = "x-arpent-files"
_LITERALS = ("example", "value", "default", "enum", "const")  # a `$ref` in these is an example's own data
_NAMED = ("properties", "responses", "schemas", "definitions", "parameters", "examples", "headers")
_PROSE = (".md", ".txt")


def files_named(url: str, text: str) -> list[str]:
    """Gives the other files that a description, or a part of one, refers to. Some may be no web address."""
    if "$ref" not in text or path_of(url).endswith(_PROSE):
        return []
    files = (_file_of(as_text(holder["$ref"]), url) for holder in reference_holders(parse(text)))
    return list(dict.fromkeys(file for file in files if file != url))


def join_files(root: Fields, url: str, texts: Mapping[str, str]) -> str | None:
    """Puts the files' data into the root, and points each reference there. One to a missing file stays as it is.

    Gives what then still leads nowhere, if anything does: a file with no data, or a path whose references loop.
    """
    parsed = {file: None if path_of(file).endswith(_PROSE) else parse(text) for file, text in texts.items()}
    no_data = [file for file, data in parsed.items() if not isinstance(data, dict | list)]
    # A reference to a whole file ends with that file's name, which then names its schema.
    names = {file: (str(number), _stem(file)) for number, file in enumerate(parsed)}
    places = {file: f"#/{_FILES}/{number}/{quote(stem)}" for file, (number, stem) in names.items()}
    prose = {places[file]: texts[file] for file in no_data if _is_text(file)}
    for base, data in [(url, root), *parsed.items()]:
        for holder in list(reference_holders(data)):
            reference = as_text(holder["$ref"])
            file, pointer = _file_of(reference, base), reference.partition("#")[2]
            pointer = f"/{pointer.lstrip('/')}" if pointer.strip("/") else ""
            if file == url:
                holder["$ref"] = f"#{pointer}"
            elif file in names:
                holder["$ref"] = places[file] + pointer
        _put_prose(data, prose)
    root[_FILES] = {number: {stem: parsed[file]} for file, (number, stem) in names.items()}
    empty = (file for file in no_data if not _is_text(file))
    paths = resolve(root, root.get("paths"))
    looping = (path for path, item in paths.items() if path == "$ref" or "$ref" in resolve(root, item))
    return next(chain(empty, looping), None)


def unused_schemas(root: Fields) -> Fields:
    """Gives the named schemas to which no operation leads."""
    waiting = [root.get(key) for key in ("paths", "webhooks", "x-webhooks")]
    followed: set[str] = set()
    while waiting:
        new = {as_text(holder["$ref"]) for holder in reference_holders(waiting)} - followed
        followed |= new
        waiting = [value_at(root, reference) for reference in new if reference.startswith("#/")]
    used = {id(resolve(root, {"$ref": reference})) for reference in followed}
    named = resolve(root, dig(root, "components", "schemas")) or dict_in(root, "definitions")
    return {name: schema for name, schema in named.items() if name != "$ref" and id(resolve(root, schema)) not in used}


def reference_holders(data: object) -> Iterator[Fields]:
    """Gives each object that has a `$ref`, once."""
    return (each for each in _objects(data) if isinstance(each.get("$ref"), str))


def _put_prose(data: object, prose: Mapping[str, str]) -> None:
    """Replaces each reference to a file of text, such as a description or a code sample, with that text."""
    for holder in _objects(data) if prose else ():
        holder.update({key: text for key, value in holder.items() if (text := prose.get(as_text(dig(value, "$ref"))))})


def _is_text(file: str) -> bool:
    name = path_of(file).rpartition("/")[2].lower()
    return "." in name and not name.endswith((".json", ".yaml", ".yml"))


def _objects(data: object) -> Iterator[Fields]:
    waiting, seen = [(data, "")], set()
    while waiting:
        value, key = waiting.pop()
        if id(value) in seen or not isinstance(value, dict | list):
            continue
        seen.add(id(value))  # YAML's aliases share their values
        if isinstance(value, list):
            waiting += ((each, "") for each in value)
            continue
        yield value
        waiting += (
            (each, "" if key in _NAMED else name)
            for name, each in value.items()
            if key in _NAMED or name not in _LITERALS
        )


def _file_of(reference: str, base: str) -> str:
    address = reference.partition("#")[0]
    return (normalise(address, base) or address) if address else base


def _stem(file: str) -> str:
    name = unquote(path_of(file).rpartition("/")[2])
    return (name.rpartition(".")[0] or name).replace("/", "-").replace("~", "-") or "file"
