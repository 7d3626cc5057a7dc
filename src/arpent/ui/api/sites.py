"""Sites and their overview."""

from fastapi import APIRouter

from arpent.audits.actions.overview import site_overview
from arpent.audits.models.views import Overview
from arpent.core.paging import Paged
from arpent.jobs.actions.glance import SiteRecord, site_at_a_glance, sites_at_a_glance
from arpent.sites import actions as sites
from arpent.ui.api.parameters import Body, PathSite, Stretch, paged
from arpent.ui.json_options import Text
from arpent.ui.server.caller import CurrentWorkspace

router = APIRouter(prefix="/sites", tags=["Sites"])


class NewSite(Body):
    url: Text
    """A domain, or any URL of the site."""


@router.get("")
def list_sites(workspace: CurrentWorkspace, window: Stretch) -> Paged[SiteRecord]:
    """Each site's health over its crawls, its new causes, and its next crawl."""
    return paged(sites_at_a_glance(workspace, silent_too=True), window)


@router.post("", status_code=201)
def add_site(workspace: CurrentWorkspace, body: NewSite) -> SiteRecord:
    """It is not crawled yet. Adding a site again gives the same one."""
    return site_at_a_glance(workspace, sites.add_site(workspace, body.url))


@router.get("/{site_id}")
def get_site(workspace: CurrentWorkspace, site: PathSite) -> SiteRecord:
    return site_at_a_glance(workspace, site)


@router.delete("/{site_id}", status_code=204)
def remove_site(workspace: CurrentWorkspace, site: PathSite) -> None:
    """With all that is stored of it. Refused while it is being crawled."""
    sites.remove_site(workspace, site.key)


@router.get("/{site_id}/overview")
def get_overview(workspace: CurrentWorkspace, site: PathSite) -> Overview:
    return site_overview(workspace, site.key)
