"""Changes and crawls as tables."""

from collections.abc import Iterable, Iterator, Sequence

from arpent.audits.models.changes import Comparison, PageChange
from arpent.audits.models.crawls import Crawl, CrawlState
from arpent.core.urls import origin_of
from arpent.tabular.export.json import to_json
from arpent.tabular.export.tables import Cell, Table
from arpent.ui.change_words import change_label
from arpent.ui.i18n import translator

_CRAWL = (
    *("id", "started_at", "finished_at", "pages", "truncated"),
    *("sitemap_only", "render", "check_external", "include", "exclude"),
)


def full_table(changes: Iterable[PageChange]) -> Table:
    columns = ["url", "change", "harm", "clicks", "keywords", "issues_new", "issues_fixed", "fields"]
    rows = (
        [each.url, each.change.value, each.harm and each.harm.value, each.clicks]
        + [", ".join(names) for names in (each.keywords, each.issues_new, each.issues_fixed)]
        + [" | ".join(_differences(each))]
        for each in changes
    )
    return Table("Changes", columns, rows)


def workbook_tables(comparison: Comparison) -> Iterator[Table]:
    """Each page; then each field with its two values."""
    yield full_table(comparison)
    rows = ((each.url, name, d.before, d.after) for each in comparison for name, d in each.fields.items())
    yield Table("Fields", ["url", "field", "before", "after"], rows)


def screen_table(comparison: Comparison) -> Table:
    def rows() -> Iterator[Sequence[Cell]]:
        english, home = translator("en"), comparison.after.home or ""
        for each in comparison:
            lists = {"new": each.issues_new, "fixed": each.issues_fixed, "keywords": each.keywords[:3]}
            details = [*_differences(each), *(f"{name}: {', '.join(ids)}" for name, ids in lists.items() if ids)]
            page = each.url.removeprefix(origin_of(home)) if each.url.startswith(home) else each.url
            yield [page, change_label(english, each), each.clicks, "; ".join(details)]

    return Table("Changes", ["Page", "Change", "Clicks", "Details"], rows())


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


def _differences(change: PageChange) -> Iterator[str]:
    return (f"{name}: {to_json(each.before)} > {to_json(each.after)}" for name, each in change.fields.items())
