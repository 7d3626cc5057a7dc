"""The keywords that each page is meant to rank for, or ranks for."""

from collections.abc import Iterable
from functools import cache

from arpent.audits.context.page_index import IndexStatus, PageIndex
from arpent.audits.models.issues import KeywordTarget
from arpent.core.urls import url_key
from arpent.keywords.models.keywords import Source
from arpent.search.words import Language, language_code, split_words
from arpent.sites.facts import Facts

_MOST_CHOSEN = 5  # of the keywords of one page
_LOST = (IndexStatus.ERROR, IndexStatus.BLOCKED, IndexStatus.NOINDEX)  # a redirect or a canonical hands the ranking on


class KeywordTargets:
    def __init__(self, index: PageIndex, targets: Iterable[KeywordTarget]) -> None:
        """`targets` come by clicks, most first."""
        self.chosen: dict[int, tuple[str, ...]] = {}  # by a person, or by the list of content
        self.best: dict[int, str] = {}  # of those that a page is the target of for ranking
        self.lost: dict[int, str] = {}
        self._language = cache(Language)
        for keyword, source, target, ranking in targets:
            if target and source == Source.GSC:
                self.best.setdefault(url_key(target), keyword)
            elif (
                target and source != Source.TEXT and len(chosen := self.chosen.get(url_key(target), ())) < _MOST_CHOSEN
            ):
                self.chosen[url_key(target)] = (*chosen, keyword)
            if ranking and (ranking != target or source == Source.GSC) and index.status_of(ranking) in _LOST:
                self.lost.setdefault(url_key(ranking), keyword)

    def __bool__(self) -> bool:
        return bool(self.chosen or self.best or self.lost)

    def is_named(self, keyword: str, page: Facts) -> bool:
        """Whether the title and the H1 hold its words between them, in any form, order or spacing."""
        wanted, given = split_words(keyword), split_words(f"{page.title or ''} {page.h1 or ''}")
        language = self._language(language_code(page.lang) or "en")
        return "".join(wanted) in "".join(given) or language.keyword_stems(wanted) <= language.page_stems(given)
