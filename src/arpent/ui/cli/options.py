"""A job's options as flags."""

import inspect
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import typer

from arpent.core.errors import InputError
from arpent.core.options import OptionField, Options
from arpent.ui.options import Decorator, parameter, spread_options

_METAVARS = {int: "N", float: "N", str: "TEXT", Sequence: "TEXT", Mapping: "'NAME: VALUE'"}


def with_flags(model: type[Options], offered: Sequence[OptionField], arguments: Sequence[str] = ()) -> Decorator[None]:
    """Gives a command a flag for each of these options, and hands it their checked values as `options`.

    Those named in `arguments` are required, and have no flag.
    """

    def read(given: Mapping[str, Any]) -> Options:
        options = model.from_dict({each.name: _value(each, given[each.name]) for each in offered})
        options.check()
        return options

    return spread_options([(_argument if each.name in arguments else _parameter)(each) for each in offered], read)


def _argument(option: OptionField) -> inspect.Parameter:
    argument = typer.Argument(metavar=option.about.metavar, help=option.about.help)
    return parameter(option.name, Annotated[option.kind, argument], inspect.Parameter.empty)


def _flag(option: OptionField) -> str:
    prefix = "--no-" if option.default is True else "--"
    return prefix + (option.about.flag or option.name).replace("_", "-")


def _parameter(option: OptionField) -> inspect.Parameter:
    annotation, default, help = option.annotation, option.default, option.about.flag_help or option.about.help
    if option.kind in (Sequence, Mapping):
        annotation, default, help = list[str] | None, None, f"{help} Can be repeated."
    elif option.kind is bool:
        default = False
    flag = typer.Option(_flag(option), help=help, metavar=option.about.metavar or _METAVARS.get(option.kind))
    return parameter(option.name, Annotated[annotation, flag], default)


def _value(option: OptionField, given: Any) -> Any:
    if option.kind is Mapping:
        pairs = [line.partition(":") for line in given or ()]
        if not all(colon for _, colon, _ in pairs):
            raise InputError(f"A {_flag(option)} has no colon. Write it in quotes, as 'Name: value'.")
        return {name.strip(): value for name, _, value in pairs}
    if option.kind is bool:
        return given != option.default  # its flag asks for the opposite of its default
    return option.default if given is None else given
