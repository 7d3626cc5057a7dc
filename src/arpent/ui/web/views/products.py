"""One product: its trail, its pages, its download and its refresh."""

from functools import partial
from urllib.parse import urlencode

from fastapi import APIRouter, Response

from arpent.audits.models.changes import Change
from arpent.core.messages import Message
from arpent.harvests.actions.browse import product_detail, product_page, product_pages
from arpent.harvests.actions.export import remove_product
from arpent.harvests.actions.images import page_image
from arpent.harvests.actions.search import saved_page
from arpent.jobs.actions.refreshes import queue_refresh
from arpent.search.models import CHUNK_TOKENS
from arpent.ui.api.parameters import paged
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.server.downloads import chunks_file, product_file
from arpent.ui.web.markdown import preview
from arpent.ui.web.view import CurrentView

router = APIRouter(prefix="/products/{product_id}")

_ROWS = 12  # about as tall as the trail beside them
# An SVG that is opened by itself could otherwise run its scripts as the app.
_IMAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox",
    "Cache-Control": "private, max-age=86400",
}


@router.get("")
def product(view: CurrentView, workspace: CurrentWorkspace, product_id: int) -> Response:
    detail = product_detail(workspace, product_id)
    window, found = view.paged(partial(product_pages, workspace, product_id), _ROWS)
    return view.page("docs/product.html", "docs", product=detail, found=found, window=window)


@router.get("/changed")
def changed(view: CurrentView, workspace: CurrentWorkspace, product_id: int) -> Response:
    """Lists the pages that the last refresh added, changed or removed."""
    detail, kind = product_detail(workspace, product_id), view.choice("kind", Change) or Change.CHANGED
    window, found = view.paged(partial(paged, getattr(detail.result, kind, ())))
    return view.page("docs/changed.html", "docs", product=detail, kind=kind, found=found, window=window)


@router.get("/page")
def document(view: CurrentView, workspace: CurrentWorkspace, product_id: int) -> Response:
    """A page is named by its own address, which a refresh does not change."""
    detail = product_detail(workspace, product_id)
    if not view.param("url"):
        return view.redirect(f"/products/{product_id}")
    position, page = saved_page(workspace, view.param("url"), detail.key)
    images = f"/products/{product_id}/pages/{position}/image?"
    html = None if view.param("raw") else preview(page, view.number("at"), lambda src: images + urlencode({"src": src}))
    return view.page("docs/document.html", "docs", product=detail, page=page, html=html)


@router.get("/pages/{position}")
def document_by_position(view: CurrentView, workspace: CurrentWorkspace, product_id: int, position: int) -> Response:
    url = product_page(workspace, product_id, position).url
    return view.redirect(view.link(f"/products/{product_id}/page", url=url))


@router.get("/pages/{position}/image")
def image(view: CurrentView, workspace: CurrentWorkspace, product_id: int, position: int) -> Response:
    """The server fetches it, so that a page cannot make the reader's browser ask for any address."""
    key, page = product_detail(workspace, product_id).key, product_page(workspace, product_id, position)
    found = page_image(workspace, key, page, view.param("src"))
    return (
        Response(found.content, headers=_IMAGE_HEADERS, media_type=found.media_type) if found else Response(None, 204)
    )


@router.get("/download")
def download_product(view: CurrentView, workspace: CurrentWorkspace, product_id: int) -> Response:
    return product_file(workspace, product_id, offline=bool(view.param("offline")))


@router.get("/chunks")
def download_chunks(view: CurrentView, workspace: CurrentWorkspace, product_id: int) -> Response:
    size = view.number("max_tokens") or CHUNK_TOKENS
    return chunks_file(workspace, product_id, size, changes=bool(view.param("changes")))


@router.post("/refresh")
def refresh_product(view: CurrentView, workspace: CurrentWorkspace, product_id: int) -> Response:
    key = product_detail(workspace, product_id).key
    queued = queue_refresh(workspace, [key], allow_private=workspace.settings.allow_private)
    return view.redirect(f"/products/{product_id}", view.words.queued(queued))


@router.post("/remove")
def delete_product(view: CurrentView, workspace: CurrentWorkspace, product_id: int) -> Response:
    detail = product_detail(workspace, product_id)
    remove_product(workspace, detail.key)
    return view.redirect("/docs", Message("{name} was deleted.", name=detail.name))
