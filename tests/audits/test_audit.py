import pytest
from support.audits import rows_of
from support.web import HANG_UP, Answer, redirect, text, urlset

from arpent.db.workspace import open_workspace
from arpent.sites.stored_facts import read_facts


def test_an_audit_stores_each_page_with_its_issues(arpent, site, either_database):
    site["/sitemap.xml"] = urlset([site.page("/", ["/a", "/gone"]), site.page("/island")])
    site.page("/a")

    summary = arpent("audit", site.url, "--json")

    assert (summary.code, summary.json["pages"], summary.json["errors"]) == (0, 4, 1)
    issues = {row["url"].removeprefix(site.url): row["issues"] for row in arpent("pages", site.url, "--json").json}
    assert issues == {"/": ["broken-link"], "/island": ["orphan"], "/a": ["not-in-sitemap"], "/gone": ["error"]}


def test_a_bare_domain_is_found_behind_https_and_www(arpent, proxied):
    proxied.host("www.shop.test").page("/")

    assert arpent("audit", "shop.test", "--json").json["site"] == "https://www.shop.test"


def test_a_messy_site_gives_a_row_for_each_page(arpent, site, either_database, quick_retries):
    site.update(
        {
            "/robots.txt": text("User-agent: *\nDisallow: /shut"),
            "/old": redirect("/new"),
            "/loop": redirect("/loop"),
            "/dropped": HANG_UP,
            "/guide.pdf": Answer(b"%PDF", type="application/pdf", headers={"X-Robots-Tag": "noindex"}),
            "/binary": Answer(b"<title>a\0b\xed\xa0\x80</title><h1>\0</h1>", headers={"X-Robots-Tag": "\xed\xa0\x80"}),
            "/huge": "<title>The start of a huge page</title>" + " " * 3_000_000 + "<h1>Unseen</h1>",
        }
    )
    site.page("/new", ["/behind"]), site.page("/behind"), site.page("/", ["/shut", *list(site)[1:7]])

    summary = arpent("audit", site.url, "--json").json
    rows = rows_of(arpent, site)

    assert (summary["pages"], summary["errors"], summary["truncated"]) == (10, 2, False)
    failures = {path: row["failure"] for path, row in rows.items() if row["status"] == 0}
    assert failures == {"/shut": "robots", "/loop": "redirect_loop", "/dropped": "connection"}
    assert (rows["/old"]["issues"], rows["/old"]["redirects"]) == (
        ["redirect"],
        [{"url": f"{site.url}/old", "status": 301}],
    )
    assert (rows["/guide.pdf"]["status"], rows["/guide.pdf"]["issues"], rows["/behind"]["issues"]) == (200, [], [])
    assert rows["/binary"]["title"].startswith("a\ufffdb")
    assert (rows["/huge"]["cut"], rows["/huge"]["title"], rows["/huge"]["h1"]) == (
        True,
        "The start of a huge page",
        None,
    )
    assert "/shut" not in site.paths and site.paths.count("/") == 1


def test_a_site_without_https_is_audited_over_http(arpent, site):
    site.page("/", ["/a"]), site.page("/a")
    summary = arpent("audit", site.name, "--json").json
    assert (summary["site"], summary["pages"]) == (site.url, 2)


def test_a_staging_site_is_reached_with_a_login_and_past_its_robots_txt(arpent, site):
    def gate(request):
        sent = [request.headers[name] for name in ("Authorization", "X-Stage", "User-Agent")]
        return None if sent == ["Basic bWU6cEBzcw==", "1", "mine"] else Answer(status=401)

    site.gate, site["/robots.txt"] = gate, text("User-agent: *\nDisallow: /")
    site.page("/", ["/a"]), site.page("/a")
    options = "--header", "X-Stage: 1", "--user-agent", "mine", "--ignore-robots", "--json"
    result = arpent("audit", f"http://me:p%40ss@{site.name}", *options)
    assert (result.json["pages"], result.json["issues"]) == (2, {"site-not-indexable": 1, "googlebot-blocked": 2})
    assert "p%40ss" not in result.out + result.err + arpent("sites", "--json").out


@pytest.mark.parametrize(
    ("answers", "pages", "cause"),
    [
        ({"/robots.txt": Answer(status=503)}, 0, "robots.txt cannot be read (HTTP 503)"),
        ({"/robots.txt": Answer(status=429, headers={"Retry-After": 9000})}, 0, "a wait of 9,000 s"),
        ({"/robots.txt": text("User-agent: *\nDisallow: /")}, 1, "robots.txt forbids it"),
        ({"/": Answer(status=403)}, 1, "refuses arpent (HTTP 403)"),
        ({"/": "<div id=app></div>"}, 1, "links that a script adds"),
        ({"/": redirect("https://b.test/")}, 1, "arpent audit https://b.test"),
    ],
)
def test_an_audit_with_no_page_or_only_its_home_page_says_why(arpent, proxied, quick_retries, answers, pages, cause):
    proxied.host("a.test").update(answers), proxied.host("b.test").page("/")
    result = arpent("audit", "a.test", "--json")
    assert result.json["pages"] == pages and cause in result.json["warnings"][0] and cause in result.err
    assert pages or result.code == 1


def test_a_new_crawl_keeps_ids_and_marks_what_it_no_longer_finds(arpent, site, either_database):
    site.page("/", ["/stays", "/leaves"]), site.page("/stays")
    arpent("audit", site.url)
    before = rows_of(arpent, site)
    site.page("/", ["/comes", "/stays"]), site.page("/comes"), site.page("/stays", body="<h1>Second</h1>")

    summary = arpent("audit", site.url, "--json").json

    after = rows_of(arpent, site)
    assert (summary["pages"], summary["issues"], summary["not_seen"]) == (3, {"h1-multiple": 1}, 1)
    assert after["/stays"]["id"] == before["/stays"]["id"] and after["/stays"]["h1_count"] == 2
    assert after["/stays"]["crawled_at"] > before["/stays"]["crawled_at"]
    assert after["/leaves"] == before["/leaves"] | {"seen": False}
    assert rows_of(arpent, site, "--issue", "error") == {}
    assert arpent("sites", "--json").json[0]["pages"] == 3
    with open_workspace() as workspace:
        assert [page.h1_count for page in read_facts(workspace.database, 1, 2)] == [1, 1]


def test_a_site_that_has_gone_down_leaves_earlier_results_whole(arpent, site, quick_retries):
    site.page("/", ["/a"])
    arpent("audit", site.url)
    before = rows_of(arpent, site)
    site.gate = HANG_UP
    assert arpent("audit", site.url).code == 1
    assert rows_of(arpent, site) == before and len(arpent("sites", "--json").json) == 1


def test_new_thresholds_apply_with_no_request(arpent, site, monkeypatch):
    site.page("/")
    arpent("audit", site.url)
    site.requests.clear()
    monkeypatch.setenv("ARPENT_TITLE_MAX", "16")
    assert rows_of(arpent, site)["/"]["evidence"] == {"title-long": "18 characters, over 16"} and not site.requests
