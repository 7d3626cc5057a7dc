"""What a form was sent with, and what is wrong with it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated

from fastapi import Depends, Request
from starlette.datastructures import UploadFile

from arpent.audits.models.crawls import AuditOptions
from arpent.core import limits
from arpent.core.errors import BusyError, InputError, NotFoundError
from arpent.core.messages import rewrite
from arpent.core.sites import Site
from arpent.core.url_patterns import read_pattern
from arpent.ui.hints import without_commands
from arpent.ui.i18n import Translator


class FormError(Exception):
    """Its route shows the form again. With no `field`, the message goes at the top."""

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


Typed = Annotated[Mapping[str, str], Depends(_typed)]
Upload = Annotated[tuple[bytes, str] | None, Depends(_upload)]  # its bytes and its name


@contextmanager
def blaming(field: str | None) -> Iterator[None]:
    try:
        yield
    except BusyError as error:
        raise FormError(None, error.message, 409) from None
    except (InputError, NotFoundError) as error:
        raise FormError(field, rewrite(error.message, lambda text: without_commands(text)[:1000])) from None


def lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def most_pages(_: Translator, typed: Mapping[str, str]) -> int:
    digits = "".join(typed.get("max_pages", "").replace(",", " ").split()) or str(AuditOptions().max_pages)
    if not (digits.isascii() and digits.isdigit() and len(digits) < 10 and 1 <= int(digits) <= limits.MAX_PAGES):
        raise FormError("max_pages", _("Give a number from 1 to {count}.", count=limits.MAX_PAGES))
    return int(digits)


def crawl_options(_: Translator, typed: Mapping[str, str], site: Site) -> AuditOptions:
    patterns = {}
    for name in ("include", "exclude"):
        with blaming(name):
            patterns[name] = [read_pattern(line, site.key) for line in lines_of(typed.get(name, ""))]
    return AuditOptions(
        max_pages=most_pages(_, typed),
        include=patterns["include"],
        exclude=patterns["exclude"],
        render="render" in typed,
        sitemap_only="sitemap_only" in typed,
        check_external="check_external" in typed,
    )
