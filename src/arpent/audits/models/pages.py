"""What one crawl saw of a page, and what a user is shown of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from arpent.audits.models.ignores import IgnoredIssue
from arpent.core.responses import Failure, Hop
from arpent.sites.facts import RenderDifferences


@dataclass(frozen=True, slots=True)
class Page:
    """A row of a site's inventory. The fields are those of `arpent pages --format json`."""

    id: str
    url: str
    final_url: str
    redirects: tuple[Hop, ...]
    status: int
    failure: Failure | None
    detail: str | None
    in_sitemap: bool
    content_type: str | None
    cut: bool
    indexable: bool
    title: str | None
    meta_description: str | None
    h1: str | None
    h1_count: int
    lang: str | None
    canonical: str | None
    robots: str | None
    word_count: int
    crawled_at: str
    seen: bool
    issues: tuple[str, ...] = ()
    evidence: Mapping[str, str] = field(default_factory=dict)
    keyword_count: int = 0
    clicks: int | None = None  # from search, when imported data names the page
    ignored: Mapping[str, IgnoredIssue] = field(default_factory=dict)
    render_differences: RenderDifferences | None = None
    content_from: str | None = None  # when it was last read, if the last request was kept out
    template: str | None = None  # names the pages that are built like it
    schema_types: tuple[str, ...] | None = None  # None if its structured data was not read
    facts: Mapping[str, Any] = field(default_factory=dict)  # by extractor; one that has not read the page is left out
    extracted: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by each custom extractor that has read it
    not_checked: Mapping[str, str] = field(default_factory=dict)  # the rules that lack a fact of it, with the reason
    first_status: int = 0  # its own answer, before any redirect
    depth: int | None = None  # clicks from the home page, if the shortest path is known
    links_in: int | None = None  # the other pages that link to it, directly or through a redirect
    bytes: int | None = None  # uncompressed
    response_ms: int | None = None
