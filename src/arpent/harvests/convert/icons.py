"""What has no text for the eye: icons, diagrams, and words that only a screen reader or a language model gets."""

import re

from turbohtml import Element, Text

from arpent.harvests.convert.inventory import Inventory
from arpent.html.elements import attribute, spaced_text, text_of
from arpent.html.nodes import HEADINGS, element, replace

_FOR_SCREEN_READERS = ".sr-only, .visually-hidden, .screen-reader-text"
_LIGATURES = '.material-icons, [class*="material-symbols"]'  # a font draws the icon that their text names
_ICONS = "svg, :is(i, span):empty:is([aria-label], [title], [class*=icon], [class*=fa-], [class*=bi-])"
_ANSWER = re.compile(r"(?<=-)(?:check|tick|cross|xmark|times|minus|yes|no)(?![a-z])")
_CONTROLS = f"a, button, summary, label, [role=tab], pre, {HEADINGS}"
_HIDDEN = (
    f"{_FOR_SCREEN_READERS}, [hidden], [aria-hidden=true], .hidden, .d-none, "
    '[style]:is([style*=none], [style*=hidden], [style*="-999"], [style*="font-size:0"], [style*="font-size: 0"], '
    "[style*=clip], [style*=opacity])"
)
_STYLED_AWAY = re.compile(
    r"display:\s*none|visibility:\s*hidden|(?:left|top|indent):\s*-999|(?:font-size|opacity):\s*0(?![.\d])|clip(?:-path)?:"
)
_TO_A_MODEL = re.compile(
    r"llms(?:-full)?\.txt|\b(?:LLMs?|language models?|(?:AI|coding)[ -](?:agents?|assistants?|models?|tools?|crawlers?)"
    r"|(?:you are|you're) an? (?:AI|agent|assistant|bot)|(?:for|to) (?:AIs?|agents|assistants)|ChatGPT"
    r"|(?:previous|prior) instructions)\b|^\W*(?:AI|agents?|assistants?)\s*[:,]",
    re.I,
)
_UNFOLDS = "[role=tabpanel], [role=region], [aria-labelledby], [hidden=until-found], [class*=tab-], [class*=collaps]"
_LONGEST_NOTE = 2000  # characters


def drop_notes_to_models(body: Element, inventory: Inventory) -> None:
    """Removes text that no reader can see or unfold, and that speaks to a language model."""
    for node in inventory.select(body, _HIDDEN):
        text = node.text
        if len(text) > _LONGEST_NOTE or not _TO_A_MODEL.search(text):
            continue
        is_hidden = _STYLED_AWAY.search(attribute(node, "style")) or node.matches(
            f"{_FOR_SCREEN_READERS}, [hidden], .hidden, .d-none, [aria-hidden=true]"
        )
        is_shown_when_wide = re.search(r":(?:block|flex|inline|grid)|d-\w\w-", attribute(node, "class"))
        if is_hidden and not is_shown_when_wide and not _can_unfold(node, body):
            node.extract()


def _can_unfold(node: Element, body: Element) -> bool:
    """Says whether a button shows the element, which is then folded text, and a page may be about models."""
    name, before = node.attr("id"), next((each for each in node.previous_siblings if isinstance(each, Element)), None)
    if node.closest(f"{_UNFOLDS}, pre") or (before is not None and before.matches("button, summary, [aria-expanded]")):
        return True
    return name is not None and any(name == each.attr("aria-controls") for each in body.select("[aria-controls]"))


def write_icons(root: Element, inventory: Inventory) -> None:
    """Gives a diagram's labels and an icon's name. An icon that only adorns a link or a button gives nothing."""
    for node in inventory.select(root, _ICONS):
        if node.tag == "svg" and node.select_one("text, foreignObject") and not node.closest(_CONTROLS):
            _write_diagram(node)
        elif (name := _name_of(node)) and not _adorns(node):
            replace(node, Text(f" {name} "))
    inventory.remove(root, "svg")
    for node in inventory.select(root, f"span:is({_FOR_SCREEN_READERS}), {_LIGATURES}"):
        holder = node.closest("td, th, [role=cell], a[href]")
        is_all_it_says = holder is not None and text_of(holder) == text_of(node) and not holder.select_one("img")
        if not is_all_it_says or _is_permalink(holder):
            node.extract()


def _write_diagram(svg: Element) -> None:
    labels = list(filter(None, map(spaced_text, svg.select("text, foreignObject"))))
    title = svg.select_one(":scope > title")
    name = attribute(svg, "aria-label") or (text_of(title) if title else "")
    if len(labels) < 2:
        replace(svg, Text(f" {name or ''.join(labels)} "))
        return
    diagram = element("p", f"Diagram{f' ({name})' if name else ''}: {'; '.join(dict.fromkeys(labels))}")
    # The holder of a drawn Mermaid diagram would be taken for its source.
    replace(svg.closest("div.mermaid") or svg, diagram)


def _name_of(icon: Element) -> str:
    cell = icon.closest("td, [role=cell]")
    is_whole_cell = cell is not None and text_of(cell) == text_of(icon)
    if attribute(icon, "aria-hidden") == "true" and not is_whole_cell:
        return ""
    title = icon.select_one("title")
    name = attribute(icon, "aria-label") or (text_of(title) if title else attribute(icon, "title"))
    answer = _ANSWER.search(attribute(icon, "class")) if is_whole_cell else None
    return name or (answer[0] if answer else "")


def _adorns(icon: Element) -> bool:
    holder = icon.closest(f"{_CONTROLS}, dt, [class*=title], [class*=heading]")
    if holder is None:
        return icon.closest("p, li, td, th, dd, [role=cell]") is None
    return holder.tag != "a" or text_of(holder) != text_of(icon) or _is_permalink(holder)


def _is_permalink(holder: Element | None) -> bool:
    return holder is not None and holder.tag == "a" and not holder.closest("td, p, li")
