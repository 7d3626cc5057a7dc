"""How a resource answered, and whether that proves it sound or broken."""

import re
from email.utils import parsedate_tz
from enum import StrEnum
from io import BytesIO
from typing import NamedTuple

from arpent.core import limits
from arpent.core.clock import now
from arpent.core.messages import Message
from arpent.core.references import ResourceKind
from arpent.core.responses import GONE, Failure, Response
from arpent.html.blocks import asks_login, block_in
from arpent.html.notices import notice_in

_START_BYTES = 256 * 1024  # a photograph's size may follow its metadata and its thumbnail
_SNIFFED_BYTES = 64
_OPENS_A_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|head|body|title|h1)", re.IGNORECASE)
_LIFETIME = re.compile(r"(?<![\w-])max-age=\"?0*([0-9]?)")


class Verdict(StrEnum):
    SOUND = "sound"
    BROKEN = "broken"


class Answer(NamedTuple):
    verdict: Verdict | None  # None when the answer proves nothing, as a refusal or an outage does
    status: int = 0  # at the end of its redirects
    failure: str | None = None
    detail: str = ""
    first_status: int = 0
    final_url: str = ""  # if it redirects
    content_type: str = ""
    bytes: int | None = None  # uncompressed
    width: int | None = None
    height: int | None = None
    is_compressed: bool = False
    has_lifetime: bool = False  # its headers let a browser keep it for a time
    checked_at: str = ""
    stamp: str = ""  # names the version that was read, if a repeat audit may use this answer again


def has_enough(start: bytes) -> bool:
    """Tells whether this start of a file shows whether it is a page."""
    return len(start) >= (_START_BYTES if _OPENS_A_PAGE.match(start) else _SNIFFED_BYTES)


def has_image_size(start: bytes) -> bool:
    return len(start) >= _START_BYTES or _image_size(start) is not None


def read_answer(response: Response, kind: ResourceKind | None) -> Answer:
    """Reads a resource's response. `kind` is None for an address that was asked for as a page."""
    verdict, detail = _verdict(response, kind)
    answer = Answer(
        verdict,
        response.status,
        response.failure,
        detail,
        first_status=response.redirects[0].status if response.redirects else response.status,
        final_url=response.final_url if response.final_url != response.url else "",
        checked_at=now(),
    )
    if verdict is not Verdict.SOUND:
        return answer
    size = _image_size(response.body) if response.body and kind in (ResourceKind.IMAGE, None) else None
    is_endless = response.cut and response.size is None
    most = limits.RESOURCE_BYTES
    return answer._replace(
        detail=Message("only its first {size} MB were read", size=most // 1_000_000) if is_endless else "",
        content_type=response.media_type,
        bytes=most if is_endless else response.size,
        width=size[0] if size else None,
        height=size[1] if size else None,
        is_compressed=response.is_compressed,
        has_lifetime=_has_lifetime(response),
    )


def _verdict(response: Response, kind: ResourceKind | None) -> tuple[Verdict | None, str]:
    if response.status in GONE or response.failure == Failure.REDIRECT_LOOP:
        return Verdict.BROKEN, response.detail
    if not response.ok:
        return None, response.detail
    if kind in (ResourceKind.FRAME, ResourceKind.MEDIA) or not (
        response.is_html and _OPENS_A_PAGE.match(response.body)
    ):
        return Verdict.SOUND, ""
    if asks_login(response) or block_in(response) or notice_in(response):
        return None, Message("a login, a challenge or a notice came in its place")
    return Verdict.BROKEN, Message("an HTML page came in its place")


def _image_size(start: bytes) -> tuple[int, int] | None:
    import imagesize  # type: ignore[import-untyped]  # listing commands load this module and read no image

    width, height = imagesize.get(BytesIO(start))
    return (round(width), round(height)) if 0 < width < 2**31 and 0 < height < 2**31 else None


def _has_lifetime(response: Response) -> bool:
    control = response.headers.get("cache-control", "").lower()
    if "no-store" in control or "no-cache" in control:
        return False
    if stated := _LIFETIME.search(control):
        return bool(stated[1])
    expires, sent = (parsedate_tz(response.headers.get(name, "")) for name in ("expires", "date"))
    return expires is not None and (sent is None or expires[:6] > sent[:6])
