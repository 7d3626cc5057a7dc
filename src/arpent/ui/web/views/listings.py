"""A screen and an export for each listing of a site."""

from fastapi import APIRouter, Response

from arpent.core.errors import InputError, NotFoundError
from arpent.core.options import FrontEnd, Options
from arpent.core.paging import Rows
from arpent.jobs.actions.crawls import last_crawl_job
from arpent.ui.api.parameters import PathSite
from arpent.ui.listings.listing import SiteListing
from arpent.ui.listings.registry import LISTINGS
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.server.downloads import FileFormat, listing_file
from arpent.ui.web.forms import FormError, read_options
from arpent.ui.web.view import CurrentView, View

router = APIRouter(prefix="/sites/{site_id}")


def _add(listing: SiteListing) -> None:
    @router.get(f"/{listing.slug}")
    def screen(view: CurrentView, workspace: CurrentWorkspace, site: PathSite) -> Response:
        filters, refusal = listing.filters(), ""
        try:
            filters = _filters(view, listing.filters)
            rows = listing.rows(workspace, site.key, filters)
        except (InputError, NotFoundError) as error:  # the filters stay on the screen, to be mended
            rows, refusal = Rows(list), error.message
        window, found = view.paged(rows.page)
        return view.page(
            listing.template,
            listing.section,
            site=site,
            job=last_crawl_job(workspace, site),
            listing=listing,
            filters=filters,
            offered=listing.filters.offered(FrontEnd.APP),
            rows=rows,
            window=window,
            found=found,
            why_empty=refusal or listing.why_empty(rows, filters),
            refused=bool(refusal),
        )

    @router.get(f"/{listing.slug}/export")
    def export(view: CurrentView, workspace: CurrentWorkspace, site: PathSite) -> Response:
        format = view.choice("format", FileFormat) or FileFormat.CSV
        return listing_file(workspace, site, listing, _filters(view, listing.filters), format)


def _filters(view: View, model: type[Options]) -> Options:
    names = {each.name: each.about.flag or each.name for each in model.declared()}
    for each in model.declared():
        if each.choices:
            view.choice(names[each.name], each.kind)
    try:
        return read_options(model, {name: text for name, key in names.items() if (text := view.param(key))})
    except FormError as fault:
        raise InputError(fault.message) from None


for _listing in LISTINGS:
    _add(_listing)
