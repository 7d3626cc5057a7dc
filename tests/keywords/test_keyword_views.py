import pytest

from arpent.keywords.mapping.competition import PageClicks, competing_pages
from arpent.keywords.mapping.inventory import Inventory
from arpent.keywords.mapping.targets import map_keywords
from arpent.keywords.models.keywords import Keyword, MappablePage, Ranking

URLS = A, B, C, D = [f"https://shop.example/{name}" for name in "abcd"]
PAGES = [MappablePage(url) for url in URLS]
GONE = "https://shop.example/gone"


def mapped(*keywords):
    return list(map_keywords(keywords, Inventory(PAGES)))


@pytest.mark.parametrize(
    ("impressions", "count"),
    [((80, 20), 2), ((81, 19), 0), ((10, 10), 2), ((10, 9), 0), ((80, 10, 10), 3), ((750, 99, 99, 52), 0), ((), 0)],
)
def test_cannibalisation(impressions, count):
    rankings = tuple(Ranking(url, "", 0, shown) for url, shown in zip(URLS, impressions, strict=False))
    keywords = mapped(Keyword("tea", rankings=rankings))
    assert len(competing_pages(keywords[0])) == count


def test_clicks_at_stake_count_once():
    keywords = mapped(
        Keyword("x", rankings=(Ranking(A, "", 3), Ranking(B, "", 4), Ranking(GONE, "", 9))),
        Keyword("y", rankings=(Ranking(B, "", 4), Ranking(D, position=2))),
    )
    clicks = PageClicks()
    clicks.add(keywords)
    assert clicks.with_export({f"{A}/": 50, C: 1, GONE: 7}, Inventory(PAGES)) == {A: 50, B: 8, C: 1, D: 0, GONE: 9}
