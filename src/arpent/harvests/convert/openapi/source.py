"""A description's data, in which any value may have the wrong type and any reference may dangle or loop."""

import json
import re
from typing import Any
from urllib.parse import unquote

import yaml

from arpent.harvests.platforms.values import dict_in, dig, encodable

Fields = dict[str, Any]

_VERSION_KEY = re.compile(r"""(?:openapi|swagger)["']?\s*:""")
_YAML_DEPTH = 200
_REFERENCE_HOPS = 20
_MERGED_FIELDS = 1_000_000
_SCALARS = {"true": True, "false": False, "True": True, "False": False, "null": None, "~": None, "": None}
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,17})(\.[0-9]{1,17})?")


def load(text: str) -> Fields | None:
    """Parses the description, or gives None when the text is something else."""
    if not _VERSION_KEY.search(text):
        return None
    top = dict_in(parse(text))
    return top if as_text(top.get("openapi") or top.get("swagger"))[:1] in ("2", "3") else None


def parse(text: str) -> object:
    """Parses JSON or YAML, and gives None for what is neither."""
    text = text.removeprefix("\ufeff")
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        try:
            return _from_yaml(text)
        except (yaml.YAMLError, ValueError):
            return None


def _from_yaml(text: str) -> object:
    """Builds the data from events, since `yaml.load` overflows the C stack on deep text and reads `NO` as false.

    An alias shares its anchor's value, so a bomb stays small until it is written, and writing has a budget.
    """
    anchors: dict[str | None, object] = {}
    stack: list[tuple[str | None, list[object]]] = [(None, [])]
    merged = 0
    for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
        if isinstance(event, yaml.CollectionStartEvent):
            if len(stack) > _YAML_DEPTH:
                return None
            stack.append((event.anchor, []))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, members = stack.pop()
            value: object = members
            if isinstance(event, yaml.MappingEndEvent):
                own = dict(zip(map(as_text, members[::2]), members[1::2], strict=False))
                bases = own.pop("<<", [])
                for base in map(dict_in, bases if isinstance(bases, list) else [bases]):
                    merged += len(base) + len(own)
                    if merged > _MERGED_FIELDS:
                        return None
                    own = base | own
                value = own
            anchors[anchor] = value
            stack[-1][1].append(value)
        elif isinstance(event, yaml.ScalarEvent):
            anchors[event.anchor] = event.value if event.style else _plain(event.value)
            stack[-1][1].append(anchors[event.anchor])
        elif isinstance(event, yaml.AliasEvent):
            stack[-1][1].append(anchors.get(event.anchor))
        elif isinstance(event, yaml.DocumentEndEvent):
            break
    return next(iter(stack[0][1]), None)


def _plain(text: str) -> object:
    if number := _NUMBER.fullmatch(text):
        value = float(text) if number[1] else int(text)
        return value if str(value) == text else text  # version 1.10 is not 1.1
    return _SCALARS.get(text, text)


def as_text(value: object) -> str:
    """Gives a scalar as text, and nothing for anything else."""
    if isinstance(value, str):
        return encodable(value.strip())
    return json.dumps(value) if isinstance(value, int | float) else ""


def security_schemes(root: Fields) -> Fields:
    return dict_in(root, "components", "securitySchemes") or dict_in(root, "securityDefinitions")


def name_of(value: object) -> str:
    """Gives the last part of a reference, which names its target."""
    return unquote(as_text(dig(value, "$ref")).rpartition("/")[2])


def resolve(root: Fields, value: object) -> Fields:
    """Follows a value's references. Fields beside one win; one that cannot be followed is left in place."""
    found = dict_in(value)
    for _ in range(_REFERENCE_HOPS):
        reference = as_text(found.get("$ref"))
        target = value_at(root, reference) if reference.startswith("#/") else None
        if not isinstance(target, dict):
            break
        found = target if len(found) == 1 else target | {key: found[key] for key in found if key != "$ref"}
    return found


def value_at(root: Fields, reference: str) -> object:
    place: object = root
    for step in unquote(reference).split("/")[1:]:
        if isinstance(place, list) and step.isdecimal() and len(step) < 9:
            place = place[int(step)] if int(step) < len(place) else None
        else:
            place = dict_in(place).get(step.replace("~1", "/").replace("~0", "~"))
    return place
