"""A job's options as the fields of a request, for the API and for MCP."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import Field

from arpent.core import limits
from arpent.core.options import FrontEnd, OptionField, Options
from arpent.ui.options import Decorator, parameter, spread_options

Text = Annotated[str, Field(max_length=limits.URL_LENGTH, pattern=r"^[^\x00]*$")]

_JSON_TYPES: dict[Any, Any] = {
    str: Text,
    str | None: Text | None,
    Sequence[str]: list[Text],
    Mapping[str, str]: dict[Text, Text],
}


def with_arguments(model: type[Options], **fixed: Any) -> Decorator[Any]:
    """Gives an MCP tool an argument for each of a job's options, and hands it their values as `options`."""
    added = [parameter(each.name, *json_field(each)) for each in model.offered(FrontEnd.MCP)]
    return spread_options(added, lambda given: model.from_dict({**given, **fixed}))


def json_field(option: OptionField) -> tuple[Any, Any]:
    """Gives the option's type, with its bounds and its help, and its default."""
    least, most = option.about.bounds or (None, None)
    annotation = _JSON_TYPES.get(option.annotation, option.annotation)
    default = list(option.default) if option.kind is Sequence else option.default
    strict = False if option.choices else None  # JSON gives a member of an enumeration as its text
    return Annotated[annotation, Field(ge=least, le=most, description=option.about.help, strict=strict)], default
