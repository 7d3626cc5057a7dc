"""Add, list and remove a site's own extractors."""

from collections import Counter
from collections.abc import Iterable

from arpent.audits.extractors.custom import extracted_of
from arpent.audits.models.extraction import CustomExtractor, ExtractorTotals, read_extractor
from arpent.audits.store.contents import seen_pages
from arpent.audits.store.extractors import save_extractors, site_extractors
from arpent.core import background
from arpent.core.errors import InputError, NotFoundError
from arpent.core.messages import Message
from arpent.core.paging import Rows
from arpent.db.workspace import Workspace
from arpent.sites.actions import known_site


def checked_extractors(typed: Iterable[str]) -> list[CustomExtractor]:
    """Reads what a user typed, and tries each expression."""
    extractors = list(dict.fromkeys(map(read_extractor, typed)))
    for name, count in Counter(each.name for each in extractors).items():
        if count > 1:
            raise InputError(Message("Two extractors are named {name}. Give each its own name.", name=name))
    if added := [each for each in extractors if each.expression]:
        from arpent.audits.crawl.extraction import try_extractors  # listing needs no parser process

        background.run(try_extractors(added))
    return extractors


def add_extractors(workspace: Workspace, site: str, typed: Iterable[str]) -> None:
    """Stores each `NAME=KIND:EXPRESSION` for the next crawls, in place of any extractor of that name."""
    save_extractors(workspace.database, known_site(workspace, site).id, checked_extractors(typed))


def remove_extractor(workspace: Workspace, site: str, name: str) -> None:
    if name not in extractor_names(workspace, site):
        key = known_site(workspace, site).key
        raise NotFoundError(Message("{site} has no extractor named {name}.", site=key, name=name))
    add_extractors(workspace, site, [f"{name}="])


def extractor_names(workspace: Workspace, site: str) -> list[str]:
    return [each.name for each in site_extractors(workspace.database, known_site(workspace, site).id)]


def list_extractors(workspace: Workspace, site: str) -> Rows[ExtractorTotals]:
    found = known_site(workspace, site)
    extractors, pages = site_extractors(workspace.database, found.id), 0
    counts: Counter[tuple[str, bool]] = Counter()
    for _, page in seen_pages(workspace.database, found.id) if extractors else ():
        pages += page.known.has_content
        counts.update((name, bool(values)) for name, values in extracted_of(page.values, extractors).items())
    totals = []
    for name, expression in extractors:
        matched, unmatched = counts[name, True], counts[name, False]
        totals.append(ExtractorTotals(name, expression, matched, unmatched, pages - matched - unmatched))
    return Rows(lambda: totals)
