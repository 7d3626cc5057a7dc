"""The tools for documentation. A method's docstring is what the model reads of it."""

from dataclasses import asdict, replace
from typing import Annotated

from pydantic import Field

from arpent.core.paging import Window
from arpent.core.progress import OnProgress
from arpent.db.workspace import Workspace
from arpent.harvests.actions import refresh, search
from arpent.harvests.actions import resolve as docs
from arpent.harvests.actions.browse import browse_products
from arpent.harvests.models.editions import Edition
from arpent.harvests.models.products import Resolution
from arpent.harvests.models.views import ProductQuery
from arpent.harvests.options import ResolveOptions
from arpent.search.models import MAX_REPLY_TOKENS, REPLY_TOKENS, SectionText
from arpent.ui.json_options import with_arguments
from arpent.ui.mcp.replies import ROWS, Offset, excerpt, listing, short
from arpent.ui.mcp.waiting import WAIT_SECONDS, Runs, WaitSeconds

_Product = Annotated[str, Field(description="Its name or its `key`, from `list_products`.")]
_Query = Annotated[str, Field(description="Words, an identifier, or a question.")]
_Lang = Annotated[str | None, Field(description="Only the edition in this language, such as `fr`.")]
_Version = Annotated[str | None, Field(description="Only the edition of this version, such as `2.1`.")]
_EXAMPLES = 20
_BRIEF = ("product", "key", "verdict", "message", "pages", "lang", "version", "resolved_at")


class DocsTools:
    def __init__(self, workspace: Workspace, runs: Runs) -> None:
        self._workspace, self._runs = workspace, runs

    @with_arguments(ResolveOptions, out=None, allow_private=False)
    async def resolve_vendor(
        self,
        vendor: Annotated[
            str,
            Field(description="A name, a domain, a URL (manual, PDF, repository), or a package (`npm:fastify@4`)."),
        ],
        *,
        options: ResolveOptions,
        wait_seconds: WaitSeconds = WAIT_SECONDS,
    ) -> str:
        """Find a vendor's documentation and store it, for `search_docs` and `read_page`.

        A verdict other than `ok` or `agent_recovered` comes with a message that says what stood in the way.
        """

        def work(note: OnProgress) -> dict[str, object]:
            found = docs.resolve(self._workspace, [(vendor, None)], options, on_progress=lambda _, at: note(at))
            return _summary(found[0])

        return await self._runs.wait_for(("resolve", vendor, repr(options)), work, wait_seconds)

    async def refresh_docs(
        self, product: _Product, lang: _Lang = None, version: _Version = None, wait_seconds: WaitSeconds = WAIT_SECONDS
    ) -> str:
        """Fetch what has changed in a product's documentation, and tell the pages added, changed and removed."""
        options = replace(refresh.AS_BEFORE, allow_private=False)

        def work(note: OnProgress) -> dict[str, object]:
            [chosen] = refresh.products_to_refresh(self._workspace, [product], Edition(lang, version))
            found = refresh.refresh(self._workspace, [chosen.key], options, on_progress=lambda _, at: note(at))
            return {"products": [_summary(result) for result in found]}

        return await self._runs.wait_for(("refresh", product, lang or "", version or ""), work, wait_seconds)

    def list_products(self, offset: Offset = 0) -> str:
        """List the products whose documentation has been looked for, each with its latest verdict."""
        found = browse_products(self._workspace, ProductQuery(), Window(offset, ROWS))
        return listing(
            ({name: getattr(row.result, name) for name in _BRIEF} for row in found.items), offset, found.total
        )

    def read_sections(
        self,
        query: _Query,
        product: _Product | None = None,
        max_tokens: Annotated[int, Field(ge=100, le=MAX_REPLY_TOKENS)] = REPLY_TOKENS,
        lang: _Lang = None,
        version: _Version = None,
    ) -> str:
        """Answer a question from the stored documentation in one call.

        Gives the best whole sections that fit in `max_tokens`, as Markdown with their code exact.
        """
        found = search.best_sections(self._workspace, query, product, max_tokens, Edition(lang, version))
        best = found.too_long
        notice = f"The best section is over max_tokens. Give it to read_page: {best.url}" if best else ""
        text = "\n\n---\n".join(filter(None, (notice, *map(_labelled, found.items)))) or "No section matches."
        return "\n\n---\n".join(filter(None, (found.doubt, text, found.words_only)))

    def search_docs(
        self,
        query: _Query,
        product: _Product | None = None,
        limit: Annotated[int, Field(ge=1, le=50)] = 10,
        lang: _Lang = None,
        version: _Version = None,
        offset: Offset = 0,
    ) -> str:
        """Search the stored documentation. Gives sections, best first: pass a `url` and its `offset` to `read_page`."""
        found = search.search_docs(self._workspace, query, product, Window(offset, limit), Edition(lang, version))
        items = (
            {"product": hit.product, "url": hit.url, "offset": hit.offset, "title": short(hit.title)}
            | {"heading": hit.heading, "headings": hit.headings, "snippet": hit.snippet}
            | {"lang": hit.lang, "version": hit.version}
            for hit in found.items
        )
        return listing(items, offset, found.total, words_only=found.words_only, doubt=found.doubt)

    def list_pages(self, product: _Product, lang: _Lang = None, version: _Version = None, offset: Offset = 0) -> str:
        """List the stored pages of a product."""
        found = search.saved_pages(self._workspace, product, Window(offset, ROWS), Edition(lang, version))
        return listing(({"url": page.url, "title": short(page.title)} for page in found.items), offset, found.total)

    def read_page(
        self,
        url: Annotated[str, Field(description="From `search_docs` or `list_pages`. Nothing is fetched.")],
        offset: Annotated[int, Field(ge=0, description="In characters: a section's `offset`, or `next_offset`.")] = 0,
    ) -> str:
        """Read a stored page as Markdown or, if `url` has a fragment, that section with its subsections.

        A long text comes in parts, each of which gives the `next_offset`.
        """
        _, page = search.saved_page(self._workspace, url)
        fragment = "" if "#" in page.url else url.partition("#")[2]
        section = search.section_at(page, fragment) if fragment else None
        start, end = section if section and offset < section[1] else (0, len(page.markdown))
        text, following = excerpt(page.markdown[:end], max(offset, start))
        head = f"url: {page.url}\ntitle: {short(page.title)}\nlength: {len(page.markdown)}"
        if fragment and not section:
            head += f"\nnote: no heading has the anchor {short(fragment)!r}, so this is the page itself"
        return f"{head}\nnext_offset: {following or 'none'}\n\n{text}"


def _labelled(section: SectionText) -> str:
    hit = section.hit
    notes = ", ".join(filter(None, (hit.lang, hit.version, "" if section.is_whole else "one part")))
    return f"url: {hit.url}\nsection: {' > '.join(hit.headings)}{f' ({notes})' * bool(notes)}\n\n{section.text}"


def _summary(result: Resolution) -> dict[str, object]:
    fields = asdict(result)
    summary = {name: fields[name] for name in (*_BRIEF, "verdict_reason", "coverage", "left_out")}
    summary |= {name: fields[name][:_EXAMPLES] for name in ("doc_roots", "warnings")}
    for name in ("added", "changed", "removed") if result.refreshed else ():
        summary[name] = {"total": len(fields[name]), "first": fields[name][:_EXAMPLES]}
    return summary
