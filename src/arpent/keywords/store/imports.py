"""The record of each import, and the pool that the standing records give."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from typing import Any

from sqlalchemy import ARRAY, Connection, Select, Table, Text, delete, func, insert, literal, select, true, update

from arpent.core.clock import now
from arpent.core.limits import MAX_ID
from arpent.core.paging import CHUNK, chunks
from arpent.core.urls import loose_key, url_key
from arpent.db.database import Database, upsert
from arpent.db.schema.keywords import imported_keywords, imported_pages, keyword_choices, keyword_imports, keywords
from arpent.keywords.merge import merge_keyword
from arpent.keywords.models.keywords import ImportKind, Keyword, KeywordImport, Ranking
from arpent.keywords.models.results import ImportRecord, Removal
from arpent.keywords.store.pool import CLICKS_BY_PAIR, FACT_NAMES, Pool, keyword_row, stored_keyword


def read_imports(connection: Connection, site_id: int) -> list[ImportRecord]:
    """The site's imports, oldest first."""
    query = select(keyword_imports).where(keyword_imports.c.site_id == site_id).order_by(keyword_imports.c.id)
    return [
        ImportRecord(row.id, row.file, ImportKind(row.kind), row.period, row.rows, row.keywords, row.imported_at)
        for row in connection.execute(query)
    ]


def has_pairs(database: Database, site_id: int) -> bool:
    """Tells whether an import may have given impressions by query and page."""
    kinds = keyword_imports.c.kind.in_(CLICKS_BY_PAIR)
    return bool(database.rows(select(keyword_imports.c.id).where(keyword_imports.c.site_id == site_id, kinds).limit(1)))


def count_new(connection: Connection, site_id: int, imported: Iterable[Keyword]) -> int:
    """How many of these keywords the pool lacks."""
    in_pool = select(keywords.c.key).where(keywords.c.site_id == site_id)
    keys = (keyword.key for keyword in imported)
    return sum(len(chunk) - len(_at_keys(connection, in_pool, keywords, chunk)) for chunk in chunks(keys, CHUNK))


def open_record(pool: Pool, found: KeywordImport) -> int:
    """Records an import with the clicks of its pages, and gives its id. `add_keywords` must follow."""
    record = insert(keyword_imports).values(
        site_id=pool.site_id,
        file=found.file,
        kind=found.kind.value,
        period=found.period.text if found.period else None,
        rows=found.rows,
        keywords=len(found.keywords),
        imported_at=now(),
    )
    import_id: int = pool.connection.execute(record.returning(keyword_imports.c.id)).scalar_one()
    _add_pages(pool.connection, import_id, found.page_clicks)
    pool.mark_changed()
    return import_id


def add_keywords(pool: Pool, import_id: int, found: KeywordImport) -> Iterator[tuple[int, int]]:
    """Writes keywords to the record and the pool. Yields, for each chunk, how many it has and how many are new."""
    as_of = found.period.end.isoformat() if found.period and found.period.end else now()[:10]
    in_pool = _facts(keywords).where(keywords.c.site_id == pool.site_id)
    for chunk in chunks(found.keywords, CHUNK):
        imported = {keyword.key: _dated(keyword, import_id, as_of) for keyword in chunk}
        rows = {key: keyword_row(keyword) for key, keyword in imported.items()}
        _write(pool.connection, imported_keywords, {"import_id": import_id}, rows)
        stored = _at_keys(pool.connection, in_pool, keywords, list(imported))
        for key, *facts in stored:
            rows[key] = keyword_row(merge_keyword(stored_keyword(*facts), imported[key]))
        _write(pool.connection, keywords, {"site_id": pool.site_id}, rows)
        yield len(chunk), len(chunk) - len(stored)


def delete_record(pool: Pool, import_id: int) -> None:
    """Deletes an import, and works out each keyword that it named from the records that stand."""
    connection = pool.connection
    standing = [record.id for record in read_imports(connection, pool.site_id) if record.id != import_id]
    named = select(imported_keywords.c.key).where(imported_keywords.c.import_id == import_id)
    for keys in chunks(connection.scalars(named).all(), CHUNK):
        _rebuild(pool, standing, keys)
    # A copy of the database numbers imports on from the last that stands, so no removal may name a later one.
    before = max((each for each in standing if each < import_id), default=None)
    removals = update(keyword_choices).where(
        keyword_choices.c.site_id == pool.site_id, keyword_choices.c.removed_through == import_id
    )
    connection.execute(removals.values(removed_through=before))
    connection.execute(delete(keyword_imports).where(keyword_imports.c.id == import_id))
    pool.mark_changed()


def rebuild_keyword(pool: Pool, key: str) -> None:
    """Works out one keyword again. It leaves the pool if neither a record nor a choice of page holds it."""
    _rebuild(pool, [record.id for record in read_imports(pool.connection, pool.site_id)], [key])


def restore_removed(pool: Pool, removal: int | None) -> Removal | None:
    """Undoes a removal, by default the last. A page that was chosen since then stays."""
    connection, columns = pool.connection, keyword_choices.c
    own = columns.site_id == pool.site_id
    if removal is None:
        removal = connection.scalar(select(func.max(columns.removal)).where(own))
    if removal is None or not 0 < removal <= MAX_ID:
        return None
    query = select(columns.key, columns.manual_url, columns.before_removal).where(own, columns.removal == removal)
    standing, texts = [record.id for record in read_imports(connection, pool.site_id)], []
    for chunk in chunks(connection.execute(query.order_by(columns.key)).all(), CHUNK):
        choices, bare = [], []
        for key, chosen_since, (text, chosen, through) in chunk:
            ids = {"site_id": pool.site_id, "key": key}
            choices.append(ids | {"manual_url": chosen_since or chosen, "removed_through": through, "removal": None})
            bare.append(ids | keyword_row(Keyword(text)))
            texts.append(text)
        upsert(connection, keyword_choices, choices, ["manual_url", "removed_through", "removal"])
        upsert(connection, keywords, bare, ())  # for those that only a chosen page holds
        _rebuild(pool, standing, [row.key for row in chunk])
        pool.mark_changed()
    return Removal(removal, texts) if texts else None


def _rebuild(pool: Pool, standing: Sequence[int], keys: Sequence[str]) -> None:
    connection = pool.connection
    of_site = select(keyword_choices).where(keyword_choices.c.site_id == pool.site_id)
    choices = {row.key: row for row in _at_keys(connection, of_site, keyword_choices, keys)}
    removed_through = {key: choice.removed_through or 0 for key, choice in choices.items()}
    versions: dict[str, list[Keyword]] = {}
    for import_id in standing:
        in_record = _facts(imported_keywords).where(imported_keywords.c.import_id == import_id)
        for key, *facts in _at_keys(connection, in_record, imported_keywords, keys):
            if import_id > removed_through.get(key, 0):
                versions.setdefault(key, []).append(stored_keyword(*facts))
    rebuilt = {key: reduce(merge_keyword, each) for key, each in versions.items()}
    for key, choice in choices.items():
        if choice.manual_url and key not in rebuilt and (chosen := pool.find(key)):
            rebuilt[key] = Keyword(chosen.text)
    _write(connection, keywords, {"site_id": pool.site_id}, {key: keyword_row(each) for key, each in rebuilt.items()})
    pool.drop([key for key in keys if key not in rebuilt])


def _dated(keyword: Keyword, import_id: int, as_of: str) -> Keyword:
    rankings = tuple([Ranking._make((*ranking[:-2], import_id, as_of)) for ranking in keyword.rankings])
    return Keyword(keyword.text, keyword.volume, rankings, keyword.content_urls)


def _add_pages(connection: Connection, import_id: int, clicks: Mapping[str, int]) -> None:
    rows: dict[int, dict[str, Any]] = {}
    for url, count in clicks.items():
        # By the loose key, or a page spelled another way by a later export would count twice.
        key = url_key(loose_key(url) or url)
        rows.setdefault(key, {"import_id": import_id, "key": key, "url": url, "clicks": 0})["clicks"] += count
    for chunk in chunks(rows.values(), CHUNK):
        upsert(connection, imported_pages, chunk, ())


def _write(connection: Connection, table: Table, owner: Mapping[str, int], rows: Mapping[str, dict[str, Any]]) -> None:
    upsert(connection, table, [{**owner, "key": key, **row} for key, row in rows.items()], FACT_NAMES)


def _facts(table: Table) -> Select[Any]:
    return select(table.c.key, *(table.c[name] for name in FACT_NAMES))


def _at_keys(connection: Connection, query: Select[Any], table: Table, keys: Sequence[str]) -> Sequence[Any]:
    """The rows of the query, which reads `table`, that have one of the keys."""
    if connection.dialect.name == "sqlite":
        return connection.execute(query.where(table.c.key.in_(keys))).all()
    # A look-up for each key: PostgreSQL has no statistics of uncommitted rows, and for IN would scan them all.
    wanted = func.unnest(literal(list(keys), ARRAY(Text))).table_valued("key").render_derived()
    found = query.where(table.c.key == wanted.c.key).limit(1).lateral()
    return connection.execute(select(found).select_from(wanted.join(found, true()))).all()
