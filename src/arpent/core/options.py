"""How a job's options are declared, checked and stored.

An option is one field of its job's model: `depth: Annotated[int, Option(Message("Depth"), "Clicks from home.")] = 3`.
Every front end derives its own flag, field or parameter from it. `arpent --help` reads the models, so they import
nothing heavy.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import MISSING, dataclass, field, fields
from enum import Enum, auto
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Self, get_args, get_origin

from arpent.core.errors import InputError, check_between
from arpent.core.messages import Flag, Message


class FrontEnd(Enum):
    COMMAND = auto()
    SCHEDULE = auto()
    API = auto()
    APP = auto()
    MCP = auto()
    PYTHON = auto()


class OptionError(InputError):
    """The value of one option cannot be used."""

    def __init__(self, message: str = "", option: str = "") -> None:
        super().__init__(message)
        self.option = option


@dataclass(frozen=True, eq=False)
class Option:
    """Describes an option, beside the type and the default that its field gives."""

    label: str  # in the app's forms, so a `Message`
    help: str  # for the command line, the API, MCP and Python
    hint: str = ""  # under its field in a form, so a `Message`
    bounds: tuple[int, int] | None = None
    check: Callable[[Any], None] | None = None  # raises `InputError`
    decides_pages: bool = False  # an interrupted run goes on only with the same value
    secret: bool = False  # never kept once its job has ended
    lacking: Mapping[FrontEnd, str] = field(default_factory=dict)  # the front ends without it, each with the reason
    flag: str | None = None  # the name of its flag, where that is not the field's
    flag_help: str | None = None  # for a switch that is on by default, whose `--no-` flag says the opposite
    metavar: str | None = None


def internal(reason: str, *, decides_pages: bool = False) -> Option:
    """Describes a field that arpent sets itself, and that no front end offers."""
    return Option("", reason, decides_pages=decides_pages, lacking=dict.fromkeys(FrontEnd, reason))


@dataclass(frozen=True, slots=True)
class OptionField:
    """One field of a model, as front ends read it."""

    name: str
    annotation: Any
    kind: Any  # the annotation without its `None` and its parameters: `bool`, `int`, `str`, `Sequence`...
    default: Any
    about: Option

    @property
    def choices(self) -> list[Any]:
        """The values of an enumeration, and none for any other type."""
        return list(self.kind) if issubclass(self.kind, Enum) else []

    def coerced(self, value: Any) -> Any:
        """Turns a value from JSON or from a front end into the field's own type."""
        if self.kind is Sequence:
            return (value,) if isinstance(value, str) else tuple(value or ())
        if self.kind is Mapping:
            return dict(value or {})
        if self.choices and value not in (None, *self.choices):
            fault = Message("“{name}” must be one of: {choices}.", name=self.name, choices=", ".join(self.choices))
            raise OptionError(fault, self.name)
        return None if value is None else self.kind(value) if issubclass(self.kind, Path | Enum) else value


@dataclass(frozen=True)
class Options:
    """The base of each job's model."""

    @classmethod
    @cache
    def declared(cls) -> tuple[OptionField, ...]:
        found = []
        for each in fields(cls):
            annotation, about = get_args(each.type)
            types = get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)
            (kind,) = (get_origin(one) or one for one in types if one is not NoneType)
            default = each.default if each.default_factory is MISSING else each.default_factory()
            found.append(OptionField(each.name, annotation, kind, default, about))
        return tuple(found)

    @classmethod
    def offered(cls, *front_ends: FrontEnd) -> list[OptionField]:
        """Lists the options that all of these front ends have."""
        return [each for each in cls.declared() if each.about.lacking.keys().isdisjoint(front_ends)]

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> Self:
        """Reads stored JSON, or what a front end was given. A missing option has its default; other keys are left."""
        return cls(**{each.name: each.coerced(values[each.name]) for each in cls.declared() if each.name in values})

    def to_dict(self, *, secrets: bool = True) -> dict[str, Any]:
        """Gives the options as JSON holds them."""
        kept = (each.name for each in self.declared() if secrets or not each.about.secret)
        return {name: _as_json(getattr(self, name)) for name in kept}

    def deciding(self) -> dict[str, Any]:
        """Gives, as JSON holds them, the options that must be the same for an interrupted run to go on."""
        return {each.name: _as_json(getattr(self, each.name)) for each in self.declared() if each.about.decides_pages}

    @property
    def has_secret(self) -> bool:
        return any(getattr(self, each.name) for each in self.declared() if each.about.secret)

    def check(self) -> None:
        """Raises `OptionError` for the first value that is out of its bounds, or that fails its own check."""
        for each in self.declared():
            if (value := getattr(self, each.name)) is not None:
                with about_option(each.name):
                    if each.about.bounds:
                        check_between(Flag(each.name), value, *each.about.bounds)
                    if each.about.check:
                        each.about.check(value)


@contextmanager
def about_option(name: str) -> Iterator[None]:
    """Ties any `InputError` to this option, so that a form can show it beside its field."""
    try:
        yield
    except InputError as error:
        raise OptionError(error.message, name) from None


def _as_json(value: Any) -> Any:
    return str(value) if isinstance(value, Path) else list(value) if isinstance(value, tuple) else value
