"""A page that is served as Markdown: its front matter, its links and its platform's boilerplate."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import yaml

from arpent.core.limits import FACT_LENGTH, LINKS_PER_PAGE
from arpent.core.urls import normalise
from arpent.harvests.convert.blocks import followable_url
from arpent.harvests.convert.syntax import CODE_SPAN, LINK_TARGET
from arpent.html.links import in_reading_order

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(?=[\w\"'#-])((?:.*\n){0,500}?)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)")
_KEY = re.compile(r"^[\w\"'-]+\s*[:=]", re.M)
_TITLE = re.compile(r"^title\s*[:=]\s*(.*(?:\n[ \t]+\S.*)*)", re.M)
_FENCE = re.compile(r"(?:[ \t>]|[-*+] |\d{1,9}[.)] )*+(`{3,}+(?=[^`]*$)|~{3,}+)(.*)")
_ITEM = re.compile(r"(?:[-*+]|\d{1,9}[.)]|!!!|\?\?\?\+?|===)\s|<|:")
_HEADING = re.compile(r"^# +(\S.*)|\A(\S.*)\n=+$", re.M)
_ADDRESS = re.compile(
    rf"\\.|{CODE_SPAN}"
    rf"|(?P<image>!\[[^\[\]\n]*+\]\( *)(?P<source>{LINK_TARGET})"
    r"|(?P<before>\]\( *<|\]\( *|^ {0,3}\[(?!\^)[^\]\n]++\]: +(?=\S+(?: +[\"'(].*)?$)<?|(?<=\s)(?:href|src)=\")"
    r"(?P<address>(?<=[<\"])[^<>\"\n]++|(?:[^\s()<>\"]++|\([^\s()]*+\))++)"
    r"|(?P<bare>https?://[^\s<>()\"\]]++)",
    re.M,
)
_BOILERPLATE = re.compile(
    r"^<AgentInstructions>(?s:.{0,5000}?)</AgentInstructions>"
    r"|^import (?:\{[^}]{0,1000}\}|\w+) from [\"'][^\"'\n]+[\"'];?$"
    r"|^Built with \[Mintlify\].*",
    re.M,
)
_POINTER = re.compile(r"\A(\s*+(?:# .*+\n\s*+)?)((?:>.*+\n)++|.*+\n)")
_POINTS_AT_AN_INDEX = re.compile(
    r"(?is)(?=.*llms(?:-full)?\.txt).*(?:documentation index|for (?:ai|llms|agents)|index of)"
)
_APPENDIX = re.compile(r"^(?:(?:---|\* \* \*|\*\*\*)\n+)?#{1,3} (Agent Instructions\b.*|Sibling pages)$", re.M)
_FOR_AGENTS = re.compile(r"[?&]ask=|`ask`|llms(?:-full)?\.txt|GitBook")


@dataclass(frozen=True, slots=True)
class MarkdownPage:
    title: str  # of the front matter
    heading: str
    markdown: str
    code_blocks: int
    links: tuple[str, ...]


def read_twin(text: str, url: str, base: str) -> MarkdownPage:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").lstrip("\n")
    title = ""
    if (front := _FRONT_MATTER.match(text)) and _KEY.search(front[2]):
        title, text = _title(front[2]), text[front.end() :]
    links: dict[str, None] = {}

    def absolute(found: re.Match[str]) -> str:
        written = found["source"] or found["address"] or found["bare"]
        if not written:
            return found[0]
        address = followable_url(written, url if written.startswith("#") else base)
        before = found["image"] or found["before"] or ""
        if address and not found["image"] and before != 'src="' and (link := normalise(address.rstrip(".,;"))):
            links[link] = None
        return found[0] if found["bare"] else before + (address or "")

    pieces, heading, blocks = [], "", 0
    for piece, is_code in _pieces(_without_appendix(_without_pointer(text))):
        blocks += is_code
        if not is_code:
            piece = _ADDRESS.sub(absolute, _BOILERPLATE.sub("", piece))
            if not heading and (found := _HEADING.search(piece)):
                heading = re.sub(r" (?:#+|\{#[\w-]+\})$|`|\*\*", "", (found[1] or found[2])[:FACT_LENGTH].strip())
        pieces.append(piece)
    return MarkdownPage(
        title, heading, "\n".join(pieces).strip("\n"), blocks, tuple(in_reading_order(links)[:LINKS_PER_PAGE])
    )


def _title(front_matter: str) -> str:
    found = _TITLE.search(front_matter)
    written = found[1][:FACT_LENGTH] if found else ""
    try:
        title = written if written.lstrip().startswith(("[", "{")) else yaml.load(written, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        title = written
    return " ".join((title if isinstance(title, str) else written).split())


def _without_pointer(text: str) -> str:
    found = _POINTER.match(text)
    if found and len(found[2]) < 1000 and _POINTS_AT_AN_INDEX.match(found[2]):
        return found[1] + text[found.end() :].lstrip("\n")
    return text


def _without_appendix(text: str) -> str:
    """Removes a closing section for agents. A page may be about them, so the heading alone decides nothing."""
    for found in _APPENDIX.finditer(text, max(len(text) - 10_000, 1)):
        rest = text[found.end() :]
        only_links = all(line.startswith(("* [", "- [")) for line in rest.splitlines() if line.strip())
        if only_links if found[1] == "Sibling pages" else _FOR_AGENTS.search(rest) and "\n# " not in rest:
            return text[: found.start()]
    return text


def _pieces(text: str) -> Iterator[tuple[str, bool]]:
    """Splits the text into runs of lines, each with whether it is a code block."""
    lines: list[str] = []
    fence = ""
    indented = nested = False  # in an indented code block; in a list item or tag, where indentation is no code
    for line in text.split("\n"):
        found = _FENCE.match(line)
        deep = line.startswith(("    ", "\t"))
        if fence:
            lines.append(line)
            if found and found[1].startswith(fence) and not found[2].strip():
                yield "\n".join(lines), True
                lines, fence = [], ""
            continue
        if indented and line.strip() and not deep:
            yield "\n".join(lines), True
            lines, indented = [], False
        opens_indented = deep and not nested and bool(line.strip()) and not (lines and lines[-1].strip())
        if not indented and (found or opens_indented):
            if lines:
                yield "\n".join(lines), False
            lines, indented, fence = [], opens_indented, found[1] if found and not opens_indented else ""
        if line.strip() and not deep and not indented:
            nested = bool(_ITEM.match(line.lstrip())) or (nested and line.startswith(" "))
        lines.append(line)
    if lines:
        yield "\n".join([*lines, fence] if fence else lines), bool(fence) or indented
