"""Syncs, against a server that follows Google's documentation."""

import re
import sys

import pytest
from support.audits import assert_refused
from support.search_console import ACCOUNT, DOMAIN, HANG_UP, SITE, Hit, ago, fault

from arpent.db.workspace import open_workspace
from arpent.keywords.store.pool import Pool
from arpent.search_console.properties import covering, page_pattern
from arpent.search_console.sync import drop_old_scheduled
from arpent.sites.actions import known_site


def keywords(arpent):
    listed = arpent("keywords", "list", "shop.example", "--json").json
    return {each["keyword"]: (each["clicks"], each["impressions"], each["position"]) for each in listed}


def clicks(arpent, *options):
    return [day["clicks"] for day in arpent("clicks", "shop.example", "--json", *options).json]


def page_clicks():
    with open_workspace() as workspace, workspace.database.read() as connection:
        return Pool(connection, known_site(workspace, "shop.example").id).page_clicks()[0]


def test_days_are_kept_and_summed_and_can_be_undone(either_database, arpent, google, sync):
    google.hits = [
        Hit(ago(3), "tea", clicks=2, impressions=10, position=1),
        Hit(ago(3), None, clicks=5),
        Hit(ago(3), "tea", "https://blog.shop.example/", clicks=900),
        Hit(ago(5), "tea", clicks=1, impressions=30, position=5),
        Hit(ago(5), "cups", f"{SITE}cups#blue", clicks=4),
    ]
    report = sync(7, "--json").json
    assert (report["rows"], report["added"], report["pages"], report["kind"]) == (2, 2, 2, "sync")
    assert report["period"] == f"{ago(5)}/{ago(3)}"
    assert all("dimensionFilterGroups" in query for query in google.queries)
    assert google.days_asked() == [3, 5]
    assert keywords(arpent)["tea"] == (3, 40, 4)
    assert page_clicks() == {SITE: 8, f"{SITE}cups": 4}
    assert (clicks(arpent), clicks(arpent, "--url", "/cups/")) == ([7, 0, 5], [0, 0, 4])

    assert sync(1, "--json").json["added"] == 0
    assert google.days_asked() == []
    assert (keywords(arpent)["tea"], page_clicks()) == ((2, 10, 1), {SITE: 7, f"{SITE}cups": 0})
    arpent("keywords", "undo", "shop.example")
    assert (keywords(arpent)["tea"], page_clicks()[SITE]) == ((3, 40, 4), 8)
    arpent("keywords", "undo", "shop.example")
    assert (keywords(arpent), clicks(arpent)) == ({}, [7, 0, 5])


def test_a_fault_loses_no_day_and_a_day_that_is_not_final_is_no_zero(arpent, google, sync):
    google.hits, google.last_final = [Hit(ago(days), "tea") for days in range(1, 9)], ago(4)
    google.fails = lambda query: HANG_UP if query["endDate"] == str(ago(6)) and "query" in query["dimensions"] else None
    failed = sync(6)
    assert failed.code == 2 and "Cannot reach Google" in failed.err and "2 new days are kept" in failed.err
    assert (clicks(arpent), keywords(arpent), google.days_asked()) == ([1, 1], {}, [4, 5, 6])

    google.fails = lambda query: None
    assert "no final data for 1 of the days" in sync(6).out
    assert (google.days_asked(), keywords(arpent)["tea"][0]) == ([6, 7, 8], 5)
    google.last_final = ago(3)
    sync(6)
    assert (google.days_asked(), keywords(arpent)["tea"][0]) == ([3], 6)


def test_a_day_that_was_never_read_is_null(arpent, google, sync, monkeypatch):
    google.hits = [Hit(ago(days), "tea") for days in range(3, 7)]
    sync(1)
    monkeypatch.setattr("arpent.search_console.sync.LAG_DAYS", 6)
    sync(1)
    listed = arpent("clicks", "shop.example", "--json")
    assert [day["clicks"] for day in listed.json] == [1, None, None, 1] and "2 days are not known" in listed.err


def test_rows_are_paged_and_a_day_that_is_cut_says_nothing_of_other_pages(arpent, google, sync, monkeypatch):
    monkeypatch.setattr("arpent.search_console.analytics.PAGE_ROWS", 2)
    monkeypatch.setattr("arpent.search_console.analytics.DAY_ROWS", 5)
    google.hits = [*(Hit(ago(3), f"tea {n}", f"{SITE}{n}") for n in range(5)), Hit(ago(4), None)]
    assert sync(2, "--json").json["keywords"] == 5
    assert [query["startRow"] for query in google.queries if "query" in query["dimensions"]] == [0, 2, 4, 5, 0]
    assert (clicks(arpent, "--url", "/4"), clicks(arpent, "--url", "/other")) == ([1, 0], [None, 0])


def test_too_many_rows_shorten_the_period(arpent, google, sync, monkeypatch):
    monkeypatch.setattr("arpent.core.limits.IMPORT_ROWS", 2)
    google.hits = [Hit(ago(days), f"tea {days}") for days in (3, 4, 5)]
    report = sync(3, "--json").json
    assert (report["keywords"], report["period"], clicks(arpent)) == (2, f"{ago(4)}/{ago(3)}", [1, 1, 1])


def test_the_sites_own_property_comes_first():
    best_first = [SITE, DOMAIN, "https://shop.example/", "http://shop.example/"]
    assert covering([*best_first[::-1], "sc-domain:hop.example", f"{SITE}blog/"], SITE) == best_first
    nearest_first = ["sc-domain:blog.shop.example", DOMAIN]
    assert covering(nearest_first[::-1], "https://blog.shop.example/") == nearest_first
    pattern = page_pattern(DOMAIN, SITE)
    pages = [SITE, "http://shop.example/a", "https://blog.shop.example/", "https://shopxexample/"]
    assert [bool(re.search(pattern, page)) for page in pages] == [True, True, False, False]


def test_an_empty_property_is_passed_over_and_two_never_mix(arpent, google, sync):
    google.sites = dict.fromkeys([SITE, DOMAIN, "https://shop.example/blog/"], "siteFullUser")
    google.hits = [Hit(ago(3), "tea", "https://shop.example/"), Hit(ago(3), "pots", "https://shop.example/blog/a")]
    assert f"Read {DOMAIN}" in sync(1).out
    sync(1, "--property", "https://shop.example/blog/")
    assert clicks(arpent) == [1] and page_clicks()["https://shop.example/"] == 1
    assert_refused(arpent("clicks", "shop.example", "--url", "/"), "outside the property")
    google.days_asked()
    sync(1)
    assert (clicks(arpent), google.days_asked()) == ([2], [])


def test_a_service_account(arpent, google, saved, monkeypatch):
    def run(*options):
        return arpent("keywords", "sync", "www.shop.example", *options)

    assert_refused(run(), "--credentials")
    assert_refused(run("--credentials", saved(google.client_file())), "google login")
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(saved(google.key_file())))
    assert_refused(run("--days", 0), "--days")
    assert_refused(run("--property", SITE), f"{ACCOUNT} no access to {SITE}")
    assert "no query for this site" in run().out
    google.hits = [Hit(ago(3), "tea")]
    assert run("--json").json["added"] == 1
    google.sites = {DOMAIN: "siteUnverifiedUser", "sc-domain:other.example": "siteOwner"}
    assert_refused(run(), "can read sc-domain:other.example")
    monkeypatch.setitem(sys.modules, "google.auth", None)
    assert_refused(run(), "arpent[google]")


def test_passing_faults_are_waited_out(google, sync):
    google.hits = [Hit(ago(3), "tea")]
    throttled = (*fault(429, "rateLimitExceeded"), ("Retry-After", "0"))
    google.faults = [fault(401, "authError"), fault(403, "userRateLimitExceeded"), *[(503, b"<html>")] * 3, throttled]
    assert sync(1, "--json").json["keywords"] == 1 and not google.faults


def test_lasting_faults_are_named(google, sync):
    for faults, message in [
        ([fault(403, "rateLimitExceeded")] * 3, "Try again later"),
        ([fault(403, "quotaExceeded", "Search Analytics load quota exceeded.")], "Wait 15 minutes"),
        ([fault(403, "accessNotConfigured", "The API is disabled.")], "The API is disabled"),
        ([(200, b"<html>")], "not one of the Search Console API"),
        ([(200, {"rows": [{"keys": ["tea"]}]})], "not one of the Search Console API"),
    ]:
        google.faults = faults
        failed = sync(1, "--property", DOMAIN)
        assert failed.code == 2 and message in failed.err and not google.faults


@pytest.mark.parametrize("content", ["", "[]", "3", '{"installed": {}}', '{"private_key": "x"}', '{"web": 1}'])
def test_a_bad_file_is_named(arpent, saved, content):
    assert_refused(arpent("keywords", "sync", "shop.example", "--credentials", saved(content)), "google.json")


def test_a_schedule_keeps_only_its_last_imports(arpent, google, sync, monkeypatch):
    monkeypatch.setattr("arpent.search_console.sync.SCHEDULED_IMPORTS", 1)
    google.hits = [Hit(ago(3), "tea")]
    by_hand, *scheduled = (sync(1, "--json").json["import_id"] for _ in range(3))
    with open_workspace() as workspace:
        for each in scheduled:
            drop_old_scheduled(workspace.database, known_site(workspace, "shop.example"), each)
    standing = [each["id"] for each in arpent("keywords", "imports", "shop.example", "--json").json]
    assert sorted(standing) == [by_hand, scheduled[1]] and keywords(arpent)["tea"][0] == 1
