"""A rule is one function of stored facts. It returns its evidence, or nothing."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from arpent.audits.context.link_graph import NAMED
from arpent.audits.context.site import SiteContext
from arpent.audits.models.issues import Evidence, Issue, Severity
from arpent.core.urls import url_key
from arpent.sites.facts import Facts

Check = Callable[[Facts, SiteContext], str | None]


class Scope(Enum):
    PAGE = auto()  # every page
    CONTENT = auto()  # HTML that answered 200 without a redirect
    LINKS = auto()  # every page, in a crawl that followed links
    INDEXABLE = auto()  # content with no `noindex`, and no canonical but itself
    LISTED = auto()  # a page in the sitemap
    ALTERNATES = auto()  # an indexable page or file that has hreflang
    KEYWORDS = auto()  # every page, on a site that has keywords


@dataclass(frozen=True, slots=True)
class Rule:
    issue: Issue
    scope: Scope
    check: Check


def rule(id: str, severity: Severity, scope: Scope, summary: str, advice: str) -> Callable[[Check], Rule]:
    return lambda check: Rule(Issue(id, severity, summary, advice), scope, check)


def listed(examples: Sequence[str], count: int = 0) -> str:
    """The first few, and how many more if `count` is known."""
    more = f" and {count - NAMED:,} more" if count > NAMED else " and more" * (len(examples) > NAMED)
    return ", ".join(examples[:NAMED]) + more


def about(objects: Iterable[str], evidence: str) -> str:
    """Evidence that stands for one finding for each of these objects."""
    return evidence and Evidence(evidence, map(url_key, objects))


def about_examples(examples: Sequence[str], evidence: str) -> str:
    """The same, unless the page has more of them than are stored: mending one would then bring another into view."""
    return about(examples, evidence) if len(examples) <= NAMED else Evidence(evidence, ())
