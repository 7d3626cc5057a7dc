"""Tables of data become Markdown tables; tables that only lay a page out become their cells' content."""

import re

from turbohtml import Element

from arpent.harvests.convert.markdown import bare, to_markdown
from arpent.harvests.convert.placeholders import ANCHOR_PLACEHOLDER, BOUNDARY, OPEN, PLACEHOLDER, Placeholders
from arpent.harvests.convert.syntax import code_span, table
from arpent.html.elements import attribute, text_of
from arpent.html.nodes import HEADINGS, children, element, rename

_CELLS = {"columnheader": "th", "rowheader": "td", "cell": "td", "gridcell": "td"}
_WIDEST_SPAN = 50
_CELLS_PER_CELL = 20  # how far spans and ragged rows may swell a table
_ONE_LINE_OF_CODE = re.compile(r"`{3,}\S*\n([^\n|]+)\n`{3,}")
_HEADING = re.compile(r"^#{1,6} (.*)", re.M)


def set_aside_tables(root: Element, base: str, placeholders: Placeholders) -> None:
    _rewrite_role_tables(root)
    _split_at_headings(root)
    for node in reversed(root.select("table")):  # inner ones first
        parts = [row for part in children(node) for row in ([part] if part.tag == "tr" else children(part))]
        rows = [[cell for cell in children(row) if cell.tag in ("td", "th")] for row in parts if row.tag == "tr"]
        rows = [row for row in rows if row]
        caption = next((child for child in children(node) if child.tag == "caption"), None)
        if caption and node.parent:
            node.insert_before(rename(caption, "p"))
        if not rows:
            node.extract()
        elif not _is_layout(node, rows) and (grid := _grid(rows)):
            bare(node)
            placeholders.put(node, _written(rows, grid, base, placeholders))
        else:
            rename(node, "div").clear()
            node.extend(rename(cell, "div") for row in rows for cell in row)


def _rewrite_role_tables(root: Element) -> None:
    """Makes a real table of each one that is built of `div`s with a table's roles."""
    for node in reversed(root.select("[role=table]:not(table), [role=grid]:not(table)")):
        rows = [
            element("tr", *(rename(cell, _CELLS[attribute(cell, "role")]) for cell in cells))
            for row in node.select("[role=row]")
            if (cells := [cell for cell in children(row) if attribute(cell, "role") in _CELLS])
        ]
        if rows and node.parent:
            node.insert_after(element("table", *rows))


def _split_at_headings(root: Element) -> None:
    """Takes out each row that holds only a heading, which starts a section. The rows after it make another table."""
    for heading in reversed(root.select(f"tr > :only-child > :is({HEADINGS})")):
        row, whole = heading.closest("tr"), heading.closest("table")
        if row is None or whole is None or whole.parent is None or text_of(row) != text_of(heading):
            continue
        rest = element("table")
        whole.insert_after(heading, rest)
        rows = whole.select(":scope > * > tr")
        rest.extend(rows[rows.index(row) + 1 :] if row in rows else ())
        row.extract()


def _is_layout(node: Element, rows: list[list[Element]]) -> bool:
    if attribute(node, "role") in ("presentation", "none"):
        return True
    filled = [[cell for cell in row if cell.select_one("img") or cell.text.strip()] for row in rows]
    widest = max(map(len, filled))
    if _has_header(rows) and len(rows) > 1:
        return widest == 0 or (widest == 1 and OPEN in node.text)
    if widest < 2 or node.select_one("h1"):
        return True
    return len(rows) <= 3 and (node.select_one("h2, h3") is not None or (len(rows) == 1 and OPEN in node.text))


def _has_header(rows: list[list[Element]]) -> bool:
    if rows[0][0].matches("thead > * > *"):
        return True
    return all(cell.tag == "th" or not cell.text.strip() for cell in rows[0])


def _grid(rows: list[list[Element]]) -> list[list[int | None]] | None:
    """Gives the number of the cell at each place. One that spans rows is repeated, so each row reads alone."""
    grid: list[list[int | None]] = []
    hanging: dict[int, tuple[int | None, int]] = {}  # by column: the cell from above, and the last row that it covers
    most = _CELLS_PER_CELL * sum(map(len, rows))
    number = 0
    for y, row in enumerate(rows):
        line: list[int | None] = []
        for cell in (*row, None):
            while (above := hanging.get(len(line))) and above[1] >= y:
                line.append(above[0])
            if cell is not None:
                last = y + _span(cell, "rowspan", len(rows)) - 1
                for x in range(_span(cell, "colspan", _WIDEST_SPAN)):
                    hanging[len(line)] = (None if x else number, last)
                    line.append(None if x else number)
                number += 1
        if len(line) * len(rows) > most:
            return None
        grid.append(line)
    return grid


def _span(cell: Element, name: str, most: int) -> int:
    text = attribute(cell, name).strip()
    return min(max(int(text), 1), most) if text.isdecimal() and len(text) < 7 else 1


def _written(rows: list[list[Element]], grid: list[list[int | None]], base: str, placeholders: Placeholders) -> str:
    after: list[str] = []

    def moved(mark: re.Match[str]) -> str:
        """Moves longer code and inner tables after the table, under a number, since a Markdown cell has one line."""
        block = placeholders.take(mark)
        if short := _ONE_LINE_OF_CODE.fullmatch(block):
            return code_span(short[1])
        if "\n" not in block:
            return block
        after.append(f"({len(after) + 1})\n\n{block}")
        return f"(see {len(after)} below)"

    cells = [cell for row in rows for cell in row]
    texts = [PLACEHOLDER.sub(moved, _HEADING.sub(r"**\1**", text)) for text in _converted(cells, base)]
    lines = [["" if number is None else texts[number] for number in line] for line in grid]
    width = max((x + 1 for line in lines for x, text in enumerate(line) if text), default=1)
    header, body = (lines[0], lines[1:]) if _has_header(rows) else ([""], lines)
    return "\n\n".join([table([line[:width] for line in [header, *filter(any, body)]]), *after])


def _converted(cells: list[Element], base: str) -> list[str]:
    """Converts all the cells in one call, which is several times quicker than a call for each."""
    parts = [f"<div>{cell.inner_html.replace(BOUNDARY, '')}</div>" for cell in cells]
    texts = to_markdown(f"<p>{BOUNDARY}</p>".join(parts), base).split(BOUNDARY)
    if len(texts) != len(cells):
        texts = [to_markdown(part, base) for part in parts]
    return [ANCHOR_PLACEHOLDER.sub("", text).strip() for text in texts]
