"""Fetch the images of harvested pages, for the app's reader and for an offline copy."""

from collections.abc import Callable, Iterable
from pathlib import Path

from arpent.core.urls import normalise
from arpent.db.workspace import Workspace
from arpent.harvests.models.images import Image
from arpent.harvests.models.products import SavedPage
from arpent.harvests.store.identities import private_address


def image_fetcher(
    workspace: Workspace, key: str, seconds: float, *, allow_private: bool, folder: Path | None = None
) -> Callable[[Iterable[str], Callable[[str, Image], bool]], None]:
    """With `allow_private`, the host that the operator typed for this product may be at a private address.

    The images of a local product are read only within its `folder`, which is for someone at this machine.
    """
    from arpent.core import background
    from arpent.core.sites import read_site
    from arpent.harvests.fetch.images import fetch_images

    address = private_address(workspace.database, workspace.organisation, key) if allow_private else None
    hosts = [read_site(address).key] if address else []
    return lambda urls, keep: background.run(fetch_images(workspace.settings, hosts, urls, seconds, keep, folder))


def page_image(workspace: Workspace, key: str, page: SavedPage, source: str) -> Image | None:
    """Fetches an image that a product's page shows, and no other address."""
    from arpent.harvests.output.links import images_of

    url, found = normalise(source, page.url), []

    def keep(_: str, image: Image) -> bool:
        found.append(image)
        return True

    if url and url in images_of(page):
        settings = workspace.settings
        image_fetcher(workspace, key, settings.page_seconds, allow_private=settings.allow_private)([url], keep)
    return next(iter(found), None)
