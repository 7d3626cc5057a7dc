"""Holds the rows of an import in little memory, and sums them keyword by keyword."""

import sys
from array import array
from collections.abc import Iterator
from functools import lru_cache
from math import isnan, nan
from typing import NamedTuple

from arpent.keywords.merge import mean_position, merge_keyword
from arpent.keywords.models.keywords import Keyword, Ranking, keyword_key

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
