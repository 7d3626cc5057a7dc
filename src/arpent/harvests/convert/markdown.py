"""The call to the converter, and the mending of what it writes."""

import re

from html_to_markdown import ConversionOptions, PreprocessingOptions, convert

from arpent.harvests.convert.placeholders import APART
from arpent.harvests.convert.syntax import CODE_SPAN
from arpent.html.nesting import flatten

_SPANS = re.compile(r"</?span\b[^>]*>")
_UNUSED_ATTRIBUTES = re.compile(
    r' [\w:-]++="(?<! href=")(?<! src=")(?<! alt=")(?<! start=")(?<! type=")(?<! checked=")'
    r'[^"<>]*+"(?=>| [^<>]{0,9000}+>)'
)
_BEFORE_A_QUOTE = re.compile(r"^ *+(?!(?:[-*+] |\d+\. )*>).++\n(?= *>)", re.M)
_EMPTY_QUOTED_LINES = re.compile(r"^( *+>[> ]*+\n)\1+", re.M)
_QUOTE_THEN_QUOTE = re.compile(r"</blockquote>(?=(?: |</?(?:div|section|aside|p)>){0,40}+<blockquote>)")
_SPACER = re.compile(r"<(p|div)>(?:&nbsp;|\s)++</\1>")
_SPACER = re.compile(r"(?<=\n\n)[ \xa0]+\n\n")
_APART_LINE = re.compile(rf"^[> ]*+{APART}\n(?:[> ]*+\n)?", re.M)
# Each branch opens with a plain character and only then looks behind, which lets the search skip other text quickly.
_FIXABLE = re.compile(
    rf"\\(?:(?<=\S \\)(?P<lone>\*)(?= )|.)|{CODE_SPAN}|\[(?<!!\[)\]\([^\s()]*\)|\]\([^\s)]*|<(?=[A-Za-z/!?])"
    r"|_(?<!\w_)\w*_(?!\w)"
)


def to_markdown(html: str, base: str) -> str:
    """Converts HTML that the parser has written out, in which `<` and `>` stand only around tags."""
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
    # Spans and most attributes mean nothing in Markdown, and take over half of the converter's time.
    html = _UNUSED_ATTRIBUTES.sub("", _SPANS.sub("", html))
    # A line break in the source is only a space, which the converter would keep as a break.
    html = _SPACER.sub("<p></p>", html.replace("\n", " "))
    html = html.replace("\u200b", "")  # a hint where to break a long name, which a search for that name would miss
    # The converter runs two quotations, or two admonitions, into one unless text stands between them.
    html, parted = _QUOTE_THEN_QUOTE.subn(f"</blockquote><p>{APART}</p>", html)
    result = convert(html, options)
    if any(str(warning.kind) == "depth_limit_exceeded" for warning in result.warnings):
        result = convert(flatten(html), options)
    markdown = _FIXABLE.sub(_fix_escaping, result.content or "").strip()
    if "\xa0" in markdown:
        markdown = _SPACER.sub("", markdown)
    if parted:
        markdown = _APART_LINE.sub("", markdown).replace(APART, "").strip()
    if "> " not in markdown:
        return markdown
    return _EMPTY_QUOTED_LINES.sub(r"\1", _BEFORE_A_QUOTE.sub("\\g<0>\n", markdown))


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
