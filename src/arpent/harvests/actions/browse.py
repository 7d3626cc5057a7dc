"""The products: their figures, their list, and one with its trail, pages and download."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from arpent.core.errors import NotFoundError
from arpent.core.messages import Message
from arpent.core.paging import Paged, Window
from arpent.core.text import one_line
from arpent.db.spill_store import DiskSpillStore
from arpent.db.workspace import Workspace
from arpent.harvests.actions.images import image_fetcher
from arpent.harvests.locate.hints import PROBES
from arpent.harvests.models.images import DOWNLOAD_IMAGE_SECONDS
from arpent.harvests.models.products import SavedPage
from arpent.harvests.models.views import (
    AgentDay,
    DocsTotals,
    DocumentRow,
    HitRate,
    HitRates,
    ProductDetail,
    ProductQuery,
    ProductRow,
)
from arpent.harvests.output.folders import write_archive
from arpent.harvests.output.offline import OfflineCopy
from arpent.harvests.store import views as stored
from arpent.harvests.store.documents import read_documents
from arpent.harvests.store.products import standing_harvests

_DAYS = 30
_RUNS = 1000


def docs_totals(workspace: Workspace) -> DocsTotals:
    return stored.read_totals(workspace.database, workspace.organisation)


def agent_days(workspace: Workspace) -> list[AgentDay]:
    """The last days on which a run began, oldest first."""
    return stored.read_agent_days(workspace.database, workspace.organisation, _DAYS)


def hit_rates(workspace: Workspace) -> HitRates:
    """A product counts once for a probe or a manifest, however often it was tried there."""
    runs = 0
    tries: dict[str, defaultdict[str, dict[int, bool]]] = {"probe": defaultdict(dict), "manifest": defaultdict(dict)}
    for product, addresses in stored.read_tries(workspace.database, workspace.organisation, _RUNS):
        runs, probes = runs + 1, _probes_by_url(addresses)
        for tested in addresses:
            if name := tested.get("manifest") or ("source" in tested and probes.get(tested["url"])):
                hits = tries["manifest" if "manifest" in tested else "probe"][name]
                hits[product] = hits.get(product) or tested["outcome"] == "found"
    return HitRates(runs, _rates(tries["probe"]), _rates(tries["manifest"]))


def browse_products(workspace: Workspace, query: ProductQuery, window: Window) -> Paged[ProductRow]:
    query = replace(query, search=one_line(query.search).lower(), status=one_line(query.status or ""))
    with_demo = workspace.settings.example_proxy is not None  # `demo --serve` is there to show it
    return stored.read_products(workspace.database, workspace.organisation, query, window, with_demo=with_demo)


def product_detail(workspace: Workspace, product_id: int) -> ProductDetail:
    if product := stored.find_product(workspace.database, workspace.organisation, product_id):
        return product
    raise NotFoundError(Message("There is no product {id}.", id=str(product_id)))


def product_pages(workspace: Workspace, product_id: int, window: Window) -> Paged[DocumentRow]:
    product = product_detail(workspace, product_id)
    return Paged(stored.read_document_rows(workspace.database, product.id, window), product.pages)


def product_page(workspace: Workspace, product_id: int, position: int) -> SavedPage:
    product = product_detail(workspace, product_id)
    if page := stored.find_document(workspace.database, product.id, position):
        return page
    raise NotFoundError(Message("{product} has no page {position}.", product=product.name, position=str(position)))


def write_product_zip(workspace: Workspace, product_id: int, file: BinaryIO, *, offline: bool = False) -> str:
    """The product's folder, from the database. `file` must be seekable. Gives a name for it."""
    product, written = product_detail(workspace, product_id), None
    # A run that ends meanwhile deletes the pages that are being read.
    while True:
        standing = standing_harvests(workspace.database, workspace.organisation, product.key).get(product.key)
        if standing is None or standing.harvest_id is None:
            message = Message("No page of {name} has been saved, so there is nothing to download.", name=product.name)
            raise NotFoundError(message)
        if standing.harvest_id == written:
            return f"{product.key}.zip"
        written = standing.harvest_id
        file.seek(0)
        file.truncate()
        pages, copy = partial(read_documents, workspace.database, written), None
        with TemporaryDirectory() as folder, DiskSpillStore() as spill:
            if offline:
                seconds, allow_private = DOWNLOAD_IMAGE_SECONDS, workspace.settings.allow_private
                copy = OfflineCopy(Path(folder), spill)
                copy.save_images(pages(), image_fetcher(workspace, product.key, seconds, allow_private=allow_private))
            write_archive(file, product.key, standing.result, pages(), copy)


def _probes_by_url(addresses: list[Mapping[str, Any]]) -> dict[str, str]:
    """Maps one run's addresses to probes. None is sent where a link leads, yet it would have found the same."""
    sent = {tested["url"]: tested["probe"] for tested in addresses if "probe" in tested}
    urls = {}
    for url, probe in sent.items():
        if probe.startswith("/"):
            urls.update({url.removesuffix(probe) + other: other for other in PROBES if other.startswith("/")})
        else:
            urls.update({url.replace(f"//{probe}", f"//{other}", 1): other for other in PROBES if other.endswith(".")})
    return urls | sent


def _rates(tries: dict[str, dict[int, bool]]) -> list[HitRate]:
    rates = (HitRate(name, len(hits), sum(hits.values())) for name, hits in tries.items())
    return sorted(rates, key=lambda rate: (-rate.found / rate.tried, -rate.tried, rate.name))
