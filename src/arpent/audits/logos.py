"""Checks a logo, and gives it as a `data:` URL. It is told by its content, never by its name."""

import re
import struct
from base64 import b64encode
from io import BytesIO
from xml.parsers import expat

import imagesize  # type: ignore[import-untyped]

from arpent.audits.models.brands import LOGO_BYTES
from arpent.core.errors import InputError
from arpent.core.messages import Message

_PIXELS = 25_000_000  # a small file can unpack to more than a browser draws
# Each format's start, and the end without which its file is cut short.
_BITMAPS = {
    "image/png": (rb"\x89PNG\r\n\x1a\n", b"IEND"),
    "image/jpeg": (rb"\xff\xd8\xff", b"\xff\xd9"),
    "image/gif": (rb"GIF8[79]a", b"\0;"),
    "image/webp": (rb"RIFF....WEBP", b""),
}
_SVG = "http://www.w3.org/2000/svg svg"
_ACTIVE = frozenset(("script", "foreignobject", "handler", "iframe", "embed", "object"))
_INSIDE = r"(?:#|data:(?:image/(?:png|jpe?g|gif|webp)|font/|application/(?:x-)?font))"
# A backslash in CSS can spell any of the others.
_CSS_LOADS = re.compile(rf"url\((?![\s'\"]*{_INSIDE})|@import|image-set\(|\\", re.IGNORECASE)

_NO_IMAGE = Message("The logo is not an image that arpent can use. Give a PNG, JPEG, GIF, WebP or SVG file.")
_SCRIPT = Message("The logo is an SVG with a script or a web page in it. Export it as plain SVG, or as PNG.")
_OUTSIDE = Message("The logo is an SVG that refers to something outside itself. Embed that, or export it as PNG.")


def logo_url(data: bytes) -> str:
    if len(data) > LOGO_BYTES:
        raise InputError(Message("A logo may have {size} MB at most.", size=LOGO_BYTES // 1_000_000))
    kind = next((kind for kind, (start, _) in _BITMAPS.items() if re.match(start, data, re.DOTALL)), None)
    if kind:
        _check_bitmap(data, _BITMAPS[kind][1])
    else:
        _SvgCheck().read(data)
    return f"data:{kind or 'image/svg+xml'};base64,{b64encode(data).decode()}"


def _check_bitmap(data: bytes, end: bytes) -> None:
    try:
        width, height = imagesize.get(BytesIO(data))
    except (ValueError, struct.error):
        raise InputError(_NO_IMAGE) from None
    if min(width, height) < 1 or end not in data:
        raise InputError(_NO_IMAGE)
    if width * height > _PIXELS:
        raise InputError(Message("A logo may have {count} million pixels at most.", count=_PIXELS // 1_000_000))


class _SvgCheck:
    def __init__(self) -> None:
        self._open: list[str] = []
        self._styles: list[str] = []

    def read(self, data: bytes) -> None:
        parser = expat.ParserCreate(namespace_separator=" ")
        parser.StartElementHandler, parser.CharacterDataHandler = self._start, self._text
        parser.EndElementHandler = lambda name: self._open.pop()
        parser.ProcessingInstructionHandler, parser.EntityDeclHandler = self._instruction, self._entity
        try:
            parser.Parse(data, True)
        except (expat.ExpatError, LookupError, ValueError):  # the last two are for its encoding
            raise InputError(_NO_IMAGE) from None
        if _CSS_LOADS.search("".join(self._styles)):
            raise InputError(_OUTSIDE)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if not self._open and name != _SVG:
            raise InputError(_NO_IMAGE)
        self._open.append(_local(name))
        for key, value in attributes.items():
            # An animation can set any attribute.
            own = _local(value.rpartition(":")[2] if key == "attributeName" else key)
            if own.startswith("on") or value.lstrip().lower().startswith("javascript:"):
                raise InputError(_SCRIPT)
            is_css = " " not in key and not key.startswith(("data-", "aria-"))
            leads_out = own in ("href", "src", "base") and not re.match(_INSIDE, value.strip())
            if leads_out or (is_css and _CSS_LOADS.search(value)):
                raise InputError(_OUTSIDE)
        if self._open[-1] in _ACTIVE:
            raise InputError(_SCRIPT)

    def _text(self, text: str) -> None:
        if "style" in self._open:
            self._styles.append(text)

    def _instruction(self, target: str, _: str) -> None:
        if target == "xml-stylesheet":
            raise InputError(_OUTSIDE)

    def _entity(self, _name: str, _is_parameter: bool, value: str | None, *_: object) -> None:
        """Illustrator names its namespaces with entities. One made of others can grow without bound."""
        if value is None or "&" in value:
            raise InputError(_OUTSIDE)


def _local(name: str) -> str:
    return name.rpartition(" ")[2].lower()
