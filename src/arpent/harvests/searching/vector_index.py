"""Builds the index of a product's passages, and searches it by meaning."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from arpent.core.messages import Message
from arpent.core.progress import OnProgress, Progress
from arpent.db.database import Database
from arpent.db.workspace import Workspace
from arpent.harvests.searching.word_index import indexed_by_words
from arpent.harvests.store.documents import documents_after
from arpent.harvests.store.search_index import Indexing, is_standing, sections_between
from arpent.search.meaning.choice import MULTILINGUAL_MODEL, NoModel, NotFetched, load_model, model_for
from arpent.search.meaning.passages import Passage
from arpent.search.meaning.section_passages import lead_of, passages_of, pieces_of
from arpent.search.models import Indexed, Place
from arpent.search.relevance import is_history

if TYPE_CHECKING:
    from arpent.search.meaning.encoder import Encoder
    from arpent.search.meaning.index import PassageIndex

_CUTTING = 1  # to be raised when sections or passages are cut otherwise, so that each index is built again
_NEIGHBOURS = 150
# The closeness that parts questions on a manual from those on other subjects, measured on those in bench/questions.
_ON_SUBJECT, _USUALLY_ON_SUBJECT = {MULTILINGUAL_MODEL: 0.65}, 0.4
_RELATED = 0.2  # how far below that a section may be, and still be found by meaning alone


class Near(NamedTuple):
    closeness: float
    part: int  # the number of the passage in its section
    is_related: bool
    is_on_subject: bool


class Replaced(Exception):
    """A run has replaced the harvest that was being indexed, or its product was removed."""


@dataclass(slots=True)
class Readiness:
    """Which products can be searched by meaning."""

    ready: "dict[Encoder, dict[int, PassageIndex]]" = field(default_factory=dict)  # each index by its harvest
    pending: list[Indexing] = field(default_factory=list)  # whose model is yet to be fetched, or index to be built
    lack: str | None = None  # why the others cannot

    def covers(self, harvest_id: int, language: str) -> bool:
        return any(harvest_id in indexes and encoder.knows(language) for encoder, indexes in self.ready.items())


def model_of(workspace: Workspace, product: Indexing) -> str:
    return model_for(workspace.settings.embeddings, product.languages)


def readiness(workspace: Workspace, products: Iterable[Indexing]) -> Readiness:
    """Loads the models that are on this machine. An index of an earlier harvest is never used."""
    found, by_model = Readiness(), dict[str, list[Indexing]]()
    try:
        for product in products:
            if product.pages:
                by_model.setdefault(model_of(workspace, product), []).append(product)
        for name, some in by_model.items():
            _sort_out(workspace, name, some, found)
    except NoModel as lack:
        found.lack = lack.message
    return found


def closest(database: Database, state: Readiness, query: str) -> dict[Place, Near]:
    """Gives the sections that are nearest to a query, each by its nearest passage."""
    found: dict[Place, Near] = {}
    for encoder, indexes in state.ready.items():
        from arpent.search.meaning.closeness import scale_of
        from arpent.search.meaning.nearest import nearest_among

        scale, on_subject = scale_of(encoder), _ON_SUBJECT.get(encoder.card.name, _USUALLY_ON_SUBJECT)
        for harvest_id, each in nearest_among(database, indexes, encoder.encode([query])[0], _NEIGHBOURS):
            place = Place(harvest_id, *divmod(each.source, 2**32))
            closeness = scale.closeness(each.cosine)
            found.setdefault(
                place, Near(closeness, each.part, closeness >= on_subject - _RELATED, closeness >= on_subject)
            )
    return found


def index_products(workspace: Workspace, keys: Sequence[str] | None, on_progress: OnProgress) -> Indexed:
    """Indexes these products, or all, by words and then by meaning. Raises `NoModel`. `on_progress` may stop it."""
    while True:
        products = indexed_by_words(workspace.database, workspace.organisation, keys, on_progress)
        for name in dict.fromkeys(model_of(workspace, each) for each in products if each.pages):
            load_model(name, fetch=True, on_progress=on_progress)
        state = readiness(workspace, products)
        if not state.pending:
            passages = sum(index.passages for indexes in state.ready.values() for index in indexes.values())
            return Indexed(len(products), sum(each.pages for each in products), passages, state.lack)
        try:
            _embed_all(workspace, state.pending, on_progress)
        except Replaced:
            continue


def store_passages(
    workspace: Workspace, product: Indexing, encoder: "Encoder", passages: Iterable[Passage], on_step: OnProgress
) -> None:
    from arpent.search.meaning.index import Owner, build_index

    owner = Owner(workspace.organisation, product_id=product.product_id)
    build_index(workspace.database, owner, encoder, _revision(product), passages, on_step)


def read_passages(
    database: Database, product: Indexing, encoder: "Encoder", on_page: Callable[[], None] = lambda: None
) -> Iterator[Passage]:
    """Cuts the harvest's pages. A passage's source is its section's place, which outlasts the index of words."""
    after, seen = -1, Counter[int]()
    while pages := documents_after(database, product.harvest_id, after):
        sections = sections_between(database, product.harvest_id, after, after := max(pages))
        for position, page in pages.items():
            history = is_history(page.url)
            for section in sections.get(position, ()):
                if encoder.knows(section.language):
                    pieces = pieces_of(page.markdown[section.body_start : section.start + section.length], history)
                    lead = lead_of(section.headings.split("\n"))
                    yield from passages_of(position * 2**32 + section.start, lead, pieces, seen)
            on_page()
    if not is_standing(database, product):  # its pages may have gone while they were read
        raise Replaced


def _embed_all(workspace: Workspace, products: Sequence[Indexing], on_progress: OnProgress) -> None:
    done, total = 0, sum(each.pages for each in products)

    def count_page() -> None:
        nonlocal done
        done += 1

    on_progress(Progress("index", 0, total))
    for product in products:
        encoder = load_model(model_of(workspace, product), fetch=False)
        passages = read_passages(workspace.database, product, encoder, count_page)
        store_passages(workspace, product, encoder, passages, lambda step: on_progress(Progress("index", done, total)))


def _sort_out(workspace: Workspace, name: str, products: Sequence[Indexing], found: Readiness) -> None:
    try:
        encoder = load_model(name, fetch=False)
    except NotFetched:
        found.pending += products
        return
    from arpent.search.meaning.index import product_indexes

    indexes = product_indexes(workspace.database, workspace.organisation, encoder)
    for product in products:
        index = indexes.get(product.product_id)
        if not any(map(encoder.knows, product.languages)):
            found.lack = Message(
                "The model {name} does not know the language of {product}.", name=name, product=product.name
            )
        elif index and index.revision == _revision(product):
            found.ready.setdefault(encoder, {})[product.harvest_id] = index
        else:
            found.pending.append(product)


def _revision(product: Indexing) -> str:
    return f"{_CUTTING}:{product.harvest_id}"
