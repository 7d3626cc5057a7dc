"""What follows the judging of a site's last crawl: its totals are noted, and causes marked done are checked."""

from collections.abc import Sequence

from arpent.audits.causes.follow_up import CausePages, DoneCause, Reading, new_among, verdict_on
from arpent.audits.models.causes import Cause, CauseKind, Verdict
from arpent.audits.models.crawls import Crawl, LinkCoverage
from arpent.audits.rules.registry import needing
from arpent.audits.rules.rule import Need
from arpent.audits.store import health, marks
from arpent.audits.store.causes import read_cause_ids, read_cause_pages, read_causes, read_page_keys
from arpent.audits.store.crawls import kept_crawls, shown_crawl
from arpent.audits.store.issues import count_issues, read_not_checked
from arpent.audits.store.speed import speeds_known_to
from arpent.core.urls import url_key
from arpent.db.database import Database


def follow_up(database: Database, site_id: int) -> None:
    """It takes a few queries when nothing has changed."""
    if (crawl := shown_crawl(database, site_id)) and crawl.judged_with:
        _check_done(database, crawl)
    keep_health(database, site_id)


def keep_health(database: Database, site_id: int) -> None:
    """Notes the totals of what is stored, and judges nothing again."""
    stamp = health.outdated_stamp(database, site_id)
    if stamp is None or not (crawls := kept_crawls(database, site_id)):
        return
    last, *earlier = crawls
    noted = health.read_new_ids(database, site_id)
    for crawl in earlier:
        if crawl.id not in noted:
            _note(database, crawl, None, None, "")
    causes = read_causes(database, site_id) if _has_causes(database, last) else None
    new = noted.get(last.id)  # the crawl before it may have been deleted since
    if causes is not None and earlier and _has_causes(database, earlier[0]):
        new = _new_ids(database, last, earlier[0], causes)
    _note(database, last, causes, new, stamp)


def _note(database: Database, crawl: Crawl, causes: Sequence[Cause] | None, new: list[str] | None, stamp: str) -> None:
    to_fix = {cause.id for cause in causes or () if not cause.intended}
    totals = {
        "partial": crawl.link_coverage is not LinkCoverage.ALL or crawl.carried > 0,
        "causes": None if causes is None else len(to_fix),
        "new_causes": None if new is None else len(to_fix.intersection(new)),
        "new_ids": new or [],
        "stamp": stamp,
    }
    health.save_health(database, crawl, totals | health.count_pages(database, crawl, is_last=bool(stamp)))


def _has_causes(database: Database, crawl: Crawl) -> bool:
    """Tells whether its findings were grouped, which an interrupted judge or the first version did not do."""
    return bool(read_cause_ids(database, crawl) or (crawl.judged_with and not count_issues(database, crawl)))


def _new_ids(database: Database, crawl: Crawl, before: Crawl, causes: Sequence[Cause]) -> list[str]:
    had = read_cause_ids(database, before)
    rules = {cause.issue for cause in causes if cause.id not in had} - read_not_checked(database, before).keys()
    if not rules:
        return []
    known = None if before.link_coverage is LinkCoverage.ALL else set(read_page_keys(database, before).values())
    return new_among(read_cause_pages(database, crawl, rules), read_cause_pages(database, before, rules), known)


def _check_done(database: Database, crawl: Crawl) -> None:
    if not (unchecked := marks.read_unchecked(database, crawl)):
        return
    unjudged = read_not_checked(database, crawl)
    causes = read_cause_pages(database, crawl, {done.issue for done in unchecked})
    rules_found = {cause.issue for cause in causes}
    for done in unchecked:
        stays_mended = done.verdict is Verdict.CONFIRMED and done.issue not in rules_found
        verdict = None
        if not (stays_mended or done.issue in unjudged):
            others = marks.pages_about_others(database, crawl.site_id, done) if done.kind is CauseKind.OBJECT else ()
            verdict = verdict_on(done, causes, _readings(database, crawl, done, causes), others)
        marks.save_verdict(database, crawl, done, verdict)


def _readings(database: Database, crawl: Crawl, done: DoneCause, causes: Sequence[CausePages]) -> dict[int, Reading]:
    keys = {url_key(done.subject), *done.keys, *(key for each in causes if each.id == done.id for key in each.keys)}
    readings = marks.read_readings(database, crawl.site_id, keys)
    if done.issue not in needing([Need.SPEED]):
        return readings
    # A page's speed dates from its oldest measurement that still stands, and not from its last crawl.
    measured = {url_key(row.url): row.measured_at for row in speeds_known_to(database, crawl)}
    return {key: page._replace(at=measured.get(key, "")) for key, page in readings.items()}
