"""What a form was sent with, and what is wrong with it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request
from starlette.datastructures import UploadFile

from arpent.core import limits
from arpent.core.errors import BusyError, InputError, NotFoundError
from arpent.core.messages import Message, rewrite
from arpent.core.options import FrontEnd, OptionError, OptionField, Options

Model = TypeVar("Model", bound=Options)

_MAX_DIGITS = 20
_QUOTED_LENGTH = 1000  # a message may quote what was typed


class FormError(Exception):
    """A form cannot be used, and its route shows it again. With no `field`, the message goes at the top."""

    def __init__(self, field: str | None, message: str, status: int = 422) -> None:
        self.field, self.message, self.status = field, message, status


async def _typed(request: Request) -> Mapping[str, str]:
    return {name: value for name, value in (await request.form()).items() if isinstance(value, str)}


async def _upload(request: Request) -> tuple[bytes, str] | None:
    file = (await request.form()).get("file")
    if not isinstance(file, UploadFile):
        return None
    data = await file.read()
    await file.close()
    return (data, file.filename) if file.filename else None


FormValues = Annotated[Mapping[str, str], Depends(_typed)]
Upload = Annotated[tuple[bytes, str] | None, Depends(_upload)]  # its bytes and its name


@contextmanager
def form_errors(field: str | None) -> Iterator[None]:
    """Turns an action's refusal into a `FormError` on this field, or on the option that it names."""
    try:
        yield
    except BusyError as error:
        raise FormError(None, error.message, 409) from None
    except (InputError, NotFoundError) as error:
        field = error.option if isinstance(error, OptionError) else field
        raise FormError(field, rewrite(error.message, lambda text: text[:_QUOTED_LENGTH])) from None


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def read_options(model: type[Model], typed: Mapping[str, str], *also: FrontEnd) -> Model:
    """Reads the fields that the `options` macro has drawn. One that is missing or empty has its default."""
    given = (each for each in model.offered(FrontEnd.APP, *also) if each.name in typed)
    return model.from_dict({each.name: _value(each, typed[each.name].strip()) for each in given})


def _value(option: OptionField, text: str) -> Any:
    if option.kind is bool:
        return bool(text)
    if option.kind is Sequence:
        return lines_of(text)
    if option.kind is int and text:
        digits, (least, most) = "".join(text.replace(",", " ").split()), option.about.bounds or (0, limits.MAX_ID)
        is_number = digits.isascii() and digits.isdigit() and len(digits) < _MAX_DIGITS
        if not (is_number and least <= int(digits) <= most):
            raise FormError(option.name, Message("Give a number from {least} to {most}.", least=least, most=most))
        return int(digits)
    return text or option.default
