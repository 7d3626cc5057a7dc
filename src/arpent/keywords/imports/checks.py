"""Recognises files that must not be read as keywords: arpent's own exports, logs, code, prose."""

import re
from collections import Counter
from itertools import islice

from arpent.core.messages import Message
from arpent.keywords.imports.columns import FIGURE_COLUMNS
from arpent.tabular.headers import Header, folded
from arpent.tabular.rows import Table

_SAMPLE_LINES = 200
_LINE_START = 600  # characters, which is more than a keyword may have
_PROSE_WORDS = 7
_LINES_PER_STOP = 20  # wrapped prose ends a sentence more often than this
_LINES_PER_SIGN = 6  # and code or a log shows what it is more often than this
_LOG_LINES = 3  # from so many, they need not be most of the lines: a log's messages can look like anything
_LOG, _CODE = Message("a log"), Message("source code")

# Columns that only arpent writes together: keywords, competing pages, issues, pages, changes.
_OWN_COLUMNS = [
    set(map(folded, names.split()))
    for names in (
        "keyword target_url ranking_url source",
        "keyword target_url ranking_url reason",
        "keyword url is_target share",
        "url issue severity evidence",
        "url issues indexable keyword_count",
        "url harm issues_new issues_fixed",
    )
]
_LOG_COLUMNS = {"ip", "clientip", "remoteaddr", "method", "useragent", "referer", "bytes", "statuscode", "loglevel"}
_LOG_COLUMNS |= {"timestamp", "level", "severity", "message", "duration", "pid"}

# The first that fits a line says what it is.
_LINES: dict[str, re.Pattern[str]] = {
    _LOG: re.compile(
        r"\d(?: +|[T:_])\d\d:\d\d:\d\d|\S \.\.\.$|^/\S+/\S+: "
        r"|^\[?\d\d:\d\d:\d\d|\b(?:GET|POST|HEAD|PUT) /|^\[ *\d+\.\d{3,}\]"
        r"|^\W?(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|FATAL|CRITICAL)(?:[:\]]|\s{2})"
        r'|^\d{4}-\d\d-\d\d\b.*\b(?:DEBUG|INFO|WARN(?:ING)?|ERROR)\b|^File ".*", line \d|^at [\w.$<>]+ ?\(.*\)$'
        r"|\blevel=\w+ \w+=|^\[(?:trace|debug|info|warn(?:ing)?|error)\] |^1\d{9}(?:\d{3}|\.\d+)? +\S+ |\.\.\. \d+%$"
        r"|^[VDIWE]/\S+ *\( *\d+\):|^\d+ (?:verbose|silly|timing) |^(?:\d\S* +){2,}(?:DEBUG|INFO|WARN|ERROR)\b"
    ),
    Message("a list of addresses"): re.compile(
        r"^(?:[a-z]+://|www\.|\.{0,2}/[\w%.-]|[A-Z]:\\|[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}/|[\w.+-]+@[\w-]+\.)\S*$"
        r"|\d{1,3}(?:\.\d{1,3}){3}(?:/\d+)?$|/$",
    ),
    _CODE: re.compile(
        r"[{}[(]$|^[])}]| [-+:=!]?={1,2} |=>|&&|^(?:#!|#include|#define|//|/\*|\*/|\"\"\"|<[/?!]?\w.*>$)"
        r"|^from [\w.]+ import |^(?:def|class|if|elif|else|for|while|with|try|except)\b.*:$|^@\w+[.(]"
        r"""|\w\((?:[^()]*["',.=(].*)?$(?<=[(),])(?<!\(\))|^[\w.-]+(?:==?|>=)\S+$|^"?[\w-]+"?:(?: \S+| ".*")?$"""
        r"|`.+`|\$[({]|\w_\w*(?:\[|: |\(.*[^(]\)| \()|\\$|^\.\. "
        r"|^# ?(?:define|undef|if|ifn?def|endif)\b|\*/$|; (?:then|do)$"
        r"|^(?:SELECT .* FROM|INSERT INTO|CREATE TABLE) .*[(=]|^(?=.*\d)(?=.*[a-z])[A-Za-z\d+/=]{32,}(?:\s|$)"
    ),
    Message("text laid out in columns"): re.compile(r"\S {2,}\S.* {2,}\S"),
}
# Common in code, and real keywords too: "import duty", "return policy", "print()".
_EITHER = re.compile(
    r"(?:import|return|raise|pass|end|else|fi|done|package|use|break|continue)\b|[\w.]+\(\w*\)$|\w*_\w*$|'.*'$|[#*]|\W*$"
)
_LEVEL = re.compile(r"(TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|FATAL) .*[a-z]")
_FULL_STOP = re.compile(r"[^\W\d_]{2}[.!][\"”»)]?(?:$| +[^\sa-z\d])|[。！]")


def is_own_export(table: Table) -> bool:
    """Whether arpent wrote the table."""
    rows = (cells for separator in table.separators for _, cells in table.top(separator))
    names = ({folded(cell[:100]) for cell in cells} for cells in rows)
    return any(own <= row for row in names for own in _OWN_COLUMNS)


def foreign_content(table: Table, header: Header | None) -> str | None:
    """What a table is, if it plainly holds no keywords. A column of figures, or a header on top, vouches for it."""
    if header is None:
        return _by_lines(table)
    if header.places.keys() & set(FIGURE_COLUMNS):
        return None
    if len(_LOG_COLUMNS & set(map(folded, header.cells))) > 1:
        return _LOG  # its "query" is part of a URL
    # A line of arguments, such as "url, keyword, page", passes for a header.
    return _CODE if header.number > 1 and _by_lines(table) == _CODE else None


def _by_lines(table: Table) -> str | None:
    """What most of the first lines are, unless they may be keywords."""
    lines = [cells[0].strip()[:_LINE_START] for _, cells in islice(table.items(), _SAMPLE_LINES)]
    # A long query is a keyword, so long lines are prose only in a text that has sentences.
    stops = sum(_is_long(line) and bool(_FULL_STOP.search(line)) for line in lines)
    has_sentences = stops * _LINES_PER_STOP >= len(lines)
    if _is_led_by_levels(lines):
        return _LOG
    kinds: Counter[str] = Counter()
    plausible = 0
    for line in lines:
        if kind := next((kind for kind, pattern in _LINES.items() if pattern.search(line)), None):
            kinds[kind] += 1
        elif has_sentences and (_is_long(line) or _FULL_STOP.search(line)):
            kinds[Message("prose")] += 1
        else:
            plausible += not _EITHER.match(line)
    if kinds[_LOG] >= _LOG_LINES and _LINES_PER_SIGN * kinds[_LOG] >= len(lines):
        return _LOG
    if kinds.total() <= plausible or _LINES_PER_SIGN * kinds.total() < len(lines):
        return None
    return kinds.most_common(1)[0][0]


def _is_led_by_levels(lines: list[str]) -> bool:
    """Whether nearly every line opens with a log's level. People search for errors, so those alone do not count."""
    levels = [found[1] for line in lines if (found := _LEVEL.match(line))]
    return len(levels) >= max(_LOG_LINES, 0.8 * len(lines)) and not {"INFO", "DEBUG"}.isdisjoint(levels)


def _is_long(line: str) -> bool:
    """Whether a line is as long as a sentence, and no question. Chinese and Japanese put no spaces between words."""
    is_long = len(line.split()) >= _PROSE_WORDS or ("。" in line and len(line) >= 2 * _PROSE_WORDS)
    return is_long and not line.endswith(("?", "？"))
