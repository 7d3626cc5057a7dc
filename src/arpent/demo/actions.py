"""Run the real jobs on made-up sites, served on loopback."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from arpent.audits.actions.audit import audit
from arpent.audits.models.crawls import AuditSummary
from arpent.audits.options import AuditOptions
from arpent.core.demo import DEMO_VENDORS
from arpent.core.progress import OnProgress
from arpent.db.workspace import Workspace
from arpent.demo import tearoom, vendors
from arpent.demo.server import serving
from arpent.harvests.actions.resolve import resolve
from arpent.harvests.models.products import Resolution
from arpent.harvests.options import ResolveOptions
from arpent.keywords.actions.imports import add_keywords
from arpent.keywords.imports.files import read_content, read_keywords


def audit_demo(workspace: Workspace, on_progress: OnProgress) -> AuditSummary:
    for read in (
        partial(read_keywords, tearoom.RANKINGS, "rankings.csv"),
        partial(read_keywords, tearoom.VOLUMES, "volumes.csv"),
        partial(read_content, tearoom.CONTENT, "content.csv"),
    ):
        add_keywords(workspace, tearoom.ORIGIN, read, on_progress)
    with serving(tearoom.answers()) as proxy:
        return audit(_through(proxy, workspace), tearoom.ORIGIN, AuditOptions(fresh=True), on_progress)


def resolve_demo(workspace: Workspace) -> list[Resolution]:
    """The folders go beside the database, and not into the current one."""
    options = ResolveOptions(out=workspace.settings.home / "demo", max_escalation=1, agent=False)
    with serving(vendors.answers()) as proxy:
        return resolve(_through(proxy, workspace), [(domain, None) for domain in DEMO_VENDORS], options)


@contextmanager
def with_demo_sites(workspace: Workspace) -> Iterator[Workspace]:
    """A workspace that reaches the made-up sites as well as the real web, until the block ends."""
    with serving({**vendors.answers(), **tearoom.answers()}) as proxy:
        yield replace(workspace, settings=workspace.settings.model_copy(update={"example_proxy": proxy}))


def _through(proxy: str, workspace: Workspace) -> Workspace:
    """The demo needs no network, so it fetches no model."""
    return replace(workspace, settings=workspace.settings.model_copy(update={"proxy": proxy, "embeddings": "off"}))
