"""A second look at the links that a root's crawl did not follow. An address is a hint, and its pages decide."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cache

from arpent.core.urls import path_of
from arpent.harvests.fetch.page_cache import PageCache
from arpent.harvests.locate.hints import is_company_page, is_elsewhere
from arpent.harvests.locate.languages import language_of, split_locale
from arpent.harvests.locate.leads import MIN_MANUAL_PAGES, Seed
from arpent.harvests.locate.page_summary import PageSummary
from arpent.harvests.locate.scope import LOOSE_PAGES, RootScope, is_file, is_under, page_name
from arpent.harvests.locate.structure import (
    CONTENTS,
    MIN_LOOSE_PAGES,
    Evidence,
    contents_of,
    is_documentation,
    may_lead_to_documentation,
    weigh,
)
from arpent.harvests.locate.survey import open_pages
from arpent.harvests.models.findings import Omission
from arpent.harvests.platforms.places import as_folder
from arpent.harvests.platforms.registry import recognise

_REQUESTS = 40  # for one root
_GROUPS = 500
_HELD = 200  # addresses of a group
_MIRROR_SHARE = 5  # an old edition still has a fifth of its pages in the kept one
_SMALL_SHARE = 10  # pages that come to under a tenth of a root are only reported


@dataclass(slots=True)
class Group:
    """Links that were left out for one cause, and that lead to one folder."""

    cause: Omission
    folder: str
    urls: list[str] = field(default_factory=list)
    count: int = 0

    def add(self, url: str) -> None:
        self.count += 1
        self.urls += [url] * (self.count <= _HELD)


@dataclass(slots=True)
class Outside:
    """The documentation that a root's pages link to outside it."""

    folders: list[str] = field(default_factory=list)
    seeds: list[Seed] = field(default_factory=list)  # those that are worth a harvest of their own
    wider_root: str | None = None  # where the manual's own pages lie loose, above its root


class Review:
    def __init__(self, pages: PageCache, scope: RootScope, entry: PageSummary, menu: Collection[str]) -> None:
        """`menu` holds the links of the vendor's home page, which any page of its site may repeat."""
        self._pages, self._scope, self._entry, self._menu = pages, scope, entry, menu
        self._spent = 0

    def groups(self, left_out: Iterable[tuple[Omission, str]]) -> list[Group]:
        """Gives the groups that a look at their pages may overrule, the largest first."""
        groups: dict[str, Group] = {}
        for cause, url in left_out:
            if cause == Omission.OUTSIDE_ROOT and self._is_the_companys(url):
                continue
            folder = self._scope.folder_left_out(url, cause)
            if folder and (folder in groups or len(groups) < _GROUPS):
                groups.setdefault(folder, Group(cause, folder)).add(url)
        return sorted(groups.values(), key=lambda group: -group.count)

    async def misnamed(self, groups: Iterable[Group], page_names: Callable[[], Collection[str]]) -> list[str]:
        """Gives the folders inside the root that are named like an edition or a company's pages, and are neither."""
        folders, mirrored, kept_names = [], set[Omission](), cache(page_names)
        for group in (each for each in groups if each.cause != Omission.OUTSIDE_ROOT):
            if group.cause == Omission.NOT_DOCUMENTATION:
                pages = await self._sample(group)
                folders += [group.folder] * (2 * sum(map(is_documentation, pages)) > len(pages))
            elif group.count == 1 and group.cause in mirrored:
                continue  # another entry in the same menu of editions
            elif await self._is_edition(group, kept_names()):
                mirrored.add(group.cause)
            else:
                folders.append(group.folder)
        return folders

    async def outside(self, groups: Iterable[Group], saved: int) -> Outside:
        found, beyond = Outside(), [each for each in groups if each.cause == Omission.OUTSIDE_ROOT]
        for group in sorted(beyond, key=lambda group: not group.folder.endswith(LOOSE_PAGES)):
            hub = await self._look_behind(group) if saved < MIN_MANUAL_PAGES else self._entry
            is_loose, pages = group.folder.endswith(LOOSE_PAGES), await self._sample(group)
            pages = [page for page in pages if not self._scope.holds(page.url)]
            found.seeds += await self._manuals_opened_by(pages) if is_loose else []
            evidence = await self._evidence(group, hub, pages) if pages else Evidence.NONE
            if evidence < Evidence.LIKELY:
                continue
            found.folders.append(group.folder)
            is_large = group.count >= (MIN_LOOSE_PAGES if is_loose else CONTENTS) and group.count * _SMALL_SHARE > saved
            if is_loose and is_large and not (self._scope.platform and self._scope.platform.root):
                return Outside(wider_root=group.folder.removesuffix(LOOSE_PAGES))
            if pages[0].is_generated or await self._has_platform(pages[0]):
                found.seeds.append(Seed(pages[0].url, "structure"))
            elif not is_loose and (is_large or evidence == Evidence.CLEAR):
                found.seeds.append(Seed(pages[0].url, "structure", root=group.folder))
        return found

    def _is_the_companys(self, url: str) -> bool:
        return url in self._menu or path_of(url) == "/" or is_elsewhere(url) or is_company_page(url)

    async def _look_behind(self, group: Group) -> PageSummary:
        """Adds to a small group the pages that its own lead to, and gives the page that links to most of it.

        A root of a page or two may be only the cover of a manual, with one link to its contents or its first chapter.
        """
        scope, opened = self._scope, [self._entry]
        for url in group.urls:  # which grow
            if group.count >= MIN_LOOSE_PAGES or self._spent >= _REQUESTS:
                break
            self._spent += 1
            for page in filter(may_lead_to_documentation, await open_pages(self._pages, [url])):
                opened.append(page)
                for link in page.links:
                    is_page = scope.is_reported(link) and not is_file(link) and not self._is_the_companys(link)
                    is_beside = scope.omission(link) == group.cause
                    is_new = is_page and is_beside and link not in group.urls
                    if is_new and scope.folder_left_out(link, group.cause) == group.folder:
                        group.add(link)
        return max(opened, key=lambda page: len(page.links.keys() & group.urls))

    async def _manuals_opened_by(self, pages: Iterable[PageSummary]) -> list[Seed]:
        """Gives the folders whose index is among these pages. By its address alone, `/faq/` is one loose page."""
        seeds = []
        for page in pages:
            folder = as_folder(page.url)
            inside = [url for url in contents_of(page, self._menu) if url.startswith(folder)]
            if len(inside) >= CONTENTS and not is_under(self._scope.root, folder):
                sample = await self._sample(Group(Omission.OUTSIDE_ROOT, folder, inside))
                if weigh(page, sample, self._menu) == Evidence.CLEAR:
                    seeds.append(Seed(page.url, "structure", root=folder))
        return seeds

    async def _evidence(self, group: Group, hub: PageSummary, pages: list[PageSummary]) -> Evidence:
        is_listed = len(hub.links.keys() & group.urls) >= CONTENTS
        is_manual = 2 * sum(map(is_documentation, pages)) > len(pages)
        if is_listed or (is_manual and group.folder.endswith(LOOSE_PAGES)):
            return max(weigh(hub, pages, self._menu), Evidence.LIKELY if is_manual else Evidence.NONE)
        # A manual's text links to all kinds of pages, so these must show by themselves what they are.
        has_siblings = sum(url.startswith(group.folder) for url in pages[0].links) >= CONTENTS
        is_clear = pages[0].is_generated or (is_manual and has_siblings) or await self._has_platform(pages[0])
        return Evidence.CLEAR if is_clear else Evidence.LIKELY if is_manual else Evidence.NONE

    async def _has_platform(self, page: PageSummary) -> bool:
        """Whether it states a root that is not the whole site."""
        platform = await self._pages.read(page.url, recognise, await self._pages.response(page.url))
        return bool(platform and platform.root and path_of(platform.root) != "/")

    async def _is_edition(self, group: Group, kept_names: Collection[str]) -> bool:
        """Whether the folder mirrors the kept pages, or says that it is in its language. In doubt it stays out."""
        if _mirrors(group.urls, kept_names):
            return True
        pages = [page for page in await self._sample(group, 1) if page.url.startswith(group.folder)]
        if not pages:
            return True
        locale = language_of(split_locale(path_of(pages[0].url))[0])
        is_foreign = language_of(pages[0].lang) == locale != self._scope.languages.language
        if group.cause == Omission.OTHER_LANGUAGE and is_foreign:
            return True
        urls = {*group.urls, *(url for url in pages[0].links if url.startswith(group.folder))}
        return len(urls) < CONTENTS or _mirrors(urls, kept_names)

    async def _sample(self, group: Group, count: int = CONTENTS) -> list[PageSummary]:
        if self._spent >= _REQUESTS:
            return []
        self._spent += min(count, len(group.urls))
        return await open_pages(self._pages, group.urls, count)


def _mirrors(urls: Iterable[str], kept_names: Collection[str]) -> bool:
    names = set(filter(None, map(page_name, urls)))
    shared = sum(name in kept_names for name in names)
    return shared > 0 and shared * _MIRROR_SHARE >= len(names)
