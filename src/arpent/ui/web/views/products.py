"""One product: its trail, its pages, its download and its refresh."""

from fastapi import APIRouter, Response

from arpent.core.messages import Message
from arpent.harvests.actions.browse import product_detail, product_page, product_pages
from arpent.harvests.actions.export import remove_product
from arpent.jobs.actions.refreshes import queue_refresh
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.server.downloads import product_file
from arpent.ui.web.markdown import preview
from arpent.ui.web.view import CurrentView

router = APIRouter(prefix="/products/{product_id}")

_ROWS = 12  # about as tall as the trail beside them


@router.get("")
def product(view: CurrentView, workspace: CurrentWorkspace, product_id: int) -> Response:
    detail, window = product_detail(workspace, product_id), view.window(_ROWS)
    found = product_pages(workspace, product_id, window)
    return view.page("docs/product.html", "docs", product=detail, found=found, window=window)


@router.get("/pages/{position}")
def document(view: CurrentView, workspace: CurrentWorkspace, product_id: int, position: int) -> Response:
    detail, page = product_detail(workspace, product_id), product_page(workspace, product_id, position)
    html = None if view.param("raw") else preview(page, view.number("at"))
    return view.page("docs/document.html", "docs", product=detail, page=page, html=html)


@router.get("/download")
def download_product(workspace: CurrentWorkspace, product_id: int) -> Response:
    return product_file(workspace, product_id)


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
