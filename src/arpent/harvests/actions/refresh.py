"""Bring harvested products up to date: now, through the queue, or at set times.

`products` are names; none means all that have pages. `allow_private` is as for a job.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from arpent.core.errors import NotFoundError
from arpent.core.limits import MAX_ID
from arpent.core.messages import CommandHint, Message, sentences
from arpent.core.progress import Progress
from arpent.db.workspace import Workspace
from arpent.harvests.actions.naming import keys_in_edition, named_products
from arpent.harvests.actions.resolve import run_products
from arpent.harvests.models.editions import ANY_EDITION, Edition
from arpent.harvests.models.products import Resolution, Target
from arpent.harvests.options import ResolveOptions
from arpent.harvests.output.folders import prepare_output
from arpent.harvests.sources.targets import is_local, refuse_local
from arpent.harvests.store.identities import harvested_products
from arpent.harvests.store.products import folders_of
from arpent.harvests.store.refreshes import find_last_refresh

AS_BEFORE = ResolveOptions(out=None, refresh=True)


def refresh(
    workspace: Workspace,
    products: Sequence[str] = (),
    options: ResolveOptions = AS_BEFORE,
    on_start: Callable[[int], None] = lambda products: None,
    on_progress: Callable[[str, Progress], None] = lambda product, progress: None,
    on_result: Callable[[Resolution], None] = lambda result: None,
    *,
    reads_folders: bool = False,
) -> list[Resolution]:
    """Each product repeats the options of its harvest. With no `out`, its folder is where that left it."""
    targets = products_to_refresh(workspace, products, reads_folders=reads_folders)
    options = replace(options, refresh=True)
    for target in targets:
        earlier = folders_of(workspace.database, workspace.organisation, target.key)
        if out := options.out or next((folder.parent for folder in earlier), None):
            prepare_output(out, [target])
    return run_products(workspace, targets, targets, options, on_start, on_progress, on_result)


def last_refresh(workspace: Workspace, product_id: int) -> Resolution | None:
    """Its `added`, `changed` and `removed` are the pages' URLs. None if the product has never been refreshed."""
    is_possible = 0 < product_id <= MAX_ID
    return find_last_refresh(workspace.database, workspace.organisation, product_id) if is_possible else None


def products_to_refresh(
    workspace: Workspace, products: Sequence[str], edition: Edition = ANY_EDITION, *, reads_folders: bool = False
) -> list[Target]:
    """Without `reads_folders`, a local folder is passed over, or refused if it is named."""
    if products:
        targets = named_products(workspace, products, edition)
    else:
        harvested = harvested_products(workspace.database, workspace.organisation)
        targets = [each for each in harvested if reads_folders or not is_local(each)]
        if edition:
            targets = named_products(workspace, keys_in_edition(workspace, (each.key for each in targets), edition))
    if not reads_folders:
        refuse_local(targets)
    if targets:
        return targets
    hint = CommandHint("Start with: arpent docs resolve example.com")
    raise NotFoundError(sentences(Message("No product has pages to refresh."), hint))
