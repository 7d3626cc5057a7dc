"""A site's pool of keywords, its imports, and the picker of a target page."""

from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from arpent.audits.actions.browse import browse_pages
from arpent.audits.models.views import PageQuery, PageSort, StatusGroup
from arpent.core.errors import NotFoundError
from arpent.core.messages import Message, Plural, joined
from arpent.jobs.actions.crawls import last_crawl_job
from arpent.jobs.actions.indexing import match_by_job
from arpent.keywords.actions.browse import browse_keywords, find_keyword
from arpent.keywords.actions.imports import list_imports, undo_import
from arpent.keywords.actions.keywords import (
    accept_keywords,
    assign_keyword,
    remove_keywords,
    restore_keywords,
    unassign_keyword,
)
from arpent.keywords.actions.uploads import upload_content, upload_keywords
from arpent.keywords.models.keywords import ImportKind, Source
from arpent.keywords.models.results import ImportReport
from arpent.keywords.models.views import KeywordFacet, KeywordQuery, KeywordSort
from arpent.ui.addresses import short
from arpent.ui.api.parameters import PathSite
from arpent.ui.i18n import Translator
from arpent.ui.keyword_counts import count_phrases
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.server.downloads import FileFormat, keywords_file
from arpent.ui.web.forms import FormError, FormValues, Upload, form_errors
from arpent.ui.web.toasts import Toast
from arpent.ui.web.view import CurrentView, View

router = APIRouter(prefix="/sites/{site_id}/keywords")

_CHOICES = 20


@router.get("")
def keywords(view: CurrentView, workspace: CurrentWorkspace, site: PathSite) -> Response:
    words, query, job = view.words, _query(view), last_crawl_job(workspace, site)
    window, found = view.paged(partial(browse_keywords, workspace, site.key, query))
    return view.page(
        "sites/keywords.html",
        "keywords",
        site=site,
        job=job,
        query=query,
        window=window,
        found=found,
        indexing=match_by_job(workspace, site) if found.notes else "",
        views=[(key, words.keyword_view(key).text, found.facets["view"].get(key, 0)) for key in KeywordFacet],
        sources=[(key, words.source(key).text, found.facets["source"].get(key, 0)) for key in Source],
    )


@router.get("/export")
def export_keywords(view: CurrentView, workspace: CurrentWorkspace, site: PathSite) -> Response:
    return keywords_file(workspace, site, _query(view), view.choice("format", FileFormat) or FileFormat.CSV)


@router.get("/upload")
def upload_form(view: CurrentView, site: PathSite) -> Response:
    return view.page("sites/upload.html", "keywords", site=site, preview=None)


@router.post("/upload")
def upload(view: CurrentView, workspace: CurrentWorkspace, site: PathSite, typed: FormValues, file: Upload) -> Response:
    _ = view.translator
    try:
        if file is None:
            raise FormError("file", Message("Choose a file first."))
        with form_errors("file"):
            add = upload_content if "content" in typed else upload_keywords
            report = add(workspace, site.key, *file, dry_run="dry_run" in typed)
    except FormError as fault:
        return view.page(
            "sites/upload.html", "keywords", fault.status, site=site, typed=typed, fault=fault, preview=None
        )
    if not report.import_id:
        return view.page("sites/upload.html", "keywords", site=site, typed=typed, preview=report, kinds=_kinds(_))
    return view.redirect(f"/sites/{site.id}/keywords", _imported(report, f"/sites/{site.id}/keywords/imports"))


@router.get("/imports")
def imports(view: CurrentView, workspace: CurrentWorkspace, site: PathSite) -> Response:
    records, job = list_imports(workspace, site.key)[::-1], last_crawl_job(workspace, site)
    return view.page(
        "sites/imports.html", "keywords", site=site, job=job, imports=records, kinds=_kinds(view.translator)
    )


@router.post("/imports/{import_id}/undo")
def undo(view: CurrentView, workspace: CurrentWorkspace, site: PathSite, import_id: int) -> Response:
    report = undo_import(workspace, site.key, import_id)
    said = Toast([Message("The import was undone."), joined(count_phrases(report), " · ")])
    return view.redirect(view.back(f"/sites/{site.id}/keywords/imports"), said)


@router.get("/target")
def picker(view: CurrentView, workspace: CurrentWorkspace, site: PathSite) -> Response:
    keyword = find_keyword(workspace, site.key, view.param("keyword"))
    if keyword is None:
        raise NotFoundError(Message("This site has no such keyword."))
    query = PageQuery(view.param("q"), status=StatusGroup.OK, sort=PageSort.CLICKS)
    window, found = view.paged(partial(browse_pages, workspace, site.key, query), _CHOICES)
    return view.page("sites/target.html", "keywords", site=site, keyword=keyword, window=window, found=found)


@router.post("/target")
def choose_target(view: CurrentView, workspace: CurrentWorkspace, site: PathSite, typed: FormValues) -> Response:
    mapped = assign_keyword(workspace, site.key, typed.get("keyword", ""), typed.get("page", ""))
    path = short(view.translator, site.url, mapped.target_url or "")
    said = Message("“{keyword}” now targets {path}", keyword=mapped.keyword, path=path)
    return view.redirect(view.back(f"/sites/{site.id}/keywords"), said)


@router.post("/unassign")
def remove_target(view: CurrentView, workspace: CurrentWorkspace, site: PathSite, typed: FormValues) -> Response:
    mapped = unassign_keyword(workspace, site.key, typed.get("keyword", ""))
    said = Message("“{keyword}” is mapped automatically again.", keyword=mapped.keyword)
    return view.redirect(view.back(f"/sites/{site.id}/keywords"), said)


@router.post("/accept")
def accept(view: CurrentView, workspace: CurrentWorkspace, site: PathSite) -> Response:
    count = len(accept_keywords(workspace, site.key))
    said = Plural("{count} likely page is now a target.|{count} likely pages are now targets.", count=count)
    return view.redirect(f"/sites/{site.id}/keywords", said)


@router.post("/remove")
def delete_keywords(
    view: CurrentView, workspace: CurrentWorkspace, site: PathSite, keyword: Annotated[list[str] | None, Form()] = None
) -> Response:
    removal, home = remove_keywords(workspace, site.key, keyword or []), f"/sites/{site.id}/keywords"
    said = Message("{name} was deleted.", name=removal.keywords[0])
    if len(removal.keywords) > 1:
        said = Message("{count} keywords were deleted.", count=len(removal.keywords))
    return view.redirect(view.back(home), Toast([said], stays=True, undo=f"{home}/removals/{removal.id}/undo"))


@router.post("/removals/{removal_id}/undo")
def restore(view: CurrentView, workspace: CurrentWorkspace, site: PathSite, removal_id: int) -> Response:
    count = len(restore_keywords(workspace, site.key, removal_id).keywords)
    said = Plural("{count} keyword is back.|{count} keywords are back.", count=count)
    return view.redirect(view.back(f"/sites/{site.id}/keywords"), said)


def _query(view: View) -> KeywordQuery:
    sort = view.choice("sort", KeywordSort) or KeywordSort.CLICKS
    facets = view.choice("view", KeywordFacet), view.choice("source", Source)
    return KeywordQuery(view.param("q"), *facets, sort, view.descending)


def _kinds(_: Translator) -> dict[ImportKind, str]:
    return {
        ImportKind.LIST: _("List of keywords"),
        ImportKind.QUERIES: _("Clicks by query"),
        ImportKind.PAIRS: _("Clicks by query and page"),
        ImportKind.POSITIONS: _("Positions"),
        ImportKind.PAGES: _("Clicks by page"),
        ImportKind.CONTENT: _("Content plan"),
        ImportKind.SYNC: _("Search Console API"),
        ImportKind.EARLIER: _("All earlier imports"),
    }


def _imported(report: ImportReport, imports: str) -> Toast:
    """Gives the result in one line. The preview has said what was read and left out."""
    counts = [Plural("{count} keyword imported|{count} keywords imported", count=report.keywords)]
    if skipped := sum(report.skipped.values()):
        counts.append(Plural("{count} row skipped|{count} rows skipped", count=skipped))
    tone: Literal["good", "warning"] = "warning" if skipped or report.unread_columns else "good"
    return Toast([joined(counts, " · ")], tone, stays=True, undo=f"{imports}/{report.import_id}/undo")
