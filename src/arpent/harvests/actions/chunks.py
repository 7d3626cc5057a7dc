"""Write products' pages as chunks, in JSON Lines."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import BinaryIO

from arpent.core.errors import BusyError, NotFoundError, check_between
from arpent.core.messages import Flag, Message
from arpent.db.workspace import Workspace
from arpent.harvests.store.documents import read_documents
from arpent.harvests.store.products import CurrentHarvest, standing_harvests
from arpent.search.models import MAX_CHUNK_TOKENS, MIN_CHUNK_TOKENS
from arpent.tabular.export.json import to_json


def check_chunk_size(max_tokens: int) -> None:
    check_between(Flag("max_tokens"), max_tokens, MIN_CHUNK_TOKENS, MAX_CHUNK_TOKENS)


def write_chunks(
    workspace: Workspace, keys: Sequence[str], file: BinaryIO, max_tokens: int, *, changes: bool = False
) -> dict[str, Counter[str]]:
    """Writes every chunk or, with `changes`, those that each product's last run added, changed and removed.

    Gives, for each product that has pages, the number of its `chunks`, and the number that had each change.
    """
    check_chunk_size(max_tokens)
    where, counts = (workspace.database, workspace.organisation), {}
    for key in keys:
        product = standing_harvests(*where, key).get(key)
        if product is None or product.harvest_id is None:
            continue
        counts[key] = Counter[str]()
        for line in _lines(workspace, product, max_tokens, changes=changes):
            file.write(to_json(line).encode() + b"\n")
            counts[key].update(["chunks", str(line["change"])] if changes else ["chunks"])
        # A run that ends meanwhile deletes the pages that are being read, and a pipe cannot be written again.
        if standing_harvests(*where, key).get(key) != product:
            raise BusyError(Message("{name} changed while its chunks were being written. Try again.", name=key))
    if keys and not (counts or changes):
        raise NotFoundError(Message("No page of {name} has been saved, so it has no chunks.", name=keys[0]))
    return counts


def _lines(
    workspace: Workspace, product: CurrentHarvest, max_tokens: int, *, changes: bool
) -> Iterator[dict[str, object]]:
    from arpent.harvests.chunks import changed_chunks, chunks_of

    assert product.harvest_id is not None
    if changes:
        found = changed_chunks(workspace.database, product, max_tokens)
        return ({"change": change, **asdict(chunk)} for change, chunk in found)
    return map(asdict, chunks_of(read_documents(workspace.database, product.harvest_id), product.result, max_tokens))
