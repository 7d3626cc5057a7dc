"""The app's labels for sites, pages, keywords, jobs and harvests."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from arpent.audits.models.changes import Change, Comparison, Harm, PageChange
from arpent.audits.models.crawls import Crawl
from arpent.audits.models.issues import Issue, Severity
from arpent.audits.models.pages import Page
from arpent.audits.models.views import StatusGroup, status_group
from arpent.audits.options import CrawlAs, Device
from arpent.core.messages import Message
from arpent.core.options import OptionField
from arpent.core.sites import Site
from arpent.harvests.models.products import CANCELLED, Resolution, Verdict
from arpent.harvests.models.views import LogEntry
from arpent.jobs.models import Job, JobKind, JobState, Queued
from arpent.keywords.models.keywords import Source
from arpent.keywords.models.results import KeywordCounts
from arpent.keywords.models.views import KeywordFacet
from arpent.ui import changes
from arpent.ui.i18n import Translator
from arpent.ui.keyword_counts import count_phrases
from arpent.ui.report import words as report_words
from arpent.ui.web.reasons import reason_label
from arpent.ui.web.toasts import Toast


class Label(NamedTuple):
    text: str
    tone: str  # a class of the style sheets


@dataclass(frozen=True, slots=True)
class Words:
    """Gives the labels of the app in its reader's language."""

    _: Translator

    def message(self, text: str) -> str:
        """Translates what an action or a run wrote, with the forms' labels in place of flags."""
        return self._.message(text)

    def choices(self, values: Iterable[str]) -> list[tuple[str, str]]:
        """Gives each of an option's choices with its words."""
        _ = self._
        named: dict[str, str] = {
            Device.MOBILE: _("Phone"),
            Device.DESKTOP: _("Computer"),
            CrawlAs.GOOGLEBOT_MOBILE: _("Googlebot, on a phone"),
            CrawlAs.GOOGLEBOT_DESKTOP: _("Googlebot, on a computer"),
        }
        return [(value, named.get(value, value)) for value in values]

    def period(self, text: str) -> str:
        """Writes an import's days as dates. A period that the file named in its own words stays as it is."""
        if not re.fullmatch(r"(\d{4}-\d\d-\d\d/?){1,2}", text):
            return text
        try:
            return " – ".join(self._.date(day, "medium") for day in text.split("/"))
        except ValueError:  # a header may name a day that does not exist
            return text

    def job_state(self, state: JobState) -> Label:
        _ = self._
        return {
            JobState.QUEUED: Label(_("Queued"), "plain"),
            JobState.RUNNING: Label(_("Running"), "notice"),
            JobState.CANCELLING: Label(_("Cancelling"), "warning"),
            JobState.DONE: Label(_("Done"), "good"),
            JobState.FAILED: Label(_("Failed"), "error"),
            JobState.CANCELLED: Label(_("Cancelled"), "plain"),
        }[state]

    def stage(self, name: str) -> str:
        """Names a resolver's stage, an audit's phase, or a job's kind."""
        _ = self._
        return {
            "audit": _("Audit"),
            "resolve": _("Resolution"),
            "refresh": _("Docs refresh"),
            "retry": _("Retry of failed products"),
            "index": _("Indexing by meaning"),
            "words": _("Indexing the words"),
            "model": _("Fetching the model"),
            "speed": _("Measuring speed"),
            "sync": _("Search Console sync"),
            "days": _("Reading the days of Search Console"),
            "starting": _("Starting"),
            "waiting": _("Waiting for its turn"),
            "discover": _("Reading the sitemaps"),
            "crawl": _("Crawl"),
            "resources": _("Checking resources"),
            "map": _("Mapping keywords"),
            "learned": _("Learned map"),
            "domain": _("Domain"),
            "prober": _("Probes"),
            "manifest": _("Manifests"),
            "agent": _("Agent"),
        }.get(name, name)

    def activity(self, job: Job) -> str:
        _ = self._
        if job.state == JobState.RUNNING:
            return _("Crawling") if job.phase == "crawl" else self.stage(job.phase or "starting")
        return _("Waiting for a worker") if job.state == JobState.QUEUED else self.job_state(job.state).text

    def extent(self, job: Job) -> str:
        _ = self._
        return _("{done} of {total}", done=job.done, total=job.total) if job.total else _.number(job.done)

    def outcome(self, job: Job) -> Toast:
        """Says how a job has ended."""
        _, result = self._, job.result
        if job.state == JobState.CANCELLED:
            return Toast([_("Stopped on request. What it had stored is kept.")], "warning")
        if job.state == JobState.FAILED or result is None:
            return Toast([self.message(job.error) if job.error else _("Failed")], "error", stays=True)
        if job.kind != JobKind.AUDIT:
            return Toast([self.message(result["message"])])
        counts = [
            _.plural("{count} page crawled", "{count} pages crawled", result["pages"]),
            _("{count} failing", count=result["errors"]),
            *map(self.message, count_phrases(KeywordCounts.of_result(result))),
            *([_("cut short by the page limit")] if result["truncated"] else []),
        ]
        lines = [" · ".join(counts), *map(self.message, result["warnings"])]
        return Toast(lines, "warning" if result["truncated"] else "good", True)

    def queued(self, queued: Queued) -> Toast:
        _ = self._
        said = _.plural("{count} product is queued.", "{count} products are queued.", len(queued.jobs))
        return Toast([said, *queued.refusals[:5]], stays=bool(queued.refusals))

    def tasks(self, sites: Iterable[Site]) -> Iterator[tuple[object, str]]:
        """Lists what a schedule can run."""
        _ = self._
        yield from ((site.id, _("Crawl {site}", site=site.key)) for site in sites)
        yield JobKind.REFRESH, _("Refresh all harvested docs")
        yield JobKind.RETRY, _("Retry the products to recrawl")

    def click_spans(self, comparison: Comparison) -> str:
        return changes.click_spans(self._, comparison)

    def clicks_around(self, change: PageChange) -> str:
        return changes.clicks_around(self._, change)

    def option(self, option: OptionField, value: Any) -> str:
        shown = ", ".join(value) if isinstance(value, list) else self.value(value)
        return self._("{option}: {value}", option=option.about.label, value=shown)

    def rhythms(self) -> dict[str, str]:
        _ = self._
        return {
            "0 3 * * *": _("Every night at 03:00"),
            "0 3 * * 1": _("Every Monday at 03:00"),
            "0 3 1 * *": _("On the 1st of the month at 03:00"),
        }

    def product_status(self, status: str) -> Label:
        _ = self._
        return {
            "done": Label(_("Done"), "good"),
            "needs_recrawl": Label(_("To recrawl"), "warning"),
            "dead-confirmed": Label(_("No documentation"), "plain"),
        }[status]

    def omission(self, cause: str) -> str:
        """Names a cause for which a harvest leaves pages out."""
        _ = self._
        return {
            "other_version": _("Pages of another version"),
            "other_language": _("Pages in another language"),
            "listing": _("Indexes, source listings and lists of uses"),
            "duplicate": _("Pages that repeat others"),
            "outside_root": _("Pages outside the documentation's place"),
            "unread_file": _("Files that were not read"),
            "excluded": _("Pages that your patterns leave out"),
            "not_documentation": _("Marketing, blogs and forums"),
            "no_text": _("Pages with no text"),
            "dead_link": _("Links that lead nowhere"),
        }.get(cause, cause)

    def verdict(self, verdict: Verdict) -> Label:
        _ = self._
        return {
            Verdict.OK: Label(_("Harvested"), "good"),
            Verdict.AGENT_RECOVERED: Label(_("Recovered by the agent"), "good"),
            Verdict.PARTIAL: Label(_("Partial"), "warning"),
            Verdict.WAF_429: Label(_("Rate-limited"), "error"),
            Verdict.WAF_403: Label(_("Blocked"), "error"),
            Verdict.ROBOTS_DISALLOWED: Label(_("Closed by robots.txt"), "violet"),
            Verdict.LOGIN_REQUIRED: Label(_("Behind a login"), "violet"),
            Verdict.TRULY_EMPTY: Label(_("No documentation"), "plain"),
            Verdict.UNREACHABLE: Label(_("Unreachable"), "error"),
            Verdict.UNRESOLVED: Label(_("No place found"), "notice"),
            Verdict.INCONCLUSIVE: Label(_("Inconclusive"), "notice"),
        }[verdict]

    def ending(self, result: Resolution) -> Label:
        is_cancelled = result.verdict_reason == CANCELLED
        return self.job_state(JobState.CANCELLED) if is_cancelled else self.verdict(result.verdict)

    def log_tone(self, entry: LogEntry) -> str:
        if entry.line:
            return self.verdict(entry.line["verdict"]).tone if entry.line["verdict"] else "notice"
        return next((self.job_state(state).tone for state in JobState if state == entry.verdict_reason), "plain")

    def stage_facts(self, line: Mapping[str, Any]) -> Iterator[str]:
        _ = self._
        if line["manifest_found"]:
            yield line["manifest_found"]
        if line["seeds_count"]:
            yield _.plural("{count} seed", "{count} seeds", line["seeds_count"])
        for code, count in line["http_codes"].items():
            yield f"{_('No answer') if code == '0' else f'HTTP {code}'} × {_.number(count)}".replace(" ", "\xa0")
        if line["escalation_level"]:
            yield _("Escalation L{level}", level=line["escalation_level"])
        if line["tokens"]:
            yield _.plural("{count} token", "{count} tokens", line["tokens"])

    def tested(self, answer: int | str, outcome: str) -> str:
        """Says what an address answered, and what the run made of it."""
        said = self.message(outcome if isinstance(outcome, Message) else reason_label(outcome) or "")
        return " · ".join(filter(None, (self.failure(answer) if isinstance(answer, str) else str(answer), said)))

    def reason(self, code: str) -> str:
        """Names a `verdict_reason`, or the state in which a job with none has ended."""
        return (
            self.job_state(JobState(code)).text if code in list(JobState) else self.message(reason_label(code) or code)
        )

    def failure(self, kind: str) -> str:
        return report_words.failure(self._, kind)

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

    def source(self, source: Source) -> Label:
        _ = self._
        return {
            Source.MANUAL: Label(_("Manual"), "violet"),
            Source.GSC: Label(_("Ranking"), "good"),
            Source.CONTENT: Label(_("Content plan"), "cyan"),
            Source.TEXT: Label(_("Page text"), "notice"),
        }[source]

    def keyword_view(self, view: KeywordFacet) -> Label:
        _ = self._
        return {
            KeywordFacet.MAPPED: Label(_("With a page"), "good"),
            KeywordFacet.GAPS: Label(_("Gap"), "error"),
            KeywordFacet.LIKELY: Label(_("Likely page"), "warning"),
            KeywordFacet.UNKNOWN: Label(_("Cannot tell"), "plain"),
            KeywordFacet.WRONG_PAGES: Label(_("Wrong page ranks"), "warning"),
            KeywordFacet.CANNIBALISATION: Label(_("Cannibalised"), "violet"),
        }[view]

    def change(self, change: PageChange) -> Label:
        mild: dict[Harm | None, str] = {
            None: "good" if change.change == Change.ADDED or change.issues_fixed else "plain",
            Harm.NEW_NOTICE: "notice",
            Harm.NEW_WARNING: "warning",
        }
        return Label(changes.change_label(self._, change), mild.get(change.harm, "error"))

    def field(self, name: str) -> str:
        return changes.field_label(self._, name)

    def value(self, value: str | int | None) -> str:
        _ = self._
        if isinstance(value, bool):
            return _("yes") if value else _("no")
        return _.number(value) if isinstance(value, int) else value or _("none")

    def field_value(self, name: str, value: str | int | None) -> str:
        return self.failure(str(value)) if name == "failure" and value else self.value(value)

    def length(self, text: str) -> str:
        _ = self._
        return _.plural("{count} character", "{count} characters", len(text))

    def caveats(self, crawl: Crawl, job: Job | None) -> Iterator[str]:
        return report_words.crawl_limits(self._, crawl, is_running=bool(job and job.state.is_active))

    def not_checked(self, reasons: Mapping[str, str], rules: Mapping[str, Issue]) -> Iterator[tuple[str, str]]:
        return report_words.not_checked(self._, reasons, rules)
