"""The Python API."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from arpent.audits.actions import audit as auditing
from arpent.audits.actions.pages import list_pages
from arpent.audits.models.crawls import AuditOptions, AuditSummary
from arpent.audits.models.pages import Page, PageFilter
from arpent.core.errors import ArpentError
from arpent.core.limits import DEFAULT_CONCURRENCY, DEFAULT_PAGES
from arpent.db.workspace import open_workspace
from arpent.harvests.actions import resolve as docs
from arpent.harvests.models.products import Resolution, ResolveOptions

__all__ = ["ArpentError", "AuditSummary", "Page", "Resolution", "audit", "pages", "resolve"]


def audit(
    site: str,
    *,
    sitemap_only: bool = False,
    max_pages: int = DEFAULT_PAGES,
    concurrency: int = DEFAULT_CONCURRENCY,
    ignore_robots: bool = False,
    user_agent: str | None = None,
    headers: Mapping[str, str] | None = None,
    fresh: bool = False,
    include: str | Sequence[str] = (),
    exclude: str | Sequence[str] = (),
    render: bool = False,
    check_external: bool = False,
    home: str | Path | None = None,
) -> AuditSummary:
    """Crawl a site, store its pages with their issues, and sum them up, as `arpent audit` does.

    A site that does not answer gives 0 pages and a warning with the cause. Bad input raises `ArpentError`.
    `home` is the data folder, in place of ARPENT_HOME.
    """
    options = AuditOptions(
        sitemap_only=sitemap_only,
        max_pages=max_pages,
        concurrency=concurrency,
        ignore_robots=ignore_robots,
        user_agent=user_agent,
        fresh=fresh,
        headers=headers or {},
    )
    options = replace(
        options, include=_listed(include), exclude=_listed(exclude), render=render, check_external=check_external
    )
    with open_workspace(home=home) as workspace:
        return auditing.audit(workspace, site, options)


def pages(
    site: str,
    *,
    issue: str | None = None,
    status: int | None = None,
    search: str | None = None,
    home: str | Path | None = None,
) -> list[Page]:
    """The stored pages of an audited site, as `arpent pages` lists them. It makes no request."""
    with open_workspace(home=home) as workspace:
        return list(list_pages(workspace, site, PageFilter(issue, status, search)))


def resolve(
    targets: str | Iterable[str],
    *,
    out: str | Path = "harvest",
    lang: str | None = None,
    agent: bool = True,
    max_escalation: int = 2,
    list_only: bool = False,
    max_pages: int = DEFAULT_PAGES,
    home: str | Path | None = None,
) -> list[Resolution]:
    """Find each vendor's documentation and save it under `out`, as `arpent docs resolve` does.

    A target is a name, a domain or a URL. There is one result for each product, in their order; a product that
    fails has its verdict and raises nothing.
    """
    options = ResolveOptions(
        Path(out), lang=lang, max_escalation=max_escalation, agent=agent, list_only=list_only, max_pages=max_pages
    )
    vendors = [(target, None) for target in _listed(targets)]
    with open_workspace(home=home) as workspace:
        return docs.resolve(workspace, vendors, options)


def _listed(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)
