"""Search an organisation's harvested documentation, and list and read its pages."""

from collections.abc import Callable

from arpent.core import limits
from arpent.core.errors import NotFoundError, check_between
from arpent.core.messages import Message
from arpent.core.paging import Paged, Window
from arpent.core.text import one_line
from arpent.db.workspace import Workspace
from arpent.harvests.actions.naming import keys_in_edition, named_editions
from arpent.harvests.models.editions import ANY_EDITION, Edition
from arpent.harvests.models.products import SavedPage
from arpent.harvests.models.views import DocumentRow
from arpent.harvests.searching import search
from arpent.harvests.store.documents import find_document_at, list_documents
from arpent.harvests.store.identities import harvested_products, known_products
from arpent.search.models import (
    MAX_CHUNK_TOKENS,
    MIN_CHUNK_TOKENS,
    Heading,
    SearchHit,
    SectionsFound,
    SectionText,
    WholeSection,
)
from arpent.search.outline import blocks_of, find_fragment, headings_of
from arpent.search.outline import split_heading as split_heading
from arpent.search.sections import count_tokens

_CANDIDATES = 20
_TOKEN_LENGTH = 10  # characters; a text that has more for each token of a budget is far past it
_LABEL_TOKENS = 12  # what a front end writes around a section's address and headings


def search_docs(
    workspace: Workspace,
    query: str,
    product: str | None = None,
    limit: int = 10,
    on_indexing: Callable[[int], None] = lambda products: None,
    edition: Edition = ANY_EDITION,
) -> list[SearchHit]:
    """Finds sections, best first. Any text is a query. The first search of a harvest indexes it."""
    check_between(Message("The limit"), limit, 1, limits.SEARCH_HITS)
    return [each.hit for each in _search(workspace, query, product, edition, limit, on_indexing)]


def best_sections(
    workspace: Workspace, query: str, product: str | None, max_tokens: int, edition: Edition = ANY_EDITION
) -> SectionsFound:
    """Gives the best sections that fit in a budget, labels included. Of a long one, the part that was found may do."""
    check_between(Message("The limit"), max_tokens, MIN_CHUNK_TOKENS, MAX_CHUNK_TOKENS)
    found = _search(workspace, query, product, edition, _CANDIDATES, whole_length=max_tokens * _TOKEN_LENGTH)
    room, kept, too_long, whole = max_tokens, [], None, set()
    for each in found:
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
    return SectionsFound(kept, too_long)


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
    return headings_of(blocks_of(markdown))


def _search(
    workspace: Workspace,
    query: str,
    product: str | None,
    edition: Edition,
    limit: int,
    on_indexing: Callable[[int], None] = lambda products: None,
    whole_length: int = 0,
) -> list[WholeSection]:
    where, keys = (workspace.database, workspace.organisation), None
    if product:
        keys = [each.key for each in named_editions(workspace, [product], edition)]
    elif edition:
        keys = keys_in_edition(workspace, (each.key for each in harvested_products(*where)), edition)
    found = search(*where, keys, query, limit, on_indexing, whole_length)
    return [each for each in found if Edition(edition.lang).admits(Edition(each.hit.lang))]
