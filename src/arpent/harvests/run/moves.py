"""Tells a manual that has moved from one that is down."""

from collections.abc import Callable, Iterable, Sequence

from arpent.core.responses import Failure
from arpent.harvests.crawl.visits import is_permanent
from arpent.harvests.locate.scope import is_under
from arpent.harvests.run.context import Context
from arpent.harvests.run.ledger import Ledger, PageSummary


async def moved_roots(context: Context, ledger: Ledger, earlier: Iterable[str], current: Sequence[str]) -> list[str]:
    """Of the earlier roots, those whose manual this run has read at a new place."""
    left = [root for root in earlier if root not in current]
    new = [root for root in current if left and not any(is_under(url, root) for url in ledger.stored)]
    return [root for root in left if new and await _has_moved(context, ledger, root, new)]


async def _has_moved(context: Context, ledger: Ledger, root: str, new: Sequence[str]) -> bool:
    """A new manual beside one that is down proves nothing, so two signs must agree, unless the root says it itself."""
    response = (await context.open(root))[0]
    target = next((each for each in new if response.redirects and is_under(response.final_url, each)), None)
    if target and is_permanent(response) and not is_under(target, root):
        return True
    is_unlinked = context.home is not None and not _is_linked(context, context.home.links, root)
    has_no_host = response.failure == Failure.DNS
    if has_no_host and is_unlinked:
        return True
    is_left = target is not None or is_unlinked or has_no_host or response.status in (404, 410)
    still_answers = response.ok and not response.redirects
    return is_left and _reappears(context, ledger, root, lambda page: page.body.hex() if still_answers else page.title)


def _is_linked(context: Context, links: Iterable[str], root: str) -> bool:
    ends = (response.final_url if (response := context.opened(url)) else url for url in links)
    return any(is_under(url, root) for url in ends)


def _reappears(context: Context, ledger: Ledger, root: str, mark: Callable[[PageSummary], str]) -> bool:
    """Whether most of the root's pages share that mark with a new page."""
    marks = context.spill.keys(mark(ledger.read[url]) for url in ledger.added())
    found = total = 0
    for url in ledger.stored:
        if is_under(url, root):
            found += mark(ledger.stored[url]) in marks
            total += 1
    return 2 * found > total
