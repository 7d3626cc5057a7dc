"""What a toast says. A cookie carries it across the redirect that follows a form."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal
from urllib.parse import quote, unquote

from fastapi import Request, Response
from pydantic import TypeAdapter

_COOKIE = "arpent_notice"
_UNDO = re.compile(r"(?:/[\w-]+)+/undo")  # another program on this host can set the cookie too
_BYTES = 3800  # a browser drops a cookie of over 4,096


@dataclass(frozen=True, slots=True)
class Toast:
    lines: list[str]
    tone: Literal["good", "warning", "error"] = "good"
    stays: bool = False
    undo: str = ""  # the path of the form that takes back what was done


_FORM = TypeAdapter(Toast)


def leave_toast(response: Response, toast: Toast) -> None:
    lines = [line[:300] for line in toast.lines]
    while len(value := quote(_FORM.dump_json(replace(toast, lines=lines)), safe="")) > _BYTES:
        lines.pop()
    response.set_cookie(_COOKIE, value, max_age=60, httponly=True)


def left_toast(request: Request) -> Toast | None:
    with suppress(KeyError, ValueError):
        toast = _FORM.validate_json(unquote(request.cookies[_COOKIE]))
        return toast if _UNDO.fullmatch(toast.undo) else replace(toast, undo="")
    return None


def clear_toast(response: Response) -> None:
    response.delete_cookie(_COOKIE, httponly=True)
