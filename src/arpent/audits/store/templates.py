"""The templates that were learned from each crawl."""

from sqlalchemy import Connection, delete, func, insert, select

from arpent.audits.models.crawls import Crawl
from arpent.db.database import Database
from arpent.db.schema.audit import crawls
from arpent.db.schema.causes import templates
from arpent.html.templates import Templates


def read_templates(connection: Connection, crawl_id: int) -> Templates:
    query = select(templates.c.name, templates.c.example, templates.c.signatures)
    return Templates(connection.execute(query.where(templates.c.crawl_id == crawl_id).order_by(templates.c.rank)))


def last_templates(database: Database, crawl: Crawl) -> Templates:
    """Gives those of the crawl if it was judged before, or else those of the last crawl that has some."""
    last = select(func.max(templates.c.crawl_id)).join(crawls)
    with database.read() as connection:
        crawl_id = connection.scalar(last.where(crawls.c.site_id == crawl.site_id, crawls.c.id <= crawl.id))
        return Templates() if crawl_id is None else read_templates(connection, crawl_id)


def replace_templates(connection: Connection, crawl: Crawl, learned: Templates) -> None:
    connection.execute(delete(templates).where(templates.c.crawl_id == crawl.id))
    if rows := [{"crawl_id": crawl.id, "rank": rank, **each._asdict()} for rank, each in enumerate(learned.all)]:
        connection.execute(insert(templates), rows)
