"""One declaration gives a listing its command, routes, tool, sheet and screen."""

import asyncio
import json

import openpyxl
from mcp import Client
from support.audits import assert_refused
from support.server import Server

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
