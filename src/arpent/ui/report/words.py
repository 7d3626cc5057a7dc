"""The report's labels, and its sentences about what could not be seen."""

from collections.abc import Iterator, Mapping, Sequence

from arpent.audits.models.crawls import Crawl, CrawlState, LinkCoverage, SitemapState
from arpent.audits.models.issues import Issue, Severity, by_reason
from arpent.audits.models.reports import Outcome, Report
from arpent.core.responses import Failure
from arpent.keywords.models.keywords import MappedKeyword, Source
from arpent.keywords.models.results import GapSubject
from arpent.ui.crawlers import were_read
from arpent.ui.i18n import Translator

Share = tuple[str, str, int]  # a style, a label and a count


def severity(_: Translator, level: Severity) -> str:
    return {Severity.ERROR: _("Error"), Severity.WARNING: _("Warning"), Severity.NOTICE: _("Notice")}[level]


def source(_: Translator, origin: Source) -> str:
    return {
        Source.MANUAL: _("Chosen by hand"),
        Source.GSC: _("Search results"),
        Source.CONTENT: _("Content plan"),
        Source.TEXT: _("Page text"),
    }[origin]


def failure(_: Translator, kind: str) -> str:
    return _.message(Failure(kind).words)


def known_figures(_: Translator, keywords: Sequence[MappedKeyword | GapSubject], *names: str) -> list[tuple[str, str]]:
    """Gives the columns that hold a figure, with their headings."""
    labels = {"clicks": _("Clicks"), "position": _("Position"), "impressions": _("Impressions"), "volume": _("Volume")}
    return [(name, labels[name]) for name in names if any(getattr(each, name) is not None for each in keywords)]


def health(_: Translator, report: Report) -> list[Share]:
    counts = report.overview.by_worst_issue
    return [
        ("good", _("No issue"), counts[None]),
        ("notice", _("Notices only"), counts[Severity.NOTICE]),
        ("warning", _("At worst a warning"), counts[Severity.WARNING]),
        ("error", _("At least one error"), counts[Severity.ERROR]),
    ]


def outcomes(_: Translator, report: Report) -> list[Share]:
    counts = report.overview.outcomes
    return [
        ("good", _("Can be indexed"), counts[Outcome.INDEXABLE]),
        ("plain", _("Noindex, copies and files"), counts[Outcome.OTHER]),
        ("notice", _("Redirects"), counts[Outcome.REDIRECT]),
        ("warning", _("Forbidden by robots.txt"), counts[Outcome.BLOCKED]),
        ("error", _("Failing or missing"), counts[Outcome.ERROR]),
    ]


def is_partial(report: Report) -> bool:
    crawl, overview = report.crawl, report.overview
    unread = overview.refused + overview.unanswered + overview.forbidden
    is_limited = crawl.state != CrawlState.DONE or crawl.truncated or crawl.filtered
    return is_limited or crawl.carried > 0 or unread * 2 > overview.pages


def crawl_limits(_: Translator, crawl: Crawl, *, is_running: bool) -> Iterator[str]:
    """Says why the figures may not be those of the whole site."""
    if crawl.state != CrawlState.DONE and not is_running:
        yield _("The last crawl did not run to its end. Pages that it did not reach are missing, or date from before.")
    if crawl.truncated:
        yield _("The crawl stopped at its limit of {count} pages, and the site has more.", count=crawl.max_pages)
    if crawl.include:
        yield _("The last crawl covered only: {patterns}", patterns=", ".join(crawl.include))
    if crawl.exclude:
        yield _("The last crawl left out: {patterns}", patterns=", ".join(crawl.exclude))
    if crawl.link_coverage is LinkCoverage.NONE:
        yield _("Only the pages that the sitemaps list were read, so links were not checked.")
    if crawl.carried:
        yield _.plural(
            "{count} page that the last crawl did not reach is shown as it was last known.",
            "{count} pages that the last crawl did not reach are shown as they were last known.",
            crawl.carried,
        )


def not_checked(_: Translator, reasons: Mapping[str, str], rules: Mapping[str, Issue]) -> Iterator[tuple[str, str]]:
    """Gives each reason, with the names of the rules that it kept from being judged."""
    for reason, ids in by_reason(reasons).items():
        yield reason, " · ".join(_(rules[id].summary) for id in ids)


def unseen(_: Translator, report: Report) -> Iterator[str]:
    crawl, overview = report.crawl, report.overview
    yield from crawl_limits(_, crawl, is_running=False)
    if crawl.sitemap == SitemapState.NONE:
        yield _("No sitemap was found, so a page that nothing links to could not be seen.")
    if crawl.sitemap == SitemapState.PARTIAL:
        yield _("A sitemap could not be read, so a page that only it lists could not be seen.")
    counts = {
        _("Pages that robots.txt forbids, and that were not read"): overview.forbidden,
        _("Pages that refused the crawler, and may work for visitors"): overview.refused,
        _("Pages that gave no answer"): overview.unanswered,
        _("Pages that were read only in part"): overview.partly_read,
        _("Pages of earlier crawls that were not found again, and are left out"): overview.not_seen,
        _("Findings that were set aside on purpose"): overview.ignored,
    }
    yield from (_("{label}: {count}.", label=label, count=count) for label, count in counts.items() if count)
    if not were_read(report.crawlers):
        yield _("It is not known which crawlers robots.txt lets in, since the last crawl has no reading of it.")
    if not crawl.render:
        yield _("Pages were read as the server sends them. Text and links that scripts add were not seen.")
    if not overview.clicks:
        yield _("No search clicks were imported, so issues are in order of severity alone.")
    if report.speeds:
        yield _("Links from other sites and what search engines have really indexed were not measured.")
        return
    yield _("Loading speed, links from other sites and what search engines have really indexed were not measured.")
