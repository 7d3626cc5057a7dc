"""Answers a query: by words, by meaning where the index is ready, and by the names that sections define."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

from arpent.core import limits
from arpent.core.messages import Message, sentences
from arpent.core.paging import Window
from arpent.core.progress import OnProgress
from arpent.db.database import Database
from arpent.db.workspace import Workspace
from arpent.harvests.models.editions import Edition, page_language
from arpent.harvests.searching.vector_index import Near, Readiness, closest, readiness
from arpent.harvests.searching.word_index import indexed_by_words
from arpent.harvests.store import search as stored
from arpent.harvests.store.search_index import Indexing, read_indexing
from arpent.search.definitions import fit, is_code, key_of, name_asked
from arpent.search.fusion import ranked
from arpent.search.meaning.section_passages import pieces_of
from arpent.search.models import Found, Phrase, Place, SearchHit, WholeSection
from arpent.search.plain_text import plain_text
from arpent.search.relevance import snippet_of
from arpent.search.sections import address_of, text_of
from arpent.search.terms import Terms, phrases_of, telling_words

# Has products indexed by meaning, and gives the reason to show if some are still not ready.
CatchUp = Callable[[Workspace, Sequence[Indexing], OnProgress], str]

_CANDIDATES = 1000  # sections found by words that are ranked, and as many again each time that a list reaches their end
_WORDS_CHECKED = 12


def search(
    workspace: Workspace,
    keys: Sequence[str] | None,
    query: str,
    window: Window,
    catch_up: CatchUp,
    on_progress: OnProgress,
    lang: str | None = None,
    whole_length: int = 0,
) -> Found[WholeSection]:
    """Finds the best sections. One that was cut comes with all its parts, if they fit in `whole_length` characters."""
    database, query, terms = workspace.database, query[: limits.QUERY_LENGTH], cache(Terms)
    while True:
        standing = indexed_by_words(database, workspace.organisation, keys, on_progress)
        languages = [terms(code) for code in sorted({code for each in standing for code in each.languages})]
        if not (standing and (phrases := phrases_of(query, languages))):
            return Found([], 0)
        state, words_only = _prepare(workspace, standing, catch_up, on_progress)
        harvests, depth = [each.harvest_id for each in standing], (window.end // _CANDIDATES + 1) * _CANDIDATES
        by_words, near = stored.scored_sections(database, harvests, phrases, depth), closest(database, state, query)
        defined = _definitions(database, harvests, query)
        places = _ranked(database, query, by_words, near, state, defined)
        editions = stored.editions_of(database, harvests)
        if lang:
            places = _in_language(database, places, lang, editions)
        matches = stored.read_sections(database, places[window.offset : window.end], whole_length)
        if read_indexing(database, workspace.organisation, keys) == standing:  # or a run has replaced a harvest
            break
    items = []
    for place, match in matches.items():
        part = near[place].part if place in near and place not in by_words else 0
        snippet = _snippet(match, part, phrases, terms(match.language))
        items.append(_whole_section(place, match, snippet, editions.get(place.harvest_id, Edition())))
    is_sure = not places or bool(defined) or any(each.is_on_subject for each in near.values())
    doubt = None if is_sure else _doubt(database, harvests, query, languages, by_meaning=not words_only)
    return Found(items, len(places), words_only, doubt)


def _prepare(
    workspace: Workspace, standing: Sequence[Indexing], catch_up: CatchUp, on_progress: OnProgress
) -> tuple[Readiness, str | None]:
    """Gives what can be searched by meaning, and a line that says why the rest cannot."""
    state, reason = readiness(workspace, standing), None
    if state.pending:
        reason = catch_up(workspace, state.pending, on_progress)
        state = readiness(workspace, standing)
    if not (reason := reason if state.pending else state.lack):
        return state, None
    if state.ready:
        return state, sentences(Message("Some products were searched by words alone."), reason)
    return state, sentences(Message("This search used words alone."), reason)


def _definitions(database: Database, harvests: Sequence[int], query: str) -> dict[Place, tuple[int, ...]]:
    fits: dict[Place, tuple[int, ...]] = {}
    if name := name_asked(query):
        for place, definition in stored.definitions_of(database, harvests, key_of(name)):
            if found := fit(name, definition):
                fits[place] = max(found, fits.get(place, found))
    return fits


def _ranked(
    database: Database,
    query: str,
    by_words: Mapping[Place, stored.Scored],
    near: Mapping[Place, Near],
    state: Readiness,
    defined: Mapping[Place, tuple[int, ...]],
) -> list[Place]:
    # An identifier that no page has is not found by another that looks like it.
    is_name = is_code(name_asked(query) or "")
    related = [place for place, each in near.items() if place in by_words or (each.is_related and not is_name)]
    weights = stored.weights_of(database, related)
    by_meaning = {place: max(near[place].closeness, 0) * weight for place, weight in weights.items()}
    unembedded = {place for place, each in by_words.items() if not state.covers(place.harvest_id, each.language)}
    return ranked({place: each.score for place, each in by_words.items()}, by_meaning, unembedded, defined)


def _in_language(database: Database, places: list[Place], lang: str, editions: Mapping[int, Edition]) -> list[Place]:
    """Leaves out the pages of an edition that are in another language, such as those not yet translated."""
    pages, wanted = stored.declared_languages(database, places), Edition(lang)
    kept = {
        page
        for page, (url, declared) in pages.items()
        if wanted.admits(Edition(page_language(url, declared, editions.get(page[0], Edition()).lang)))
    }
    return [place for place in places if place.page in kept]


def _doubt(
    database: Database, harvests: Sequence[int], query: str, languages: Sequence[Terms], *, by_meaning: bool
) -> str | None:
    """Warns when the sections share only some words with a query whose subject the pages seem to lack."""
    words = dict(list(telling_words(query, languages).items())[:_WORDS_CHECKED])
    if stored.has_section(database, harvests, list(words.values())):
        return None
    if by_meaning:
        return Message("No section is close to this query, so the documentation may not cover it.")
    if absent := [word for word, forms in words.items() if not stored.has_section(database, harvests, [forms])]:
        return Message("No page has {words}, so the documentation may not cover this query.", words=", ".join(absent))
    return None


def _snippet(match: stored.Match, part: int, phrases: Sequence[Phrase], terms: Terms) -> str:
    """Shows the query's words or, for a section that has none, the passage that was close to it."""
    passage = pieces_of(match.body, is_history=False)[part : part + 1] if part else []
    text = passage[0] if passage else plain_text(match.body).strip()
    return snippet_of(text or "".join(match.headings[-1:]), phrases, terms)


def _whole_section(place: Place, match: stored.Match, snippet: str, edition: Edition) -> WholeSection:
    what = match.product, address_of(match.url, match.anchor), match.title, "".join(match.headings[-1:]), snippet
    where = match.product_id, place.position, place.start, match.headings
    hit = SearchHit(*what, *where, page_language(match.url, match.lang, edition.lang), edition.version, match.url)
    return WholeSection(hit, text_of(match.markdown, match.table_header), text_of(match.whole, ""))
