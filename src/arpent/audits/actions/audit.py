"""Audit a site."""

from pathlib import Path

from arpent.audits.actions.extraction import checked_extractors
from arpent.audits.crawl.run import audit_site, checked_options, own_headers
from arpent.audits.models.crawls import AuditSummary
from arpent.audits.options import AuditOptions
from arpent.audits.store.extractors import save_extractors
from arpent.audits.summary import with_keywords
from arpent.core import background
from arpent.core.options import about_option
from arpent.core.progress import OnProgress, Progress
from arpent.core.sites import Site, TypedSite, read_site
from arpent.db.workspace import Workspace
from arpent.keywords.models.results import column_warnings
from arpent.sites.store import ensure_site


def audit(
    workspace: Workspace,
    site: str,
    options: AuditOptions,
    on_progress: OnProgress = lambda progress: None,
    keywords: Path | None = None,
) -> AuditSummary:
    """Audits a site.

    `keywords` is imported first, so a bad file costs no request, and its ranking pages join this crawl.
    """
    stored, typed = prepare_audit(workspace, site, options, on_progress, keywords)
    summary = background.run(audit_site(workspace.database, workspace.settings, stored, typed, options, on_progress))
    return with_keywords(workspace, stored, summary, on_progress)


def prepare_audit(
    workspace: Workspace,
    site: str,
    options: AuditOptions,
    on_progress: OnProgress = lambda progress: None,
    keywords: Path | None = None,
) -> tuple[Site, TypedSite]:
    """Does all that comes before the first request, whether a command or a job will make it."""
    typed = read_site(site)
    own_headers(typed, options)
    checked_options(workspace.settings, typed.key, options)
    with about_option("extract"):
        extractors = checked_extractors(options.extract)
    if keywords is not None:
        from arpent.keywords.actions.imports import import_keywords  # most audits need no reader of tables

        report = import_keywords(workspace, site, keywords, on_progress, by_meaning=False)  # the pages will change
        for sentence in (*report.sentences(), *(f"Warning: {text}" for text in column_warnings(report.unread_columns))):
            on_progress(Progress("", notice=sentence))
    stored = ensure_site(workspace.database, workspace.organisation, typed.key, f"{typed.origins[0]}/")
    if extractors:
        with about_option("extract"):
            save_extractors(workspace.database, stored.id, extractors)
    return stored, typed
