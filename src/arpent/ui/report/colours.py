"""The report's colours, worked out from the brand's so that text can be read on any of them."""

from typing import NamedTuple

_DEFAULT = "#24425f"
_READABLE = 4.5  # the contrast that WCAG asks of small text
_WHITE, _BLACK = "#ffffff", "#000000"


class Palette(NamedTuple):
    fill: str  # the brand's own
    on_fill: str
    tint: str
    text: str  # the brand's, darkened until it can be read on the tint and on white


def palette(colour: str | None) -> Palette:
    fill = text = colour or _DEFAULT
    tint = _mixed(fill, _WHITE, 0.93)
    while contrast(text, tint) < _READABLE:
        text = _mixed(text, _BLACK, 0.05)
    return Palette(fill, _WHITE if contrast(fill, _WHITE) >= _READABLE else _BLACK, tint, text)


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    shares = (channel / 255 for channel in bytes.fromhex(colour[1:]))
    red, green, blue = (each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in shares)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _mixed(colour: str, other: str, share: float) -> str:
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(int(own + (theirs - own) * share) for own, theirs in pairs).hex()
