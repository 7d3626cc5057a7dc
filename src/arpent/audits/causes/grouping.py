"""Groups each rule's findings: by what is at fault, then by template or folder, and then what is left."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import blake2b
from heapq import nsmallest
from itertools import compress, count, islice, takewhile
from operator import and_
from typing import NamedTuple

from arpent.audits.causes import wording
from arpent.audits.causes.findings import Findings, RuleFindings, Subject
from arpent.audits.causes.sections import Part, Population, Section, Sections
from arpent.audits.context.intent import Purpose
from arpent.audits.context.site import SiteContext
from arpent.audits.extractors.structure import structure
from arpent.audits.models.causes import EXAMPLES, Cause, CauseKind
from arpent.audits.models.issues import Severity
from arpent.audits.rules.registry import RULES
from arpent.audits.rules.rule import Need, PageScope, Rule
from arpent.core.paging import CHUNK, chunks
from arpent.core.urls import origin_of, path_of
from arpent.html.templates import TemplateLearner, Templates
from arpent.sites.facts import Facts

# These say no more than that a page is kept out of search or in the background.
_MAY_BE_MEANT = frozenset(
    (
        *("noindex", "canonical-mismatch", "robots-blocked", "googlebot-blocked", "meta-nofollow", "nofollow-only"),
        *("not-in-sitemap", "page-deep", "redirect", "redirect-temporary"),
    )
)
# The most subjects of one rule that each get a cause: all of them, or else those that several pages have.
_FEW = {Severity.ERROR: 25, Severity.WARNING: 25, Severity.NOTICE: 3}
_MANY = {Severity.ERROR: 200, Severity.WARNING: 100, Severity.NOTICE: 10}
_SIGNATURES = 20_000


class FoundCause(NamedTuple):
    cause: Cause
    ranks: Iterable[int]


class CauseFinder:
    """Finds a crawl's templates and causes. Note every page in order, then learn the templates, and then find."""

    def __init__(self, site: SiteContext) -> None:
        self._site, self._findings, self._learner = site, Findings(site), TemplateLearner()
        self._origin = origin_of(site.crawl.home) if site.crawl.home else ""
        self._purposes, self._has_content = bytearray(), bytearray()
        self._signatures: dict[str, int] = {"": 0}
        self._signature_of = array("i")
        self._rules = {rule.issue.id: rule for rule in RULES}
        self._templates = Templates()
        self._has_clicks = any(site.intent.clicks)

    def note(self, page: Facts, found: Mapping[str, str]) -> Mapping[str, str]:
        """Takes a page's evidence by rule, and passes it on."""
        rank, known = len(self._purposes), page.known
        self._purposes.append(self._site.intent.purpose(known))
        self._has_content.append(known.has_content)
        signed = "" if structure.name in self._site.stored.lacking(page) else structure.of(page)
        self._learner.note(page.url, signed)
        if len(self._signatures) < _SIGNATURES:
            self._signatures.setdefault(signed, len(self._signatures))
        self._signature_of.append(self._signatures.get(signed, 0))
        for id, evidence in found.items():
            self._findings.add(self._rules[id], rank, page, evidence)
        return found

    def learn_templates(self, earlier: Templates) -> Templates:
        self._templates = self._learner.learn(earlier)
        return self._templates

    def urls_for_search(self) -> Iterator[str]:
        """Gives the pages that are not kept out on purpose."""
        return compress(self._site.index.urls, self._not_kept_out())

    def find(self) -> Iterator[FoundCause]:
        """Gives the causes in the order of the rules. Every finding is in one."""
        names = [self._templates.name_of(signed) for signed in self._signatures]
        sections = Sections(self._urls, map(names.__getitem__, self._signature_of))
        for_search = self._not_kept_out()
        every_page, pages = Population(sections, b"\1" * len(for_search)), Population(sections, for_search)
        content = Population(sections, bytes(map(and_, for_search, self._has_content)))
        for found in filter(None, map(self._findings.by_rule.get, self._rules)):
            if Need.SPEED in found.rule.needs:
                yield from self._of_templates(found, names)
                continue
            rule, subjects = found.rule, _own_causes(found)
            yield from (self._of_subject(rule, subject) for subject in subjects)
            ranks = self._left_over(found, subjects)
            if rule.issue.id in _MAY_BE_MEANT:
                parts = sections.split(array("i", filter(self._purposes.__getitem__, ranks)), every_page)
                yield from (self._of_part(rule, part, intended=True) for part in parts)
                ranks = array("i", (rank for rank in ranks if not self._purposes[rank]))
            parts = sections.split(ranks, content if all(map(self._has_content.__getitem__, ranks)) else pages)
            yield from (self._of_part(rule, part) for part in parts)

    def _urls(self) -> Iterator[str]:
        """Gives those of the crawl's pages, and not of the addresses that were only looked up."""
        return islice(self._site.index.urls, len(self._purposes))

    def _not_kept_out(self) -> bytes:
        return bytes(map(Purpose.KEPT_OUT.__ne__, self._purposes))

    def _left_over(self, found: RuleFindings, subjects: Sequence[Subject]) -> Sequence[int]:
        """Gives the pages that have a finding about none of these subjects."""
        named, flags = set(map(id, subjects)), bytearray(len(self._purposes))
        for pages in (found.plain, *(each.pages for each in found.subjects.values() if id(each) not in named)):
            for rank in pages:
                flags[rank] = 1
        return array("i", compress(count(), flags))

    def _of_templates(self, found: RuleFindings, names: Sequence[str | None]) -> Iterator[FoundCause]:
        """Gives a cause for each template, since a page whose speed was measured stands for those built like it."""
        sizes = Counter(map(names.__getitem__, compress(self._signature_of, self._has_content)))
        by_template: dict[str | None, list[int]] = {}
        for rank in self._left_over(found, ()):
            by_template.setdefault(names[self._signature_of[rank]], []).append(rank)
        for name, ranks in by_template.items():
            page = wording.shown(self._site.index.urls[ranks[0]], self._origin)
            summary = wording.of_measured(found.rule.issue, page, sizes[name] if name else 1)
            part = Part(Section(CauseKind.TEMPLATE, name) if name else Section(CauseKind.REST), ranks)
            yield self._cause(found.rule, part, summary, name or self._pattern(ranks), False, f"template {name}")

    def _of_subject(self, rule: Rule, subject: Subject) -> FoundCause:
        ranks, name = array("i", subject.pages), wording.shown(subject.name, self._origin)
        if rule.group:
            # The first page of a series shares its title with the later ones.
            intended = len(ranks) > 1 and self._seems_meant(rule, ranks, but=1)
            is_page = subject.name.startswith(("http://", "https://"))
            summary, kind = wording.of_group(rule.issue, name, is_page=is_page), CauseKind.GROUP
            where = self._pattern(ranks)
        else:
            place, intended = subject.place, self._seems_meant(rule, ranks)
            summary, kind = wording.of_object(rule.issue, name, subject.detail, place), CauseKind.OBJECT
            where = place or self._pattern(ranks)
        return self._cause(rule, Part(Section(kind, subject.name), ranks), summary, where, intended, subject.name)

    def _of_part(self, rule: Rule, part: Part, *, intended: bool = False) -> FoundCause:
        kind, name = part.section
        example = next((each.example for each in self._templates.all if each.name == name), name)
        label = wording.shown(example if kind is CauseKind.TEMPLATE else self._origin + name, self._origin)
        summary = wording.of_part(rule.issue, part, name if kind is CauseKind.PARAMETER else label)
        patterns = {CauseKind.FOLDER: f"{name}*", CauseKind.PARAMETER: f"*?{name}=*", CauseKind.TEMPLATE: name}
        # What is left of a rule keeps its id when it comes to be on most pages.
        identity = f"{intended} {kind if name else ''} {name}"
        intended = intended or self._seems_meant(rule, part.ranks)
        return self._cause(rule, part, summary, patterns.get(kind) or self._pattern(part.ranks), intended, identity)

    def _cause(self, rule: Rule, part: Part, summary: str, where: str, intended: bool, identity: str) -> FoundCause:
        clicks, urls, purposes = self._site.intent.clicks, self._site.index.urls, self._purposes
        first = nsmallest(EXAMPLES, part.ranks, key=lambda rank: (-clicks[rank], purposes[rank]))
        has_others = not purposes[first[0]]
        cause = Cause(
            id=blake2b(f"{rule.issue.id} {identity}".encode(errors="replace"), digest_size=5).hexdigest(),
            issue=rule.issue.id,
            severity=rule.issue.severity,
            summary=summary,
            pages=len(part.ranks),
            where=where,
            examples=tuple(urls[rank] for rank in first if not (has_others and purposes[rank] == Purpose.KEPT_OUT)),
            clicks=sum(map(clicks.__getitem__, part.ranks)) if self._has_clicks else None,
            intended=intended,
            kind=part.section.kind,
            subject=part.section.name,
        )
        return FoundCause(cause, part.ranks)

    def _seems_meant(self, rule: Rule, ranks: Sequence[int], but: int = 0) -> bool:
        """Tells whether it is mere advice, for pages that are not meant to be found. A fault there is still a fault."""
        severity = rule.issue.severity
        is_advice = rule.scope is PageScope.FOR_SEARCH or rule.group is not None or rule.issue.id in _MAY_BE_MEANT
        if severity is Severity.ERROR or not (is_advice or severity is Severity.NOTICE):
            return False
        return bytes(map(self._purposes.__getitem__, ranks)).count(Purpose.SEARCH) <= but

    def _pattern(self, ranks: Sequence[int]) -> str:
        """Gives the narrowest pattern of a folder that holds the pages, or the address of the only one."""
        urls = self._site.index.urls
        if len(ranks) == 1:
            return urls[ranks[0]].removeprefix(origin_of(urls[ranks[0]]))
        bounds = [(min(chunk), max(chunk)) for chunk in chunks(map(urls.__getitem__, ranks), CHUNK)]
        ends = min(first for first, _ in bounds), max(last for _, last in bounds)
        if origin_of(ends[0]) != origin_of(ends[1]):
            return "/*"
        pairs = zip(*(path_of(url).split("/")[:-1] for url in ends), strict=False)
        return "".join(f"{name}/" for name, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)) + "*"


def _own_causes(found: RuleFindings) -> list[Subject]:
    """Picks the subjects that each get a cause. Thousands of them would be rows again, and not causes."""
    severity = found.rule.issue.severity
    subjects = sorted(found.subjects.values(), key=lambda each: (-each.pages.count, each.name))
    if len(subjects) <= _FEW[severity]:
        return subjects
    shared = [each for each in subjects if each.pages.count > 1]
    if len(shared) <= _MANY[severity] or severity is not Severity.NOTICE:
        return shared[: _MANY[severity]]
    widespread = [each for each in shared if 10 * each.pages.count >= found.pages]
    return widespread if len(widespread) <= _MANY[severity] else []
