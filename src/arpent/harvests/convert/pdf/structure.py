"""Tells a PDF's headings from its text, and drops what its pages repeat at their head and foot."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from arpent.harvests.convert.pdf.lines import Line

_LEADERS = re.compile(r"(?:\. ?){4}\W{0,3}(?:\d+|[ivxlc]+)(?:, ?\d+)*$")  # in a table of contents, or an index
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_NUMBERED = re.compile(r"(?:[^\W\d]+ )?(?:\d+|[IVX]+|[A-Z])(?:\.\d+)*[.:]?(?: |$)")
_EDGE_ROWS = 2
_HEADING_LINES = 3
_HEADING_LENGTH = 150
_LARGER = 1.12


@dataclass(frozen=True, slots=True)
class Bookmark:
    title: str
    level: int  # from 1
    page: int


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    level: int
    page: int
    is_bookmark: bool = False


def body_size(pages: Sequence[list[Line]]) -> float:
    """Gives the size of the running text."""
    sizes = Counter[float]()
    for lines in pages:
        for line in lines:
            sizes[line.size] += 1 if line.is_code else len(line.text)
    return max(sizes, key=sizes.__getitem__, default=0.0)


def without_furniture(pages: Sequence[list[Line]], body: float) -> list[list[Line]]:
    """Drops running heads, page numbers, and the entries of a table of contents."""
    kept = list(pages)
    for edge in (max, min) * _EDGE_ROWS:
        rows: defaultdict[int, list[list[Line]]] = defaultdict(list)
        for lines in filter(None, kept):
            height = edge(line.baseline for line in lines)
            row = [line for line in lines if abs(line.baseline - height) < 2]
            if row and row[0].size < _LARGER * body:
                rows[round(height)].append(row)
        furniture = {line for alike in rows.values() for row in _running(alike, len(pages)) for line in row}
        kept = [[line for line in lines if line not in furniture] for lines in kept]
    return list(map(_without_contents, kept))


def _without_contents(lines: list[Line]) -> list[Line]:
    """Drops the lines whose dots lead to a page's number and, if there are many, their chapters' lines too."""
    kept = [line for line in lines if not _LEADERS.search(line.text[-40:])]
    is_contents = 2 * len(kept) < len(lines)
    return [line for line in kept if not (is_contents and line.words[-1].text.isdigit())]


def _running(rows: list[list[Line]], pages: int) -> list[list[Line]]:
    """Of the outermost rows at one height, gives those that repeat their words or count the pages."""
    if len(rows) < max(2, pages / 4):
        return []
    texts = [" ".join(line.text for line in row) for row in rows]
    wordings = [re.sub(r"\d+|\b[ivxlc]+$", "", text).strip() for text in texts]
    offsets = [
        {int(number) - row[0].page for number in re.findall(r"\b[0-9]{1,4}\b", text)}
        for row, text in zip(rows, texts, strict=True)
    ]
    repeats, counts = Counter(wordings), Counter(offset for each in offsets for offset in each)
    half = max(2, len(rows) / 2)
    numbering = {offset for offset, count in counts.items() if count >= half}
    return [
        row
        for row, wording, own in zip(rows, wordings, offsets, strict=True)
        if repeats[wording] >= (2 if numbering else half) or own & numbering or (numbering and not wording)
    ]


def with_headings(pages: Sequence[list[Line]], bookmarks: Sequence[Bookmark], body: float) -> list[Line | Heading]:
    """Gives all lines in order. Those that a bookmark names, and those in larger type, become headings."""
    marked: dict[Line, Heading | None] = {}  # None for a heading's further lines
    levels: defaultdict[float, Counter[int]] = defaultdict(Counter)
    unplaced: defaultdict[int, list[Heading]] = defaultdict(list)
    for bookmark in bookmarks:
        if lines := _named_lines(bookmark.title, [line for line in pages[bookmark.page] if line not in marked], body):
            marked.update(dict.fromkeys(lines))
            marked[lines[0]] = Heading(_numbered(bookmark.title, lines), bookmark.level, bookmark.page, True)
            levels[lines[-1].size][bookmark.level] += 1
        elif bookmark.level == 1:  # a chapter still starts here, though its title may be a picture
            unplaced[bookmark.page].append(Heading(bookmark.title, 1, bookmark.page, True))
    larger = [run for lines in pages for run in _larger_runs([line for line in lines if line not in marked], body)]
    sizes, level = Counter(run[0].size for run in larger), 0
    level_of: dict[float, int] = {}
    for size in sorted({*levels, *sizes}, reverse=True):
        level_of[size] = levels[size].most_common(1)[0][0] if size in levels else level + 1
        if size in levels or (sizes[size] > 1 and not levels):  # a cover's many sizes are no levels
            level = level_of[size]
    for run in larger:
        marked.update(dict.fromkeys(run))
        marked[run[0]] = Heading(" ".join(line.text for line in run), level_of[run[0].size], run[0].page)
    found = (each for page, lines in enumerate(pages) for each in (*unplaced[page], *(marked.get(n, n) for n in lines)))
    return [each for each in found if each]


def _named_lines(title: str, lines: list[Line], body: float) -> list[Line]:
    """Finds the lines that spell a bookmark's title, with or without a number before it."""
    wanted, texts = _letters(title), [_letters(line.text) for line in lines]
    found: list[list[Line]] = []
    for start in range(len(lines) if wanted else 0):
        for end in range(start + 1, min(start + _HEADING_LINES, len(lines)) + 1):
            spelt, run = "".join(texts[start:end]), lines[start:end]
            if spelt.endswith(wanted):
                stands_out = all(line.size >= _LARGER * body for line in run)
                if spelt == wanted or (_NUMBERED.match(run[0].text) and (stands_out or _is_numbered(run, wanted))):
                    found.append(run)
                break
            if len(spelt) > len(wanted) / 2 and wanted.endswith(spelt) and run[0].size >= _LARGER * body:
                found.append(run)
    return max(found, key=lambda run: (run[-1].size, run[-1].is_bold), default=[])


def _is_numbered(run: list[Line], wanted: str) -> bool:
    return _letters(_NUMBERED.sub("", " ".join(line.text for line in run), count=1)) == wanted


def _numbered(title: str, lines: list[Line]) -> str:
    """Gives the bookmark's title, which is spelt better than the page's, with the number that the page shows."""
    shown = " ".join(line.text for line in lines)
    number = _NUMBERED.match(shown)
    if _letters(shown) == _letters(title) or not _letters(shown).endswith(_letters(title)):
        return title
    return f"{number[0]}{title}" if number and _is_numbered(lines, _letters(title)) else shown


def _larger_runs(lines: list[Line], body: float) -> Iterator[list[Line]]:
    runs: list[list[Line]] = []
    for line in lines:
        stands_out = line.size >= _LARGER * body or (line.size > 1.05 * body and line.is_bold)
        if stands_out and not line.is_code and any(map(str.isalpha, line.text)):
            last = runs[-1][-1] if runs else None
            if last and last.size == line.size and 0 < last.baseline - line.baseline < 1.5 * line.size:
                runs[-1].append(line)
            else:
                runs.append([line])
    return (run for run in runs if sum(len(line.text) for line in run) <= _HEADING_LENGTH)


def _letters(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", text).casefold()
