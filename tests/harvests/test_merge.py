"""A run on a stored product removes a page only on proof."""

import json
import re
import sys
import time
from dataclasses import replace
from itertools import product

import pytest
from sqlalchemy import text as sql
from support.changing_manual import BEHIND_HUB, HUB, LISTED, Manual
from support.manuals import SHELL, Vendor, as_json, chapters, how_to, page, resolve, saved
from support.web import HANG_UP, Answer, redirect, sitemap_index, text

from arpent.db.workspace import open_workspace
from arpent.harvests.fetch import access

pytestmark = pytest.mark.usefixtures("quick_retries", "few_probes")

SIX = chapters("/docs/more-")
OUTAGES = {
    "empty": lambda path: Answer(""),
    "empty, in the site's frame": lambda path: page(f"Chapter {path}", ""),
    "same_text": lambda path: page("Sorry", how_to("outage")),
    "same_text, with the address and a number": lambda path: page(
        "Sorry", f"<p>No {path} for request {hash(path)}.</p>"
    ),
    "same_text, saying that it is missing": lambda path: page("Page not found", "<p>Try the search.</p>"),
    "redirected": lambda path: redirect("/docs/"),
    "redirected, to a new page": lambda path: redirect("/docs/notice", 302),
    "refused": lambda path: Answer(status=400),
}


@pytest.fixture
def manual(site, arpent, tmp_path):
    manual = Manual(site, arpent, tmp_path / "out")
    site.gate = None
    return manual


@pytest.fixture
def run(arpent, tmp_path):
    return lambda target, *flags: resolve(arpent, tmp_path / "out", target, *flags)[0]


def test_pages_that_are_not_read_keep_their_text_and_the_cause_is_given(manual):
    pages = saved(manual.harvest().first)
    manual.write("/docs/notice")
    for number, (name, answer) in enumerate(OUTAGES.items()):
        manual.site.update({path: answer(path) for path in SIX})
        changes, result = (manual.refresh if number % 2 else manual.resolve_again)(), manual.last
        assert (name, changes, result["pages_kept"]) == (name, {}, 6)
        assert (result["verdict"], result["verdict_reason"]) == ("partial", f"pages_{name.partition(',')[0]}")
        assert list(saved(result)) == list(pages)
        assert saved(result) == pages and "The earlier text of 6 pages is kept" in result["warnings"][0]


def test_what_is_proof_that_a_page_has_left(manual):
    site = manual.harvest().site
    site["/docs/keys"], site["/docs/setup"] = Answer(status=410), redirect("/docs/billing")
    site["/docs/queues"] = page("Page not found", "<p>Try the search.</p>")
    site["/docs/renamed"], site[LISTED] = site[LISTED], redirect("/docs/renamed", 308)
    site["/docs/quotas"], site["/docs/retries"] = redirect("/docs/billing", 302), redirect("/blog/post")
    manual.write("/blog/post")
    manual.list()
    removed = ["/docs/keys", LISTED, "/docs/setup"]
    assert manual.resolve_again() == {"added": ["/docs/renamed"], "removed": removed}
    assert manual.last["pages_kept"] == 3
    assert any("queues says that it does not exist" in warning for warning in manual.last["warnings"])


def test_a_manual_of_two_pages_loses_one_and_then_the_other(either_database, site, run):
    site["/docs/"], site["/docs/a"] = page("Guide", how_to("guide"), ["/docs/a"]), page("A", how_to("a"))
    assert run(f"{site.url}/docs/")["pages"] == 2
    del site["/docs/a"]
    assert list(saved(run(f"{site.url}/docs/"))) == [f"{site.url}/docs/"]
    del site["/docs/"]
    assert saved(run(f"{site.url}/docs/")) == {}


def test_a_site_that_is_down_is_soon_left_alone_and_its_status_counts_its_pages(manual, arpent, monkeypatch):
    monkeypatch.setattr("arpent.harvests.run.recheck.CLOSED_IN_A_ROW", 2)
    monkeypatch.setattr("arpent.crawler.parsers._CALLS_EACH", 0)
    pages = saved(manual.harvest("--concurrency", 1).first)
    manual.site.requests.clear()
    manual.site.gate = lambda request: None if request.path == "/robots.txt" else Answer(status=500)
    assert manual.refresh() == {} and saved(manual.last) == pages and LISTED not in manual.site.paths
    [row] = arpent("docs", "status", "--format", "json").json
    for said in (row, json.loads((manual.folder / "status.json").read_text())):
        assert (said["verdict"], said["pages"], said["pages_kept"]) == ("unreachable", 22, 22)


def test_a_cap_or_a_time_budget_keeps_what_was_not_reached(manual, monkeypatch):
    pages = saved(manual.harvest().first)
    assert manual.resolve_again("--max-pages", 5) == {} and saved(manual.last) == pages
    assert (manual.last["verdict_reason"], manual.last["pages_kept"]) == ("page_cap", 17)
    assert manual.refresh() == {} and manual.last["verdict"] == "ok"  # one small cap is not repeated for ever
    monkeypatch.setenv("ARPENT_PRODUCT_SECONDS", "1")
    manual.site[HUB] = lambda request: time.sleep(2)
    assert manual.refresh() == {} and saved(manual.last) == pages and manual.last["verdict_reason"] == "time_budget"


def test_a_page_past_the_size_limit_is_partial_and_replaces_no_text(manual, monkeypatch):
    monkeypatch.setattr(access.Access.get, "__defaults__", (replace(access.PAGE, max_bytes=5000),))
    pages = saved(manual.harvest().first)
    manual.write("/docs/keys", "<p>More.</p>" * 1000)
    assert manual.refresh() == {} and saved(manual.last) == pages
    assert (manual.last["verdict_reason"], manual.last["pages_kept"]) == ("pages_cut_short", 1)


def test_a_frame_that_fails_takes_no_text_away(manual):
    manual.write("/docs/keys", '<iframe src="/frames/keys.html"></iframe>')
    manual.write("/frames/keys.html", "<p>Keys are framed.</p>")
    assert "Keys are framed." in saved(manual.harvest().first)[f"{manual.url}keys"]
    manual.site["/frames/keys.html"] = Answer(status=500)
    assert manual.refresh() == {} and manual.last["pages_kept"] == 1


@pytest.mark.parametrize("was_recorded", [True, False])
def test_pages_that_only_a_list_holds_outlive_that_list(site, run, was_recorded):
    def publish(urls):
        site["/llms-full.txt"] = text("".join(f"# Chapter\nSource: {url}\n\n{how_to(url)}\n\n" for url in urls))

    urls, target = [site.url + path for path in chapters("/docs/")], f"{site.url}/docs/"
    site["/docs/"] = SHELL
    publish(urls)
    pages = saved(run(target))
    if not was_recorded:
        with open_workspace() as workspace, workspace.database.write() as connection:
            connection.execute(sql("UPDATE documents SET sources = NULL"))
    site["/llms-full.txt"] = Answer(status=500)
    assert saved(run(target)) == pages and list(pages) == urls
    publish(urls[1:])
    assert list(saved(run(target))) == urls[1:]


def test_a_twin_is_asked_for_when_no_list_names_it(site, run):
    twins, target = chapters("/docs/", ".md"), f"{site.url}/docs/"
    site.update({path: text(f"# {path}\n\n{how_to(path)}") for path in twins})
    site.update(dict.fromkeys(chapters("/docs/"), SHELL))
    site["/docs/"] = page("Guide", how_to("guide"))
    site["/docs/llms.txt"] = text("# Guide\n\n" + "".join(f"- [A page]({site.url}{path})\n" for path in twins))
    assert run(target)["pages"] == 7
    del site["/docs/llms.txt"], site["/docs/keys.md"], site["/docs/keys"]
    result = run(target)
    assert (result["verdict"], result["pages"], result["removed"]) == ("ok", 6, [f"{site.url}/docs/keys"])


def test_an_operation_goes_when_its_description_is_read_without_it(site, run):
    def publish(paths):
        operations = {path: {"get": {"summary": f"Read {path}", "description": how_to(path)}} for path in paths}
        site["/openapi.json"] = as_json({"openapi": "3.0.0", "info": {"title": "API"}, "paths": operations})

    publish(chapters())
    pages = saved(run(target := f"{site.url}/openapi.json"))
    for fault in (Answer(status=500), text("", "application/json"), text('{"openapi": ', "application/json")):
        site["/openapi.json"] = fault
        assert saved(run(target)) == pages
    publish(chapters()[1:])
    assert run(target)["removed"] == [f"{target}#get-setup"]


@pytest.mark.parametrize("fault", [HANG_UP, Answer(status=404)])
def test_an_api_whose_list_breaks_off_is_partial(site, run, fault):
    urls = [f"{site.url}/hc/en-us/articles/{number}" for number in range(6)]
    articles = [{"html_url": url, "title": url, "body": how_to(url)} for url in urls]
    site["/hc/en-us/"], site["/second"] = page("Help", how_to("help")), fault
    site["/api/v2/help_center/en-us/articles.json"] = as_json({"articles": articles, "next_page": f"{site.url}/second"})
    result = run(f"{site.url}/hc/en-us/")
    assert (result["verdict"], result["verdict_reason"], result["pages"]) == ("partial", "manifest_broken", 6)
    assert f"{site.url}/second" in result["message"]


@pytest.mark.parametrize(("answer", "reason"), [(Answer(""), "pages_empty"), (Answer(status=400), "pages_refused")])
def test_a_first_harvest_takes_no_listed_page_for_gone_without_proof(manual, answer, reason):
    manual.site.update(dict.fromkeys(SIX, answer), **{"/docs/sitemap.xml": manual.site["/sitemap.xml"]})
    assert (manual.harvest().first["verdict_reason"], manual.first["pages"]) == (reason, 16)


def test_a_sitemap_index_whose_file_fails_is_partial(manual):
    site = manual.site
    site["/one.xml"], site["/two.xml"] = site["/sitemap.xml"], Answer(status=500)
    site["/sitemap.xml"] = sitemap_index([f"{site.url}/one.xml", f"{site.url}/two.xml"])
    result = manual.harvest().first
    assert result["verdict_reason"] == "manifest_broken" and "two.xml cannot be read: HTTP 500" in result["message"]


def test_a_manual_that_has_moved_is_replaced_and_one_that_is_down_is_not(proxied, run):
    vendor = Vendor(proxied, "acme")
    old, new = vendor.docs(), vendor.host("help")
    first = vendor.manual(old)
    run(vendor.domain)
    second = vendor.manual(new)
    old.gate = lambda request: Answer(status=500)
    new.gate = lambda request: None if request.path in ("/", "/robots.txt") else Answer(status=500)
    vendor.home({"Help": f"{new.url}/"})
    assert set(saved(run(vendor.domain))) == set(first)  # the new place is not whole yet
    new.gate = None
    result = run(vendor.domain)
    assert (result["verdict"], set(saved(result)), result["doc_roots"]) == ("ok", set(second), [f"{new.url}/"])

    new.gate, old.gate = old.gate, None
    vendor.home({"Help": f"{new.url}/", "Docs": f"{old.url}/"})
    result = run(vendor.domain)
    assert (result["verdict"], set(saved(result))) == ("partial", {*first, *second})


def test_a_lesson_hides_no_second_manual_and_fresh_sets_it_aside(proxied, run):
    vendor = Vendor(proxied, "acme")
    vendor.manual(vendor.docs())
    run(vendor.domain)
    vendor.manual(second := vendor.host("handbook"))
    vendor.home({"Docs": f"{vendor.host('docs').url}/", "Help center": f"{second.url}/"})
    result = run(vendor.domain)
    assert result["learned"] and set(saved(result)) == vendor.pages

    vendor.home()
    vendor.write(second, ["/", *chapters(), "/new"])
    assert run(vendor.domain)["added"] == [f"{second.url}/new"]  # so the lesson has learned it
    vendor.manual(vendor.host("help"))  # only a probe finds it
    result = run(vendor.domain, "--fresh")
    assert (result["verdict"], result["learned"], set(saved(result))) == ("ok", False, vendor.pages)


def test_a_lesson_hides_no_new_version(proxied, run):
    vendor = Vendor(proxied, "acme")
    vendor.manual(vendor.docs("/v1.0/"), "/v1.0/")
    run(vendor.domain)
    current = vendor.manual(vendor.docs("/v2.0/"), "/v2.0/")
    assert set(saved(run(vendor.domain))) == set(current)


@pytest.mark.parametrize(
    ("reader", "path", "pages"),
    [
        ("crawl.reading.read_document", "/docs/keys", 21),
        ("locate.examine.recognise", "/docs/", 22),
        ("crawl.root_crawl.print_identity", "/docs/keys", 21),
        ("fetch.page_cache.summarise_page", "/docs/", 22),
    ],
)
def test_an_exception_costs_at_most_its_page_and_is_logged(manual, monkeypatch, caplog, reader, path, pages):
    module, _, name = f"arpent.harvests.{reader}".rpartition(".")
    sound = getattr(sys.modules[module], name)

    def faulty(subject, *rest):
        if subject.url == manual.site.url + path and getattr(subject, "body", True):
            raise KeyError("ours")
        return sound(subject, *rest)

    monkeypatch.setattr(f"{module}.{name}", faulty)
    result = manual.harvest().first
    assert (result["verdict"], result["pages"]) == ("ok", pages)
    assert f"{manual.site.url}{path} could not be read (a bug in arpent (KeyError" in result["warnings"][0]
    assert "in faulty" in caplog.text


def test_an_old_doctype_and_control_characters_do_no_harm(manual):
    site, controls = manual.site, "\x1b]0;title\x07 \x9b2J &#27;[1m \x7f &#13;\x08"
    site["/docs/"] = site["/docs/"].replace("<!doctype html>", '<!DOCTYPE html SYSTEM "about:legacy-compat">')
    site["/docs/keys"] = page(f"Keys {controls}", f"{how_to('keys')}<p>{controls}</p><pre>\t{controls}</pre>")
    assert manual.harvest().first["warnings"] == [] and manual.first["pages"] == 22
    for file in (path for path in manual.folder.rglob("*") if path.is_file()):
        assert not re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]|\\u00[019]", file.read_bytes().decode())


def test_a_page_with_a_flood_of_links_costs_no_other_page_its_place(manual):
    manual.write("/docs/setup", links=[f"/docs/{''.join(letters)}" for letters in product("abcdefg", repeat=4)])
    manual.site.fallback = lambda request: page(request.path, how_to(request.path) + f"<p>{request.path}</p>")
    manual.site["/docs/arpent-q7zk41"] = Answer(status=404)
    result = manual.harvest("--max-pages", 30).first
    assert result["verdict_reason"] == "page_cap" and manual.site.url + BEHIND_HUB in saved(result)


def test_another_spelling_of_an_address_is_the_same_page(manual):
    for path in ("/docs/th%c3%a9", "/docs/th%C3%A9"):
        manual.site[path] = page("Tea", how_to("tea"))
    manual.list(LISTED, "/docs/th%c3%a9")
    manual.harvest().list(LISTED, "/docs/th%C3%A9")
    assert manual.refresh() == {} and (manual.last["pages"], manual.last["pages_kept"]) == (23, 0)
