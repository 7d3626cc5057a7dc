"""Reads a crawl's links and resources for the rules, a few pages ahead of them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from arpent.audits.links.references import Group, Item
from arpent.audits.models.crawls import Crawl
from arpent.audits.resources.answers import Answer
from arpent.audits.store.references import PAGES_AT_ONCE, StoredGroups, read_ids
from arpent.audits.store.resources import resources_by_key
from arpent.core.urls import url_key
from arpent.db.database import Database
from arpent.html.resources import Use

_Known = tuple[Answer | None, bool, bool]

_ANSWERS_HELD = 20_000


class StoredReferences:
    def __init__(self, database: Database, crawl: Crawl) -> None:
        self._database, self._crawl = database, crawl
        self._ahead: dict[type, tuple[range, StoredGroups[Any]]] = {}
        self._unannounced: dict[type, Iterator[Group[Any]]] = {}
        self._answers: dict[int, _Known] = {}

    def groups(self, rank: int, kind: type[Item]) -> Sequence[Group[Item]]:
        crawl = self._crawl
        if kind not in self._ahead or rank not in self._ahead[kind][0]:
            ranks = range(rank, rank + PAGES_AT_ONCE)
            with self._database.read() as connection:
                self._ahead[kind] = ranks, StoredGroups(connection, crawl.id, list(map(crawl.position_of, ranks)), kind)
            self._unannounced[kind] = self._ahead[kind][1].each_group()
        return self._ahead[kind][1].get(crawl.position_of(rank), ())

    def coming(self, kind: type[Item]) -> Iterable[Group[Item]]:
        return self._unannounced.pop(kind, ())

    def ids(self, ranks: Collection[int]) -> dict[int, bytes]:
        crawl = self._crawl
        own = {crawl.position_of(rank): rank for rank in ranks if rank < crawl.merged + crawl.carried}
        with self._database.read() as connection:
            return {own[position]: ids for position, ids in read_ids(connection, crawl.id, own).items()}

    def answers(self, keys: Collection[int]) -> dict[int, _Known]:
        if all(map(self._answers.__contains__, keys)):
            return self._answers
        if len(self._answers) > _ANSWERS_HELD:
            self._answers.clear()
        coming = islice((url for group in self.coming(Use) for url in group.column("url")), _ANSWERS_HELD)
        wanted = {*keys, *map(url_key, set(coming))}
        for each in resources_by_key(self._database, self._crawl.id, wanted - self._answers.keys()):
            self._answers[each.key] = each.answer, bool(each.blocked), each.is_own
        return self._answers
