"""Algolia DocSearch: the site's own search index, asked with the public key of its search box."""

import json
import re
from dataclasses import dataclass
from functools import partial
from urllib.parse import urlencode

from arpent.core.messages import Message
from arpent.core.responses import Response
from arpent.core.urls import origin_of, path_of
from arpent.harvests.models.manifests import Ask, Listing
from arpent.harvests.platforms import vitepress
from arpent.harvests.platforms.listings import continued, pages_at, unreadable
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.values import dig, json_in, list_in, text_in

NAME = "algolia"
HITS = 1000  # where Algolia stops paging, unless the owner allows more
REQUESTS = 20
SCRIPTS = 4
NEARBY = 600  # characters between the application's id and the key that goes with it

# The settings may be in a script, or in JSON within a string.
_BETWEEN = r"""\\?["']?\s*+[:=]\s*+\\?["'`]"""
_APP = re.compile(rf"(?i:app(?:lication)?[-_]?id){_BETWEEN}([A-Z0-9]{{10}})\b")
_KEY = re.compile(rf"(?i:(?:api|search)[-_]?key){_BETWEEN}([0-9a-f]{{32}})\b")
_INDEX = re.compile(rf"(?i:index[-_]?name){_BETWEEN}([\w .:-]{{1,200}})")
_BUNDLE = re.compile(rf"/(?:main|app|site)[.-][^/]*js$|(?:search|algolia)[^/]*\.js$|{vitepress.METADATA}")


@dataclass(frozen=True, slots=True)
class _Index:
    app: str
    key: str
    name: str

    def ask(self, number: int = 0, titles_only: bool = False) -> Ask:
        params = {
            "query": "",
            "hitsPerPage": HITS,
            "page": number,
            "attributesToRetrieve": '["url","url_without_anchor","hierarchy.lvl1"]',
            "attributesToHighlight": "[]",
            "attributesToSnippet": "[]",
            "analytics": "false",
        } | ({"facetFilters": '["type:lvl1"]'} if titles_only else {})
        return Ask(
            NAME,
            f"https://{self.app.lower()}-dsn.algolia.net/1/indexes/*/queries",
            partial(_read, self, number, titles_only),
            {"x-algolia-application-id": self.app, "x-algolia-api-key": self.key, "content-type": "application/json"},
            json.dumps({"requests": [{"indexName": self.name, "params": urlencode(params)}]}).encode(),
        )


def listing(page: Markup) -> Listing:
    """Asks for the search index when the page holds its settings, else for the scripts that may hold them."""
    holders = page.select("[data-app-id], [data-appid], [data-application-id]")
    attributes = " ".join(f'{name}="{value}"' for node in holders for name, value in node.attrs.items())
    if asks := _query(f"{page.code} {attributes}"):
        return Listing(asks=asks)
    if not re.search("algolia|docsearch", page.html, re.IGNORECASE):
        return Listing()
    scripts = [url for url in page.script_urls if origin_of(url) == page.origin and _BUNDLE.search(path_of(url))]
    return Listing(asks=tuple(Ask(NAME, url, _read_script) for url in scripts[:SCRIPTS]))


def _query(script: str) -> tuple[Ask, ...]:
    for app in _APP.finditer(script):
        start, end = max(app.start() - NEARBY, 0), app.end() + NEARBY
        key, name = _KEY.search(script, start, end), _INDEX.search(script, start, end)
        if key and name:
            return (_Index(app[1], key[1], name[1]).ask(),)
    return ()


def _read_script(response: Response) -> Listing:
    return Listing(asks=_query(response.text()))


def _has_hits(response: Response) -> bool:
    return any(isinstance(dig(result, "hits"), list) for result in list_in(json_in(response.body), "results"))


def _read(index: _Index, number: int, titles_only: bool, response: Response) -> Listing:
    results = list_in(json_in(response.body), "results")
    if not results:
        return unreadable(response)
    hits, total, parts = list_in(results[0], "hits"), dig(results[0], "nbHits"), dig(results[0], "nbPages")
    entries = (
        (text_in(hit, "url_without_anchor") or text_in(hit, "url"), dig(hit, "hierarchy", "lvl1")) for hit in hits
    )
    pages = pages_at("about:blank", entries)
    if hits and isinstance(parts, int) and number + 1 < min(parts, REQUESTS):
        return Listing(pages, (continued(index.ask(number + 1, titles_only), _has_hits),))
    size = dig(results[0], "hitsPerPage")
    seen = number * (size if isinstance(size, int) else HITS) + len(hits)
    if not isinstance(total, int) or total <= seen:
        return Listing(pages)
    # Records are headings and paragraphs. Asking for the top headings alone gives about one for each page.
    asks = () if titles_only else (index.ask(titles_only=True),)
    return Listing(pages, asks, warning=Message("The site's search index holds more records than it gives out."))
