"""Which version of a manual to keep, as far as its addresses tell."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from itertools import groupby
from operator import itemgetter

from arpent.core.spill_store import IN_MEMORY, Keys, SpillStore, count_shared
from arpent.core.urls import path_of, site_key
from arpent.harvests.locate.hints import DocsLikelihood, rate_name
from arpent.harvests.locate.languages import split_locale
from arpent.harvests.models.editions import is_within

CURRENT = ("stable", "current", "latest")

_CERTAIN = re.compile(
    r"(?:v|version[-_]|release[-_])?\d+(?:\.(?:\d+|x))+(?:[-.]?(?!html?$|md$)[a-z]+\.?\d*)?"
    r"|v\d+(?:_\d+)+|stable|current|latest|nightly|unstable|devel"
)
# As often a section's name or a page's number, so they are versions only beside one, or as a mirror.
_POSSIBLE = re.compile(
    r"v\d+|\d{1,2}|20\d\d(?:-\d\d){0,2}|\d+(?:_\d+)+|next|dev|main|master|trunk|beta|canary|preview|unreleased|legacy|old|archived?"
)
_ABOUT_VERSIONS = re.compile(
    r"(?:releases?|release[-_]?notes|relnotes|change(?:log)?s?|whats[-_]?new|news|migrat\w+|upgrad\w+)/$"
)
# `/docs-v1/` is `/docs/v1/`, and `/archive/v1/` is `/v1/`.
_IN_A_NAME = re.compile(r"(/(?:docs?|documentation|manual|guide))[-_](?=(?:v?\d[\d.x]*|next|legacy|old)/)")
_SHELVED = re.compile(r"/(?:archived?|archives|versions?|v|legacy|old|previous)(?=/(?:v\d+|v?\d+\.[\d.x]+)/)")
_INDEX = re.compile(r"(?:index)?(?:\.html?)?/?$")
_MARKED_CURRENT = re.compile(r"(?:version |v)?[\d.x]+\W+(?:current|latest|stable|actuelle)\W*", re.IGNORECASE)
_DEPTH = 5
_SECTION = 3


def version_folders(url: str) -> Iterator[tuple[str, str, str]]:
    """Each folder that may be a version: what is above it, its name, and what is below."""
    for above, name, below in _folders(url):
        if name.isalpha() and f"/{name.capitalize()}/" in url and not _CERTAIN.fullmatch(name):
            continue  # `Legacy/` is a namespace
        if (_CERTAIN.fullmatch(name) or _POSSIBLE.fullmatch(name)) and not _ABOUT_VERSIONS.search(above):
            yield above, name, below


def _folders(url: str) -> Iterator[tuple[str, str, str]]:
    names = _SHELVED.sub("", _IN_A_NAME.sub(r"\1/", split_locale(path_of(url))[1].lower())).split("/")[1:]
    above = f"{site_key(url)}/"
    for depth, name in enumerate(names[:_DEPTH]):
        yield above, name, _INDEX.sub("", "/".join(names[depth + 1 :]), count=1)
        above += f"{name}/"


class Versions:
    """Chooses a product's versions. The first addresses seen under a folder settle which of its own is current."""

    def __init__(self, spill: SpillStore = IN_MEMORY, asked: str | None = None) -> None:
        self._spill, self._asked = spill, asked
        # By folder. The version is empty where the current pages have none in their address.
        self._current: MutableMapping[str, str] = spill.mapping()
        self._sizes: MutableMapping[str, int] = spill.mapping()
        # A folder and a space, then a page of its current version, or the name of an old one.
        self._pages: Keys[str] = spill.keys()
        self._old: Keys[str] = spill.keys()
        self._sections: Keys[str] = spill.keys()

    def pin(self, entry: str) -> None:
        """The version that the user, or the vendor's own link, leads to."""
        for above, name, _ in version_folders(entry):
            if self._asked and is_within(name, self._asked):
                self._current[above] = name
            elif _CERTAIN.fullmatch(name) or name[-1].isdigit():
                self._current.setdefault(above, name)

    def heed(self, links: Mapping[str, str]) -> None:
        """A menu of versions says which is current, and the highest may be a preview."""
        for url, text in links.items():
            if _MARKED_CURRENT.fullmatch(text) and not self._asked:
                self.pin(url)

    def heed_contents(self, urls: Iterable[str]) -> None:
        """A menu of versions links once to each. A folder whose pages a kept page lists is a section of the manual."""
        listed = Counter(f"{above} {name}" for url in urls for above, name, _ in version_folders(url))
        for folder, count in listed.items():
            above, _, name = folder.rpartition(" ")
            is_beside_a_version = _CERTAIN.fullmatch(self._current.get(above, ""))
            if count >= _SECTION and not (_CERTAIN.fullmatch(name) or _is_top(above) or is_beside_a_version):
                self._sections.add(folder)

    def learn(self, urls: Iterable[str]) -> None:
        for above, entries in groupby(self._spill.in_order(self._in_folders(urls)), itemgetter(0)):
            pages: defaultdict[str, Keys[str]] = defaultdict(self._no_pages)
            for _, (name, below, is_version) in entries:
                if is_version:
                    pages[name].add(below)
                elif not (name and name in pages) and (path := _INDEX.sub("", f"{name}/{below}", count=1)):
                    pages[""].add(path)
            self._settle(above, pages)

    def _in_folders(self, urls: Iterable[str]) -> Iterator[tuple[str, tuple[str, str, bool]]]:
        """For each folder that may have versions: the pages in those, and then all its pages."""
        urls, branching = self._spill.queue(urls), self._no_pages()
        for url in urls:
            for above, name, below in version_folders(url):
                branching.add(above)
                yield above, (name, below, True)
        for url in urls if branching else ():
            yield from ((above, (name, below, False)) for above, name, below in _folders(url) if above in branching)

    def _no_pages(self) -> Keys[str]:
        return self._spill.keys()

    def _settle(self, above: str, pages: defaultdict[str, Keys[str]]) -> None:
        if above not in self._current:
            self._current[above] = _choose(above, pages)
        current, size = self._current[above], self._sizes.get(above, 0)
        for below in filter(None, pages[current]):
            size += f"{above} {below}" not in self._pages
            self._pages.add(f"{above} {below}")
        self._sizes[above] = size
        for name in pages.keys() - {"", current}:
            shared = sum(f"{above} {below}" in self._pages for below in pages[name])
            if _is_most(shared, pages[name], size):
                self._old.add(f"{above} {name}")

    def keeps(self, url: str) -> bool:
        return self.other_version(url) is None

    def other_version(self, url: str) -> str | None:
        """Gives the name of the folder by which the address is that of a version that is not kept."""
        for above, name, below in version_folders(url):
            current, size = self._current.get(above, name), self._sizes.get(above, 0)
            is_own_page = not (below or url.endswith("/") or _is_top(above) or size)  # `/tls/1.2`
            if name == current or is_own_page or f"{above} {name}" in self._sections:
                continue
            beside_a_version = _CERTAIN.fullmatch(current) or (_is_top(above) and (current or _CERTAIN.fullmatch(name)))
            if beside_a_version and (current or size >= _SECTION):
                return name
            if f"{above} {name}" in self._old:
                return name
            if f"{above} {below}" in self._pages and (name == "next" or _CERTAIN.fullmatch(name)):
                return name
        return None


def _choose(above: str, pages: Mapping[str, Keys[str]]) -> str:
    named, plain = [name for name in pages if name], pages[""]
    if any(_mirrors(pages[name], plain) for name in named if name not in CURRENT):
        return ""
    if current := next((name for name in CURRENT if name in named), None):
        return current
    numbered = [name for name in named if re.search(r"\d", name)]
    certain = any(_CERTAIN.fullmatch(name) for name in numbered)
    mirrored = any(_mirrors(pages[one], pages[other]) for one in numbered for other in numbered[:20] if one != other)
    is_menu = _is_top(above) and len(numbered) > 1 and all(len(pages[name]) == 1 for name in numbered)
    has_own_pages = len(plain) >= max(_SECTION, *(len(pages[name]) for name in named))
    if mirrored or ((certain or (is_menu and numbered[0][0] == "v")) and not has_own_pages):
        return max(numbered, key=_rank)
    return ""


def _rank(name: str) -> tuple[bool, list[int]]:
    is_release = not re.search("alpha|beta|rc|dev|pre|snapshot", name)
    return is_release, [int(number[:9]) for number in re.findall(r"\d+", name)]


def _mirrors(pages: Keys[str], others: Keys[str]) -> bool:
    """Every folder has an index, whose path is empty, so that one proves nothing."""
    return _is_most(count_shared(pages, others) - ("" in pages and "" in others), pages, len(others))


def _is_most(shared: int, pages: Keys[str], others: int) -> bool:
    return shared * 2 >= max(min(len(pages) - ("" in pages), others), 2)


def _is_top(above: str) -> bool:
    """Where versions usually branch: at the host's root, or in a folder named for documentation."""
    folders = above.split("/")[1:-1]
    return not folders or rate_name(folders[-1]) == DocsLikelihood.STRONG
