import csv
import io

import openpyxl
import pytest
from support.audits import assert_refused, rows_of
from support.keywords import PAIRS, Shop
from table_files import workbook, zipped


@pytest.fixture
def shop(arpent, site, tmp_path):
    return Shop(arpent, site, tmp_path)


def test_each_signal_in_its_turn(shop, either_database):
    shop.audit()
    shop.add("Green  Tea\ncoffee\n")
    assert shop.targets() == {"Green Tea": ("/green-tea", "text"), "coffee": None}
    shop.add("url,keyword\n/kettles,green tea\n", "content")
    assert shop.targets()["Green Tea"] == ("/kettles", "content")
    shop.add(PAIRS + "GREEN TEA,/black-tea,3,30\n")
    assert shop.targets()["Green Tea"] == ("/black-tea", "gsc")

    assert shop("assign", "green TEA", "/kettles/?utm_source=x", "--json").json["source"] == "manual"
    shop.add(PAIRS + "green tea,/green-tea,9,90\n")
    summary = shop.audit()
    assert shop.targets()["Green Tea"] == ("/kettles", "manual")
    assert (summary["keywords_mapped"], summary["keywords_unmapped"]) == (1, 1)
    counts = {path: page["keyword_count"] for path, page in rows_of(shop.arpent, shop).items()}
    assert counts == {"/": 0, "/green-tea": 0, "/black-tea": 0, "/kettles": 1}

    assert "/green-tea" in shop("unassign", "green tea").out
    assert shop.targets()["Green Tea"] == ("/green-tea", "gsc")
    assert rows_of(shop.arpent, shop)["/green-tea"]["clicks"] == 9
    assert shop("remove", "green tea").out == "Removed Green Tea\n"
    assert shop.targets() == {"coffee": None}
    assert rows_of(shop.arpent, shop)["/green-tea"]["clicks"] is None


def test_an_import_can_be_repeated(shop, either_database):
    shop.audit()
    export = zipped(
        {
            "Queries.csv": "Top queries,Clicks,Impressions\nkettles,7,5000000000\n,1,1\n",
            "Pages.csv": f"Top pages,Clicks,Impressions\n{shop.url}/kettles,40,90\n",
        }
    )
    first, rows = shop.add(export), shop.rows()
    assert (first["added"], sum(first["skipped"].values()), shop.add(export)["added"]) == (1, 1, 0)
    assert shop.rows() == rows and rows["kettles"]["impressions"] == 5_000_000_000
    shop.add("Page,Clicks\n/kettles/,45\n")
    assert rows_of(shop.arpent, shop)["/kettles"]["clicks"] == 45
    said = shop("import", shop.file(export)).out
    assert "pairs no query with a page" in said and "Skipped 1 row" in said and "1 keyword mapped" in said


def test_the_views(shop, either_database, tmp_path):
    shop.audit()
    shop.add(
        PAIRS + "tea,/green-tea,5,60\ntea,/black-tea,4,40\nkettles,/black-tea,20,90\nkettles,/kettles,0,10\n"
        "green tea,/green-tea,1,9\n"
    )
    shop.add(workbook({"Ideas": [["Keyword", "Volume"], ["100% coffee", 70], ["Café"]]}))
    shop.add("Keyword,Volume\n=1+1,5\n")
    for keyword in ("kettles", "green tea"):
        shop("assign", keyword, f"{shop.url}/kettles")

    assert list(shop.rows("gaps")) == list(shop.rows("list", "--unmapped")) == ["100% coffee", "=1+1", "Café"]
    assert list(shop.rows("wrong-pages")) == ["kettles", "green tea"]
    assert [list(shop.rows("list", "--search", text)) for text in ("%", "CAFÉ", "_")] == [["100% coffee"], ["Café"], []]
    rivals = [(r["keyword"], r["share"], r["is_target"]) for r in shop("cannibalisation", "--json").json]
    assert rivals == [("tea", 60, True), ("tea", 40, False)]
    issues = [(i["clicks"], i["url"].removeprefix(shop.url), i["issue"]) for i in shop("issues", "--json").json]
    assert [clicks for clicks, _, _ in issues] == sorted((clicks for clicks, _, _ in issues), reverse=True)
    issues, missing = [each for each in issues if each[2] != "doctype-missing"], "description-missing"
    assert issues[:3] == [(24, "/black-tea", missing), (6, "/green-tea", missing), (0, "/kettles", missing)]
    assert issues[3:] == [(0, "/kettles", "keyword-not-in-title-or-h1")]  # "green tea" was assigned to it

    assert "'=1+1" in [line[0] for line in csv.reader(io.StringIO(shop("gaps", "--format", "csv").out))]
    shop("list", "--output", tmp_path / "map.xlsx")
    book = openpyxl.load_workbook(tmp_path / "map.xlsx")
    sizes = {"Keywords": 6, "Gaps": 3, "Wrong pages": 2, "Cannibalisation": 2, "Clicks at stake": 7, "Likely pages": 0}
    assert {sheet.title: sheet.max_row - 1 for sheet in book} == sizes
    assert (book["Gaps"]["A3"].value, book["Gaps"]["A3"].data_type) == ("=1+1", "s")
    assert shop("wrong-pages").out.splitlines()[1].split() == ["kettles", "/kettles", "manual", "/black-tea", "20"]


@pytest.mark.parametrize(("clicked", "first"), [("/green-tea", "No H1"), ("/kettles", "No meta description")])
def test_the_summary_orders_issues_of_one_severity_by_clicks(shop, clicked, first):
    shop.site.page("/green-tea")
    shop.site["/green-tea"] = shop.site["/green-tea"].replace("h1>", "p>")
    said = shop.arpent("audit", shop.url, "--keywords", shop.file(f"{PAIRS}tea,{clicked},1200,9000\ncoffee,,,\n")).out
    top = said.partition("Fix first\n")[2].splitlines()[0]
    assert "1 keyword mapped, 1 gap" in said and "(1,200 clicks)" in top and first in top


def test_bad_input_changes_nothing(shop, tmp_path):
    bad, large = shop.file("colour,size\nred,9\n", "bad.csv"), tmp_path / "large.csv"
    assert_refused(shop.arpent("audit", shop.url, "--keywords", bad), "colour", "Keyword")
    assert shop.site.requests == [] and shop.arpent("sites", "--json").json == []
    assert_refused(shop("list"), "has not been audited")
    shop.audit("--keywords", shop.file("kettles\n"))
    with large.open("wb") as file:
        file.truncate(200_000_001)

    assert_refused(shop("import", large), "200 MB")
    assert_refused(shop("import", tmp_path / "none.csv"), "none.csv")
    assert_refused(shop("import", shop.file('Keyword,Volume\ntea,1\n"open,2\nmore,3\n')), "line 3")
    assert_refused(shop("content", shop.file("Keyword\ntea\n")), "Wanted")
    for command, *arguments in (["assign", "tea", "/"], ["unassign", "tea"], ["remove", "\udcff\x00"]):
        assert_refused(shop(command, *arguments), "has no keyword")
    for page in ("/nowhere", "https://other.example/kettles", "", "\udcff"):
        assert_refused(shop("assign", "kettles", page), "not among the pages")
    assert shop.targets() == {"kettles": ("/kettles", "text")}


def test_removing_a_site_removes_its_keywords_only(shop, either_database):
    file = shop.file(PAIRS + "tea,/kettles,1,2\n")
    for site in (shop.url, "other.example"):
        shop.arpent("keywords", "import", site, file)
    assert shop.arpent("sites", "remove", shop.url).code == 0
    assert shop.add("kettles\n")["keywords_unmapped"] == 1
    assert [row["keyword"] for row in shop.arpent("keywords", "list", "other.example", "--json").json] == ["tea"]


def test_the_demo_fills_every_view_and_can_be_repeated(arpent, proxied):
    def views():
        arpent("demo")
        names = ("list", "gaps", "wrong-pages", "cannibalisation", "issues")
        return [arpent("keywords", name, "tearoom.example", "--json").json for name in names]

    first = views()
    assert all(first) and views() == first
