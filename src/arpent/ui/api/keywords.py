"""A site's keywords, and the page that each targets."""

from typing import Annotated

from fastapi import APIRouter, Depends, Response, UploadFile

from arpent.core.paging import Paged
from arpent.keywords.actions import imports as keyword_imports
from arpent.keywords.actions import keywords, uploads
from arpent.keywords.actions.browse import browse_keywords
from arpent.keywords.models.keywords import MappedKeyword
from arpent.keywords.models.results import ImportRecord, ImportReport, UndoReport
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


@router.get("")
def list_keywords(workspace: CurrentWorkspace, site: PathSite, query: _Wanted, window: Stretch) -> KeywordList:
    return browse_keywords(workspace, site.key, query, window)


@router.post("")
def upload_keywords(
    workspace: CurrentWorkspace, site: PathSite, file: UploadFile, dry_run: bool = False
) -> ImportReport:
    """Any file that `arpent keywords import` reads. It joins the pool and is mapped, unless `dry_run` is set."""
    return uploads.upload_keywords(workspace, site.key, file.file.read(), file.filename or "", dry_run=dry_run)


@router.delete("", status_code=204)
def remove_keyword(workspace: CurrentWorkspace, site: PathSite, keyword: str) -> None:
    keywords.remove_keyword(workspace, site.key, keyword)


@router.post("/content")
def upload_content(
    workspace: CurrentWorkspace, site: PathSite, file: UploadFile, dry_run: bool = False
) -> ImportReport:
    """A table of pages and the keywords that they were written for, as `arpent keywords content` reads it."""
    return uploads.upload_content(workspace, site.key, file.file.read(), file.filename or "", dry_run=dry_run)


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
