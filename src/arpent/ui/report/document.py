"""Fills the report's template."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from arpent.audits.models.reports import Report
from arpent.ui import addresses, changes, crawlers
from arpent.ui.i18n import Translator
from arpent.ui.report import words


def report_html(report: Report, _: Translator) -> str:
    template = _environment().get_template("report.html")

    def short(text: str, length: int = 180) -> str:
        return addresses.short(_, report.crawl.home or f"https://{report.site}/", text, length)

    return template.render(report=report, _=_, words=words, change_words=changes, crawler_words=crawlers, short=short)


@cache
def _environment() -> Environment:
    loader = PackageLoader("arpent.ui.report")
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
