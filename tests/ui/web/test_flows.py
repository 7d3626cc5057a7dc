"""Chromium, driven through the app as a user would. Any script error or breach of the policy fails a test."""

import csv
import re
import threading
import zipfile
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from support.browsing import PATIENCE, accessible, launched, press, rows
from support.jobs import manual as topics
from support.server import PASSWORD, Server
from support.shop import HOSTILE, KEYWORDS, open_manual, open_shop
from support.web import Answer, Web, text

from arpent.audits.actions.audit import audit
from arpent.audits.options import AuditOptions
from arpent.harvests.actions.refresh import refresh
from arpent.harvests.actions.resolve import resolve
from arpent.harvests.options import ResolveOptions
from arpent.keywords.actions.keywords import assign_keyword
from arpent.keywords.actions.uploads import upload_keywords
from arpent.sites.actions import known_site

HARVEST = ResolveOptions(out=None, agent=False, allow_private=True)


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """A server with a user who has logged in, a shop that was crawled twice, and a harvested manual."""
    home = tmp_path_factory.mktemp("app")
    with Web() as web, Server(home, worker=True, allow_private=True) as server:
        shop, workspace = open_shop(web), server.workspace
        upload_keywords(workspace, shop.url, KEYWORDS.format(url=shop.url).encode(), "keywords.csv")
        audit(workspace, shop.url, AuditOptions())
        shop.page("/kettles", ["/"], head='<meta name="robots" content="noindex">')
        audit(workspace, shop.url, AuditOptions())
        resolve(workspace, [(f"{open_manual(web).url}/docs/", None)], ResolveOptions(out=None))
        server.member("consultant")
        with launched() as browser:
            context = browser.new_context(base_url=server.url, reduced_motion="reduce")
            context.set_default_timeout(PATIENCE)
            context.request.post("/login", form={"name": "consultant", "password": PASSWORD})
            home = f"/sites/{known_site(workspace, shop.url).id}"
            yield SimpleNamespace(
                web=web, shop=shop, home=home, browser=browser, url=server.url, context=context, workspace=workspace
            )


@pytest.fixture
def page(app):
    faults = []
    with app.context.new_page() as page:
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        yield page
    assert faults == []


def hold(site, path):
    """The page does not answer until the event is set."""
    released, answer = threading.Event(), site[path]
    site[path] = lambda request: released.wait(PATIENCE / 1000) and answer
    return released


def add_site(page, url):
    page.goto("/sites/new")
    page.get_by_label("Site URL").fill(url)
    press(page, "Add the site")
    expect(page.get_by_text("No pages yet: start a crawl")).to_be_visible()


def test_add_a_site_upload_keywords_and_crawl(app, page):
    shop = open_shop(app.web)
    page.goto("/sites/new")
    press(page, "Add the site")
    expect(page.get_by_role("alert")).to_contain_text("A site needs a URL")
    expect(page.get_by_label("Site URL")).to_be_focused()
    add_site(page, shop.url)

    press(page, "Keywords")
    press(page, "Import keywords")
    sheet = page.get_by_role("dialog")
    for content in ("Colour,Size\nred,3\n", KEYWORDS.format(url=shop.url)):
        sheet.get_by_label("File").set_input_files({"name": "k.csv", "mimeType": "", "buffer": content.encode()})
        press(sheet, "Preview")
        if "Colour" in content:
            expect(sheet.get_by_role("alert")).to_contain_text("Colour")
    expect(sheet.get_by_role("status")).to_contain_text("unicorn rides")
    expect(rows(page)).to_have_count(0)
    press(sheet, "Import")
    expect(page.locator("#toasts p")).to_have_text(["2 keywords imported"])
    press(page.locator("#toasts"), "Undo")
    expect(page.get_by_text("No keywords yet")).to_be_visible()
    press(page, "Import keywords")
    sheet.get_by_label("File").set_input_files({"name": "k.csv", "mimeType": "", "buffer": content.encode()})
    press(sheet, "Preview")
    press(sheet, "Import")
    expect(rows(page)).to_have_count(2)

    released = hold(shop, "/teapots")
    page.get_by_role("link", name="Pages", exact=True).click()
    page.wait_for_url(re.compile("/pages$"))
    press(page, "Crawl the site")
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_role("button", name="Crawl the site")).to_be_disabled()
    released.set()
    expect(page.locator("#toasts")).to_contain_text("5 pages crawled · 1 failing · 1 keyword mapped · 1 gap")
    expect(rows(page)).to_have_count(5)
    expect(page.get_by_role("progressbar")).to_have_count(0)

    press(page, "Options")
    sheet.get_by_label("Most pages").fill("2")
    sheet.get_by_label("Leave out").fill("^/kettles$")
    press(sheet, "Start the crawl")
    expect(sheet.get_by_label("Leave out")).to_have_attribute("aria-invalid", "true")
    expect(sheet.get_by_label("Most pages")).to_have_value("2")
    accessible(page)
    sheet.get_by_label("Leave out").fill("/kettles")
    shop.requests.clear()
    press(sheet, "Start the crawl")
    expect(page.locator("#toasts")).to_contain_text(re.compile("2 pages crawled.*cut short by the page limit"))
    assert "/kettles" not in shop.paths


def test_filter_sort_export_and_open_a_page(app, page):
    page.goto(app.home)
    press(page, "Error 4xx")
    expect(rows(page)).to_have_text([re.compile("/gone")])
    page.get_by_label("Status", exact=True).select_option("")
    expect(rows(page)).to_have_count(5)
    page.get_by_role("link", name="Path").click()
    page.wait_for_url(re.compile("sort=path"))
    expect(rows(page).last).to_contain_text("/teapots")
    page.keyboard.press("/")
    page.keyboard.type("kettle")
    expect(page).to_have_url(re.compile(r"\?q=kettle&sort=path&order=asc$"))
    expect(page.get_by_role("searchbox").first).to_be_focused()
    page.reload()
    expect(rows(page)).to_have_count(1)

    page.get_by_text("Export").click()
    with page.expect_download() as download:
        press(page, "CSV")
    exported = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [row["url"] for row in exported] == [f"{app.shop.url}/kettles"]

    rows(page).get_by_text("200").click()
    sheet = page.get_by_role("dialog", name="/kettles")
    expect(sheet).to_contain_text('<meta name="robots" content="noindex">')
    expect(sheet.get_by_role("link", name="/", exact=True)).to_be_visible()
    expect(sheet.get_by_role("link", name="Open the page")).to_have_attribute("href", f"{app.shop.url}/kettles")
    accessible(page)
    page.keyboard.press("Escape")
    expect(rows(page).get_by_role("link")).to_be_focused()

    page.get_by_role("searchbox").first.fill("hostile")
    press(page, "/hostile")
    expect(page.get_by_role("dialog")).to_contain_text(HOSTILE)
    expect(page.locator("img, [href^=javascript]")).to_have_count(0)


def test_ignore_an_issue_and_heed_it_again(app, page):
    page.goto(f"{app.home}/pages?issue=title-short")
    press(page, "Ignore this issue")
    page.get_by_label("Reason").fill("The brand wants it")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No page matches")).to_be_visible()
    page.goto(f"{app.home}/ignores")
    expect(rows(page)).to_contain_text(["The brand wants it"])
    press(page, "Stop ignoring")
    press(page, "Count it again")
    expect(page.get_by_text("No issue is ignored")).to_be_visible()


def test_keywords_are_doubted_accepted_deleted_restored_and_exported(app, page):
    shop = app.web.direct()
    shop.page("/", ["/care", "/old"])
    shop.page("/care", body="<p>Citric acid removes limescale.</p>")
    shop.page("/old")
    home = f"/sites/{add_audited(app, shop)}/keywords"
    upload_keywords(app.workspace, shop.url, b"remove limescale\nyoga mat\nkettles\n", "list.txt")
    assign_keyword(app.workspace, shop.url, "kettles", "/old")
    del shop["/old"]
    add_audited(app, shop)

    page.goto(home)
    expect(page.get_by_role("link", name="Cannibalised")).to_contain_text("Cannot tell")
    expect(rows(page).filter(has_text="kettles")).to_contain_text("The target answers HTTP 404.")
    expect(page.get_by_role("link", name="Gap 1")).to_be_visible()
    accessible(page)
    press(page, "Accept: remove limescale")
    expect(rows(page).filter(has_text="limescale")).to_contain_text("Manual")

    for keyword in ("remove limescale", "yoga mat"):
        page.get_by_role("checkbox", name=keyword).check()
    press(page, "Delete the ticked keywords")
    expect(rows(page)).to_have_count(1)
    press(page.locator("#toasts"), "Undo")
    expect(rows(page)).to_have_count(3)
    expect(rows(page).filter(has_text="limescale")).to_contain_text("Manual")

    pairs = "query,page,clicks,impressions\nyoga mat,/,1,60\nyoga mat,/care,0,40\n"
    upload_keywords(app.workspace, shop.url, pairs.encode(), "pairs.csv")
    page.goto(f"{home}?view=cannibalisation")
    page.locator("#exports summary").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    rivals = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [(row["url"], float(row["share"])) for row in rivals] == [(f"{shop.url}/", 60), (f"{shop.url}/care", 40)]


def add_audited(app, shop):
    audit(app.workspace, shop.url, AuditOptions())
    return known_site(app.workspace, shop.url).id


def test_mark_a_cause_brand_the_report_and_share_it(app, page):
    page.goto("/")
    expect(page.get_by_role("heading", name="All sites")).to_be_visible()
    accessible(page)
    page.locator("main").get_by_role("link", name=app.shop.name, exact=True).click()
    press(page, "To do")
    sheet = page.get_by_role("dialog")
    sheet.get_by_label("State").select_option("in-hand")
    sheet.get_by_label("Your note").fill(HOSTILE)
    accessible(page)
    press(sheet, "Save")
    expect(rows(page).first).to_contain_text("In hand")

    press(page, "Client report")
    page.get_by_label("Your name, or your agency's").fill("Example Conseil")
    page.get_by_label("Colour").fill("#ffee00")
    for inner, said in (("<script/>", "with a script"), ("<g/>", "Your brand is saved")):
        logo = f'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{inner}</svg>'.encode()
        page.locator("[type=file]").set_input_files({"name": "logo.svg", "mimeType": "", "buffer": logo})
        press(page, "Save")
        expect(page.get_by_text(said)).to_be_visible()
    press(page, "Make a link")
    link = page.locator("code.secret").inner_text()
    accessible(page)
    with app.browser.new_page(viewport={"width": 360, "height": 800}) as client:
        client.goto(link)
        expect(client.locator("blockquote")).to_have_text(f"Note from Example Conseil{HOSTILE}")
        assert client.evaluate("[document.images[0].naturalWidth, document.documentElement.scrollWidth]") == [9, 360]
        accessible(client)
        press(page, "Revoke")
        expect(page.locator("#toasts")).to_contain_text("no longer works")
        assert client.reload().status == 404


def test_choose_and_remove_a_target(app, page):
    page.goto(f"{app.home}/keywords?q=unicorn")
    press(page, "Choose: unicorn rides")
    sheet = page.get_by_role("dialog")
    sheet.get_by_role("searchbox").fill("pots")
    expect(sheet.get_by_role("listitem")).to_have_count(1)
    press(sheet, "Choose: /teapots")
    rows(page).get_by_role("button", name="Manual").focus()
    expect(page.get_by_role("tooltip")).to_contain_text(f"{app.shop.url}/teapots")
    expect(page).to_have_url(re.compile(r"\?q=unicorn$"))
    press(page, "/teapots")
    press(sheet, "unicorn rides")
    press(page, "Remove: unicorn rides")
    expect(rows(page)).to_contain_text(["Gap"])


def test_resolve_vendors_then_search_download_and_refresh(app, page):
    manual = open_manual(app.web)
    page.goto("/docs")
    press(page, "Resolve vendors")
    expect(page.get_by_role("alert")).to_have_text("Name a vendor, or choose a file.")
    page.get_by_label("Vendors").fill(f"{manual.url}/docs/")
    press(page, "Resolve vendors")
    row = rows(page).filter(has_text=manual.name)
    expect(row).to_contain_text("Done")
    press(row, manual.name)
    expect(page.get_by_role("heading", name="Manifests")).to_be_visible()
    with page.expect_download() as download:
        press(page, "Download the Markdown")
    assert any(name.endswith("keys.md") for name in zipfile.ZipFile(download.value.path()).namelist())

    manual["/docs/setup"] = manual["/docs/setup"].replace("</main>", "<p>A new step.</p></main>")
    press(page, "Refresh")
    expect(page.locator("#refreshed")).to_contain_text("Pages changed 1")

    press(page, "Search")
    page.get_by_role("searchbox").fill("zebra")
    press(page, "Rotation")
    expect(page.locator(":target")).to_have_text("Rotation")
    expect(page.get_by_role("article")).to_contain_text(HOSTILE)


def test_cancel_a_job_and_filter_the_paused_log(app, page):
    shop = open_shop(app.web)
    released = hold(shop, "/teapots")
    add_site(page, shop.url)
    press(page, "Crawl the site")
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.goto("/jobs")
    press(page, f"Cancel: {shop.name}")
    expect(rows(page).filter(has_text=shop.name)).to_contain_text("Cancelled")
    released.set()

    page.clock.install()
    press(page, "Live log")
    press(page, "Pause auto-refresh")
    page.get_by_label("Verdict reason").select_option("cancelled")
    expect(rows(page)).to_have_text([re.compile(shop.name)])
    expect(page).to_have_url(re.compile("verdict_reason=cancelled"))
    asked = []
    page.on("request", lambda request: asked.append(request))
    page.clock.run_for(20_000)
    expect(page.get_by_role("button", name="Resume auto-refresh")).to_be_visible()
    assert asked == []
    with page.expect_request(re.compile("verdict_reason=cancelled")):
        press(page, "Resume auto-refresh")
        page.clock.run_for(4000)


def open_product(page, site):
    """Goes there from the list, and gives the number of pages, on which the list and the product must agree."""
    page.goto("/docs")
    counts = rows(page).locator("[data-label=Pages]").all_inner_texts()
    expect(page.locator("#totals b").last).to_have_text(str(sum(map(int, counts))))
    row = rows(page).filter(has_text=site.name)
    count = row.locator("[data-label=Pages]").inner_text()
    page.goto(row.get_by_role("link").first.get_attribute("href"))
    expect(page.locator(".figure b").first).to_have_text(count)
    return int(count)


def test_the_reader_renders_a_page_and_its_bookmark_outlasts_a_refresh(app, page):
    site = app.web.direct()
    url = topics(site, 5)
    site["/plan.svg"] = text('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>', "image/svg+xml")
    marks = (
        '<p>It holds 2<sup>32</sup> keys.</p><p><img src="/plan.svg" alt="The plan"></p>'
        "<table><tr><th>Name</th><th>Values</th></tr><tr><td>mode</td><td>fast<br>safe</td></tr></table></main>"
    )
    site["/docs/topic-2"] = site["/docs/topic-2"].replace("</main>", marks)
    resolve(app.workspace, [(url, None)], HARVEST)
    open_product(page, site)
    name, titles = page.locator("h1").inner_text(), page.locator(".results a")
    position = titles.all_inner_texts().index("Topic 2")
    press(page, "Topic 2")
    article = page.get_by_role("article")
    expect(article.locator("sup")).to_have_text("32")
    assert article.get_by_role("cell").last.inner_text() == "fast\nsafe"
    article.get_by_alt_text("The plan").scroll_into_view_if_needed()
    expect(article.get_by_alt_text("The plan")).to_have_js_property("naturalWidth", 9)

    bookmark = page.url
    site["/docs/topic-0"] = site["/docs/topic-1"] = Answer("Gone", 410)
    refresh(app.workspace, [name], HARVEST)
    open_product(page, site)
    assert titles.all_inner_texts().index("Topic 2") != position
    page.goto(bookmark)
    expect(page.locator("h1")).to_have_text("Topic 2")


def test_forty_search_hits_can_all_be_reached(app, page):
    site = app.web.direct()
    url = topics(site, 41)
    for path in (f"/docs/topic-{n}" for n in range(40)):
        site[path] = site[path].replace("</main>", f"<p>A quokka reads {path}.</p></main>")
    resolve(app.workspace, [(url, None)], HARVEST)
    open_product(page, site)
    press(page, "Search")
    page.get_by_role("searchbox").fill("quokka")
    hits = page.locator("#results h2")
    expect(page.get_by_text("1–30 of 40")).to_be_visible()
    first = hits.all_inner_texts()
    press(page, "Next")
    expect(page.get_by_text("31–40 of 40")).to_be_visible()
    assert sorted(first + hits.all_inner_texts()) == sorted(f"Topic {n}" for n in range(40))


def test_add_and_remove_a_schedule(app, page):
    page.goto("/schedules")
    press(page, "Add a schedule")
    page.get_by_label("Time zone").fill("Europe/Pariss")
    press(page, "Save the schedule")
    expect(page.get_by_role("alert")).to_contain_text("not a time zone")
    page.get_by_label("Time zone").fill("Europe/Paris")
    press(page, "Save the schedule")
    expect(rows(page)).to_contain_text(["Every Monday at 03:00"])
    press(page, "Remove")
    expect(page.get_by_text("No schedule yet")).to_be_visible()


def test_log_in_and_out_in_french_with_no_script(app):
    with app.browser.new_context(base_url=app.url, locale="fr-FR", java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{app.home}/changes")
        page.get_by_label("Nom d’utilisateur").fill("consultant")
        for password in ("not the password", PASSWORD):
            page.get_by_label("Mot de passe").fill(password)
            press(page, "Se connecter")
            if password != PASSWORD:
                expect(page.get_by_role("alert")).to_contain_text("incorrect")
        expect(rows(page).first).to_contain_text("N’est plus indexable")
        press(page, "English")
        expect(rows(page).first).to_contain_text("No longer indexable")
        press(page, "Log out")
        page.goto(app.home)
        expect(page.get_by_role("heading", name="Log in")).to_be_visible()


@pytest.mark.parametrize(
    ("theme", "width", "paths"),
    [
        ("light", 1240, "{} {}/keywords /docs /log"),
        ("dark", 360, "{}/pages {}/changes /products/1 /jobs"),
    ],
)
def test_axe_finds_nothing_serious_and_nothing_overflows(app, page, theme, width, paths):
    page.emulate_media(color_scheme=theme)
    page.set_viewport_size({"width": width, "height": 800})
    for path in paths.split():
        assert page.goto(path.format(app.home)).ok
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        columns = page.locator("th").evaluate_all("cells => cells.map(cell => cell.offsetWidth)")
        assert width < 400 or min(columns) > 80, path  # 1240 is about the least that still shows columns
        accessible(page)
