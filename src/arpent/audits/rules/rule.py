"""A rule is one function of stored facts. It returns its evidence, or nothing."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from arpent.audits.context.link_graph import NAMED
from arpent.audits.context.site import SiteContext
from arpent.audits.extractors.extractor import Extractor
from arpent.audits.models.issues import Evidence, Issue, Severity
from arpent.core.messages import Message, joined
from arpent.core.urls import url_key
from arpent.sites.facts import Facts

RuleCheck = Callable[[Facts, SiteContext], str | None]


class PageScope(Enum):
    """The pages that a rule is asked about."""

    PAGE = auto()  # every page
    CONTENT = auto()  # HTML that answered 200 without a redirect
    LINKS = auto()  # every page, in a crawl that followed links
    FOR_SEARCH = auto()  # content, unless its owner keeps it out of search on purpose
    INDEXABLE = auto()  # content with no `noindex`, and no canonical but itself
    LISTED = auto()  # a page in the sitemap
    ALTERNATES = auto()  # an indexable page or file that has hreflang
    KEYWORDS = auto()  # every page, on a site that has keywords


class Need(Enum):
    """What a crawl must have seen for a rule to be judged. Without it, the rule is not checked."""

    LINKS = auto()
    EVERY_LINK = auto()
    UNLISTED_PAGES = auto()  # those that no sitemap lists
    OTHER_PAGES = auto()  # the finding depends on which other pages the crawl saw
    INDEXABLE_PAGES = auto()
    LOOKUPS = auto()  # the canonicals and hreflang versions that nothing links to
    SITEMAP = auto()
    WHOLE_SITEMAP = auto()
    HOME = auto()
    ROBOTS_TXT = auto()
    EXTERNAL_LINKS = auto()
    SCRIPTS = auto()
    KEYWORDS = auto()


_NEEDS_OF_SCOPE = {
    PageScope.LINKS: [Need.LINKS],
    PageScope.INDEXABLE: [Need.INDEXABLE_PAGES],
    PageScope.LISTED: [Need.SITEMAP],
    PageScope.ALTERNATES: [Need.INDEXABLE_PAGES],
    PageScope.KEYWORDS: [Need.KEYWORDS],
}


@dataclass(frozen=True, slots=True)
class Rule:
    issue: Issue
    scope: PageScope
    check: RuleCheck
    version: int
    needs: frozenset[Need | str]  # a fact by its name
    html_only: bool  # one of its facts is read only from content
    group: RuleCheck | None = None


def rule(
    id: str,
    severity: Severity,
    scope: PageScope,
    summary: str,
    advice: str,
    *,
    needs: Sequence[Need | Extractor[Any]] = (),
    version: int = 1,
    group: RuleCheck | None = None,
) -> Callable[[RuleCheck], Rule]:
    """Makes a function a rule. Any module of this folder may hold some.

    `needs` names each extractor whose fact it reads, and what else the crawl must have seen. Raise `version` whenever
    its findings or its evidence change: stored crawls are then judged again. `group` gives the text that a page at
    fault shares with others, such as its title: those that give the same one are one cause.
    """
    named = frozenset(
        each if isinstance(each, Need) else each.name for each in (*needs, *_NEEDS_OF_SCOPE.get(scope, ()))
    )
    html_only = any(isinstance(each, Extractor) and each.html_only for each in needs)
    return lambda check: Rule(Issue(id, severity, summary, advice), scope, check, version, named, html_only, group)


def listed(examples: Sequence[str], count: int = 0) -> str:
    """Names the first few, and says how many more there are if `count` is known."""
    first = joined(examples[:NAMED])
    if count > NAMED:
        return Message("{list} and {count} more", list=first, count=count - NAMED)
    return Message("{list} and more", list=first) if len(examples) > NAMED else first


def about(objects: Iterable[str], evidence: str) -> str:
    """Makes evidence stand for one finding for each of these objects: whole URLs, or other short names.

    By them, two crawls' findings are compared, and pages are grouped into causes. A mapping also says in a word what
    is wrong with each, as `{url: "404"}` does.
    """
    names = objects if isinstance(objects, Mapping) else dict.fromkeys(objects, "")
    return evidence and Evidence(evidence, map(url_key, names), names)


def about_examples(examples: Sequence[str], evidence: str) -> str:
    """Does the same, unless the page has more of them than are stored: mending one would bring another into view."""
    return about(examples, evidence) if len(examples) <= NAMED else Evidence(evidence, (), dict.fromkeys(examples, ""))


def shared_with(others: str | None) -> str | None:
    return Message("Shared with {pages}", pages=others) if others else None


def too_long(text: str | None, most: int) -> str | None:
    length = len(text or "")
    return Message("{n} characters, over {most}", n=str(length), most=most) if length > most else None


def too_short(text: str | None, least: int) -> str | None:
    length = len(text or "")
    return Message("{n} characters, under {least}", n=length, least=least) if 0 < length < least else None
