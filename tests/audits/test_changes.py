import csv
import io

import pytest
from python_calamine import CalamineWorkbook
from support.audits import assert_refused, rows_of
from support.keywords import PAIRS, Shop
from support.web import HANG_UP, Answer, redirect, text, urlset

from arpent.audits.actions.audit import audit
from arpent.audits.actions.changes import compare_crawls
from arpent.audits.options import AuditOptions
from arpent.db.workspace import open_workspace

NOINDEX = '<meta name="robots" content="noindex">'


def changes_of(arpent, site, *options):
    """By path, in their order."""
    return {each["url"].removeprefix(site.url): each for each in arpent("changes", site.url, "--json", *options).json}


def test_changes_come_in_order_of_harm_in_every_format(arpent, site, either_database, tmp_path):
    shop = Shop(arpent, site, tmp_path)
    plain = ["/reworded", "/untitled", "/dropped", "/failing", "/same"]
    linked = ["/green-tea", "/black-tea", "/kettles", *plain]
    del site["/sitemap.xml"]
    for path in plain:
        site.page(path)
    site.page("/", linked)
    shop.add(f"{PAIRS}green tea,{site.url}/green-tea,30,900\nblack tea,{site.url}/black-tea,200,900\n")
    shop.add("keyword\nkettles\n")
    shop.audit()
    site["/black-tea"] += NOINDEX
    site["/kettles"] = site["/kettles"].replace("Kettles", "Boilers")
    site["/reworded"] = site["/reworded"].replace("The page at", "=1+1 the page at")
    site["/untitled"] = site["/untitled"].replace("The page at /untitled here", "")
    del site["/green-tea"], site["/failing"]
    site.page("/", [path.replace("dropped", "new") for path in linked]), site.page("/new")
    shop.audit()

    found = changes_of(arpent, site)

    assert [(path, each["change"], each["harm"]) for path, each in found.items()][:5] == [
        ("/black-tea", "changed", "unindexable"),
        ("/green-tea", "changed", "broke"),
        ("/kettles", "changed", "lost-keyword"),
        ("/failing", "changed", "broke"),
        ("/dropped", "removed", "gone"),
    ]
    assert set(list(found)[5:7]) == {"/", "/untitled"} and set(list(found)[7:]) == {"/reworded", "/new"}
    green = found["/green-tea"]
    assert (green["keywords"], green["clicks"], green["issues_fixed"]) == (["green tea"], 30, [])
    assert green["fields"] == {"status": {"before": 200, "after": 404}, "indexable": {"before": True, "after": False}}
    assert (found["/"]["issues_new"], found["/new"]["change"]) == (["broken-link"], "added")

    urls = [site.url + path for path in found]
    exported = csv.DictReader(io.StringIO(arpent("changes", site.url, "--format", "csv").out.lstrip("\ufeff")))
    assert [row["url"] for row in exported] == urls
    arpent("changes", site.url, "--format", "xlsx", "--output", tmp_path / "changes.xlsx")
    book = CalamineWorkbook.from_path(tmp_path / "changes.xlsx")
    assert [row[0] for row in book.get_sheet_by_name("Changes").to_python()[1:]] == urls
    assert "=1+1 the page at /reworded here" in [row[3] for row in book.get_sheet_by_name("Fields").to_python()]
    table = arpent("changes", site.url, "--format", "table")
    assert table.out.index("No longer indexable") < table.out.index("Now fails") < table.out.index("Removed")
    assert "1 added, 1 removed, 7 changed" in table.err


def build(site):
    site["/sitemap.xml"] = urlset([site.page("/", ["/blog/"]), site.page("/listed")])
    site.page("/blog/", ["/blog/a"]), site.page("/blog/a", ["/blog/b"]), site.page("/blog/b")


OBSTACLES = {
    "cut": ({}, {"max_pages": 2}),
    "included": ({}, {"include": ["/listed"]}),
    "excluded": ({}, {"exclude": ["/blog/*"]}),
    "sitemap only": ({}, {"sitemap_only": True}),
    "refused": ({"/blog/": Answer("Go away", 403)}, {}),
    "down": ({"/blog/": HANG_UP}, {}),
    "robots": ({"/robots.txt": text("User-agent: *\nDisallow: /blog")}, {}),
    "challenge": ({"/": "<title>Just a moment...</title>"}, {}),
    "no sitemap": ({"/sitemap.xml": Answer(status=500)}, {}),
}


def test_a_page_out_of_reach_is_neither_removed_nor_added_again(arpent, site, quick_retries, monkeypatch):
    monkeypatch.setenv("ARPENT_KEEP_CRAWLS", "20")
    build(site)
    whole = dict(site)
    with open_workspace() as workspace:
        first = audit(workspace, site.url, AuditOptions()).crawl
        for name, (answers, options) in OBSTACLES.items():
            site.update(answers)
            summary = audit(workspace, site.url, AuditOptions(**options))
            site.clear(), site.update(whole)
            during = compare_crawls(workspace, site.url)
            assert {each.change for each in during} <= {"changed"} and summary.not_seen == 0, name
            assert during.missed_after.pages == summary.pages_kept > 0, name
        assert "not counted as removed" in arpent("changes", site.url).err
        audit(workspace, site.url, AuditOptions())
    assert changes_of(arpent, site, "--from", first) == {}


def test_a_page_that_no_earlier_crawl_could_reach_is_not_added(arpent, site):
    build(site)
    arpent("audit", site.url, "--max-pages", 2)
    arpent("audit", site.url)
    assert "added" not in {each["change"] for each in changes_of(arpent, site).values()}
    assert "3 pages that it did not reach are not counted as added" in arpent("changes", site.url).err


@pytest.mark.parametrize("others", [1, 8])
def test_each_broken_link_is_a_finding_of_its_own(arpent, site, others):
    def after(*links):
        site.page("/", [*(f"/gone-{number}" for number in range(others)), *links])
        gate = arpent("audit", site.url, "--fail-on", "new", "--json").json["gate"]
        home = changes_of(arpent, site).get("/", {})
        return "broken-link" in gate["issues"], home.get("issues_new", []), home.get("issues_fixed", [])

    site.page("/", [f"/gone-{number}" for number in range(others)])
    arpent("audit", site.url)
    assert after("/one") == (True, ["broken-link"], [])
    assert after("/two") == (True, ["broken-link"], ["broken-link"])
    assert after() == (False, [], ["broken-link"])
    assert after() == (False, [], [])


def test_redirecting_a_duplicate_fixes_it(arpent, site):
    site.page("/", ["/a", "/b"]), site.page("/a")
    site["/b"] = site["/a"]
    arpent("audit", site.url)
    site["/b"] = redirect("/a")
    arpent("audit", site.url)
    found = changes_of(arpent, site)
    fixed = ["title-duplicate", "description-duplicate", "h1-duplicate"]
    assert found["/a"]["issues_fixed"] == found["/b"]["issues_fixed"] == fixed


def test_a_page_is_compared_with_the_last_crawl_that_read_it(arpent, site, quick_retries):
    build(site)
    flawed = site["/blog/b"] = site["/blog/b"].replace(' lang="en"', "")
    arpent("audit", site.url)
    site["/blog/b"] = Answer(status=503)
    arpent("audit", site.url)
    assert changes_of(arpent, site)["/blog/b"]["issues_fixed"] == []
    arpent("audit", site.url, "--max-pages", 1)
    site["/blog/b"] = flawed.replace("<h1>", "<h1>Second</h1><h1>")

    gate = arpent("audit", site.url, "--fail-on", "new", "--json").json["gate"]

    page = changes_of(arpent, site)["/blog/b"]
    assert (gate["issues"], page["issues_fixed"]) == ({"h1-multiple": 1}, ["error"])
    assert page["fields"]["h1_count"] == {"before": 1, "after": 2}


def test_an_obstacle_hides_only_the_pages_behind_it(arpent, site):
    build(site)
    arpent("audit", site.url)
    site["/blog/"], site["/sitemap.xml"] = Answer(status=403), urlset([f"{site.url}/"])
    arpent("audit", site.url)
    assert [path for path, each in changes_of(arpent, site).items() if each["change"] == "removed"] == ["/listed"]


def test_a_page_that_starts_to_say_not_found_has_broken(arpent, site):
    site.page("/", ["/a"]), site.page("/a")
    arpent("audit", site.url)
    site["/a"] = "<title>Page not found</title><h1>Page not found</h1>"
    arpent("audit", site.url)
    assert changes_of(arpent, site)["/a"]["harm"] == "broke"


def test_an_issue_that_one_crawl_did_not_look_for_is_neither_new_nor_fixed(arpent, proxied):
    site = proxied.host("shop.test")
    site.page("/", [proxied.host("other.test").url + "/gone"])
    arpent("audit", site.url)
    checked = arpent("audit", site.url, "--check-external", "--fail-on", "new", "--json")
    arpent("audit", site.url)
    assert (checked.code, checked.json["issues"], changes_of(arpent, site)) == (0, {"broken-external-link": 1}, {})


def test_only_the_last_crawls_are_kept_and_no_page_goes_with_them(arpent, site, either_database, monkeypatch):
    monkeypatch.setenv("ARPENT_KEEP_CRAWLS", "2")
    site.page("/", ["/old"]), site.page("/old")
    arpent("audit", site.url)
    site.page("/")
    for _ in range(3):
        arpent("audit", site.url)

    assert [crawl["id"] for crawl in arpent("crawls", site.url, "--json").json] == [4, 3]
    old = rows_of(arpent, site)["/old"]
    assert (old["seen"], old["title"]) == (False, "The page at /old here")
    assert_refused(arpent("changes", site.url, "--from", 1), "no crawl 1", "arpent crawls")


def test_what_cannot_be_compared_is_refused(arpent, site):
    site.page("/")
    assert_refused(arpent("changes", site.url), site.name)
    arpent("audit", site.url)
    assert_refused(arpent("changes", site.url), "only one crawl")
    arpent("audit", site.url)
    assert arpent("changes", site.url, "--json").json == []
    assert_refused(arpent("changes", site.url, "--from", 2), "not earlier")
    assert_refused(arpent("changes", site.url, "--to", 1), "earlier than crawl 1")
    assert_refused(arpent("changes", site.url, "--to", 10**30), "has no crawl")
