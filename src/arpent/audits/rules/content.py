"""Rules about a page's own text."""

from arpent.audits.context.site import SiteContext
from arpent.audits.models.issues import Severity
from arpent.audits.rules.rule import Scope, rule
from arpent.audits.rules.side_pages import is_side_page
from arpent.core.text import counted
from arpent.html.soft_404 import says_not_found
from arpent.sites.facts import Facts


@rule(
    "soft-404",
    Severity.ERROR,
    Scope.CONTENT,
    "It says not found, but answers 200",
    "Answer 404 or 410 for a page that does not exist, or redirect to its replacement. Search engines leave such a "
    "page out, yet keep spending requests on it.",
)
def soft_404(page: Facts, site: SiteContext) -> str | None:
    return f"It reads: {page.extras.opening[:120]}" if _says_not_found(page) and not page.noindex() else None


@rule(
    "content-duplicate",
    Severity.WARNING,
    Scope.INDEXABLE,
    "Same text as another page",
    "Choose one address, and redirect the others to it or name it as their canonical. Copies bring no penalty, but "
    "search engines show only one, and may not choose yours.",
)
def content_duplicate(page: Facts, site: SiteContext) -> str | None:
    others = site.copies.sharing(page, "text")
    return f"Shared with {others}" if others and not _says_not_found(page) else None


@rule(
    "content-near-duplicate",
    Severity.NOTICE,
    Scope.INDEXABLE,
    "Nearly the same text as another page",
    "Merge the pages, name one as the canonical, or write what sets each apart. Search engines may group them and "
    "show only one.",
)
def content_near_duplicate(page: Facts, site: SiteContext) -> str | None:
    near = site.copies.near(page)
    if near is None or site.copies.sharing(page, "text") or _says_not_found(page):
        return None
    return f"About {min(near[0], 99)}% the same as {near[1]}"


@rule(
    "content-thin",
    Severity.NOTICE,
    Scope.INDEXABLE,
    "Almost no text",
    "No length is needed to rank, but a page this empty may be taken for an error. Complete it, merge it into another, "
    "or give it noindex. If a script writes its text, audit again with scripts run.",
)
def content_thin(page: Facts, site: SiteContext) -> str | None:
    words, least = page.own_words, site.thresholds.words_min
    if words is None or words >= least or page.extras.has_exhibit or _says_not_found(page):
        return None
    if page.awaits_scripts or is_side_page(page):
        return None
    return f"{counted(words, 'word')} outside the menus, under {least}"


def _says_not_found(page: Facts) -> bool:
    opening = page.extras.opening
    return bool(opening) and says_not_found(page.title or "", f"{page.h1 or ''}\n{opening.removeprefix(page.h1 or '')}")
