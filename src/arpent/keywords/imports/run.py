"""An import from end to end: read all of it, store all of it, map. And the undoing of one."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import islice

from arpent.core.errors import InputError, NotFoundError
from arpent.core.messages import CommandHint, Message, Plural, sentences
from arpent.core.progress import OnProgress, Progress
from arpent.core.sites import Site, TypedSite
from arpent.core.urls import site_key
from arpent.db.database import Database
from arpent.db.workspace import Workspace
from arpent.keywords.coverage.run import count_keywords, cover_by_meaning, keep_covered
from arpent.keywords.models.keywords import ImportKind, KeywordImport
from arpent.keywords.models.results import ImportRecord, ImportReport, UndoReport, column_warnings
from arpent.keywords.store.imports import add_keywords, count_new, delete_record, open_record, read_imports
from arpent.keywords.store.pool import locked_pool
from arpent.keywords.store.targets import read_ranking_pages
from arpent.sites.store import ensure_site, find_site

Read = Callable[[str], KeywordImport]  # given the site's URL

_EXAMPLES = 5


def run_import(
    workspace: Workspace, typed: TypedSite, read: Read, on_progress: OnProgress, *, dry_run: bool, by_meaning: bool
) -> ImportReport:
    """Imports what `read` gives. A dry run reports it and writes nothing."""
    database = workspace.database
    # Apart, so that the file's rows are freed before mapping starts.
    site, report = _store(database, workspace.organisation, typed, read, on_progress, dry_run)
    if site is None:
        return report
    if report.import_id:
        if by_meaning:
            cover_by_meaning(workspace, site, on_progress)
        else:
            keep_covered(database, site, on_progress)
        report = replace(report, warnings=(*report.warnings, *_unknown_pages(database, site)))
    return count_keywords(workspace, site).counted_in(report)


def undo_import(workspace: Workspace, site: Site, import_id: int | None, on_progress: OnProgress) -> UndoReport:
    """Deletes one import, by default the last, and maps what remains."""
    with locked_pool(workspace.database, site) as pool:
        record = _record_to_undo(read_imports(pool.connection, site.id), site, import_id)
        delete_record(pool, record.id)
    keep_covered(workspace.database, site, on_progress)
    return count_keywords(workspace, site).counted_in(UndoReport(site.key, record))


def _store(
    database: Database, organisation: int, typed: TypedSite, read: Read, on_progress: OnProgress, dry_run: bool
) -> tuple[Site | None, ImportReport]:
    on_progress(Progress("read"))
    known = find_site(database, organisation, typed.key)
    url = known.url if known else f"{typed.origins[0]}/"
    found = read(url)
    _refuse_another_site(found, typed.key, url)
    report = ImportReport(
        site=typed.key,
        rows=found.rows,
        keywords=len(found.keywords),
        added=len(found.keywords),
        pairs=found.pairs,
        pages=len(found.page_clicks),
        skipped=found.skipped,
        notes=found.notes,
        warnings=column_warnings(found.unread_columns),
        kind=found.kind,
        period=found.period.text if found.period else None,
        dry_run=dry_run,
        unread_columns=found.unread_columns,
        examples=tuple(keyword.text for keyword in islice(found.keywords, _EXAMPLES)),
    )
    if dry_run or not found.rows:
        if known:
            with database.read() as connection:
                report = replace(report, added=count_new(connection, known.id, found.keywords))
        return known, report
    site = ensure_site(database, organisation, typed.key, url)
    done = added = 0
    with locked_pool(database, site) as pool:
        import_id = open_record(pool, found)
        for written, new in add_keywords(pool, import_id, found):
            done, added = done + written, added + new
            on_progress(Progress("store", done, len(found.keywords)))
    return site, replace(report, added=added, import_id=import_id)


def _refuse_another_site(found: KeywordImport, key: str, url: str) -> None:
    if found.sites and not {key, site_key(url)} & found.sites.keys():
        other = max(found.sites, key=found.sites.__getitem__)
        fault = Message(
            "{file} has no page of {site}: its pages are on {other}.", file=found.file, site=key, other=other
        )
        raise InputError(sentences(fault, Message("Import it for that site, or delete its column of pages.")))


def _record_to_undo(records: list[ImportRecord], site: Site, import_id: int | None) -> ImportRecord:
    if not records:
        raise NotFoundError(Message("{site} has no import to undo.", site=site.key))
    if import_id is None and records[-1].kind is ImportKind.EARLIER:
        names = {"site": site.key, "id": str(records[-1].id)}
        fault = Message(
            "Import {id} holds all that {site} had before imports were recorded, and no file can bring it back.",
            **names,
        )
        hint = CommandHint("To delete it all the same, name it: arpent keywords undo {site} {id}", **names)
        raise InputError(sentences(fault, hint))
    record = next((each for each in reversed(records) if import_id in (None, each.id)), None)
    if record is None:
        hint = CommandHint("See them with: arpent keywords imports {site}", site=site.key)
        raise NotFoundError(sentences(Message("{site} has no such import.", site=site.key), hint))
    return record


def _unknown_pages(database: Database, site: Site) -> tuple[str, ...]:
    counts: Counter[bool] = Counter()
    first: dict[bool, str] = {}
    for url, in_inventory in read_ranking_pages(database, site.id):
        if not in_inventory:
            on_site = site_key(url) == site.key
            counts[on_site] += 1
            first.setdefault(on_site, url)
    causes = {
        False: Message("Not on {site}, so never a target", site=site.key),
        True: Message("Not crawled yet, and left for the next audit"),
    }
    return tuple(
        Plural(
            "{cause}: {count} ranking page, such as {url}|{cause}: {count} ranking pages, such as {url}",
            cause=causes[on_site],
            count=counts[on_site],
            url=url,
        )
        for on_site, url in first.items()
    )
