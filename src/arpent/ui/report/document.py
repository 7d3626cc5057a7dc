"""Fills the report's template, and gives the result as a file or a link."""

import re
from enum import StrEnum, auto
from functools import cache, partial

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from arpent.audits.actions.brand import get_brand
from arpent.audits.actions.report import build_report, print_report
from arpent.audits.actions.sharing import share_report
from arpent.audits.models.brands import SharedReport
from arpent.db.workspace import Workspace
from arpent.logs.actions import summarise_logs
from arpent.logs.models import Period
from arpent.ui import addresses, changes, crawlers, speed
from arpent.ui.advice import app_translator
from arpent.ui.listings.log_pages import FINDINGS
from arpent.ui.report import words
from arpent.ui.report.colours import palette

POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"

_HEADING = re.compile(r'<section id="([\w-]+)">\s*<h2>(.*?)</h2>')


class ReportFormat(StrEnum):
    HTML = auto()
    PDF = auto()


def report_file(workspace: Workspace, site: str, lang: str, format: ReportFormat) -> bytes:
    html = report_html(workspace, site, lang)
    return print_report(workspace, html) if format is ReportFormat.PDF else html.encode()


def link_to_report(workspace: Workspace, site: str, lang: str, days: int, label: str, server: str) -> SharedReport:
    write, lang = partial(report_html, workspace, site, lang), app_translator(lang).lang
    return share_report(workspace, site, write, lang=lang, days=days, label=label, server=server)


def report_html(workspace: Workspace, site: str, lang: str) -> str:
    _ = app_translator(lang)
    report, logs = build_report(workspace, site), summarise_logs(workspace, site, Period())
    template = _environment().get_template("report.html")

    def short(text: str, length: int = 180) -> str:
        return addresses.short(_, report.crawl.home or f"https://{report.site}/", text, length)

    return template.render(
        report=report,
        logs=logs,
        log_findings=FINDINGS,
        speed=speed,
        brand=get_brand(workspace),
        _=_,
        words=words,
        change_words=changes,
        crawler_words=crawlers,
        short=short,
    )


@cache
def _environment() -> Environment:
    loader = PackageLoader("arpent.ui.report")
    found = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    found.globals.update(POLICY=Markup(POLICY), palette=palette)
    found.filters.update(headings=_headings, css_text=_css_text)
    return found


def _headings(html: Markup) -> list[tuple[str, Markup]]:
    """Gives the id and the title of each section that was written."""
    return [(id, Markup(title)) for id, title in _HEADING.findall(html)]


def _css_text(text: str) -> Markup:
    return Markup('"' + "".join(f"\\{ord(character):06x}" for character in text) + '"')
