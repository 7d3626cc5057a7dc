"""From a page's loads to its figures, as Google defines them, and to their causes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from statistics import median

from arpent.audits.causes.wording import shown
from arpent.audits.models.speed import THRESHOLDS, PageSpeed, SpeedCause, SpeedCauseKind
from arpent.core.messages import Message
from arpent.core.page_loads import Emulation, PageLoad, Shift, Span
from arpent.core.redaction import redact
from arpent.core.urls import origin_of

_WINDOW_GAP_MS, _WINDOW_MS = 1000, 5000
_LONG_TASK_MS = 50
_NAMED = 3  # causes of one kind
_NOT_LOADED = 20
# Less than these is not worth a reader's time.
_SERVER_MS = 600
_DELAY_MS = 200
_WASTED_BYTES = 20_000
_SHIFT = 0.01


def largest_paint(load: PageLoad) -> float:
    return load.before + load.paint.at


def layout_shift(load: PageLoad) -> float:
    return sum(shift.score for shift in _worst_window(load.shifts))


def blocking_time(load: PageLoad) -> float:
    return sum(_blocked(task, load) for task in load.tasks)


def with_figures(row: PageSpeed, loads: Sequence[PageLoad], emulation: Emulation) -> PageSpeed:
    """Fills in the medians. The causes of each figure are those of the load that is nearest to its median."""

    def middle(figure: Callable[[PageLoad], float]) -> float:
        return median(map(figure, loads))

    def typical(figure: Callable[[PageLoad], float]) -> PageLoad:
        return min(loads, key=lambda load: abs(figure(load) - middle(figure)))

    painted = typical(largest_paint)
    delays = sorted(_paint_causes(painted, emulation), key=lambda each: -each[0])
    return replace(
        row,
        lcp_ms=round(middle(largest_paint)),
        cls=round(middle(layout_shift), 3),
        tbt_ms=round(middle(blocking_time)),
        fcp_ms=round(middle(lambda load: load.before + load.first_paint)),
        ttfb_ms=round(middle(lambda load: load.before + load.first_byte)),
        bytes=round(middle(lambda load: sum(load.sizes.values()))),
        requests=round(middle(lambda load: load.requests)),
        lcp_element=painted.paint.element or None,
        causes=(
            *(cause for _, cause in delays),
            *_oversized_images(painted, emulation),
            *_shift_causes(typical(layout_shift)),
            *_task_causes(typical(blocking_time)),
        ),
        runs=len(loads),
        not_loaded={_object(url): why for url, why in islice(painted.not_loaded.items(), _NOT_LOADED)},
    )


def _worst_window(shifts: Iterable[Shift]) -> list[Shift]:
    """Finds the burst of shifts that scores most. One ends after a second without any, or after five seconds."""
    windows: list[list[Shift]] = []
    for shift in sorted(shifts):
        last = windows[-1] if windows else None
        if last and shift.at - last[-1].at <= _WINDOW_GAP_MS and shift.at - last[0].at <= _WINDOW_MS:
            last.append(shift)
        else:
            windows.append([shift])
    return max(windows, key=lambda window: sum(shift.score for shift in window), default=[])


def _blocked(task: Span, load: PageLoad) -> float:
    """Gives the part of a task, after the first paint, that is over 50 ms."""
    return max(0, task.end - max(task.start, load.first_paint) - _LONG_TASK_MS)


def _paint_causes(load: PageLoad, emulation: Emulation) -> Iterator[tuple[float, SpeedCause]]:
    """Gives what delays the largest paint, each with about how much."""

    def cause(delay: float, kind: SpeedCauseKind, object: str, summary: str) -> tuple[float, SpeedCause]:
        return delay, SpeedCause(kind, "lcp_ms", _object(object), summary)

    paint, page = load.paint, _name(load.url, load)
    if (lost := load.before + load.redirected) > _DELAY_MS:
        summary = Message("The redirect to {url} takes {ms} ms", url=page, ms=round(lost))
        yield cause(lost, SpeedCauseKind.REDIRECT, load.url, summary)
    if (waited := load.first_byte - load.redirected) > _SERVER_MS + emulation.latency_ms / 2:
        summary = Message("The server takes {ms} ms to answer for {url}", url=page, ms=round(waited))
        yield cause(waited, SpeedCauseKind.SLOW_SERVER, load.url, summary)
    blocking = {each.url: each.end - each.start for each in load.blocking if each.end <= paint.at}
    for url, spent in _worst(blocking, _DELAY_MS):
        summary = Message("{url} blocks rendering for {ms} ms", url=_name(url, load), ms=round(spent))
        yield cause(spent, SpeedCauseKind.RENDER_BLOCKING, url, summary)
    late, is_image = paint.at - load.first_paint, paint.url.startswith("http")
    if paint.is_lazy and is_image:
        summary = Message("{url} is loaded lazily, though it is the largest element", url=_name(paint.url, load))
        yield cause(late + 1, SpeedCauseKind.LAZY_LCP_IMAGE, paint.url, summary)
    # What none of the above explains is the element's own lateness.
    late = paint.at - max([load.first_byte, *(each.end for each in load.blocking if each.url in blocking)])
    if (
        late > _DELAY_MS
        and largest_paint(load) > THRESHOLDS["lcp_ms"][0]
        and late > max(blocking.values(), default=0) / 4
    ):
        if is_image:
            size = round(load.sizes.get(paint.url, 0) / 1000)
            summary = Message(
                "The largest element, {url} ({size} kB), appears {ms} ms after the page could be drawn",
                url=_name(paint.url, load),
                size=size,
                ms=round(late),
            )
        else:
            summary = Message(
                "The largest element, {name}, appears {ms} ms after the page could be drawn",
                name=paint.element or page,
                ms=round(late),
            )
        yield cause(late, SpeedCauseKind.LATE_LCP, paint.url if is_image else paint.element or load.url, summary)


def _oversized_images(load: PageLoad, emulation: Emulation) -> Iterator[SpeedCause]:
    # A file that is shown twice is judged by its larger box.
    images = {image.url: image for image in sorted(load.images, key=lambda image: image.box_width * image.box_height)}
    wasted = {}
    for url, image in images.items():
        scale = emulation.density * max(image.box_width / image.width, image.box_height / max(image.height, 1))
        if scale**2 <= 0.5 and not url.partition("?")[0].endswith(".svg"):
            wasted[url] = load.sizes.get(url, 0) * (1 - scale**2)
    for url, _ in _worst(wasted, _WASTED_BYTES):
        image = images[url]
        summary = Message(
            "{url} ({size} kB) has {pixels} pixels, and is shown in {box}",
            url=_name(url, load),
            size=round(load.sizes[url] / 1000),
            pixels=f"{image.width}×{image.height}",
            box=f"{image.box_width}×{image.box_height}",
        )
        yield SpeedCause(SpeedCauseKind.OVERSIZED_IMAGE, "lcp_ms", _object(url), summary)


def _shift_causes(load: PageLoad) -> Iterator[SpeedCause]:
    scores: defaultdict[str, float] = defaultdict(float)
    for shift in _worst_window(load.shifts):
        scores[shift.element or "body"] += shift.score
    for element, score in _worst(scores, _SHIFT):
        summary = Message("{name} shifts, which scores {score}", name=element, score=round(score, 2))
        yield SpeedCause(SpeedCauseKind.LAYOUT_SHIFT, "cls", element, summary)


def _task_causes(load: PageLoad) -> Iterator[SpeedCause]:
    """Charges each long task to the script that ran longest in it. One with no script is the page's own layout."""
    blocked: defaultdict[str, float] = defaultdict(float)
    for task in load.tasks:
        overlaps = ((min(task.end, each.end) - max(task.start, each.start), each.url) for each in load.scripts)
        overlap, url = max(overlaps, default=(0, ""))
        blocked[url or load.url if overlap > 0 else ""] += _blocked(task, load)
    for url, spent in _worst(blocked, _LONG_TASK_MS):
        if not url:
            summary = Message("Parsing and laying out the page blocks it for {ms} ms", ms=round(spent))
        elif url == load.url:
            summary = Message("A script within the page blocks it for {ms} ms", ms=round(spent))
        else:
            summary = Message("{url} blocks the page for {ms} ms", url=_name(url, load), ms=round(spent))
        yield SpeedCause(SpeedCauseKind.LONG_TASKS, "tbt_ms", _object(url or load.url), summary)


def _worst(amounts: dict[str, float], least: float) -> list[tuple[str, float]]:
    return sorted((each for each in amounts.items() if each[1] >= least), key=lambda each: -each[1])[:_NAMED]


def _object(url: str) -> str:
    return redact(url)[:2000]


def _name(url: str, load: PageLoad) -> str:
    return shown(redact(url), origin_of(load.url))
