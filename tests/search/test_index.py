"""The index of passages, with the real model."""

import copy
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import delete, select

from arpent.db.schema.audit import sites
from arpent.db.schema.meaning import passage_vectors
from arpent.search.meaning.index import Owner, build_index, find_index
from arpent.search.meaning.nearest import LoadedIndex, nearest
from arpent.search.meaning.passages import PASSAGE_LENGTH, Passage, cut
from arpent.sites.store import ensure_site

TEXTS = ["Cleaning a coffee grinder", "Filing your tax return", "Repairing a bicycle's flat tyre", "Growing tomatoes"]
QUERIES = ["wash the burrs of my espresso mill", "income declaration", "fix a puncture", "vegetable garden"]


class Counting:
    def __init__(self, encoder):
        self.encoder, self.texts = copy.copy(encoder), []
        self.encoder.encode = lambda texts: (self.texts.extend(texts), encoder.encode(texts))[1]


def owner_of(workspace, key="shop.test"):
    site = ensure_site(workspace.database, workspace.organisation, key, f"https://{key}/")
    return Owner(workspace.organisation, site_id=site.id)


def passages(texts):
    return [Passage(number, 0, text) for number, text in enumerate(texts)]


def test_each_way_of_searching_finds_the_passage_in_other_words(workspace, encoder, monkeypatch):
    monkeypatch.setattr("arpent.search.meaning.index._BLOCK", 3)
    database, queries = workspace.database, encoder.encode(QUERIES)
    index = build_index(database, owner_of(workspace), encoder, "1", passages(TEXTS))
    one_by_one = [nearest(database, index, query, 2) for query in queries]
    assert [found[0].source for found in one_by_one] == [0, 1, 2, 3]
    for many in (4, 10**9):
        together = list(LoadedIndex(database, index, many).nearest(queries, 2))
        assert [found[0].source for found in together] == [0, 1, 2, 3]
        assert together[0][0].cosine == pytest.approx(one_by_one[0][0].cosine, abs=0.01)


def test_a_passage_is_embedded_once_and_dropped_with_its_last_use(workspace, encoder, monkeypatch):
    monkeypatch.setattr("arpent.search.meaning.index._STEP", 2)
    database, owner, counting = workspace.database, owner_of(workspace), Counting(encoder)

    def interrupt(progress):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build_index(database, owner, counting.encoder, "1", passages(TEXTS), interrupt)
    assert find_index(database, owner, encoder) is None
    build_index(database, owner, counting.encoder, "1", passages(TEXTS * 2))
    build_index(database, owner_of(workspace, "twin.test"), counting.encoder, "1", passages(TEXTS))
    build_index(database, owner, counting.encoder, "2", passages([TEXTS[0], "New"]))
    assert counting.texts == [*TEXTS, "New"] and find_index(database, owner, encoder).revision == "2"
    database.execute(delete(sites).where(sites.c.key == "twin.test"))
    assert len(database.rows(select(passage_vectors))) == 2


def test_another_model_makes_another_index(workspace, encoder):
    database, owner, other = workspace.database, owner_of(workspace), Counting(encoder)
    other.encoder.card = replace(encoder.card, digest="other")
    build_index(database, owner, encoder, "1", passages(TEXTS))
    assert find_index(database, owner, other.encoder) is None
    build_index(database, owner, other.encoder, "1", passages(TEXTS))
    assert other.texts == TEXTS and find_index(database, owner, encoder) is None
    empty = build_index(database, owner, encoder, "2", [])
    assert nearest(database, empty, encoder.encode(["a"])[0], 3) == []


@given(st.lists(st.sampled_from(["word ", "End. ", "長" * 90, "x" * 400, "\n"]), max_size=60).map("".join))
def test_cutting_loses_no_text_and_leaves_no_long_piece(text):
    pieces = cut(text)
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(0 < len(piece) < 1.2 * PASSAGE_LENGTH for piece in pieces)


def test_the_module_of_the_graph_can_be_imported_before_the_model():
    assert subprocess.run([sys.executable, "-c", "import arpent.search.meaning.nearest"], check=False).returncode == 0
