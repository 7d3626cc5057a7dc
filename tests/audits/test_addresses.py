"""Which addresses are one page, and which are none."""

import json
from hashlib import blake2b

import pytest
from sqlalchemy import MetaData, insert
from support.audits import rows_of
from support.web import anchors, redirect, text, urlset

from arpent.audits.actions.browse import page_detail
from arpent.core.settings import read_settings
from arpent.core.urls import page_id
from arpent.db.database import Database
from arpent.db.migrate import migrate
from arpent.db.workspace import open_workspace
from arpent.sites.facts import pack_keys

SITE = "https://a.test"


@pytest.mark.parametrize(("listed", "served"), [("/th%c3%a9", "/th%C3%A9"), ("/th%C3%A9", "/th%c3%a9")])
def test_the_case_of_an_escape_makes_no_other_page_and_no_redirect(arpent, site, listed, served):
    head = f'<link rel="canonical" href="{served}"><link rel="alternate" hreflang="en" href="{site.url}{served}">'
    site.page(served, head=head)
    site[listed] = redirect(served)
    site["/sitemap.xml"] = urlset([site.page("/", [served]), site.url + listed])
    arpent("audit", site.url)
    rows = rows_of(arpent, site)
    assert list(rows) == ["/", listed]
    assert (rows[listed]["indexable"], rows[listed]["redirects"], rows[listed]["issues"]) == (True, [], [])


def test_a_sitemaps_named_characters_are_decoded_and_its_queries_are_not(arpent, site):
    paths = ["/caf&eacute;", "/a?x=1&copy=1", "/b?x=1&amp;reg=2&notation;"]
    entries = "".join(f"<url><loc>{site.url}{path}</loc></url>" for path in paths)
    site["/sitemap.xml"] = text(f"<urlset>{entries}</urlset>")
    arpent("audit", site.url, "--sitemap-only")
    assert list(rows_of(arpent, site)) == ["/caf%C3%A9", "/a?x=1&copy=1", "/b?x=1&reg=2&notation;"]


def test_the_cdns_paths_are_no_pages_and_an_empty_h1_is_no_heading(arpent, site):
    site["/"] = f"<nav><h1> &nbsp;</h1></nav><h1>Tea</h1>{anchors(['/cdn-cgi/content?id=1', '/a?to=/cdn-cgi/'])}"
    site["/sitemap.xml"] = urlset([f"{site.url}/", f"{site.url}/cdn-cgi/trace"])
    arpent("audit", site.url)
    rows = rows_of(arpent, site)
    assert (list(rows), rows["/"]["h1"]) == (["/", "/a?to=/cdn-cgi/"], "Tea")


def old_key(path):
    return int.from_bytes(blake2b((SITE + path).encode(), digest_size=8).digest(), signed=True)


def write_at_revision_9(connection):
    """A page in both spellings, one in small letters, and one whose capitals redirect to its small letters."""
    schema = MetaData()
    schema.reflect(connection, only=["sites", "crawls", "facts", "links", "pages", "pools", "keywords", "ignores"])

    def add(table, **values):
        connection.execute(insert(schema.tables[table]).values(values))

    paths = ["/", "/th%c3%a9", "/th%C3%A9", "/%C3%A0", "/%c3%a0", "/caf%c3%a9"]
    add("sites", organisation_id=1, key="a.test", url=f"{SITE}/", answered=True)
    options = {"sitemap_only": False, "max_pages": 9, "ignore_robots": False, "include": [], "exclude": []}
    outcome = {"state": "done", "sitemap": "none", "truncated": False, "pages": len(paths), "warnings": []}
    add("crawls", site_id=1, started_at="2025-01-01T00:00:00Z", home=f"{SITE}/", render=False, **options, **outcome)
    add("links", crawl_id=1, position=0, targets=pack_keys(map(old_key, paths[1:])))
    more = {
        "/th%c3%a9": {"canonical": f"{SITE}/th%C3%A9"},
        "/%C3%A0": {"final_url": f"{SITE}/%c3%a0", "redirects": json.dumps([[f"{SITE}/%C3%A0", 301]])},
    }
    for at, path in enumerate(paths):
        answer = {"url": SITE + path, "status": 200, "detail": "", "content_type": "text/html", "html": True}
        page = {"title": path.lower(), "h1_count": 0, "word_count": 0, "cut": False, "in_sitemap": False}
        add("facts", crawl_id=1, position=at, crawled_at="2025", **answer, **page, **more.get(path, {}))
        add("pages", site_id=1, key=old_key(path), crawl_id=1, position=at, seen=True)
    add("pools", site_id=1)
    add("keywords", site_id=1, key="tea", text="tea", rankings=[], content_urls=[], manual_url=f"{SITE}/th%C3%A9")
    add("ignores", site_id=1, rule="title-short", pattern="/th%C3%A9", why="", created_at="2025")
    return paths


def test_stored_spellings_become_one_page_that_keeps_its_id_its_links_and_its_choices(arpent, empty_database, proxied):
    settings = read_settings()
    database = Database(settings.home, settings.database_url)
    migrate(database, "0009")
    with database.write() as connection:
        paths = write_at_revision_9(connection)
    database.close()
    site = proxied.host("a.test")
    head = '<meta name="viewport" content="width=device-width">'
    site.update({path: f"<title>{path.lower()}</title>{head}" for path in paths})
    site["/"] += "".join(f'<a href="{path}" title="Go"></a>' for path in paths[1:])
    site["/th%c3%a9"] += f'<link rel="canonical" href="{SITE}/th%C3%A9">'
    site["/%C3%A0"] = redirect("/%c3%a0")
    ids = {"/": "/", "/th%c3%a9": "/th%c3%a9", "/%C3%A0": "/%c3%a0", "/caf%c3%a9": "/caf%c3%a9"}

    for _ in ("migrated", "crawled again"):
        rows = rows_of(arpent, site)
        assert {path: row["id"] for path, row in rows.items()} == {p: page_id(old_key(old)) for p, old in ids.items()}
        assert all(row["indexable"] and row["seen"] for row in rows.values())
        assert list(rows["/th%c3%a9"]["ignored"]) == ["title-short"]
        (keyword,) = arpent("keywords", "list", SITE, "--json").json
        assert (keyword["source"], keyword["target_url"]) == ("manual", f"{SITE}/th%c3%a9")
        with open_workspace() as workspace:
            details = [page_detail(workspace, SITE, page_id(old_key(path))) for path in paths[1:]]
        assert [len(detail.links_in) for detail in details] == [1] * 5
        arpent("audit", SITE)
        assert arpent("changes", SITE, "--json").json == []


def test_a_menu_after_a_flood_of_links_is_followed(arpent, site):
    site["/"] = anchors([*(f"/t/{number}" for number in range(21_000)), "/guide"])
    site.page("/guide", [site.page("/guide/setup")])
    arpent("audit", site.url, "--max-pages", 10)
    assert {"/guide", "/guide/setup"} <= set(rows_of(arpent, site))
