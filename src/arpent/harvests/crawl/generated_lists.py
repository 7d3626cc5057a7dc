"""Pages that a generator makes from the code alone: listings of source files, and lists of an entry's uses."""

import re
from collections import Counter
from collections.abc import MutableMapping

from arpent.core.responses import Response
from arpent.core.spill_store import SpillStore
from arpent.core.urls import origin_of, path_of
from arpent.harvests.models.documents import Document, without_link_targets
from arpent.html.elements import parse, spaced_text

_FENCED = re.compile(r"^[ >]*(`{3,})[^\n]*\n.*?^[ >]*\1$", re.MULTILINE | re.DOTALL)
_LINE_ANCHOR = re.compile(rb"""\b(?:id|name)=["']?(?:l|line[-._]?)?0*([23])["' >]""", re.IGNORECASE)
_SOURCE_TITLE = re.compile(r"\bsource (?:file|code for)\b", re.IGNORECASE)
_NUMBERED_BY_SCRIPT = re.compile(rb'<pre class="[^"]{0,200}\b(?:linenums|line-number)\b')
_NAMED_AFTER_A_FILE = re.compile(r"\.[a-z]{1,4}\.html$")
_SUFFIX = re.compile(r"[-_][a-z]+(?=\.html?$)")
_CAPTION_WORDS = 25  # beside the code of a listing
_ROWS_SHARE = 0.6
_ENOUGH = 3  # listings with one mark in their address, and no other page


def is_source_listing(document: Document, response: Response) -> bool:
    """Whether the page is only code, with an anchor on each line or a title that says so. An example has neither."""
    if document.code_blocks != 1:
        return False
    prose = without_link_targets(_FENCED.sub("", document.markdown))
    if len(prose.split()) > max(_CAPTION_WORDS, len(document.markdown.split()) // 10):
        return False
    if _NAMED_AFTER_A_FILE.search(document.url) and _NUMBERED_BY_SCRIPT.search(response.body):
        return True  # a script gives its lines their anchors
    return len(set(_LINE_ANCHOR.findall(response.body))) == 2 or _SOURCE_TITLE.search(document.title) is not None


def usage_mark(document: Document, response: Response) -> str:
    """Gives what sets a list of uses or members apart from the page that it is about: `uses/` or `-members`.

    Such a list is at that page's address with one part added, links to it, and is made of rows that link elsewhere.
    """
    if document.code_blocks or not response.is_html:
        return ""
    links = set(document.links)
    mark = next((mark for mark, subject in _subjects(document.url) if subject in links), "")
    return mark if mark and _is_made_of_links(response) else ""


def _subjects(url: str) -> list[tuple[str, str]]:
    *above, folder, name = path_of(url).split("/")
    subjects = []
    if above and name and not name.startswith("index."):
        subjects.append((f"{folder}/", origin_of(url) + "/".join((*above, name))))
    if suffix := _SUFFIX.search(url):
        subjects.append((suffix[0], url[: suffix.start()] + url[suffix.end() :]))
    return subjects


def _is_made_of_links(response: Response) -> bool:
    body = parse(response.text()).remove("head, script, style, noscript, nav, header, footer, h1, h2, h3, caption, th")
    words = len(spaced_text(body).split())
    rest = len(spaced_text(body.remove(":is(tr, li, [class*=row]):has(a[href])")).split())
    return rest <= max(_CAPTION_WORDS, words * (1 - _ROWS_SHARE))


class ListingMarks:
    """Learns which folders and endings a manual keeps for its listings, so that the others need not be fetched."""

    def __init__(self, spill: SpillStore) -> None:
        self.known: set[str] = set()
        self._listings = Counter[str]()
        self._of_pages: MutableMapping[str, bool] = spill.mapping()

    def saw_listing(self, url: str, mark: str = "") -> None:
        for each in [mark] if mark else _marks(url):
            self._listings[each] += 1
            if self._listings[each] >= _ENOUGH and each not in self._of_pages:
                self.known.add(each)

    def saw_page(self, url: str) -> None:
        for mark in _marks(url):
            if mark not in self._of_pages:
                self._of_pages[mark] = True

    def tells(self, url: str) -> bool:
        return bool(self.known) and not self.known.isdisjoint(_marks(url))


def _marks(url: str) -> set[str]:
    path = path_of(url)
    return {f"{folder}/" for folder in path.split("/")[1:-1]} | set(_SUFFIX.findall(path))
