"""Adding and removing a site, its overview, and its report."""

from fastapi import APIRouter, Response

from arpent.audits.actions.overview import site_overview
from arpent.audits.models.views import StatusGroup
from arpent.core.messages import Message
from arpent.harvests.actions.browse import docs_totals
from arpent.jobs.actions.crawls import last_crawl_job
from arpent.keywords.models.views import KeywordFacet
from arpent.sites.actions import add_site, remove_site, site_choices
from arpent.ui import crawlers
from arpent.ui.api.parameters import PathSite
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.web.forms import FormError, FormValues, form_errors
from arpent.ui.web.view import CurrentView

router = APIRouter()


@router.get("/")
def start(view: CurrentView, workspace: CurrentWorkspace) -> Response:
    if site_choices(workspace):
        return view.redirect("/sites")
    starts_afresh = view.may("GET", "/sites/new") and not docs_totals(workspace).products
    return view.redirect("/sites/new" if starts_afresh else "/docs")


@router.get("/sites/new")
def site_form(view: CurrentView) -> Response:
    return view.page("sites/new.html", "")


@router.post("/sites/new")
def new_site(view: CurrentView, workspace: CurrentWorkspace, typed: FormValues) -> Response:
    try:
        if not typed.get("url", "").strip():
            raise FormError("url", Message("A site needs a URL, such as https://example.com."))
        with form_errors("url"):
            return view.redirect(f"/sites/{add_site(workspace, typed['url']).id}/pages")
    except FormError as fault:
        return view.page("sites/new.html", "", fault.status, typed=typed, fault=fault)


@router.get("/sites/{site_id}")
def overview(view: CurrentView, workspace: CurrentWorkspace, site: PathSite) -> Response:
    job, found = last_crawl_job(workspace, site), site_overview(workspace, site.key)
    words, pages, keywords = view.words, f"/sites/{site.id}/pages", f"/sites/{site.id}/keywords"
    seen = [(key, count) for key, count in found.statuses.items() if key != StatusGroup.NOT_SEEN]
    coverage = [(words.source(key), count, f"{keywords}?source={key}") for key, count in found.keyword_sources.items()]
    for key in (KeywordFacet.LIKELY, KeywordFacet.GAPS, KeywordFacet.UNKNOWN):
        if found.keyword_views[key] or key is not KeywordFacet.UNKNOWN:
            coverage.append((words.keyword_view(key), found.keyword_views[key], f"{keywords}?view={key}"))
    return view.page(
        "sites/overview.html",
        "overview",
        site=site,
        job=job,
        overview=found,
        crawler_words=crawlers,
        statuses=[(words.status(key), count, f"{pages}?status={key}") for key, count in seen],
        severities=[(words.severity(key), count, f"{pages}?severity={key}") for key, count in found.severities.items()],
        coverage=coverage,
    )


@router.post("/sites/{site_id}/remove")
def delete_site(view: CurrentView, workspace: CurrentWorkspace, site: PathSite) -> Response:
    return view.redirect("/", Message("{name} was deleted.", name=remove_site(workspace, site.key).key))
