"""Code blocks: their exact text, and their language."""

import re
from itertools import chain, islice

from turbohtml import Element, Node, Text

from arpent.harvests.convert.inventory import Inventory
from arpent.harvests.convert.placeholders import RESERVED, Placeholders
from arpent.harvests.convert.syntax import fenced
from arpent.html.elements import attribute
from arpent.html.nodes import ancestors, children, following, parent_of

_HOLDERS = (
    "pre, xmp, listing, textarea, td.code > div.container, table:is(.js-file-line-container, .hljs-ln), "
    "div:is(.fragment:has(> div.line), .mermaid, .cm-content, .CodeMirror-code, "
    '[style*="white-space: pre;"][style*=mono i])'
)
_LINES_IN_CODE = "code > br, code > div, code > span.line, code > span.token-line"
_STYLED_AS_BLOCK = (
    'code[style*="white-space"], [style*="white-space"] > code, div > code[class*="language-"]:only-child'
)
_LINE_TAGS = frozenset(("div", "p", "li", "tr", "pre"))
_LINE = re.compile(r"(?:^|\s)(?:line|token-line|code-line|ec-line)(?:\s|$)")
_GUTTER_NAMES = (
    r"linenos?|lnt?|gutter|line-?num(?:ber)?|line-numbers-rows|blob-num|hljs-ln-numbers|CodeMirror-gutter-wrapper"
    r"|react-syntax-highlighter-line-number|copy(?:-?(?:button|btn))?|copy-code-button|ttc"
)
_GUTTER = re.compile(rf"(?:^|\s)(?:{_GUTTER_NAMES})(?:\s|$)", re.I)
_NOT_PLAIN = re.compile(
    r'<(?:br|div|p|li|tr|button)\b|</code><code|user-select|class="[^"]*?(?:[lL]ine|ln|gutter|copy|blob-)'
)
_HIDDEN_LINE = "boring"  # mdBook's class for a line that a button reveals
_BEFORE_THE_WHOLE = "\n\n**With hidden lines**\n\n"
_UNSELECTABLE = re.compile(r"user-select:\s*none")
_LANGUAGE_CLASS = re.compile(
    r"(?:^|\s)(?:language-|lang-|highlight-source-|highlight-|brush:\s*|sourceCode\s+(?!numberSource)|src-|hljs\s+"
    r"(?!lang)|code\s+(?=\w+\s+literal-block))([\w+#.-]+)"
)
_LANGUAGE_ATTRIBUTES = ("data-language", "data-lang", "language", "data-code-language", "syntax")
_WRAPPER = re.compile("code|highlight|language-", re.I)
_BRUSH = re.compile(r"brush:\s*([\w+#.-]+)")
_LANGUAGE = re.compile(r"[\w+#.-]{1,30}")
_SPOKEN = re.compile(r"(?!go|js|ts|sh|py|rb|md)[a-z]{2}(?:-\w+)*|zxx")
# Many generators give the language as a class with no prefix, where only its name tells it from any other class.
_KNOWN = re.compile(
    r"(?<!\S)(bash|c|clojure|console|cpp|csharp|css|dart|diff|dockerfile|elixir|erlang|go|graphql|groovy|haskell|html"
    r"|http|ini|java|javascript|js|json|jsx|julia|kotlin|lisp|lua|makefile|mermaid|nginx|ocaml|perl|php|powershell"
    r"|python|r|ruby|rust|scala|scheme|scss|sh|shell|sql|swift|tcl|toml|ts|tsx|typescript|xml|yaml|yml|zig)(?!\S)",
    re.I,
)
_NO_LANGUAGE = frozenset(("none", "nohighlight", "plain", "plaintext", "undefined", "null", "wrapper", "container"))


def set_aside_code(root: Element, inventory: Inventory, placeholders: Placeholders) -> int:
    """Replaces each code block by a placeholder, and counts them."""
    count = _set_aside_all(inventory.select(root, _HOLDERS), placeholders)
    # What is left of `code` stands outside any `pre`. With lines of its own, it is styled as a block.
    lined = [parent_of(line) for line in inventory.select(root, _LINES_IN_CODE)]
    lined += [code for code in root.select(_STYLED_AS_BLOCK) if "\n" in code.text.strip()]
    return count + _set_aside_all([code for code in dict.fromkeys(lined) if code and code != root], placeholders)


def _set_aside_all(holders: list[Element], placeholders: Placeholders) -> int:
    count = 0
    inner: set[Element] = set()
    for holder in holders:
        if holder in inner:
            continue
        html = holder.html
        if holder.tag == "pre" and not _NOT_PLAIN.search(html):
            text = holder.text
        else:
            text = _text_by_lines(holder)
            inner.update(holder.select(f"{_HOLDERS}, code"))
        text = _without_blank_ends(RESERVED.sub("", text))
        if not text or _is_gutter(holder, text):
            holder.extract()
        else:
            language = _language(holder, text, coloured="<span class=" in html)
            versions = _with_excerpt(holder, text) if f'class="{_HIDDEN_LINE}"' in html else [text]
            placeholders.put(holder, _BEFORE_THE_WHOLE.join(fenced(each, language) for each in versions))
            count += 1
    return count


def _with_excerpt(holder: Element, whole: str) -> list[str]:
    """Adds the lines that a reader is shown, when hidden ones break them up: the prose speaks of that excerpt."""
    excerpt = _without_blank_ends(RESERVED.sub("", holder.remove(f".{_HIDDEN_LINE}").text))
    return [whole] if excerpt in whole else [excerpt, whole]


def _without_blank_ends(text: str) -> str:
    if not text.strip():
        return ""
    start = text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1
    end = text.find("\n", len(text.rstrip()))
    return text[start:] if end < 0 else text[start:end]


def _text_by_lines(holder: Element) -> str:
    """Reads the code, where a line may end with a line feed, a `br`, the end of an element, or several at once."""
    preformatted = holder.tag in ("pre", "xmp", "listing", "textarea") or holder.select_one("pre") is not None
    spaced = preformatted or holder.select_one("br") is None
    pieces: list[str] = []
    owed = False  # a line's element has ended, and no line feed has followed yet
    todo: list[Node | int] = [*holder]
    todo.reverse()
    while todo:
        node = todo.pop()
        if isinstance(node, int):
            owed = len(pieces) == node or not pieces[-1].endswith("\n")
        elif isinstance(node, Text) or (isinstance(node, Element) and node.tag == "br"):
            text = node.data if isinstance(node, Text) else "\n"
            if isinstance(node, Text) and not preformatted and "\n" in text:
                text = "" if owed and text.isspace() else text if spaced else re.sub(r"\n[ \t\n]*", "", text)
            if text:
                pieces.append(f"\n{text}" if owed and text[0] != "\n" else text)
                owed = False
        elif isinstance(node, Element) and node.tag != "button":
            names = attribute(node, "class")
            if _GUTTER.search(names) and not _LINE.search(names) and _is_number_or_button(node, names):
                continue
            if _UNSELECTABLE.search(attribute(node, "style")) and node.text.strip().isdecimal():
                continue  # a line's number, from a highlighter that writes styles and no classes
            block = node.tag in _LINE_TAGS or (node.tag == "code" and "language-" in names)
            if block or _LINE.search(names):
                if owed or (block and pieces and not pieces[-1].endswith("\n")):
                    pieces.append("\n")
                owed = False
                todo.append(len(pieces))
            todo += [*node][::-1]
    text = "".join(pieces)
    return text if preformatted else text.replace("\xa0", " ")


def _is_number_or_button(node: Element, names: str) -> bool:
    """Tells a number or a button from a whole line, to which some highlighters give the same class."""
    return "copy" in names.lower() or names == "ttc" or not node.text.strip("0123456789.: \t\n\xa0+-")


def _is_gutter(holder: Element, text: str) -> bool:
    """Says whether this is a column of consecutive numbers beside another block of code."""
    numbers = text.split() if text.lstrip()[0].isdecimal() else []
    if not numbers or not all(number.isdecimal() and len(number) < 8 for number in numbers):
        return False
    if list(map(int, numbers)) != list(range(int(numbers[0]), int(numbers[0]) + len(numbers))):
        return False
    for outer in [holder, *ancestors(holder, 3)]:
        named = re.search("line-?n|gutter|lntd", attribute(outer, "class"), re.I)
        if named and not outer.text.strip("0123456789 \t\n"):
            return True
        if outer.tag == "td" and (beside := following(outer)) and (code := beside.select_one("pre")):
            return len(numbers) > 1 and len(code.text.strip().splitlines()) == len(numbers)
    return False


def _language(holder: Element, text: str, coloured: bool) -> str:
    inner = next((child for child in children(holder) if child.tag == "code"), None)
    near = [*([inner] if inner else []), holder, *ancestors(holder, 1)]
    for n, node in enumerate(chain(near, islice(ancestors(holder, 7), 1, None))):
        if node.tag in ("section", "article", "main", "body", "li"):
            break
        if n >= len(near) and not _WRAPPER.search(attribute(node, "class")):
            continue  # further out, `lang-en` and its like name the page's own language
        names = attribute(node, "class")
        named = _LANGUAGE_CLASS.search(names) or _BRUSH.search(attribute(node, "data-syntaxhighlighter-params"))
        named = named or (_KNOWN.search(names) if n < len(near) else None)
        name = next(filter(None, map(node.attr, _LANGUAGE_ATTRIBUTES)), named[1] if named else "").lower()
        if name == "default":  # Sphinx's name for "Python, if it reads as Python"
            return "pycon" if text.startswith(">>>") else "python" if coloured else ""
        if name:
            return name if _LANGUAGE.fullmatch(name) and name not in _NO_LANGUAGE else ""
    name = attribute(holder, "lang").lower()  # some renderers name the code's language there, and others the reader's
    return name if _LANGUAGE.fullmatch(name) and not _SPOKEN.fullmatch(name) and name not in _NO_LANGUAGE else ""
