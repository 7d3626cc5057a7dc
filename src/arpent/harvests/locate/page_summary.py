"""What one page tells of the site around it: its links, its kind, and its likeness to another."""

import re
from dataclasses import dataclass

from arpent.core import limits
from arpent.core.responses import Response
from arpent.core.urls import path_of
from arpent.harvests.locate.languages import language_of, split_locale
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.patterns import fingerprints
from arpent.harvests.platforms.places import link
from arpent.html.elements import attribute, spaced_text
from arpent.html.shells import may_be_shell

_FORUMS = ("discourse", "vanilla", "phpbb", "flarum", "nodebb", "xenforo", "statuspage")
_MANUAL_MAKERS = (
    *("docbook", "doxygen", "javadoc", "rustdoc", "texi2", "makeinfo", "asciidoc", "pod", "mediawiki", "dokuwiki"),
    *("docutils", "exdoc"),
)
_MANUAL_TITLE = re.compile(
    r"\b(?:docs|do[ck]umentation|manual|manuel|handbook|(?:api|language) reference|user guide|knowledge base"
    r"|help cent(?:er|re)|centre d.aide|wiki)\b",
    re.IGNORECASE,
)
_ENDS_IN_DOCS = re.compile(r"\b(?:docs|documentation)\s*$", re.IGNORECASE)
_SELLING = re.compile(
    r"/(?:pricing|prices|tarifs?|plans|careers|customers|(?:request|book)-(?:a-)?demo|contact-sales)/?$"
)
_MOVES = re.compile(r"""(?:location(?:\.href)?\s*=|(?:window\.open|location\.assign)\()\s*["']([^"']+)["'](?!\s*\+)""")
_BUTTONS = 200
_SAME = 0.9


@dataclass(frozen=True, slots=True)
class PageSummary:
    url: str
    links: dict[str, str]  # from the address to its text
    translations: dict[str, str]  # from the language's tag to the address
    lang: str | None
    words: frozenset[str]
    assets: tuple[str, ...]
    marks: tuple[str, ...]  # fingerprints, the most telling first
    is_forum: bool
    is_manual: bool  # by its generator or its title
    has_code: bool
    has_sales_links: bool  # to the prices, or to a demonstration
    is_shell: bool

    @property
    def language(self) -> str:
        return language_of(split_locale(path_of(self.url))[0] or self.lang)

    def resembles(self, other: "PageSummary") -> bool:
        """Whether the two are one page. One that is served for any address may echo that address, or the time."""
        if self.url == other.url:
            return True
        if self.is_shell and other.is_shell and self.assets != other.assets:
            return False
        differing = (self.words ^ other.words) - _words(f"{self.url} {other.url}")
        new_links = {path_of(url) for url in self.links} - {path_of(url) for url in (self.url, *other.links)}
        return len(differing) <= (1 - _SAME) * len(self.words | other.words) and len(new_links) < 3


def summarise_page(response: Response) -> PageSummary:
    page = Markup(response)
    links: dict[str, str] = {}
    for node in page.select("a[href], area[href], frame[src]")[: limits.LINKS_PER_PAGE]:
        if url := link(node.attr("href") or node.attr("src") or None, page.base):
            image = node.select_one("img[alt]")
            label = node.select_one("h2, h3, h4, h5, h6") or node  # a card's heading, without its blurb
            names = spaced_text(label), node.attr("aria-label"), node.attr("title")
            text = next(filter(None, names), "") or (image and image.attr("alt")) or ""
            links[url] = links.get(url) or " ".join(text.split())[:200]
    for node in page.select("[onclick], [data-href]")[:_BUTTONS]:
        moves = _MOVES.search(attribute(node, "onclick")[:1000])
        if url := link(moves[1] if moves else node.attr("data-href") or None, page.base):
            links.setdefault(url, spaced_text(node)[:200])
    alternates = page.select("link[hreflang][href], a[hreflang][href]")
    translations = {
        attribute(node, "hreflang").lower(): link(attribute(node, "href"), page.base) for node in alternates
    }
    sells = any(_SELLING.search(path_of(url)) for url in links)
    titled = _MANUAL_TITLE.search(f"{page.text('title')} | {page.text('h1')}") is not None
    # A hosted manual keeps its vendor's menu, with the link to the prices.
    is_titled_manual = titled and (
        not sells or (page.has("pre") and _ENDS_IN_DOCS.search(page.text("title")) is not None)
    )
    return PageSummary(
        url=page.url,
        links=links,
        translations={tag: url for tag, url in translations.items() if url},
        lang=page.attribute("html", "lang") or None,
        words=_words(f"{page.text('title')} {page.visible_text}"),
        assets=tuple(path_of(url) for url in page.assets),
        marks=fingerprints(page),
        is_forum=any(map(page.made_by, _FORUMS)),
        is_manual=any(map(page.made_by, _MANUAL_MAKERS)) or is_titled_manual,
        has_code=page.has("pre") and not sells,
        has_sales_links=sells,
        is_shell=may_be_shell(len(page.visible_text.split()), len(links), has_scripts=page.has("script")),
    )


def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+", text.lower()))
