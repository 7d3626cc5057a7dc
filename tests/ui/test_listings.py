"""One declaration gives a listing its command, routes, tool, sheet and screen."""

import asyncio
import io
import json

import openpyxl
from mcp import Client
from support.audits import assert_refused
from support.server import Server

from arpent.tabular.export import xlsx
from arpent.tabular.export.tables import Table
from arpent.ui.listings.registry import LISTINGS
from arpent.ui.mcp.server import build_server


def ask(workspace, tool, **arguments):
    async def call():
        async with Client(build_server(workspace)) as client:
            return json.loads((await client.call_tool(tool, arguments)).content[0].text)

    return asyncio.run(call())


def test_a_listing_is_the_same_in_every_front_end(arpent, site, home, tmp_path):
    site.page("/", ["/blog", "/blog/a/", "/blog/2024/b", "/gone", "/unreached"])
    for path in ("/blog", "/blog/a/", "/blog/2024/b"):
        site.page(path)
    arpent("audit", site.url, "--max-pages", "5")
    result = arpent("tree", site.url, "--json")
    rows = json.loads(result.out)
    assert [(row["path"], row["pages"], row["indexable"]) for row in rows] == [
        ("/", 5, 4),
        ("/blog/", 3, 3),
        ("/blog/2024/", 1, 1),
    ]
    assert "limit of pages" in result.err
    assert_refused(arpent("tree", site.url, "--output", str(tmp_path / "tree.pdf")), ".pdf")
    assert_refused(arpent("tree", site.url, "--format", "csv", "--output", str(tmp_path / "tree.xlsx")), ".xlsx")
    assert not list(tmp_path.glob("tree.*"))
    for options, has_listings in (((), True), (("--status", "404"), False)):
        arpent("pages", site.url, *options, "--output", str(book := tmp_path / "site.xlsx"))
        assert ({"Folders", "Notes"} <= set(openpyxl.load_workbook(book).sheetnames)) == has_listings

    with Server(home) as server:
        [known] = server.http.get("/api/sites").json()["items"]
        path = f"/sites/{known['id']}"
        page = server.http.get(f"/api{path}/tree?depth=1&offset=1").json()
        assert (page["items"], page["total"]) == (rows[1:2], 2) and page["caveats"]
        for prefix in ("", "/api"):
            assert server.http.get(f"{prefix}{path}/tree/export?depth=1&format=json").json() == rows[:2]
        assert "/blog/2024/" in server.http.get(f"{path}/tree?page=9").text
        assert "Give a number from 0 to 50" in server.http.get(f"{path}/tree?depth=x").text
        for listing in LISTINGS:
            assert server.http.get(f"{path}/{listing.slug}", headers={"Accept-Language": "fr"}).status_code == 200
        assert "/api/sites/{site_id}/tree" in server.http.get("/api/openapi.json").json()["paths"]
        reply = ask(server.workspace, "list_folders", site=site.url, depth=1)
        assert (reply["items"], reply["caveats"]) == (rows[:2], page["caveats"])
        assert ask(server.workspace, "find_pages", site=site.url, under="/blog", text="PAGE /blog/a")["total"] == 1
        requests = len(site.requests)
        assert "private" in ask(server.workspace, "check_urls", urls=[f"{site.url}/ /blog"])["items"][0]["reason"]
        assert len(site.requests) == requests
        assert server.http.get(f"/api{path}/sitemap/download").text.count("<loc>") == 4
        assert "/blog/2024/" in server.http.get(f"/api{path}/report").text.partition('id="structure"')[2]
        assert "/blog/2024/b" in server.http.get(f"{path}/pages?under=/blog/2024&page=7").text
        form = {"name": "heading", "kind": "css", "expression": "h1["}
        assert "invalid CSS" in server.http.post(f"{path}/extractors/new", data=form).text
        server.http.post(f"{path}/extractors/new", data=form | {"expression": "h1"})
        assert server.http.get(f"/api{path}/extractors").json()["items"][0]["pages_not_read"] == 4
        assert "has not read them: 4 pages" in server.http.get(f"{path}/pages?extracted=heading&value=a").text


def test_a_sites_workbook_leaves_out_links_that_no_sheet_can_hold(arpent, site, tmp_path, monkeypatch):
    site.page("/", ["/a", "/b"], body='<img src="/a.png" alt="">'), site.page("/a"), site.page("/b")
    arpent("audit", site.url)
    monkeypatch.setattr("arpent.ui.listings.workbook.SHEET_ROWS", 1)
    arpent("pages", site.url, "--output", str(tmp_path / "site.xlsx"))
    book = openpyxl.load_workbook(tmp_path / "site.xlsx")
    assert "Resources" in book and "Links" not in book
    assert ("Links", "Its 2 rows do not fit in a sheet. Export it alone, as CSV.") in book["Notes"].values


def test_rows_past_excels_limit_go_on_to_another_sheet(monkeypatch):
    monkeypatch.setattr(xlsx, "SHEET_ROWS", 300)
    xlsx.write_xlsx(file := io.BytesIO(), [Table("Links", ["n"], ([number] for number in range(700)))])
    book = openpyxl.load_workbook(file)
    assert book.sheetnames == ["Links", "Links 2", "Links 3"]
    assert [number for sheet in book for (number,) in list(sheet.values)[1:]] == list(range(700))
    assert all(len(f"{listing.title} 10") <= 31 for listing in LISTINGS)  # the longest name of a sheet
