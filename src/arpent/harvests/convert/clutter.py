"""Menus, widgets, buttons and permalink signs that a tag, a role or a name gives away.

A name alone proves little: `sidebar` is also a box of text, and `navigation` a section's id. So each kind of name
comes with a test of what the element holds.
"""

import re
from collections import defaultdict
from enum import Enum, auto
from functools import cached_property, lru_cache
from itertools import islice

from turbohtml import Element

from arpent.harvests.convert.inventory import Inventory
from arpent.harvests.convert.layout import SMALL_PRINT, WIDGET
from arpent.html.elements import attribute, find, text_of
from arpent.html.nodes import HEADING_TAGS, HEADINGS, ancestors, own_text_length, parent_of, rename, unwrap, weigh


class _Kind(Enum):
    WIDGET = auto()
    FOOTER = auto()
    CONTENTS = auto()
    MENU = auto()
    HEADER = auto()
    SIDE = auto()


_NAMES = {
    _Kind.WIDGET: r"breadcrumbs?|pagination|pager|prev-next|next-prev"
    r"|(?:cookies?|gdpr|consent)-(?:banner|bar|notice|consent|popup|dialog|modal|law)|cookieconsent|onetrust|md-consent"
    r"|(?:md|page|docs?|article)-(?:feedback|votes?|rating|actions|relatives|subscribe|comments)|was-this-helpful"
    r"|feedback-(?:form|widget|section|container|wrapper|buttons?)|edit-(?:this-page|page|link|on-github)|last-updated"
    r"|skip-(?:link|nav|to)|back-to-top|share-(?:buttons|links)|social-(?:share|links|icons)"
    r"|line-numbers-wrapper|linenodiv|rst-versions"
    r"|(?:version|language|lang)-(?:switcher|selector|picker)|announcement-bar|md-source-file|toc-collapsible|quickview",
    _Kind.FOOTER: r"footer|foot|colophon|copyright|contentinfo",
    _Kind.CONTENTS: r"toc|table-of-contents|on-this-page|mini-toc|minitoc|contents-topic|local-toc|outline",
    _Kind.MENU: r"nav|navbar|navigation|navlinks|menu|menubar|mainmenu|submenu|(?:top|sub|side|bottom|left)nav"
    r"|topbar|toolbar|crumbs|related|tabs",
    _Kind.HEADER: r"header|masthead|banner|logo|tagline|branding",
    _Kind.SIDE: r"sidebar|side-bar|sidepanel|aside|cookies?|consent|feedback|modal|popup|newsletter",
}
_PATTERNS = {kind: re.compile(rf"\b(?:{names})\b") for kind, names in _NAMES.items()}
_TAGS = {"nav": _Kind.MENU, "footer": _Kind.FOOTER, "header": _Kind.HEADER, "aside": _Kind.SIDE}
_ROLES = {
    **dict.fromkeys(("search", "dialog", "alertdialog", "menu", "menubar", "toolbar", "tooltip"), _Kind.WIDGET),
    "navigation": _Kind.MENU,
    "contentinfo": _Kind.FOOTER,
    "banner": _Kind.HEADER,
    "complementary": _Kind.SIDE,
    "doc-toc": _Kind.CONTENTS,
}
_CANDIDATES = (
    "div, nav, footer, header, aside, section, ul, ol, form, details, address, table, td[class], td[id], p[class]"
)
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|_+")
_CALL_TO_ACTION = re.compile(
    r"\b(?:we use|uses) cookies|accept (?:all|cookies)|utilis\w+ des cookies|subscribe|helpful", re.I
)
_SHORT = 200  # characters
_PAGE_CHARACTERS = 1500


def drop_clutter(root: Element, title: str, marked: bool) -> None:
    """Removes menus and widgets. Where the page has `marked` the root as its content, what is in doubt is kept."""
    classifier = _ClutterClassifier(root, title, marked)
    gone: set[Element] = set()
    for node in root.select(_CANDIDATES):
        declared = _ROLES.get(node.attr("role") or "") or _TAGS.get(node.tag)
        kind = _kind_of(node) if node.tag != "section" or "class" in node.attrs else None
        if kind is None or (declared and kind not in (_Kind.WIDGET, _Kind.CONTENTS)):
            kind = declared
        if kind is None or node in gone:
            continue
        if (declared or not _is_section(node)) and classifier.is_clutter(node, kind, declared is not None):
            gone.update(node.select(_CANDIDATES))
            node.extract()


def _kind_of(node: Element) -> _Kind | None:
    return _kind_named(f"{node.attr('class', '')} {node.attr('id', '')}"[:300])


@lru_cache(maxsize=4096)
def _kind_named(names: str) -> _Kind | None:
    # Tailwind's classes, such as `lg:top-[--header]`, describe a style and not the element.
    words = " ".join(name for name in names.split() if not re.search(r"[:\[(/]|^(?:has|with|no|not|toctree)-", name))
    words = _HUMP.sub("-", words).lower()
    if "contents" in words.split() and ({"topic", "local"} & set(words.split()) or words == "contents contents"):
        return _Kind.CONTENTS
    return next((kind for kind, pattern in _PATTERNS.items() if pattern.search(words)), None)


def _is_section(node: Element) -> bool:
    """Says whether the element is a section, which generators name after its heading, whatever that says."""
    if re.search(r"\b(?:section|sect\d|refsect\d|chapter|admonition)\b", attribute(node, "class")):
        return not _kind_named(attribute(node, "class")[:300])
    heading = node.select_one(HEADINGS) if node.attr("id") else None
    if heading is None or weigh(node).is_links:
        return False
    said, named = (re.sub(r"[\W\d_]", "", text.lower()) for text in (text_of(heading), attribute(node, "id")))
    return bool(said) and (said == named or ((said in named or named in said) and not node.select_one("button, input")))


class _ClutterClassifier:
    def __init__(self, root: Element, title: str, marked: bool) -> None:
        self._root = root
        self._title = title
        self._marked = marked

    @cached_property
    def _prose(self) -> int:
        return weigh(self._root).prose

    @cached_property
    def _heading(self) -> Element | None:
        """Finds the page's own heading: a site's name is a link, or stands in the banner before it."""
        headings = [heading for heading in self._root.select("h1")[:10] if not weigh(heading).is_links]
        banner = next(filter(self._is_banner, ancestors(headings[0], 3)), None) if headings else None
        # A page's own header may be named like the site's. It holds the whole title, and leads nowhere.
        is_the_sites = banner is not None and (text_of(headings[0]) != self._title or find(banner, "a[href]"))
        free = headings[bool(is_the_sites) :] or headings
        return (
            next((heading for heading in free if self._title.startswith(text_of(heading).rstrip("¶#"))), free[0])
            if free
            else None
        )

    def _is_banner(self, node: Element) -> bool:
        if self._marked or any(outer.tag in ("article", "section") for outer in ancestors(node, 3)):
            return False
        return node.tag == "header" or _kind_of(node) is _Kind.HEADER

    def is_clutter(self, node: Element, kind: _Kind, declared: bool) -> bool:
        weight = weigh(node)
        if node.select_one("h1") and self._heading in node.select("h1"):
            return False
        if "line" not in attribute(node, "class") and node.select_one("pre"):
            return False
        if weight.prose > _SHORT and 2 * weight.prose > self._prose and not (declared and kind is _Kind.WIDGET):
            is_small_print = (
                kind is _Kind.FOOTER and weight.prose < _PAGE_CHARACTERS and SMALL_PRINT.search(text_of(node))
            )
            return bool(
                is_small_print or (not self._marked and node.tag in ("nav", "footer") and not node.select_one("h1, h2"))
            )
        match kind:
            case _Kind.WIDGET:
                return declared or weight.prose < 3 * _SHORT or node.select_one("button, input") is not None
            case _Kind.CONTENTS:
                return (weight.is_links or declared) and not self._lists_the_pages_below(node, _PAGE_CHARACTERS)
            case _Kind.MENU if declared:
                return not (self._marked and self._lists_the_pages_below(node, _SHORT))
            case _Kind.MENU:
                return self._is_menu(node, weight.is_links, weight.prose)
            case _Kind.FOOTER:
                return self._is_footer(node, weight.is_links)
            case _Kind.HEADER:
                return self._is_header(node, weight.is_links, weight.prose)
            case _Kind.SIDE:
                if find(node, "[role=doc-footnote], [role=doc-backlink], .footnote, .fn-backref"):
                    return False
                asks = node.select_one("button, input, a[href]") and _CALL_TO_ACTION.search(node.text)
                lists = weight.links > 2 and (weight.is_links or (not self._marked and weight.prose < _SHORT // 2))
                return lists or bool(asks and weight.prose < 3 * _SHORT)

    def _is_menu(self, node: Element, is_links: bool, prose: int) -> bool:
        if node.tag == "td" and self._marked:
            return False
        if self._marked:
            return is_links and not self._lists_the_pages_below(node, _SHORT)
        return is_links or (prose < _SHORT // 2 and node.select_one("a[href], input") is not None)

    def _is_footer(self, node: Element, is_links: bool) -> bool:
        if any(outer.tag in ("blockquote", "figure", "table") for outer in ancestors(node, 2)) and node.tag != "td":
            return False
        if find(node, '.footnotes, .footnote, [role=doc-endnotes], li[id^="fn"]'):
            return False
        if re.search(r"card|panel|modal|table", attribute(node, "class"), re.I):
            return False
        return not self._marked or node.tag == "footer" or is_links or WIDGET.search(text_of(node)) is not None

    def _is_header(self, node: Element, is_links: bool, prose: int) -> bool:
        if node.select_one("a[rel=next], a[rel=prev], a[rel=up]"):
            return True
        if not self._is_banner_place(node) or find(node, ".headertitle"):
            return False
        if node.select_one(HEADINGS) and not is_links:
            return self._heading is not None and prose < _SHORT
        return is_links or prose < _SHORT

    def _is_banner_place(self, node: Element) -> bool:
        """Says whether a header comes before all content, since a card, a table and an article have one too."""
        if self._marked or any(outer.tag in ("article", "section", "figure", "li") for outer in ancestors(node, 4)):
            return False
        return not _follows(node, f"{HEADINGS}, pre", levels=6)

    def _lists_the_pages_below(self, node: Element, most_prose: int) -> bool:
        """Says whether the page is for this list: it follows the heading, leads elsewhere, and stands alone."""
        links = [attribute(link, "href") for link in node.select("a[href]")]
        pages = {href.partition("#")[0] for href in links} - {""}
        if len(pages) < 2 or node.select_one("a[rel=next], a[rel=prev]"):
            return False
        if re.search(r"pag(?:e|inat)|crumb", attribute(node, "aria-label"), re.I):
            return False
        return self._prose - weigh(node).prose < most_prose and _follows(node, HEADINGS, levels=2)


def _follows(node: Element, selector: str, levels: int) -> bool:
    outers = (node, *ancestors(node, levels - 1))
    before = (sibling for outer in outers for sibling in islice(outer.previous_siblings, 40))
    return any(isinstance(sibling, Element) and find(sibling, selector) for sibling in before)


_CONTROLS = (
    "a:is(.srclink, .src, .md-content__button, .viewcode-back, .sl-anchor-link, :has(> .viewcode-link)), "
    'span.out-of-band, summary.hideme, div[class*="language-"] > span.lang, rustdoc-toolbar, '
    "clipboard-copy, select, dialog, input:not([type=checkbox]), label[for^=__], canvas, "
    'object:not([type="text/html"]), embed:not([type="text/html"])'
)
_PERMALINK = re.compile("anchor|headerlink|permalink|hash-link", re.I)
_LONGEST_LABEL = 40
_SIGNS = "#¶§🔗⚓↩\ufe0e\ufe0f\u200b\xa0 \n\t"
_COMMAND = re.compile(
    r"\W*(?:cop(?:y|ied|ier)\b.{0,20}|hide|show|expand.{0,6}|collapse.{0,6}|close|yes|no|share|print|run|try it"
    r"|ask ai|toggle.*)?\W*",
    re.I,
)
_SOURCE_CONTROL = re.compile(r"(?:(?:view|show|expand) source|source code in)\b", re.I)
_LINE_ANCHOR = re.compile(r"\d$")
_NEAR = 4  # nodes, of which two may be white space and one a permalink
_IN_TEXT = HEADING_TAGS | {"p", "li", "td", "th", "dt", "dd", "summary", "span", "strong", "em"}


def drop_widgets(root: Element, inventory: Inventory) -> None:
    inventory.remove(root, _CONTROLS)


def drop_folded_sources(root: Element) -> None:
    """Removes the listings that a "View source" control unfolds. Unlike an example, each has an anchor on its lines."""
    for control in root.select("label[for], summary"):
        if _SOURCE_CONTROL.match(text_of(control)):
            near = (islice(each.next_siblings, _NEAR) for each in (control, *ancestors(control, 1)))
            after = (each for siblings in near for each in siblings if isinstance(each, Element))
            blocks = (each for each in after if find(each, "pre") and not find(each, f"p, {HEADINGS}"))
            listing = next(blocks, None)
            if listing and any(_LINE_ANCHOR.search(attribute(line, "id")) for line in listing.select("pre [id]")[:3]):
                listing.extract()
                control.extract()


def drop_controls(root: Element, inventory: Inventory) -> None:
    """Removes permalink signs, buttons and links back to the top."""
    to_the_top: defaultdict[str, list[Element]] = defaultdict(list)
    for link in root.select("a[href]"):
        text = link.text.strip(_SIGNS)
        is_widget = len(text) < _LONGEST_LABEL and WIDGET.match(text) and _stands_alone(link)
        if is_widget or (not text and _is_permalink(link)):
            link.extract()
    for link in root.select(':is(div, p) > a[href^="#"]:only-child'):
        if not own_text_length(parent_of(link) or link) and not link.select_one("code"):
            to_the_top[link.html].append(link)
    for link in (link for links in to_the_top.values() if len(links) > 1 for link in links):
        link.extract()
    for link in root.select(f':is({HEADINGS}) a[href^="#"]'):
        is_whole_heading = text_of(link.closest(HEADINGS) or link) == text_of(link)
        is_sign = _PERMALINK.search(attribute(link, "class")) or not re.search(r"[!-~]|\w", link.text)
        if is_sign and not is_whole_heading:
            link.extract()
        else:
            unwrap(link)
    for button in inventory.select(root, "button"):
        _drop_button(button)


def _is_permalink(link: Element) -> bool:
    """Says whether a link with no words only marks a place, as against showing a picture or an operator."""
    if _PERMALINK.search(attribute(link, "class")):
        return True
    return "#" in attribute(link, "href") and not link.select_one("img, code")


def _stands_alone(link: Element) -> bool:
    parent = parent_of(link)
    return parent is not None and (parent.tag not in ("p", "li", "td") or text_of(parent) == text_of(link))


def _drop_button(button: Element) -> None:
    """Removes a button, but keeps its words when they are code, label folded text, or are part of a sentence."""
    names = attribute(button, "class")
    unfolds = button.matches("[aria-expanded], [aria-controls]") or re.search("accordion|collaps", names)
    parent = parent_of(button)
    if button.select_one("pre, code"):
        unwrap(button)
    elif _COMMAND.fullmatch(text_of(button)[:100]) or "copy" in names.lower():
        button.extract()
    elif parent and parent.tag in _IN_TEXT:
        unwrap(button)
    elif unfolds and "aria-haspopup" not in button.attrs:
        rename(button, "summary")
    else:
        button.extract()
