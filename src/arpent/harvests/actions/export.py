"""Write products' folders from the database, whichever machine harvested them, and remove a product."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from arpent.core.errors import NotFoundError
from arpent.core.messages import CommandHint, Message, sentences
from arpent.db.workspace import Workspace
from arpent.harvests.actions.images import image_fetcher
from arpent.harvests.actions.naming import keys_in_edition, named_editions, named_products
from arpent.harvests.models.editions import ANY_EDITION, Edition
from arpent.harvests.models.images import OFFLINE_SECONDS, ImageCounts
from arpent.harvests.models.products import Resolution, Target
from arpent.harvests.output.delivery import export_offline, export_product
from arpent.harvests.output.folders import clear_folder, prepare_output
from arpent.harvests.sources.targets import Folder, source_of
from arpent.harvests.store.products import folders_of, standing_harvests
from arpent.harvests.store.removal import claim_for_removal, delete_product


def products_to_export(workspace: Workspace, products: Sequence[str], edition: Edition = ANY_EDITION) -> list[Target]:
    """Gives every edition of the products that are named or, with none named, of all."""
    where = workspace.database, workspace.organisation
    if products:
        chosen = named_editions(workspace, products, edition)
    else:
        chosen = named_products(workspace, keys_in_edition(workspace, standing_harvests(*where), edition))
    if not chosen:
        hint = CommandHint("Start with: arpent docs resolve example.com")
        raise NotFoundError(sentences(Message("No product has been resolved."), hint))
    if unfinished := [each.key for each in chosen if not standing_harvests(*where, each.key)]:
        raise NotFoundError(
            Message("No run on {product} has ended yet, so there is nothing to write.", product=unfinished[0])
        )
    return chosen


def export_products(
    workspace: Workspace, chosen: Sequence[Target], out: Path, *, llms_full: bool = False, offline: bool = False
) -> Iterator[tuple[Resolution, ImageCounts | None]]:
    """Gives each result once its `folder` is written, with what became of the images of an `offline` copy."""
    database, out = workspace.database, prepare_output(out, chosen)
    for target in chosen:
        key, source = target.key, source_of(target)
        folder = (source.path if source.path.is_dir() else source.path.parent) if isinstance(source, Folder) else None
        written, result, images = None, None, None
        # A run that ends meanwhile deletes the pages that are being read.
        while (product := standing_harvests(database, workspace.organisation, key).get(key)) and product != written:
            written = product
            if offline and product.harvest_id is not None:
                fetch = image_fetcher(workspace, key, OFFLINE_SECONDS, allow_private=True, folder=folder)
                result, images = export_offline(database, product, out / key, fetch, llms_full=llms_full)
            else:
                result = export_product(database, product, out / key, llms_full=llms_full)
        if result:
            yield result, images


def product_to_remove(workspace: Workspace, word: str, edition: Edition = ANY_EDITION) -> Target:
    """A key that is also a namesake's name is not enough here."""
    return named_products(workspace, [word], edition, by_key_first=False)[0]


def remove_product(workspace: Workspace, key: str) -> list[Path]:
    """Delete all that is stored of it, and arpent's files in its folders. Gives the folders that hold others' files.

    It is refused while the product is being harvested.
    """
    where, product = (workspace.database, workspace.organisation), named_products(workspace, [key])[0]
    claim = claim_for_removal(*where, product)
    try:
        folders = folders_of(*where, product.key)
        for folder in folders:  # first, since nothing else would know of them afterwards
            clear_folder(folder, product)
        delete_product(claim, workspace.organisation, product)
    finally:
        claim.release()
    return [folder for folder in folders if folder.exists()]
