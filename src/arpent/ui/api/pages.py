"""A site's pages, the rules that judge them, and the issues that are ignored."""

from typing import Annotated

from fastapi import APIRouter, Depends, Response

from arpent.audits.actions import extraction, ignores, rules
from arpent.audits.actions.browse import browse_pages, page_detail
from arpent.audits.models.ignores import Ignore
from arpent.audits.models.issues import Issue
from arpent.audits.models.views import PageDetail, PageList, PageQuery
from arpent.core.paging import Paged
from arpent.ui.api.parameters import Body, PathSite, Stretch, file_of, paged
from arpent.ui.json_options import Text
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.server.downloads import FileFormat, pages_file

router = APIRouter(tags=["Pages"])

_Wanted = Annotated[PageQuery, Depends()]


class NewIgnore(Body):
    issue: Text
    pattern: Text | None = None
    """Such as `/blog/*`. Default: every page."""
    why: Text = ""


class NewExtractors(Body):
    extract: list[Text]
    """Each is `NAME=css:SELECTOR`, `NAME=xpath:PATH` or `NAME=regex:PATTERN`."""


@router.get("/sites/{site_id}/pages")
def list_pages(workspace: CurrentWorkspace, site: PathSite, query: _Wanted, window: Stretch) -> PageList:
    """`status` is a code such as 404, or a key of the overview's `statuses`.

    `under` is a folder, and `text` a phrase of a page's own text. `extracted` is an extractor's `NAME` for the pages
    where it found something, `NAME=TEXT` for those where a value holds the text, or `NAME=` for those with no value.
    """
    return browse_pages(workspace, site.key, query, window)


@router.get("/sites/{site_id}/pages/export", response_class=Response, responses=file_of(*FileFormat))
def export_pages(
    workspace: CurrentWorkspace, site: PathSite, query: _Wanted, format: FileFormat = FileFormat.CSV
) -> Response:
    return pages_file(workspace, site, query, format)


@router.get("/sites/{site_id}/pages/{page_id}")
def get_page(workspace: CurrentWorkspace, site: PathSite, page_id: str) -> PageDetail:
    """Its facts, each issue with evidence and advice, its links in, and its keywords."""
    return page_detail(workspace, site.key, page_id)


@router.post("/sites/{site_id}/extractors", status_code=204)
def add_extractors(workspace: CurrentWorkspace, site: PathSite, body: NewExtractors) -> None:
    """Each takes the place of any extractor of its name. The next crawl reads their values."""
    extraction.add_extractors(workspace, site.key, body.extract)


@router.delete("/sites/{site_id}/extractors", status_code=204)
def remove_extractor(workspace: CurrentWorkspace, site: PathSite, name: str) -> None:
    extraction.remove_extractor(workspace, site.key, name)


@router.get("/rules")
def list_rules(window: Stretch) -> Paged[Issue]:
    """Worst first."""
    return paged(rules.list_rules(), window)


@router.get("/sites/{site_id}/ignores")
def list_ignores(workspace: CurrentWorkspace, site: PathSite, window: Stretch) -> Paged[Ignore]:
    return paged(ignores.list_ignores(workspace, site.key), window)


@router.post("/sites/{site_id}/ignores", status_code=201)
def add_ignore(workspace: CurrentWorkspace, site: PathSite, body: NewIgnore) -> Ignore:
    return ignores.ignore_issue(workspace, site.key, body.issue, body.pattern, body.why)


@router.delete("/sites/{site_id}/ignores/{ignore_id}", status_code=204)
def remove_ignore(workspace: CurrentWorkspace, site: PathSite, ignore_id: int) -> None:
    ignores.remove_ignore(workspace, site.key, ignore_id)
