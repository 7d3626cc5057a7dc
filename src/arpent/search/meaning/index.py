"""The vectors of one site's or one product's passages, in the database.

A vector is stored once under its passage's hash, in 8-bit integers. Blocks list the passages with one bit for each
dimension, so that a search scans 48 bytes a passage, and reads the vectors of only the nearest.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from arpent.core.paging import chunks
from arpent.core.progress import OnProgress, Progress
from arpent.db.database import Database, insert_into, upsert
from arpent.db.schema.meaning import passage_blocks, passage_indexes, passage_vectors
from arpent.search.meaning.encoder import Encoder, Vectors, normalised
from arpent.search.meaning.passages import Passage, passage_hash

ENTRY = np.dtype([("source", "<i8"), ("part", "<i4"), ("hash", "<i8")])
_STEP = 512  # passages between commits, which is the most that an interruption loses
_BLOCK = 8192


@dataclass(frozen=True, slots=True)
class Owner:
    """The site or the product with which an index is deleted."""

    organisation_id: int
    site_id: int | None = None
    product_id: int | None = None

    @property
    def condition(self) -> ColumnElement[bool]:
        columns = passage_indexes.c
        return columns.site_id == self.site_id if self.site_id else columns.product_id == self.product_id


@dataclass(frozen=True, slots=True)
class PassageIndex:
    id: int
    revision: str  # of the pages from which it was built
    passages: int
    centre: bytes  # the mean vector. Bits are taken about it, since the passages of one site all lean one way


def find_index(database: Database, owner: Owner, encoder: Encoder) -> PassageIndex | None:
    """Gives the index that this model last finished for the owner, whatever its revision."""
    columns = passage_indexes.c
    query = select(columns.id, columns.revision, columns.passages, columns.centre)
    rows = database.rows(query.where(owner.condition, columns.model == encoder.card.digest, columns.revision != ""))
    return PassageIndex(*rows[0]) if rows else None


def product_indexes(database: Database, organisation: int, encoder: Encoder) -> dict[int, PassageIndex]:
    """Gives the index that this model last finished for each product, by the product's id."""
    columns = passage_indexes.c
    query = select(columns.product_id, columns.id, columns.revision, columns.passages, columns.centre)
    query = query.where(columns.organisation_id == organisation, columns.model == encoder.card.digest)
    return {id: PassageIndex(*index) for id, *index in database.rows(query.where(columns.product_id.is_not(None)))}


def count_new(database: Database, organisation: int, encoder: Encoder, passages: Iterable[Passage]) -> int:
    """Counts the passages that would have to be embedded."""
    hashes = {passage_hash(passage.text) for passage in passages}
    with database.read() as connection:
        return len(hashes) - len(_stored(connection, hashes, _of_same_model(organisation, encoder)))


def build_index(
    database: Database,
    owner: Owner,
    encoder: Encoder,
    revision: str,
    passages: Iterable[Passage],
    on_progress: OnProgress = lambda progress: None,
    total: int | None = None,
) -> PassageIndex:
    """Embeds the passages that have no vector yet, and then replaces the owner's index in one step.

    An interruption keeps the vectors that were made, and the earlier index. `on_progress` may raise to stop it.
    """
    index_id, steps = _open(database, owner, encoder), [np.empty(0, ENTRY)]
    done, summed = 0, np.zeros(encoder.dimensions)
    for step in chunks(passages, _STEP):
        hashes = [passage_hash(passage.text) for passage in step]
        texts = {hash: passage.text for hash, passage in zip(hashes, step, strict=True)}
        summed += _embed_missing(database, owner, index_id, encoder, texts, hashes).sum(axis=0)
        steps.append(np.array([(*passage[:2], hash) for passage, hash in zip(step, hashes, strict=True)], ENTRY))
        on_progress(Progress("index", done := done + len(step), total))
    index = PassageIndex(index_id, revision, done, (summed / max(done, 1)).astype("<f4").tobytes())
    _replace(database, owner, index, np.concatenate(steps))
    return index


def read_blocks(connection: Connection, index: PassageIndex) -> Iterator[tuple[NDArray[Any], NDArray[np.uint8]]]:
    """Reads the passages in their order, as an array of `ENTRY` and one of bits for each block."""
    columns = passage_blocks.c
    query = select(columns.entries, columns.bits).where(columns.index_id == index.id).order_by(columns.number)
    for packed, bits in connection.execute(query).all():
        entries = np.frombuffer(packed, ENTRY)
        yield entries, np.frombuffer(bits, np.uint8).reshape(len(entries), -1)


def read_vectors(connection: Connection, index: PassageIndex, hashes: Sequence[int]) -> NDArray[np.int8]:
    """Gives a row for each hash. One that a newer index has just dropped is all zeros, and so is near nothing."""
    found = _stored(connection, set(hashes), passage_vectors.c.index_id == index.id)
    blank = bytes(len(index.centre) // 4)
    return np.frombuffer(b"".join(found.get(hash, blank) for hash in hashes), np.int8).reshape(-1, len(blank))


def bits_of(vectors: Vectors, index: PassageIndex) -> NDArray[np.uint8]:
    return np.packbits(vectors > np.frombuffer(index.centre, "<f4"), axis=-1)


def in_bytes(vectors: Vectors) -> NDArray[np.int8]:
    """Rounds vectors to 8 bits. Their length is lost, which a cosine does not need."""
    rounded: NDArray[np.int8] = np.rint(vectors * (127 / np.abs(vectors).max(axis=-1, keepdims=True))).astype(np.int8)
    return rounded


def _open(database: Database, owner: Owner, encoder: Encoder) -> int:
    model, ids = encoder.card.digest, {"site_id": owner.site_id, "product_id": owner.product_id}
    with database.write() as connection:
        row = insert_into(connection, passage_indexes).values(organisation_id=owner.organisation_id, model=model, **ids)
        connection.execute(row.on_conflict_do_nothing())
        query = select(passage_indexes.c.id).where(owner.condition, passage_indexes.c.model == model)
        return int(connection.execute(query).scalar_one())


def _embed_missing(
    database: Database, owner: Owner, index_id: int, encoder: Encoder, texts: dict[int, str], hashes: Sequence[int]
) -> Vectors:
    """Stores a vector for each text. Another index of the organisation, such as another edition's, may have it."""
    with database.read() as connection:
        own = _stored(connection, texts, passage_vectors.c.index_id == index_id)
        new = _stored(connection, texts.keys() - own.keys(), _of_same_model(owner.organisation_id, encoder))
    if missing := [hash for hash in texts if hash not in own and hash not in new]:
        made = in_bytes(encoder.encode([texts[hash] for hash in missing]))
        new.update(zip(missing, (vector.tobytes() for vector in made), strict=True))
    if new:
        with database.write() as connection:
            rows = [{"index_id": index_id, "hash": hash, "vector": vector} for hash, vector in new.items()]
            upsert(connection, passage_vectors, rows, ())
    own.update(new)
    return normalised(np.frombuffer(b"".join(map(own.__getitem__, hashes)), np.int8).reshape(len(hashes), -1))


def _of_same_model(organisation: int, encoder: Encoder) -> ColumnElement[bool]:
    columns = passage_indexes.c
    peers = select(columns.id).where(columns.organisation_id == organisation, columns.model == encoder.card.digest)
    return passage_vectors.c.index_id.in_(peers)


def _stored(connection: Connection, hashes: Collection[int], within: ColumnElement[bool]) -> dict[int, bytes]:
    columns, found = passage_vectors.c, dict[int, bytes]()
    for some in chunks(hashes, _BLOCK):
        rows = connection.execute(select(columns.hash, columns.vector).where(within, columns.hash.in_(some)))
        found.update((hash, vector) for hash, vector in rows)
    return found


def _replace(database: Database, owner: Owner, index: PassageIndex, entries: NDArray[Any]) -> None:
    blocks = []
    for number, start in enumerate(range(0, len(entries), _BLOCK)):
        some = entries[start : start + _BLOCK]
        with database.read() as connection:
            bits = bits_of(normalised(read_vectors(connection, index, some["hash"].tolist())), index)
        blocks.append({"index_id": index.id, "number": number, "entries": some.tobytes(), "bits": bits.tobytes()})
    own = passage_vectors.c.index_id == index.id
    with database.write() as connection:
        # First, since it locks the row against another process that finishes at the same time.
        values = {"revision": index.revision, "passages": index.passages, "centre": index.centre}
        connection.execute(update(passage_indexes).where(passage_indexes.c.id == index.id).values(values))
        connection.execute(delete(passage_indexes).where(owner.condition, passage_indexes.c.id != index.id))
        connection.execute(delete(passage_blocks).where(passage_blocks.c.index_id == index.id))
        for block in blocks:
            connection.execute(insert(passage_blocks), block)
        stored = np.fromiter(connection.scalars(select(passage_vectors.c.hash).where(own)), np.int64)
        for unused in chunks(np.setdiff1d(stored, entries["hash"]).tolist(), _BLOCK):
            connection.execute(delete(passage_vectors).where(own, passage_vectors.c.hash.in_(unused)))
