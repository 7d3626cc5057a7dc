"""What a crawl could not see, in sentences for its summary."""

from collections import Counter
from collections.abc import Iterable, Iterator

from arpent.audits.models.crawls import Crawl
from arpent.core import limits
from arpent.core.responses import Failure
from arpent.core.text import counted
from arpent.core.urls import origin_of, site_key
from arpent.sites.facts import SCRIPTS_FAILED, Facts, Wall


class Tally:
    """Counts over the pages that a crawl asked for, which come first. `indexable` includes those that it carries."""

    def __init__(self, asked: int) -> None:
        self._asked = asked
        self.kept_out = self.challenged = 0
        self.first: Facts | None = None
        self.statuses: Counter[int] = Counter()
        self.failures: Counter[Failure | None] = Counter()
        self.indexable = self.cut = self.unread = self.partly_read = self.html = self.unrendered = self.shells = 0

    def counting(self, pages: Iterable[Facts]) -> Iterator[Facts]:
        """Passes them on, so that one reading serves both this and the rules."""
        for number, page in enumerate(pages):
            self.indexable += page.indexable
            if number >= self._asked:
                yield page
                continue
            self.kept_out += bool(page.extras.read_at)
            self.challenged += page.extras.wall in (Wall.CHALLENGE, Wall.MAINTENANCE) and not page.extras.read_at
            self.first = self.first or page
            self.statuses[page.status] += 1
            self.failures[page.failure] += 1
            self.cut += page.cut
            self.html += page.has_content
            self.shells += page.awaits_scripts and page.indexable
            self.unread += page.status == 200 and bool(page.detail) and not page.html
            unrendered = page.detail.startswith(SCRIPTS_FAILED)
            self.unrendered += unrendered
            self.partly_read += page.html and bool(page.detail) and not (page.cut or unrendered)
            yield page

    @property
    def answered(self) -> int:
        return self.failures[None]


def caveats(crawl: Crawl, tally: Tally, *, found_links: bool) -> Iterator[str]:
    if crawl.truncated:
        yield f"The crawl was cut at {counted(crawl.pages, 'page')}. The site has more: raise --max-pages to see them."
    if (
        crawl.pages == 1
        and tally.first
        and not (crawl.sitemap_only or crawl.truncated or (crawl.filtered and tally.html))
    ):
        yield f"Only {tally.first.url} was found: {_why_alone(tally.first)}"
    elif crawl.pages:
        yield from _widespread_faults(crawl, tally, found_links)
    if crawl.carried:
        yield f"Not reached by this crawl, and counted as last known: {counted(crawl.carried, 'page')}."
    if tally.kept_out:
        yield f"Could not be read this time, so the last reading stays: {counted(tally.kept_out, 'page')}."
    if tally.challenged:
        yield f"A challenge or a maintenance notice was read in place of {counted(tally.challenged, 'page')}."
    if tally.cut:
        size = limits.PAGE_BYTES // 1_000_000
        yield f"Over {size} MB: {counted(tally.cut, 'page')}. Facts and links past that size were not read."
    if tally.partly_read:
        yield f"Read only in part, for too many links: {counted(tally.partly_read, 'page')}."
    if tally.unrendered:
        yield f"Read without their scripts, which failed: {counted(tally.unrendered, 'page')}. Each row says why."
    if tally.unread:
        yield f"arpent could not parse {counted(tally.unread, 'page')}, whose facts are empty. Each row says why."


def _widespread_faults(crawl: Crawl, tally: Tally, found_links: bool) -> Iterator[str]:
    refused = sum(tally.statuses[status] for status in (401, 403, 429))
    blocked = tally.failures[Failure.ROBOTS]
    silent = tally.statuses[0] - blocked
    total = counted(crawl.pages, "page")
    if refused * 2 > crawl.pages:
        yield (
            f"The site refused {refused:,} of {total} (401, 403 or 429), so they may be fine for visitors. "
            "Ask its owner to let arpent in, or try --header, --user-agent or --concurrency 1."
        )
    if blocked * 2 > crawl.pages:
        yield f"robots.txt forbids {blocked:,} of {total}. If the site is yours, --ignore-robots reads them."
    if silent * 2 > crawl.pages:
        yield f"The site gave no answer for {silent:,} of {total}. It may be down or overloaded; try --concurrency 1."
    if tally.shells and not crawl.render:
        shells = counted(tally.shells, "page")
        yield f"Scripts, but next to no text in the HTML: {shells}. --render judges them as a browser shows them."
    if tally.html > 1 and not found_links and not crawl.sitemap_only:
        yield "No page has a link to another in its HTML. If a script builds the menus, orphans may be false alarms."


def _why_alone(page: Facts) -> str:
    if site_key(page.final_url) != site_key(page.url) and page.failure != Failure.REFUSED_ADDRESS:
        return f"it redirects to another site. To audit that one, run: arpent audit {origin_of(page.final_url)}"
    if page.failure == Failure.ROBOTS:
        return f"{page.detail}. If the site is yours, --ignore-robots reads it."
    if page.failure:
        return f"{page.detail}."
    if page.status in (401, 403):
        return f"it refuses arpent (HTTP {page.status}). If it needs a login, give one with --header."
    if page.status != 200:
        return f"it answers HTTP {page.status}."
    if page.detail or not page.html:
        return f"{page.detail or 'it is not HTML'}."
    if page.render_differences is not None:
        return "it has no link to another page of the site, even after its scripts have run."
    return "its HTML has no link to another page of the site. --render follows the links that a script adds."
