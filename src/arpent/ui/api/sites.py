"""Sites, their overview and their report."""

from dataclasses import dataclass
from typing import BinaryIO

from fastapi import APIRouter, Response

from arpent.audits.actions.overview import site_overview
from arpent.audits.models.views import Overview
from arpent.core.paging import Paged
from arpent.core.sites import Site
from arpent.db.workspace import Workspace
from arpent.sites import actions as sites
from arpent.ui.api.parameters import Body, PathSite, Stretch, file_of, paged
from arpent.ui.i18n import translator
from arpent.ui.json_options import Text
from arpent.ui.report import report_html
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.server.downloads import download

router = APIRouter(prefix="/sites", tags=["Sites"])


class NewSite(Body):
    url: Text
    """A domain, or any URL of the site."""


@dataclass(frozen=True, slots=True)
class SiteRecord:
    """The fields are those of `arpent sites --json`, and an id."""

    id: int
    site: str
    url: str
    pages: int
    crawled_at: str | None


@router.get("")
def list_sites(workspace: CurrentWorkspace, window: Stretch) -> Paged[SiteRecord]:
    return paged([_record(site) for site in sites.list_sites(workspace, silent_too=True)], window)


@router.post("", status_code=201)
def add_site(workspace: CurrentWorkspace, body: NewSite) -> SiteRecord:
    """It is not crawled yet. Adding a site again gives the same one."""
    return _counted(workspace, sites.add_site(workspace, body.url))


@router.get("/{site_id}")
def get_site(workspace: CurrentWorkspace, site: PathSite) -> SiteRecord:
    return _counted(workspace, site)


@router.delete("/{site_id}", status_code=204)
def remove_site(workspace: CurrentWorkspace, site: PathSite) -> None:
    """With all that is stored of it. Refused while it is being crawled."""
    sites.remove_site(workspace, site.key)


@router.get("/{site_id}/overview")
def get_overview(workspace: CurrentWorkspace, site: PathSite) -> Overview:
    return site_overview(workspace, site.key)


@router.get("/{site_id}/report", response_class=Response, responses=file_of("html"))
def download_report(workspace: CurrentWorkspace, site: PathSite, lang: str = "en") -> Response:
    """One HTML file for a client, in `en` or `fr`."""
    words = translator(lang)

    def write(file: BinaryIO) -> str:
        file.write(report_html(workspace, site.key, words).encode())
        return f"{site.key}-report.html"

    return download(write)


def _counted(workspace: Workspace, site: Site) -> SiteRecord:
    return _record(next((each for each in sites.list_sites(workspace) if each.id == site.id), site))


def _record(site: Site) -> SiteRecord:
    return SiteRecord(site.id, site.key, site.url, site.pages, site.crawled_at)
