"""llms.txt: a Markdown list of pages, of their twins, and of further lists."""

import re
from collections.abc import Iterator
from functools import partial

from arpent.core.messages import Message
from arpent.core.responses import Response
from arpent.core.urls import host_of, path_of, registrable_domain, site_key
from arpent.harvests.models.manifests import Ask, ListedPage, Listing
from arpent.harvests.platforms import openapi
from arpent.harvests.platforms.listings import continued, lines_in, links_in, markdown_in, union
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.places import folder_of, link
from arpent.harvests.platforms.twins import page_behind, twin_key

DEPTH = 4

_INDEX = re.compile(r"/llms\.txt$|/_llms/")
_WHOLE_TEXT = re.compile(r"/llms[-_][\w-]+\.txt$|/_llms-txt/")
_SITEMAP = re.compile(r"/sitemap[\w-]*\.xml(?:\.gz)?$")
_BARE_URL = re.compile(r"\s*+(?:[-*+]|\d++\.)?\s*+([^:<]{0,200}:\s)?<?(https?://[^\s<>]++)")
_LINK_HEADER = re.compile(r"<([^<>]*+)>[^<]*?\bllms-txt\b")


def ask(url: str, root: str | None = None, depth: int = 0) -> Ask:
    """Asks for an llms.txt. With a `root`, the lists of the other products on the host are left alone."""
    return Ask("llms.txt", url, partial(_read, root, depth))


def advertised(page: Markup) -> tuple[str, ...]:
    hrefs = [*page.headers.get("x-llms-txt", "").split()[:1], *_LINK_HEADER.findall(page.headers.get("link", ""))]
    urls = [*(link(href, page.url) for href in hrefs), *page.urls('link[href$="llms.txt"], a[href$="llms.txt"]')]
    return tuple(dict.fromkeys(url for url in urls if url and site_key(url) == site_key(page.url)))


def _entries(text: str, base: str) -> Iterator[tuple[str, str, str]]:
    """Gives the section, the title and the address of each link."""
    section = ""
    for line, is_prose in lines_in(text):
        if not is_prose:
            continue
        if line.startswith(("# ", "## ")):
            section = line.strip("# ").lower()
        links = [(title, href) for title, href, _ in links_in(line) if href and not href.startswith("#")]
        if not links and (bare := _BARE_URL.match(line)):
            links = [((bare[1] or "").strip(": "), bare[2].rstrip(".,:;"))]
        for title, href in links:
            if url := link(href, base):
                yield section, title, url


def _concerns(index: str, root: str | None) -> bool:
    folder = re.split(r"(?<=/)(?:_llms|\.well-known)/", folder_of(index))[0]
    return root is None or path_of(folder).startswith(path_of(root)) or path_of(root).startswith(path_of(folder))


def _read(root: str | None, depth: int, response: Response) -> Listing:
    here = response.final_url
    domain = registrable_domain(host_of(here))
    pages: dict[str, ListedPage] = {}
    elsewhere: dict[str, ListedPage] = {}
    asks: list[Ask] = []
    roots: list[str] = []
    sitemaps: list[str] = []
    warning = ""
    for section, title, url in _entries(markdown_in(response), here):
        path = path_of(url)
        on_site = site_key(url) in (site_key(here), site_key(response.url))
        if (section == "optional" and not on_site) or _WHOLE_TEXT.search(path):
            continue
        is_own = on_site or registrable_domain(host_of(url)) == domain
        if openapi.is_named_like_one(url) or (re.search("openapi|swagger", section) and openapi.is_data(url)):
            asks.append(openapi.ask(url))
        elif _SITEMAP.search(path):
            sitemaps += [url] * on_site
        elif not _INDEX.search(path):
            page, found = page_behind(url, title), pages if is_own else elsewhere
            key = twin_key(page.url)
            if key not in found or (page.sources and not found[key].sources):
                found[key] = page
        elif not on_site:
            roots += [folder_of(url)] * is_own
        elif depth >= DEPTH:
            warning = Message(
                "{url} leads to lists nested more than {most} deep, which were not read.", url=here, most=DEPTH
            )
        elif _concerns(url, root):
            asks.append(continued(ask(url, root, depth + 1), markdown_in))
    # Other domains are mentions, unless they are all there is: some sites keep their Markdown elsewhere.
    listed = pages if pages or asks else elsewhere
    return union(Listing(tuple(listed.values()), tuple(asks), tuple(sitemaps), roots=tuple(roots), warning=warning))
