"""MadCap Flare: the help system names its table of contents, whose pages are in numbered scripts."""

import re
from functools import partial
from html import unescape

from arpent.core.messages import Message
from arpent.core.responses import Response
from arpent.harvests.models.manifests import Ask, Listing
from arpent.harvests.platforms.listings import continued, pages_at
from arpent.harvests.platforms.literals import literal_after
from arpent.harvests.platforms.markup import Markup
from arpent.harvests.platforms.places import link
from arpent.harvests.platforms.platform import Platform, at
from arpent.harvests.platforms.values import dict_in, dig, list_in, text_in

NAME = "madcap-flare"
CHUNKS = 500

_ATTRIBUTE = "data-mc-path-to-help-system"
_DEFINE = r"\bdefine\s*\("


def recognise(page: Markup) -> Platform | None:
    root = page.stated_root(page.attribute(f"html[{_ATTRIBUTE}]", _ATTRIBUTE))
    if root is None:
        return None
    is_frame = page.attribute("html", "data-mc-runtime-file-type") == "Default"
    return Platform(
        NAME,
        root,
        Listing(asks=(ask(root),)),
        Listing(sitemaps=(root + "Sitemap.xml",)),
        skipped=(at(root, r"(?:Data|Skins|Resources)/|Search\.htm|\w+_CSH\.htm"),),
        indexes=(at(page.url, "$"),) if is_frame else (),
        # Links add the menu's state as a query.
        article_ids=(r"^https?://[^/]+(/[^?]*\.html?)(?:\?|$)",),
    )


def ask(root: str) -> Ask:
    return Ask(NAME, root + "Data/HelpSystem.xml", partial(_read_help_system, root))


def _read_help_system(root: str, response: Response) -> Listing:
    element = response.text().partition("<WebHelpSystem")[2].partition(">")[0]
    found = re.findall(r"""\s(Toc|DefaultUrl)\s*+=\s*+("[^"]++"|'[^']++')""", element)
    named = {name: unescape(value[1:-1]).lstrip("/") for name, value in found}
    contents = link(named.get("Toc"), root)
    asks = (Ask(NAME, contents, partial(_read_contents, root)),) if contents else ()
    return Listing(pages_at(root, [(named.get("DefaultUrl"), "")]), asks)


def _read_contents(root: str, response: Response) -> Listing:
    contents = literal_after(_DEFINE, response.text())
    count, prefix = dig(contents, "numchunks"), text_in(contents, "prefix")
    if not isinstance(count, int) or not prefix:
        return Listing()
    urls = (link(f"./{prefix}{number}.js", response.final_url) for number in range(min(count, CHUNKS)))
    lost = Message("{url} has more than {most} parts, and the rest were not read.", url=response.final_url, most=CHUNKS)
    return Listing(
        asks=tuple(continued(Ask(NAME, url, partial(_read_chunk, root)), _is_chunk) for url in urls if url),
        warning=lost if count > CHUNKS else "",
    )


def _is_chunk(response: Response) -> bool:
    return isinstance(literal_after(_DEFINE, response.text()), dict)


def _read_chunk(root: str, response: Response) -> Listing:
    """Reads a part of the contents. A page's key opens with a slash, yet is relative to the root."""
    topics = dict_in(literal_after(_DEFINE, response.text()))
    entries = (("." + key, next(iter(list_in(topic, "t")), "")) for key, topic in topics.items() if key[:1] == "/")
    return Listing(pages_at(root, entries))
