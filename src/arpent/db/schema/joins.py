"""Joins and conditions that the queries of several features share."""

from sqlalchemy import and_

from arpent.db.schema.audit import facts, issues, pages
from arpent.db.schema.keywords import ranking_pages

WITH_FACTS = pages.join(facts, and_(facts.c.crawl_id == pages.c.crawl_id, facts.c.position == pages.c.position))
RANKS = and_(ranking_pages.c.site_id == pages.c.site_id, ranking_pages.c.key == pages.c.key)

OF_PAGE = and_(issues.c.crawl_id == pages.c.crawl_id, issues.c.position == pages.c.position)
HEEDED = issues.c.ignored_by.is_(None)
