"""Columns that overflow to a file, and the index of rows that is built on them, answer as plain lists do."""

from hypothesis import given
from hypothesis import strategies as st
from pytest import MonkeyPatch

from arpent.core.columns import TextColumn
from arpent.core.row_index import IndexRow, RowIndex, Segments, pack_rows


@given(st.lists(st.text(max_size=9), max_size=30), st.integers(0, 40))
def test_a_column_gives_back_what_it_took(texts, held):
    with MonkeyPatch.context() as patch:
        patch.setattr("arpent.core.columns._HELD_BYTES", held)
        patch.setattr("arpent.core.columns._READ_AT_ONCE", 4)
        column = TextColumn()
        for text in texts:
            column.append(text)
            assert column[0] == texts[0]
        assert list(column) == [column[at] for at in range(len(column))] == texts


@given(
    st.lists(st.tuples(st.text("ab", max_size=3), st.sampled_from("xy"), st.none() | st.integers(0, 3)), max_size=20),
    st.lists(st.text("ab", max_size=2), min_size=1, max_size=3),
    st.sampled_from([0, 100]),
)
def test_an_index_selects_counts_and_sorts_as_a_scan_would(rows, searches, held):
    with MonkeyPatch.context() as patch:
        patch.setattr("arpent.core.row_index.SEGMENT_ROWS", 3)
        patch.setattr("arpent.core.row_index._SEARCHED_IN_MEMORY", held)
        packed = (IndexRow(id, text, [("kind", kind)], [value]) for id, (text, kind, value) in enumerate(rows))
        index = RowIndex(Segments(pack_rows(["value"], packed)))
        for search in searches:
            found = [id for id, (text, kind, _) in enumerate(rows) if search in text and kind == "x"]
            chosen = index.select({"kind": "x"}, search, "value", descending=False)
            assert list(chosen.ids) == sorted(found, key=lambda id: (rows[id][2] is None, rows[id][2]))
            assert chosen.total == chosen.facets["kind"].get("x", 0) == len(found)
