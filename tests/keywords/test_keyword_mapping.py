from concurrent.futures import ThreadPoolExecutor

import pytest
from support.audits import Stall, pages_read, rows_of
from support.jobs import until
from support.keywords import PAIRS, Shop
from support.web import Answer

from arpent.keywords.actions.imports import add_keywords
from arpent.keywords.models.keywords import Keyword, KeywordImport, Ranking


@pytest.fixture
def shop(arpent, site, tmp_path):
    return Shop(arpent, site, tmp_path)


def add(workspace, shop, keywords, on_progress=lambda progress: None):
    return add_keywords(workspace, shop.url, lambda url: KeywordImport(keywords, {}, 1, 0, {}, ()), on_progress)


def test_a_ranking_page_joins_every_crawl_that_follows_links(shop, web, either_database):
    other = web.direct()
    shop.page("/lost", "Old offers")
    report = shop.add(f"{PAIRS}sale,/lost,3,9\nkettle,/kettles/,1,2\nelsewhere,{other.url}/a,1,2\n")
    assert [warning.split()[:2] for warning in report["warnings"]] == [["Not", "crawled"], ["Not", "on"]]
    assert shop.rows()["sale"]["reason"] == "No page of the site has been crawled yet."

    assert shop.audit("--sitemap-only")["pages"] == 4 and shop.targets()["sale"] is None
    for _ in range(2):
        assert shop.audit()["pages"] == 5
        assert shop.targets() == {"sale": ("/lost", "gsc"), "kettle": ("/kettles", "gsc"), "elsewhere": None}
    assert other.requests == []


def test_a_crawl_that_finds_nothing_keeps_the_map_and_one_that_loses_a_page_changes_it(shop, quick_retries):
    shop.audit("--keywords", shop.file("kettles\ngreen tea\ncoffee\n"))
    shop.site["/robots.txt"] = Answer(status=500)
    summary = shop.audit()
    assert (summary["pages"], summary["keywords_mapped"], summary["keywords_unmapped"]) == (0, 2, 1)
    del shop.site["/robots.txt"], shop.site["/kettles"]
    assert shop.audit()["keywords_mapped"] == 1 and shop.targets()["kettles"] is None


def test_the_map_is_true_during_a_crawl_and_after_it_is_killed(shop, either_database, processes):
    shop.add("green tea\nkettles\n")
    stall = Stall(shop.site, "/kettles")
    running = processes.start("audit", shop.url)
    try:
        assert stall.reached.wait(60)
        until(lambda: pages_read(shop) >= 3)
        assert shop.add("black tea\n")["keywords_mapped"] == 0
    finally:
        running.kill()
        running.wait()
        stall.lift()
    assert [keyword for keyword, target in shop.targets().items() if not target] == ["kettles"]
    assert shop.audit()["keywords_mapped"] == 3


@pytest.mark.parametrize(("phase", "kept"), [("store", 1), ("map", 2501)])
def test_an_interrupted_import_is_all_or_nothing(shop, workspace, phase, kept):
    def interrupt(progress):
        if progress.phase == phase:
            raise KeyboardInterrupt

    shop.add("kettles\n")
    with pytest.raises(KeyboardInterrupt):
        add(workspace, shop, [Keyword(f"tea {number}") for number in range(2500)], interrupt)
    assert len(shop.rows()) == kept


def test_imports_at_the_same_time_lose_nothing(shop, workspace):
    def add_country(country):
        ranking = Ranking(f"{shop.url}/kettles", country, 1, 10)
        return add(workspace, shop, [Keyword(f"tea {number}", rankings=(ranking,)) for number in range(200)]).added

    shop.audit()
    with ThreadPoolExecutor(4) as threads:
        assert sorted(threads.map(add_country, ["fra", "bel", "che", "can"])) == [0, 0, 0, 200]
    page = rows_of(shop.arpent, shop)["/kettles"]
    assert (page["keyword_count"], page["clicks"]) == (200, 800)
