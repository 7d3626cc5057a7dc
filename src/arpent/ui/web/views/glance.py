"""All sites at a glance."""

from enum import StrEnum, auto
from operator import attrgetter
from types import SimpleNamespace

from fastapi import APIRouter, Response

from arpent.jobs.actions.glance import sites_at_a_glance
from arpent.ui.api.parameters import paged
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.web.view import CurrentView

router = APIRouter()


class _Sort(StrEnum):
    SITE = auto()
    HEALTH = auto()
    PAGES = auto()
    NEW_CAUSES = auto()
    NEXT_CRAWL = auto()


@router.get("/sites")
def all_sites(view: CurrentView, workspace: CurrentWorkspace) -> Response:
    sort, descending = view.choice("sort", _Sort) or _Sort.SITE, view.param("order") == "desc"
    value, wanted = attrgetter(sort), view.param("q").lower()
    sites = [each for each in sites_at_a_glance(workspace, silent_too=True) if wanted in each.site]
    ordered = sorted((each for each in sites if value(each) is not None), key=value, reverse=descending)
    ordered += [each for each in sites if value(each) is None]
    window, found = view.paged(lambda window: paged(ordered, window), 100)
    query = SimpleNamespace(sort=sort, descending=descending)
    return view.page("sites/all.html", "sites", window=window, found=found, query=query)
