"""Rules about a page's own text."""

from arpent.audits.context.side_pages import is_side_page
from arpent.audits.context.site import SiteContext
from arpent.audits.extractors.prose import filler_text, garbled_text, program_error
from arpent.audits.extractors.text import awaits_scripts, has_exhibit, is_shell, opening
from arpent.audits.models.issues import Severity
from arpent.audits.rules.rule import Need, PageScope, rule, shared_with
from arpent.core.messages import Message, Plural
from arpent.html.soft_404 import says_not_found
from arpent.sites.facts import Facts


@rule(
    "soft-404",
    Severity.ERROR,
    PageScope.CONTENT,
    "It says not found, but answers 200",
    "Answer 404 or 410 for a page that does not exist, or redirect to its replacement. Search engines leave such a "
    "page out, yet keep spending requests on it.",
    needs=[opening],
)
def soft_404(page: Facts, site: SiteContext) -> str | None:
    if page.noindex() or not _says_not_found(page):
        return None
    return Message("It reads: {quote}", quote=opening.of(page)[:120])


@rule(
    "content-duplicate",
    Severity.WARNING,
    PageScope.INDEXABLE,
    "Same text as another page",
    "Choose one address, and redirect the others to it or name it as their canonical. Copies bring no penalty, but "
    "search engines show only one, and may not choose yours.",
    needs=[Need.OTHER_PAGES, opening],
    group=lambda page, site: site.duplicates.first_copy(page),
)
def content_duplicate(page: Facts, site: SiteContext) -> str | None:
    others = site.duplicates.sharing(page, "text")
    return shared_with(others) if others and not _says_not_found(page) else None


@rule(
    "content-near-duplicate",
    Severity.NOTICE,
    PageScope.INDEXABLE,
    "Nearly the same text as another page",
    "Merge the pages, name one as the canonical, or write what sets each apart. Search engines may group them and "
    "show only one.",
    needs=[Need.OTHER_PAGES, opening],
    group=lambda page, site: site.duplicates.first_near_copy(page),
)
def content_near_duplicate(page: Facts, site: SiteContext) -> str | None:
    near = site.duplicates.near(page)
    if near is None or site.duplicates.sharing(page, "text") or _says_not_found(page):
        return None
    return Message("About {count}% the same as {url}", count=min(near[0], 99), url=near[1])


@rule(
    "content-thin",
    Severity.NOTICE,
    PageScope.INDEXABLE,
    "Almost no text",
    "No length is needed to rank, but a page this empty may be taken for an error. Complete it, merge it into another, "
    "or give it noindex. If a script writes its text, audit again with scripts run.",
    needs=[opening, has_exhibit, is_shell],
)
def content_thin(page: Facts, site: SiteContext) -> str | None:
    words, least = page.own_words, site.thresholds.words_min
    if words is None or words >= least or has_exhibit.of(page) or _says_not_found(page):
        return None
    if awaits_scripts(page) or is_side_page(page):
        return None
    count = Plural("{count} word|{count} words", count=words)
    return Message("{words} outside the menus, under {least}", words=count, least=least)


@rule(
    "placeholder-text",
    Severity.WARNING,
    PageScope.FOR_SEARCH,
    "Filler text was left in",
    "Replace it with real text, or give the page noindex until it is ready. Search engines may quote it in a result.",
    needs=[filler_text],
)
def placeholder_text(page: Facts, site: SiteContext) -> str | None:
    return _reading(filler_text.of(page))


@rule(
    "text-garbled",
    Severity.WARNING,
    PageScope.FOR_SEARCH,
    "Some letters are garbled",
    "Save the text as UTF-8, and declare that encoding in the page and in its Content-Type header. A garbled word "
    "matches no search.",
    needs=[garbled_text],
)
def text_garbled(page: Facts, site: SiteContext) -> str | None:
    return _reading(garbled_text.of(page))


@rule(
    "program-error-shown",
    Severity.WARNING,
    PageScope.CONTENT,
    "The page shows a PHP error",
    "Mend the cause, and turn off display_errors on the live site. The message gives away the server's paths, and may "
    "be quoted in a search result.",
    needs=[program_error],
)
def program_error_shown(page: Facts, site: SiteContext) -> str | None:
    return _reading(program_error.of(page))


def _says_not_found(page: Facts) -> bool:
    text = opening.of(page)
    return bool(text) and says_not_found(page.title or "", f"{page.h1 or ''}\n{text.removeprefix(page.h1 or '')}")


def _reading(quote: str) -> str:
    return quote and Message("It reads: {quote}", quote=quote)
