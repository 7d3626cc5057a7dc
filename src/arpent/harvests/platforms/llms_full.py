"""llms-full.txt: the text of every page in one file, or in parts that lead to one another."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from urllib.parse import quote

from arpent.core.messages import Message
from arpent.core.responses import Response
from arpent.core.urls import origin_of
from arpent.harvests.models.manifests import Ask, ListedPage, Listing
from arpent.harvests.platforms.listings import continued, lines_in, markdown_in
from arpent.harvests.platforms.places import link
from arpent.harvests.platforms.twins import page_behind

_NEXT_PART = re.compile(r"\[Next Page\]\(([^\s()]++)\)", re.IGNORECASE)
_SOURCE = r"(?:source(?:[ _]url)?|url)\**:\**[ \t]*+[<'\"]?(?P<source>(?:https?:/)?/[^\s>'\"]*+)[>'\"]?[ \t]*+$"
_FIELDS = r"(?:[\w-]++:[^\n]*+\n){0,20}?"
_PAGE_STARTS = (
    re.compile(rf"^# (?P<title>[^\n]++)\n\n?\**{_SOURCE}", re.MULTILINE | re.IGNORECASE),
    re.compile(rf"^---\n{_FIELDS}{_SOURCE}\n(?:[^\n]++\n){{0,20}}?---$", re.MULTILINE | re.IGNORECASE),
)
_TITLE = re.compile(r"^(?:title:|#) ++([^\n]++)", re.MULTILINE)


def ask(url: str, is_later: bool = False) -> Ask:
    return Ask("llms-full.txt", url, partial(_read, is_later))


def _read(is_later: bool, response: Response) -> Listing:
    here = response.final_url
    text = markdown_in(response)
    before, _, last_line = text.rpartition("\n")
    asks: tuple[Ask, ...] = ()
    warning = ""
    if found := _NEXT_PART.fullmatch(last_line.strip()):
        text, following = before, link(found[1], here)
        if following and origin_of(following) == origin_of(here):
            asks = (continued(ask(following, is_later=True), markdown_in),)
        else:
            warning = Message("{url} has more parts, but no way to them on this host.", url=here)
    pages = tuple(_sourced_pages(text, here))
    if not pages:
        pages = tuple(_headed_pages(text, here, "# "))
        if len(pages) < 2 and not (is_later or asks):
            pages = tuple(_headed_pages(text, here, "## ")) or pages
    if response.cut:  # its last page is only half there
        return Listing(pages[:-1])
    return Listing(pages, asks, warning=warning)


def _body(text: str) -> str:
    return text.strip("\n").rstrip().removesuffix("\n---").rstrip()


def _sourced_pages(text: str, here: str) -> Iterator[ListedPage]:
    """Finds the pages that say where they come from, under their title or in front matter."""
    starts = max((list(pattern.finditer(text)) for pattern in _PAGE_STARTS), key=len)
    for start, end in zip(starts, [*(later.start() for later in starts[1:]), len(text)], strict=False):
        if url := link(start["source"], here):
            body = _body(text[start.end() : end])
            named = _TITLE.search(start[0]) or _TITLE.search(body)
            title = named[1].strip("'\" ") if named else ""
            markdown = body if body.startswith("# ") or not title else f"# {title}\n\n{body}"
            yield replace(page_behind(url, title), sources=(), markdown=markdown + "\n")


def _headed_pages(text: str, here: str, mark: str) -> Iterator[ListedPage]:
    """Splits the text at its headings into pages, each with a route within the file as its address."""
    sections: list[list[str]] = []
    for line, is_prose in lines_in(text):
        if is_prose and line.startswith(mark):
            sections.append([])
        if sections:
            sections[-1].append(line)
    seen: Counter[str] = Counter()
    for heading, *lines in sections:
        # The file's own title has at most a quoted summary under it.
        if any(line.strip("- ") and not line.startswith(">") for line in lines):
            title = heading.removeprefix(mark).strip()
            slug = quote("-".join(re.findall(r"\w+", title.lower()))[:80] or "page")
            seen[slug] += 1
            route = slug if seen[slug] == 1 else f"{slug}~{seen[slug]}"
            body = _body("\n".join(lines))
            yield ListedPage(f"{here}#/{route}", title, markdown=f"# {title}\n\n{body}\n")
