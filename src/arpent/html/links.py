"""A page's links: where they lead, what they say, and which have no text or are not to be followed."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import compress, groupby, repeat
from typing import NamedTuple

from ada_url import check_url
from turbohtml import Element, Text

from arpent.core import limits
from arpent.core.text import one_line
from arpent.core.urls import belongs_to_cdn, normalise, origin_of, site_key, url_key
from arpent.html.elements import Elements, attribute, find, flattened_text
from arpent.html.fragments import is_among, place_named
from arpent.html.regions import CONTENT, Region

REFRESH_TARGET = re.compile(r"""\s*+[\d.]++\s*+[;,]\s*+(?:url\s*+=\s*+)?["']?([^"']++)""", re.IGNORECASE)

_NOT_FOLLOWED = frozenset(("nofollow", "ugc", "sponsored"))
_FROM_THE_ROOT = ("/", "https://", "http://")
_NAMING = ("alt", "title", "aria-label")
_LABELLED = '[aria-labelledby]:not([aria-labelledby=""])'
_IN_A_CARD = "a :is(div, p, li, br, h1, h2, h3, h4, h5, h6, style, script)"
_SCRIPTED = re.compile(r"onclick|role|aria-(?:controls|expanded|haspopup)|data-.*|[@:].*|\w+[-:](?:on|click).*")
_MALFORMED = re.compile(
    r"""(?!https?:)(?:h{0,2}t{1,3}p{1,2}s{0,2}|htts?|hhtps?|hptts?):/  # a misspelt scheme
    |https?(?:;?//|:(?![/\\]{2})|:///*+https?:?//)  # its colon or a slash is missing, or it comes twice
    |https?://(?:\.|[^/?@]*(?:,|\.\.)[^/?@]*(?:[/?]|$))  # a comma, or a dot too many, in its host
    |:// | www\.[\w-]+(?:\.[a-z]{2,})+(?:[/?]|$)  # no scheme
    |[\w.+-]+@(?:[a-z][\w-]*\.)+(?!(?:html?|php|png|jpe?g|gif|webp|svg|pdf)$)[a-z]{2,}$  # no mailto:
    |(?:["'“”]|%22|%20)++https?://""",
    re.IGNORECASE | re.VERBOSE,
)


class Link(NamedTuple):
    url: str  # with no fragment; empty for a place in the same page, or if `malformed` leads nowhere
    anchor: str = ""
    rel: str = ""
    fragment: str = ""
    malformed: str = ""  # the address as it is written, if it is mistyped


LinkRow = tuple[str, str, str, str, str]  # the fields of a `Link`, which takes ten times as long to make


class Links(NamedTuple):
    internal: dict[str, int]  # each with its key
    external: tuple[str, ...] = ()
    nofollow: tuple[int, ...] = ()
    unnamed: tuple[str, ...] = ()
    by_region: Mapping[Region, Sequence[LinkRow]] = {}  # every one, but for those to a place that the page itself has


class Resolver:
    """Resolves each address against no more of the base than it depends on, so that pages share a cache."""

    def __init__(self, base: str, page: str) -> None:
        self.base, self.page = base, page
        self._root, self._folder = f"{origin_of(base)}/", base[: base.partition("?")[0].rfind("/") + 1]

    def resolve(self, address: str) -> "_Target":
        return _resolve(address, self.base_for(address))

    def base_for(self, address: str) -> str:
        if address.startswith(_FROM_THE_ROOT):
            return self._root
        may_have_no_path = address < "!" or address[0] == "?" or ":" in address
        return self.base if may_have_no_path else self._folder

    def url(self, address: str) -> str:
        return self.resolve(address).url


class _Target(NamedTuple):
    url: str  # empty if it is no web address
    key: int
    site: str | None
    malformed: str


def read_links(elements: Elements, resolver: Resolver, regions: Mapping[Element, Region], ids: Container[str]) -> Links:
    """Reads a field of all the links at a time, which leaves the loops to the interpreter's own code."""
    has_own_base = resolver.base == resolver.page
    anchors = _anchors(elements, with_jumps=not has_own_base)
    hrefs = [(node.attr("href") or "").partition("#") for node in anchors]
    addresses = [href[0].strip() for href in hrefs]
    frames = [attribute(node, "src").partition("#")[0].strip() for node in elements.select("frame[src]")]
    targets, internal, external = _targets(in_reading_order(addresses + frames), resolver)
    if not all(are_read := list(map(targets.__contains__, addresses))):
        anchors, hrefs = list(compress(anchors, are_read)), list(compress(hrefs, are_read))
    found = list(map(targets.__getitem__, compress(addresses, are_read)))
    urls, texts = [target.url for target in found], _texts(elements, anchors)
    rels = [short_text(rel.lower()) if (rel := node.attr("rel")) else "" for node in anchors]
    fragments = _short_texts([href[2] for href in hrefs])
    rows = list(zip(urls, texts, rels, fragments, [target.malformed for target in found], strict=True))
    by_region = _by_region(rows, map(regions.get, anchors, repeat(CONTENT)))
    framed = {targets[address].url for address in frames if address in targets}
    if framed - {""}:
        by_region.setdefault(CONTENT, []).extend(map(Link, sorted(framed - {""})))
    for node in elements.select('a[href^="#"]') if has_own_base else ():
        if (fragment := (node.attr("href") or "")[1:].strip()) not in ids and (jump := _lost_jump(node, fragment, ids)):
            # Apart from the rest of its menu, which then stays the same on every page.
            by_region.setdefault(Region(-1, regions.get(node, CONTENT).position), []).append(jump)
    following = {rel for rel in set(rels) if _NOT_FOLLOWED.isdisjoint(rel.split())}
    unfollowed = internal.keys() - framed - set(compress(urls, map(following.__contains__, rels)))
    if unnamed := internal.keys() - framed - set(compress(urls, texts)):
        unnamed -= {url for url, node in zip(urls, anchors, strict=True) if url in unnamed and find(node, _LABELLED)}
    nofollow = tuple(map(internal.__getitem__, sorted(unfollowed)))
    return Links(internal, tuple(external), nofollow, tuple(sorted(unnamed)), by_region)


def _anchors(elements: Elements, *, with_jumps: bool) -> list[Element]:
    """Finds the links. A third of a manual's are jumps to a place in the same page, unless <base> says otherwise."""
    anchors = elements.select("a[href]" if with_jumps else 'a[href]:not([href^="#"])') + elements.select("area[href]")
    for node in elements.named("noscript"):
        if "href" in (markup := node.text):
            anchors += Elements(markup).select("a[href]")
    return anchors


def _texts(elements: Elements, anchors: Sequence[Element]) -> list[str]:
    if cards := {part.closest("a") for part in elements.select(_IN_A_CARD)}:
        texts = _short_texts([_card_text(node) if node in cards else node.text for node in anchors])
    else:
        texts = _short_texts([node.text for node in anchors])
    return texts if all(texts) else [text or _name_of(node) for text, node in zip(texts, anchors, strict=True)]


def _by_region(rows: list[LinkRow], regions: Iterable[Region]) -> dict[Region, list[LinkRow]]:
    by_region: dict[Region, list[LinkRow]] = {}
    end = 0
    for region, run in groupby(regions):
        start, end = end, end + len(list(run))
        by_region.setdefault(region, []).extend(rows[start:end])
    return by_region


def in_reading_order(addresses: Iterable[str]) -> list[str]:
    """Gives each once. Over the limit, the last come forward, since a menu may follow a flood of links."""
    unique = list(dict.fromkeys(addresses))
    if len(unique) <= limits.LINKS_PER_PAGE:
        return unique
    half, last = limits.LINKS_PER_PAGE // 2, len(unique) - limits.LINKS_PER_PAGE // 20
    return unique[:half] + unique[last:] + unique[half:last]


def short_text(text: str) -> str:
    """Puts a link's text or an image's alt on one line, of a bounded length."""
    line = " ".join(text.split())[: limits.ANCHOR_LENGTH]
    return line if line.isprintable() else one_line(line)


def _short_texts(texts: list[str]) -> list[str]:
    """Does the same to many, most of which need no change."""
    longest = limits.ANCHOR_LENGTH
    return [
        text
        if text.isprintable() and "  " not in text and text.strip() is text and len(text) <= longest
        else short_text(text)
        for text in texts
    ]


def _targets(addresses: list[str], resolver: Resolver) -> tuple[dict[str, _Target], dict[str, int], dict[str, None]]:
    """Resolves the addresses up to the limit. Also gives the other pages of the site, and those of other sites."""
    page, site = resolver.page, site_key(resolver.page)
    targets: dict[str, _Target] = {}
    internal: dict[str, int] = {}
    external: dict[str, None] = {}
    spellings = {url_key(page): page}  # the first of each page
    for address in addresses:
        url, key, link_site, malformed = target = resolver.resolve(address)
        if "%" in url:
            url = spellings.setdefault(key, url)
            target = _Target(url, key, link_site, malformed)
        if link_site == site:
            if url != page:
                internal[url] = key
        elif not (url or malformed) or len(external) == limits.LINKS_PER_PAGE:
            continue
        elif url:
            external[url] = None
        targets[address] = target
        if len(internal) == limits.LINKS_PER_PAGE:
            break
    return targets, internal, external


def _card_text(anchor: Element) -> str:
    """Gives the text of a link that holds blocks, with a space between them and with no style sheet of an icon."""
    texts = (node for node in anchor.descendants if isinstance(node, Text))
    return " ".join(node.data for node in texts if node.parent and not node.parent.matches("style, script"))


def _name_of(anchor: Element) -> str:
    """Gives what stands for the text of a link that has none: an image's alt, a title or a label."""
    names = (attribute(node, name) for name in _NAMING for node in (anchor, *anchor.iter_elements()))
    return short_text(flattened_text(anchor)) or next(filter(None, map(short_text, names)), "")


def _lost_jump(anchor: Element, fragment: str, ids: Container[str]) -> Link | None:
    """Gives a link to a place that its own page lacks, unless it is a button whose click a script takes."""
    if not (id := place_named(fragment)) or is_among(id, ids):
        return None
    if any(map(_SCRIPTED.fullmatch, anchor.attrs)):
        return None
    return Link("", short_text(anchor.text) or _name_of(anchor), "", short_text(fragment))


@lru_cache(maxsize=16_384)
def _resolve(href: str, base: str) -> _Target:
    url = normalise(href, base)
    is_unreadable = url is None and href.lower().startswith(("http:", "https:")) and not check_url(href)
    malformed = short_text(href) if is_unreadable or _MALFORMED.match(href) else ""
    if url is None or belongs_to_cdn(url):
        return _Target("", 0, None, malformed)
    return _Target(url, url_key(url), site_key(url), malformed)
