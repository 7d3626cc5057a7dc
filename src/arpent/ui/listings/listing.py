"""How a listing of a site is declared. `arpent --help` reads the declarations, so they import nothing heavy."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import TYPE_CHECKING, Any

from arpent.core.options import Options
from arpent.core.paging import Rows
from arpent.tabular.export.tables import Cell, Table, as_cell

if TYPE_CHECKING:
    from arpent.db.workspace import Workspace


class Section(StrEnum):
    """An entry of the app's sidebar, under which a listing is a tab."""

    OVERVIEW = auto()
    PAGES = auto()
    LINKS = auto()
    KEYWORDS = auto()
    CHANGES = auto()
    PERFORMANCE = auto()


class Shape(StrEnum):
    """How the app draws a column."""

    TEXT = auto()
    PAGE = auto()  # the URL of one of the site's pages, which opens its sheet
    URL = auto()  # any address, which opens in a new tab
    NUMBER = auto()
    STATUS = auto()  # an HTTP status
    LABEL = auto()  # a key of the listing's `labels`, or a boolean
    DATE = auto()


@dataclass(frozen=True, slots=True)
class Column:
    name: str  # its header in an export, and the row's field unless `value` is given
    label: str  # a `Message`
    shape: Shape = Shape.TEXT
    on_screen: bool = True  # the terminal and the app show it, and not only exports
    value: Callable[[Any], Any] | None = None
    decimals: int = 0

    def of(self, row: object) -> Any:
        return self.value(row) if self.value else getattr(row, self.name)


@dataclass(frozen=True, kw_only=True)
class SiteListing:
    """A command, an API route, an MCP tool, a sheet of the workbook and a screen."""

    command: str  # "links", or "suggest links" for a command of a group
    title: str  # a `Message`
    help: str  # for the command line, the API and MCP
    section: Section
    row: type  # a dataclass, whose fields are those of the JSON
    columns: Sequence[Column]
    action: Callable[["Workspace", str, Any], Rows[Any]]  # takes the site and the filters
    empty: str  # a `Message` that says what it means to have no row
    filters: type[Options] = Options
    arguments: Sequence[str] = ()  # the filters that the command takes after the site, with no flag
    # A `Message` for each value of an enumeration and, under a filter's name, for choosing none of its values.
    labels: Mapping[str, str] = field(default_factory=dict)
    tool: str = ""  # its name in MCP, if not `list_` and its command
    in_workbook: bool = True
    has_command: bool = True  # false if its command does more than list, and calls `show_listing` itself
    template: str = "sites/listing.html"
    terminal: Callable[[Rows[Any]], Table] | None = None  # in place of its columns

    @property
    def slug(self) -> str:
        """Its part of a URL or of a file's name."""
        return self.command.removesuffix(" list").replace(" ", "-")

    @property
    def screen_columns(self) -> list[Column]:
        return [column for column in self.columns if column.on_screen]

    def rows(self, workspace: "Workspace", site: str, filters: Options) -> Rows[Any]:
        filters.check()
        return self.action(workspace, site, filters)

    def why_empty(self, rows: Rows[Any], filters: Options) -> str:
        """Says why there is no row. It gives nothing if the filters may be the only reason."""
        kept = (each for each in filters.declared() if each.name not in self.arguments)
        is_filtered = any(getattr(filters, each.name) != each.default for each in kept)
        return rows.why_empty or ("" if is_filtered else self.empty)

    def table(self, rows: Rows[Any]) -> Table:
        return Table(self.title, [column.name for column in self.columns], _cells(self.columns, rows.read()))

    def screen_table(self, rows: Rows[Any]) -> Table:
        if self.terminal:
            return self.terminal(rows)
        columns = self.screen_columns
        return Table(self.title, [column.label for column in columns], _cells(columns, rows.read()))

    def sheets(self, rows: Rows[Any]) -> Iterator[Table]:
        yield self.table(rows)
        yield from notes_sheet([(self.title, caveat) for caveat in rows.caveats])


def notes_sheet(notes: Sequence[tuple[str, str]]) -> list[Table]:
    """Gives the sheet that says what other sheets cannot know, if there is anything to say."""
    return [Table("Notes", ["sheet", "note"], notes)] if notes else []


def _cells(columns: Sequence[Column], rows: Iterable[object]) -> Iterator[list[Cell]]:
    return ([as_cell(column.of(row)) for column in columns] for row in rows)
