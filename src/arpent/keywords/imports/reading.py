"""The rows of an import as they are read: which are kept, in little memory, and their sums by keyword."""

import re
import sys
import unicodedata
from array import array
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from math import isnan, nan
from typing import NamedTuple

from arpent.core.messages import Message, joined
from arpent.core.text import tidy_text
from arpent.core.urls import normalise, site_key, without_tracking
from arpent.keywords.imports.columns import COLUMN_NAMES, FIGURE_COLUMNS
from arpent.keywords.imports.periods import period_of_days
from arpent.keywords.merge import mean_position, merge_keyword
from arpent.keywords.models.keywords import (
    KEYWORD_LENGTH,
    ImportKind,
    Keyword,
    KeywordImport,
    Period,
    Ranking,
    keyword_key,
)
from arpent.tabular.headers import Header, folded, records
from arpent.tabular.rows import Table, read_figure

RECENT_URLS = 20_000  # remembered, since an export names the same pages again and again
UNRANKED = 0.0


class Figures(NamedTuple):
    clicks: float | None = None
    impressions: float | None = None
    position: float | None = None  # UNRANKED when the row says that there is none
    volume: float | None = None


class KeywordRows:
    """Holds rows as columns of plain numbers, since a million rows as objects would take over 500 MiB."""

    def __init__(self, *, as_content: bool = False) -> None:
        self._as_content = as_content
        self._last_row: dict[str, int] = {}
        self._spelling: dict[int, str] = {}  # by a keyword's first row, when it is not its key
        self._previous_row = array("i")
        self._table = array("i")
        self._in_fragment = bytearray()
        self._figures = array("d")
        self._url_start = array("q")
        self._url_lines = bytearray(b"\n")  # the first, empty line stands for no URL
        self._place_url = lru_cache(RECENT_URLS)(self._append_url)
        self._countries: list[str] = []

    def add(self, table: int, text: str, url: str | None, in_fragment: bool, country: str, figures: Figures) -> None:
        row, key = len(self._table), keyword_key(text)
        previous = self._last_row.get(key, -1)
        if previous < 0 and text != key:
            self._spelling[row] = text
        self._last_row[key] = row
        self._previous_row.append(previous)
        self._table.append(table)
        self._in_fragment.append(in_fragment)
        self._figures.extend([nan if figure is None else figure for figure in figures])
        self._url_start.append(self._place_url(url) if url else 0)
        self._countries.append(sys.intern(country))

    def __len__(self) -> int:
        return len(self._last_row)

    def __iter__(self) -> Iterator[Keyword]:
        return (self._keyword(key) for key in self._last_row)

    def __contains__(self, keyword: object) -> bool:
        return isinstance(keyword, Keyword) and keyword.key in self._last_row and self._keyword(keyword.key) == keyword

    def _append_url(self, url: str) -> int:
        start = len(self._url_lines)
        self._url_lines += f"{url}\n".encode()
        return start

    def _url(self, row: int) -> str | None:
        start = self._url_start[row]
        return self._url_lines[start : self._url_lines.index(b"\n", start)].decode() or None

    def _keyword(self, key: str) -> Keyword:
        rows = [self._last_row[key]]
        while (previous := self._previous_row[rows[-1]]) >= 0:
            rows.append(previous)
        rows.reverse()
        text = self._spelling.get(rows[0], key)
        if self._as_content:
            return Keyword(text, content_urls=tuple(dict.fromkeys(url for row in rows if (url := self._url(row)))))
        tables: dict[int, list[int]] = {}
        for row in rows:
            tables.setdefault(self._table[row], []).append(row)
        # Two sheets may show the same clicks, so they merge as two imports do.
        keyword, *later = (self._summed(text, rows) for rows in tables.values())
        for other in later:
            keyword = merge_keyword(keyword, other)
        return keyword

    def _summed(self, text: str, rows: list[int]) -> Keyword:
        groups: dict[tuple[str | None, str], list[tuple[Figures, int]]] = {}
        volumes = []
        for row in rows:
            figures = Figures(*[None if isnan(figure) else figure for figure in self._figures[4 * row : 4 * row + 4]])
            if figures.volume is not None:
                volumes.append(round(figures.volume))
            if (url := self._url(row)) or figures[:3] != (None, None, None):
                groups.setdefault((url, self._countries[row]), []).append((figures, self._in_fragment[row]))
        rankings = tuple(_ranking(url, country, group) for (url, country), group in groups.items())
        if any(ranking.unranked for ranking in rankings):
            # A row for a box or a lost page says nothing of the keyword when another row ranks.
            ranked = {ranking.country for ranking in rankings if ranking.position}
            rankings = tuple(r for r in rankings if r.url or r.measured or not (r.unranked and r.country in ranked))
        return Keyword(text, max(volumes, default=None), rankings)


def _ranking(url: str | None, country: str, rows: list[tuple[Figures, int]]) -> Ranking:
    """Sums a page's rows. A link to a section is shown under the page's result, so its impressions count once."""
    clicks = [row.clicks for row, _ in rows if row.clicks is not None]
    impressions = [0 if in_fragment else row.impressions for row, in_fragment in rows if row.impressions is not None]
    placed = [row for row, in_fragment in rows if not in_fragment] or [row for row, _ in rows]
    position = mean_position([(row.position or None, row.impressions) for row in placed])
    return Ranking(
        url,
        country,
        round(sum(clicks)) if clicks else None,
        round(sum(impressions)) if impressions else None,
        position,
        position is None and any(row.position == UNRANKED for row in placed),
    )


_DATES = 5000  # distinct cells of a column of dates that are kept
_NOT_RANKING = re.compile(
    r"0+(?:[.,]0+)?|> ?\d+|\d{2,}\+|lost|out|n/?r|unranked|not (?:rank|in |found).*"
    r"|perdue?|non (?:class|posit).*|hors .*",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"(?:grand |sub-?|sous-)?(?:totals?|totaux)(?: général)? ?:?", re.IGNORECASE)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # left by a copy from a terminal
_HOST_FIRST = re.compile(r"[\w-]+(?:\.[\w-]+)*\.(?!html?\b|php\b|aspx?\b)[^\W\d_]{2,}(?::\d+)?(?:[/?#]|$)")


class ImportBuilder:
    def __init__(self, site_url: str, *, as_content: bool = False) -> None:
        self.notes: list[str] = []
        self.tables: list[str] = []
        self.skipped: Counter[str] = Counter()
        self.rows = self.pairs = 0
        self.period: Period | None = None
        self.unread_columns: list[str] = []
        self.columns: set[str] = set()
        self._site_url = site_url
        self._sites: Counter[str] = Counter()
        self._as_content = as_content
        self._keywords = KeywordRows(as_content=as_content)
        self._page_clicks: dict[str, int] = {}
        self._unreadable: dict[str, tuple[int, str]] = {}  # by column: how many cells, and the first
        self._page = lru_cache(RECENT_URLS)(self._read_page)

    def read_list(self, table: Table) -> None:
        self.tables.append(table.name)
        self.notes.append(Message("Read {file} as a plain list.", file=table.name))
        for _, (item,) in table.items():
            if item.startswith(("http://", "https://")):
                self.skipped[Message("a URL and not a keyword")] += 1
            else:
                self.add(item, "", "", Figures())

    def read_table(self, table: Table, header: Header) -> None:
        self.tables.append(table.name)
        columns = joined(
            Message('{column} from "{header}"', column=COLUMN_NAMES[column], header=tidy_text(header.cells[place]))
            for column, place in header.places.items()
        )
        self.notes.append(Message("Read {file}: {columns}.", file=table.name, columns=columns))
        self.columns |= header.places.keys()
        dates: set[str] = set()
        not_organic = 0
        page_clicks: Counter[str] = Counter()
        running = [0.0, 0.0, 0.0]
        for number, cells in records(table, header):
            figures, ranks = self._figures(cells, number)
            page = cells.get("page", "").strip()
            if page and self._page(page) is None:
                self._note_unreadable("page", page, number)
            if "type of position" in cells and not _is_organic(cells["type of position"]):
                figures, ranks = Figures(None, None, UNRANKED, figures.volume), False
                not_organic += 1
            if "date" in cells and len(dates) < _DATES:
                dates.add(cells["date"])
            summed = (figures.clicks or 0, figures.impressions or 0, figures.volume or 0)
            if "keyword" not in cells:
                self._add_page(page_clicks, page, figures.clicks)
            elif not page and _is_total(cells, summed, running):
                self.skipped[Message("a total")] += 1
            else:
                self.add(cells["keyword"], page if ranks else "", cells.get("country", ""), figures)
                running = [total + figure for total, figure in zip(running, summed, strict=True)]
        self._page_clicks.update(page_clicks)
        self.period = self.period or (period_of_days(dates) if len(dates) < _DATES else None)
        faults = [
            Message(
                "the {column} was unreadable on {count} of the rows, first {cell}",
                column=COLUMN_NAMES[column],
                count=count,
                cell=cell,
            )
            for column, (count, cell) in self._unreadable.items()
        ]
        if not_organic:
            faults.insert(0, Message("{count} of the rows are not organic results and give no rank", count=not_organic))
        self.notes += [Message("In {file}, {fault}.", file=table.name, fault=fault) for fault in faults]
        self._unreadable.clear()

    def add(self, keyword: str, page: str, country: str, figures: Figures) -> None:
        text, url = tidy_text(_COLOUR.sub("", keyword)), self._page(page)
        if not text:
            self.skipped[Message("no keyword (a total, or an anonymised query)")] += 1
        elif len(text) > KEYWORD_LENGTH:
            self.skipped[Message("a keyword of more than {count} characters", count=KEYWORD_LENGTH)] += 1
        elif self._as_content and url is None:
            self.skipped[Message("no URL")] += 1
        else:
            in_fragment = url is not None and "#" in page[:-1]
            country = country and tidy_text(country).lower()[:100]
            self._keywords.add(len(self.tables), text, url, in_fragment, country, figures)
            self.rows += 1
            self.pairs += url is not None

    def result(self, notes: list[str], file: str = "") -> KeywordImport:
        return KeywordImport(
            keywords=self._keywords,
            page_clicks=self._page_clicks,
            rows=self.rows,
            pairs=self.pairs,
            skipped=dict(self.skipped),
            notes=(*self.notes, *notes),
            unread_columns=tuple(dict.fromkeys(self.unread_columns)),
            file=file,
            kind=self._kind(),
            period=self.period,
            sites=self._sites,
        )

    def _kind(self) -> ImportKind:
        if self._as_content:
            return ImportKind.CONTENT
        if self._page_clicks and not self._keywords:
            return ImportKind.PAGES
        if self.columns & {"clicks", "impressions"}:
            return ImportKind.PAIRS if self.pairs else ImportKind.QUERIES
        return ImportKind.POSITIONS if "position" in self.columns else ImportKind.LIST

    def _read_page(self, cell: str) -> str | None:
        if url := _page_url(cell, self._site_url):
            self._sites[site_key(url)] += 1
        return url

    def _add_page(self, page_clicks: Counter[str], page: str, clicks: float | None) -> None:
        if (url := self._page(page)) and clicks is not None:
            page_clicks[url] += round(clicks)
            self.rows += 1
        else:
            self.skipped[Message("no page, or no clicks")] += 1

    def _figures(self, cells: dict[str, str], number: int) -> tuple[Figures, bool]:
        """A row's figures, and whether its page may rank: False when the row says in so many words that it does not."""
        read: dict[str, float | None] = {}
        lost = _NOT_RANKING.fullmatch(cells.get("position", "").strip()) is not None
        for column in FIGURE_COLUMNS:
            if (cell := cells.get(column)) is not None and not (lost and column == "position"):
                try:
                    read[column] = read_figure(cell, whole=column != "position") if cell else None
                except ValueError:
                    self._note_unreadable(column, cell, number)
        clicks, impressions, position_sum = read.get("clicks"), read.get("impressions"), read.get("sum of positions")
        position = read.get("position") or None
        if position is None and impressions and position_sum is not None:
            position = position_sum / impressions + 1  # BigQuery counts from 0
        # What was shown or clicked did rank, whatever the cell says.
        unranked = position is None and (lost or "position" in read) and not (clicks or impressions)
        figures = Figures(clicks, impressions, UNRANKED if unranked else position, read.get("volume"))
        return figures, not (lost and unranked)

    def _note_unreadable(self, column: str, cell: str, number: int) -> None:
        count, first = self._unreadable.get(column, (0, ""))
        first = first or Message('"{text}" on line {line}', text=tidy_text(cell)[:40], line=str(number))
        self._unreadable[column] = count + 1, first


@lru_cache(100)
def _is_organic(position_type: str) -> bool:
    """Whether a place is among the ordinary results. Rows from before a tool told the types apart have none."""
    name = folded(position_type)
    return not name or name.startswith(("organic", "organique", "naturel"))


def _is_total(cells: dict[str, str], figures: tuple[float, ...], running: list[float]) -> bool:
    """Whether a row is a total. People search for "total", so it must also lack a page, or be the rows' sum."""
    label = cells["keyword"].strip()
    if not (any(figures) and _TOTAL.fullmatch(label)):
        return False
    is_sum = any(figure and figure == total for figure, total in zip(figures, running, strict=True))
    return is_sum or "page" in cells or label.lower() != "total"


def _page_url(cell: str, site_url: str) -> str | None:
    text = unicodedata.normalize("NFC", cell).replace("&amp;", "&")
    if _HOST_FIRST.match(text):
        text = f"//{text}"
    elif not text.lower().startswith(("/", "http://", "https://")):
        return None
    url = normalise(text, site_url)
    return url and without_tracking(url)
