"""A comparison of crawls in words and as tables, for every front end."""

from collections.abc import Iterable, Iterator, Sequence

from arpent.audits.models.changes import Blindness, Change, Comparison, Harm, PageChange
from arpent.audits.models.crawls import Crawl, CrawlState
from arpent.core.urls import origin_of
from arpent.tabular.export.json import to_json
from arpent.tabular.export.tables import Cell, Table
from arpent.ui.i18n import Translator, translator


def change_label(_: Translator, change: PageChange) -> str:
    """Names the worst that happened to the page."""
    losses: dict[Harm | None, str] = {
        Harm.BROKE: _("Now fails"),
        Harm.UNINDEXABLE: _("No longer indexable"),
        Harm.LOST_KEYWORD: _("Keyword lost from the title"),
    }
    kinds = {Change.ADDED: _("Added"), Change.REMOVED: _("Removed"), Change.CHANGED: _("Changed")}
    return losses.get(change.harm) or kinds[change.change]


def field_label(_: Translator, name: str) -> str:
    if name.startswith("extracted."):
        return name.removeprefix("extracted.")
    return {
        "status": _("HTTP status"),
        "failure": _("Failure"),
        "final_url": _("Final address"),
        "indexable": _("Indexable"),
        "in_sitemap": _("In the sitemap"),
        "title": _("Title"),
        "meta_description": _("Description"),
        "h1": "H1",
        "h1_count": _("Number of H1"),
        "lang": _("Language"),
        "canonical": _("Canonical"),
        "robots": _("Robots tag"),
        "word_count": _("Words"),
    }[name]


def not_compared(_: Translator, comparison: Comparison) -> Iterator[str]:
    """Gives a sentence for each thing that the comparison cannot tell."""
    causes = {
        Blindness.INTERRUPTED: _("did not run to its end"),
        Blindness.CUT: _("stopped at its limit of pages"),
        Blindness.FILTERED: _("covered only part of the site"),
        Blindness.SITEMAP_ONLY: _("read only what the sitemaps list"),
        Blindness.NOT_RENDERED: _("did not run scripts"),
        Blindness.BLOCKED: _("could not read the sitemap or the pages that lead further"),
    }
    if missed := comparison.missed_after:
        yield _.plural(
            "The later crawl {cause}: {count} page that it did not reach is not counted as removed.",
            "The later crawl {cause}: {count} pages that it did not reach are not counted as removed.",
            missed.pages,
            cause=causes[missed.why],
        )
    if missed := comparison.missed_before:
        yield _.plural(
            "The earlier crawl {cause}: {count} page that it did not reach is not counted as added.",
            "The earlier crawl {cause}: {count} pages that it did not reach are not counted as added.",
            missed.pages,
            cause=causes[missed.why],
        )
    if comparison.before.render != comparison.after.render:
        yield _("Only one of the two crawls ran scripts, so some differences may come from that alone.")
    if comparison.before.options.get("crawl_as") != comparison.after.options.get("crawl_as"):
        yield _("The two crawls posed as different visitors, so some differences may come from that alone.")


def click_spans(_: Translator, comparison: Comparison) -> str:
    """Says over which days the clicks before and after are summed. It is empty if the site has no stored day."""
    if comparison.click_spans is None:
        return ""
    before, after = (
        span and _("from {first} to {last}", first=_.date(str(span.first)), last=_.date(str(span.last)))
        for span in (comparison.click_spans.before, comparison.click_spans.after)
    )
    unknown = _("not known, since those days of Search Console are not stored")
    return _("Clicks before: {before}. Clicks after: {after}.", before=before or unknown, after=after or unknown)


def clicks_around(_: Translator, change: PageChange) -> str:
    """Gives the clicks before and after, such as `120 → 80`. It is empty if neither is known."""
    figures = change.clicks_before, change.clicks_after
    return " → ".join("?" if each is None else _.number(each) for each in figures) if figures != (None, None) else ""


_CRAWL = (
    *("id", "started_at", "finished_at", "pages", "truncated"),
    *("sitemap_only", "render", "check_external", "include", "exclude"),
)


def full_table(changes: Iterable[PageChange]) -> Table:
    columns = ["url", "change", "harm", "clicks", "keywords", "issues_new", "issues_fixed", "fields"]
    columns += ["clicks_before", "clicks_after", "clicks_days"]
    rows = (
        [each.url, each.change.value, each.harm and each.harm.value, each.clicks]
        + [", ".join(names) for names in (each.keywords, each.issues_new, each.issues_fixed)]
        + [" | ".join(differences(each)), each.clicks_before, each.clicks_after, each.clicks_days]
        for each in changes
    )
    return Table("Changes", columns, rows)


def workbook_tables(comparison: Comparison) -> Iterator[Table]:
    """Gives a table of the pages, then one of each field with its two values."""
    yield full_table(comparison)
    rows = ((each.url, name, d.before, d.after) for each in comparison for name, d in each.fields.items())
    yield Table("Fields", ["url", "field", "before", "after"], rows)


def screen_table(comparison: Comparison) -> Table:
    home = comparison.after.home or ""
    rows = (
        screen_row(each, each.url.removeprefix(origin_of(home)) if each.url.startswith(home) else each.url)
        for each in comparison
    )
    return Table("Changes", ["Page", "Change", "Clicks", "Details"], rows)


def screen_row(change: PageChange, page: str) -> list[Cell]:
    lists = {"new": change.issues_new, "fixed": change.issues_fixed, "keywords": change.keywords[:3]}
    details = [*differences(change), *(f"{name}: {', '.join(ids)}" for name, ids in lists.items() if ids)]
    if around := clicks_around(translator("en"), change):
        details.insert(0, f"clicks: {around}")
    return [page, change_label(translator("en"), change), change.clicks, "; ".join(details)]


def crawl_record(crawl: Crawl) -> dict[str, object]:
    return {name: getattr(crawl, name) for name in _CRAWL}


def crawls_table(crawls: Iterable[Crawl], columns: Sequence[str]) -> Table:
    return Table("Crawls", columns, ((each.id, each.started_at, each.pages, _extent(each)) for each in crawls))


def _extent(crawl: Crawl) -> str:
    marks = {
        "unfinished": crawl.state != CrawlState.DONE,
        "cut": crawl.truncated,
        "sitemap only": crawl.sitemap_only,
        f"including {' '.join(crawl.include)}": bool(crawl.include),
        f"excluding {' '.join(crawl.exclude)}": bool(crawl.exclude),
    }
    return (", ".join(mark for mark, holds in marks.items() if holds) or "whole") + ", rendered" * crawl.render


def differences(change: PageChange) -> Iterator[str]:
    return (f"{name}: {to_json(each.before)} > {to_json(each.after)}" for name, each in change.fields.items())
