"""The headers of keyword files. Case, accents, spaces and punctuation do not count; the first name found wins."""

from arpent.core.messages import Message
from arpent.tabular.headers import Columns

# One line for each tool or language.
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
