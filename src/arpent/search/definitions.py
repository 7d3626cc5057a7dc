"""The names that a section defines, such as a function, a setting or an option, and how well each fits a query."""

import re
from collections.abc import Iterator

from arpent.search.models import Definition, Section, Strength

_LONGEST = 200  # characters
_MOST = 200  # of a section
_NAME = re.compile(r"[-$@%/.:\\]*+\w(?:[\w$/.:#\\-]*[\w!?])?(?:\+\+)?")
_QUALIFIER = re.compile(r"(?<=\w)(?:::|[.#\\]|->)(?=\w)")
_LOOKS_LIKE_CODE = re.compile(r"^[-$@%/.:\\]|\w[_./:#\\-]+\w|_|[a-z][A-Z]|^[A-Z\d]{3,}$")
_NUMBERING = re.compile(r"^(?:[A-Z]\.)?\d+(?:\.\d+)*\.?\s+")
_AFTER_A_NAME = re.compile(r"[(<\[=]|:(?:\s|$)|\s[-—–]\s")
_OPTION = re.compile(r"(?<![^\s,|])--?\w[\w-]*")
_SIGNATURE_WORDS = 4
_CODE_HEADING = re.compile(r"`([^`\n]+)` ?(?:<a |[-—–:({]|$)", re.M)
# Code or bold text that opens a line, a list's item or a table's row, and is not the subject of a sentence.
_TERM = re.compile(
    r"^[ \t]*+(?:[-*+] |\| ?)?(?:\*\*)?(?:`([^`\n]{1,120})`|\*\*([^*`\n]{1,120})\*\*)(?:\*\*)?(?= ?(?:[:|(,—–-]|$))",
    re.M,
)


def definitions_in(section: Section, markdown: str) -> list[Definition]:
    """Lists what a section defines, given its page's Markdown."""
    found: dict[str, Strength] = {}
    for term in _TERM.finditer(markdown, section.body_start, section.end):
        found |= dict.fromkeys(filter(is_code, _declared(term[1] or term[2].replace("\\", ""))), Strength.LISTED)
    source = markdown[section.start : section.body_start].lstrip("# ")
    for heading in (_NUMBERING.sub("", each) for each in section.names):
        found |= dict.fromkeys(filter(is_code, _NAME.findall(heading)), Strength.MENTIONED)
        if _NAME.fullmatch(heading):
            found[heading] = Strength.MENTIONED
    signature, is_set_as_code = _signature(section, source)
    for name in _declared(signature):
        if is_set_as_code or is_code(name):
            found.pop(name, None)
            whole = _qualified(name, section.anchor)
            is_reference = whole != name or "(" in signature.removesuffix("()")
            found[whole] = Strength.SPECIFIED if is_reference else Strength.DECLARED
    kept = [Definition(key_of(name), name, strength) for name, strength in found.items() if len(name) <= _LONGEST]
    return kept[-_MOST:]


def name_asked(query: str) -> str | None:
    """Gives the name that is the whole query, if it is one."""
    name = query.strip().strip("`\"'").removesuffix("()")
    return name if len(name) <= _LONGEST and _NAME.fullmatch(name) else None


def is_code(name: str) -> bool:
    return bool(_LOOKS_LIKE_CODE.search(name))


def key_of(name: str) -> str:
    """Gives what a name is looked up by: `join` for `os.path.join`."""
    return _QUALIFIER.split(name)[-1].lstrip("$@%:\\").casefold()


def fit(asked: str, defined: Definition) -> tuple[int, ...] | None:
    """Says how well a definition with the query's key answers it, higher being better, or None if it does not."""
    *owners, last = _QUALIFIER.split(asked)
    *known, own = _QUALIFIER.split(defined.name)
    remaining = map(str.casefold, known)
    has_owners = all(owner.casefold() in remaining for owner in owners)
    if not has_owners and (known or defined.strength < Strength.DECLARED):
        return None
    if not is_code(asked) and known and defined.strength < Strength.DECLARED:  # `list` is not `sources.list`
        return None
    return has_owners, own == last, defined.strength, -len(known)


def _signature(section: Section, source: str) -> tuple[str, bool]:
    """Gives the section's own heading if it may be a signature, and says whether it is set as code."""
    if code := _CODE_HEADING.match(_NUMBERING.sub("", source)):
        return code[1], True
    # A heading that is a link leads to the definition, and one that has code among its words is about it.
    is_plain = section.names and not source.startswith("[") and "`" not in source
    return _NUMBERING.sub("", section.names[-1]) if is_plain else "", False


def _declared(signature: str) -> Iterator[str]:
    """Gives the name that a signature declares, or each spelling of an option."""
    if signature.startswith("-"):
        yield from _OPTION.findall(signature)
    elif 0 < len(words := _AFTER_A_NAME.split(signature, 1)[0].split()) <= _SIGNATURE_WORDS:
        is_bare = len(words) == 1 or words[0].islower() or "*" in signature  # a keyword or a type may come first
        if is_bare and _NAME.fullmatch(name := words[-1].lstrip("*&")):
            yield name


def _qualified(name: str, anchor: str) -> str:
    """Gives a name with its module and its class, which generators write in the anchor."""
    return anchor if anchor.endswith(f".{name}") else name
