"""Takes the findings of causes that a report leaves out from its pages, changes and folders."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from itertools import islice

from arpent.audits.folders import PageFigures, folder_tree
from arpent.audits.models.changes import Change, Comparison, PageChange
from arpent.audits.models.folders import Folder
from arpent.audits.models.issues import Severity
from arpent.audits.models.pages import Page
from arpent.audits.rules.registry import ISSUES
from arpent.core.urls import path_of, url_key


class LeftOut:
    def __init__(self, left_out: Mapping[str, Set[int]], shown: Mapping[str, Set[int]]) -> None:
        """Takes, by rule, the keys of the pages of the causes that are left out, and of that rule's other causes."""
        self._touched = left_out
        self._hidden = {rule: keys - shown.get(rule, set()) for rule, keys in left_out.items()}
        self._taken: list[PageFigures] = []

    def from_pages(self, pages: Iterable[Page]) -> Iterator[Page]:
        """A finding that is also in a cause that is shown stays, without its evidence, which may tell of both."""
        for page in pages:
            if page.seen and (touched := _among(self._touched, page.url, page.issues)):
                hidden = _among(self._hidden, page.url, page.issues)
                errors = sum(ISSUES[id].severity is Severity.ERROR for id in hidden)
                self._taken.append((path_of(page.url), False, len(hidden), errors, None))
                evidence = {id: "" if id in touched else text for id, text in page.evidence.items() if id not in hidden}
                page = replace(page, issues=tuple(evidence), evidence=evidence)
            yield page

    def from_folders(self, folders: Sequence[Folder]) -> list[Folder]:
        """Call it once `from_pages` has been given every page."""
        taken = {each.path: each for each in folder_tree((f"{each.path}page" for each in folders), self._taken)}
        return [
            replace(each, issues=each.issues - taken[each.path].issues, errors=each.errors - taken[each.path].errors)
            for each in folders
        ]

    def from_comparison(self, comparison: Comparison) -> Comparison:
        if not self._hidden.keys() & comparison.issues_new.keys():
            return comparison
        counts, new = dict.fromkeys(Change, 0), Counter[str]()
        for change in self._from_changes(comparison):
            counts[change.change] += 1
            new.update(change.issues_new)

        def read(start: int, stop: int | None) -> Iterator[PageChange]:
            return islice(self._from_changes(comparison), start, stop)

        return replace(comparison, counts=counts, issues_new=dict(new), read=read)

    def _from_changes(self, changes: Iterable[PageChange]) -> Iterator[PageChange]:
        for change in changes:
            hidden = _among(self._hidden, change.url, change.issues_new)
            new = tuple(id for id in change.issues_new if id not in hidden)
            if new or change.fields or change.issues_fixed or change.change is not Change.CHANGED:
                yield replace(change, issues_new=new)


def _among(keys: Mapping[str, Set[int]], url: str, rules: Iterable[str]) -> list[str]:
    return [id for id in rules if id in keys and url_key(url) in keys[id]]
