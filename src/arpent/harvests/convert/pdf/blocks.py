"""Writes a PDF's lines as Markdown: paragraphs, lists, code and tables."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from arpent.harvests.convert.pdf.lines import BROKEN_WORD, Line, Word
from arpent.harvests.convert.pdf.tables import table_at
from arpent.harvests.convert.syntax import code_span, escaped, fenced, table

_BULLET = re.compile(r"[•◦▪▫■●○‣∙·∗\uf0a7\uf0b7]\s*|[-–*]\s+")
_ITEM_NUMBER = re.compile(r"\d{1,2}[.)]\s")
_BLOCK_MARK = re.compile(r"[#>+=~-]")
_COMPOUND = re.compile(r"\w+-\w+")
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")  # Japanese and Chinese
_TYPESET_QUOTES = str.maketrans({"’": "'", "‘": "`", "”": '"', "“": '"', BROKEN_WORD: "-"})
_NARROWEST = 10  # ems of a column
_WIDEST_GAP = 120  # spaces


class BlockWriter:
    def __init__(self, lines: Sequence[Line]) -> None:
        """Learns from all of a file's lines how far apart they are, and which words it spells with a hyphen."""
        steps = Counter(
            round((above.baseline - line.baseline) / line.size, 1)
            for above, line in pairwise(lines)
            if above.size == line.size and line.size <= above.baseline - line.baseline < 2.5 * line.size
        )
        self._leading = steps.most_common(1)[0][0] if steps else 1.2
        self._compounds = {word.lower() for line in lines if "-" in line.text for word in _COMPOUND.findall(line.text)}

    def blocks(self, lines: Sequence[Line]) -> Iterator[str]:
        """Writes the lines between two headings."""
        run: list[Line] = []
        is_code, at = False, 0
        while at < len(lines):
            line = lines[at]
            if found := table_at(lines, at):
                yield self._block(run, is_code=is_code)
                yield table([[self._inline(cell) for cell in row] for row in found[0]])
                run, at = [], found[1]
                continue
            around = lines[max(at - 3, 0) : at + 3]
            if run and not (_is_more_code(run, line) if is_code else self._goes_on(run, line, around)):
                yield self._block(run, is_code=is_code)
                run = []
            is_code = is_code if run else line.is_code and not _is_item(line)
            run.append(line)
            at += 1
        yield self._block(run, is_code=is_code)

    def _goes_on(self, paragraph: list[Line], line: Line, around: Sequence[Line]) -> bool:
        """Whether the line belongs to that paragraph: it is close, and its first word did not fit the line before."""
        last = paragraph[-1]
        if abs(last.size - line.size) > 0.1 * line.size and not line.is_code:
            return False
        if last.text.endswith(BROKEN_WORD):
            return True
        step = (last.baseline - line.baseline) / last.size
        is_next_column = step < 0 or line.page != last.page
        if is_next_column:
            return line.text[0].islower() and last.text[-1] not in ".:" and not line.is_code
        starts_item = _BULLET.match(line.text) or (_ITEM_NUMBER.match(line.text) and line.left <= last.left + 1)
        if step > 1.15 * self._leading + 0.05 or (starts_item and not line.words[0].font.is_fixed):
            return False
        if line.is_code and (last.text.endswith(":") or line.left > last.left + 3 * line.size):
            return False
        margin = max(each.right for each in (*around, last) if each.left < last.right)
        needed = line.size if _UNSPACED.match(line.text) else line.words[0].right - line.left
        is_full = last.right + needed + 2 * line.size > margin and last.right - last.left > _NARROWEST * last.size
        if line.left < last.left - line.size and last.text.endswith(".") and not line.text[0].isupper():
            return False  # the next term of a list of definitions
        return is_full or (line.text[0].islower() and last.text[-1] not in ".:" and not line.is_code)

    def _block(self, lines: list[Line], *, is_code: bool) -> str:
        if not lines:
            return ""
        if is_code:
            return fenced("\n".join(_code_lines(lines)))
        text = self._inline(lines)
        if bullet := _BULLET.match(text):
            return f"- {text[bullet.end() :]}"
        if len(lines) == 1 and lines[0].is_bold:
            return f"**{text}**"
        return f"\\{text}" if _BLOCK_MARK.match(text) else text

    def _inline(self, lines: Sequence[Line]) -> str:
        parts = []
        for is_code, group in groupby(self._spaced_words(lines), key=lambda pair: pair[1].font.is_fixed):
            text = "".join(spelt for spelt, _ in group)
            written = code_span(text.strip().translate(_TYPESET_QUOTES)) if is_code else escaped(text)
            parts.append(" " * text.startswith(" ") + written if text.strip() else "")
        return "".join(parts).strip()

    def _spaced_words(self, lines: Sequence[Line]) -> Iterator[tuple[str, Word]]:
        """Gives each word with the space before it, and mends those that the end of a line broke."""
        words = [(word, index == 0) for line in lines for index, word in enumerate(line.words)]
        is_joined = False
        for (word, _), (after, starts_line) in pairwise([*words, *words[:1]]):
            text = word.text
            if text.endswith(BROKEN_WORD):
                stem = text[:-1]
                compounds = _COMPOUND.findall(f"{stem}-{after.text}".lower())
                is_spelt_so = word.font.is_fixed or not after.text[0].islower() or self._compounds & {*compounds}
                text = stem + "-" * bool(is_spelt_so)
            yield (text if is_joined or word.is_joined else f" {text}"), word
            is_broken_name = (
                starts_line and word.font.is_fixed and after.font.is_fixed and len(text) > 1 and text[-1] in "_/-"
            )
            is_unspaced = starts_line and _UNSPACED.match(text[-1:]) and _UNSPACED.match(after.text)
            is_joined = word.text.endswith(BROKEN_WORD) or is_broken_name or bool(is_unspaced)


def _is_item(line: Line) -> bool:
    """Whether a line of code is only an item of a list, whose mark is in another font."""
    return not line.words[0].font.is_fixed and _BULLET.match(line.text) is not None


def _is_more_code(code: list[Line], line: Line) -> bool:
    """Whether a listing goes on. Its comments and placeholders may be in another font."""
    last = code[-1]
    is_close = line.page == last.page and 0 < last.baseline - line.baseline < 1.3 * last.size
    starts_as_code = line.words[0].font.is_fixed and line.left >= code[0].left - 1 and line.size == last.size
    return (line.is_code and not _is_item(line)) or (is_close and starts_as_code and len(code) > 1)


def _code_lines(lines: list[Line]) -> Iterable[str]:
    """Gives a listing's lines with their indentation, their alignment and the empty lines between them."""
    longest = max(
        (word for line in lines for word in line.words), key=lambda word: (word.font.is_fixed, len(word.text))
    )
    pitch = max((longest.right - longest.left) / len(longest.text), 1.0)
    margins: dict[int, float] = {}  # facing pages have different ones
    for line in lines:
        margins[line.page] = min(margins.get(line.page, line.left), line.left)
    is_one_margin = max(margins.values()) - min(margins.values()) < 17 * pitch and all(
        abs((each := (left - min(margins.values())) / pitch) - round(each)) < 0.1 for left in margins.values()
    )
    for above, line in pairwise([lines[0], *lines]):
        if above.page == line.page and above.baseline - line.baseline > 1.8 * line.size:
            yield ""
        text, edge = "", min(margins.values()) if is_one_margin else margins[line.page]
        for word in line.words:
            gap = min(round((word.left - edge) / pitch), _WIDEST_GAP)
            text += " " * (0 if word.is_joined else max(gap, bool(text))) + word.text
            edge = word.right
        yield text.translate(_TYPESET_QUOTES)
