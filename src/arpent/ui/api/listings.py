"""Two routes for each listing of a site: a stretch of its rows, and a file of them all."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

from fastapi import APIRouter, Depends, Query, Response

from arpent.core.options import FrontEnd, OptionField, Options
from arpent.ui.api.parameters import PathSite, Stretch, file_of
from arpent.ui.json_options import json_field
from arpent.ui.listings.listing import SiteListing
from arpent.ui.listings.registry import LISTINGS
from arpent.ui.options import Decorator, parameter, spread_options
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.server.downloads import FileFormat, listing_file

T = TypeVar("T")

router = APIRouter(tags=["Listings"])


@dataclass(frozen=True, slots=True)
class ListingPage(Generic[T]):
    """`caveats` says what the rows cannot show, and `why_empty` why there are none, if the filters are not why."""

    items: list[T]
    total: int
    caveats: list[str]
    why_empty: str | None
    summary: Mapping[str, Any]


def _add(listing: SiteListing) -> None:
    path, name = f"/sites/{{site_id}}/{listing.slug}", listing.slug.replace("-", "_")
    given = Depends(_filters(listing.filters))
    model = ListingPage[listing.row]  # type: ignore[name-defined]

    @router.get(path, name=f"list_{name}", description=listing.help, response_model=model)
    def stretch(workspace: CurrentWorkspace, site: PathSite, window: Stretch, filters: Options = given) -> Any:
        rows = listing.rows(workspace, site.key, filters)
        found = rows.page(window)
        why_empty = None if found.total else listing.why_empty(rows, filters) or None
        return ListingPage(found.items, found.total, list(rows.caveats), why_empty, rows.summary)

    @router.get(f"{path}/export", name=f"export_{name}", response_class=Response, responses=file_of(*FileFormat))
    def export(
        workspace: CurrentWorkspace, site: PathSite, format: FileFormat = FileFormat.CSV, filters: Options = given
    ) -> Response:
        return listing_file(workspace, site, listing, filters, format)


def _filters(model: type[Options]) -> Callable[..., Options]:
    def read(*, options: Options) -> Options:
        return options

    spread: Decorator[Options] = spread_options(list(map(_parameter, model.offered(FrontEnd.API))), model.from_dict)
    return spread(read)


def _parameter(option: OptionField) -> inspect.Parameter:
    annotation, default = json_field(option)
    least, most = option.about.bounds or (None, None)
    query = Query(alias=option.about.flag, description=option.about.help, ge=least, le=most)
    return parameter(option.name, Annotated[annotation, query], default)


for _listing in LISTINGS:
    _add(_listing)
