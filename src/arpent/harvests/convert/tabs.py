"""Tabs: each label moves from the strip to the head of its panel."""

import re

from selectolax.lexbor import LexborNode as Node

from arpent.harvests.convert.nodes import (
    ancestors,
    attribute,
    below,
    children,
    drop,
    element,
    following,
    label,
    replace,
    text_of,
)

_STRIPS = (
    "[role=tablist], .vp-code-group > .tabs, ul:is(.nav-tabs, .tabs, .tabs-menu), "
    "div:is(.tabbed-labels, .tablist, .tab-labels, .tab-buttons)"
)
_PANELS = "[role=tabpanel], .tab-pane, .tabpanel, .tab-panel, .tabs-pane, .tabbed-block, .vp-code-group > .blocks > *"
_LOOSE_LABELS = "input[type=radio] + label"
_PANEL_KEYS = ("data-tab", "data-tab-content", "data-panel", "id")
_KEYED_TABS = 200
_ICONS = re.compile("[\ue000-\uf8ff]")  # private characters, which only the site's icon font can draw
_TARGETS = ("aria-controls", "data-bs-target", "data-target", "href")


def label_tabs(root: Node) -> None:
    strips = below(root, _STRIPS)
    by_id: dict[str | None, Node | None] = {}
    for node in below(root, "div[id], section[id]") if strips else ():
        # Hand-written pages repeat their ids from one group of tabs to the next.
        by_id[node.id] = None if node.id in by_id else node
    for strip in strips:
        if strip.css_first(f"{_PANELS}, pre"):  # an accordion, whose labels already stand before their panels
            continue
        tabs = below(strip, "[role=tab]") or below(strip, "label") or children(strip)
        panels = [_named_panel(tab, by_id) for tab in tabs]
        if not any(panels):
            panels = _panels_in_order(strip, tabs)
        for tab, panel in zip(tabs, panels, strict=True):
            if panel and panel.parent and (text := _name_of(tab)):
                panel.insert_before(label(panel, text), move=True)
        if any(panels):
            drop(strip)
        elif tabs and not strip.css_first("a[href]"):
            replace(strip, element(strip, "p", " / ".join(map(_name_of, tabs))))
    _label_by_key(root)
    for loose in below(root, _LOOSE_LABELS):
        if text := _name_of(loose):
            replace(loose, label(loose, text))


def _name_of(tab: Node) -> str:
    """A tab that shows only icons has its name in an attribute."""
    text = _ICONS.sub("", text_of(tab)).strip()
    return text if re.search(r"\w", text) else attribute(tab, "aria-label") or attribute(tab, "title") or text


def _label_by_key(root: Node) -> None:
    """Hand-written tabs, with no role or known class: a button and its panel share a key."""
    for tab in below(root, "button[data-tab], a[data-tab], li[data-tab]")[:_KEYED_TABS]:
        key, text = attribute(tab, "data-tab"), _name_of(tab)
        near = (node for outer in ancestors(tab, 3) for node in outer.css("div, section")[:_KEYED_TABS])
        panel = next((node for node in near if key in map(node.attrs.get, _PANEL_KEYS)), None)
        if key and text and panel and panel.parent and panel not in ancestors(tab, 3):
            panel.insert_before(label(panel, text), move=True)
            drop(tab)


def _named_panel(tab: Node, by_id: dict[str | None, Node | None]) -> Node | None:
    for node in (tab, *tab.css("a, button")):
        for name in _TARGETS:
            if panel := by_id.get(attribute(node, name).removeprefix("#") or "#"):
                return panel
    return None


def _panels_in_order(strip: Node, tabs: list[Node]) -> list[Node | None]:
    panels: list[Node | None] = []
    panel = _first_panel_after(strip)
    while panel and len(panels) < len(tabs) and not _is(panel, _STRIPS):
        if _is(panel, _PANELS):
            panels.append(panel)
        panel = following(panel)
    missing: list[Node | None] = [None] * (len(tabs) - len(panels))
    if len(panels) == 1:  # only the chosen tab's panel is in the page
        chosen = next((n for n, tab in enumerate(tabs) if attribute(tab, "aria-selected") == "true"), 0)
        return [*missing[:chosen], *panels, *missing[chosen:]]
    return panels + missing


def _first_panel_after(strip: Node) -> Node | None:
    outer: Node | None = strip
    for _ in range(4):
        if outer is None:
            break
        sibling = following(outer)
        for _ in range(3):
            if sibling is None:
                break
            if found := sibling.css_first(f"{_PANELS}, {_STRIPS}"):
                return found
            sibling = following(sibling)
        outer = outer.parent
    return None


def _is(node: Node, selector: str) -> bool:
    return node.css_first(selector) == node
