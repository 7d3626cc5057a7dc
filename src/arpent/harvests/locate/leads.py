"""Addresses where documentation may be: the probes, and the links of the home page and of landing pages."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from arpent.core.responses import Response
from arpent.core.urls import host_of, is_address, origin_of, path_of, site_key
from arpent.harvests.locate.hints import (
    PROBES,
    DocsLikelihood,
    is_elsewhere,
    names_vendor,
    rate_link,
    rate_name,
)
from arpent.harvests.locate.languages import split_locale
from arpent.harvests.locate.page_summary import PageSummary
from arpent.harvests.locate.roots import Vendor, is_whole_site, widest_root
from arpent.harvests.models.findings import Obstacle
from arpent.harvests.models.lessons import Lesson, Pattern
from arpent.harvests.platforms.places import as_folder
from arpent.harvests.platforms.registry import Platform

MIN_MANUAL_PAGES = 3  # fewer are taken for a landing page until nothing better is found

_LOCALISED = ("/docs", "/documentation", "/help")  # also tried below the home page's locale
_LINKS = 25
_EACH_FOLDER = 2
_UNNAMED = (0, 8, 40)  # links followed from a landing page, by its own likelihood


@dataclass(frozen=True, slots=True)
class Seed:
    """An address where documentation may be."""

    url: str
    source: str  # typed, learned, home, link, probe, list, landing, structure or agent
    likelihood: DocsLikelihood = DocsLikelihood.STRONG
    depth: int = 0  # landing pages passed on the way
    root: str | None = None  # when a lesson or the agent states it
    probe: str | None = None
    lesson: Lesson | None = None
    patterns: tuple[Pattern, ...] = ()  # manifests that the agent found for that root

    @property
    def is_agents(self) -> bool:
        """Whether the agent found it, now or in an earlier run. It may lie inside a root that missed it."""
        return self.source == "agent" or (
            self.source == "learned" and self.lesson is not None and self.lesson.source == "agent"
        )

    @property
    def is_guess(self) -> bool:
        return self.source in ("probe", "list")

    @property
    def is_listed(self) -> bool:
        """Whether a list names it. That may hold the text or the twins of pages whose own addresses answer 404."""
        if self.lesson:
            return "llms" in (self.lesson.manifest or "")
        return self.source == "list" and self.likelihood > DocsLikelihood.NONE


@dataclass(frozen=True, slots=True)
class EntryPage:
    """A seed that answered as documentation could, or that is closed but may have an open manifest."""

    seed: Seed
    response: Response
    summary: PageSummary
    platform: Platform | None
    obstacle: Obstacle | None = None

    @property
    def url(self) -> str:
        return self.response.final_url

    @property
    def marks(self) -> tuple[str, ...]:
        """Its fingerprints, the most telling first."""
        return (f"platform:{self.platform.name}", *self.summary.marks) if self.platform else self.summary.marks


def probes(vendor: Vendor, home: str) -> list[Seed]:
    scheme, folder = home.partition(":")[0], f"{origin_of(home)}/" if is_whole_site(home) else as_folder(home)
    named = [domain for domain in vendor.domains if "." in domain and not is_address(host_of(f"http://{domain}/"))]
    seeds = []
    for probe in PROBES:
        urls = [folder + probe[1:]] if probe[0] == "/" else [f"{scheme}://{probe}{domain}/" for domain in named]
        seeds += [Seed(url, "probe", rate_name(probe.strip("/.")), probe=probe) for url in urls]
    if folder != (localised := as_folder(home)) and split_locale(path_of(localised))[0]:
        seeds += [Seed(localised + probe[1:], "probe", rate_name(probe[1:]), probe=probe) for probe in _LOCALISED]
    return seeds


def included_seeds(origin: str, patterns: Iterable[str]) -> list[Seed]:
    """Gives the place at which each of the user's patterns begins, since no link may lead there."""
    starts = (pattern.partition("*")[0] for pattern in patterns if pattern.startswith("/"))
    return [Seed(origin + start, "link", DocsLikelihood.WEAK) for start in starts if start != "/"]


def linked_seeds(page: PageSummary, vendor: Vendor, depth: int, *, own_only: bool = False) -> list[Seed]:
    """The links that promise documentation, the surest first."""
    seeds = []
    for url in page.links:
        is_own = vendor.owns(url) or site_key(url) == site_key(page.url)
        likelihood = max(rate_link(url, text, vendor.label, is_own=is_own) for text in page.texts_of(url))
        if likelihood and url != page.url and (vendor.owns(url) or not own_only):
            seeds.append(Seed(url, "link", likelihood, depth))
    # On a parent company's site, the menu's "Docs" leads to all its products.
    named = [seed for seed in seeds if names_vendor(f"{seed.url} {page.links[seed.url]}", vendor.label)]
    if named and not vendor.owns(page.url):
        seeds = named
    by_folder: defaultdict[str, list[Seed]] = defaultdict(list)
    for seed in sorted(seeds, key=lambda seed: (-seed.likelihood, len(path_of(seed.url)))):
        root, sure = widest_root(seed.url, None, vendor, typed=False)
        by_folder[root if sure else seed.url].append(seed)
    return [seed for seeds in by_folder.values() for seed in seeds[:_EACH_FOLDER]][:_LINKS]


def seeds_behind(page: PageSummary, seed: Seed, vendor: Vendor) -> list[Seed]:
    """What a landing page leads to: links that promise documentation, then those that the home page lacks."""
    own = replace(page, links={url: text for url, text in page.links.items() if url not in vendor.menu})
    likely = linked_seeds(own, vendor, seed.depth + 1)
    others = (url for url in own.links if url != page.url and not is_elsewhere(url))
    near = [url for url in others if vendor.owns(url) or names_vendor(url, vendor.label)]
    return likely + [
        Seed(url, "landing", DocsLikelihood.NONE, seed.depth + 1) for url in near[: _UNNAMED[seed.likelihood]]
    ]
