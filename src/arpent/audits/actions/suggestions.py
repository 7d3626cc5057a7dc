"""Suggest internal links, and redirects for dead addresses. They come from what is stored, with no request."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import unquote, urlsplit

from arpent.audits.actions.links import readings
from arpent.audits.extent import extent_caveats
from arpent.audits.judging import keep_judged
from arpent.audits.links.listing import LinkListing, LinkSelection
from arpent.audits.models.crawls import Crawl, LinkCoverage
from arpent.audits.models.suggestions import Server, SuggestedLink, SuggestedLinkFilters, SuggestedRedirect
from arpent.audits.store import suggestions as store
from arpent.audits.store.crawls import current_crawls
from arpent.audits.store.history import links_at
from arpent.audits.store.keywords import read_stakes
from arpent.audits.store.links import keys_leading_to
from arpent.audits.store.references import StoredGroups
from arpent.audits.suggestions.links import LinkFinder, PageLinks
from arpent.audits.suggestions.redirects import DeadPage, RedirectFinder
from arpent.audits.suggestions.server_rules import apache_rule, nginx_rule, rule_lines
from arpent.core.errors import NotFoundError
from arpent.core.messages import Message
from arpent.core.paging import Rows
from arpent.core.references import Position
from arpent.core.sites import Site
from arpent.core.urls import site_key, url_key
from arpent.db.database import Database
from arpent.db.workspace import Workspace
from arpent.html.links import Link
from arpent.html.page_text import plain_text
from arpent.keywords.coverage.run import stored_meaning, words_alone
from arpent.keywords.coverage.site_text import PAGE_CHARACTERS, SiteText
from arpent.keywords.store.coverage import index_stamp
from arpent.keywords.store.site_text import StoredSite, read_site_text, text_page
from arpent.search.meaning.choice import NoModel
from arpent.sites.actions import known_site
from arpent.sites.indexes import site_stamp
from arpent.sites.texts import read_texts

if TYPE_CHECKING:
    from arpent.keywords.coverage.meaning import SiteMeaning

Row = TypeVar("Row")

_KEYWORDS = 5  # of each page, by clicks
_ANCHORS = 20  # of each dead address


def suggest_links(workspace: Workspace, site: str, filters: SuggestedLinkFilters) -> Rows[SuggestedLink]:
    return _suggested(workspace, site, _links, filters.to)


def suggest_redirects(workspace: Workspace, site: str) -> Rows[SuggestedRedirect]:
    return _suggested(workspace, site, _redirects)


def redirect_rules(rows: Rows[SuggestedRedirect], server: Server) -> Iterator[str]:
    """Gives the lines of a file for the server."""
    return rule_lines(rows.read(), server)


def _suggested(workspace: Workspace, site: str, find: Callable[..., Rows[Row]], *asked: str | None) -> Rows[Row]:
    database, found = workspace.database, known_site(workspace, site)
    keep_judged(database, found.id, workspace.settings.thresholds)
    stamp = site_stamp(database, found.id) + index_stamp(database, found.id)
    rows: Rows[Row] = _remembered(find, workspace, found, stamp, *asked)
    return rows


@lru_cache(maxsize=8)
def _remembered(
    find: Callable[..., Rows[Row]], workspace: Workspace, site: Site, stamp: str, *asked: str | None
) -> Rows[Row]:
    """Keeps the rows, so that the next page of a screen does not read the whole site again."""
    crawls = current_crawls(workspace.database, site.id)
    if not crawls:
        return Rows(list, why_empty=Message("No page is stored for this site."))
    return find(workspace, site, crawls, read_site_text(workspace.database, site.id), *asked)


def _links(
    workspace: Workspace, site: Site, crawls: Sequence[Crawl], stored: StoredSite, to: str | None
) -> Rows[SuggestedLink]:
    database, text, last = workspace.database, stored.text, crawls[-1]
    numbers = {page.key: number for number, page in enumerate(text.pages)}
    numbers = {key: numbers[to] for key, to in store.stand_ins(database, site.id).items() if to in numbers} | numbers
    target = None
    if to:
        keys = map(url_key, readings(to, last.home or site.url))
        if (target := next((numbers[key] for key in keys if key in numbers), None)) is None:
            raise NotFoundError(Message("{site} has no such indexable page.", site=site.key))
    by_url = read_stakes(database, site.id)[0]
    keywords = {
        at: list(islice(by_url[page.url], _KEYWORDS)) for at, page in enumerate(text.pages) if page.url in by_url
    }
    unlinked = store.unlinked_pages(database, site.id) if last.link_coverage is LinkCoverage.ALL else set()
    orphans = {at for at, page in enumerate(text.pages) if page.key in unlinked and page.url != last.home}
    meaning, notes = _meaning(workspace, site, stored, 0)
    found = LinkFinder(text, keywords, orphans, meaning).suggest(_link_reader(database, site, text, numbers), target)
    return Rows(lambda: found, [*_caveats(last, stored), *notes])


def _link_reader(database: Database, site: Site, text: SiteText, numbers: dict[int, int]) -> Callable[[int], PageLinks]:
    places = store.places_of_pages(database, site.id)

    def links_of(number: int) -> PageLinks:
        crawl, position = places[text.pages[number].key]
        with database.read() as connection:
            groups = StoredGroups(connection, crawl, [position], Link).get(position, ())
        links = [link for group in groups if group.position is Position.CONTENT for link in group.items]
        keys = {url_key(url) for url in {link.url for link in links}}
        if not groups:  # an earlier version kept only the targets, wherever they stood
            keys = {key for _, targets in links_at(database, crawl, [position]) for key in targets}
        return PageLinks({numbers[key] for key in keys if key in numbers} - {number}, [link.anchor for link in links])

    return links_of


def _redirects(
    workspace: Workspace, site: Site, crawls: Sequence[Crawl], stored: StoredSite
) -> Rows[SuggestedRedirect]:
    database, caveats = workspace.database, _caveats(crawls[-1], stored)
    urls = [url for url in store.dead_addresses(database, site.id) if site_key(url) == site.key]
    if not urls:
        return Rows(list, caveats)
    if not stored.text.pages:
        return Rows(list, caveats, Message("No indexable page is known."))
    meaning, notes = _meaning(workspace, site, stored, len(urls))
    finder, found = RedirectFinder(stored.text, meaning), []
    shared_paths = {unquote(urlsplit(url).path) for url in store.living_with_queries(database, site.id)}
    for dead in _dead_pages(database, site, crawls, stored.text, urls):
        target, reason = finder.closest(dead)
        exact = unquote(urlsplit(dead.url).path) in shared_paths
        # On the other scheme or `www.` of its own address, a rule would send the living page to itself.
        has_rule = target and urlsplit(target)[2:4] != urlsplit(dead.url)[2:4]
        rules = [rule(dead.url, target, exact=exact) for rule in (nginx_rule, apache_rule) if target and has_rule]
        found.append(SuggestedRedirect(dead.url, target, reason, *rules))
    found.sort(key=lambda redirect: redirect.target is None)
    return Rows(lambda: found, [*caveats, *notes])


def _dead_pages(
    database: Database, site: Site, crawls: Sequence[Crawl], text: SiteText, urls: Sequence[str]
) -> Iterator[DeadPage]:
    anchors: dict[str | None, list[str]] = {}
    wanted = LinkSelection(targets=keys_leading_to(database, crawls[-1], set(map(url_key, urls)))[0], are_pages=True)
    for link in LinkListing(database, crawls, wanted).read():
        if link.anchor and len(kept := anchors.setdefault(link.final_url, [])) < _ANCHORS:
            kept.append(link.anchor)
    earlier = store.last_readings(database, site.id, urls)
    for url in urls:
        dead = DeadPage(url, anchors=anchors.get(url, ()))
        if last := earlier.get(url):
            packed = read_texts(database, site.id, [] if last.text_key is None else [last.text_key])
            body = "".join(plain_text(each) for _, each in packed)[:PAGE_CHARACTERS]
            dead = dead._replace(name=text.name_of(text_page(last)), text=body, language=last.lang or "")
        yield dead


def _meaning(
    workspace: Workspace, site: Site, stored: StoredSite, queries: int
) -> tuple["SiteMeaning | None", list[str]]:
    try:
        return stored_meaning(workspace, site, stored, queries) if stored.text.pages else None, []
    except NoModel as lack:
        return None, [words_alone(lack.message)]


def _caveats(crawl: Crawl, stored: StoredSite) -> list[str]:
    return extent_caveats(crawl) or list(filter(None, [stored.why_unknown]))
