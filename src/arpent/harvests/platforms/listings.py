"""What readers share to read a manifest, in JSON or in Markdown, and to build its listing."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from html import escape

from arpent.core.messages import Message, sentences
from arpent.core.responses import Response
from arpent.core.text import one_line
from arpent.harvests.models.manifests import Ask, ListedPage, Listing
from arpent.harvests.platforms.places import link
from arpent.harvests.platforms.values import dig, json_in, text_in


def union(*listings: Listing) -> Listing:
    """Joins listings, with each page, request and place once. The first to name it wins."""
    pages: dict[str, ListedPage] = {}
    asks: dict[tuple[str, bytes | None], Ask] = {}
    for listing in listings:
        for page in listing.pages:
            if page.url not in pages or (pages[page.url].guessed and not page.guessed):
                pages[page.url] = page
        for ask in listing.asks:
            asks.setdefault((ask.url, ask.body), ask)
    return Listing(
        pages=tuple(pages.values()),
        asks=tuple(asks.values()),
        sitemaps=tuple(dict.fromkeys(url for listing in listings for url in listing.sitemaps)),
        descriptions=tuple(dict.fromkeys(found for listing in listings for found in listing.descriptions)),
        roots=tuple(dict.fromkeys(url for listing in listings for url in listing.roots)),
        warning=sentences(*dict.fromkeys(listing.warning for listing in listings)),
    )


def pages_at(base: str, entries: Iterable[tuple[object, object]]) -> tuple[ListedPage, ...]:
    """Gives the pages that (href, title) pairs name, each once. A section gives way to its page's own entry."""
    pages: dict[str, ListedPage] = {}
    titled_by_section: set[str] = set()
    for href, title in entries:
        url = link(href, base)
        is_section = isinstance(href, str) and "#" in href
        if url is None or (url in pages and (is_section or url not in titled_by_section)):
            continue
        pages[url] = ListedPage(url, one_line(text_in(title)))
        (titled_by_section.add if is_section else titled_by_section.discard)(url)
    return tuple(pages.values())


def continued(ask: Ask, is_part: Callable[[Response], object]) -> Ask:
    """Marks a request for a later part of a list, whose loss breaks that list off. `is_part` checks its format."""

    def read(response: Response) -> Listing:
        if is_part(response):
            return ask.read(response)
        return Listing(warning=Message("A list goes on at {url}, which cannot be read.", url=response.url))

    return replace(ask, read=read, continues=True)


def has_list(key: str) -> Callable[[Response], bool]:
    """Gives a test of whether a response is a JSON object with a list under that key."""
    return lambda response: isinstance(dig(json_in(response.body), key), list)


def unreadable(response: Response) -> Listing:
    """Judges a body that is not the JSON expected. Broken JSON is a loss; anything else is a catch-all's answer."""
    broken = response.body.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{") and json_in(response.body) is None
    return Listing(warning=Message("{url} is damaged or cut short.", url=response.final_url) if broken else "")


def article(url: str, title: str, body: str) -> ListedPage:
    """Makes a page of an article from a help centre's API, which keeps the title out of the body."""
    heading = "" if not title or body.lstrip().startswith("<h1") else f"<h1>{escape(title)}</h1>"
    return ListedPage(url, title, html=heading + body if body.strip() else None)


_HTML = re.compile(r"<(?:!doctype|!--|\?xml|html|head|body|meta|title|script|div|h1)\b", re.IGNORECASE)
_MISSING = re.compile(r"#* ?(?:404\W{0,3})?(?:page )?not found\s*$", re.IGNORECASE | re.MULTILINE)
_FENCE = re.compile(r"\s*+(`{3,}+|~{3,}+)([^`]*+)$")
_LINK = re.compile(
    r"(?<!!)\[((?:[^\[\]]++|\[[^\[\]]*+\])*+)\]"
    r"\(\s*+(?:<([^<>]*+)>|((?:[^\s()]++|\([^\s()]*+\)| (?![\s\"']))*+))([^()]*+)\)"
)


def markdown_in(response: Response) -> str:
    """Gives a manifest's Markdown, or nothing when a catch-all answered with a page or with "not found"."""
    text = response.text().replace("\r\n", "\n").strip()
    # A sidebar often opens with a comment that names the file.
    start = re.sub(r"\A(?:<!--.*?-->\s*)+", "", text[:2000], flags=re.DOTALL)
    return "" if _HTML.match(start) or _MISSING.match(start) or "\0" in start else text


def lines_in(text: str) -> Iterator[tuple[str, bool]]:
    """Gives each line of Markdown, and whether it is prose rather than fenced code."""
    fence = ""
    for line in text.split("\n"):
        found = _FENCE.match(line)
        yield line, not fence and not found
        if found and not fence:
            fence = found[1]
        elif found and found[1].startswith(fence) and not found[2].strip():
            fence = ""


def links_in(line: str) -> Iterator[tuple[str, str, str]]:
    """Gives the text, the target and the quoted title of each Markdown link."""
    for found in _LINK.finditer(line):
        yield found[1].strip("*` "), (found[2] or found[3] or "").strip(), found[4]
