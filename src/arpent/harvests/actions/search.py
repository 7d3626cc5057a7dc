"""Search an organisation's harvested documentation, and list and read its pages."""

from collections.abc import Callable

from arpent.core import limits
from arpent.core.errors import NotFoundError, check_between
from arpent.core.messages import Message
from arpent.core.paging import Paged, Window
from arpent.core.text import one_line
from arpent.db.workspace import Workspace
from arpent.harvests.actions.resolve import product_key
from arpent.harvests.models.products import SavedPage
from arpent.harvests.models.views import DocumentRow
from arpent.harvests.store.documents import find_document_at, list_documents
from arpent.search.models import SearchHit


def search_docs(
    workspace: Workspace,
    query: str,
    product: str | None = None,
    limit: int = 10,
    on_indexing: Callable[[int], None] = lambda products: None,
) -> list[SearchHit]:
    """Sections, best first. Any text is a query. The first search of a harvest indexes it, which takes seconds."""
    from arpent.harvests.searching import search

    check_between(Message("The limit"), limit, 1, limits.SEARCH_HITS)
    keys = [product_key(workspace, product)] if product else None
    return search(workspace.database, workspace.organisation, keys, query, limit, on_indexing)


def saved_pages(workspace: Workspace, product: str, window: Window) -> Paged[DocumentRow]:
    return list_documents(workspace.database, workspace.organisation, [product_key(workspace, product)], window)


def saved_page(workspace: Workspace, url: str) -> SavedPage:
    url = one_line(url)[: limits.URL_LENGTH]
    plain = url.partition("#")[0]
    spellings = url, plain, plain.removesuffix("/"), f"{plain}/"
    if page := find_document_at(workspace.database, workspace.organisation, spellings):
        return page
    message = Message("No harvested page has the address {url}. A search gives the addresses.", url=repr(url[:200]))
    raise NotFoundError(message)
