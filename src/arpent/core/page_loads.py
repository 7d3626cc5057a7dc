"""What a browser saw while it loaded one page, and the screens on which it can. Times are in milliseconds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class Emulation(NamedTuple):
    width: int
    height: int
    density: float = 1
    is_phone: bool = False
    latency_ms: float = 0
    download_kbps: float = 0  # 0 is no limit
    upload_kbps: float = 0
    cpu_slowdown: float = 1


# Lighthouse 12's, for its DevTools method. The factors 3.75 and 0.9 make up for throttling requests and not packets.
PHONE = Emulation(412, 823, 1.75, True, 150 * 3.75, 1.6 * 1024 * 0.9, 750 * 0.9, 4)
DESKTOP = Emulation(1350, 940)


class Paint(NamedTuple):
    at: float
    element: str = ""
    url: str = ""  # of its image
    is_lazy: bool = False


class Shift(NamedTuple):
    at: float
    score: float
    element: str = ""


class Span(NamedTuple):
    start: float
    end: float
    url: str = ""


class ShownImage(NamedTuple):
    url: str
    width: int  # of the file
    height: int
    box_width: int  # in CSS pixels
    box_height: int


@dataclass(frozen=True, slots=True)
class PageLoad:
    """Times count from the start of the last document, which is `before` ms after that of the first."""

    url: str  # at the end of any redirect
    first_byte: float
    first_paint: float
    paint: Paint  # the largest
    before: float = 0
    redirected: float = 0  # the time that HTTP redirects took
    shifts: Sequence[Shift] = ()
    tasks: Sequence[Span] = ()  # the long ones
    scripts: Sequence[Span] = ()  # that ran in a long frame
    blocking: Sequence[Span] = ()  # the files that hold up rendering
    images: Sequence[ShownImage] = ()
    sizes: Mapping[str, int] = field(default_factory=dict)  # bytes on the wire, by URL
    requests: int = 0
    not_loaded: Mapping[str, str] = field(default_factory=dict)  # what arpent kept from the page, with the reason
