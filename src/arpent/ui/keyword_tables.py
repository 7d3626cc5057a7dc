"""A site's keywords and the views of its map as tables: whole for a file, and narrow for the screen."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from arpent.core.urls import origin_of
from arpent.tabular.export.tables import Cell, Table

_KEYWORD = "keyword target_url source score reason ranking_url clicks impressions position volume"
_KEYWORD += " coverage likely_url likely_reason subject warning"
_HEADINGS = {
    "target_url": "Target page",
    "likely_url": "Likely page",
    "likely_reason": "Passage",
    "ranking_url": "Ranking page",
    "url": "Page",
    "is_target": "Target",
    "as_of": "As of",
}


@dataclass(frozen=True, slots=True)
class Layout:
    """Columns are named by the fields of the records, with spaces between."""

    name: str
    columns: str
    on_screen: str

    def table(self, records: Iterable[object]) -> Table:
        columns = self.columns.split()
        return Table(self.name, columns, ([getattr(record, name) for name in columns] for record in records))

    def screen(self, records: Iterable[object]) -> Table:
        columns = self.on_screen.split()
        headings = [_HEADINGS.get(name, name.capitalize()) for name in columns]
        return Table(self.name, headings, _with_paths(records, columns))


KEYWORDS = Layout("Keywords", _KEYWORD, "keyword coverage target_url likely_url source clicks volume reason")
UNMAPPED = Layout("No target", _KEYWORD, "keyword coverage likely_url volume impressions reason")
LIKELY = Layout("Likely pages", _KEYWORD, "keyword likely_url volume impressions likely_reason")
GAPS = Layout("Gaps", _KEYWORD, "subject keyword volume impressions reason")
WRONG_PAGES = Layout("Wrong pages", _KEYWORD, "keyword target_url source ranking_url clicks position")
_RIVAL = "keyword url is_target share clicks impressions position as_of"
CANNIBALISATION = Layout("Cannibalisation", _RIVAL, _RIVAL)
_ISSUE = "clicks url issue severity evidence"
ISSUES = Layout("Clicks at stake", _ISSUE, _ISSUE)
_IMPORT = "id file kind period rows keywords time"
IMPORTS = Layout("Imports", _IMPORT, _IMPORT)


def _with_paths(records: Iterable[object], columns: Sequence[str]) -> Iterator[list[Cell]]:
    """Shows as its path each URL that has the origin of the first."""
    origin = None
    for record in records:
        row = [getattr(record, name) for name in columns]
        for place, name in enumerate(columns):
            if name.endswith("url") and (url := row[place]):
                origin = origin or origin_of(url)
                row[place] = url.removeprefix(origin) if origin_of(url) == origin else url
        yield row
