"""Finds the passwords and tokens in URLs, so that they are neither shown nor stored."""

import re
from collections.abc import Mapping
from typing import Any

from arpent.core.messages import Message, rewrite

MASK = "***"

_END = r"(?:[&#\s'\"<>]|%26|[.,:;)]*(?:\s|$))"
_WORDS = r"[a-z]{1,15}(?:(?:[-_./+]|%20|%2F)(?:[a-z]{1,15}\d?|\d{1,4}))++"  # getting-started-v2, ERR_NOT_FOUND
_NAME = (
    r"[\w.-]{0,40}(?:token|secret|password|passwd|passcode|credential|signature|protection-bypass"
    r"|(?:api|access|auth|private|license|subscription)[-_]?key)"
    r"|(?:[\w.-]{0,40}[-_])?(?:auth|authorization|jwt|sig|pwd|pass)"
    rf"(?!(?:=|%3D)(?:\d{{1,3}}|true|false){_END})"
    # One that is short or made of words names a page, such as a wiki's space or an error.
    rf"|(?:key|code)(?=(?:=|%3D)(?!{_WORDS}{_END})[\w.~+/%-]{{16}})"
)
_SECRET_PARAMETER = re.compile(rf"(?:{_NAME})=.", re.IGNORECASE)
# Also when the URL is itself the escaped value of a parameter, as in a redirect to a login page.
_PARAMETER_IN_TEXT = re.compile(
    rf"((?:[?&;#]|%3F|%26)(?:{_NAME})(?:=|%3D))[^\s&#'\"<>]*[^\s&#'\"<>.,:;)]", re.IGNORECASE
)
_LOGIN_IN_TEXT = re.compile(
    r"(?<=://)(?:[^\s/?#:@'\"\[]*+:(?!\d+[/?#])[^\s'\"]*|[^\s/?#'\"]+)(?=@)"  # a password may hold a bare / or @
    r"|(?<![^\s'\"(])(?!mailto:)"
    r"(?!(?:pypi|npm|cargo|go|maven|rubygems|nuget):@?[^\s@]+@v?\d[\w.+!-]*+(?!/|:\d))"  # a package and its version
    r"[\w.%+-]++:(?!//|\d+/)[^\s'\"]+(?=@[\w\[])"
)


def redact(text: str) -> str:
    """Masks the user, the password and the tokens of every URL in a text."""
    if isinstance(text, Message):
        return rewrite(text, redact)
    if "@" in text:
        text = _LOGIN_IN_TEXT.sub(MASK, text)
    return _PARAMETER_IN_TEXT.sub(rf"\1{MASK}", text)


def redact_all(value: Any) -> Any:
    """Redacts each text in a value that is made of mappings, lists and tuples."""
    if isinstance(value, str):
        masked = redact(value)
        return value if masked == value else masked
    if isinstance(value, Mapping):
        return {redact_all(key): redact_all(each) for key, each in value.items()}
    return type(value)(map(redact_all, value)) if isinstance(value, list | tuple) else value


def split_tokens(url: str) -> tuple[str, str]:
    """Gives the URL without the parameters that hold a token, and those parameters as a query."""
    address, _, query = url.partition("?")
    parts = query.split("&")
    tokens = [part for part in parts if _SECRET_PARAMETER.match(part)]
    if not tokens:
        return url, ""
    kept = "&".join(part for part in parts if part not in tokens)
    return f"{address}?{kept}" if kept else address, "&".join(tokens)


def without_secrets(typed: str) -> str:
    """Gives an address as it was typed, less its user, its password and its tokens."""
    address, _, fragment = re.sub(r"^(\w+://)?[^/?#]*@", r"\1", typed).partition("#")
    is_harmless = fragment and redact(f"#{fragment}") == f"#{fragment}"
    return split_tokens(address)[0] + (f"#{fragment}" if is_harmless else "")
