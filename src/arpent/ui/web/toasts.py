"""What a toast says. A cookie carries it across the redirect that follows a form."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote, unquote

from fastapi import Request, Response
from pydantic import TypeAdapter

_COOKIE = "arpent_notice"
_BYTES = 3800  # a browser drops a cookie of over 4,096


@dataclass(frozen=True, slots=True)
class Toast:
    lines: list[str]
    tone: Literal["good", "warning", "error"] = "good"
    stays: bool = False


_FORM = TypeAdapter(Toast)


def leave_toast(response: Response, toast: Toast) -> None:
    lines = [line[:300] for line in toast.lines]
    while len(value := quote(_FORM.dump_json(Toast(lines, toast.tone, toast.stays)), safe="")) > _BYTES:
        lines.pop()
    response.set_cookie(_COOKIE, value, max_age=60, httponly=True)


def left_toast(request: Request) -> Toast | None:
    with suppress(KeyError, ValueError):
        return _FORM.validate_json(unquote(request.cookies[_COOKIE]))
    return None


def clear_toast(response: Response) -> None:
    response.delete_cookie(_COOKIE, httponly=True)
