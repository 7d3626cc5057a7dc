"""The labels of sites, pages and keywords."""

from collections.abc import Iterator, Mapping
from math import floor

from arpent.audits.models.changes import Change, Harm, PageChange
from arpent.audits.models.crawls import Crawl
from arpent.audits.models.issues import Issue, Severity
from arpent.audits.models.pages import Page
from arpent.audits.models.views import StatusGroup, status_group
from arpent.jobs.models import Job
from arpent.keywords.models.keywords import Source
from arpent.keywords.models.views import KeywordFacet
from arpent.ui import change_words
from arpent.ui.report import words as report_words
from arpent.ui.web.run_words import Label, RunWords


class Words(RunWords):
    def severity(self, level: Severity) -> Label:
        return Label(report_words.severity(self._, level), level)

    def status(self, group: StatusGroup) -> Label:
        _ = self._
        return {
            StatusGroup.OK: Label("OK", "good"),
            StatusGroup.REDIRECT: Label(_("Redirect"), "notice"),
            StatusGroup.CLIENT_ERROR: Label(_("Error 4xx"), "error"),
            StatusGroup.SERVER_ERROR: Label(_("Error 5xx"), "violet"),
            StatusGroup.NO_ANSWER: Label(_("No answer"), "warning"),
            StatusGroup.ROBOTS: Label("robots.txt", "plain"),
            StatusGroup.NOT_SEEN: Label(_("Not seen"), "plain"),
        }[group]

    def page_status(self, page: Page) -> Label:
        group = status_group(page.status, page.failure, bool(page.redirects), page.seen)
        if not (page.seen and page.status):
            return self.status(group)
        codes = [page.redirects[0].status, page.status] if page.redirects else [page.status]
        return Label(" → ".join(map(str, codes)), "error" if page.status >= 400 else self.status(group).tone)

    def source(self, source: Source | None) -> Label:
        _ = self._
        return {
            Source.MANUAL: Label(_("Manual"), "violet"),
            Source.GSC: Label(_("Ranking"), "good"),
            Source.CONTENT: Label(_("Content plan"), "cyan"),
            Source.TEXT: Label(_("Page text"), "notice"),
            None: Label(_("Without a page"), "error"),
        }[source]

    def keyword_view(self, view: KeywordFacet) -> Label:
        _ = self._
        return {
            KeywordFacet.MAPPED: Label(_("With a page"), "good"),
            KeywordFacet.GAPS: Label(_("Without a page"), "error"),
            KeywordFacet.WRONG_PAGES: Label(_("Wrong page ranks"), "warning"),
            KeywordFacet.CANNIBALISATION: Label(_("Cannibalised"), "violet"),
        }[view]

    def change(self, change: PageChange) -> Label:
        mild: dict[Harm | None, str] = {
            None: "good" if change.change == Change.ADDED or change.issues_fixed else "plain",
            Harm.NEW_NOTICE: "notice",
            Harm.NEW_WARNING: "warning",
        }
        return Label(change_words.change_label(self._, change), mild.get(change.harm, "error"))

    def field(self, name: str) -> str:
        return change_words.field_label(self._, name)

    def value(self, value: str | int | None) -> str:
        _ = self._
        if isinstance(value, bool):
            return _("yes") if value else _("no")
        return _.number(value) if isinstance(value, int) else value or _("none")

    def length(self, text: str) -> str:
        _ = self._
        return _.plural("{count} character", "{count} characters", len(text))

    def share(self, part: float, whole: float) -> str:
        """Rounded down, so that only all of them make 100%."""
        percent = floor(round(100 * part / whole, 6)) if whole else 0
        return f"< {self._.percent(0.01)}" if part and not percent else self._.percent(percent / 100)

    def caveats(self, crawl: Crawl, job: Job | None) -> Iterator[str]:
        return report_words.crawl_limits(self._, crawl, is_running=bool(job and job.state.is_active))

    def not_checked(self, reasons: Mapping[str, str], rules: Mapping[str, Issue]) -> Iterator[tuple[str, str]]:
        return report_words.not_checked(self._, reasons, rules)
