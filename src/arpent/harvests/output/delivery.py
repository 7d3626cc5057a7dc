"""From the database to a product's folder: at the end of its run, or later on any machine."""

from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from arpent.core.errors import InputError, StorageError
from arpent.core.messages import Message
from arpent.core.redaction import redact_all
from arpent.db.database import Database, DatabaseAway
from arpent.db.holding import current_job
from arpent.db.spill_store import DiskSpillStore
from arpent.harvests.models.images import ImageCounts
from arpent.harvests.models.products import Resolution
from arpent.harvests.options import ResolveOptions
from arpent.harvests.output.folders import count_pages, prepare_output, reported, write_folder, write_list, write_status
from arpent.harvests.output.offline import FetchImages, OfflineCopy
from arpent.harvests.output.own_files import STATUS
from arpent.harvests.store.documents import read_documents
from arpent.harvests.store.identities import place_from_lesson, product_of
from arpent.harvests.store.products import CurrentHarvest, Harvest, finish_harvest, replaces_earlier


def deliver(harvest: Harvest, key: str, options: ResolveOptions, result: Resolution) -> Resolution:
    """Writes the folder and ends the run. If it cannot write, a command stops, and a job stores its harvest."""
    if result.verdict.is_success:
        place_from_lesson(harvest)
    _, product = product_of(harvest)
    result = Resolution(**redact_all(asdict(result)))  # a site can echo a token
    result = result.of(product)
    if options.out is not None:
        try:
            result = _write(harvest, prepare_output(options.out, [product]) / key, result, options)
        except (StorageError, InputError) as error:
            if current_job.get() is None or isinstance(error, DatabaseAway):
                raise
            warning = Message(
                "The harvest is stored, and `arpent docs export` writes it. This worker could not: {why}",
                why=error.message,
            )
            result = replace(result, warnings=(*result.warnings, warning))
    finish_harvest(harvest, result, options)
    return result


def export_offline(
    database: Database, product: CurrentHarvest, folder: Path, fetch: FetchImages, *, llms_full: bool
) -> tuple[Resolution, ImageCounts]:
    """Writes a product's folder with its images, and with links that lead to its own files."""
    assert product.harvest_id is not None
    result, pages = replace(product.result, folder=str(folder)), partial(read_documents, database, product.harvest_id)
    if not (folder / STATUS).exists():
        write_status(folder, result)  # so that an export which is interrupted leaves a folder known as arpent's
    with DiskSpillStore() as spill:
        offline = OfflineCopy(folder, spill)
        with reported(folder):
            counts = offline.save_images(pages(), fetch)
        return write_folder(folder, result, pages(), llms_full=llms_full, offline=offline), counts


def export_product(database: Database, product: CurrentHarvest, folder: Path, *, llms_full: bool) -> Resolution:
    """Writes the pages that stand, with the result of the run that saved them; with none, the latest result alone."""
    result = replace(product.result, folder=str(folder))
    if product.harvest_id is not None:
        return write_folder(folder, result, read_documents(database, product.harvest_id), llms_full=llms_full)
    result = replace(result, pages=0, pages_kept=count_pages(folder))
    write_status(folder, result)
    return result


def _write(harvest: Harvest, folder: Path, result: Resolution, options: ResolveOptions) -> Resolution:
    """A run that fell short leaves alone a folder whose pages it does not account for, such as another database's."""
    earlier, pages = count_pages(folder), read_documents(harvest.lease.database, harvest.id)
    result = replace(result, folder=str(folder))
    harvest.lease.beat()
    if replaces_earlier(result, options, earlier):
        return write_folder(folder, result, pages, llms_full=options.llms_full)
    result = replace(result, pages_kept=earlier)
    if options.list_only:
        write_list(folder, result, pages)
    else:
        write_status(folder, result)
    return result
