"""Makes one page of URLs that differ in the case of their percent-escapes, and notes sites typed with `http://`."""

import json
import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from hashlib import blake2b
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_ESCAPE = re.compile("%[0-9a-fA-F]{2}")
_CHUNK = 1000


def upgrade() -> None:
    op.create_table("plain_sites", _site_column())
    op.create_table(
        "page_aliases",
        _site_column(),
        sa.Column("alias", sa.BigInteger, primary_key=True),
        sa.Column("key", sa.BigInteger, nullable=False, index=True),
        sa.Column("shown", sa.Boolean, nullable=False),
    )
    for (site,) in _run("SELECT id FROM sites").all():
        _fold_site(site)


def _site_column() -> sa.Column[int]:
    return sa.Column("site_id", sa.Integer, sa.ForeignKey("sites.id", ondelete="CASCADE"), primary_key=True)


def _run(statement: str, **values: object) -> sa.CursorResult[Any]:
    return op.get_bind().execute(sa.text(statement), values)


def _folded(url: str) -> str:
    return _ESCAPE.sub(lambda escape: escape[0].upper(), url)


def _hash(url: str) -> int:
    return int.from_bytes(blake2b(url.encode(), digest_size=8).digest(), signed=True)


def _rows(table: str, columns: str, crawl: int, condition: str = "1 = 1") -> Iterator[Any]:
    """Reads a crawl's rows a chunk at a time, so that they can be changed meanwhile."""
    query = f"SELECT position, {columns} FROM {table} WHERE crawl_id = :crawl AND position > :after AND ({condition})"
    after = -1
    while rows := _run(f"{query} ORDER BY position LIMIT {_CHUNK}", crawl=crawl, after=after).all():
        yield from rows
        after = rows[-1].position


def _has_escape(*columns: str) -> str:
    return " OR ".join(f"{column} LIKE '%!%%' ESCAPE '!'" for column in columns)


def _fold_site(site: int) -> None:
    crawls = _run("SELECT id FROM crawls WHERE site_id = :site", site=site).scalars().all()
    new_keys = {_hash(url): _hash(_folded(url)) for crawl in crawls for url in _urls(crawl) if url != _folded(url)}
    if new_keys:
        _rekey_pages(site, new_keys)
        _run("UPDATE pools SET mapped_with = NULL WHERE site_id = :site", site=site)
    for crawl in crawls:
        if new_keys:
            _merge_twins(site, crawl)
            _rekey_links(crawl, new_keys)
            _rekey_notes(crawl, new_keys)
        if _respell_facts(crawl, new_keys) or new_keys:
            _run("UPDATE crawls SET judged_with = NULL WHERE id = :crawl", crawl=crawl)


def _urls(crawl: int) -> Iterator[str]:
    yield from (row.url for row in _rows("facts", "url", crawl, _has_escape("url")))
    waiting = f"SELECT url FROM frontier WHERE crawl_id = :crawl AND {_has_escape('url')}"
    yield from _run(waiting, crawl=crawl).scalars().all()
    looked_up = f"SELECT facts FROM lookups WHERE crawl_id = :crawl AND {_has_escape('facts')}"
    yield from (json.loads(facts)["url"] for facts in _run(looked_up, crawl=crawl).scalars().all())


def _rekey_pages(site: int, new_keys: dict[int, int]) -> None:
    """Of a page's spellings, the one that was last seen to answer for itself stays, and keeps its id."""
    query = """
        SELECT p.key, p.seen, p.crawl_id, p.position, f.final_url FROM pages p
        LEFT JOIN facts f ON f.crawl_id = p.crawl_id AND f.position = p.position
        WHERE p.site_id = :site AND p.key = :key"""
    spellings = defaultdict(list)
    for old, new in new_keys.items():
        spellings[new].append(old)
    for new, olds in spellings.items():
        rows = [row for key in (new, *olds) for row in _run(query, site=site, key=key)]
        rows.sort(key=lambda row: (not row.seen, -row.crawl_id, row.final_url is not None, row.position))
        for row in reversed(rows):
            values = {"site": site, "old": row.key, "new": new, "shown": row is rows[0]}
            if row is rows[0]:
                _run("UPDATE pages SET key = :new WHERE site_id = :site AND key = :old", **values)
            else:
                _run("DELETE FROM pages WHERE site_id = :site AND key = :old", **values)
            if row.key != new:
                _run("INSERT INTO page_aliases VALUES (:site, :old, :new, :shown)", **values)


def _merge_twins(site: int, crawl: int) -> None:
    """Leaves one row for each page, under the spelling that was found first, as a crawl now would."""
    spellings = defaultdict(list)
    for row in _rows("facts", "url, final_url, in_sitemap", crawl, _has_escape("url")):
        spellings[_folded(row.url)].append(row)
    dropped: list[int] = []
    for rows in (rows for rows in spellings.values() if len(rows) > 1):
        kept = min(rows, key=lambda row: row.final_url is not None)
        values = {"crawl": crawl, "at": kept.position, "url": rows[0].url, "listed": any(r.in_sitemap for r in rows)}
        _run("UPDATE facts SET url = :url, in_sitemap = :listed WHERE crawl_id = :crawl AND position = :at", **values)
        dropped += [row.position for row in rows if row is not kept]
    if not dropped:
        return
    count = _run("SELECT pages FROM crawls WHERE id = :crawl", crawl=crawl).scalar_one()
    for hole in sorted(dropped, reverse=True):  # positions have no gaps, so the last row fills each
        count -= 1
        values = {"site": site, "crawl": crawl, "hole": hole, "last": count}
        for table in ("facts", "links", "issues"):
            _run(f"DELETE FROM {table} WHERE crawl_id = :crawl AND position = :hole", **values)
            _run(f"UPDATE {table} SET position = :hole WHERE crawl_id = :crawl AND position = :last", **values)
        _run(
            "UPDATE pages SET position = :hole WHERE site_id = :site AND crawl_id = :crawl AND position = :last",
            **values,
        )
    _run("UPDATE crawls SET pages = :count WHERE id = :crawl", crawl=crawl, count=count)
    _run("DELETE FROM frontier WHERE crawl_id = :crawl", crawl=crawl)  # its positions no longer hold


def _rekey_links(crawl: int, new_keys: dict[int, int]) -> None:
    for position, packed in _rows("links", "targets", crawl):
        keys = struct.unpack(f"<{len(packed) // 8}q", packed)
        if not new_keys.keys().isdisjoint(keys):
            unique = dict.fromkeys(new_keys.get(key, key) for key in keys)
            values = {"targets": struct.pack(f"<{len(unique)}q", *unique), "crawl": crawl, "at": position}
            _run("UPDATE links SET targets = :targets WHERE crawl_id = :crawl AND position = :at", **values)


def _rekey_notes(crawl: int, new_keys: dict[int, int]) -> None:
    for table in ("listings", "lookups"):
        keys = set(_run(f"SELECT key FROM {table} WHERE crawl_id = :crawl", crawl=crawl).scalars())
        for old in keys & new_keys.keys():
            new = new_keys[old]
            change = f"DELETE FROM {table}" if new in keys else f"UPDATE {table} SET key = :new"
            _run(f"{change} WHERE crawl_id = :crawl AND key = :old", crawl=crawl, old=old, new=new)
            keys.add(new)


def _respell_facts(crawl: int, new_keys: dict[int, int]) -> bool:
    """Makes each page name itself in its own spelling, and says whether any changed."""
    names = "final_url", "redirects", "canonical", "extras"
    condition = _has_escape("url", "redirects") + " OR extras LIKE '%nofollow%'" * bool(new_keys)
    changed = False
    for position, url, *stored in _rows("facts", f"url, {', '.join(names)}", crawl, condition):
        if (values := _respelled(url, new_keys, *stored)) != stored:
            changes = ", ".join(f"{name} = :{name}" for name in names)
            update = f"UPDATE facts SET {changes} WHERE crawl_id = :crawl AND position = :at"
            _run(update, crawl=crawl, at=position, **dict(zip(names, values, strict=True)))
            changed = True
    return changed


def _respelled(
    url: str,
    new_keys: dict[int, int],
    final: str | None,
    redirects: str | None,
    canonical: str | None,
    text: str | None,
) -> list[str | None]:
    def own(other: str) -> str:
        return url if _folded(other) == _folded(url) else other

    hops = json.loads(redirects or "[]")
    targets = [*(hop[0] for hop in hops[1:]), final or url]
    moves = [hop for hop, to in zip(hops, targets, strict=False) if hop[0] == to or _folded(hop[0]) != _folded(to)]
    extras = json.loads(text or "{}")
    if "nofollow" in extras:
        extras["nofollow"] = list(dict.fromkeys(new_keys.get(key, key) for key in extras["nofollow"]))
    if "alternates" in extras:
        extras["alternates"] = list(dict.fromkeys((code, own(other)) for code, other in extras["alternates"]))
    if len(set(map(_folded, extras.get("canonicals", ())))) == 1:
        del extras["canonicals"]
    return [
        None if final is None or own(final) == url else final,
        json.dumps(moves) if moves else None,
        canonical and own(canonical),
        json.dumps(extras, separators=(",", ":")) if extras else None,
    ]
