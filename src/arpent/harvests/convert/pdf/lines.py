"""Reads a PDF's words with their places and fonts, as lines in the order in which the file draws them."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import pypdfium2
from pypdfium2 import raw

BROKEN_WORD = "\xad"  # ends a word that goes on in the next line

_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe]")  # PDFium's marks for a hyphen that ends a line
_SPELLING = str.maketrans(
    {"\x02": BROKEN_WORD, "\ufffe": BROKEN_WORD, "ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"}
)
_FIXED_NAME = re.compile(r"mono(?!type)|courier|consol|menlo|typewriter|cm\w{0,2}tt\d|(?:sf|ec)tt\d|txtt|t1xtt", re.I)
_BOLD_NAME = re.compile(r"bold|black|heavy|demi|-medi|cmb|sfbx", re.I)
_MINUS_OF_AN_OPTION = re.compile(r"−+(?=[^\W\d]|$)")
_MEASURED_WORDS = 6

_Marks = dict[int, list[float]]  # how far each is from the left, by the baselines that it may belong to


@dataclass(eq=False, slots=True)
class Font:
    is_fixed: bool
    is_bold: bool
    advances: dict[str, float] = field(default_factory=dict)  # of a letter, in some of its words

    def measure(self, word: str, advance: float) -> None:
        """Notes a word's width. Many fonts do not say that they have a fixed pitch, and only their words show it."""
        if len(self.advances) < _MEASURED_WORDS and len(word) > 2 and word.isascii() and word.isalpha():
            self.advances[word] = advance
            if len(self.advances) == _MEASURED_WORDS:
                self.is_fixed |= max(self.advances.values()) < 1.02 * min(self.advances.values())


_PLAIN = Font(is_fixed=False, is_bold=False)


@dataclass(slots=True)
class Word:
    """A word, or the part of one that is in one font."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    font: Font
    is_joined: bool  # no space stands before it


@dataclass(eq=False, slots=True)
class Line:
    page: int  # from 0
    words: list[Word]
    left: float
    right: float
    baseline: float  # upwards from the foot of the page
    size: float
    text: str

    @property
    def is_code(self) -> bool:
        fixed = sum(len(word.text) for word in self.words if word.font.is_fixed)
        return fixed >= 0.9 * sum(len(word.text) for word in self.words)

    @property
    def is_bold(self) -> bool:
        return all(word.font.is_bold or word.font.is_fixed for word in self.words) and not self.is_code


def line_of(page: int, words: list[Word]) -> Line:
    sizes = Counter[float]()
    for word in words:
        sizes[word.size] += len(word.text)
    size = max(sizes, key=sizes.__getitem__)
    baseline = next(word.baseline for word in words if word.size == size)
    text = "".join(word.text if word.is_joined else f" {word.text}" for word in words).strip()
    return Line(page, words, words[0].left, words[-1].right, baseline, size, text)


def read_lines(page: pypdfium2.PdfPage, number: int, fonts: dict[bytes, Font], *, hides_spaces: bool) -> list[Line]:
    """Gives a page's lines. `fonts` is shared by a file's pages."""
    strokes, dots = _small_shapes(page)
    rows: list[list[Word]] = []
    for word in _words(page.get_textpage(), fonts, hides_spaces=hides_spaces):
        last = rows[-1][-1] if rows else None
        size = max(word.size, last.size) if last else 0
        if last is None or abs(word.baseline - last.baseline) > 0.6 * size or word.left < last.left - size:
            word.is_joined = False
            dot = next((x for x in dots.get(round(word.baseline), ()) if 0 < word.left - x < 2 * word.size), None)
            rows.append([word] if dot is None else [replace(word, text="•", left=dot, right=dot, font=_PLAIN), word])
            continue
        gap = word.left - last.right
        word.is_joined &= gap < 0.5 * size
        if gap < size and any(last.right - 1 < x < word.left for x in strokes.get(round(word.baseline), ())):
            word.text, word.is_joined = f"_{word.text}", True
        rows[-1].append(word)
    return [line_of(number, row) for row in rows]


def has_image(page: pypdfium2.PdfPage) -> bool:
    return any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))


def _small_shapes(page: pypdfium2.PdfPage) -> tuple[_Marks, _Marks]:
    """Finds the strokes with which TeX draws an underscore, and the dots with which a browser draws a bullet."""
    strokes: _Marks = {}
    dots: _Marks = {}
    left, bottom, right, top = sides = [ctypes.c_float() for _ in range(4)]
    for index in range(raw.FPDFPage_CountObjects(page.raw)):
        drawn = raw.FPDFPage_GetObject(page.raw, index)
        if raw.FPDFPageObj_GetType(drawn) == raw.FPDF_PAGEOBJ_PATH and raw.FPDFPageObj_GetBounds(drawn, *sides):
            width, height = right.value - left.value, top.value - bottom.value
            if 2 < width < 9 and (height < 1.6 or abs(width - height) < 0.5):
                marks, baselines = (strokes, range(-1, 2)) if height < 1.6 else (dots, range(-4, 1))
                for near in baselines:
                    marks.setdefault(round(bottom.value) + near, []).append(left.value + width / 2)
    return strokes, dots


def _with_hidden_spaces(
    text_page: pypdfium2.PdfTextPage, spans: Iterator[tuple[int, int]]
) -> Iterator[tuple[int, int]]:
    """Splits words at the spaces that are only a wider step from one letter to the next."""
    box = raw.FS_RECTF()
    for start, end in spans:
        edge = math.inf
        for index in range(start, end):
            raw.FPDFText_GetLooseCharBox(text_page.raw, index, box)
            if box.left - edge > 0.14 * (box.top - box.bottom):
                yield start, index
                start = index
            edge = box.right
        yield start, end


def _words(text_page: pypdfium2.PdfTextPage, fonts: dict[bytes, Font], *, hides_spaces: bool) -> Iterator[Word]:
    handle, count = text_page.raw, text_page.count_chars()
    text = text_page.get_text_range()
    if len(text) != count:  # the text leaves out or joins some characters, so its positions are not PDFium's
        codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(count))
        text = "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)
    first, last, matrix = raw.FS_RECTF(), raw.FS_RECTF(), raw.FS_MATRIX()
    x, y, flags, name = ctypes.c_double(), ctypes.c_double(), ctypes.c_int(), ctypes.create_string_buffer(128)
    styles: dict[bytes, tuple[Font, float, bool]] = {}

    def style_at(index: int) -> tuple[Font, float, bool]:
        """Gives a character's font, its size, and whether it is upright."""
        drawn = bytes(raw.FPDFText_GetTextObject(handle, index))
        if drawn not in styles:
            name.value = b""
            raw.FPDFText_GetFontInfo(handle, index, name, len(name), flags)
            if name.value not in fonts:
                named = name.value.decode(errors="replace")
                is_fixed = bool(flags.value & 1 or _FIXED_NAME.search(named))
                fonts[name.value] = Font(is_fixed, bool(_BOLD_NAME.search(named)))
            raw.FPDFText_GetMatrix(handle, index, matrix)
            size = abs(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
            styles[drawn] = fonts[name.value], max(round(size, 1), 1.0), abs(matrix.a) >= abs(matrix.b)
        return styles[drawn]

    spans = (found.span() for found in _WORD.finditer(text))
    for opening, end in _with_hidden_spaces(text_page, spans) if hides_spaces else spans:
        start = opening
        while start < end:
            style, stop = style_at(start), end
            if style_at(end - 1) != style:
                stop = next(index for index in range(start + 1, end) if style_at(index) != style)
            font, size, is_upright = style
            raw.FPDFText_GetLooseCharBox(handle, start, first)
            raw.FPDFText_GetLooseCharBox(handle, stop - 1, last)
            raw.FPDFText_GetCharOrigin(handle, start, x, y)
            # On a page that is turned sideways, a line runs up the sheet.
            left, right, baseline = (x.value, last.right, y.value) if is_upright else (y.value, last.top, -x.value)
            spelt = text[start:stop].translate(_SPELLING)
            if "−" in spelt and len(spelt) > 1:
                spelt = _MINUS_OF_AN_OPTION.sub(lambda found: "-" * len(found[0]), spelt)
            font.measure(spelt, (right - left) / size / (stop - start))
            yield Word(spelt, left, right, baseline, size, font, start > opening)
            start = stop
