"""Rules about what keeps a page out of a search engine's index."""

import re
from difflib import get_close_matches
from functools import lru_cache

from arpent.audits.context.site import SiteContext
from arpent.audits.models.issues import Severity
from arpent.audits.rules.rule import Need, PageScope, rule
from arpent.core.messages import Message, joined
from arpent.sites.facts import Facts

_LIMITING = ("noindex", "nofollow", "nosnippet", "noimageindex")
_OTHER_WORDS = ("index", "follow", "snippet", "imageindex", "max-snippet", "dofollow")  # near to those, and no slip
_SPLIT = re.compile(r"\bno[ _](?=index|follow|snippet)")
_NO_SNIPPET = re.compile(r"(?<![\w-])(?:nosnippet|max-snippet\s*:\s*0)(?![\w-])")


@rule(
    "site-not-indexable",
    Severity.ERROR,
    PageScope.PAGE,
    "The site cannot be indexed",
    "Unless the site is meant to stay out of search results, fix this before anything else. Look for a noindex, a "
    "canonical or a robots.txt rule that was left over from a staging site.",
    needs=[Need.HOME],
)
def site_not_indexable(page: Facts, site: SiteContext) -> str | None:
    return site.indexability.fault(site.index) if page.url == site.crawl.home else None


@rule(
    "googlebot-blocked",
    Severity.WARNING,
    PageScope.PAGE,
    "robots.txt keeps Google out",
    "If the page should rank, allow it in robots.txt, in the group for Googlebot or else in the one for all agents. "
    "Google cannot read the page, so it shows it with no description, or not at all.",
    needs=[Need.ROBOTS_TXT],
)
def googlebot_blocked(page: Facts, site: SiteContext) -> str | None:
    return Message("robots.txt forbids it to Googlebot") if page.notes.googlebot_blocked else None


@rule(
    "noindex",
    Severity.WARNING,
    PageScope.CONTENT,
    "The page asks not to be indexed",
    "If the page should rank, remove noindex from its robots meta tag or its X-Robots-Tag header. If not, keep it "
    "out of the sitemap.",
)
def noindex(page: Facts, site: SiteContext) -> str | None:
    return page.noindex()


@rule(
    "canonical-mismatch",
    Severity.WARNING,
    PageScope.CONTENT,
    "Its canonical names another page",
    "Search engines will usually show the other address in its place. That is right for a copy; any other page, "
    "page 2 of a list included, should name its own address, with the same scheme, host and final slash.",
)
def canonical_mismatch(page: Facts, site: SiteContext) -> str | None:
    return None if page.canonical in (None, page.final_url) else Message("The canonical is {url}", url=page.canonical)


@rule(
    "meta-nofollow",
    Severity.WARNING,
    PageScope.FOR_SEARCH,
    "None of its links may be followed",
    "Remove nofollow from the robots meta tag or the X-Robots-Tag header, and mark only the links that you distrust. "
    "As it is, the page leads search engines to no other.",
)
def meta_nofollow(page: Facts, site: SiteContext) -> str | None:
    return None if page.noindex() else page.nofollow()


@rule(
    "robots-directive-conflict",
    Severity.WARNING,
    PageScope.CONTENT,
    "It says both index and noindex",
    "Keep the one that you mean. Google obeys the stricter, so the page stays out of its results. A plugin or a "
    "server's setting often adds the second.",
)
def robots_directive_conflict(page: Facts, site: SiteContext) -> str | None:
    if "index" not in _words(page.robots or "") or not (noindex := page._replace(googlebot=None).noindex()):
        return None
    return joined(dict.fromkeys([f'<meta name="robots" content="{page.robots}">', noindex]))


@rule(
    "robots-directive-misspelt",
    Severity.WARNING,
    PageScope.CONTENT,
    "A robots directive is misspelt",
    "Correct the word. Search engines pass over one that they do not know, so the page does not get what it asks for.",
)
def robots_directive_misspelt(page: Facts, site: SiteContext) -> str | None:
    return _misspelt(" ".join(filter(None, (page.robots, page.googlebot, page.x_robots_tag))))


@rule(
    "snippet-forbidden",
    Severity.NOTICE,
    PageScope.INDEXABLE,
    "It forbids a text under its result",
    "Remove nosnippet or max-snippet:0, unless the page's text must not be quoted. To hide only a passage, mark it "
    "with data-nosnippet.",
)
def snippet_forbidden(page: Facts, site: SiteContext) -> str | None:
    return next((where for where, said in page.directives() if _NO_SNIPPET.search(said)), None)


@lru_cache(maxsize=256)
def _words(directives: str) -> list[str]:
    return re.findall(r"[a-z][a-z-]*", _SPLIT.sub("no-", directives.lower()))


@lru_cache(maxsize=256)
def _misspelt(directives: str) -> str | None:
    for word in _words(directives):
        if word not in _LIMITING + _OTHER_WORDS and (close := get_close_matches(word, _LIMITING, n=1, cutoff=0.85)):
            return Message("{name} (perhaps {other})", name=word, other=close[0])
    return None
