"""Fills the report's template."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from arpent.audits.actions.report import build_report
from arpent.db.workspace import Workspace
from arpent.logs.actions import summarise_logs
from arpent.logs.models import Period
from arpent.ui import addresses, changes, crawlers, speed
from arpent.ui.i18n import Translator
from arpent.ui.listings.log_pages import FINDINGS
from arpent.ui.report import words


def report_html(workspace: Workspace, site: str, _: Translator) -> str:
    report, logs = build_report(workspace, site), summarise_logs(workspace, site, Period())
    template = _environment().get_template("report.html")

    def short(text: str, length: int = 180) -> str:
        return addresses.short(_, report.crawl.home or f"https://{report.site}/", text, length)

    return template.render(
        report=report,
        logs=logs,
        log_findings=FINDINGS,
        speed=speed,
        _=_,
        words=words,
        change_words=changes,
        crawler_words=crawlers,
        short=short,
    )


@cache
def _environment() -> Environment:
    loader = PackageLoader("arpent.ui.report")
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
