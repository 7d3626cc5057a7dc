"""Says how much of a site is known, for the listings that speak of all of it."""

from arpent.audits.models.crawls import Crawl, CrawlState, LinkCoverage
from arpent.core.messages import Message


def extent_caveats(crawl: Crawl | None) -> list[str]:
    """Gives a sentence if the site may have pages that no crawl has reached."""
    if crawl is None or crawl.link_coverage is LinkCoverage.ALL:
        return []
    if crawl.state is not CrawlState.DONE:
        return [Message("The last crawl has not ended, so the site may have other pages.")]
    if crawl.truncated:
        return [Message("The last crawl stopped at its limit of pages, so the site has others.")]
    if crawl.filtered:
        return [Message("The last crawl kept to some paths, so the site may have other pages.")]
    return [Message("The last crawl read only what the sitemaps list, so the site may have other pages.")]
