"""Keyword lists, exports of ranking tools and lists of published content, as a `KeywordImport`."""

from collections import Counter
from collections.abc import Iterable

from arpent.core.errors import InputError
from arpent.core.messages import Message, joined, sentences
from arpent.keywords.imports.checks import foreign_content, is_own_export
from arpent.keywords.imports.columns import COLUMN_NAMES, CONTENT_COLUMNS, RANKING_COLUMNS, find_keyword_header
from arpent.keywords.imports.periods import filtered_period
from arpent.keywords.imports.reading import Figures, ImportBuilder
from arpent.keywords.models.keywords import KeywordImport, SearchRow
from arpent.tabular.headers import Header, find_header, headers_found, headers_wanted
from arpent.tabular.tables import read_tables

NO_PAIRS = Message(
    "This file pairs no query with a page, as Search Console's Export button never does, so it cannot tell which "
    "page ranks. For pairs, run `arpent keywords sync`, or import from Looker Studio, BigQuery, Ahrefs or Semrush."
)


def read_keywords(data: bytes, name: str, site_url: str) -> KeywordImport:
    """Reads and checks the whole of a list or an export. `site_url` completes pages given as a path."""
    reading, lists = ImportBuilder(site_url), ImportBuilder(site_url)
    unknown: list[str] = []
    foreign: list[str] = []
    has_own_table = False
    for table in read_tables(data, name, reading.notes):
        if is_own_export(table):
            has_own_table = True
            reading.notes.append(Message("Left out {file}: arpent wrote it.", file=table.name))
            continue
        found = find_keyword_header(table)
        if content := foreign_content(table, found.header if found else None):
            foreign.append(content)
            reading.notes.append(Message("Left out {file}: it is {kind}.", file=table.name, kind=content))
        elif found and ("keyword" in found.header.places or _counts_pages(found.header)):
            reading.period = found.period or reading.period
            reading.unread_columns += found.unread
            reading.read_table(table, found.header)
        elif not found and table.is_list():
            lists.read_list(table)
        else:
            unknown.append(headers_found(table))
            reading.period = reading.period or filtered_period(table)
            reading.notes.append(Message("Left out {file}: it has no keyword column.", file=table.name))
    if has_own_table and not reading.rows:
        return _own_export(name, site_url)
    if lists.rows and not reading.tables and not unknown:
        return lists.result(reading.notes, name)
    if foreign and not reading.tables and not unknown:
        fault = Message("{file} is {kind}, not a list of keywords.", file=name, kind=foreign[0])
        way_out = Message('If its lines are keywords all the same, add a first line that says "Keyword".')
        raise InputError(sentences(fault, way_out))
    if not reading.tables and unknown:
        wanted = headers_wanted(RANKING_COLUMNS, COLUMN_NAMES["keyword"])
        raise _not_understood(name, unknown, Message("{column}, or one keyword a line", column=wanted))
    if not reading.rows:
        raise _nothing_in(name, reading.skipped + lists.skipped)
    # Beside a table, a list is a read-me or a sheet of notes.
    notes: list[str] = [Message("Left out {file}: it has no header.", file=listed) for listed in lists.tables]
    return reading.result([*notes, NO_PAIRS] if "clicks" in reading.columns and not reading.pairs else notes, name)


def read_content(data: bytes, name: str, site_url: str) -> KeywordImport:
    """Published content: a URL and a keyword on each row."""
    reading = ImportBuilder(site_url, as_content=True)
    unknown: list[str] = []
    has_own_table = False
    for table in read_tables(data, name, reading.notes):
        header = find_header(table, CONTENT_COLUMNS)
        if is_own_export(table):
            has_own_table = True
            reading.notes.append(Message("Left out {file}: arpent wrote it.", file=table.name))
        elif header and len(header.places) == len(CONTENT_COLUMNS):
            reading.read_table(table, header)
        else:
            unknown.append(headers_found(table))
            note = Message("Left out {file}: it lacks a keyword column or a page column.", file=table.name)
            reading.notes.append(note)
    if has_own_table and not reading.rows:
        return _own_export(name, site_url)
    if not reading.tables and unknown:
        first, second = (headers_wanted(CONTENT_COLUMNS, COLUMN_NAMES[column]) for column in CONTENT_COLUMNS)
        raise _not_understood(name, unknown, Message("{first} and {second}", first=first, second=second))
    if not reading.rows:
        raise _nothing_in(name, reading.skipped)
    return reading.result([], name)


def read_search_rows(rows: Iterable[SearchRow], site_url: str) -> KeywordImport:
    """The rows of the Search Analytics API, summed as those of a file are."""
    reading = ImportBuilder(site_url)
    for row in rows:
        reading.add(row.query, row.page, row.country, Figures(row.clicks, row.impressions, row.position or None))
    return reading.result([])


def _own_export(name: str, site_url: str) -> KeywordImport:
    """An empty import. An export's figures are sums and its pages are arpent's own choices, so neither is new."""
    fault = Message("{file} is an export of arpent's own.", file=name)
    note = sentences(fault, Message("To add its keywords, keep only its keyword and volume columns."))
    return ImportBuilder(site_url).result([note], name)


def _counts_pages(header: Header) -> bool:
    return {"page", "clicks"} <= header.places.keys()


def _not_understood(name: str, found: list[str], wanted: str) -> InputError:
    headers = Message("Headers found: {found}. Wanted: {wanted}.", found=joined(found[:5], "; "), wanted=wanted)
    return InputError(sentences(Message("{file} lacks the columns needed.", file=name), headers))


def _nothing_in(name: str, skipped: Counter[str]) -> InputError:
    reasons = joined((sentences(reason, f"({count:,})") for reason, count in skipped.items()), "; ")
    why = reasons and Message("Rows skipped: {reasons}.", reasons=reasons)
    return InputError(sentences(Message("{file} holds no keywords.", file=name), why))
