"""Reads a list of URLs or a redirect map. Its columns are found by what they hold, and told apart by their headers."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from arpent.audits.models.checks import ListedUrl
from arpent.core.errors import InputError
from arpent.core.messages import Message, Plural, sentences
from arpent.core.text import tidy_text
from arpent.search.words import folded_text
from arpent.tabular.rows import TOP_ROWS, Row, Table, filled
from arpent.tabular.tables import read_tables

_ADDRESS = re.compile(r"https?://|/|(?:[\w-]+\.)+(?:[^\W\d_]{2,}|\d+(?=:))(?::\d+)?(?:[/?]|$)", re.IGNORECASE)
_WRAPPED = re.compile(r"<(\S+)>|\[[^]]*\]\((\S+)\)|(?:[-*•]|\d+[.)]) (\S+)|'(\S+)'|`(\S+)`")
_OLD = frozenset(("old", "from", "source", "origin", "original", "legacy", "before", "current", "existing"))
_OLD |= {"ancien", "ancienne", "anciennes", "origine", "avant", "actuelle", "alt", "alte", "antigua"}
_NEW = frozenset(("new", "to", "target", "destination", "expected", "final", "after", "redirect", "redirection"))
_NEW |= {"nouveau", "nouvelle", "nouvelles", "cible", "vers", "apres", "attendue", "neu", "neue", "ziel", "nueva"}
_PLAIN = frozenset(("url", "urls", "address", "adresse", "page"))
_OTHER = frozenset(("canonical", "canonique", "image", "referrer", "referring", "sitemap"))


def read_list(data: bytes, name: str, notes: list[str]) -> list[ListedUrl]:
    """Gives the rows of every table in the file. `notes` gains a sentence for each doubt."""
    listed = [row for table in read_tables(data, name, notes) for row in _read_table(table, notes)]
    if not listed:
        way_out = Message("Give one URL a line, with the expected target in a second column if there is one.")
        raise InputError(sentences(Message("{file} holds no URL.", file=name), way_out))
    return listed


def _read_table(table: Table, notes: list[str]) -> Iterator[ListedUrl]:
    separator = _separator(table)
    rows = [
        (number, list(map(_bare, cells))) for number, cells in (table.rows(separator) if separator else table.items())
    ]
    rows = [row for row in rows if not row[1][0].startswith("#")]
    start = next((at for at, (_, cells) in enumerate(rows) if _addresses(cells)), len(rows))
    header = next((cells for _, cells in reversed(rows[:start]) if _is_header(cells)), [])
    below = rows[start + 1][1] if start + 1 < len(rows) else []
    if not header and _is_header(below) and len(filled(below)) > len(filled(rows[start][1])):
        start, header = start + 2, below  # the first address was in a title
    counts = Counter(place for _, cells in rows[start:] for place in _addresses(cells))
    if not counts:
        return
    source, target = _columns(table.name, header, counts, notes)
    skipped = []
    for number, cells in rows[start:]:
        url, expected = (cells[place] if place is not None and place < len(cells) else "" for place in (source, target))
        if url and (_ADDRESS.match(url) or _ADDRESS.match(expected) or "/" in url):
            yield ListedUrl(url, expected if any(map(str.isalnum, expected)) or "/" in expected else "")
        elif cells != header and any(char.isalnum() for cell in cells for char in cell):
            skipped.append(number)
    if skipped:
        left = Plural("{count} row with no URL|{count} rows with no URL", count=len(skipped))
        notes.append(
            Message("Left out of {file}: {rows}, from line {line}.", file=table.name, rows=left, line=str(skipped[0]))
        )


def _separator(table: Table) -> str | None:
    """Finds what parts the cells. None for one column, in which a comma or a space may be part of a URL."""

    def score(rows: list[Row]) -> int:
        return sum(len(_addresses(list(map(_bare, cells)))) for _, cells in rows)

    tops = {separator: table.top(separator) for separator in (*table.separators, " ")}
    scores = {each: (score(rows), each != " ", sum(len(cells) for _, cells in rows)) for each, rows in tops.items()}
    best = max(scores, key=scores.__getitem__)
    if table.is_list() and scores[best][0] * 2 <= score(list(islice(table.items(), TOP_ROWS))) * 3:
        return None
    return best


def _columns(name: str, header: list[str], counts: Counter[int], notes: list[str]) -> tuple[int, int | None]:
    """Gives the places of the URLs and of their expected targets."""
    words = {place: _words(header[place]) if place < len(header) else set() for place in sorted(counts)}
    old = [place for place, found in words.items() if found & _OLD]
    new = [place for place, found in words.items() if found & _NEW and place not in old]
    most = max(counts.values())

    def may_be_meant(place: int) -> bool:
        is_remark = words[place] and not words[place] & _PLAIN and counts[place] * 2 <= most  # it may quote an address
        return not (is_remark or words[place] & _OTHER)

    unnamed = [place for place in words if place not in (*old, *new) and may_be_meant(place)]
    is_map = bool(old and new)
    places = [*old, *new] if is_map else [*old, *unnamed, *new] or list(words)[:1]
    if len(places) > 2 or len(old) > 1 or len(new) > 1:
        fault = Message("{file} has several columns of URLs, and its header does not say which to check.", file=name)
        raise InputError(sentences(fault, Message("Name one “Old URL” and, for a redirect map, one “New URL”.")))
    if len(places) == 1:
        # Targets that are not addresses must fail their rows, and not leave them to pass as a plain list.
        named = (at for at, cell in enumerate(header) if at != places[0] and _is_only_new(_words(cell)))
        return places[0], next(named, None)
    if not new and words[places[1]]:
        notes.append(Message("“{column}” is taken for the expected targets.", column=header[places[1]]))
    return places[0], places[1]


def _is_only_new(words: set[str]) -> bool:
    return bool(words & _NEW) and words <= _NEW | _PLAIN


def _bare(cell: str) -> str:
    """Takes off what a document or a server's rule puts around an address."""
    text = tidy_text(cell).rstrip(";")
    wrapped = _WRAPPED.fullmatch(text)
    return next(filter(None, wrapped.groups())) if wrapped else text


def _addresses(cells: list[str]) -> list[int]:
    return [place for place, cell in enumerate(cells) if _ADDRESS.match(cell)]


def _is_header(cells: list[str]) -> bool:
    return not _addresses(cells) and any(
        len(words := _words(cell)) < 5 and words & (_OLD | _NEW | _PLAIN) for cell in cells
    )


def _words(header: str) -> set[str]:
    return set(re.findall("[a-z]+", folded_text(re.sub("(?<=[a-z])(?=[A-Z][a-zR])", " ", header))))
