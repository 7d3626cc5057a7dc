"""Tabs: each label moves from the strip to the head of its panel."""

import re

from turbohtml import Element

from arpent.harvests.convert.inventory import Inventory
from arpent.html.elements import attribute, find, find_all, text_of
from arpent.html.nodes import ancestors, children, element, following, label, parent_of, replace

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


def label_tabs(root: Element, inventory: Inventory) -> None:
    strips = inventory.select(root, _STRIPS)
    by_id: dict[str | None, Element | None] = {}
    for node in root.select("div[id], section[id]") if strips else ():
        # Hand-written pages repeat their ids from one group of tabs to the next.
        by_id[node.attr("id")] = None if node.attr("id") in by_id else node
    for strip in strips:
        if find(strip, f"{_PANELS}, pre"):  # an accordion, whose labels already stand before their panels
            continue
        tabs = strip.select("[role=tab]") or strip.select("label") or children(strip)
        panels = [_named_panel(tab, by_id) for tab in tabs]
        if not any(panels):
            panels = _panels_in_order(strip, tabs)
        for tab, panel in zip(tabs, panels, strict=True):
            if panel and panel.parent and (text := _name_of(tab)):
                panel.insert_before(label(text))
        if any(panels):
            strip.extract()
        elif tabs and not strip.select_one("a[href]"):
            replace(strip, element("p", " / ".join(map(_name_of, tabs))))
    _label_by_key(root)
    for loose in inventory.select(root, _LOOSE_LABELS):
        if text := _name_of(loose):
            replace(loose, label(text))


def _name_of(tab: Element) -> str:
    """Gives a tab's label, which is in an attribute when it shows only icons."""
    text = _ICONS.sub("", text_of(tab)).strip()
    return text if re.search(r"\w", text) else attribute(tab, "aria-label") or attribute(tab, "title") or text


def _label_by_key(root: Element) -> None:
    """Labels hand-written tabs, which have no role or known class: a button and its panel share a key."""
    for tab in root.select("button[data-tab], a[data-tab], li[data-tab]")[:_KEYED_TABS]:
        key, text = attribute(tab, "data-tab"), _name_of(tab)
        near = (node for outer in ancestors(tab, 3) for node in find_all(outer, "div, section")[:_KEYED_TABS])
        panel = next((node for node in near if key in map(node.attr, _PANEL_KEYS)), None)
        if key and text and panel and panel.parent and panel not in ancestors(tab, 3):
            panel.insert_before(label(text))
            tab.extract()


def _named_panel(tab: Element, by_id: dict[str | None, Element | None]) -> Element | None:
    for node in (tab, *tab.select("a, button")):
        for name in _TARGETS:
            if panel := by_id.get(attribute(node, name).removeprefix("#") or "#"):
                return panel
    return None


def _panels_in_order(strip: Element, tabs: list[Element]) -> list[Element | None]:
    panels: list[Element | None] = []
    panel = _first_panel_after(strip)
    while panel and len(panels) < len(tabs) and not panel.matches(_STRIPS):
        if panel.matches(_PANELS):
            panels.append(panel)
        panel = following(panel)
    missing: list[Element | None] = [None] * (len(tabs) - len(panels))
    if len(panels) == 1:  # only the chosen tab's panel is in the page
        chosen = next((n for n, tab in enumerate(tabs) if attribute(tab, "aria-selected") == "true"), 0)
        return [*missing[:chosen], *panels, *missing[chosen:]]
    return panels + missing


def _first_panel_after(strip: Element) -> Element | None:
    outer: Element | None = strip
    for _ in range(4):
        if outer is None:
            break
        sibling = following(outer)
        for _ in range(3):
            if sibling is None:
                break
            if found := find(sibling, f"{_PANELS}, {_STRIPS}"):
                return found
            sibling = following(sibling)
        outer = parent_of(outer)
    return None
