"""Rules about a page's versions for other languages and countries."""

from arpent.audits.context.page_index import IndexStatus
from arpent.audits.context.site import SiteContext
from arpent.audits.extractors.relations import alternates, relative_alternates, stray_alternates
from arpent.audits.models.crawls import SitemapState
from arpent.audits.models.issues import Severity
from arpent.audits.rules.language_tags import DEFAULT, code_fault, language_of
from arpent.audits.rules.rule import Need, PageScope, about, listed, rule
from arpent.core.messages import Message, Plural, sentences
from arpent.sites.facts import Facts


@rule(
    "hreflang-no-return",
    Severity.WARNING,
    PageScope.ALTERNATES,
    "An hreflang version does not link back",
    "Give every version the same list of versions. Google ignores a pair unless each of the two names the other.",
    needs=[Need.LOOKUPS, Need.WHOLE_SITEMAP, alternates],
)
def hreflang_no_return(page: Facts, site: SiteContext) -> str | None:
    if site.crawl.sitemap == SitemapState.PARTIAL and not site.crawl.knows_sitemap:
        return None  # the link back may be in the part that was not read
    silent = [
        url
        for url in dict.fromkeys(url for _, url in alternates.of(page))
        if site.index.status_of(url) in (IndexStatus.INDEXABLE, IndexStatus.FILE)
        and not site.names_as_alternate(url, page)
    ]
    return about(silent, Message("Not named by {urls}", urls=listed(silent))) if silent else None


@rule(
    "hreflang-invalid-code",
    Severity.WARNING,
    PageScope.ALTERNATES,
    "An hreflang code is invalid",
    "Write an ISO 639-1 language and, if needed, an ISO 3166-1 country: en, en-GB, zh-Hant, or x-default. Google reads "
    "neither a country alone nor a region such as EU or 419.",
    needs=[alternates],
)
def hreflang_invalid_code(page: Facts, site: SiteContext) -> str | None:
    faults = [(code, fault) for code, _ in alternates.of(page) if (fault := code_fault(code))]
    return about((code for code, _ in faults), listed([fault for _, fault in faults]))


@rule(
    "hreflang-not-indexable",
    Severity.WARNING,
    PageScope.ALTERNATES,
    "An hreflang version cannot be indexed",
    "Name each version by its canonical address, which answers 200 and may be indexed. Drop those that are gone.",
    needs=[Need.LOOKUPS, alternates],
)
def hreflang_not_indexable(page: Facts, site: SiteContext) -> str | None:
    faults = [
        (url, sentences(f"{url} ({code})", fault))
        for code, url in alternates.of(page)
        if (fault := site.index.fault(url))
        # x-default is meant for an address that sends each visitor to their language.
        and not (code.lower() == DEFAULT and site.index.status_of(url) is IndexStatus.REDIRECT)
    ]
    return about((url for url, _ in faults), listed([text for _, text in faults]))


@rule(
    "hreflang-conflict",
    Severity.WARNING,
    PageScope.ALTERNATES,
    "One hreflang code names two pages",
    "Name one page for each code. If tags, headers and the sitemap all give hreflang, keep only one of the three.",
    needs=[alternates],
)
def hreflang_conflict(page: Facts, site: SiteContext) -> str | None:
    first: dict[str, str] = {}
    for code, url in alternates.of(page):
        if first.setdefault(code.lower(), url) != url:
            return Message("{code} is both {url} and {url2}", code=code, url=first[code.lower()], url2=url)
    return None


@rule(
    "hreflang-outside-head",
    Severity.WARNING,
    PageScope.INDEXABLE,
    "hreflang is outside the head",
    "Move the tags to the top of <head>: Google ignores them anywhere else. If they seem to be there already, an "
    "element before them, such as <img> or <div>, ends the head early.",
    needs=[stray_alternates],
)
def hreflang_outside_head(page: Facts, site: SiteContext) -> str | None:
    count = stray_alternates.of(page)
    return Plural("{count} tag in the body|{count} tags in the body", count=count) if count else None


@rule(
    "hreflang-no-self",
    Severity.NOTICE,
    PageScope.ALTERNATES,
    "Its hreflang leaves the page itself out",
    "Add the page's own address and language to its list: Google asks each version to name itself too.",
    needs=[alternates],
)
def hreflang_no_self(page: Facts, site: SiteContext) -> str | None:
    versions = alternates.of(page)
    if any(url == page.url for _, url in versions):
        return None
    return Message("It names only {urls}", urls=listed([f"{url} ({code})" for code, url in versions]))


@rule(
    "hreflang-relative",
    Severity.WARNING,
    PageScope.ALTERNATES,
    "An hreflang address is not whole",
    "Write each address in full, starting with https://. Google asks for that, and accepts neither /page nor "
    "//host/page.",
    needs=[relative_alternates],
)
def hreflang_relative(page: Facts, site: SiteContext) -> str | None:
    return listed(relative_alternates.of(page))


@rule(
    "hreflang-language-mismatch",
    Severity.NOTICE,
    PageScope.ALTERNATES,
    "Its hreflang and its lang disagree",
    "Correct whichever names the wrong language. A wrong hreflang shows the page to the wrong searchers, and a wrong "
    "lang misleads screen readers.",
    needs=[alternates],
)
def hreflang_language_mismatch(page: Facts, site: SiteContext) -> str | None:
    own = [code for code, url in alternates.of(page) if url == page.url and code.lower() != DEFAULT]
    languages = {language_of(code) for code in own}
    declared = language_of(page.lang or "")
    if not own or None in languages or declared is None or declared in languages:
        return None
    return Message('hreflang="{code}", but lang="{lang}"', code=own[0], lang=page.lang)
