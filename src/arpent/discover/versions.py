"""Which version of a manual to keep, as far as its addresses tell."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping

from arpent.discover.hints import Promise, name_promise
from arpent.discover.languages import split_locale
from arpent.model.scratch import IN_MEMORY, Keys, Scratch, count_shared
from arpent.model.urls import path_of, site_key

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
        if (_CERTAIN.fullmatch(name) or _POSSIBLE.fullmatch(name)) and not _ABOUT_VERSIONS.search(above):
            yield above, name, below


def _folders(url: str) -> Iterator[tuple[str, str, str]]:
    names = _SHELVED.sub("", _IN_A_NAME.sub(r"\1/", split_locale(path_of(url))[1].lower())).split("/")[1:]
    above = f"{site_key(url)}/"
    for depth, name in enumerate(names[:_DEPTH]):
        yield above, name, _INDEX.sub("", "/".join(names[depth + 1 :]), count=1)
        above += f"{name}/"


class Versions:
    """One for a whole product. The first addresses seen under a folder settle which of its versions is current."""

    def __init__(self, scratch: Scratch = IN_MEMORY) -> None:
        self._scratch = scratch
        self._current: dict[str, str] = {}  # empty where the current pages have no version in their address
        self._pages: dict[str, Keys[str]] = {}
        self._old: set[tuple[str, str]] = set()

    def pin(self, entry: str) -> None:
        """The version that the user, or the vendor's own link, leads to."""
        for above, name, _ in version_folders(entry):
            if _CERTAIN.fullmatch(name) or name[-1].isdigit():
                self._current.setdefault(above, name)

    def heed(self, links: Mapping[str, str]) -> None:
        """A menu of versions says which is current, and the highest may be a preview."""
        for url, text in links.items():
            if _MARKED_CURRENT.fullmatch(text):
                self.pin(url)

    def learn(self, urls: Iterable[str]) -> None:
        urls = self._scratch.queue(urls)
        new_keys: Callable[[], Keys[str]] = self._scratch.keys
        groups: defaultdict[str, defaultdict[str, Keys[str]]] = defaultdict(lambda: defaultdict(new_keys))
        for url in urls:
            for above, name, below in version_folders(url):
                groups[above][name].add(below)
        for url in urls if groups else ():
            for above, name, below in _folders(url):
                if above in groups and name not in groups[above]:
                    groups[above][""].add(_INDEX.sub("", f"{name}/{below}", count=1))
        for above, pages in groups.items():
            pages[""].difference_update([""])
            current = self._current.setdefault(above, _choose(above, pages))
            known = self._pages.setdefault(above, new_keys())
            known.update(filter(None, pages[current]))
            self._old |= {(above, name) for name in pages if name and name != current and _mirrors(pages[name], known)}

    def keeps(self, url: str) -> bool:
        for above, name, below in version_folders(url):
            current = self._current.get(above, name)
            is_own_page = not (below or url.endswith("/") or _is_top(above) or self._pages.get(above))  # `/tls/1.2`
            if name == current or is_own_page:
                continue
            beside_a_version = _CERTAIN.fullmatch(current) or (_is_top(above) and (current or _CERTAIN.fullmatch(name)))
            if beside_a_version and (current or len(self._pages.get(above, ())) >= _SECTION):
                return False
            if (above, name) in self._old:
                return False
            if below in self._pages.get(above, ()) and (name == "next" or _CERTAIN.fullmatch(name)):
                return False
        return True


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
    has_index = "" in pages  # which every folder has, so it proves nothing
    shared = count_shared(pages, others) - (has_index and "" in others)
    return shared * 2 >= max(min(len(pages) - has_index, len(others)), 2)


def _is_top(above: str) -> bool:
    """Where versions usually branch: at the host's root, or in a folder named for documentation."""
    folders = above.split("/")[1:-1]
    return not folders or name_promise(folders[-1]) == Promise.STRONG
