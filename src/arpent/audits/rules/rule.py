"""A rule is one function of stored facts. It returns its evidence, or nothing."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any
from unicodedata import east_asian_width

from arpent.audits.context.site import SiteContext
from arpent.audits.extractors.extractor import Extractor
from arpent.audits.models.issues import Evidence, Issue, Severity
from arpent.audits.models.site_facts import SiteFact
from arpent.core.messages import Message, joined
from arpent.core.references import ResourceKind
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
    SPEED = auto()
    RESOURCES = auto()  # they were asked for
    IMAGES = auto()  # each of the site's own gave an answer that proves it sound or broken; so with the next five
    STYLES = auto()
    SCRIPT_FILES = auto()
    FONTS = auto()
    MEDIA = auto()
    FRAMES = auto()


RESOURCE_NEEDS = {
    ResourceKind.IMAGE: Need.IMAGES,
    ResourceKind.STYLE: Need.STYLES,
    ResourceKind.SCRIPT: Need.SCRIPT_FILES,
    ResourceKind.FONT: Need.FONTS,
    ResourceKind.MEDIA: Need.MEDIA,
    ResourceKind.FRAME: Need.FRAMES,
}
_ONCE_KEPT = 6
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
    needs: Sequence[Need | SiteFact | Extractor[Any]] = (),
    version: int = 1,
    group: RuleCheck | None = None,
) -> Callable[[RuleCheck], Rule]:
    """Makes a function a rule. Any module of this folder may hold some.

    `needs` names each extractor whose fact it reads, and what else the crawl must have seen. Raise `version` whenever
    its findings or its evidence change: stored crawls are then judged again. `group` gives the text that a page at
    fault shares with others, such as its title: those that give the same one are one cause.
    """
    named = frozenset(
        each.name if isinstance(each, Extractor) else each for each in (*needs, *_NEEDS_OF_SCOPE.get(scope, ()))
    )
    html_only = any(isinstance(each, Extractor) and each.html_only for each in needs)
    return lambda check: Rule(Issue(id, severity, summary, advice), scope, check, version, named, html_only, group)


def listed(items: Sequence[str]) -> str:
    """Names them all: it is for a screen to shorten the list."""
    return joined(items)


def with_words(faults: Mapping[str, str]) -> str:
    """Lists addresses, each with its word on what is wrong with it."""
    return joined([joined([url, " (", word, ")"], "") if word else url for url, word in faults.items()])


def about(objects: Iterable[str], evidence: str) -> str:
    """Makes evidence stand for one finding for each of these objects: whole URLs, or other short names.

    By them, two crawls' findings are compared, and pages are grouped into causes. A mapping also says in a word what
    is wrong with each, as `{url: "404"}` does.
    """
    names = objects if isinstance(objects, Mapping) else dict.fromkeys(objects, "")
    return evidence and Evidence(evidence, map(url_key, names), names)


def about_stored(page: Facts, objects: Sequence[str], evidence: str) -> str:
    """Does the same with a stored list. An earlier version kept only the first few, which cannot be compared."""
    if len(objects) == _ONCE_KEPT and "body_bytes" not in page.values:
        return Evidence(Message("{list} and more", list=evidence), (), dict.fromkeys(objects, ""))
    return about(objects, evidence)


def shared_with(others: str | None) -> str | None:
    return Message("Shared with {pages}", pages=others) if others else None


def too_long(text: str | None, most: int) -> str | None:
    length = _width(text or "")
    return Message("{n} characters, over {most}", n=str(length), most=most) if length > most else None


def too_short(text: str | None, least: int) -> str | None:
    length = _width(text or "")
    return Message("{n} characters, under {least}", n=length, least=least) if 0 < length < least else None


def _width(text: str) -> int:
    """Counts a full-width character as two, since it takes the room of two in a search result."""
    return len(text) if text.isascii() else sum(1 + (east_asian_width(each) in ("W", "F")) for each in text)
