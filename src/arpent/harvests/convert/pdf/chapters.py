"""A PDF as pages of Markdown: one for a short file, and one for each chapter of a long one."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby, islice, pairwise
from urllib.parse import quote, unquote

import pypdfium2
from pypdfium2 import raw

from arpent.core.limits import HEADING_LENGTH
from arpent.core.text import one_line
from arpent.harvests.convert.pdf.blocks import BlockWriter
from arpent.harvests.convert.pdf.lines import BROKEN_WORD, Font, Line, has_image, read_lines
from arpent.harvests.convert.pdf.structure import Bookmark, Heading, body_size, with_headings, without_furniture
from arpent.harvests.convert.syntax import count_words, escaped
from arpent.harvests.models.documents import Document
from arpent.harvests.models.findings import Cause
from arpent.harvests.platforms.values import encodable

PDF_PAGES = 2000

_SHORT_PAGES = 12  # a file of no more stays whole
_LONG_CHAPTER_PAGES = 60  # a part that is longer is split at its own headings
_UNMARKED_PAGES = 20  # to a page of Markdown, where a file has no headings
_BOOKMARKS = 50_000
_FEW_CHARACTERS = 30  # such as the stamp on a scanned page
_GARBLED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_NUMBER = re.compile(r"(?:[^\W\d]+ )?(?:\d+|[IVX]+|[A-Z])(?:\.\d+)*[.:]? ")
_FILE_NAME = re.compile(r"\.\w{2,4}$|^untitled", re.I)

_Part = Sequence[Line | Heading]


@dataclass(frozen=True, slots=True)
class Pdf:
    chapters: tuple[tuple[Document, int], ...] = ()  # each with the number of its first page
    pages: int = 0
    unread_pages: int = 0  # those that are only a picture, or are damaged
    fault: Cause | None = None  # why nothing was read


def read_pdf(url: str, data: bytes) -> Pdf:
    try:
        file = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        return Pdf(fault=Cause.ENCRYPTED if is_locked else Cause.DAMAGED)
    with closing(file):
        count, fonts = len(file), dict[bytes, Font]()
        if count > PDF_PAGES:
            return Pdf(pages=count, fault=Cause.TOO_LARGE)
        hides_spaces = "Ghostscript" in file.get_metadata_value("Producer")  # to look for them doubles the time
        read = [_page_lines(file, number, fonts, hides_spaces) for number in range(count)]
        bookmarks, stated = list(_bookmarks(file)), _tidy(file.get_metadata_value("Title"))
    faults = Counter(each for each in read if isinstance(each, Cause))
    pages = [[] if isinstance(each, Cause) else each for each in read]
    if not any(pages):
        return Pdf(pages=count, fault=Cause.DAMAGED if faults[Cause.DAMAGED] else Cause.SCANNED)
    body = body_size(pages)
    cover = max(pages[0], key=lambda line: line.size, default=None)
    shown = _tidy(cover.text) if cover and cover.size > 1.3 * body else ""
    title = (stated if not _FILE_NAME.search(stated) else "") or shown or unquote(url.rpartition("/")[2])
    content = with_headings(without_furniture(pages, body), bookmarks, body)
    return Pdf(tuple(_chapters(url, title, content, count)), count, faults.total())


def _page_lines(
    file: pypdfium2.PdfDocument, number: int, fonts: dict[bytes, Font], hides_spaces: bool
) -> list[Line] | Cause:
    try:
        with closing(file[number]) as page:
            lines = read_lines(page, number, fonts, hides_spaces=hides_spaces)
            text = "".join(line.text for line in lines)
            is_picture = len(text) < _FEW_CHARACTERS and has_image(page)
    except pypdfium2.PdfiumError:
        return Cause.DAMAGED
    # A font with no table of its letters draws them well, and reads as noise.
    return Cause.SCANNED if is_picture or len(_GARBLED.findall(text)) > len(text) / 4 else lines


def _bookmarks(file: pypdfium2.PdfDocument) -> Iterator[Bookmark]:
    for entry in islice(file.get_toc(), _BOOKMARKS):
        page = place.get_index() if (place := entry.get_dest()) else None
        if page is not None and page < len(file) and (title := _tidy(entry.get_title())):
            yield Bookmark(title, entry.level + 1, page)


def _chapters(url: str, title: str, content: _Part, pages: int) -> Iterator[tuple[Document, int]]:
    writer, slugs = BlockWriter([each for each in content if isinstance(each, Line)]), Counter[str]()
    parts = [part for part in (_split(content) if pages > _SHORT_PAGES else [content]) if _has_text(part)]
    for part in parts:
        first = part[0]
        if len(parts) == 1 or (part is parts[0] and not (isinstance(first, Heading) and first.is_bookmark)):
            name, address = title, url
        else:
            name = (
                _tidy(first.text) if isinstance(first, Heading) else f"{title} ({first.page + 1}–{part[-1].page + 1})"
            )
            # Without its number, a chapter keeps its address when another is put before it.
            number = _NUMBER.match(name)
            slug = quote(re.sub(r"\W+", "-", name[number.end() if number else 0 :].lower())[:80].strip("-")) or "part"
            slugs[slug] += 1
            address = f"{url}#{slug}" + (f"--{slugs[slug]}" if slugs[slug] > 1 else "")
        opens_with_name = isinstance(first, Heading) and _tidy(first.text) == name
        blocks = list(filter(None, _blocks(writer, part[1:] if opens_with_name else part)))
        text = "\n\n".join((f"# {escaped(name)}", *blocks)).replace(BROKEN_WORD, "")
        markdown = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace") + "\n"
        code_blocks = sum(block.startswith("```") for block in blocks)
        yield Document(address, name, markdown, count_words(markdown), code_blocks), first.page + 1


def _split(part: _Part, *, is_whole_file: bool = True) -> list[_Part]:
    """Splits a file at its outermost headings, and a chapter that is still very long at its own."""
    if not part or (not is_whole_file and part[-1].page - part[0].page < _LONG_CHAPTER_PAGES):
        return [part]
    headings = {at: each for at, each in enumerate(part) if isinstance(each, Heading) and (at or is_whole_file)}
    headings = {at: each for at, each in headings.items() if each.is_bookmark} or headings
    levels = Counter(each.level for each in headings.values())
    level = min((level for level, count in levels.items() if count > 1), default=None)
    if level is None:
        return [list(run) for _, run in groupby(part, key=lambda each: (each.page - part[0].page) // _UNMARKED_PAGES)]
    starts = sorted({0, len(part), *(at for at, each in headings.items() if each.level <= level)})
    return [each for start, end in pairwise(starts) for each in _split(part[start:end], is_whole_file=False)]


def _blocks(writer: BlockWriter, part: _Part) -> Iterator[str]:
    levels = sorted({each.level for each in part if isinstance(each, Heading)})
    lines: list[Line] = []
    for each in part:
        if isinstance(each, Line):
            lines.append(each)
            continue
        yield from writer.blocks(lines)
        yield f"{'#' * min(levels.index(each.level) + 2, 6)} {escaped(each.text)}"
        lines = []
    yield from writer.blocks(lines)


def _has_text(part: _Part) -> bool:
    return any(isinstance(each, Line) for each in part)


def _tidy(title: str) -> str:
    return one_line(encodable(title.replace(BROKEN_WORD, "")))[:HEADING_LENGTH]
