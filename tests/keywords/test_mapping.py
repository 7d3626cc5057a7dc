import random

import pytest

from arpent.keywords.mapping import targets as mapping
from arpent.keywords.mapping.inventory import Inventory
from arpent.keywords.mapping.targets import map_keywords
from arpent.keywords.models.keywords import Keyword, MappablePage, Ranking

SITE = "https://shop.example"
A, B, C, D = (f"{SITE}/{name}" for name in "abcd")


def named(url, name="Green tea", **facts):
    return MappablePage(url, title=name, h1=name, **facts)


def one(keyword, *pages):
    (result,) = map_keywords([Keyword(keyword) if isinstance(keyword, str) else keyword], Inventory(pages))
    return result


def ranking(*rankings):
    return Keyword("green tea", rankings=rankings)


@pytest.mark.parametrize(
    ("keyword", "text", "lang", "found"),
    [
        ("plombier lyon", "Plombier à Lyon", "fr", True),
        ("plombier à lyon", "Lyon : plombiers", "fr-CA", True),
        ("plombier de lyon", "Le plombier à Lyon", None, True),
        ("art", "Cartes cadeaux", "fr", False),
        ("idee cadeau", "Idées cadeaux", "fr", True),
        ("oeuf", "Œufs", "fr", True),
        ("huile d olive", "L’huile d’olive", "fr", True),
        ("aujourdhui", "Aujourd’hui", "fr", True),
        ("pain sans gluten", "Pain au gluten", "fr", False),
        ("thé vert", "Haricot vert", "fr", False),
        ("thé", "The shop", "en", False),
        ("vitamine d", "Vitamine C d'origine", "fr", False),
        ("vitamin a", "Vitamin A", "en", True),
        ("the men's shoes", "Shoe for men", "en", True),
        ("tea without sugar", "Tea with sugar", "en", False),
        ("the", "The shop", "en", False),
        ("c++ guide", "C guide", "en", False),
        ("c# guide", "Guide to C#", "en", True),
        ("acme", "Acme™", "en", True),
        ("strasse", "Straßen", "de", True),
        ("красный чай", "Красные чаи и чай", "ru", True),
        ("緑茶", "緑茶の入れ方", "ja", True),
        ("京都", "東京都", "ja", False),
        ("バス", "パス", "ja", False),
        ("काम", "कीमा", "xx", False),
        ("???", "???", "en", False),
    ],
)
def test_what_is_in_a_text(keyword, text, lang, found):
    assert one(keyword, named(f"{SITE}/1", text, lang=lang)).score == (60 if found else None)


@pytest.mark.parametrize(
    ("keyword", "path"), [("thé vert", "/th%C3%A9_vert.html"), ("huile d'olive", "/huile-dolive"), ("a b c", "/a/b+c")]
)
def test_paths_are_decoded(keyword, path):
    result = one(keyword, named(SITE + path, keyword, lang="fr"))
    assert (result.score, result.reason) == (100, "This page has the keyword's words in its path, H1 and title.")


def test_a_page_with_no_language_takes_the_sites():
    assert one("chevaux", named(A, "Cheval"), named(B, lang="fr")).target_url == A
    assert one("chevaux", named(A, "Cheval"), named(B, lang="en")).target_url is None


def test_a_gap_names_a_page_that_has_the_words_in_its_title_only():
    titled = MappablePage(A, title="Green tea", h1="The shop")
    gap = one("green tea", titled, MappablePage(B, title="Green"))
    assert (gap.target_url, gap.score) == (None, None) and gap.reason.endswith(f"; {A} has them in its title only.")
    assert one("green tea", titled, named(B)).target_url == B


def test_the_first_signal_wins_and_a_missing_page_hands_on():
    keyword = Keyword("green tea", 5, (Ranking(B, "", 1, 2, 3),), (C,), A)
    pages = [MappablePage(A, indexable=False, seen=False), MappablePage(B), MappablePage(C), named(D)]
    results = [one(keyword, *pages[first:]) for first in range(5)]
    assert [(result.target_url, result.source, result.score) for result in results] == [
        (A, "manual", None),
        (B, "gsc", None),
        (C, "content", None),
        (D, "text", 60),
        (None, None, None),
    ]
    assert {result.ranking_url for result in results} == {B}
    assert results[0].reason == "A person chose this page, although it left the last crawl."
    assert results[-1].reason == "No page of the site has been crawled yet."
    assert one(keyword, MappablePage(D)).reason.startswith(f"{B} ranks but is not in the inventory")
    assert not results[-1].pages[0].in_inventory


@pytest.mark.parametrize("keyword", [ranking(Ranking(A)), Keyword("x", content_urls=(A,)), Keyword("green tea")])
def test_claims_pass_through_redirects_and_canonicals(keyword):
    moved, copy = named(A, final_url=B, indexable=False), MappablePage(B, canonical=C, indexable=False)
    result = one(keyword, moved, copy, MappablePage(C, final_url=C, canonical=C))
    assert result.target_url == C
    assert result.reason.startswith(A)
    for end in (
        MappablePage(C, indexable=False),
        MappablePage(C, seen=False),
        MappablePage(C, canonical=B, indexable=False),
        MappablePage(D),
    ):
        assert one(keyword, moved, copy, end).target_url is None


def test_an_exact_url_beats_another_spelling():
    assert one(ranking(Ranking(f"{A}/")), MappablePage(A), MappablePage(f"{A}/")).target_url == f"{A}/"
    assert one(ranking(Ranking(f"{A}/")), MappablePage(A), MappablePage(f"{A}/", seen=False)).target_url == A


def test_figures_are_summed_over_pages_countries_and_spellings():
    keyword = ranking(
        Ranking(B, "fra", 4, 500, 9),
        Ranking(A, "fra", 3, 30, 2),
        Ranking("http://www.shop.example/a/", "bel", 2, 10, 6),
        Ranking(A, position=1),
        Ranking(None, "", 99, 999, 5),
    )
    result = one(keyword, MappablePage(A), MappablePage(B))
    assert (result.ranking_url, result.clicks, result.impressions, result.position) == (A, 9, 540, 3)


def test_the_querys_own_figures_stand_in_when_pages_have_none():
    result = one(ranking(Ranking(None, "", 31, 420, 3.25), Ranking(B, position=9), Ranking(A, position=4)))
    assert (result.ranking_url, result.clicks, result.impressions, result.position) == (A, 31, 420, 4)
    assert one(ranking(Ranking(None, "", 31, 420, 3.25))).position == 3.25


def test_impressions_then_position_break_a_tie_on_clicks():
    assert one(ranking(Ranking(A, "", 1, 5, 1), Ranking(B, "", 1, 6, 9))).ranking_url == B
    assert one(ranking(Ranking(A, "", 1, 5, 9), Ranking(B, "", 1, 5, 1))).ranking_url == B


@pytest.mark.parametrize("seed", range(30))
def test_the_index_agrees_with_trying_every_page(seed, monkeypatch):
    monkeypatch.setattr(mapping, "_BATCH", 7)
    chance = random.Random(seed)

    def words(most):
        return chance.sample(["tea", "cup", "pot", "red", "big", "tin", "jug"], chance.randint(1, most))

    fields = {f"{SITE}/{'-'.join(path)}": (path, words(5), words(5)) for path in (words(4) for _ in range(25))}
    pages = [
        MappablePage(
            url,
            h1=" ".join(h1),
            title=" ".join(title),
            lang=chance.choice(["en", "xx", None]),
            indexable=chance.random() < 0.8,
            seen=chance.random() < 0.9,
        )
        for url, (_, h1, title) in fields.items()
    ]

    # With these, no word stands in most of the titles and is set aside.
    others = [
        MappablePage(f"https://shop.example/{lang}{at}", lang=lang) for lang in ("en", "xx") for at in range(len(pages))
    ]

    def naive(keyword):
        scores = {
            page.url: sum(
                points
                for points, field in zip((40, 30, 30), fields[page.url], strict=True)
                if set(keyword.text.split()) <= set(field)
            )
            for page in pages
            if page.indexable and page.seen
        }
        best = min(scores, key=lambda url: (-scores[url], len(url), url))
        return (best, scores[best]) if scores[best] >= 50 else (None, None)

    keywords = [Keyword(" ".join(words(4))) for _ in range(40)]
    results = list(map_keywords(keywords, Inventory(pages + others)))
    assert [(result.target_url, result.score) for result in results] == list(map(naive, keywords))
    assert list(map_keywords(keywords, Inventory(reversed(pages + others)))) == results
