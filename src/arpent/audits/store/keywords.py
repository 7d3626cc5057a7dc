"""The keyword map, as rules and comparisons read it."""

from collections.abc import Iterator

from sqlalchemy import func, or_, select

from arpent.audits.models.issues import KeywordTarget
from arpent.core.paging import CHUNK
from arpent.db.database import Database
from arpent.db.schema.keywords import pools, ranking_pages, targets
from arpent.keywords.models.keywords import Source


def pool_revision(database: Database, site_id: int) -> int | None:
    """Gives a number that changes with the site's keywords, or None if it never had any."""
    with database.read() as connection:
        revision: int | None = connection.scalar(select(pools.c.revision).where(pools.c.site_id == site_id))
    return revision


def read_targets(database: Database, site_id: int) -> Iterator[KeywordTarget]:
    """Streams the targets, most clicks first. One that was found by its text has nothing to tell."""
    telling = or_(targets.c.source != Source.TEXT.value, targets.c.ranking_url.is_not(None))
    query = (
        select(*(targets.c[name] for name in KeywordTarget._fields))
        .where(targets.c.site_id == site_id, telling)
        .order_by(*(func.coalesce(targets.c[name], 0).desc() for name in ("clicks", "impressions", "volume")))
        .order_by(targets.c.key)
    )
    with database.read() as connection:
        yield from map(KeywordTarget._make, connection.execute(query.execution_options(yield_per=CHUNK)))


def read_stakes(database: Database, site_id: int) -> tuple[dict[str, dict[str, None]], dict[str, int]]:
    """Gives, by a page's URL, the keywords that target it (most clicks first) and its clicks."""
    mapped = select(targets.c.target_url, targets.c.keyword).where(
        targets.c.site_id == site_id, targets.c.target_url.is_not(None)
    )
    ranking = select(ranking_pages.c.url, ranking_pages.c.clicks).where(ranking_pages.c.site_id == site_id)
    keywords: dict[str, dict[str, None]] = {}
    with database.read() as connection:
        for url, keyword in connection.execute(
            mapped.order_by(func.coalesce(targets.c.clicks, 0).desc(), targets.c.key)
        ):
            keywords.setdefault(url, {})[keyword] = None
        return keywords, dict(connection.execute(ranking).all())


def read_clicks(database: Database, site_id: int) -> Iterator[tuple[int, int]]:
    """Streams the key and the clicks of each page that has some."""
    query = select(ranking_pages.c.key, ranking_pages.c.clicks).where(ranking_pages.c.site_id == site_id)
    with database.read() as connection:
        yield from connection.execute(query.where(ranking_pages.c.clicks > 0).execution_options(yield_per=CHUNK))
