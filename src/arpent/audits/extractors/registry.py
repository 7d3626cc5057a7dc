"""Finds every extractor, runs them on a page, and tells which of their facts a stored page lacks.

A page stores one number for the set of extractors that read it, and its crawl the versions in each such set. So a
result that is not stored is known to be the usual one, or else to have never been read.
"""

import pkgutil
import zlib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Any

from arpent.audits import extractors
from arpent.audits.extractors.extractor import EXTRACTORS, Extractor, FetchedPage
from arpent.sites.facts import Facts

ExtractorSets = Mapping[str, Mapping[str, int]]  # by the number of a set: the version of each of its extractors


@cache
def all_extractors() -> list[Extractor[Any]]:
    """Lists them by name, from every module of this folder."""
    for module in pkgutil.iter_modules(extractors.__path__):
        import_module(f"{extractors.__name__}.{module.name}")
    return [EXTRACTORS[name] for name in sorted(EXTRACTORS)]


@cache
def current_set() -> int:
    return zlib.crc32(repr([(each.name, each.version) for each in all_extractors()]).encode()) >> 1


def current_sets() -> ExtractorSets:
    return {str(current_set()): {each.name: each.version for each in all_extractors()}}


def extract(document: FetchedPage, *, reads_text: bool = False) -> dict[str, Any]:
    """Runs the extractors that read the text, or else the others, and gives the results that are not the usual ones."""
    values, is_content = {}, document.is_own_page and document.is_parsed
    for each in all_extractors():
        if each.reads_text is reads_text and (is_content or not each.html_only):
            value = each.read(document)
            if value != each.usual or type(value) is not type(each.usual):  # since 0 == False
                values[each.name] = value
    return values


def with_source_values(rendered: Facts, source: Facts) -> Facts:
    """Gives a rendered page the facts that only the page as it was sent can tell."""
    of_source = {each.name for each in all_extractors() if each.of_source}
    values = {name: value for name, value in rendered.values.items() if name not in of_source}
    return rendered._replace(values=values | {name: source.values[name] for name in of_source & source.values.keys()})


class StoredValues:
    """Reads the extractors' results on the pages of one crawl."""

    def __init__(self, sets: ExtractorSets) -> None:
        self._sets = sets
        self._lacking: dict[tuple[int, bool], frozenset[str]] = {}

    def lacking(self, page: Facts) -> frozenset[str]:
        """Names the extractors that apply to the page, and that have not read it in their present version."""
        kind = page.extractor_set, page.known.has_content
        if kind not in self._lacking:
            had = self._sets.get(str(page.extractor_set), {})
            self._lacking[kind] = frozenset(each.name for each in _of(page) if had.get(each.name) != each.version)
        return self._lacking[kind]

    def shown(self, page: Facts) -> dict[str, Any]:
        """Gives the facts that users see, without those that the page lacks."""
        lacking = self.lacking(page)
        return {each.name: each.of(page) for each in _of(page) if each.label and each.name not in lacking}


def _of(page: Facts) -> Iterator[Extractor[Any]]:
    is_content = page.known.has_content
    return (each for each in all_extractors() if is_content or not each.html_only)
