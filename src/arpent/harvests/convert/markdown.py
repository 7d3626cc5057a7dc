"""The call to the converter, and the mending of what it writes."""

import re

from html_to_markdown import ConversionOptions, PreprocessingOptions, convert
from turbohtml import Element

from arpent.harvests.convert.placeholders import APART
from arpent.harvests.convert.syntax import CODE_SPAN, rewrite_lines
from arpent.html.nesting import flatten

_USED_ATTRIBUTES = ("href", "src", "alt", "start", "type", "checked")
_WITH_USED_ATTRIBUTE = ", ".join(f"[{name}]" for name in _USED_ATTRIBUTES)
_QUOTE_THEN_QUOTE = re.compile(r"</blockquote>(?=(?: |</?(?:div|section|aside|p)>){0,40}+<blockquote>)")
# Each pattern, or each of its branches, opens with a plain character, which lets the search skip other text quickly.
_BEFORE_A_QUOTE = re.compile(r"\n *+(?!(?:[-*+] |\d+\. )*>).++(?=\n *>)")
_EMPTY_QUOTED_LINES = re.compile(r"(\n *+>[> ]*+)\1+(?=\n)")
_SPACERS = re.compile(r"\n\n(?:[ \xa0]+\n\n)+")
_APART_LINE = re.compile(rf"^[> ]*+{APART}\n(?:[> ]*+\n)?", re.M)
_MAY_NEED_FIXING = re.compile(r"\\\*|\[\]\(|<[A-Za-z/!?]|_(?<!\w_)\w*_(?!\w)")
_FIXABLE = re.compile(
    rf"\\(?:(?<=\S \\)(?P<lone>\*)(?= )|.)|{CODE_SPAN}|\[(?<!!\[)\]\([^\s()]*\)|\]\([^\s)]*|<(?=[A-Za-z/!?])"
    r"|_(?<!\w_)\w*_(?!\w)"
)


def bare(root: Element) -> Element:
    """Strips the spans and attributes that mean nothing in Markdown, and would take half of the converter's time."""
    users = set(root.strip_tags("span").select(_WITH_USED_ATTRIBUTE))
    for node in root.iter_elements():
        if node not in users:
            node.attrs.clear()
    for attributes in (node.attrs for node in users):
        for name in set(attributes).difference(_USED_ATTRIBUTES):
            del attributes[name]
    return root


def to_markdown(html: str, base: str) -> str:
    """Converts the HTML of a `bare` element."""
    options = ConversionOptions(
        base_url=base,
        autolinks=False,
        bullets="-",
        escape_asterisks=True,
        expand_abbreviations=False,
        extract_metadata=False,
        hidden_content="reachable",
        highlight_style="none",
        include_blockquote_citations=False,
        inline_data_media="alt_text_only",
        preprocessing=PreprocessingOptions(enabled=False),
        sup_symbol="^",
    )
    html = html.replace("\n", " ")  # a line break in the source is only a space, which the converter would keep
    html = html.replace("\u200b", "")  # a hint where to break a long name, which a search for that name would miss
    # The converter runs two quotations, or two admonitions, into one unless text stands between them.
    html, parted = _QUOTE_THEN_QUOTE.subn(f"</blockquote><p>{APART}</p>", html)
    result = convert(html, options)
    if any(str(warning.kind) == "depth_limit_exceeded" for warning in result.warnings):
        result = convert(flatten(html), options)
    markdown = rewrite_lines(result.content or "", _MAY_NEED_FIXING, _with_fixed_escaping).strip()
    if "\xa0" in markdown:
        markdown = _SPACERS.sub("\n\n", markdown)
    if parted:
        markdown = _APART_LINE.sub("", markdown).replace(APART, "").strip()
    if "> " not in markdown:
        return markdown
    return _EMPTY_QUOTED_LINES.sub(r"\1", _BEFORE_A_QUOTE.sub("\\g<0>\n", f"\n{markdown}"))[1:]


def _with_fixed_escaping(line: str) -> str:
    return _FIXABLE.sub(_fix_escaping, line)


def _fix_escaping(found: re.Match[str]) -> str:
    """Escapes text such as `<name>` and `__init__`, and removes a link with no label."""
    text = found[0]
    match text[0]:
        case "<":
            return "\\<"
        case "_":
            return text.replace("_", "\\_")
        case "\\":
            return found["lone"] or text
        case "[":
            return ""
    return text
