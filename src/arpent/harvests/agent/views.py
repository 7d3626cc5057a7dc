"""A page or a file in the few lines that the agent is shown."""

import re
from collections.abc import Collection

from arpent.core.responses import Response
from arpent.core.text import counted, one_line
from arpent.core.urls import site_key
from arpent.harvests.agent.models import PageView
from arpent.harvests.locate.hints import is_elsewhere, names_vendor, rate_address
from arpent.harvests.locate.page_summary import PageSummary
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.places import link
from arpent.harvests.platforms.shapes import data_in, format_of, is_page, text_paths

_PAGE_TEXT, _FILE_TEXT = 400, 700
_FILES = 8
_SCANNED = 500_000
_DATA_FILE = re.compile(r"""["'`=(]([\w./:~%@-]{1,200}\.(?:jsonl?|xml|txt|ya?ml)(?:\?[\w=&.-]{1,80})?)["'`)\s>]""")
_FETCHED = re.compile(r"""\b(?:fetch|getJSON)\(\s*["'`]([^"'`\s$]{1,200})["'`]""")
_MENU_SCRIPT = re.compile(r"(?:toc|nav|menu|tree|sidebar|pages|contents|routes|data)[^/]*$", re.IGNORECASE)
_LINKED_FILES = (
    "link[href]:not([rel*=stylesheet], [rel*=icon], [rel=canonical], [rel*=connect], [rel*=dns], [hreflang])"
)


def view_of(
    response: Response, summary: PageSummary, menu: Collection[str], label: str, run_by: str | None = None
) -> PageView:
    """`menu` holds the home page's links, which say the least about any other page. `run_by` is a script's page."""
    if not is_page(response):
        return _file_view(response, run_by)
    page, files = Markup(response), files_named_by(response)
    links = ranked({url: text for url, text in summary.links.items() if url != summary.url}, menu, label)
    first = dict(list(links.items())[: 2 * _FILES])
    is_manual = summary.is_manual or summary.has_code
    headline = f"is a page with {counted(len(links), 'link')}.{' It looks like documentation.' * is_manual}"
    text = one_line(f"{page.text('title')[:100]} | {(page.text('main') or page.visible_text)[: 10 * _PAGE_TEXT]}")
    return PageView(summary.url, headline, text[:_PAGE_TEXT], first | files | links | first)


def files_named_by(response: Response, run_by: str | None = None) -> dict[str, str]:
    """Those that may list pages, each with its kind. What a script fetches is relative to the page that runs it."""
    if not is_page(response):
        bases = filter(None, (run_by, response.final_url))
        return {url: kind for base in bases for url, kind in _first(_named_files(response.text(), base)).items()}
    page = Markup(response)
    linked = (*page.urls(_LINKED_FILES), *page.urls("iframe[src]", "src"))
    scripts = sorted(
        page.script_urls, key=lambda url: (not _MENU_SCRIPT.search(url), site_key(url) != site_key(page.url))
    )
    data = _named_files(page.html, page.base) | dict.fromkeys(linked, "(linked file)")
    return _first(data) | dict.fromkeys(scripts[: _FILES // 2], "(script)")


def ranked(links: dict[str, str], menu: Collection[str], label: str) -> dict[str, str]:
    def rank(url: str) -> tuple[bool, int, bool, bool]:
        return is_elsewhere(url), -rate_address(url), url in menu, not names_vendor(links[url], label)

    return {url: one_line(links[url]) for url in sorted(links, key=rank)}


def _file_view(response: Response, run_by: str | None) -> PageView:
    if b"\0" in response.body[:1000]:
        return PageView(response.final_url, "is a binary file.")
    start, format_name = one_line(response.text()[: 4 * _FILE_TEXT]), format_of(response)
    files = files_named_by(response, run_by)
    if format_name != "lines" and (paths := text_paths(data_in(response, format_name))):
        commonest = sorted(paths.items(), key=lambda each: -len(each[1]))[:6]
        shape = "; ".join(f"{path[:80]} ({len(values)}, as {values[0][:50]!r})" for path, values in commonest)
        text = one_line(f"Keys: {shape}. Start: {start[: _FILE_TEXT // 2]}")
        return PageView(response.final_url, f"is a file of data ({format_name}).", text, files)
    return PageView(response.final_url, "is a text file.", start[:_FILE_TEXT], files)


def _first(files: dict[str, str]) -> dict[str, str]:
    return dict(list(files.items())[:_FILES])


def _named_files(code: str, base: str) -> dict[str, str]:
    names = (*_FETCHED.findall(code[:_SCANNED]), *_DATA_FILE.findall(code[:_SCANNED]))
    return {url: "(data file)" for name in names if (url := link(name, base))}
