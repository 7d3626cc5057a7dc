"""A page's clicks before and after a change."""

from datetime import date, timedelta

from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import update
from support.search_console import Hit, ago

from arpent.db.schema.audit import crawls
from arpent.db.workspace import open_workspace
from arpent.search_console.models import Span
from arpent.search_console.spans import around_change

DAY = date(2026, 3, 1)


def days(span):
    return {span.first + timedelta(n) for n in range(span.days)} if span else set()


@given(st.sets(st.integers(-40, 40), max_size=4), st.integers(0, 5))
def test_spans_are_equal_and_stored_and_outside_the_change(missing, gap):
    stored, later = {DAY + timedelta(n) for n in range(-40, 41) if n not in missing}, DAY + timedelta(gap)
    spans = around_change(stored, f"{DAY}T12:00:00.000Z", f"{later}T12:00:00.000Z")
    before, after = days(spans.before), days(spans.after)
    assert before | after <= stored and not any(DAY <= day <= later for day in before | after)
    assert (bool(before), bool(after)) == (-1 not in missing, gap + 1 not in missing)
    assert len(before) == len(after) or not (before and after)


def test_days_are_pacific_and_spans_are_whole_weeks():
    stored = days(Span(date(2026, 1, 1), date(2026, 3, 10)))
    spans = around_change(stored, "2026-03-01T03:00:00.000Z", "2026-03-01T03:10:00.000Z")
    assert (spans.before, spans.after) == (Span(date(2026, 2, 21), date(2026, 2, 27)), Span(DAY, date(2026, 3, 7)))


def test_every_front_end_shows_them(arpent, site, google, sync, tmp_path):
    def changed():
        listed = arpent("changes", site.url, "--json").json
        names = ("clicks_before", "clicks_after", "clicks_days")
        return {each["url"].removeprefix(site.url): [each[name] for name in names] for each in listed}

    def report():
        arpent("report", site.url, "--output", tmp_path / "report.html")
        return (tmp_path / "report.html").read_text()

    def crawled(*days_ago):
        with open_workspace() as workspace:
            for id, moment in enumerate((f"{ago(each)}T12:00:00.000Z" for each in days_ago), 1):
                workspace.database.execute(
                    update(crawls).filter_by(id=id).values(started_at=moment, finished_at=moment)
                )

    for title in ("Old", "New"):
        site["/"], site["/quiet"] = f'<title>{title}</title><a href="/quiet">Quiet</a>', f"<title>{title} too</title>"
        arpent("audit", site.url)
    assert changed()["/"] == [None, None, None] and 'id="clicks"' not in report()

    google.sites = {f"{site.url}/": "siteOwner"}
    google.hits = [Hit(ago(each), None, f"{site.url}/", clicks=3 if each > 5 else 1) for each in range(3, 10)]
    sync(9, site=site.url)
    crawled(6, 5)
    assert changed() == {"/": [6, 2, 2], "/quiet": [0, 0, 2]}
    assert "clicks: 6 → 2" in arpent("changes", site.url, "--format", "table").out
    assert all(part in report() for part in ('id="clicks"', "6 → 2"))
    crawled(6, 1)
    assert changed()["/"] == [9, None, 3] and "9 → ?" in report()
