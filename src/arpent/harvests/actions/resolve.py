"""Resolve vendors to their documentation, and read what earlier runs found."""

import os
import re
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
from arpent.harvests.sources.targets import Folder, refuse_local, source_of
from arpent.harvests.store.products import latest_results
from arpent.harvests.store.runs import read_log
from arpent.harvests.vendor.lists import read_vendors
from arpent.tabular.tables import upload_name


def resolve(
    workspace: Workspace,
    vendors: Iterable[tuple[str, str | None]],
    options: ResolveOptions,
    on_start: Callable[[int], None] = lambda products: None,
    on_progress: Callable[[str, Progress], None] = lambda product, progress: None,
    on_result: Callable[[Resolution], None] = lambda result: None,
    *,
    reads_folders: bool = False,
) -> list[Resolution]:
    """Harvests each vendor: a name, a domain or a URL, with an optional domain. Bad input is refused first.

    A package or a repository may stand for a vendor. So may a local folder with `reads_folders`, which is only for
    someone at this machine.
    """
    from arpent.harvests.vendor.identity import register

    def check_folders(products: Sequence[Target]) -> None:
        if options.out is not None:
            prepare_output(options.out, products)

    asked = checked_targets(vendors, options, reads_folders=reads_folders)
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


def checked_targets(
    vendors: Iterable[tuple[str, str | None]], options: ResolveOptions, *, reads_folders: bool = False
) -> list[Target]:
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
    if not reads_folders:
        refuse_local(targets)
    for source in map(source_of, targets):
        if isinstance(source, Folder) and not os.path.exists(source.path):  # noqa: PTH110  it never raises
            raise InputError(Message("{path} does not exist.", path=str(source.path)))
    return targets


def as_typed_here(word: str) -> str:
    """Gives `./docs/api` for `docs/api` or `manual.pdf`, if that is on this machine. A bare word stays a name."""
    is_like_a_path = re.search(r"[/\\]|\.(?:pdf|mdx?|rst|html?)$", word, re.I) and not re.match(r"\w+:|/", word)
    return f"./{word}" if is_like_a_path and os.path.exists(word) else word  # noqa: PTH110


def vendors_in(path: Path) -> list[tuple[str, str | None]]:
    return _listed(read_given(path), path.name, expanded(path))


def _listed(data: bytes, name: str, path: Path | None = None) -> list[tuple[str, str | None]]:
    from arpent.harvests.sources.dependencies import read_dependencies

    packages = read_dependencies(data, name, path)
    return [(package, None) for package in packages] if packages else read_vendors(data, name)


def product_statuses(workspace: Workspace) -> list[Resolution]:
    return latest_results(workspace.database, workspace.organisation)


def log_lines(workspace: Workspace, product: str | None, reason: str | None) -> Iterator[LogLine]:
    """Gives the log of one product or of all. `reason` is a `verdict_reason` or a verdict."""
    keys = None if product is None else [each.key for each in named_editions(workspace, [product])]
    return read_log(workspace.database, workspace.organisation, keys, reason and one_line(reason).lower())


def uploaded_vendors(data: bytes, name: str) -> list[tuple[str, str | None]]:
    return _listed(data, upload_name(name))


def pasted_vendors(text: str) -> list[tuple[str, str | None]]:
    return read_vendors(text.encode(), Message("The list")) if text.strip() else []
