"""Gives a command or a tool one parameter for each option of a model, and finds the option that a flag names."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any, TypeVar

from arpent.audits.options import AuditOptions
from arpent.core.options import FrontEnd, OptionField, Options
from arpent.harvests.options import ResolveOptions

R = TypeVar("R")
Decorator = Callable[[Callable[..., R]], Callable[..., R]]


def parameter(name: str, annotation: Any, default: Any) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


def spread_options(added: Sequence[inspect.Parameter], read: Callable[[Mapping[str, Any]], Options]) -> Decorator[R]:
    """Shows these parameters in place of a function's keyword `options`, which `read` builds from their values."""

    def decorate(function: Callable[..., R]) -> Callable[..., R]:
        @wraps(function)
        def spread(*arguments: Any, **given: Any) -> R:
            values = {each.name: given.pop(each.name, each.default) for each in added}
            return function(*arguments, options=read(values), **given)

        signature = inspect.signature(function)
        shown = [each for own in signature.parameters.values() for each in (added if own.name == "options" else [own])]
        spread.__signature__ = signature.replace(parameters=shown)  # type: ignore[attr-defined]
        spread.__annotations__ = {each.name: each.annotation for each in shown if each.annotation is not each.empty}
        return spread

    return decorate


def by_flag(front_end: FrontEnd) -> dict[str, OptionField]:
    """Gives the options of both jobs that this front end has, by the id of the `Flag` that names each."""
    offered = *ResolveOptions.offered(front_end), *AuditOptions.offered(front_end)
    return {each.about.flag or each.name: each for each in offered}
