"""Which reading of an unknown manifest is the right one: the first whose addresses turn out to be pages."""

import asyncio

from arpent.core.responses import Response
from arpent.core.tasks import together
from arpent.core.urls import site_key
from arpent.harvests.agent.models import Proposal
from arpent.harvests.agent.views import files_named_by
from arpent.harvests.fetch.page_cache import PageCache
from arpent.harvests.locate.examine import MADE_UP
from arpent.harvests.locate.leads import MIN_MANUAL_PAGES
from arpent.harvests.locate.scope import is_under
from arpent.harvests.models.lessons import Pattern
from arpent.harvests.platforms.patterns import pages_in, patterns_for

_FILES = 8
_SAMPLES = 40  # for one proposal


class ManifestMatcher:
    """Finds how to read one proposal's manifest. The shape that the proposal gives is only a hint."""

    def __init__(self, pages: PageCache, proposal: Proposal) -> None:
        self._pages, self._proposal = pages, proposal
        self._sampled: set[str] = set()

    async def readings(self, manifest: Response, root: str) -> list[Pattern]:
        said, links = self._proposal, (await self._pages.open(root))[1].links
        return await asyncio.to_thread(patterns_for, manifest, root, said.urls_at, said.template, links)

    async def pattern_of(self, manifest: Response, root: str, least: int = 1) -> Pattern | None:
        for pattern in await self.readings(manifest, root):
            listed = await asyncio.to_thread(pages_in, pattern, root, manifest)
            inside = [url for url in listed if is_under(url, root) and url != root]
            if len(inside) >= least and await self._has_pages(inside, root):
                return pattern
        return None

    async def manifest_behind(self, page: Response, root: str) -> tuple[Pattern, Response] | None:
        """For a page whose menu is drawn by a script: from the page itself, its files, or theirs."""
        waiting = [page.final_url]
        for url in waiting:
            response = page if url == page.final_url else await self._pages.response(url)
            if not response.ok:
                continue
            if pattern := await self.pattern_of(response, root, MIN_MANUAL_PAGES):
                return pattern, response
            named = await asyncio.to_thread(files_named_by, response, page.final_url)
            new = [each for each in named if each not in waiting and site_key(each) == site_key(root)]
            waiting += new[: _FILES + 1 - len(waiting)]
        return None

    async def _has_pages(self, urls: list[str], root: str) -> bool:
        samples = {urls[len(urls) // 2], urls[-1]}
        if len(self._sampled | samples) > _SAMPLES:
            return False
        self._sampled |= samples
        opened = await together(map(self._pages.open, samples))
        pages = [summary for response, summary in opened if response.ok and (response.is_html or ".md" in response.url)]
        if not pages:
            return False
        made_up, missing = await self._pages.open(root + MADE_UP)
        return not (made_up.ok and all(page.resembles(missing) for page in pages))
