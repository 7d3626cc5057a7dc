from sqlalchemy import MetaData, insert
from support.web import urlset

from arpent.core.settings import read_settings
from arpent.core.urls import url_key
from arpent.db.database import Database
from arpent.db.migrate import migrate
from arpent.sites.facts import pack_keys

SITE = "https://a.test"


def write_at_revision_4(connection):
    schema = MetaData()
    schema.reflect(connection)

    def add(table, **values):
        connection.execute(insert(schema.tables[table]).values(values))

    if connection.execute(schema.tables["organisations"].select()).first() is None:
        add("organisations", name="default")
    add("sites", organisation_id=1, key="a.test", url=f"{SITE}/", answered=True)
    add("pools", site_id=1)
    options = {"sitemap_only": False, "max_pages": 9, "ignore_robots": False}
    outcome = {"state": "done", "sitemap": "whole", "truncated": False, "pages": 2, "warnings": [], "judged_with": "x"}
    add("crawls", site_id=1, started_at="2025-01-01T00:00:00Z", home=f"{SITE}/", **options, **outcome)
    add("links", crawl_id=1, position=0, targets=pack_keys([url_key(f"{SITE}/a")]))
    for position, (path, title) in enumerate([("/", "The home of the shop"), ("/a", "Short")]):
        answer = {"url": SITE + path, "status": 200, "detail": "", "content_type": "text/html", "html": True}
        text = {"title": title, "meta_description": path * 60, "h1_count": 1, "lang": "en", "word_count": 3}
        add("facts", crawl_id=1, position=position, cut=False, in_sitemap=True, crawled_at="2025", **answer, **text)
        add("pages", site_id=1, key=url_key(SITE + path), crawl_id=1, position=position, seen=True)
    add("issues", crawl_id=1, position=1, rule="title-short", evidence="5 characters")
    add("keywords", site_id=1, key="short", text="short", volume=90, rankings=[], content_urls=[f"{SITE}/a"])


def test_a_crawl_from_before_ignores_and_extras_opens_whole_and_raises_no_rule_that_needs_them(
    arpent, empty_database, proxied, monkeypatch, tmp_path
):
    monkeypatch.delenv("ARPENT_WORDS_MIN")
    settings = read_settings()
    database = Database(settings.home, settings.database_url)
    migrate(database, "0004")
    with database.write() as connection:
        write_at_revision_4(connection)
    database.close()

    rows = arpent("pages", SITE, "--json").json

    assert [(row["title"], row["word_count"], row["issues"]) for row in rows] == [
        ("The home of the shop", 3, []),
        ("Short", 3, ["title-short"]),
    ]
    assert [(row["volume"], row["target_url"]) for row in arpent("keywords", "list", SITE, "--json").json] == [
        (90, f"{SITE}/a")
    ]
    links, resources = arpent("links", SITE, "--to", "/a", "--json"), arpent("resources", SITE, "--json")
    assert [(row["source"], row["anchor"], row["status"]) for row in links.json] == [(f"{SITE}/", None, 200)]
    assert resources.json == [] and all("2 pages were read by an earlier" in each.err for each in (links, resources))
    assert {"broken-image", "broken-fragment", "page-too-large"} <= rows[1]["not_checked"].keys()
    assert (rows[1]["depth"], rows[1]["links_in"], rows[1]["bytes"]) == (1, 1, None)
    assert arpent("ignore", SITE, "title-short", "--json").json["pages"] == 1
    assert arpent("report", SITE, "--output", tmp_path / "report.html").code == 0

    site = proxied.host("a.test")
    site["/sitemap.xml"] = urlset([site.page("/", ["/b"]), site.page("/b")])
    site["/"] = site["/"].replace("<h1>Page /", "<h1>")
    arpent("audit", SITE)
    changes = arpent("changes", SITE, "--json").json
    assert [(each["change"], each["keywords"]) for each in changes] == [
        ("removed", ["short"]),
        ("changed", []),
        ("added", []),
    ]
    assert "h1-missing" not in changes[1]["issues_new"]  # its H1 was blank all along
    assert "h1-missing" in arpent("pages", SITE, "--json").json[0]["issues"]
    assert changes[1]["fields"]["title"]["before"] == "The home of the shop"
