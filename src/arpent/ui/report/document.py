"""Fills the report's template."""

from functools import cache, partial
from urllib.parse import unquote

from jinja2 import Environment, PackageLoader, StrictUndefined

from arpent.audits.models.reports import Report
from arpent.core.text import one_line
from arpent.core.urls import origin_of
from arpent.ui import change_words
from arpent.ui.i18n import Translator
from arpent.ui.report import words


def report_html(report: Report, _: Translator) -> str:
    template = _environment().get_template("report.html")
    short = partial(_short, origin_of(report.crawl.home or f"https://{report.site}/"))
    return template.render(report=report, _=_, words=words, change_words=change_words, short=short)


@cache
def _environment() -> Environment:
    loader = PackageLoader("arpent.ui.report")
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def _short(origin: str, text: str, length: int = 180) -> str:
    """The site's own URLs as paths, with their accents."""
    parts = (
        unquote(part.replace(f"{origin}/", "/", 1)) if part.startswith(f"{origin}/") else part
        for part in text.split(" ")
    )
    whole = one_line(" ".join(parts))
    return whole if len(whole) <= length else f"{whole[: length - 1].rstrip()}…"
