import tracemalloc
from collections import deque

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arpent.core.errors import StorageError
from arpent.db.spill_store import DiskSpillStore

KEYS = st.sampled_from(["", "a", "A", "1", "é", "\0", "a\0b", "\ud800", "😀", 1, 0, -(2**63), 2**63 - 1])


@pytest.fixture(scope="module", autouse=True)
def overflows_at_once():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("arpent.db.spill_store._HELD", 2)
        yield


@given(st.lists(st.tuples(st.sampled_from(["set", "set", "set", "pop", "get", "read", "clear"]), KEYS), min_size=20))
def test_a_mapping_acts_as_a_dict(steps):
    with DiskSpillStore() as spill:
        ours, plain = spill.mapping(), {}
        for value, (step, key) in enumerate(steps):
            if step == "set":
                ours[key] = plain[key] = value
            elif step == "pop":
                assert ours.pop(key, None) == plain.pop(key, None)
            elif step == "get":
                assert (key in ours, ours.get(key)) == (key in plain, plain.get(key))
            elif step == "read":
                assert len(ours) == len(plain)
            elif key == 0:
                ours.clear()
                plain.clear()
        assert (list(ours.items()), len(ours)) == (list(plain.items()), len(plain))


@given(st.lists(st.tuples(st.sampled_from(["update", "difference_update"]), st.lists(KEYS, max_size=5)), min_size=8))
def test_keys_act_as_a_set(steps):
    with DiskSpillStore() as spill:
        ours, plain = spill.keys(), set()
        for step, keys in steps:
            assert (ours.isdisjoint(keys), ours.issuperset(keys)) == (plain.isdisjoint(keys), plain.issuperset(keys))
            getattr(ours, step)(keys)
            getattr(plain, step)(keys)
            assert [key in ours for key in keys] == [key in plain for key in keys]
        assert (set(ours), len(ours)) == (plain, len(plain))


@given(st.lists(st.sampled_from(["append", "append", "popleft"]), min_size=20))
def test_a_queue_acts_as_a_deque(steps):
    with DiskSpillStore() as spill:
        ours, plain = spill.queue(), deque()
        for item, step in enumerate(steps):
            if step == "append":
                ours.append(item)
                plain.append(item)
            elif plain:
                assert ours.popleft() == plain.popleft()
            assert (list(ours), len(ours)) == (list(plain), len(plain))


@given(st.lists(st.tuples(KEYS.map(str), st.integers())))
def test_pairs_come_in_the_order_of_a_stable_sort(pairs):
    with DiskSpillStore() as spill:
        assert list(spill.in_order(pairs)) == sorted(pairs, key=lambda pair: pair[0])


@pytest.mark.parametrize(("count", "size"), [(20_000, 100), (100, 100_000)], ids=["many", "large"])
def test_what_is_put_in_does_not_stay_in_memory(count, size, monkeypatch):
    monkeypatch.setattr("arpent.db.spill_store._HELD", 1000)
    with DiskSpillStore() as spill:
        queue, mapping = spill.queue(), spill.mapping()
        tracemalloc.start()
        for number in range(count):
            queue.append(text := str(number).ljust(size))
            mapping[number] = text
        held, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert held < count * size / 4
        assert queue.popleft() == mapping[0] == "0".ljust(size)


def test_a_full_disk_is_named_each_time():
    with DiskSpillStore() as spill:
        spill.read("PRAGMA max_page_count = 5")
        for _ in range(3):
            with pytest.raises(StorageError, match=r"disk is full.*TMPDIR"):
                spill.keys(range(10_000))
