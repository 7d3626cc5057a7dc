"""What several routes read from a request, and how they describe their answers."""

from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Query
from pydantic import BaseModel, ConfigDict, create_model

from arpent.core.options import FrontEnd, Options
from arpent.core.paging import MAX_LIMIT, MAX_OFFSET, Paged, Window
from arpent.core.sites import Site
from arpent.sites.actions import site_by_id
from arpent.ui.json_options import json_field
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.server.downloads import MEDIA_TYPES

T = TypeVar("T")


class Body(BaseModel):
    """A misspelt field is refused, rather than left at its default."""

    model_config = ConfigDict(extra="forbid", strict=True, use_attribute_docstrings=True)


def options_body(model: type[Options]) -> Any:
    """Builds the base of a body that takes a job's options."""
    fields: dict[str, Any] = {each.name: json_field(each) for each in model.offered(FrontEnd.API)}
    return create_model(model.__name__, __base__=Body, **fields)


async def _window(
    offset: Annotated[int, Query(ge=0, le=MAX_OFFSET)] = 0, limit: Annotated[int, Query(ge=1, le=MAX_LIMIT)] = 50
) -> Window:
    return Window(offset, limit)


def _site(workspace: CurrentWorkspace, site_id: int) -> Site:
    return site_by_id(workspace, site_id)


Stretch = Annotated[Window, Depends(_window)]
PathSite = Annotated[Site, Depends(_site)]


def paged(items: Sequence[T], window: Window) -> Paged[T]:
    return Paged(list(items[window.offset : window.end]), len(items))


def file_of(*endings: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"description": "A file", "content": {MEDIA_TYPES[ending]: {} for ending in endings}}}
