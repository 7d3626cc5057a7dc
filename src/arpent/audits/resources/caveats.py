"""What a crawl could not learn of a site's resources, in sentences."""

from collections.abc import Iterator

from arpent.audits.models.crawls import Crawl
from arpent.audits.store.resources import count_unchecked
from arpent.core.messages import Flag, Message, Plural
from arpent.db.database import Database


def resource_caveats(database: Database, crawl: Crawl, *, on_request_too: bool = False) -> Iterator[str]:
    """With `on_request_too`, it also names what the crawl's own options left out."""
    if not crawl.asks_resources:
        if on_request_too:
            yield Message("The last crawl asked for no resource. Any status that is shown dates from an earlier one.")
        return
    own, others = (sum(count_unchecked(database, crawl, own=each).values()) for each in (True, False))
    if count := own + others * crawl.check_external:
        yield Plural(
            "Could not tell whether {count} resource works: it was forbidden, refused, unanswered, left out or past "
            "the limit. What was known of it stays.|Could not tell whether {count} resources work: they were "
            "forbidden, refused, unanswered, left out or past the limit. What was known of them stays.",
            count=count,
        )
    if others and on_request_too and not crawl.check_external:
        yield Message("Resources on other hosts were not checked. Crawl with {option}.", option=Flag("check_external"))
