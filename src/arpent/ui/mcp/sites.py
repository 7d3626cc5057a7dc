"""The tools for audits. A method's docstring is what the model reads of it."""

from dataclasses import asdict
from typing import Annotated

from pydantic import Field

from arpent.audits.actions.audit import audit
from arpent.audits.actions.browse import browse_pages
from arpent.audits.actions.causes import update_cause
from arpent.audits.actions.checks import check_urls
from arpent.audits.actions.overview import site_overview
from arpent.audits.actions.rules import known_rule
from arpent.audits.actions.speed import measure_speed
from arpent.audits.models.causes import CauseState
from arpent.audits.models.checks import MAX_LISTED_ONLINE, ListedUrl
from arpent.audits.models.views import PageQuery, PageSort
from arpent.audits.options import AuditOptions, SpeedOptions
from arpent.core.paging import Window
from arpent.core.progress import OnProgress
from arpent.db.workspace import Workspace
from arpent.keywords.actions.browse import browse_keywords
from arpent.keywords.actions.keywords import accept_keywords
from arpent.keywords.models.views import KeywordFacet, KeywordQuery, KeywordSort
from arpent.tabular.export.json import to_json
from arpent.ui.json_options import Text, with_arguments
from arpent.ui.mcp.replies import ROWS, Offset, SiteName, bounded, fitting, listing, short
from arpent.ui.mcp.waiting import WAIT_SECONDS, Runs, WaitSeconds

_PAGE_FIELDS = ("url", "status", "indexable", "title", "clicks", "extracted")
_FIGURES = ("keyword", "clicks", "impressions", "position", "volume")


class SiteTools:
    def __init__(self, workspace: Workspace, runs: Runs) -> None:
        self._workspace, self._runs = workspace, runs

    @with_arguments(AuditOptions, allow_private=False)
    async def audit_site(
        self, site: SiteName, *, options: AuditOptions, wait_seconds: WaitSeconds = WAIT_SECONDS
    ) -> str:
        """Crawl a site and judge each page for SEO. Gives the number of pages with each issue.

        If `ok` is false, `warnings` says why the site could not be seen.
        """

        def work(note: OnProgress) -> dict[str, object]:
            return asdict(audit(self._workspace, site, options, note))

        return await self._runs.wait_for(("audit", site, repr(options)), work, wait_seconds)

    async def check_urls(
        self,
        urls: Annotated[
            list[Text],
            Field(min_length=1, description="Each is a URL, or a URL, a space and the target it should redirect to."),
        ],
        site: Annotated[Text, Field(description="An audited site, to keep the results for list_checked_urls.")] = "",
        wait_seconds: WaitSeconds = WAIT_SECONDS,
    ) -> str:
        """Ask for each URL, and follow no link. Gives the counts, and as many rows as fit, those that failed first."""
        listed = [ListedUrl(*line.split(maxsplit=1)) for line in urls if line.strip()]

        def work(note: OnProgress) -> dict[str, object]:
            options = AuditOptions(allow_private=False)
            rows = check_urls(self._workspace, listed, site or None, options, note, MAX_LISTED_ONLINE)
            shown = fitting(map(bounded, sorted(rows, key=lambda row: row.ok)))
            return {"total": len(rows), "failed": sum(not row.ok for row in rows), "items": shown}

        return await self._runs.wait_for(("check", site, *urls), work, wait_seconds)

    @with_arguments(SpeedOptions, allow_private=False)
    async def measure_speed(
        self, site: SiteName, *, options: SpeedOptions, wait_seconds: WaitSeconds = WAIT_SECONDS
    ) -> str:
        """Time one page of each template in a browser, and name what slows it. A page takes about 30 seconds."""

        def work(note: OnProgress) -> dict[str, object]:
            found = measure_speed(self._workspace, site, options, note)
            return {"total": len(found.rows), "warnings": found.warnings, "items": fitting(map(bounded, found.rows))}

        return await self._runs.wait_for(("speed", site, repr(options)), work, wait_seconds)

    def list_issues(
        self,
        site: SiteName,
        issue: Annotated[str | None, Field(description="An issue's id, to list the pages that have it.")] = None,
        offset: Offset = 0,
    ) -> str:
        """List an audited site's issues, worst first, with advice; or, given one, its pages with the evidence."""
        if not issue:
            fixes = site_overview(self._workspace, site).fixes
            items = (asdict(fix.issue) | {"pages": fix.pages, "clicks": fix.clicks} for fix in fixes[offset:])
            return listing(items, offset, len(fixes))
        rule = known_rule(issue)
        found = browse_pages(
            self._workspace, site, PageQuery(issue=rule.id, sort=PageSort.CLICKS), Window(offset, ROWS)
        )
        pages = (
            {"url": page.url, "evidence": short(page.evidence.get(rule.id)), "clicks": page.clicks}
            for page in found.items
        )
        return listing(pages, offset, found.total, issue=rule)

    def find_pages(
        self,
        site: SiteName,
        under: Annotated[Text, Field(description="A folder, such as /blog/.")] = "",
        text: Annotated[Text, Field(description="A phrase of the page's own text, in any case or accents.")] = "",
        search: Annotated[Text, Field(description="Part of the URL, title, description or H1.")] = "",
        extracted: Annotated[
            Text,
            Field(description="An extractor's NAME: it found something. NAME=TEXT: it found TEXT. NAME=: nothing."),
        ] = "",
        cause: Annotated[Text, Field(description="The id of a cause, from list_causes.")] = "",
        offset: Offset = 0,
    ) -> str:
        """List an audited site's pages that pass these filters, with the values of its extractors."""
        query = PageQuery(
            search, sort=PageSort.PATH, descending=False, under=under, text=text, extracted=extracted, cause=cause
        )
        found = browse_pages(self._workspace, site, query, Window(offset, ROWS))
        pages = (bounded({name: getattr(page, name) for name in _PAGE_FIELDS}) for page in found.items)
        return listing(pages, offset, found.total, caveats=found.caveats)

    def update_cause(
        self,
        site: SiteName,
        cause: Annotated[Text, Field(description="Its id, from list_causes.")],
        state: CauseState | None = None,
        note: Annotated[str | None, Field(description="The client reads it in the report.")] = None,
        in_report: bool | None = None,
    ) -> str:
        """Set a cause's state or note, or leave it out of the report. The next crawl confirms or reopens `done`."""
        return to_json(bounded(update_cause(self._workspace, site, cause, state=state, note=note, in_report=in_report)))

    def list_gaps(self, site: SiteName, offset: Offset = 0) -> str:
        """List a site's keywords that no page covers. Keywords come from `arpent keywords import`."""
        return self._keywords(site, KeywordFacet.GAPS, offset, "subject")

    def list_likely_pages(self, site: SiteName, offset: Offset = 0) -> str:
        """List a site's keywords that have no target but whose subject a page covers, with that page's passage."""
        return self._keywords(site, KeywordFacet.LIKELY, offset, "likely_url", "likely_reason")

    def accept_likely_pages(self, site: SiteName, keywords: Annotated[list[Text], Field(min_length=1)]) -> str:
        """Make the likely pages of these keywords their targets."""
        accepted = accept_keywords(self._workspace, site, keywords)
        return listing(
            ({"keyword": each.keyword, "target_url": each.target_url} for each in accepted), 0, len(accepted)
        )

    def _keywords(self, site: str, view: KeywordFacet, offset: int, *more: str) -> str:
        query = KeywordQuery(view=view, sort=KeywordSort.IMPRESSIONS)
        found = browse_keywords(self._workspace, site, query, Window(offset, ROWS))
        rows = (bounded({name: getattr(row, name) for name in (*_FIGURES, *more)}) for row in found.items)
        return listing(rows, offset, found.total, keywords_imported=found.site_total, caveats=found.notes)
