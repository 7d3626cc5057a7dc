"""The API's flows, with a worker, on a site and a manual served on loopback."""

import csv
import io
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest
from support.jobs import manual, until
from support.server import Server
from support.web import Web

from arpent.ui.listings.registry import LISTINGS

KEYWORDS = "Query,Page,Clicks,Impressions,Position\ngreen tea,{0}/green,40,900,3\n=cmd(),,1,5,60\na/b?c,,2,9,50\n"


@pytest.fixture(scope="module")
def shop():
    with Web() as web:
        site = web.direct()
        site.page("/", ["/green", "/black", "/gone"])
        site.page("/green")
        site.page("/black")
        site.manual = manual(web.direct(), 6)
        yield site


@pytest.fixture(scope="module")
def http(shop, tmp_path_factory):
    allowed = f"{shop.name} {shop.manual.split('/')[2]}"
    with Server(tmp_path_factory.mktemp("home"), worker=True, allowed_hosts=allowed) as server:
        yield server.http


@pytest.fixture(scope="module")
def site(http, shop):
    """Its path, once it has been crawled twice, with a page broken in between."""
    added = http.post("/api/sites", json={"url": shop.name})
    assert added.status_code == 201 and added.json()["pages"] == 0
    path = f"/api/sites/{added.json()['id']}"
    assert ended(http, http.post(f"{path}/crawls").json())["result"]["errors"] == 1
    del shop["/black"]
    assert ended(http, http.post(f"{path}/crawls", json={"max_pages": 50}).json())["result"]["errors"] == 2
    return path


@pytest.fixture(scope="module")
def product(http, shop):
    queued = http.post("/api/docs/resolve", json={"vendors": [shop.manual], "max_escalation": 0, "agent": False})
    assert queued.status_code == 202 and ended(http, queued.json()["jobs"][0])["result"]["verdict"] == "ok"
    return f"/api/docs/products/{http.get('/api/docs/products').json()['items'][0]['id']}"


def ended(http, job):
    return until(lambda: (now := http.get(f"/api/jobs/{job['id']}").json())["finished_at"] and now)


def test_a_site_is_listed_once_with_its_figures(http, shop, site):
    again = http.post("/api/sites", json={"url": f"{shop.url}/green"}).json()
    assert http.get("/api/sites").json() == {"items": [again], "total": 1} and again == http.get(site).json()
    assert (again["site"], again["url"], again["pages"]) == (shop.name, f"{shop.url}/", 4)
    assert http.get(f"{site}/overview").json()["statuses"]["4xx"] == 2


def test_pages_are_filtered_sorted_and_paged(http, shop, site):
    found = http.get(f"{site}/pages?status=404&sort=path&descending=false&offset=1&limit=1").json()
    assert (found["total"], [page["url"] for page in found["items"]]) == (2, [f"{shop.url}/gone"])
    detail = http.get(f"{site}/pages/{found['items'][0]['id']}").json()
    assert [link["url"] for link in detail["links_in"]] == [f"{shop.url}/"]
    assert detail["findings"][0]["issue"] in http.get("/api/rules?limit=1000").json()["items"]


def test_exports_follow_the_filter(http, site):
    sent = {kind: http.get(f"{site}/pages/export?status=4xx&format={kind}") for kind in ("csv", "xlsx", "json")}
    assert [row["status"] for row in csv.DictReader(io.StringIO(sent["csv"].text))] == ["404", "404"]
    assert openpyxl.load_workbook(io.BytesIO(sent["xlsx"].content))["Pages"].max_row == 3
    assert len(sent["json"].json()) == 2
    assert sent["csv"].headers["content-disposition"].startswith('attachment; filename="127.0.0.1-')
    assert http.get(f"{site}/pages/export?issue=nonsense").status_code == 422


def test_changes_and_the_report(http, shop, site):
    after, before = (crawl["id"] for crawl in http.get(f"{site}/crawls").json()["items"])
    changes = http.get(f"{site}/changes?from={before}&to={after}&limit=1").json()
    assert [(each["url"], each["harm"]) for each in changes["items"]] == [(f"{shop.url}/black", "broke")]
    assert changes["total"] == len(http.get(f"{site}/changes/export?format=json").json())
    report = http.get(f"{site}/report?lang=fr")
    assert '<html lang="fr"' in report.text and "attachment" in report.headers["content-disposition"]


def test_an_issue_is_ignored_and_heeded_again(http, site):
    def broken():
        return http.get(f"{site}/pages?issue=error").json()["total"]

    ignore = http.post(f"{site}/ignores", json={"issue": "error", "pattern": "/gone", "why": "Retired"}).json()
    assert http.get(f"{site}/ignores").json()["items"] == [ignore] and broken() == 1
    assert [http.delete(f"{site}/ignores/{ignore['id']}").status_code for _ in range(2)] == [204, 404]
    assert broken() == 2


def test_keywords_are_uploaded_targeted_exported_and_removed(http, shop, site):
    pool = f"{site}/keywords"
    assert http.post(pool, files={"file": ("gsc.csv", KEYWORDS.format(shop.url))}).json()["added"] == 3
    assert http.get(f"{pool}?source=gsc").json()["items"][0]["target_url"] == f"{shop.url}/green"
    assert http.put(f"{pool}/target", json={"keyword": "a/b?c", "page": "/green"}).json()["source"] == "manual"
    assert http.delete(f"{pool}/target", params={"keyword": "a/b?c"}).json()["source"] is None
    content = http.post(f"{pool}/content", files={"file": ("plan.csv", f"url,keyword\n{shop.url}/,tea shop\n")})
    assert content.json()["keywords_mapped"] == 2
    assert "\n'=cmd()," in http.get(f"{pool}/export").text
    assert http.delete(pool, params={"keyword": "=cmd()"}).status_code == 204
    assert http.get(pool).json()["total"] == 3
    refused = http.post(pool, files={"file": ("empty.csv", b"")})
    assert refused.status_code == 422 and "empty.csv" in refused.json()["detail"]


def test_a_schedule_is_added_and_removed(http, site):
    made = http.post(f"{site}/schedules", json={"cron": "0 3 29 2 *", "timezone": "Europe/Paris"}).json()
    assert made["next_at"].endswith("-02-29T02:00:00Z") and made in http.get("/api/schedules").json()["items"]
    assert [http.delete(f"/api/schedules/{made['id']}").status_code for _ in range(2)] == [204, 404]


def test_a_product_gives_its_trail_pages_and_folder(http, product):
    assert http.get("/api/docs/totals").json()["pages"] == 6 and http.get(product).json()["trail"]
    first = http.get(f"{product}/pages?limit=1").json()["items"][0]
    markdown = http.get(f"{product}/pages/{first['position']}/markdown")
    assert markdown.headers["content-type"].startswith("text/markdown") and f"# {first['title']}" in markdown.text
    assert http.get(f"{product}/pages/{first['position']}").json()["markdown"] == markdown.text
    folder = zipfile.ZipFile(io.BytesIO(http.get(f"{product}/download").content))
    assert sum(name.endswith(".md") for name in folder.namelist()) == 6
    assert http.get("/api/docs/search?q=step3x7").json()["items"][0]["url"].endswith("/topic-3")
    assert any(rate["found"] for rate in http.get("/api/docs/hit-rates").json()["manifests"])
    log = http.get("/api/logs?source=resolver").json()
    assert log["total"] and {entry["source"] for entry in log["items"]} == {"resolver"}


def test_a_product_is_refreshed_and_its_lesson_forgotten(http, product):
    assert http.get(f"{product}/refresh").status_code == 404
    assert ended(http, http.post("/api/docs/refresh").json()["jobs"][0])["state"] == "done"
    assert http.get(f"{product}/refresh").json()["pages"] == 6
    lesson = http.get("/api/docs/lessons").json()["items"][0]
    assert lesson["stale"] is False
    assert [http.delete("/api/docs/lessons", params={"key": lesson["key"]}).status_code for _ in range(2)] == [204, 404]


def test_a_private_vendor_is_not_asked(http, web):
    private = web.direct()
    queued = http.post("/api/docs/resolve/file", files={"file": ("list.txt", private.url)}, data={"agent": "false"})
    assert "ARPENT_ALLOWED_HOSTS" in ended(http, queued.json()["jobs"][0])["result"]["message"]
    assert not private.requests


def test_the_description_is_typed_and_the_manual_names_every_route(http):
    description = http.get("/api/openapi.json").json()
    operations = [operation for path in description["paths"].values() for operation in path.values()]
    pages = (Path(__file__).parents[3] / "docs" / name for name in ("api.md", "search-console.md"))
    guide = "".join(page.read_text() for page in pages).replace("…", "/sites/{site_id}").replace(" /api/", " /")
    guide = re.sub(r"\?\w+=`", "`", guide)
    guide += "".join(f"`GET /sites/{{site_id}}/{each.slug}/export`" for each in LISTINGS)  # described once for all
    routes = (f"`{method.upper()} {path[4:]}`" for path, methods in description["paths"].items() for method in methods)
    assert [route for route in routes if route not in guide] == []
    assert len({operation["operationId"] for operation in operations}) == len(operations) > 40
    for operation in operations:
        success, answer = next(iter(operation["responses"].items()))
        typed = (
            success == "204"
            or answer["description"] == "A file"
            or all(v["schema"] for v in answer["content"].values())
        )
        assert typed and "4XX" in operation["responses"], operation["operationId"]
