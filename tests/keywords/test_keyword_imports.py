"""Imports as records: listing, undoing and trying them, and which import gives a figure."""

import pytest
from support.audits import assert_refused, rows_of
from support.keywords import PAIRS, Shop
from support.server import Server

from arpent.core.clock import now
from arpent.sites.actions import add_site

POSITIONS = "Keyword,Current position,Current URL\n"
NOVEMBER = (
    "Date,Query,Page,Clicks,Impressions,Position\n"
    "2025-11-30,tea,/green-tea,70,500,4\n2025-11-01,tea,/black-tea,50,400,6\n"
)


@pytest.fixture
def shop(arpent, site, tmp_path):
    return Shop(arpent, site, tmp_path)


def figures(shop):
    row = shop.rows()["tea"]
    return row["clicks"], row["impressions"], row["position"]


def test_each_figure_comes_from_the_newest_import_that_has_it(shop):
    shop.audit()
    shop.add(NOVEMBER)
    shop.add("Top queries,Clicks,Impressions,Position\ntea,777,8888,2.1\n")
    assert figures(shop) == (777, 8888, 2.1)
    assert [(row["clicks"], row["as_of"]) for row in shop("cannibalisation", "--json").json] == [
        (70, "2025-11-30"),
        (50, "2025-11-30"),
    ]
    assert shop.rows()["tea"]["reason"].endswith("(70). That was as of 2025-11-30.")
    shop.add(f"{POSITIONS}tea,9,/kettles\n")
    assert figures(shop) == (777, 8888, 9)
    shop.add("Query,Clicks\ntea,5\n")
    assert figures(shop) == (5, 8888, 9)
    shop.add(f"{POSITIONS}tea,,\n")
    assert figures(shop) == (5, 8888, None) and len(shop.rows()["tea"]["pages"]) == 2
    shop.add("Query,Page,Clicks\ntea,/kettles,3\n")
    assert figures(shop) == (3, 8888, None)
    assert [(page["url"], page["as_of"]) for page in shop.rows()["tea"]["pages"]] == [
        (f"{shop.url}/kettles", now()[:10])
    ]


def test_a_newer_export_of_pages_gives_their_clicks(shop):
    shop.audit()
    shop.add(NOVEMBER)
    shop.add("Top pages,Clicks\n/green-tea,8\n")
    assert rows_of(shop.arpent, shop)["/green-tea"]["clicks"] == 8
    shop("undo")
    assert rows_of(shop.arpent, shop)["/green-tea"]["clicks"] == 70


def test_imports_are_listed_and_undone_and_choices_stay(shop, either_database):
    shop.audit()
    first = shop.add(NOVEMBER)["import_id"]
    shop.add("cups\npots\n")
    shop.add(f"{PAIRS}tea,/kettles,1,2\ncups,/kettles,3,4\n")
    listed = shop("imports", "--json").json
    assert [(each["file"], each["kind"], each["period"], each["rows"]) for each in listed] == [
        ("keywords.csv", "pairs", "2025-11-01/2025-11-30", 2),
        ("keywords.csv", "list", None, 2),
        ("keywords.csv", "pairs", None, 2),
    ]
    assert listed[0]["time"] in shop("imports").out
    shop("assign", "tea", "/")
    shop("remove", "cups")

    assert "2 rows of keywords.csv" in shop("undo").out
    assert figures(shop) == (120, 900, 4) and shop.targets() == {"tea": ("/", "manual"), "pots": None}
    assert shop("undo", first, "--json").json["undone"] == listed[0]
    assert figures(shop) == (None, None, None) and shop.targets()["tea"] == ("/", "manual")
    assert_refused(shop("undo", first), "no such import")
    shop("unassign", "tea")
    shop.add("cups\n")
    assert set(shop.rows()) == {"cups", "pots"}
    shop("undo")
    assert set(shop.rows()) == {"pots"}
    shop("undo")
    assert_refused(shop("undo"), "no import to undo")


def test_a_dry_run_changes_nothing(shop):
    file = shop.file("Keyword,Volume,Visits\ntea,5,1\ncups,3,2\n", "ideas.csv")
    said = shop("import", file, "--dry-run")
    assert "Would import 2 rows: 2 keywords (2 new)" in said.out and '"Visits"' in said.err
    assert shop.arpent("sites", "--json").json == []
    shop.add("tea\n")
    report = shop("import", file, "--dry-run", "--json").json
    assert (report["keywords"], report["added"], report["import_id"]) == (2, 1, None)
    assert [row["volume"] for row in shop.rows().values()] == [None] and len(shop("imports", "--json").json) == 1
    assert '"Visits"' in shop.arpent("audit", shop.url, "--keywords", file).err


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("import", f"{PAIRS}tea,https://other.example/a,1,2\ncups,,1,2\n"),
        ("import", "Top pages,Clicks\nhttps://other.example/a,1\n"),
        ("content", "url,keyword\nother.example/a,tea\n"),
    ],
)
def test_another_sites_file_is_refused(shop, command, text):
    assert_refused(shop(command, shop.file(text)), "its pages are on other.example")
    assert shop.arpent("sites", "--json").json == []


def test_an_export_of_arpents_own_changes_nothing(shop, tmp_path):
    shop.audit()
    shop.add(NOVEMBER + "2025-11-30,=coffee,,1,1,1\n2025-11-30,kettles,/black-tea,1,1,1\n")
    shop("assign", "kettles", "/kettles")
    before = shop.rows(), shop("imports", "--json").json
    listings = [("keywords", view) for view in ("list", "gaps", "wrong-pages", "cannibalisation", "issues")]
    for listing in (*listings, ("pages",)):
        for file in (tmp_path / "own.csv", tmp_path / "own.xlsx"):
            shop.arpent(*listing, shop.url, "--output", file)
            assert ["Nothing was changed" in shop(command, file).out for command in ("import", "content")] == [True] * 2
        assert shop("import", shop.file(shop.arpent(*listing, shop.url).out)).code == 2, listing
    assert (shop.rows(), shop("imports", "--json").json) == before


def test_the_api_and_the_app_try_list_and_undo_imports(home):
    with Server(home) as server:
        path, file = f"/sites/{add_site(server.workspace, 'shop.example').id}/keywords", {"file": ("a.csv", NOVEMBER)}
        http, french = server.http, server.client(follow_redirects=True, headers={"Accept-Language": "fr"})
        assert http.post(f"/api{path}", files=file, params={"dry_run": True}).json()["added"] == 1
        assert "Le fichier contient 1 mot-clé" in french.post(f"{path}/upload", files=file, data={"dry_run": "on"}).text
        foreign = {"file": ("b.csv", f"{PAIRS}tea,https://other.example/,1,2\n")}
        assert "ses pages sont sur other.example" in french.post(f"{path}/upload", files=foreign).text
        assert http.get(f"/api{path}/imports").json()["items"] == []

        first, second = (http.post(f"/api{path}", files=file).json()["import_id"] for _ in range(2))
        assert french.get(f"{path}/imports").text.count("Clics par requête et par page") == 2
        assert "(30 nov. 2025)" in french.get(path).text
        assert http.delete(f"/api{path}/imports/{first}").json()["keywords_unmapped"] == 1
        assert http.delete(f"/api{path}/imports/{first}").status_code == 404
        assert "L’import a été annulé" in french.post(f"{path}/imports/{second}/undo").text
        assert http.get(f"/api{path}").json()["total"] == 0
