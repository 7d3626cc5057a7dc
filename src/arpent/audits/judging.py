"""Carries a crawl's stored facts to the rules, and their findings back. It needs no network."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple
from functools import partial
from hashlib import sha256

from arpent.audits.causes.grouping import CauseFinder
from arpent.audits.caveats import CrawlCounts
from arpent.audits.context.site import SiteContext
from arpent.audits.coverage import Seen, not_checked
from arpent.audits.crawlers import count_blocked
from arpent.audits.extractors.registry import current_set
from arpent.audits.links.reader import StoredReferences
from arpent.audits.merge.run import settle
from arpent.audits.models.crawls import Crawl
from arpent.audits.rules.registry import RULES, judge_page
from arpent.audits.store.causes import cause_row, replace_causes
from arpent.audits.store.crawls import count_lookups, current_crawls, read_lookups
from arpent.audits.store.history import links_at
from arpent.audits.store.issues import mark_judged, replace_issues
from arpent.audits.store.keywords import pool_revision, read_clicks, read_targets
from arpent.audits.store.links import save_figures
from arpent.audits.store.pages import known_page
from arpent.audits.store.resources import count_unchecked
from arpent.audits.store.robots import read_records, save_blocked
from arpent.audits.store.speed import speed_revision, speeds_known_to
from arpent.audits.store.templates import last_templates, replace_templates
from arpent.core.settings import Thresholds
from arpent.db.database import Database
from arpent.keywords.mapping.run import keep_mapped
from arpent.keywords.store.targets import count_targets
from arpent.sites.store import stored_site
from arpent.sites.stored_facts import has_partly_read, read_state

_CAUSES_VERSION = 4  # raise it when findings are grouped or worded in another way
_HELD = 5000  # pages; a larger crawl is read twice, so that memory stays flat


def judge_crawl(database: Database, crawl: Crawl, thresholds: Thresholds) -> CrawlCounts:
    judged_with, counts = _judged_with(database, crawl, thresholds), CrawlCounts(crawl.merged)
    read = partial(read_state, database, crawl.id, crawl.spans)
    held = list(read()) if crawl.merged + crawl.carried <= _HELD else None
    site = SiteContext(
        crawl,
        thresholds,
        counts.counting(held or read()),
        partial(_links_by_rank, database, crawl),
        read_lookups(database, crawl.id),
        read_targets(database, crawl.site_id),
        StoredReferences(database, crawl),
        read_clicks(database, crawl.site_id),
        speeds_known_to(database, crawl),
    )
    save_figures(database, crawl, site.links.figures())
    finder = CauseFinder(site)
    findings = (finder.note(page, judge_page(page, site)) for page in held or read())
    reasons = not_checked(crawl, _seen(database, site, counts))
    if not replace_issues(database, crawl, findings):
        return counts
    templates = finder.learn_templates(last_templates(database, crawl))
    causes = [cause_row(crawl, cause, ranks) for cause, ranks in finder.find()]
    records = read_records(database, crawl)
    blocked = {} if records is None else count_blocked(records, finder.urls_for_search)
    with database.write() as connection:
        if mark_judged(connection, crawl, judged_with, reasons):
            replace_templates(connection, crawl, templates)
            replace_causes(connection, crawl, causes)
            save_blocked(connection, crawl, blocked)
    return counts


def keep_judged(database: Database, site_id: int, thresholds: Thresholds) -> None:
    """Judge again what was interrupted, or was judged with other rules, thresholds, keywords or speeds."""
    settle(database, site_id)
    for crawl in current_crawls(database, site_id):
        keep_crawl_judged(database, crawl, thresholds)


def keep_crawl_judged(database: Database, crawl: Crawl, thresholds: Thresholds) -> None:
    if crawl.judged_with != _judged_with(database, crawl, thresholds):
        judge_crawl(database, crawl, thresholds)


def _seen(database: Database, site: SiteContext, counts: CrawlCounts) -> Seen:
    crawl = site.crawl
    with database.read() as connection:
        links_cut, lookups = has_partly_read(connection, crawl.id, crawl.pages), count_lookups(connection, crawl.id)
    return Seen(
        has_home=known_page(database, crawl.site_id, crawl.home or "") is not None,
        has_keywords=any(count_targets(database, crawl.site_id)),
        links_cut=links_cut,
        lookups=lookups,
        is_closed=not counts.indexable or site.indexability.closed_pages(site.index) is not None,
        lacking=site.lacking,
        unchecked=count_unchecked(database, crawl).keys(),
        resources_cut=counts.overloaded > 0,
        has_speeds=speed_revision(database, crawl) is not None
        and not site.speeds.keys().isdisjoint(site.index.positions),
    )


def _links_by_rank(database: Database, crawl: Crawl, ranks: Sequence[int]) -> Iterator[tuple[int, tuple[int, ...]]]:
    read, gap = crawl.merged, crawl.spans[1].start - crawl.merged
    positions = list(map(crawl.position_of, ranks)) if crawl.carried else ranks
    return ((at - gap * (at >= read), keys) for at, keys in links_at(database, crawl.id, positions))


def _map_revision(database: Database, site_id: int) -> int:
    """Brings the keyword map up to date, since some rules read it, and gives its revision."""
    if pool_revision(database, site_id) is not None and (site := stored_site(database, site_id)):
        keep_mapped(database, site)
    return pool_revision(database, site_id) or 0


def _judged_with(database: Database, crawl: Crawl, thresholds: Thresholds) -> str:
    revision = _map_revision(database, crawl.site_id), speed_revision(database, crawl)
    rules = [(rule.issue.id, rule.version) for rule in RULES]
    inputs = crawl.merged, crawl.carried_at, astuple(thresholds), rules, current_set(), revision, _CAUSES_VERSION
    return sha256(repr(inputs).encode()).hexdigest()[:16]
