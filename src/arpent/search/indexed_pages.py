"""What the index of words holds of one page."""

import threading
from functools import cache

from arpent.core import limits
from arpent.core.paging import chunks
from arpent.search.definitions import definitions_in
from arpent.search.languages import language_of_text
from arpent.search.models import IndexedPage, IndexedSection
from arpent.search.plain_text import linked_share, plain_text
from arpent.search.relevance import is_history, weight_of
from arpent.search.sections import sections_of
from arpent.search.terms import Terms

_TERMS_IN_A_ROW = 2500  # a long block of code takes several rows, since a `tsvector` holds 1 MB

_terms = cache(Terms)
_stemming = threading.Lock()


def index_page(url: str, title: str, markdown: str, declared: str | None) -> IndexedPage:
    language, history, rows = language_of_text(markdown, declared), is_history(url), []
    with _stemming:
        terms = _terms(language)
        for section in sections_of(markdown, title):
            headings = dict.fromkeys((*section.names, *section.headings[-1:]))
            heading = [term for each in headings for term in terms.of_text(each)]
            heading += [term for each in section.names for term in terms.of_name(each)]
            text = plain_text(source := markdown[section.body_start : section.end])
            weight = weight_of(history, linked_share(source, text))
            defined = [] if history else definitions_in(section, markdown)
            for some in list(chunks(terms.of_text(text), _TERMS_IN_A_ROW)) or [[]]:
                rows.append(IndexedSection(section, weight, " ".join(heading), " ".join(some), defined))
                defined = []
        return IndexedPage(language, " ".join(terms.of_text(title[: limits.HEADING_LENGTH])), rows)
