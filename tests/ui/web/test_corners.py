"""Long lists, ignores, totals, schedules and accounts, in one browser on one untidy site."""

import re
from html import escape
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser
from support.browsing import PATIENCE, accessible, launched, press, rows
from support.server import PASSWORD, Server
from support.walking import ENGLISH, not_for_a_french_reader, texts
from support.web import Web, redirect

from arpent.accounts.actions.accounts import add_user
from arpent.audits.actions.audit import audit
from arpent.audits.options import AuditOptions
from arpent.core.urls import page_id, url_key
from arpent.db.workspace import open_workspace
from arpent.jobs.store.jobs import read_task
from arpent.keywords.actions.uploads import upload_keywords
from arpent.sites.actions import known_site

PREFIX = "/arpent"  # so that the script is tried under one
ITEMS = [f"/p/{n}" for n in range(60)]
ODD = "/shop?color=red|blue"
MARKUP = '<a href="/x">'  # which must stay text, and gain no prefix
CLIPPED_PROMPTS = """(form) => [...form.querySelectorAll("select, [placeholder]")].filter((field) => {
    const style = getComputedStyle(field), pen = document.createElement("canvas").getContext("2d");
    pen.font = `${style.fontSize} ${style.fontFamily}`;
    const room = field.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
    return pen.measureText(field.placeholder ?? field.selectedOptions[0].text).width > room;
}).map((field) => field.name)"""


def titled(title, body=""):
    return f'<!doctype html><html lang="fr"><meta charset="utf-8"><title>{title}</title><h1>{title}</h1>{body}'


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    home = tmp_path_factory.mktemp("corners")
    with open_workspace(home=home, database_url="") as workspace:
        add_user(workspace, "chief", PASSWORD)
    settings = {"allow_private": True, "public_url": f"http://example.com{PREFIX}"}
    with Web() as web, Server(home, **settings) as server:
        site, workspace = web.direct(), server.workspace
        kept = [*ITEMS, ODD, "/hub", "/old", "/tea", "/loop", "/worse"]
        for n, path in enumerate(ITEMS):
            site[path] = titled("Un même titre partagé" if n < 5 else f"Article numéro {n}", '<a href="/hub">Tout</a>')
        for path in ("/hub", "/new", "/loop", "/worse", "/lost-1", "/lost-2"):
            site.page(path)
        site["/shop"], site["/tea"], site["/old"] = (
            titled("Bleu"),
            titled(f"Thé vert {escape(MARKUP)}"),
            redirect("/new"),
        )
        site.page("/", [*kept, "/lost-1", "/lost-2"])
        audit(workspace, site.url, AuditOptions())
        site.page("/", kept)
        del site["/lost-1"], site["/lost-2"]
        site["/loop"], site["/worse"] = redirect("/loop"), '<img src="/none.png"><a href="/loop"></a>'
        audit(workspace, site.url, AuditOptions(check_external=True, max_pages=500))
        ranks = "".join(f"thé,{site.url}{path},10,100,5\n" for path in ITEMS[10:16])
        upload_keywords(workspace, site.url, f"Query,Page,Clicks,Impressions,Position\n{ranks}".encode(), "k.csv")
        with launched() as browser:

            def log_in(name, **options):
                context = browser.new_context(base_url=f"{server.url}{PREFIX}/", reduced_motion="reduce", **options)
                context.set_default_timeout(PATIENCE)
                context.request.post("login", form={"name": name, "password": PASSWORD})
                return context.new_page()

            home = f"sites/{known_site(workspace, site.url).id}"
            yield SimpleNamespace(
                server=server,
                site=site,
                home=home,
                log_in=log_in,
                page=log_in("chief"),
                sheet=lambda path: f"{home}/pages/{page_id(url_key(site.url + path))}",
            )


@pytest.fixture
def page(app):
    return app.page


def test_a_redirect_s_target_says_who_links_to_it_and_through_what(app, page):
    page.goto(app.sheet("/new"))
    expect(page.locator("section", has_text="Links in").get_by_role("listitem")).to_contain_text(["through /old"])


def test_every_list_leads_to_all_its_rows(app, page):
    page.goto(app.sheet("/hub"))
    press(page, "All links to this page")
    press(page, "Next")
    expect(page.get_by_text("51–61 of 61")).to_be_visible()

    page.goto(app.sheet(ITEMS[3]))
    press(page.locator(".finding", has_text="Same title"), "All the pages that share it")
    expect(rows(page)).to_have_count(5)

    page.goto(f"{app.home}/keywords?q=the")
    assert all(path in rows(page).inner_text() for path in ITEMS[10:16])
    press(page, "Choose")
    press(page.get_by_role("dialog"), "Next")
    expect(page.get_by_role("dialog")).to_contain_text("21–40 of")

    changes = page.request.get(f"api/{app.home}/changes").json()["items"]
    [new] = [each["issues_new"] for each in changes if each["url"].endswith("/worse")]
    page.goto(f"{app.home}/changes")
    assert len(new) >= 7
    expect(rows(page).filter(has_text="/worse").locator(".badges .badge:not(.good)")).to_have_count(len(new))


def test_an_ignore_on_an_odd_address_can_be_undone(app, page):
    page.goto(app.sheet(ODD))
    press(page.locator(".finding", has_text="Title too short"), "Ignore")
    expect(page.get_by_text("The issue will be ignored on 1 page.")).to_be_visible()
    page.get_by_role("button", name="Ignore", exact=True).click()
    press(page, "Stop ignoring")
    press(page, "Count it again")
    expect(page.get_by_text("The issue counts again.")).to_be_visible()
    assert page.request.get(f"api/{app.home}/ignores").json()["total"] == 0


def test_an_ignore_says_what_it_will_touch(app, page):
    page.goto(f"{app.home}/pages?issue=description-missing")
    total = page.request.get(f"api/{app.home}/pages?issue=description-missing").json()["total"]
    press(page, "Ignore this issue")
    sheet = page.get_by_role("dialog")
    press(sheet, "Next")
    expect(sheet).to_contain_text(f"11–20 of {total}")
    sheet.get_by_label("On these pages").fill("/p")
    page.keyboard.press("Enter")
    expect(sheet).to_contain_text("This hides nothing now")
    assert page.request.get(f"api/{app.home}/ignores").json()["total"] == 0

    page.request.post(f"api/{app.home}/ignores", data={"issue": "description-missing"})
    page.goto(app.sheet("/tea"))
    press(page, "Stop ignoring")
    expect(page.locator("#panel")).to_contain_text(re.compile(f"The whole site.*count again on {total} pages", re.S))
    press(page, "Count it again")
    expect(page.get_by_text("The issue counts again.")).to_be_visible()


def test_a_site_has_one_total_after_two_pages_disappear(app, page):
    total = page.request.get(f"api/{app.home}").json()["pages"]
    page.goto(app.home)
    expect(page.locator(".figure b").first).to_have_text(str(total))
    assert sum(map(int, page.locator(".ring").first.locator("li b").all_inner_texts())) == total
    page.goto(f"{app.home}/changes")
    expect(page.get_by_label("Later crawl")).to_contain_text(f"{total} pages")
    page.goto(f"{app.home}/pages?page=99")
    expect(page.locator("#heading")).to_contain_text(f"{total} pages")
    expect(page.locator("#results footer")).to_contain_text(re.compile(f"51–{total} of {total}.*2 / 2", re.S))
    press(page, "2 more are no longer seen")
    expect(rows(page)).to_contain_text(["/lost-", "/lost-"])


def test_a_search_needs_no_accents(app, page):
    page.goto(f"{app.home}/pages")
    page.get_by_label("Search paths").fill("the vert")
    expect(rows(page)).to_contain_text(["Thé vert"])
    expect(rows(page)).to_have_count(1)


def test_one_rhythm_in_two_zones_makes_two_schedules(app, page):
    for zone, most in (("Europe/Paris", "70"), ("UTC", "80"), ("Europe/Paris", "90")):
        page.goto("schedules/new")
        page.get_by_label("Time zone").fill(zone)
        page.get_by_text("Crawl options").click()
        page.get_by_label("Most pages to crawl").fill(most)
        press(page, "Save the schedule")
        page.wait_for_url(re.compile("/schedules$"))
    expect(page.locator("#toasts")).to_contain_text("The same schedule existed")
    expect(rows(page)).to_have_text([re.compile("crawl: 90.*Paris", re.S), re.compile("crawl: 80.*UTC", re.S)])


def test_the_french_app_on_a_phone(app):
    page = app.log_in("chief", locale="fr-FR", viewport={"width": 320, "height": 640}, color_scheme="dark")
    ignoring = f"{app.home}/ignores/new?{urlencode({'issue': 'title-short'})}"
    for path in (f"{app.home}/changes", app.sheet("/loop"), "schedules", "users", "account", ignoring):
        assert page.goto(path).ok and page.evaluate("document.documentElement.scrollWidth") <= 320, path
        shown = LexborHTMLParser(page.content())
        english = [text for text in texts(shown) if ENGLISH.search(text) and "page at /" not in text]
        assert english + not_for_a_french_reader(shown) == [], path
    accessible(page)
    page.goto(f"{app.home}/pages")
    assert page.locator("#filters").evaluate(CLIPPED_PROMPTS) == []


def test_crawl_the_site_keeps_its_options(app, page):
    page.goto(f"{app.home}/pages")
    press(page, "Crawl the site")
    expect(page.get_by_role("progressbar")).to_be_visible()
    job = page.request.get("api/jobs").json()["items"][0]
    options = read_task(app.server.workspace.database, job["id"]).order.request["options"]
    assert (options["check_external"], options["max_pages"]) == (True, 500)


def test_a_pasted_list_is_read_as_a_file_is(page):
    """This server has no worker, so no vendor is looked up."""
    page.goto("docs")
    page.get_by_label("Vendors").fill("- big.test\n1. Umbrella\n# my list\nHooli, hooli.test")
    press(page, "Resolve vendors")
    press(page, "See the queue")
    queued = rows(page).filter(has_not_text="127.0.0.1").get_by_role("button", name="Cancel")
    expect(queued).to_have_count(3)
    for name in ("big.test", "Umbrella", "Hooli"):
        expect(page.get_by_role("button", name=f"Cancel: {name}", exact=True)).to_be_visible()


def test_an_owner_adds_a_viewer_who_makes_a_token(app, page):
    page.goto("users")
    press(page, "Add a user")
    sheet = page.get_by_role("dialog")
    sheet.get_by_label("User name").fill("reader")
    sheet.get_by_label("Password").fill(PASSWORD)
    press(sheet, "Save the user")
    expect(rows(page).filter(has_text="reader")).to_contain_text("Viewer")
    accessible(page)

    page = app.log_in("reader")
    page.goto(f"{app.home}/pages")
    expect(page.get_by_role("button", name=re.compile("Crawl the site|Cancel"))).to_have_count(0)
    page.goto(f"{app.home}/causes")
    expect(rows(page).first).to_contain_text("To do")
    page.goto(f"{app.home}/pages?q=vert")
    expect(rows(page)).to_contain_text(MARKUP)
    press(page, "Your account")
    press(page, "Make a token")
    page.get_by_label("Your password").fill(PASSWORD)
    press(page, "Make the token")
    token = {"Authorization": f"Bearer {page.get_by_label('API token').input_value()}"}
    assert app.server.http.get("/api/me", headers=token).json()["role"] == "viewer"
    press(page, "Back to your account")
    press(page, "Revoke")
    expect(page.get_by_text("No token yet")).to_be_visible()
    assert app.server.http.get("/api/me", headers=token).status_code == 401

    page.context.clear_cookies()
    press(page, "Make a token")
    expect(page).to_have_url(re.compile(f"{PREFIX}/login"))
