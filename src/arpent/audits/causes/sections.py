"""The parts of a site, its templates and folders, in which a fault is on most pages."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress
from typing import NamedTuple

from arpent.audits.models.causes import CauseKind
from arpent.core.urls import path_of

_FEWEST_PAGES = 3
_FOLDER_LEVELS = 3
_MOST_FOLDERS = 50_000
_MOST_SECTIONS = 8  # for one rule; past that, they explain nothing
_FEW_SECTIONS = 3  # past that, a common fault is on most pages of some by chance
_NEARLY_ALL = 0.9
_PREFERRED = (CauseKind.FOLDER, CauseKind.PARAMETER, CauseKind.TEMPLATE)  # when they explain as much


class Section(NamedTuple):
    kind: CauseKind
    name: str = ""


class Part(NamedTuple):
    """Some of a rule's pages, and the section that they are most of."""

    section: Section
    ranks: Sequence[int]
    is_every_page: bool = False


class Population:
    """The pages that could have a fault, by which "most pages" is measured."""

    def __init__(self, sections: "Sections", members: bytes | bytearray) -> None:
        self.members = members  # a flag for each rank
        self.size = members.count(1)
        self.totals = sections.count(Counter(compress(sections.cells, members)))


class Sections:
    """Knows the sections of each page. The pages that are in the same ones share a cell."""

    def __init__(self, urls: Callable[[], Iterable[str]], templates: Iterable[str | None]) -> None:
        folders, cells = _large_folders(urls()), dict[tuple[Section, ...], int]()
        self.cells = array("i")
        for url, template in zip(urls(), templates, strict=True):
            sections = [folders[path] for path in _folders_of(f"{path_of(url)}/") if path in folders]
            if "?" in url and (name := url.partition("?")[2].partition("=")[0]) and "=" in url:
                sections.append(Section(CauseKind.PARAMETER, name))
            if template:
                sections.append(Section(CauseKind.TEMPLATE, template))
            key = tuple(sections) if len(cells) < _MOST_FOLDERS or tuple(sections) in cells else ()
            self.cells.append(cells.setdefault(key, len(cells)))
        self._sections = list(cells)

    def count(self, by_cell: Counter[int]) -> Counter[Section]:
        totals: Counter[Section] = Counter()
        for cell, pages in by_cell.items():
            for section in self._sections[cell]:
                totals[section] += pages
        return totals

    def split(self, ranks: Sequence[int], among: Population) -> list[Part]:
        """Parts the pages by the sections that they are most of. Each is in one part, and the rest come last."""
        counted = Counter(map(self.cells.__getitem__, filter(among.members.__getitem__, ranks)))
        found, pages = self.count(counted), counted.total()
        chosen = self._choose(counted, found, among)
        sharp = [section for section in chosen if found[section] >= _NEARLY_ALL * among.totals[section]]
        # Sections say more than "most pages of the site" only if the fault keeps to them.
        is_sharp = sharp == chosen
        chosen = chosen if len(chosen) <= _FEW_SECTIONS else sharp
        is_one_section = any(found[section] == pages and among.totals[section] < among.size for section in chosen)
        is_everywhere = pages >= _NEARLY_ALL * among.size or not (chosen and is_sharp)
        if _is_most(pages, among.size) and is_everywhere and not (is_one_section and is_sharp):
            return [Part(Section(CauseKind.SITE), ranks, pages == among.size)]
        rest = Section(CauseKind.REST)
        owners = {
            cell: next((section for section in chosen if section in self._sections[cell]), rest)
            for cell in set(map(self.cells.__getitem__, ranks))
        }
        members = {section: array("i") for section in (*chosen, rest)}
        for rank in ranks:
            members[owners[self.cells[rank]]].append(rank)
        return [Part(each, own, found[each] == among.totals[each]) for each, own in members.items() if own]

    def _choose(self, by_cell: Counter[int], found: Counter[Section], among: Population) -> list[Section]:
        """Takes first the section that has most pages with the fault, less those without."""

        def order(section: Section) -> tuple[int, int, int, str]:
            score = 2 * found[section] - among.totals[section]
            return -score, _PREFERRED.index(section.kind), -section.name.count("/"), section.name

        cells: defaultdict[Section, list[int]] = defaultdict(list)
        for cell in by_cell:
            for section in self._sections[cell]:
                cells[section].append(cell)
        chosen: list[Section] = []
        taken: set[int] = set()
        for section in sorted((each for each in found if _is_most(found[each], among.totals[each])), key=order):
            left = sum(by_cell[cell] for cell in cells[section] if cell not in taken)
            if len(chosen) < _MOST_SECTIONS and _is_most(left, among.totals[section]):
                chosen.append(section)
                taken.update(cells[section])
        return chosen


def _is_most(pages: int, total: int) -> bool:
    return pages >= _FEWEST_PAGES and 2 * pages > total


def _large_folders(urls: Iterable[str]) -> dict[str, Section]:
    """Finds the folders that have other pages under them. `/post/` alone is a page."""
    pages: Counter[str] = Counter()
    for url in urls:
        for folder in _folders_of(path_of(url).removesuffix("/")):
            if len(pages) < _MOST_FOLDERS or folder in pages:
                pages[folder] += 1
    return {path: Section(CauseKind.FOLDER, path) for path, count in pages.items() if count >= _FEWEST_PAGES - 1}


def _folders_of(path: str) -> Iterator[str]:
    end = 0
    for _ in range(_FOLDER_LEVELS):
        if (end := path.find("/", end + 1)) < 0:
            return
        yield path[: end + 1]
