"""Search an organisation's harvested documentation, and list and read its pages."""

from arpent.core import limits
from arpent.core.errors import NotFoundError, check_between
from arpent.core.messages import Message
from arpent.core.paging import Paged, Window
from arpent.core.progress import OnProgress
from arpent.core.text import one_line
from arpent.db.workspace import Workspace
from arpent.harvests.actions.naming import keys_in_edition, named_editions
from arpent.harvests.models.editions import ANY_EDITION, Edition
from arpent.harvests.models.products import SavedPage
from arpent.harvests.models.views import DocumentRow
from arpent.harvests.searching.catching_up import catch_up, indexer_lease
from arpent.harvests.searching.finding import CatchUp, search
from arpent.harvests.searching.vector_index import index_products
from arpent.harvests.store.documents import find_document_at, list_documents
from arpent.harvests.store.identities import harvested_products, known_products
from arpent.harvests.store.search_index import read_indexing
from arpent.search.meaning.choice import NoModel
from arpent.search.models import (
    MAX_CHUNK_TOKENS,
    MIN_CHUNK_TOKENS,
    Found,
    Heading,
    Indexed,
    SearchHit,
    SectionsFound,
    SectionText,
)
from arpent.search.outline import find_fragment, headings_of
from arpent.search.outline import split_heading as split_heading
from arpent.search.sections import count_tokens

_FIRST_HITS, _CANDIDATES = Window(0, 10), Window(0, 20)
_TOKEN_LENGTH = 10  # characters; a text that has more for each token of a budget is far past it
_LABEL_TOKENS = 12  # what a front end writes around a section's address and headings


def search_docs(
    workspace: Workspace,
    query: str,
    product: str | None = None,
    window: Window = _FIRST_HITS,
    edition: Edition = ANY_EDITION,
    *,
    indexer: CatchUp = catch_up,
    on_progress: OnProgress = lambda progress: None,
) -> Found[SearchHit]:
    """Finds sections, best first. Any text is a query.

    The first search of a harvest indexes its words, and has the `indexer` see to its meaning. A server gives one that
    queues a job.
    """
    check_between(Message("The limit"), window.limit, 1, limits.SEARCH_HITS)
    found = search(
        workspace, product_keys(workspace, product, edition), query, window, indexer, on_progress, edition.lang
    )
    return Found([each.hit for each in found.items], found.total, found.words_only, found.doubt)


def index_docs(workspace: Workspace, product: str | None, edition: Edition, on_progress: OnProgress) -> Indexed:
    """Indexes a product, or all, for search. With no model, their words are still indexed."""
    keys = product_keys(workspace, product, edition)
    try:
        with indexer_lease(workspace, on_progress, by_force=True) as report:
            return index_products(workspace, keys, report)
    except NoModel as lack:
        products = read_indexing(workspace.database, workspace.organisation, keys)
        return Indexed(len(products), sum(each.pages for each in products), 0, lack.message)


def best_sections(
    workspace: Workspace,
    query: str,
    product: str | None,
    max_tokens: int,
    edition: Edition = ANY_EDITION,
    *,
    indexer: CatchUp = catch_up,
) -> SectionsFound:
    """Gives the best sections that fit in a budget, labels included. Of a long one, the part that was found may do."""
    check_between(Message("The limit"), max_tokens, MIN_CHUNK_TOKENS, MAX_CHUNK_TOKENS)
    keys, longest = product_keys(workspace, product, edition), max_tokens * _TOKEN_LENGTH
    found = search(workspace, keys, query, _CANDIDATES, indexer, lambda progress: None, edition.lang, longest)
    room, kept, too_long, whole = max_tokens, [], None, set()
    for each in found.items:
        hit = each.hit
        if (section := (hit.product_id, hit.url, hit.headings, each.whole_text)) in whole:
            continue
        label = count_tokens(" ".join((hit.url, *hit.headings, hit.lang or "", hit.version or ""))) + _LABEL_TOKENS
        texts = (text for text in (each.whole_text, each.text) if text and label + count_tokens(text) <= room)
        if text := next(texts, None):
            kept.append(SectionText(hit, text, count_tokens(text), is_whole=text == each.whole_text))
            room -= label + kept[-1].tokens
            whole |= {section} if kept[-1].is_whole else set()
        elif not (kept or too_long):
            too_long = hit
            room -= label + _LABEL_TOKENS
    return SectionsFound(kept, too_long, found.words_only, found.doubt)


def stored_editions(workspace: Workspace) -> list[Edition]:
    return [each.saved for each in known_products(workspace.database, workspace.organisation) if each.has_pages]


def saved_pages(
    workspace: Workspace, product: str, window: Window, edition: Edition = ANY_EDITION
) -> Paged[DocumentRow]:
    keys = [each.key for each in named_editions(workspace, [product], edition)]
    return list_documents(workspace.database, workspace.organisation, keys, window)


def saved_page(workspace: Workspace, url: str, key: str | None = None) -> tuple[int, SavedPage]:
    """Finds a page by its address, in one product or in any. Gives its position too."""
    url = one_line(url)[: limits.URL_LENGTH]
    plain = url.partition("#")[0]
    spellings = url, plain, plain.removesuffix("/"), f"{plain}/"
    if found := find_document_at(workspace.database, workspace.organisation, spellings, key):
        return found
    message = Message("No harvested page has the address {url}. A search gives the addresses.", url=repr(url[:200]))
    raise NotFoundError(message)


def section_at(page: SavedPage, fragment: str) -> tuple[int, int] | None:
    """Gives the start and the end of the section that a fragment names, with its subsections."""
    return find_fragment(page.markdown, fragment)


def headings_in(markdown: str) -> list[Heading]:
    return headings_of(markdown)


def product_keys(workspace: Workspace, product: str | None, edition: Edition) -> list[str] | None:
    """Gives the keys of the products to search, or None for all."""
    if product:
        return [each.key for each in named_editions(workspace, [product], edition)]
    if not edition:
        return None
    harvested = harvested_products(workspace.database, workspace.organisation)
    return keys_in_edition(workspace, (each.key for each in harvested), edition)
