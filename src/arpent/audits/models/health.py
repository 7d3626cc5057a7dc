"""A site's totals after a crawl."""

from dataclasses import dataclass

HISTORY = 24  # crawls whose totals are kept


@dataclass(frozen=True, slots=True)
class Health:
    crawl: int
    crawled_at: str
    pages: int
    with_errors: int
    score: int | None  # the percentage of pages with no error; 0 if the site cannot be indexed
    partial: bool  # the site may have pages that no crawl had reached, or this one kept some from before
    causes: int | None  # None until the causes of an earlier version's crawl have been looked at
    new_causes: int | None  # None with no earlier crawl to compare
