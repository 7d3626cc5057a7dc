"""Reads the direct dependencies of a requirements.txt, a pyproject.toml or a package.json, as targets."""

import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from arpent.core.errors import InputError
from arpent.core.files import read_given
from arpent.core.messages import Message
from arpent.harvests.platforms.values import dict_in, dig, list_in, text_in
from arpent.harvests.sources.targets import read_repository
from arpent.tabular.rows import fault_on_line
from arpent.tabular.text_tables import encoding_of

_REQUIREMENT = re.compile(
    r"([A-Za-z0-9][\w.-]*+)\s*+(?:\[[^\]]*\])?\s*+"
    r"(?:@\s*(\S+)|\(?((?:[=<>~!]=?=?\s*+v?\d[\w.*+!-]*+\s*+,?\s*+)*)\)?)\s*+(?:;.*)?",
    re.ASCII,
)
_PINNED = re.compile(r"^[\w.-]+(?:\[[\w, -]*\])? *[=<>~!]= *\d", re.M)
_INCLUDE = re.compile(r"(?:-r|--requirement[ =])\s*(.+)")
_ONE_LINE = re.compile(r"(?:[\^~]=?|===?|=)?\s*v?(0\.\d+|\d+)(?:\.[\w.*+-]*)?")
_NPM_GROUPS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


def read_dependencies(data: bytes, name: str, path: Path | None = None) -> list[str] | None:
    """Gives each dependency once, or None for a file of another kind. With a `path`, the files it includes are read."""
    if data.startswith(b"PK\x03\x04"):
        return None
    start = _text(data[:100_000])
    is_named = re.search(r"requirements.*\.(?:txt|in)$", name, re.I) or (path and path.parent.name == "requirements")
    if name.lower().endswith(".toml") or re.search(r"^\[(?:project|tool\.poetry|dependency-groups)[.\]]", start, re.M):
        found = _in_pyproject(_text(data), name)
    elif re.match(r"package\b.*\.json$", name, re.I) or re.match(r'\s*\{(?s:.*)ependencies"\s*:', start):
        found = _in_package_json(_text(data), name)
    elif is_named or _PINNED.search(start):
        found = _in_requirements(_text(data), name, path, {path.resolve()} if path else set())
    else:
        return None
    if targets := list(dict.fromkeys(filter(None, found))):
        return targets
    raise InputError(Message("{file} names no dependency.", file=name))


def _text(data: bytes) -> str:
    return re.sub(r"\r\n?", "\n", data.decode(encoding_of(data) or "utf-8", "replace").removeprefix("\ufeff"))


def _in_requirements(text: str, name: str, path: Path | None, seen: set[Path]) -> Iterator[str]:
    pending = ""
    for number, written in enumerate([*text.split("\n"), ""], 1):
        pending += " ".join(re.sub(r"(?:^|\s)#.*", "", written).split())
        if pending.endswith("\\"):
            pending = f"{pending[:-1]} "
            continue
        line, pending = re.sub(r"^(?:-e|--editable)[\s=]*|\s--\w.*", "", pending.strip()), ""
        if included := _INCLUDE.fullmatch(line):
            if path is None:
                fault = Message("it includes another file, which was not sent. Put that file's lines in its place.")
                raise fault_on_line(name, number, fault)
            if (other := (path.parent / included[1]).resolve()) not in seen:
                seen.add(other)
                yield from _in_requirements(_text(read_given(other)), other.name, other, seen)
        elif (target := _python_target(line)) is not None:
            yield target
        elif line and not line.startswith("-"):
            raise fault_on_line(name, number, Message("it is not a requirement."))


def _python_target(requirement: str) -> str | None:
    """Gives a requirement's target, nothing for one on this machine, and None for text that is no requirement."""
    found = _REQUIREMENT.fullmatch(requirement.strip())
    if found and found[2]:
        return _repository(found[2]) or ("" if re.match(r"file:|[./{]", found[2]) else f"pypi:{_folded(found[1])}")
    if requirement.endswith((".whl", ".zip", ".tar.gz")):
        return ""
    if found is None:
        return _repository(requirement) if re.match(r"[.~]|\S*[/\\]", requirement) else None
    return f"pypi:{_folded(found[1])}{_release_line(found[3])}"


def _in_pyproject(text: str, name: str) -> Iterator[str]:
    try:
        data = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(Message("{file} is not valid TOML: {cause}.", file=name, cause=str(error))) from None
    poetry, uv = dict_in(data, "tool", "poetry"), dict_in(data, "tool", "uv")
    local = [each for each, source in dict_in(uv, "sources").items() if {"path", "workspace"} & dict_in(source).keys()]
    own = {_folded(each) for each in (text_in(data, "project", "name"), "python", *local)}
    groups = [
        dig(data, "project", "dependencies"),
        *dict_in(data, "project", "optional-dependencies").values(),
        *dict_in(data, "dependency-groups").values(),
        *dict_in(data, "tool", "pdm", "dev-dependencies").values(),
        uv.get("dev-dependencies"),
    ]
    for requirement in (each for group in groups for each in list_in(group) if isinstance(each, str)):
        target = _python_target(requirement.removeprefix("-e "))
        if target is None:
            raise InputError(Message("{file}: {text} is not a requirement.", file=name, text=repr(requirement[:80])))
        if target.removeprefix("pypi:").partition("@")[0] not in own:
            yield target
    tables = [poetry.get("dependencies"), poetry.get("dev-dependencies")]
    tables += [dig(group, "dependencies") for group in dict_in(poetry, "group").values()]
    for package, wanted in (pair for table in tables for pair in dict_in(table).items()):
        if _folded(package) not in own and not dig(wanted, "path"):
            line = _release_line(text_in(wanted) or text_in(wanted, "version"))
            yield _repository(text_in(wanted, "git")) or f"pypi:{_folded(package)}{line}"


def _in_package_json(text: str, name: str) -> Iterator[str]:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(Message("{file} is not valid JSON: {cause}.", file=name, cause=str(error))) from None
    seen = set()
    for package, value in (pair for group in _NPM_GROUPS for pair in dict_in(data, group).items()):
        wanted = text_in(value).strip()
        is_comment = package.startswith("//")
        if package in seen or is_comment or re.match(r"(?:workspace|file|link|portal):|[.~]?\.?/", wanted):
            continue
        seen.add(package)
        if alias := re.fullmatch(r"npm:(@?[^@]+)@?(.*)", wanted):
            package, wanted = alias.groups()
        address = re.sub(r"^(github|gitlab):", r"\1.com/", re.sub(r"^(?=[\w-]+/)", "github:", wanted))
        yield _repository(address) or f"npm:{package}{_release_line(wanted)}"


def _release_line(constraint: str) -> str:
    """Gives the major version to which a constraint keeps, so that a new patch makes no new product."""
    if found := _ONE_LINE.fullmatch(constraint.strip()):
        return f"@{found[1]}"
    least, below = (re.search(rf"{sign}\s*([0-9]{{1,9}})(\.0)*", constraint) for sign in (">=?", "<"))
    is_next = least and below and int(below[1]) == int(least[1]) + 1 and not constraint[below.end() :].startswith(".")
    return f"@{least[1]}" if least and is_next else ""


def _repository(address: str) -> str:
    """Gives the repository that a dependency is installed from, without its credentials and its revision."""
    repository = read_repository(re.sub(r"@[^/:]*$", "", address.partition("#")[0]))
    return repository.url if repository else ""


def _folded(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
