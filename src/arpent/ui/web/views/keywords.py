"""A site's pool of keywords, its imports, and the picker of a target page."""

from functools import partial

from fastapi import APIRouter, Response

from arpent.audits.actions.browse import browse_pages
from arpent.audits.models.views import PageQuery, PageSort, StatusGroup
from arpent.core.errors import NotFoundError
from arpent.core.messages import Message
from arpent.core.paging import Window
from arpent.jobs.actions.crawls import last_crawl_job
from arpent.keywords.actions.browse import browse_keywords, find_keyword
from arpent.keywords.actions.imports import list_imports, undo_import
from arpent.keywords.actions.keywords import assign_keyword, remove_keyword, unassign_keyword
from arpent.keywords.actions.uploads import upload_content, upload_keywords
from arpent.keywords.models.keywords import ImportKind, Source
from arpent.keywords.models.results import ImportReport, UndoReport
from arpent.keywords.models.views import KeywordFacet, KeywordQuery, KeywordSort
from arpent.ui.addresses import short
from arpent.ui.api.parameters import PathSite
from arpent.ui.i18n import Translator
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.server.downloads import FileFormat, keywords_file
from arpent.ui.web.forms import FormError, FormValues, Upload, form_errors
from arpent.ui.web.toasts import Toast
from arpent.ui.web.view import CurrentView, View

router = APIRouter(prefix="/sites/{site_id}/keywords")

_CHOICES = Window(0, 20)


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
        views=[(key, words.keyword_view(key).text, found.facets["view"].get(key, 0)) for key in KeywordFacet],
        sources=[(key, words.source(key).text, found.facets["source"].get(key, 0)) for key in Source],
    )


@router.get("/export")
def export_keywords(view: CurrentView, workspace: CurrentWorkspace, site: PathSite) -> Response:
    return keywords_file(workspace, site, _query(view), view.choice("format", FileFormat) or FileFormat.CSV)


@router.get("/upload")
def upload_form(view: CurrentView, site: PathSite) -> Response:
    return view.page("sites/upload.html", "keywords", site=site)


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
        return view.page("sites/upload.html", "keywords", fault.status, site=site, typed=typed, fault=fault)
    return view.redirect(f"/sites/{site.id}/keywords", _imported(_, report))


@router.get("/imports")
def imports(view: CurrentView, workspace: CurrentWorkspace, site: PathSite) -> Response:
    records, job = list_imports(workspace, site.key)[::-1], last_crawl_job(workspace, site)
    return view.page(
        "sites/imports.html", "keywords", site=site, job=job, imports=records, kinds=_kinds(view.translator)
    )


@router.post("/imports/{import_id}/undo")
def undo(view: CurrentView, workspace: CurrentWorkspace, site: PathSite, import_id: int) -> Response:
    _, report = view.translator, undo_import(workspace, site.key, import_id)
    said = Toast([Message("The import was undone."), " · ".join(_pool_counts(_, report))])
    return view.redirect(f"/sites/{site.id}/keywords/imports", said)


@router.get("/target")
def picker(view: CurrentView, workspace: CurrentWorkspace, site: PathSite) -> Response:
    keyword = find_keyword(workspace, site.key, view.param("keyword"))
    if keyword is None:
        raise NotFoundError(Message("This site has no such keyword."))
    query = PageQuery(view.param("q"), status=StatusGroup.OK, sort=PageSort.CLICKS)
    found = browse_pages(workspace, site.key, query, _CHOICES)
    return view.page("sites/target.html", "keywords", site=site, keyword=keyword, found=found)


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


@router.post("/remove")
def delete_keyword(view: CurrentView, workspace: CurrentWorkspace, site: PathSite, typed: FormValues) -> Response:
    keyword = remove_keyword(workspace, site.key, typed.get("keyword", ""))
    return view.redirect(view.back(f"/sites/{site.id}/keywords"), Message("{name} was deleted.", name=keyword))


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


def _pool_counts(_: Translator, report: ImportReport | UndoReport) -> list[str]:
    return [
        _.plural("{count} keyword mapped", "{count} keywords mapped", report.keywords_mapped),
        _("{count} without a page", count=report.keywords_unmapped),
    ]


def _imported(_: Translator, report: ImportReport) -> Toast:
    if report.import_id:
        imported = _.plural("{count} keyword imported", "{count} keywords imported", report.keywords)
        counts = [imported, *_pool_counts(_, report)]
    else:
        counts = [_("Nothing was changed")]
        if report.rows:
            held = _.plural("The file has {count} keyword", "The file has {count} keywords", report.keywords)
            counts += [held, _.plural("{count} is new", "{count} are new", report.added)]
    skipped = [
        _.plural("{count} row skipped: {reason}.", "{count} rows skipped: {reason}.", count, reason=reason)
        for reason, count in report.skipped.items()
    ]
    doubts = [*report.warnings, *skipped]
    return Toast([" · ".join(counts), *doubts, *report.notes], "warning" if doubts else "good", stays=True)
