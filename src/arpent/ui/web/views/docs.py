"""The products as a whole: asking for them, their totals, their search, and what was learned from them."""

from dataclasses import replace
from functools import partial

from fastapi import APIRouter, Response

from arpent.core.errors import NotFoundError
from arpent.core.messages import Message
from arpent.core.paging import Window
from arpent.db.workspace import Workspace
from arpent.harvests.actions.browse import agent_days, browse_products, docs_totals, hit_rates
from arpent.harvests.actions.lessons import forget_lesson, list_lessons
from arpent.harvests.actions.resolve import pasted_vendors, uploaded_vendors
from arpent.harvests.actions.search import search_docs, stored_editions
from arpent.harvests.models.editions import Edition
from arpent.harvests.models.products import Verdict
from arpent.harvests.models.views import ProductQuery, ProductSort
from arpent.harvests.options import ResolveOptions
from arpent.jobs.actions.indexing import index_by_job
from arpent.jobs.actions.jobs import count_jobs, queue_resolve
from arpent.jobs.actions.refreshes import queue_refresh
from arpent.search.models import Found, SearchHit
from arpent.ui.api.parameters import paged
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.web.forms import FormError, FormValues, Upload, form_errors, read_options
from arpent.ui.web.view import CurrentView, View

router = APIRouter(prefix="/docs")

_STATUSES = ("done", "needs_recrawl", "dead-confirmed")
_HITS = 30


@router.get("")
def products(view: CurrentView, workspace: CurrentWorkspace) -> Response:
    return _products(view, workspace, 200)


@router.post("")
def resolve(view: CurrentView, workspace: CurrentWorkspace, typed: FormValues, file: Upload) -> Response:
    try:
        with form_errors("names"):
            vendors = pasted_vendors(typed.get("names", ""))
        with form_errors("file"):
            vendors += uploaded_vendors(*file) if file else []
        if not vendors:
            raise FormError("names", Message("Name a vendor, or choose a file."))
        options = replace(read_options(ResolveOptions, typed), out=None)
        with form_errors(None):
            queued = queue_resolve(workspace, vendors, options, allow_private=workspace.settings.allow_private)
    except FormError as fault:
        return _products(view, workspace, fault.status, typed=typed, fault=fault)
    return view.redirect("/docs", view.words.queued(queued))


@router.post("/refresh")
def refresh_all(view: CurrentView, workspace: CurrentWorkspace) -> Response:
    queued = queue_refresh(workspace, allow_private=workspace.settings.allow_private)
    return view.redirect(view.back("/docs"), view.words.queued(queued))


@router.get("/search")
def search(view: CurrentView, workspace: CurrentWorkspace) -> Response:
    query, product = view.param("q"), view.param("product") or None
    edition, stored = Edition(view.param("lang") or None, view.param("version") or None), stored_editions(workspace)
    window, found, lack = Window(0, _HITS), Found[SearchHit]([], 0), None

    def read(stretch: Window) -> Found[SearchHit]:
        return search_docs(workspace, query, product, stretch, edition, indexer=index_by_job)

    try:
        window, found = view.paged(read, _HITS) if query else (window, found)
    except NotFoundError as error:
        if not edition:
            raise
        lack = error.message
    facets = {name: sorted({getattr(each, name) or "" for each in stored}) for name in ("lang", "version")}
    pages = docs_totals(workspace).pages
    return view.page("docs/search.html", "docs", found=found, window=window, lack=lack, facets=facets, pages=pages)


@router.get("/methods")
def methods(view: CurrentView, workspace: CurrentWorkspace) -> Response:
    _, days = view.translator, agent_days(workspace)
    return view.page(
        "docs/methods.html",
        "docs",
        totals=docs_totals(workspace),
        rates=hit_rates(workspace),
        shares=[(day.day, day.with_agent / day.runs, _.percent(day.with_agent, day.runs)) for day in days],
        tokens=[(day.day, day.tokens, _.number(day.tokens)) for day in days],
    )


@router.get("/learned")
def learned(view: CurrentView, workspace: CurrentWorkspace) -> Response:
    wanted = view.param("q").lower()
    lessons = [each for each in list_lessons(workspace) if wanted in " ".join((each.key, *each.doc_root)).lower()]
    window, found = view.paged(partial(paged, lessons))
    return view.page("docs/learned.html", "docs", found=found, window=window)


@router.post("/learned/forget")
def forget(view: CurrentView, workspace: CurrentWorkspace, typed: FormValues) -> Response:
    key = forget_lesson(workspace, typed.get("key", ""))
    return view.redirect(view.back("/docs/learned"), Message("{name} was deleted.", name=key))


def _products(view: View, workspace: Workspace, status: int, **form: object) -> Response:
    words = view.words
    sort = view.choice("sort", ProductSort) or ProductSort.RECENT
    query = ProductQuery(view.param("q"), view.param("status"), view.choice("verdict", Verdict), sort, view.descending)
    window, found = view.paged(partial(browse_products, workspace, query))
    active = sum(count for state, count in count_jobs(workspace).items() if state.is_active)
    totals = docs_totals(workspace)
    statuses = [(key, words.product_status(key), totals.statuses.get(key, 0)) for key in _STATUSES]
    verdicts = [(key, words.verdict(key), count) for key, count in totals.verdicts.items()]
    return view.page(
        "docs/products.html",
        "docs",
        status,
        active=active,
        totals=totals,
        statuses=[(label, count, f"/docs?status={key}#results") for key, label, count in statuses],
        verdicts=[(label, count, f"/docs?verdict={key}#results") for key, label, count in verdicts],
        facets={
            name: [(key, label.text, count) for key, label, count in parts]
            for name, parts in (("status", statuses), ("verdict", verdicts))
        },
        query=query,
        window=window,
        found=found,
        **form,
    )
