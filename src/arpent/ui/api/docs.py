"""The products that were resolved: their figures, logs and pages, their search, and the learned map."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response
from pydantic import computed_field

from arpent.core import limits
from arpent.core.paging import MAX_OFFSET, Paged, Window
from arpent.harvests.actions import browse as docs
from arpent.harvests.actions import export as harvests
from arpent.harvests.actions import lessons, search
from arpent.harvests.models.editions import Edition
from arpent.harvests.models.lessons import Lesson
from arpent.harvests.models.products import SavedPage
from arpent.harvests.models.views import (
    AgentDay,
    DocsTotals,
    DocumentRow,
    HitRates,
    ProductDetail,
    ProductQuery,
    ProductRow,
)
from arpent.jobs.actions.indexing import index_by_job, queue_index
from arpent.jobs.models import Job
from arpent.search.models import (
    CHUNK_TOKENS,
    MAX_CHUNK_TOKENS,
    MIN_CHUNK_TOKENS,
    REPLY_TOKENS,
    Found,
    SearchHit,
    SectionsFound,
)
from arpent.ui.api.parameters import Stretch, file_of, paged
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.server.downloads import MEDIA_TYPES, chunks_file, product_file

router = APIRouter(prefix="/docs", tags=["Docs"])

_Product = Annotated[str | None, Query(description="Its name. Default: all.")]
_Tokens = Annotated[int, Query(ge=MIN_CHUNK_TOKENS, le=MAX_CHUNK_TOKENS)]


class LessonRecord(Lesson):
    @computed_field  # type: ignore[prop-decorator]
    @property
    def stale(self) -> bool:
        return super().stale


@router.get("/totals")
def get_totals(workspace: CurrentWorkspace) -> DocsTotals:
    return docs.docs_totals(workspace)


@router.get("/agent-days")
def list_agent_days(workspace: CurrentWorkspace, window: Stretch) -> Paged[AgentDay]:
    """The agent's share of runs, and its tokens, on the last 30 days on which a run began."""
    return paged(docs.agent_days(workspace), window)


@router.get("/hit-rates")
def get_hit_rates(workspace: CurrentWorkspace) -> HitRates:
    """Of each probe and manifest, in the latest runs."""
    return docs.hit_rates(workspace)


@router.get("/products")
def list_products(
    workspace: CurrentWorkspace, query: Annotated[ProductQuery, Depends()], window: Stretch
) -> Paged[ProductRow]:
    return docs.browse_products(workspace, query, window)


@router.get("/products/{product_id}")
def get_product(workspace: CurrentWorkspace, product_id: int) -> ProductDetail:
    """Its result, and its trail stage by stage."""
    return docs.product_detail(workspace, product_id)


@router.delete("/products/{product_id}", status_code=204)
def remove_product(workspace: CurrentWorkspace, product_id: int) -> None:
    """With all that is stored of it, and arpent's own files in its folder. Refused while it is being harvested."""
    harvests.remove_product(workspace, docs.product_detail(workspace, product_id).key)


@router.get("/products/{product_id}/pages")
def list_product_pages(workspace: CurrentWorkspace, product_id: int, window: Stretch) -> Paged[DocumentRow]:
    return docs.product_pages(workspace, product_id, window)


@router.get("/products/{product_id}/pages/{position}")
def get_product_page(workspace: CurrentWorkspace, product_id: int, position: int) -> SavedPage:
    return docs.product_page(workspace, product_id, position)


@router.get("/products/{product_id}/pages/{position}/markdown", response_class=Response, responses=file_of("md"))
def get_product_markdown(workspace: CurrentWorkspace, product_id: int, position: int) -> Response:
    return Response(docs.product_page(workspace, product_id, position).markdown, media_type=MEDIA_TYPES["md"])


@router.get("/products/{product_id}/download", response_class=Response, responses=file_of("zip"))
def download_product(workspace: CurrentWorkspace, product_id: int, offline: bool = False) -> Response:
    """The product's folder, built from the database. With `offline`, its links are relative and it has its images."""
    return product_file(workspace, product_id, offline=offline)


@router.get("/products/{product_id}/chunks", response_class=Response, responses=file_of("jsonl"))
def download_chunks(
    workspace: CurrentWorkspace, product_id: int, max_tokens: _Tokens = CHUNK_TOKENS, changes: bool = False
) -> Response:
    """Its sections as JSON Lines. With `changes`, only those that its last run added, changed and removed."""
    return chunks_file(workspace, product_id, max_tokens, changes=changes)


@router.get("/lessons")
def list_lessons(workspace: CurrentWorkspace, window: Stretch) -> Paged[LessonRecord]:
    found = paged(lessons.list_lessons(workspace), window)
    return Paged([LessonRecord.model_construct(**dict(each)) for each in found.items], found.total)


@router.delete("/lessons", status_code=204)
def forget_lesson(workspace: CurrentWorkspace, key: str) -> None:
    lessons.forget_lesson(workspace, key)


@router.get("/search")
def search_docs(
    workspace: CurrentWorkspace,
    q: str,
    edition: Annotated[Edition, Depends()],
    product: _Product = None,
    limit: Annotated[int, Query(ge=1, le=limits.SEARCH_HITS)] = 10,
    offset: Annotated[int, Query(ge=0, le=MAX_OFFSET)] = 0,
) -> Found[SearchHit]:
    """Sections, best first. The first search of a harvest indexes its words, and queues a job for its meaning."""
    return search.search_docs(workspace, q, product, Window(offset, limit), edition, indexer=index_by_job)


@router.post("/index", status_code=202)
def index_docs(workspace: CurrentWorkspace, edition: Annotated[Edition, Depends()], product: _Product = None) -> Job:
    """Queues the job that indexes pages for search by meaning."""
    return queue_index(workspace, product, edition)


@router.get("/sections")
def read_sections(
    workspace: CurrentWorkspace,
    q: str,
    edition: Annotated[Edition, Depends()],
    product: _Product = None,
    max_tokens: _Tokens = REPLY_TOKENS,
) -> SectionsFound:
    """The best sections that fit in a budget of tokens, each with its Markdown."""
    return search.best_sections(workspace, q, product, max_tokens, edition, indexer=index_by_job)
