"""What a crawl could not see keeps its last known state."""

from dataclasses import replace

import pytest
from sqlalchemy import delete, select, update
from support.audits import Stall, pages_read, rows_of
from support.jobs import until
from support.keywords import PAIRS, Shop
from support.outages import CHALLENGE, NOTICE, OUTAGES, SIGN_IN
from support.server import Server
from support.web import Answer, redirect, text, urlset

from arpent.audits.actions.audit import audit
from arpent.audits.actions.changes import compare_crawls
from arpent.audits.coverage import SITE_NOT_SEEN, Seen, not_checked
from arpent.audits.models.crawls import Crawl, CrawlState, SitemapState
from arpent.audits.options import AuditOptions
from arpent.audits.rules.registry import ISSUES
from arpent.audits.summary import summarise_nothing
from arpent.core.limits import LOOKUPS
from arpent.core.urls import url_key
from arpent.db.schema.audit import crawls, facts, issues, links, pages
from arpent.ui.i18n import translator


@pytest.fixture
def shop(arpent, site, tmp_path, quick_retries):
    """Audited once. It has an orphan, a broken link, and a page that only a hub leads to."""
    shop = Shop(arpent, site, tmp_path)
    site.page("/", ["/green-tea", "/black-tea", "/hub"]), site.page("/hub", ["/deep", "/gone"]), site.page("/deep")
    shop.audit("--keywords", shop.file("kettles\ngreen tea\nblack tea\n"))
    return shop


def state(shop):
    rows = rows_of(shop.arpent, shop)
    return {path: (row["seen"], row["title"], row["issues"]) for path, row in rows.items()}, shop.targets()


def test_a_limited_crawl_loses_nothing_however_many_follow(either_database, shop, monkeypatch):
    monkeypatch.setenv("ARPENT_KEEP_CRAWLS", "2")
    before = state(shop)
    assert "orphan" in before[0]["/kettles"][2] and before[0]["/hub"][2] == ["broken-link", "not-in-sitemap"]
    for options in (["--max-pages", 2], ["--include", "/hub"], ["--exclude", "/hub"], ["--sitemap-only"]):
        summary = shop.audit(*options, "--fail-on", "new")
        assert state(shop) == before and summary["ok"], options
        assert summary["pages"] + summary["pages_kept"] == 7 and "orphan" in summary["not_checked"]
    shop.site["/sitemap.xml"] = Answer(status=503)
    shop.audit()
    assert state(shop) == before


def test_a_limited_crawl_updates_what_it_read_and_only_a_whole_one_drops_a_page(shop):
    shop.site.page("/hub"), shop.site.page("/new")
    shop.site["/sitemap.xml"] = urlset(shop.url + path for path in ("/new", "/hub", "/"))
    shop.audit("--max-pages", 2)
    rows = state(shop)[0]
    assert (rows["/hub"][2], rows["/new"][2], rows["/deep"][0]) == ([], [], True)
    shop.audit()
    rows = state(shop)[0]
    assert rows["/new"][2] == ["orphan"]
    assert {path for path, row in rows.items() if not row[0]} == {"/deep", "/gone", "/kettles"}


@pytest.mark.parametrize("answer", [Answer(status=503), CHALLENGE, redirect("/login?next=/", 302)])
def test_a_page_that_cannot_be_read_keeps_its_findings_its_keywords_and_the_pages_behind_it(shop, answer):
    before, targets = state(shop)
    shop.site.update({"/hub": answer, "/kettles": answer, "/login?next=/": SIGN_IN})
    for _ in range(2):
        assert any("the last reading stays: 2 pages" in warning for warning in shop.audit()["warnings"])
        rows = rows_of(shop.arpent, shop)
        assert all(rows[path]["seen"] and set(was[2]) <= set(rows[path]["issues"]) for path, was in before.items())
        assert shop.targets() == targets and rows["/hub"]["content_from"] < rows["/hub"]["crawled_at"]


def test_a_crawl_that_did_not_see_the_site_changes_nothing_and_fails(shop, arpent, monkeypatch):
    summaries = []  # whose warnings can be translated, as those in JSON cannot

    def summarise(*arguments):
        summaries.append(summarise_nothing(*arguments))
        return summaries[-1]

    monkeypatch.setattr("arpent.audits.crawl.run.summarise_nothing", summarise)
    before = rows_of(arpent, shop), shop.targets(), arpent("crawls", shop.url, "--json").json
    for name, shop.site.gate in OUTAGES.items():
        result = arpent("audit", shop.url, "--fail-on", "new", "--json")
        assert (result.code, result.json["gate"]["tripped"], result.json["crawl"]) == (1, True, None), name
        assert result.json["not_checked"] == dict.fromkeys(ISSUES, SITE_NOT_SEEN)
        assert result.json["warnings"][0] == (warning := summaries[-1].warnings[0])
        assert translator("fr").message(warning).startswith("Le site n’a pas été vu"), name
    assert (rows_of(arpent, shop), shop.targets(), arpent("crawls", shop.url, "--json").json) == before
    assert "nothing was checked" in arpent("audit", shop.url).out


def test_a_site_that_has_shrunk_to_one_new_page_is_no_outage(shop):
    shop.site.clear()
    shop.site["/"] = NOTICE
    assert shop.audit()["ok"] and rows_of(shop.arpent, shop)["/"]["title"] == "Back in a tick"
    assert shop.audit()["not_seen"] == 6


def test_a_crawl_that_is_resumed_during_an_outage_changes_nothing(shop, arpent):
    answer, shop.site["/green-tea"] = shop.site["/green-tea"], Answer(status=429, headers={"Retry-After": 3600})
    assert not shop.audit("--concurrency", 1)["ok"]
    before = rows_of(arpent, shop)
    shop.site["/green-tea"], shop.site.gate = answer, OUTAGES["login"]
    resumed = arpent("audit", shop.url)
    assert (resumed.code, "Resuming" in resumed.err, rows_of(arpent, shop)) == (1, True, before)
    shop.site.gate = None
    assert shop.audit()["pages"] == 7


def test_readers_use_the_last_finished_crawl_until_the_running_one_stops(shop, arpent, processes, tmp_path):
    before = rows_of(arpent, shop)
    shop.page("/green-tea", "Matcha")
    stall = Stall(shop.site, "/kettles")
    running = processes.start("audit", shop.url)
    try:
        assert stall.reached.wait(60)
        until(lambda: pages_read(shop) == 3)
        assert rows_of(arpent, shop) == before and len(arpent("crawls", shop.url, "--json").json) == 1
        assert arpent("ignore", shop.url, "orphan", "--json").json["pages"] == 1
        arpent("report", shop.url, "--output", tmp_path / "report.html")
        assert "did not run to its end" not in (tmp_path / "report.html").read_text()
    finally:
        running.kill()
        running.wait()
        stall.lift()
    rows = rows_of(arpent, shop)
    assert rows["/green-tea"]["h1"] == "Matcha" and rows["/hub"] == before["/hub"]
    assert (shop.audit()["crawl"], len(rows_of(arpent, shop))) == (2, 7)


def test_an_external_link_stays_broken_until_its_site_answers(arpent, proxied, quick_retries):
    site, other = proxied.host("shop.test"), proxied.host("other.test")
    site.page("/", [f"{other.url}/page"])

    def issues_when(answer, *options):
        other["/page"] = answer
        return list(arpent("audit", site.url, "--json", *options).json["issues"])

    broken = issues_when(Answer(status=404), "--check-external")
    assert issues_when(Answer(status=503), "--check-external") == broken == ["broken-external-link"]
    other.requests.clear()
    assert issues_when("Fine") == broken and not other.requests
    assert issues_when("Fine", "--check-external") == []


def test_pages_are_judged_by_what_robots_txt_says_to_googlebot(shop, arpent, tmp_path):
    shop.add(f"{PAIRS}kettles,{shop.url}/kettles,30,900\n")
    shop.site["/robots.txt"] = text("User-agent: Googlebot\nAllow: /\n\nUser-agent: *\nDisallow: /kettles")
    shop.audit()
    known = {"orphan", "description-missing", "doctype-missing"}
    assert set(rows_of(arpent, shop)["/kettles"]["issues"]) == {"robots-blocked", *known}
    assert shop.targets()["kettles"] == ("/kettles", "gsc")

    shop.site["/robots.txt"] = text("User-agent: Googlebot\nDisallow: /")
    summary = shop.audit()
    assert (summary["indexable"], summary["issues"]["googlebot-blocked"]) == (0, 7)
    assert "ranking-page-not-indexable" in rows_of(arpent, shop)["/kettles"]["issues"]
    arpent("report", shop.url, "--output", tmp_path / "report.html")
    summary = (tmp_path / "report.html").read_text().partition('id="summary"')[2]
    assert summary.index("cannot index this site") < summary.index("Pages found") and "error-free" not in summary


def test_what_was_not_checked_is_said_to_people_too(arpent, site, tmp_path):
    site["/sitemap.xml"] = urlset([site.page("/"), site.page("/a")])
    assert "Not checked: orphan, nofollow-only, page-deep. " in arpent("audit", site.url, "--exclude", "/b").out
    arpent("report", site.url, "--lang", "fr", "--output", tmp_path / "report.html")
    not_checked = (tmp_path / "report.html").read_text().partition("Non vérifié")[2]
    assert "une partie du site\xa0: certains liens" in not_checked
    assert "orphan" not in arpent("audit", site.url, "--json").json["not_checked"]


def test_the_app_and_the_api_say_what_was_not_checked(site, tmp_path):
    site["/sitemap.xml"] = urlset([site.page("/"), site.page("/a")])
    with Server(tmp_path / "served") as server:
        audit(server.workspace, site.url, AuditOptions(max_pages=1))
        assert "limit of pages" in server.http.get("/api/sites/1/overview").json()["not_checked"]["orphan"]
        listed = server.http.get("/api/sites/1/crawls").json()["items"][0]
        assert listed["pages"] == 1 and listed.keys().isdisjoint(("merged", "carried", "carried_at", "robots_read"))
        assert "inherited_links" not in server.http.get("/api/openapi.json").raise_for_status().text
        screen = server.http.get("/sites/1", headers={"Accept-Language": "fr"}).text
    assert "sa limite de pages\xa0: certains liens" in screen.partition("Non vérifié")[2]


def test_each_reason_has_its_french():
    crawl = Crawl(1, 1, CrawlState.DONE, "", False, 9, False, sitemap=SitemapState.PARTIAL)
    kinds = {"sitemap_only": True, "state": "crawl", "truncated": True, "exclude": ("/a",), "sitemap": "none"}
    limited = [replace(crawl, **{name: value}) for name, value in kinds.items()]
    seen = Seen(has_home=False, has_keywords=False, links_cut=True, lookups=LOOKUPS)
    reasons = {why for each in (crawl, *limited) for why in not_checked(each, seen).values()}
    assert len(reasons) == 16 and all(translator("fr").message(reason) != reason for reason in reasons)


def test_pages_that_are_stored_across_several_crawls_are_gathered_by_the_next(workspace, shop):
    """Before crawls were merged, a filtered one left the other pages in the crawl before it."""
    before = state(shop)
    shop.audit("--include", "/green-tea")
    with workspace.database.write() as connection:
        for row in connection.execute(select(facts).where(facts.c.crawl_id == 1)).all():
            carried = pages.c.key == url_key(row.url), pages.c.position >= 2
            connection.execute(update(pages).where(*carried).values(crawl_id=1, position=row.position))
        for table in (facts, links, issues):
            connection.execute(delete(table).where(table.c.crawl_id == 2, table.c.position >= 2))
        plain = {"carried": 0, "carried_at": None, "inherited_links": 0, "inherited_sitemap": False}
        connection.execute(update(crawls).values(judged_with=None, **plain))
    assert state(shop) == before
    assert shop.audit("--fail-on", "new")["ok"] and state(shop) == before
    comparison = compare_crawls(workspace, shop.url)
    assert (list(comparison), comparison.missed_before) == ([], None)
