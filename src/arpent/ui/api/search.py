"""Search in the harvested pages."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query

from arpent.core import limits
from arpent.harvests.actions import search
from arpent.search.models import SearchHit
from arpent.ui.server.caller import CurrentWorkspace

router = APIRouter(prefix="/docs", tags=["Docs"])


@dataclass(frozen=True, slots=True)
class Hits:
    items: list[SearchHit]


@router.get("/search")
def search_docs(
    workspace: CurrentWorkspace,
    q: str,
    product: Annotated[str | None, Query(description="Its name. Default: all.")] = None,
    limit: Annotated[int, Query(ge=1, le=limits.SEARCH_HITS)] = 10,
) -> Hits:
    """Sections, best first. The first search of a harvest indexes it, which takes seconds."""
    return Hits(search.search_docs(workspace, q, product, limit))
