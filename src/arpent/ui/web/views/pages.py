"""A site's pages, and one page's sheet."""

from functools import partial

from fastapi import APIRouter, Response

from arpent.audits.actions.browse import browse_pages, page_detail
from arpent.audits.actions.causes import known_cause
from arpent.audits.actions.extraction import extractor_names
from arpent.audits.actions.rules import known_rule, list_rules
from arpent.audits.models.issues import Severity
from arpent.audits.models.views import PageQuery, PageSort, PageState, StatusGroup
from arpent.jobs.actions.crawls import last_crawl_job
from arpent.ui.api.parameters import PathSite
from arpent.ui.listings.links import POSITIONS
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.server.downloads import FileFormat, pages_file
from arpent.ui.web.view import CurrentView, View

router = APIRouter(prefix="/sites/{site_id}")


@router.get("/pages")
def pages(view: CurrentView, workspace: CurrentWorkspace, site: PathSite) -> Response:
    _, words, query, job = view.translator, view.words, _query(view), last_crawl_job(workspace, site)
    window, found = view.paged(partial(browse_pages, workspace, site.key, query, seen_only=True))
    issues, severities, statuses = (found.facets[name] for name in ("issue", "severity", "status"))
    facets: dict[str, list[tuple[str, str, int | None]]] = {
        "issue": [(rule.id, _(rule.summary), issues.get(rule.id, 0)) for rule in list_rules()],
        "severity": [(key, words.severity(key).text, severities.get(key, 0)) for key in Severity],
        "status": [(key, words.status(key).text, statuses.get(key, 0)) for key in StatusGroup]
        + [(code, f"HTTP {code}", count) for code, count in sorted(statuses.items()) if code.isdigit() and int(code)],
    }
    extractors = extractor_names(workspace, site.key)
    facets["extracted"] = [
        (key, label, None)
        for name in extractors
        for key, label in ((name, _("With {name}", name=name)), (f"{name}=", _("Without {name}", name=name)))
    ]
    cause = known_cause(workspace, site.key, query.cause) if query.cause else None
    rule = known_rule(cause.issue) if cause else known_rule(query.issue) if query.issue else None
    return view.page(
        "sites/pages.html",
        "pages",
        site=site,
        job=job,
        query=query,
        window=window,
        found=found,
        facets=facets,
        rule=rule,
        cause=cause,
        extractors=extractors,
    )


@router.get("/pages/export")
def export_pages(view: CurrentView, workspace: CurrentWorkspace, site: PathSite) -> Response:
    return pages_file(workspace, site, _query(view), view.choice("format", FileFormat) or FileFormat.CSV)


@router.get("/pages/{page_id}")
def page(view: CurrentView, workspace: CurrentWorkspace, site: PathSite, page_id: str) -> Response:
    detail = page_detail(workspace, site.key, page_id)
    return view.page("sites/page.html", "pages", site=site, detail=detail, positions=POSITIONS)


def _query(view: View) -> PageQuery:
    extracted, value = view.param("extracted"), view.param("value")
    return PageQuery(
        search=view.param("q"),
        issue=view.param("issue") or None,
        severity=view.choice("severity", Severity),
        status=view.param("status") or None,
        state=view.choice("state", PageState),
        sort=view.choice("sort", PageSort) or PageSort.ISSUES,
        descending=view.descending,
        under=view.param("under"),
        text=view.param("text"),
        extracted=f"{extracted}={value}" if extracted and value and "=" not in extracted else extracted,
        cause=view.param("cause"),
    )
