"""AWS: a landing page hides its guides in an input, and a guide lists its pages in JSON."""

import re
from collections import Counter
from functools import partial
from html import unescape
from urllib.parse import unquote

from arpent.core.responses import Response
from arpent.core.urls import origin_of, path_of
from arpent.harvests.models.manifests import Ask, Listing
from arpent.harvests.platforms.listings import continued, has_list, pages_at, unreadable
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.places import as_folder, folder_of, link
from arpent.harvests.platforms.platform import LOCALE, Platform, at
from arpent.harvests.platforms.values import dig, json_in, nodes_in

NAME = "aws"
CONTENTS = "toc-contents.json"

_HREF = re.compile(r"""<([\w:-]++)[^<>]*?\shref\s*+=\s*+(?:"([^"<]*+)"|'([^'<]*+)')""")
_LOCALE_PREFIX = re.compile(rf"^/(?=.._){LOCALE}(?=/)")


def recognise(page: Markup) -> Platform | None:
    cards = page.attribute("input#landing-page-xml", "value")
    if cards is not None:
        guides = Listing(roots=_guides(unquote(cards), page.url))
        return Platform(NAME, as_folder(page.url), guides, indexes=(at(page.url, "$"),))
    names = page.meta("tocs")
    if names is None and page.meta("guide") is None and not page.has("body.awsdocs"):
        return None
    root = folder_of(page.url)
    urls = (link(name.strip() or None, root) for name in (names or CONTENTS).split(";"))
    return Platform(
        NAME, root, Listing(asks=tuple(ask(url, root) for url in urls if url)), skipped=(r"\.(?:pdf|rss)$",)
    )


def ask(url: str, guide: str) -> Ask:
    return Ask(NAME, url, partial(_read, guide))


def _read(guide: str, response: Response) -> Listing:
    contents = dig(json_in(response.body), "contents")
    if contents is None:
        return unreadable(response)
    nodes = list(nodes_in(contents, "contents"))
    has_contents = has_list("contents")
    included = (link(node.get("include_contents") or None, guide) for node in nodes)
    return Listing(
        pages_at(guide, ((node.get("href") or None, node.get("title")) for node in nodes)),
        tuple(
            continued(ask(url, guide), has_contents) for url in included if url and origin_of(url) == origin_of(guide)
        ),
    )


def _service(url: str) -> str:
    """Names an address's service: the landing page `/rds/` and the guides under `/AmazonRDS/` are one."""
    slug = _LOCALE_PREFIX.sub("", path_of(url)).split("/")[1].lower()
    return re.sub(r"^(?:amazon|aws)|[-_]|^index\.html$", "", slug)


def _guides(cards: str, landing: str) -> tuple[str, ...]:
    """Gives one way into each guide of the landing page's own service, or into every service from the home page."""
    entries: dict[str, str] = {}
    votes: Counter[str] = Counter()
    for tag, double_quoted, single_quoted in _HREF.findall(cards):
        url = link(unescape(double_quoted or single_quoted), landing)
        if not url or origin_of(url) != origin_of(landing) or path_of(url).endswith((".pdf", ".rss", ".zip")):
            continue
        if path_of(url) != path_of(landing) and _service(url):
            entries.setdefault(as_folder(url), url)
            votes[_service(url)] += "footer" not in tag
    own = _service(landing)
    if own and votes and own not in votes:
        own = votes.most_common(1)[0][0]
    return tuple(url for url in entries.values() if not own or _service(url) == own)
