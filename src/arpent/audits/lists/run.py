"""Asks for each URL of a list."""

from collections.abc import Sequence
from dataclasses import replace

from arpent.audits.crawl.run import own_headers
from arpent.audits.crawl.seeds import PAGE
from arpent.audits.extractors.page import read_page
from arpent.audits.lists.verdicts import address_in, verdict
from arpent.audits.merge.walls import wall_in
from arpent.audits.models.checks import CheckedUrl, ListedUrl
from arpent.audits.options import AuditOptions
from arpent.core.messages import Message
from arpent.core.progress import OnProgress, Progress
from arpent.core.settings import Settings
from arpent.core.sites import TypedSite
from arpent.core.tasks import together
from arpent.core.urls import authority_of, origin_of
from arpent.crawler.parsers import ParseFailed, Parsers
from arpent.http.config import fetch_config
from arpent.http.fetcher import Fetcher

_HOSTS_AT_ONCE = 4


async def check_all(
    settings: Settings,
    listed: Sequence[ListedUrl],
    base: str | None,
    own: TypedSite | None,
    options: AuditOptions,
    on_progress: OnProgress,
) -> list[CheckedUrl]:
    """Gives a result for each row, in order. Paths start from `base`, and the options are for the site `own`."""
    typed = (url for row in listed for cell in row if (url := address_in(cell, base))) if options.allow_private else ()
    config = fetch_config(settings, set(map(authority_of, typed)), options.concurrency)
    if own:
        headers = own_headers(own, options)
        config = replace(config, own_site=own.key, own_headers=headers, ignore_own_robots=options.ignore_robots)
    waiting, results = enumerate(listed), dict[int, CheckedUrl]()
    async with (
        Parsers(read_page) as parsers,
        Fetcher(config, lambda notice: on_progress(Progress("", notice=notice))) as fetcher,
    ):
        if own:
            fetcher.credentials.add(own)

        async def work() -> None:
            for number, row in waiting:
                results[number] = await _check(row, base, fetcher, parsers)
                on_progress(Progress("check", len(results), len(listed)))

        await together(work() for _ in range(options.concurrency * _HOSTS_AT_ONCE))
    return [results[number] for number in range(len(listed))]


async def _check(row: ListedUrl, base: str | None, fetcher: Fetcher, parsers: Parsers) -> CheckedUrl:
    url = address_in(row.url, base)
    if url is None:
        return CheckedUrl(row.url, expected=row.expected or None, reason=Message("It is not a web address."))
    response, wall, indexable = await fetcher.get(url, PAGE), None, False
    if response.status == 200 and response.is_html:
        end = response.final_url
        try:
            page = await parsers.call(read_page, replace(response, url=end, redirects=()))
        except ParseFailed:
            pass  # it answers all the same, and is not known to be indexable
        else:
            wall = wall_in(response, page.facts._replace(redirects=response.redirects), len(page.keys) // 8)
            is_blocked = (await fetcher.robots(origin_of(end))).blocks_googlebot(end)
            indexable = page.facts.indexable and not (wall or is_blocked)
    expected = address_in(row.expected, url)
    checked = verdict(response, expected, wall, indexable=indexable)
    if row.expected and not expected:
        return replace(
            checked, expected=row.expected, ok=False, reason=Message("Its expected target is not a web address.")
        )
    return checked
