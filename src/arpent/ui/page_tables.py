"""A site's pages as tables: for the screen, for CSV, and for a client's workbook."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from arpent.audits.actions.rules import fact_labels
from arpent.audits.models.issues import Issue
from arpent.audits.models.pages import Page
from arpent.core.urls import origin_of
from arpent.tabular.export.tables import Cell, Table, as_cell

_COLUMNS: dict[str, Callable[[Page], Cell]] = {
    "url": lambda page: page.url,
    "status": lambda page: page.status,
    "issues": lambda page: ", ".join(page.issues),
    "indexable": lambda page: page.indexable,
    "title": lambda page: page.title,
    "title_length": lambda page: len(page.title or ""),
    "meta_description": lambda page: page.meta_description,
    "meta_description_length": lambda page: len(page.meta_description or ""),
    "h1": lambda page: page.h1,
    "h1_count": lambda page: page.h1_count,
    "word_count": lambda page: page.word_count,
    "keyword_count": lambda page: page.keyword_count,
    "clicks": lambda page: page.clicks,
    "lang": lambda page: page.lang,
    "canonical": lambda page: page.canonical,
    "robots": lambda page: page.robots,
    "in_sitemap": lambda page: page.in_sitemap,
    "final_url": lambda page: page.final_url,
    "redirects": lambda page: " > ".join(f"{hop.url} ({hop.status})" for hop in page.redirects),
    "failure": lambda page: page.failure and page.failure.value,
    "detail": lambda page: page.detail,
    "evidence": lambda page: " | ".join(f"{id}: {text}" for id, text in page.evidence.items()),
    "ignored": lambda page: " | ".join(f"{id}: {each.why}".rstrip(": ") for id, each in page.ignored.items()),
    "render_differences": lambda page: " | ".join(
        f"{name}: {values['raw']} > {values['rendered']}" for name, values in (page.render_differences or {}).items()
    ),
    "content_type": lambda page: page.content_type,
    "cut": lambda page: page.cut,
    "seen": lambda page: page.seen,
    "crawled_at": lambda page: page.crawled_at,
    "id": lambda page: page.id,
    "first_status": lambda page: page.first_status,
    "depth": lambda page: page.depth,
    "links_in": lambda page: page.links_in,
    "bytes": lambda page: page.bytes,
    "response_ms": lambda page: page.response_ms,
    "template": lambda page: page.template,
}


def full_table(pages: Iterable[Page], custom: Sequence[str] = ()) -> Table:
    """Gives every column, and then one for each extractor's fact and for each of the site's own extractors."""
    names = list(fact_labels())
    rows = (
        [
            *(cell(page) for cell in _COLUMNS.values()),
            *map(_fact_cell, map(page.facts.get, names)),
            *(as_cell(page.extracted.get(name)) for name in custom),
        ]
        for page in pages
    )
    return Table("Pages", [*_COLUMNS, *names, *(f"extracted.{name}" for name in custom)], rows)


def _fact_cell(value: Cell | tuple[object, ...]) -> Cell:
    if not isinstance(value, tuple):
        return value
    return " | ".join(" ".join(map(str, item)) if isinstance(item, tuple) else str(item) for item in value)


def _status(page: Page) -> str:
    last = str(page.failure or page.status)
    return f"{page.first_status} > {last}" if page.redirects else last


def screen_table(pages: Iterable[Page], issue: str | None, extractor: str = "") -> Table:
    """With an issue or an extractor, its evidence or its values take the place of the title and the issues."""

    def rows() -> Iterator[Sequence[Cell]]:
        origin = None
        for page in pages:
            origin = origin or origin_of(page.url)
            status = _status(page) if page.seen else "not seen"
            start = [page.url.removeprefix(origin) if origin_of(page.url) == origin else page.url, status]
            asked: list[Cell] = [page.evidence[issue]] if issue else []
            if extractor:
                asked.append(" | ".join(page.extracted[extractor]))
            yield [*start, *(asked or [page.title, ", ".join(page.issues) * page.seen])]

    headers = [header for header in (issue and "Evidence", extractor) if header]
    return Table("Pages", ["Page", "Status", *(headers or ["Title", "Issues"])], rows())


def workbook_tables(
    read: Callable[[], Iterable[Page]], rules: Sequence[Issue], custom: Sequence[str] = ()
) -> Iterator[Table]:
    """Every page; then what to fix, worst first; then each finding with its evidence."""
    counts: Counter[str] = Counter()
    clicks: Counter[str] = Counter()
    indexable = 0

    def counting() -> Iterator[Page]:
        nonlocal indexable
        for page in read():
            if page.seen:
                counts.update(page.issues)
                clicks.update(dict.fromkeys(page.issues, page.clicks or 0))
                indexable += page.indexable
            yield page

    yield full_table(counting(), custom)
    found = [rule for rule in rules if counts[rule.id]]
    found.sort(key=lambda rule: rule.urgency(counts[rule.id], clicks[rule.id], indexable))
    yield Table(
        "Summary",
        ["issue", "severity", "pages", "meaning", "advice"],
        [(rule.id, rule.severity.value, counts[rule.id], rule.summary, rule.advice) for rule in found],
    )
    severities = {rule.id: rule.severity.value for rule in rules}
    yield Table(
        "Issues",
        ["url", "issue", "severity", "evidence"],
        ((page.url, id, severities[id], text) for page in read() if page.seen for id, text in page.evidence.items()),
    )
