"""A site's keywords, and the page that each targets."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Response, UploadFile

from arpent.core.paging import Paged
from arpent.jobs.actions.indexing import match_by_job, queue_site_index
from arpent.jobs.models import Job
from arpent.keywords.actions import imports as keyword_imports
from arpent.keywords.actions import keywords, uploads
from arpent.keywords.actions.browse import browse_keywords
from arpent.keywords.models.keywords import MappedKeyword
from arpent.keywords.models.results import ImportRecord, ImportReport, Removal, UndoReport
from arpent.keywords.models.views import KeywordList, KeywordQuery
from arpent.ui.api.parameters import Body, PathSite, Stretch, file_of, paged
from arpent.ui.json_options import Text
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.server.downloads import FileFormat, keywords_file

router = APIRouter(prefix="/sites/{site_id}/keywords", tags=["Keywords"])

_Wanted = Annotated[KeywordQuery, Depends()]


class Choice(Body):
    keyword: Text
    page: Text
    """Its URL, or its path."""


class Chosen(Body):
    keywords: tuple[Text, ...] = ()


@router.get("")
def list_keywords(workspace: CurrentWorkspace, site: PathSite, query: _Wanted, window: Stretch) -> KeywordList:
    return browse_keywords(workspace, site.key, query, window)


@router.post("")
def upload_keywords(
    workspace: CurrentWorkspace, site: PathSite, file: UploadFile, dry_run: bool = False
) -> ImportReport:
    """Any file that `arpent keywords import` reads. It joins the pool and is mapped, unless `dry_run` is set."""
    report = uploads.upload_keywords(workspace, site.key, file.file.read(), file.filename or "", dry_run=dry_run)
    return _then_by_meaning(workspace, site, report)


@router.delete("", status_code=204)
def remove_keyword(workspace: CurrentWorkspace, site: PathSite, keyword: str) -> None:
    keywords.remove_keywords(workspace, site.key, [keyword])


@router.post("/removals")
def remove_keywords(workspace: CurrentWorkspace, site: PathSite, body: Chosen) -> Removal:
    """Removes several keywords, or none if one is not in the pool."""
    return keywords.remove_keywords(workspace, site.key, body.keywords)


@router.delete("/removals/{removal_id}")
def restore_keywords(workspace: CurrentWorkspace, site: PathSite, removal_id: int) -> Removal:
    """Brings the keywords back, with their figures and their chosen pages."""
    return keywords.restore_keywords(workspace, site.key, removal_id)


@router.post("/accept")
def accept_keywords(workspace: CurrentWorkspace, site: PathSite, body: Chosen) -> list[MappedKeyword]:
    """Makes manual targets of the likely pages of these keywords, or of all if none is named."""
    return keywords.accept_keywords(workspace, site.key, body.keywords)


@router.post("/index", status_code=202)
def index_site(workspace: CurrentWorkspace, site: PathSite) -> Job:
    """Queues a job that embeds the site's pages and matches its keywords by meaning."""
    return queue_site_index(workspace, site)


@router.post("/content")
def upload_content(
    workspace: CurrentWorkspace, site: PathSite, file: UploadFile, dry_run: bool = False
) -> ImportReport:
    """A table of pages and the keywords that they were written for, as `arpent keywords content` reads it."""
    report = uploads.upload_content(workspace, site.key, file.file.read(), file.filename or "", dry_run=dry_run)
    return _then_by_meaning(workspace, site, report)


@router.get("/imports")
def list_imports(workspace: CurrentWorkspace, site: PathSite, window: Stretch) -> Paged[ImportRecord]:
    """The imports that make up the pool, oldest first."""
    return paged(keyword_imports.list_imports(workspace, site.key), window)


@router.delete("/imports/{import_id}")
def undo_import(workspace: CurrentWorkspace, site: PathSite, import_id: int) -> UndoReport:
    """Takes an import back, and works out the pool from the others. Manual choices stay."""
    return keyword_imports.undo_import(workspace, site.key, import_id)


@router.put("/target")
def assign_keyword(workspace: CurrentWorkspace, site: PathSite, body: Choice) -> MappedKeyword:
    """A manual choice, which outlives imports and crawls."""
    return keywords.assign_keyword(workspace, site.key, body.keyword, body.page)


@router.delete("/target")
def unassign_keyword(workspace: CurrentWorkspace, site: PathSite, keyword: str) -> MappedKeyword:
    """Hands the keyword back to automatic mapping."""
    return keywords.unassign_keyword(workspace, site.key, keyword)


@router.get("/export", response_class=Response, responses=file_of(*FileFormat))
def export_keywords(
    workspace: CurrentWorkspace, site: PathSite, query: _Wanted, format: FileFormat = FileFormat.CSV
) -> Response:
    return keywords_file(workspace, site, query, format)


def _then_by_meaning(workspace: CurrentWorkspace, site: PathSite, report: ImportReport) -> ImportReport:
    said = match_by_job(workspace, site) if report.import_id else ""
    return replace(report, keyword_notes=(*report.keyword_notes, said)) if said else report
