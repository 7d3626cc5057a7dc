"""Resolve vendors to their documentation, and read what earlier runs found."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from arpent.core import limits
from arpent.core.errors import InputError
from arpent.core.files import expanded, read_given
from arpent.core.messages import Flag, Message
from arpent.core.progress import Progress
from arpent.core.text import one_line
from arpent.db.workspace import Workspace
from arpent.harvests.actions.naming import named_editions
from arpent.harvests.models.products import LogLine, Resolution, Target
from arpent.harvests.options import ResolveOptions
from arpent.harvests.output.folders import prepare_output
from arpent.harvests.store.products import latest_results
from arpent.harvests.store.runs import read_log
from arpent.harvests.vendor.lists import read_vendors
from arpent.tabular.tables import upload_name

_CHOICES = 10


def resolve(
    workspace: Workspace,
    vendors: Iterable[tuple[str, str | None]],
    options: ResolveOptions,
    on_start: Callable[[int], None] = lambda products: None,
    on_progress: Callable[[str, Progress], None] = lambda product, progress: None,
    on_result: Callable[[Resolution], None] = lambda result: None,
) -> list[Resolution]:
    """Harvests each vendor: a name, a domain or a URL, with an optional domain. Bad input is refused first."""
    from arpent.harvests.vendor.identity import register

    def check_folders(products: Sequence[Target]) -> None:
        if options.out is not None:
            prepare_output(options.out, products)

    asked = checked_targets(vendors, options)
    products = register(workspace.database, workspace.organisation, asked, options, check_folders)
    return run_products(workspace, asked, products, options, on_start, on_progress, on_result)


def run_products(
    workspace: Workspace,
    asked: Sequence[Target],
    products: Sequence[Target],
    options: ResolveOptions,
    on_start: Callable[[int], None],
    on_progress: Callable[[str, Progress], None],
    on_result: Callable[[Resolution], None],
) -> list[Resolution]:
    # The commands that only read need none of the crawler.
    from arpent.core import background
    from arpent.harvests.run.batch import resolve_batch

    options = replace(options, out=options.out and expanded(options.out).absolute())
    on_start(len(products))
    where = workspace.database, workspace.organisation, workspace.settings
    return background.run(resolve_batch(*where, asked, products, options, on_progress, on_result))


def checked_targets(vendors: Iterable[tuple[str, str | None]], options: ResolveOptions) -> list[Target]:
    from arpent.harvests.vendor.targets import read_targets

    options.check()
    targets = read_targets(vendors)
    if not 1 <= len(targets) <= limits.BATCH_PRODUCTS:
        message = Message(
            "Give 1 to {most} vendors: names, domains or URLs, or a list with {option}.",
            most=limits.BATCH_PRODUCTS,
            option=Flag("from"),
        )
        raise InputError(message)
    return targets


def vendors_in(path: Path) -> list[tuple[str, str | None]]:
    return read_vendors(read_given(path), path.name)


def product_statuses(workspace: Workspace) -> list[Resolution]:
    return latest_results(workspace.database, workspace.organisation)


def log_lines(workspace: Workspace, product: str | None, reason: str | None) -> Iterator[LogLine]:
    """Gives the log of one product or of all. `reason` is a `verdict_reason` or a verdict."""
    keys = None if product is None else [each.key for each in named_editions(workspace, [product])]
    return read_log(workspace.database, workspace.organisation, keys, reason and one_line(reason).lower())


def uploaded_vendors(data: bytes, name: str) -> list[tuple[str, str | None]]:
    return read_vendors(data, upload_name(name))
