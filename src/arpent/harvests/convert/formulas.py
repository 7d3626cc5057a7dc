"""Formulas: each comes out once, as TeX, whether the page holds TeX, MathML or a picture that quotes its source."""

import re
from typing import cast

from turbohtml import Element, Text

from arpent.harvests.convert.inventory import Inventory
from arpent.harvests.convert.placeholders import OPEN, Placeholders
from arpent.html.elements import attribute, find
from arpent.html.nodes import children, element, replace

_FORMULAS = (
    'span.katex-display, span.katex, math, script[type^="math/tex"], span.math, div.math, .arithmatex, mjx-container, '
    "span.mwe-math-element, img:is(.math, .formulaInl, .formulaDsp, .latex)"
)
# MathJax 2 leaves a preview and a drawing before the script that holds the source.
_DRAWINGS = ".MathJax_Preview, .MathJax, .MathJax_Display, .MathJax_SVG, .MathJax_SVG_Display, .MathJax_CHTML"
_TEX = 'annotation[encoding*="tex" i]:not([encoding^="text" i]), script[type^="math/tex"]'
_DELIMITED = re.compile(r"\\\((.*)\\\)|\\\[(.*)\\\]|\$\$(.*)\$\$|\$(.*)\$", re.S)
_DISPLAYED = re.compile("display|block|true|Dsp")
_DEEPEST = 60
# Each kind ends at its next opening too, so that a text full of unclosed ones is still read once.
_BARE = re.compile(
    r"(?<!\\)(?:\\\((?P<inline>(?:[^\\]|\\[^()])++)\\\)|\\\[(?P<display>(?:[^\\]|\\[^\[\]])++)\\\]"
    r"|\$\$(?P<dollars>(?:[^\\$]|\\.)++)\$\$"
    r"|(?P<environment>\\begin(?P<name>\{(?:equation|align|gather|multline|eqnarray)\*?\})"
    r"(?:(?!\\(?:begin|end)(?P=name)).)++\\end(?P=name)))",
    re.S,
)
_ONE_SPAN = re.compile(r"\$([^$]+)\$")
_MAY_HOLD_TEX = r'descendant-or-self::*[text()[contains(., "\") or contains(., "$")]]'
_NOT_TYPESET = "code, tt, kbd, samp, .tex2jax_ignore, .mathjax_ignore"
_SCRIPT_OPENING = 1000  # characters

_SHAPES = {
    "mfrac": r"\frac{{{0}}}{{{1}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
    "msup": "{0}^{{{1}}}",
    "msub": "{0}_{{{1}}}",
    "msubsup": "{0}_{{{1}}}^{{{2}}}",
    "munderover": "{0}_{{{1}}}^{{{2}}}",
    "munder": r"\underset{{{1}}}{{{0}}}",
    "mover": r"\overset{{{1}}}{{{0}}}",
}
_ACCENTS = {"^": "hat", "ˆ": "hat", "¯": "bar", "‾": "bar", "―": "bar", "~": "tilde", "˜": "tilde", "˙": "dot"}
_ACCENTS |= {"→": "vec", "\u20d7": "vec"}
_COMMANDS = {"∑": "sum", "∏": "prod", "∫": "int", "∞": "infty", "×": "times", "⋅": "cdot", "±": "pm", "≤": "le"}
_COMMANDS |= {"≥": "ge", "≠": "ne", "\\": "backslash"}
_CHARACTERS = str.maketrans(
    {sign: f"\\{name} " for sign, name in _COMMANDS.items()}
    | {sign: f"\\{sign}" for sign in "{}%#&$_"}
    | {"−": "-", "\u2061": "", "\u2062": "", "\u2063": ""}  # the last three are invisible operators
)


def set_aside_formulas(root: Element, inventory: Inventory, placeholders: Placeholders) -> None:
    """Turns formulas into TeX. Within a line it is a code span between dollars, so that nothing in it is escaped."""
    formulas = inventory.select(root, _FORMULAS)
    if any(node.tag == "script" for node in formulas):
        formulas = root.remove(_DRAWINGS).select(_FORMULAS)
    done: set[Element] = set()
    for node in formulas:
        if node in done or OPEN in node.text:
            continue
        done.update(node.select(_FORMULAS))
        tex = _source(node).strip()
        if delimited := _DELIMITED.fullmatch(tex):
            tex = next(part for part in delimited.groups() if part is not None).strip()
        hints = " ".join(attribute(node, name) for name in ("class", "type", "display"))
        is_block = bool(node.tag == "div" or _DISPLAYED.search(hints) or node.select_one("math[display=block]"))
        _write(node, tex, placeholders, is_block=is_block)


def loads_typesetter(node: Element) -> bool:
    if node.tag not in ("script", "link"):
        return False
    source = (attribute(node, "src") or attribute(node, "href") or node.text[:_SCRIPT_OPENING]).lower()
    return "mathjax" in source or "katex" in source


def set_aside_bare_formulas(root: Element, placeholders: Placeholders) -> None:
    """Does the same for the TeX that stands in the text itself, where only its delimiters mark it."""
    for node in cast(list[Element], root.xpath(_MAY_HOLD_TEX)):
        if node.closest(_NOT_TYPESET):
            continue
        if node.tag == "span" and not children(node) and (whole := _ONE_SPAN.fullmatch(node.text)):
            _write(node, whole[1].strip(), placeholders, is_block=False)
            continue
        for text in [child for child in node if isinstance(child, Text)]:
            data, done = text.data, 0
            for found in _BARE.finditer(data):
                text.insert_before(Text(data[done : found.start()]), place := element("span"))
                tex = found["inline"] or found["display"] or found["dollars"] or found["environment"]
                _write(place, tex.strip(), placeholders, is_block=not found["inline"])
                done = found.end()
            text.data = data[done:]


def _write(node: Element, tex: str, placeholders: Placeholders, *, is_block: bool) -> None:
    if tex and is_block:
        placeholders.put(node, f"$$\n{tex}\n$$")
    elif tex:
        replace(node, element("span", "$", element("code", " ".join(tex.split())), "$"))


def _source(node: Element) -> str:
    if written := find(node, _TEX):
        return written.text
    if math := find(node, "math"):
        return attribute(math, "alttext") or _tex(math, _DEEPEST)
    pictured = find(node, "img[alt], [aria-label]")
    return node.text.strip() or ((attribute(pictured, "alt") or attribute(pictured, "aria-label")) if pictured else "")


def _tex(node: Element, depth: int) -> str:
    """Writes presentation MathML as TeX."""
    inner = children(node)
    if not inner or not depth or node.tag == "mtext":
        return _token(node)
    parts = [_tex(child, depth - 1) for child in inner]
    match node.tag, parts:
        case "semantics" | "maction", _:
            return parts[0]
        case "mphantom", _:
            return ""
        case "msqrt", _:
            return rf"\sqrt{{{''.join(parts)}}}"
        case "mtable", _:
            return r"\begin{matrix}" + r" \\ ".join(parts) + r"\end{matrix}"
        case "mtr" | "mlabeledtr", _:
            return " & ".join(parts)
        case "mfenced", _:
            opening, closing = (node.attr("open", "(") or "", node.attr("close", ")") or "")
            return opening.translate(_CHARACTERS) + ",".join(parts) + closing.translate(_CHARACTERS)
        case "mfrac", [above, below] if attribute(node, "linethickness").rstrip("pxtem") == "0":
            return rf"{{{above} \atop {below}}}"
        case "mover", [base, accent] if accent in _ACCENTS:
            return rf"\{_ACCENTS[accent]}{{{base}}}"
        case tag, [base, *rest] if tag in _SHAPES and rest:
            is_group = _SHAPES[tag].startswith("{0}") and bool(children(inner[0]))
            return _SHAPES[tag].format(f"{{{base}}}" if is_group else base, *rest, "")
    return "".join(parts)


def _token(node: Element) -> str:
    text = node.text.replace("\n", " ").translate(_CHARACTERS)
    if node.tag == "mtext":
        return rf"\text{{{text}}}" if text.strip() else r"\ "
    if node.tag == "mspace":
        return r"\ "
    name = text.strip()
    return rf"\mathrm{{{name}}}" if len(name) > 1 and name.isalpha() else text.lstrip()
