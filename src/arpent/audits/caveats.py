"""What a crawl could not see, in sentences for its summary."""

from collections import Counter
from collections.abc import Iterable, Iterator

from arpent.audits.extractors.references import has_unread_resources
from arpent.audits.extractors.text import awaits_scripts
from arpent.audits.models.crawls import Crawl
from arpent.core import limits
from arpent.core.messages import CommandHint, Flag, Message, Plural, joined, sentences
from arpent.core.responses import Failure
from arpent.core.urls import origin_of, site_key
from arpent.sites.facts import Facts, Wall


class CrawlCounts:
    """Counts over the pages that a crawl asked for, which come first. `indexable` includes those that it carries."""

    def __init__(self, asked: int) -> None:
        self._asked = asked
        self.kept_out = self.challenged = self.overloaded = 0
        self.first_overloaded = ""
        self.first: Facts | None = None
        self.statuses: Counter[int] = Counter()
        self.failures: Counter[Failure | None] = Counter()
        self.indexable = self.cut = self.unread = self.partly_read = self.html = self.unrendered = self.shells = 0

    def counting(self, pages: Iterable[Facts]) -> Iterator[Facts]:
        """Passes them on, so that one reading serves both this and the rules."""
        for number, page in enumerate(pages):
            self.indexable += page.indexable
            if has_unread_resources.of(page):
                self.overloaded, self.first_overloaded = self.overloaded + 1, self.first_overloaded or page.url
            if number >= self._asked:
                yield page
                continue
            self.kept_out += bool(page.notes.read_at)
            self.challenged += page.notes.wall in (Wall.CHALLENGE, Wall.MAINTENANCE) and not page.notes.read_at
            self.first = self.first or page
            self.statuses[page.status] += 1
            self.failures[page.failure] += 1
            self.cut += page.cut
            self.html += page.has_content
            self.shells += awaits_scripts(page) and page.indexable
            self.unread += page.status == 200 and bool(page.detail) and not page.html
            unrendered = page.notes.scripts_failed
            self.unrendered += unrendered
            self.partly_read += page.html and bool(page.detail) and not (page.cut or unrendered)
            yield page

    @property
    def answered(self) -> int:
        return self.failures[None]


def count_pages(count: int) -> str:
    return Plural("{count} page|{count} pages", count=count)


def caveats(crawl: Crawl, counts: CrawlCounts, *, found_links: bool) -> Iterator[str]:
    if crawl.truncated:
        pages, option = count_pages(crawl.pages), Flag("max_pages")
        yield Message(
            "The crawl was cut at {pages}. The site has more: raise {option} to see them.", pages=pages, option=option
        )
    was_limited = crawl.sitemap_only or crawl.truncated or (crawl.filtered and counts.html)
    if crawl.pages == 1 and counts.first and not was_limited:
        yield Message("Only {url} was found: {cause}", url=counts.first.url, cause=_why_alone(counts.first))
    elif crawl.pages:
        yield from _widespread_faults(crawl, counts, found_links)
    if count := crawl.carried:
        yield Message("Not reached by this crawl, and counted as last known: {pages}.", pages=count_pages(count))
    if count := counts.kept_out:
        yield Message("Could not be read this time, so the last reading stays: {pages}.", pages=count_pages(count))
    if count := counts.challenged:
        yield Message("A challenge or a maintenance notice was read in place of {pages}.", pages=count_pages(count))
    if counts.cut:
        size, pages = limits.PAGE_BYTES // 1_000_000, count_pages(counts.cut)
        yield Message("Over {size} MB: {pages}. Facts and links past that size were not read.", size=size, pages=pages)
    if count := counts.partly_read:
        yield Message("Read only in part, for too many links: {pages}.", pages=count_pages(count))
    if count := counts.overloaded:
        yield Message(
            "Over {most} images and other resources, of which the rest were not read: {pages}, such as {url}",
            most=limits.RESOURCES_PER_PAGE,
            pages=count_pages(count),
            url=counts.first_overloaded,
        )
    if count := counts.unrendered:
        yield Message("Read without their scripts, which failed: {pages}. Each row says why.", pages=count_pages(count))
    if counts.unread:
        pages = count_pages(counts.unread)
        yield Message("arpent could not parse {pages}, whose facts are empty. Each row says why.", pages=pages)


def _widespread_faults(crawl: Crawl, counts: CrawlCounts, found_links: bool) -> Iterator[str]:
    refused = sum(counts.statuses[status] for status in (401, 403, 429))
    blocked = counts.failures[Failure.ROBOTS]
    silent = counts.statuses[0] - blocked
    pages = count_pages(crawl.pages)
    if refused * 2 > crawl.pages:
        yield Message(
            "The site refused {count} of {pages} (401, 403 or 429), so they may be fine for visitors. "
            "Ask its owner to let arpent in, or try {header}, {agent} or {concurrency} 1.",
            count=refused,
            pages=pages,
            header=Flag("header"),
            agent=Flag("user_agent"),
            concurrency=Flag("concurrency"),
        )
    if blocked * 2 > crawl.pages:
        yield Message(
            "robots.txt forbids {count} of {pages}. If the site is yours, {option} reads them.",
            count=blocked,
            pages=pages,
            option=Flag("ignore_robots"),
        )
    if silent * 2 > crawl.pages:
        yield Message(
            "The site gave no answer for {count} of {pages}. It may be down or overloaded; try {option} 1.",
            count=silent,
            pages=pages,
            option=Flag("concurrency"),
        )
    if counts.shells and not crawl.render:
        yield Message(
            "Scripts, but next to no text in the HTML: {pages}. {option} judges them as a browser shows them.",
            pages=count_pages(counts.shells),
            option=Flag("render"),
        )
    if counts.html > 1 and not found_links and not crawl.sitemap_only:
        yield Message(
            "No page has a link to another in its HTML. If a script builds the menus, orphans may be false alarms."
        )


def _why_alone(page: Facts) -> str:
    if site_key(page.final_url) != site_key(page.url) and page.failure != Failure.REFUSED_ADDRESS:
        hint = CommandHint("To audit that one, run: arpent audit {site}", site=origin_of(page.final_url))
        return sentences(Message("it redirects to another site."), hint)
    if page.failure == Failure.ROBOTS:
        return Message(
            "{detail}. If the site is yours, {option} reads it.", detail=page.detail, option=Flag("ignore_robots")
        )
    if page.status in (401, 403) and not page.failure:
        return Message(
            "it refuses arpent (HTTP {status}). If it needs a login, give one with {option}.",
            status=page.status,
            option=Flag("header"),
        )
    if page.status != 200 and not page.failure:
        return Message("it answers HTTP {status}.", status=page.status)
    if page.detail or not page.html:
        return joined([page.detail or Message("it is not HTML"), "."], "")
    if page.render_differences is not None:
        return Message("it has no link to another page of the site, even after its scripts have run.")
    return Message(
        "its HTML has no link to another page of the site. {option} follows the links that a script adds.",
        option=Flag("render"),
    )
