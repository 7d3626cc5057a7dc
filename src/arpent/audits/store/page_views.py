"""The rows of a site's index of pages, and the links to one page."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

from sqlalchemy import LargeBinary, and_, func, literal, select

from arpent.audits.models.issues import Issue, Severity
from arpent.audits.models.views import LinkIn, status_group
from arpent.audits.store.pages import Spot
from arpent.core.paging import CHUNK
from arpent.core.row_index import IndexRow
from arpent.core.urls import url_key
from arpent.db.database import Database
from arpent.db.page_ids import page_ids
from arpent.db.schema.audit import facts, issues, links, pages
from arpent.db.schema.joins import HEEDED, OF_PAGE, RANKS, WITH_FACTS
from arpent.db.schema.keywords import ranking_pages, targets
from arpent.sites.extras import read_extras
from arpent.sites.facts import Facts, pack_keys

_WEIGHTS = {Severity.ERROR: 1_000_000, Severity.WARNING: 1000, Severity.NOTICE: 1}
_SHOWN = ("url", "status", "failure", "redirects", "title", "meta_description", "h1")
_INDEXING = ("html", "canonical", "robots", "googlebot", "x_robots_tag")


def page_rows(database: Database, site_id: int, rules: Mapping[str, Issue]) -> Iterator[IndexRow[Spot]]:
    """Their values are in the order of `PageSort`."""
    of_site = pages.c.site_id == site_id
    raised = select(pages.c.key, issues.c.rule).select_from(pages.join(issues, OF_PAGE))
    counted = select(targets.c.page_key, func.count()).where(targets.c.site_id == site_id).group_by(targets.c.page_key)
    query = (
        select(pages.c.key, pages.c.crawl_id, pages.c.position, pages.c.seen, ranking_pages.c.clicks)
        .add_columns(*(facts.c[name] for name in (*_SHOWN, "extras", *_INDEXING)))
        .select_from(WITH_FACTS.outerjoin(ranking_pages, RANKS))
        .where(of_site)
        .order_by(pages.c.crawl_id, pages.c.position)
    )
    with database.read() as connection:
        found: defaultdict[int, list[Issue]] = defaultdict(list)
        for key, rule in connection.execute(raised.where(of_site, pages.c.seen, HEEDED)):
            if rule in rules:
                found[key].append(rules[rule])
        keywords = dict(connection.execute(counted).all())
        for row in connection.execute(query.execution_options(yield_per=CHUNK)):
            key, crawl_id, position, seen, clicks, url, status, failure, hops, title, description, h1, *rest = row
            own = found.get(key, ())
            labels = [("status", status_group(status, failure, bool(hops), seen).value)]
            if seen:
                labels.append(("status", str(status)))
                labels += [("issue", issue.id) for issue in own]
                labels += [("severity", issue.severity.value) for issue in own] or [("state", "clean")]
                indexing = dict(zip(_INDEXING, rest[1:], strict=True))
                if not hops and Facts(url, url, status, extras=read_extras(rest[0]), **indexing).indexable:
                    labels.append(("state", "indexable"))
            text = f"{url}\n{unquote(url) if '%' in url else ''}\n{title or ''}\n{description or ''}\n{h1 or ''}"
            weight = sum(_WEIGHTS[issue.severity] for issue in own) if seen else None
            lengths = len(title or ""), len(description or "")
            values = weight, url, status, *lengths, h1 and h1[:40].lower(), keywords.get(key, 0), clicks
            yield IndexRow(Spot(key, crawl_id, position, seen), text.lower(), labels, values)


def links_to(database: Database, site_id: int, spot: Spot, limit: int) -> tuple[list[LinkIn], int]:
    """The first pages of its crawl that link to it, and how many there are."""
    packed = literal(pack_keys([spot.key]), LargeBinary)
    with database.read() as connection:
        find = func.instr if connection.dialect.name == "sqlite" else func.pg_catalog.position
        linking = select(links.c.position).where(links.c.crawl_id == spot.crawl_id, find(links.c.targets, packed) > 0)
        positions = sorted(set(connection.scalars(linking)) - {spot.position})
        first = and_(facts.c.crawl_id == spot.crawl_id, facts.c.position.in_(positions[:limit]))
        rows = connection.execute(select(facts.c.url, facts.c.title).where(first).order_by(facts.c.position))
        found = {url_key(url): (url, title) for url, title in rows}
        ids = page_ids(connection, site_id, found.keys())
    return [LinkIn(ids[key], *page) for key, page in found.items()], len(positions)
