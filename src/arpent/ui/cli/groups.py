"""Groups of commands that read their arguments, or report a fault in them, in their own way."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from typer import TyperException
from typer.core import TyperGroup

from arpent.core.redaction import redact


class RedactingGroup(TyperGroup):
    """Keeps secrets out of usage errors, which repeat the argument at fault."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with _redacted():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with _redacted():
            return super().invoke(ctx)


@contextmanager
def _redacted() -> Iterator[None]:
    try:
        yield
    except TyperException as error:
        error.message = redact(error.message)
        raise


class DefaultAddGroup(TyperGroup):
    """Runs its `add` when no other command is named."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        is_named = not args or args[0] in (*self.commands, "--help")
        return super().parse_args(ctx, args if is_named else ["add", *args])
