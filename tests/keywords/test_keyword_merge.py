import pytest

from arpent.keywords.merge import merge_keyword
from arpent.keywords.models.keywords import Keyword, Ranking, keyword_key

A, B = "https://shop.example/a", "https://shop.example/b"


def merged(stored, imported):
    return merge_keyword(Keyword("tea", rankings=tuple(stored)), Keyword("tea", rankings=tuple(imported))).rankings


def test_identity():
    assert keyword_key(" THE\u0301\u00a0 Vert\u200b\0") == keyword_key("thé vert") != keyword_key("the vert")


def test_a_plain_list_erases_nothing():
    stored = Keyword("Tea", 90, (Ranking(A, "", 1, 2, 3),), (B,), A)
    assert merge_keyword(stored, Keyword("tea")) == stored
    assert merge_keyword(stored, stored) == stored


def test_a_later_export_replaces_pages_volume_and_content():
    later = Keyword("tea", 0, (Ranking(B, "", 2, 20),), (B,))
    assert merge_keyword(Keyword("tea", 90, (Ranking(A, "", 9, 90),), (A,)), later) == later


def test_positions_and_totals_leave_measured_pages_alone():
    measured, later = Ranking(A, "", 9, 90, 2), [Ranking(A, position=4), Ranking(None, "", 20, 200)]
    assert merged([measured, Ranking(B, position=8)], later) == (measured, *later)


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [("fra", "bel", True), ("fra", "fra", False), ("fra", "france", False), ("fra", "", False), ("", "fr", False)],
)
def test_another_country_is_kept_only_when_it_cannot_be_the_same(old, new, kept):
    assert len(merged([Ranking(A, old, 1)], [Ranking(A, new, 2)])) == 1 + kept
