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
class Notice:
    lines: list[str]
    tone: Literal["good", "warning", "error"] = "good"
    stays: bool = False


_FORM = TypeAdapter(Notice)


def leave_notice(response: Response, notice: Notice) -> None:
    lines = [line[:300] for line in notice.lines]
    while len(value := quote(_FORM.dump_json(Notice(lines, notice.tone, notice.stays)), safe="")) > _BYTES:
        lines.pop()
    response.set_cookie(_COOKIE, value, max_age=60, httponly=True)


def left_notice(request: Request) -> Notice | None:
    with suppress(KeyError, ValueError):
        return _FORM.validate_json(unquote(request.cookies[_COOKIE]))
    return None


def clear_notice(response: Response) -> None:
    response.delete_cookie(_COOKIE, httponly=True)
