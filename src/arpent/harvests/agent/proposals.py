"""A proposal is only a seed. It is vetted here, then the ordinary crawler confirms it or does not."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from os.path import commonprefix

from arpent.core.responses import Response
from arpent.core.tasks import together
from arpent.harvests.agent.manifests import ManifestMatcher
from arpent.harvests.agent.models import Proposal
from arpent.harvests.agent.vendor_site import VendorSite
from arpent.harvests.locate.hints import DocsLikelihood, is_elsewhere, rate_address
from arpent.harvests.locate.leads import Seed
from arpent.harvests.locate.locator import Locator
from arpent.harvests.locate.marketing import is_marketing
from arpent.harvests.locate.page_summary import PageSummary
from arpent.harvests.locate.roots import SITE_BUILDERS, Vendor
from arpent.harvests.locate.scope import is_under
from arpent.harvests.models.lessons import Pattern
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.patterns import pages_in
from arpent.harvests.platforms.places import as_folder, folder_of, folders_above
from arpent.harvests.platforms.registry import reader_for, recognise
from arpent.harvests.platforms.shapes import is_page
from arpent.harvests.run.services import Services
from arpent.harvests.run.verdicts import describe

_SAMPLES = 4


class Refusal(Exception):
    """Why a proposal is not worth a crawl, in words for the agent."""


class ProposalChecker:
    def __init__(self, services: Services, locator: Locator, address: str | None) -> None:
        self.site = VendorSite(services.pages, locator, address)
        self._pages, self._min_pages = services.pages, services.settings.min_pages
        self._locator, self._explorer = locator, locator.explorer

    async def vet(self, proposal: Proposal) -> Seed:
        """Turns a proposal into a seed that is worth a crawl, or raises `Refusal`."""
        if proposal.manifest:
            return await self._vet_manifest(proposal, proposal.manifest)
        assert proposal.root is not None
        response, summary = await self.open(proposal.root)
        if not is_page(response):
            return await self._vet_manifest(replace(proposal, root=None), summary.url)
        if self._is_home(summary):
            raise Refusal("That is the vendor's home page.")
        folder = as_folder(summary.url)
        inside = [url for url in summary.links if is_under(url, folder) and url != summary.url]
        await self._vet_place([(response, summary)], inside)
        lacks_menu = len(inside) < self._min_pages or proposal.urls_at
        if lacks_menu and (found := await ManifestMatcher(self._pages, proposal).manifest_behind(response, folder)):
            with suppress(Refusal):
                return await self.vet_pattern(folder, *found)
        # The crawler would take a section that it has missed for a part of the root that it has done.
        holder = next((each.root for each in self._explorer.roots if is_under(summary.url, each.root)), None)
        return Seed(summary.url, "agent", root=holder)

    async def open(self, url: str) -> tuple[Response, PageSummary]:
        """Raises `Refusal` unless the address answers."""
        response, summary = await self.site.open(url)
        obstacle = await self._pages.access.obstacle_or_login(response, url)
        if obstacle or not response.ok:
            raise Refusal(describe(obstacle) if obstacle else f"{url} does not exist ({response.outcome}).")
        return response, summary

    async def is_unharvested(self, page: PageSummary) -> bool:
        """Whether the page is the vendor's, and no manual that was found holds it."""
        manuals = (each.root for each in self._explorer.roots if each.size >= self._min_pages)
        return not any(is_under(page.url, root) for root in manuals) and await self.site.is_vendors([page])

    async def vet_pattern(self, root: str, pattern: Pattern, manifest: Response) -> Seed:
        """Turns a manifest and its reading into a seed, or raises `Refusal`."""
        listed = await asyncio.to_thread(pages_in, pattern, root, manifest)
        if not (inside := [url for url in listed if is_under(url, root)]):
            example = f" The first address would be {listed[0]}." if listed else ""
            raise Refusal(f"It names no page under {root}.{example} Check root, urls_at and template.")
        try:
            first = await self.open(root)
        except Refusal:
            first = await self.open(inside[0])
        if self._is_home(first[1]):
            raise Refusal("Its pages are those of the vendor's main site. Give the documentation's own root.")
        await self._vet_place([first], inside, must_exist=True)
        return Seed(first[1].url, "agent", root=root, patterns=(pattern,))

    async def _vet_manifest(self, proposal: Proposal, url: str) -> Seed:
        response, summary = await self.open(url)
        if is_page(response) and proposal.root in (None, url):
            return await self.vet(replace(proposal, root=url, manifest=None))
        if not proposal.urls_at and (ask := reader_for(summary.url)):
            listing = await asyncio.to_thread(ask.read, response)
            if listing.descriptions and await self.site.is_vendors([summary]):
                return Seed(summary.url, "agent")
        refusals, matcher = [], ManifestMatcher(self._pages, proposal)
        for root in await self._roots_for(proposal, response, matcher):
            # Where none fits, the likeliest is vetted: the pages may all be one shell, or the refusal says why not.
            pattern = await matcher.pattern_of(response, root) or (await matcher.readings(response, root))[0]
            try:
                return await self.vet_pattern(root, pattern, response)
            except Refusal as refusal:
                refusals.append(refusal)
        raise refusals[0]

    async def _roots_for(self, proposal: Proposal, manifest: Response, matcher: ManifestMatcher) -> list[str]:
        """The root that was given, else each folder above the file; then the folder that its pages share."""
        known = {as_folder(page.url) for page in self.site.pages.values() if page.words}
        nearest_first = reversed(folders_above(folder_of(manifest.final_url)))
        above = sorted(nearest_first, key=lambda each: each not in known)
        roots = [as_folder(proposal.root)] if proposal.root else above
        listed = await asyncio.to_thread(pages_in, (await matcher.readings(manifest, roots[0]))[0], roots[0], manifest)
        shared = commonprefix(listed)  # noqa: RUF071 (cut to a folder below)
        return list(dict.fromkeys([*roots, *([folder_of(shared)] if shared.count("/") > 2 else ())]))

    async def _vet_place(
        self, first: list[tuple[Response, PageSummary]], inside: list[str], must_exist: bool = False
    ) -> None:
        spread = inside[:: max(len(inside) // _SAMPLES, 1)][:_SAMPLES]
        opened = await together(map(self._pages.open, spread))
        if must_exist and not any(response.ok for response, _ in opened):
            raise Refusal(f"Its pages do not answer, such as {spread[0]}. Check root, urls_at and template.")
        pages = first + [each for each in opened if each[0].ok]
        if not await self.site.is_vendors([summary for _, summary in pages]):
            raise Refusal("Nothing shows it to be this vendor's: its site must link there, and it must be about it.")
        platform = await asyncio.to_thread(recognise, first[0][0])
        is_known = platform is not None and platform.name not in SITE_BUILDERS
        if not is_known and await asyncio.to_thread(_is_no_manual, pages, self._locator.vendor):
            raise Refusal("That is marketing, a blog or a forum. One of its links may lead to the documentation.")

    def _is_home(self, summary: PageSummary) -> bool:
        home = self._locator.vendor.home
        is_harvested = any(is_under(summary.url, each.root) for each in self._explorer.roots)
        return home is not None and summary.resembles(home) and not (is_harvested or home.is_shell)


def _is_no_manual(pages: Sequence[tuple[Response, PageSummary]], vendor: Vendor) -> bool:
    """Whether a place is a forum, a blog or marketing, by its first page and a few beneath it."""
    first = pages[0][1]
    if first.is_forum or is_elsewhere(first.url):
        return True
    if rate_address(first.url) == DocsLikelihood.STRONG:
        return False
    selling = 0
    for response, summary in pages:
        page = Markup(response)
        has_home_menu = 2 * len(summary.links.keys() & vendor.menu) > max(len(vendor.menu), 2)
        selling += not summary.is_manual and is_marketing(
            page.visible_text if response.is_html else response.text(),
            has_code=page.has("pre"),
            has_sales_menu=has_home_menu or summary.has_sales_links,
        )
    return 2 * selling > len(pages)
