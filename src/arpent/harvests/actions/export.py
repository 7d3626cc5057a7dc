"""Write products' folders from the database, whichever machine harvested them, and remove a product."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from arpent.core.errors import NotFoundError
from arpent.db.workspace import Workspace
from arpent.harvests.actions.resolve import named_products
from arpent.harvests.models.products import Resolution, Target
from arpent.harvests.output.delivery import export_product
from arpent.harvests.output.folders import clear_folder, prepare_output
from arpent.harvests.store.products import folders_of, standing_harvests
from arpent.harvests.store.removal import claim_for_removal, delete_product


def export_products(
    workspace: Workspace, products: Sequence[str], out: Path, *, llms_full: bool = False
) -> Iterator[Resolution]:
    """With no product named, all of them. Each result's `folder` has been written when it is given."""
    where = workspace.database, workspace.organisation
    chosen = named_products(workspace, products or list(standing_harvests(*where)))
    if not chosen:
        raise NotFoundError("No product has been resolved. Start with: arpent docs resolve example.com")
    if unfinished := [each.key for each in chosen if not standing_harvests(*where, each.key)]:
        raise NotFoundError(f"No run on {unfinished[0]} has ended yet, so there is nothing to write.")
    out = prepare_output(out, chosen)
    for key in (each.key for each in chosen):
        written, result = None, None
        # A run that ends meanwhile deletes the pages that are being read.
        while (product := standing_harvests(*where, key).get(key)) and product != written:
            written, result = product, export_product(workspace.database, product, out / key, llms_full=llms_full)
        if result:
            yield result


def product_to_remove(workspace: Workspace, word: str) -> Target:
    """A key that is also a namesake's name is not enough here."""
    return named_products(workspace, [word], by_key_first=False)[0]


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
