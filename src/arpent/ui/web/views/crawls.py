"""Starting a crawl, and comparing two."""

from fastapi import APIRouter, Response

from arpent.audits.actions.changes import compare_crawls, list_crawls
from arpent.audits.models.changes import Comparison
from arpent.audits.options import AuditOptions
from arpent.core.paging import Paged
from arpent.core.sites import Site
from arpent.core.urls import page_id, url_key
from arpent.db.workspace import Workspace
from arpent.jobs.actions.crawls import last_crawl_job, queue_crawl
from arpent.ui.api.parameters import PathSite
from arpent.ui.changes import not_compared, workbook_tables
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.server.downloads import FileFormat, tables_file
from arpent.ui.web.forms import FormError, FormValues, form_errors, read_options
from arpent.ui.web.view import CurrentView, View

router = APIRouter(prefix="/sites/{site_id}")


@router.get("/crawl")
def crawl_form(view: CurrentView, workspace: CurrentWorkspace, site: PathSite) -> Response:
    return view.page("sites/crawl.html", "pages", site=site, last=_last_options(workspace, site))


@router.post("/crawl")
def crawl(view: CurrentView, workspace: CurrentWorkspace, site: PathSite, typed: FormValues) -> Response:
    try:
        with form_errors(None):
            queue_crawl(workspace, site, read_options(AuditOptions, typed).checked_for(site.key))
    except FormError as fault:
        return view.page("sites/crawl.html", "pages", fault.status, site=site, last=None, typed=typed, fault=fault)
    return view.redirect(view.back(f"/sites/{site.id}/pages"))


@router.post("/recrawl")
def crawl_as_before(view: CurrentView, workspace: CurrentWorkspace, site: PathSite) -> Response:
    queue_crawl(workspace, site, _last_options(workspace, site))
    return view.redirect(view.back(f"/sites/{site.id}/pages"))


@router.get("/changes")
def changes(view: CurrentView, workspace: CurrentWorkspace, site: PathSite) -> Response:
    job, crawls = last_crawl_job(workspace, site), list_crawls(workspace, site.key)
    if len(crawls) < 2:
        return view.page("sites/changes.html", "changes", site=site, job=job, comparison=None)
    comparison = _comparison(view, workspace, site, crawls[0].id)
    total = sum(comparison.counts.values())
    window, found = view.paged(lambda at: Paged(list(comparison.read(at.offset, at.end)), total))
    return view.page(
        "sites/changes.html",
        "changes",
        site=site,
        job=job,
        crawls=crawls,
        comparison=comparison,
        changes=[(each, page_id(url_key(each.url))) for each in found.items],
        doubts=list(not_compared(view.translator, comparison)),
        window=window,
    )


@router.get("/changes/export")
def export_changes(view: CurrentView, workspace: CurrentWorkspace, site: PathSite) -> Response:
    found, format = _comparison(view, workspace, site, None), view.choice("format", FileFormat) or FileFormat.CSV
    return tables_file(f"{site.key}-changes", format, lambda: found, lambda: workbook_tables(found))


def _comparison(view: View, workspace: Workspace, site: Site, last: int | None) -> Comparison:
    """Compares the chosen crawls. If the later is not after the earlier, the earlier moves back."""
    before, after = view.number("from"), view.number("to") or last
    return compare_crawls(workspace, site.key, None if before and after and before >= after else before, after)


def _last_options(workspace: Workspace, site: Site) -> AuditOptions:
    crawls = list_crawls(workspace, site.key)
    return AuditOptions.from_dict(crawls[0].options if crawls else {})
