"""The columns of a keyword table: the headers that name them, compared periods, and figures that are not read."""

import re
from dataclasses import dataclass, replace

from arpent.core.messages import Message
from arpent.core.text import tidy_text
from arpent.keywords.imports.periods import is_period, latest_period
from arpent.keywords.models.keywords import Period
from arpent.tabular.headers import Columns, Header, column_places, find_header, folded
from arpent.tabular.rows import Table, filled, read_figure

# One line for each tool or language. Case, accents, spaces and punctuation do not count; the first name found wins.
_KEYWORD = (
    *("Keyword", "Query", "Top queries", "Mot-clé", "Requête", "Requêtes les plus fréquentes"),
    *("Keywords", "Queries", "Search query", "Search term", "Search terms", "Keyphrase", "Search keyword"),
    *("Mots-clés", "Mot-clef", "Mots-clefs", "Requêtes", "Requête de recherche", "Terme de recherche"),
    *("Principales requêtes", "Expression clé"),
    *("Target keyword", "Main keyword", "Primary keyword", "Focus keyword", "Focus keyphrase"),
    *("Mot-clé principal", "Mot-clé cible", "Mot-clé ciblé", "Requête cible", "Requête principale"),
)
_PAGE = (
    *("URL", "Page", "Landing Page", "Current URL", "Top pages", "Pages les plus populaires"),
    *("URLs", "Pages", "Page URL", "Ranking URL", "Target URL", "Target page", "Address", "Link"),
    *("URL actuelle", "Page de destination", "URL de la page", "URL cible", "Page cible", "Adresse", "Lien"),
    *("URL positionnée", "Page positionnée", "Principales pages"),
)

RANKING_COLUMNS: Columns = {
    "keyword": _KEYWORD,
    "page": _PAGE,
    "country": ("Country", "Country code", "Pays", "Code pays"),
    "clicks": ("Clicks", "Url Clicks", "Total clicks", "Clics", "Clics sur l'URL", "Nombre de clics"),
    "impressions": ("Impressions", "Url Impressions", "Total impressions", "Impr.", "Nombre d'impressions"),
    "position": (
        *("Current position", "Position", "Average Position", "Avg. position", "Site Average Position", "Rank", "Pos."),
        *("Position actuelle", "Position moyenne", "Classement"),
    ),
    "sum of positions": ("sum_position", "sum_top_position"),
    "volume": (
        *("Volume", "Search Volume", "Avg. monthly searches", "Monthly searches", "Monthly volume", "Vol."),
        *("Volume de recherche", "Volume de recherches", "Volume mensuel", "Recherches mensuelles"),
        *("Nombre moyen de recherches mensuelles", "Nb. moy. de recherches mensuelles", "Recherches mensuelles moy."),
    ),
}

FIGURE_COLUMNS = ("clicks", "impressions", "position", "volume", "sum of positions")

# These are read beside the others, and never make a row a header.
DETAIL_COLUMNS: Columns = {
    "type of position": ("Position Type", "Current position kind", "Position kind", "Type de position"),
    "date": ("Date", "data_date", "Day", "Jour", "Current date", "Timestamp", "Updated"),
}

# The columns as a note names them.
COLUMN_NAMES: dict[str, str] = {
    name: name
    for name in (
        *(Message("keyword"), Message("page"), Message("country"), Message("clicks"), Message("impressions")),
        *(Message("position"), Message("sum of positions"), Message("volume"), Message("type of position")),
        Message("date"),
    )
}

CONTENT_COLUMNS: Columns = {
    "keyword": _KEYWORD,
    "page": ("Published URL", "Live URL", "Permalink", "URL publiée", "URL de publication", "Permalien", *_PAGE),
}


_FIGURE_NAMES = {folded(name): column for column in FIGURE_COLUMNS for name in RANKING_COLUMNS[column]}
_FRENCH = re.compile(r"clics|requête|mots?-clé|populaires", re.IGNORECASE)
_FIGURE_WORD = re.compile(r"cli(?:ck|c|que)|klick|impres|posi[tczç]|volum|\brank", re.IGNORECASE)
# These follow from the figures that are read, or only number and date the rows.
_NO_LOSS = re.compile(
    r"\b(?:ctr|change|difference|différence|écart|id|date|timestamp|updated)\b|^(?:#|n[o°]\.?)?$",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class KeywordHeader:
    header: Header
    period: Period | None = None  # of the columns that are read, when the header names one
    unread: tuple[str, ...] = ()  # columns that look like figures


def find_keyword_header(table: Table) -> KeywordHeader | None:
    """The table's header. Of a figure that is given for several periods, it takes the latest."""
    header = find_header(table, RANKING_COLUMNS)
    if header is None:
        return None
    places, period = {**header.places, **column_places(header.cells, DETAIL_COLUMNS)}, None
    compared = _figures_by_period(header)
    day_first = any(map(_FRENCH.search, header.cells))
    for column, by_label in compared.items():
        has_plain_column = column in places and places[column] not in by_label.values()
        if has_plain_column:
            continue
        places.pop(column, None)
        if latest := latest_period(list(by_label), table.name, day_first=day_first):
            places[column] = by_label[latest[0]]
            # "Current position" names no period.
            period = period or (latest[1] if re.search(r"\d", latest[0]) else None)
    set_aside = {place for column in compared.keys() & places for place in compared[column].values()}
    header = replace(header, places=places)
    return KeywordHeader(header, period, _unread_figures(table, header, set_aside))


def _figures_by_period(header: Header) -> dict[str, dict[str, int]]:
    """For each figure, the place of its column by the period's label: `Last 3 months Clicks`, `Clicks (2026-03-01)`."""
    found: dict[str, dict[str, int]] = {}
    for place, cell in enumerate(header.cells):
        words = tidy_text(cell[:100].replace("_", " ")).split()
        for cut in range(1, len(words)):
            start, end = " ".join(words[:cut]), " ".join(words[cut:])
            labels = [
                (_FIGURE_NAMES[folded(name)], label.strip("()[]:–- "))
                for name, label in ((end, start), (start, end))
                if folded(name) in _FIGURE_NAMES and is_period(label) and not _NO_LOSS.search(label)
            ]
            if labels:
                found.setdefault(labels[0][0], {}).setdefault(labels[0][1], place)
                break
    return found


def _unread_figures(table: Table, header: Header, set_aside: set[int]) -> tuple[str, ...]:
    """The other columns that hold numbers, those named like a figure first."""
    rows = [cells for number, cells in table.top(header.separator) if number > header.number]
    unread = []
    for place, cell in enumerate(header.cells):
        name = tidy_text(cell)[:60]
        if place in set_aside or place in header.places.values() or _NO_LOSS.search(name):
            continue
        values = filled([cells[place] for cells in rows if place < len(cells)])
        if 2 * sum(map(_is_number, values)) > len(values) or (not values and _FIGURE_WORD.search(name)):
            unread.append(name)
    return tuple(sorted(unread, key=lambda name: not _FIGURE_WORD.search(name)))


def _is_number(cell: str) -> bool:
    try:
        return read_figure(cell.strip("%$€£ \xa0"), whole=False) is not None
    except ValueError:
        return False
