"""The issues that a site ignores. Ignoring one, and ceasing to, each say first which pages that touches."""

from collections.abc import Mapping
from functools import partial

from fastapi import APIRouter, Response

from arpent.audits.actions.ignores import ignore_issue, known_ignores, list_ignores, pages_touched, remove_ignores
from arpent.audits.actions.rules import known_rule
from arpent.core.messages import Message, Plural
from arpent.core.sites import Site
from arpent.db.workspace import Workspace
from arpent.jobs.actions.crawls import last_crawl_job
from arpent.ui.api.parameters import PathSite, paged
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.web.forms import FormError, FormValues, form_errors
from arpent.ui.web.toasts import Toast
from arpent.ui.web.view import CurrentView, View

router = APIRouter(prefix="/sites/{site_id}/ignores")

_ROWS = 10


@router.get("")
def ignores(view: CurrentView, workspace: CurrentWorkspace, site: PathSite) -> Response:
    window, found = view.paged(partial(paged, list_ignores(workspace, site.key)))
    job = last_crawl_job(workspace, site)
    return view.page("sites/ignores.html", "overview", site=site, job=job, window=window, found=found)


@router.get("/new")
def ignore_form(view: CurrentView, workspace: CurrentWorkspace, site: PathSite) -> Response:
    return _form(view, workspace, site, {"pattern": view.param("pattern")})


@router.post("/new")
def ignore(view: CurrentView, workspace: CurrentWorkspace, site: PathSite, typed: FormValues) -> Response:
    """Shows the form again, with the pages, if the pattern is not the one whose pages it showed."""
    rule, pattern = known_rule(view.param("issue")), typed.get("pattern", "").strip()
    if typed.get("previewed", pattern) != pattern:
        return _form(view, workspace, site, typed)
    try:
        with form_errors("pattern"):
            made = ignore_issue(workspace, site.key, rule.id, pattern or None, typed.get("why", ""))
    except FormError as fault:
        return _form(view, workspace, site, typed, fault)
    said = Plural("The issue is ignored on {count} page.|The issue is ignored on {count} pages.", count=made.pages)
    in_vain = Toast([Message("Saved, but it hides nothing now. It applies to later crawls.")], "warning", stays=True)
    return view.redirect(view.back(f"/sites/{site.id}/ignores"), said if made.pages else in_vain)


@router.get("/remove")
def removal_form(view: CurrentView, workspace: CurrentWorkspace, site: PathSite) -> Response:
    chosen = known_ignores(workspace, site.key, view.param("issue"), view.param("pattern") or None)[0]
    window, found = view.paged(partial(paged, pages_touched(workspace, site.key, chosen.issue, chosen.pattern)), _ROWS)
    return view.page("sites/ignore_removal.html", "overview", site=site, ignore=chosen, window=window, found=found)


@router.post("/remove")
def stop_ignoring(view: CurrentView, workspace: CurrentWorkspace, site: PathSite, typed: FormValues) -> Response:
    remove_ignores(workspace, site.key, typed.get("issue", ""), typed.get("pattern"))
    return view.redirect(view.back(f"/sites/{site.id}/ignores"), Message("The issue counts again."))


def _form(
    view: View, workspace: Workspace, site: Site, typed: Mapping[str, str], fault: FormError | None = None
) -> Response:
    rule, pattern, urls = known_rule(view.param("issue")), typed.get("pattern", "").strip(), []
    try:
        with form_errors("pattern"):
            urls = pages_touched(workspace, site.key, rule.id, pattern or None)
    except FormError as refusal:
        fault = refusal
    window, found = view.paged(partial(paged, urls), _ROWS)
    values = {"rule": rule, "pattern": pattern, "typed": typed, "fault": fault, "window": window, "found": found}
    return view.page("sites/ignore.html", "pages", fault.status if fault else 200, site=site, **values)
