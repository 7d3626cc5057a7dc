"""A run that falls short says why, and never takes a closed door for an empty room."""

import threading
from dataclasses import replace

import pytest
from support.clocks import HeldClock
from support.jobs import until
from support.manuals import (
    CHALLENGE,
    PASSWORD_FORM,
    SHELL,
    Cases,
    Vendor,
    as_json,
    chapters,
    check,
    how_to,
    page,
    resolve,
    saved,
)
from support.web import HANG_UP, Answer, redirect, text

from arpent.harvests.crawl import listing
from arpent.harvests.fetch import access

pytestmark = pytest.mark.usefixtures("quick_retries")
doors = Cases()

WALLS = {
    "accepted": (Answer("", 202, headers={"x-amzn-waf-action": "challenge"}), "waf_403"),
    "captcha": (Answer("", 405, headers={"x-amzn-waf-action": "captcha"}), "waf_403"),
    "checkpoint": (Answer("", 429, headers={"x-vercel-mitigated": "challenge"}), "waf_403"),
    "polite": (Answer('<div id="sec-if-cpt-container"></div>'), "waf_403"),
    "unavailable": (Answer("<title>Just a moment...</title>", 503), "waf_403"),
    "forbidden": (Answer("No", 403), "waf_403"),
    "tomorrow": (Answer("", 429, headers={"Retry-After": "90000"}), "waf_429"),
    "basic": (Answer("", 401), "login_required"),
    "form": (Answer(PASSWORD_FORM), "login_required"),
    "worded": (Answer("<title>Request blocked</title>Incident 7"), "waf_403"),
    "bad": (Answer("", 400), "waf_403"),
    "works": (Answer("<title>Down for maintenance</title>"), "unreachable"),
    "broken": (Answer("", 500), "unreachable"),
    "mute": (HANG_UP, "unreachable"),
    "shell": (Answer(SHELL), "inconclusive"),
}


def test_each_wall_has_its_verdict(arpent, proxied, tmp_path):
    for name, (answer, _) in WALLS.items():
        Vendor(proxied, name).docs().gate = answer
    results = resolve(arpent, tmp_path, *(f"{name}.test" for name in WALLS), "--jobs", 16)
    assert {each["product"]: each["verdict"] for each in results} == {f"{n}.test": v for n, (_, v) in WALLS.items()}
    assert all(each["verdict_reason"] and f"docs.{each['product']}" in each["message"] for each in results)


def test_a_door_that_is_closed_in_part(arpent, proxied, tmp_path):
    results = check(arpent, proxied, tmp_path, doors)
    assert results["wants_a_browsers_headers"]["escalation_level"] == 1
    assert results["blocked_midway"]["verdict_reason"] == "pages_challenged"
    assert not [path for path in proxied.host("closedbyrobots.test").paths if path.startswith("/docs")]


@doors
def blocked_beyond_the_home_page(vendor):
    vendor.verdict, vendor.home().fallback = "waf_403", CHALLENGE


@doors
def blocked_on_every_subdomain(vendor):
    vendor.verdict, vendor.host("*").gate = "waf_403", CHALLENGE
    vendor.home()


@doors
def blocked_on_its_manifests(vendor):
    vendor.verdict, site = "waf_403", vendor.docs()
    site["/"], site.fallback = page("Welcome", ""), CHALLENGE


@doors
def blocked_on_the_home_page(vendor):
    vendor.home().gate = CHALLENGE
    vendor.manual(vendor.host("docs"))


@doors
def blocked_midway(vendor):
    vendor.verdict, site = "partial", vendor.docs()
    vendor.listed(site)
    for path in chapters()[4:]:
        site[path] = CHALLENGE
        vendor.pages.remove(site.url + path)


@doors
def open_api_behind_a_challenge(vendor):
    vendor.home()
    site = vendor.host("support")
    vendor.pages.update(f"{site.url}/hc/en-us/articles/{number}" for number in range(6))
    listing = as_json(
        {"articles": [{"html_url": url, "title": "Keys", "body": f"<p>{url}</p>"} for url in vendor.pages]}
    )
    site.gate = lambda seen: listing if seen.path.startswith("/api/v2/help_center/") else CHALLENGE


@doors
def wants_a_browsers_headers(vendor):
    site = vendor.docs()
    vendor.verdict = "partial"
    vendor.write(site, ["/", "/a", "/b"])
    site.gate = lambda seen: None if seen.headers["Sec-Fetch-Mode"] else Answer("No", 403)


@doors
def throttles_all_but_browsers(vendor):
    site = vendor.docs()
    vendor.verdict = "partial"
    vendor.write(site, ["/", "/a", "/b"])
    site.gate = lambda seen: None if seen.headers["Sec-Fetch-Mode"] else Answer("", 429, headers={"Retry-After": "0"})


@doors
def empty_bucket(vendor):
    vendor.verdict, vendor.home().fallback = "truly_empty", Answer("<Error/>", 403, "application/xml")


@doors
def private_api(vendor):
    vendor.verdict, vendor.host("api").fallback = "truly_empty", Answer("{}", 401, "application/json")
    vendor.home()


@doors
def closed_by_robots(vendor):
    vendor.verdict, home = "robots_disallowed", vendor.home()
    vendor.manual(home, "/docs/", wanted=False)
    home["/robots.txt"] = text("User-agent: *\nDisallow: /docs")


@doors
def failing_robots(vendor):
    vendor.verdict, vendor.docs()["/robots.txt"] = "unreachable", Answer("", 503)
    vendor.manual(vendor.host("docs"), wanted=False)


@doors
def login_behind_a_landing_page(vendor):
    vendor.verdict, site = "login_required", vendor.docs()
    site["/"], site["/login"] = page("Welcome", "", chapters()), PASSWORD_FORM
    site.update(dict.fromkeys(chapters(), redirect("/login?next=/", 302)))


def test_a_stalled_host_costs_only_itself(arpent, proxied, tmp_path, monkeypatch):
    monkeypatch.setenv("ARPENT_PRODUCT_SECONDS", "2.25")
    monkeypatch.setenv("ARPENT_PAGE_SECONDS", "120")
    monkeypatch.setattr("arpent.harvests.locate.leads.PROBES", ("docs.", "learn."))
    budget, released = HeldClock(monkeypatch, 2.25), threading.Event()
    stalled, beside = Vendor(proxied, "stalled"), Vendor(proxied, "beside")
    beside.manual(beside.docs())

    def stall_past_the_budget(seen):
        until((tmp_path / "beside.test" / "status.json").exists)
        budget.run_out()
        released.wait(120)

    stalled.docs().gate = stall_past_the_budget
    beside.host("learn").gate = lambda seen: released.wait(120) and None
    results = {each["product"]: each for each in resolve(arpent, tmp_path, stalled.target, beside.target)}
    released.set()
    assert (results["stalled.test"]["verdict"], results["stalled.test"]["verdict_reason"]) == (
        "inconclusive",
        "time_budget",
    )
    assert (results["beside.test"]["verdict"], results["beside.test"]["pages"]) == ("ok", 7)
    assert any("learn.beside.test" in warning for warning in results["beside.test"]["warnings"])


@pytest.mark.parametrize("typed", ["/docs/", "/llms-full.txt"])
def test_a_manifest_past_the_size_limit_is_partial_and_saves_no_half_page(arpent, site, tmp_path, monkeypatch, typed):
    urls = [f"{site.url}/docs/{number}" for number in range(9)]
    whole = "".join(f"# Chapter\nSource: {url}\n\n{how_to(url)}\n\nThe end.\n\n" for url in urls)
    site["/docs/"], site["/llms-full.txt"] = SHELL, text(whole)
    # A page's limit is the lower one, and a manifest that is typed is first opened as a page.
    monkeypatch.setattr(access.Access.get, "__defaults__", (replace(access.PAGE, max_bytes=2000),))
    [first] = resolve(arpent, tmp_path, site.url + typed)
    assert (first["verdict"], list(saved(first))) == ("ok", urls)

    monkeypatch.setattr(listing, "MANIFEST", replace(listing.MANIFEST, max_bytes=whole.index(urls[7]) + 200))
    [cut] = resolve(arpent, tmp_path / "cut", site.url + typed)
    assert (cut["verdict"], cut["verdict_reason"], cut["pages_kept"]) == ("partial", "manifest_cut", 2)
    assert saved(cut) == saved(first)
    assert f"{site.url}/llms-full.txt" in cut["message"] and cut["quality"] < first["quality"]


def entity(label, description, website):
    claim = {"rank": "normal", "mainsnak": {"snaktype": "value", "datavalue": {"value": website}}}
    return {
        "labels": {"en": {"value": label}},
        "descriptions": {"en": {"value": description}},
        "claims": {"P856": [claim]},
    }


def test_a_name_leads_to_a_domain_or_to_the_reason_why_not(arpent, proxied, tmp_path, monkeypatch):
    known = {
        "Q1": entity("Larkspur", "genus of plants", "https://flowers.test/"),
        "Q2": entity("Larkspur", "software company", "https://larkspur.test/"),
        "Q3": entity("Twofold", "software company", "https://twofold.test/"),
        "Q4": entity("Twofold", "software company", "https://two-fold.test/"),
    }

    def api(seen):
        if "Outage" in seen.path:
            return Answer("", 500)
        ids = [key for key, each in known.items() if key in seen.path or each["labels"]["en"]["value"] in seen.path]
        return as_json(
            {"search": [{"id": key} for key in ids], "entities": {key: {"id": key, **known[key]} for key in ids}}
        )

    proxied.host("wikidata.test").fallback = api
    monkeypatch.setenv("ARPENT_WIKIDATA_URL", "https://wikidata.test/w/api.php")
    larkspur, guessed = Vendor(proxied, "larkspur"), Vendor(proxied, "fennimore")
    guessed.domain = "fennimore.io"
    proxied.host("fennimore.com")["/"] = page("Fennimore", "This domain is for sale.")
    for vendor in (larkspur, guessed):
        vendor.manual(vendor.docs())
    results = resolve(arpent, tmp_path, "Larkspur Inc.", "Fennimore", "Twofold", "Nowhere", "Outage")
    assert {each["product"]: (each["verdict_reason"], each["doc_roots"]) for each in results} == {
        "Larkspur Inc.": ("linked_pages_read", ["https://docs.larkspur.test/"]),
        "Fennimore": ("linked_pages_read", ["https://docs.fennimore.io/"]),
        "Twofold": ("ambiguous_name", []),
        "Nowhere": ("no_domain", []),
        "Outage": ("wikidata_unavailable", []),
    }
