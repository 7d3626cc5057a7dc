"""What a harvest did not see is not called whole, and what it saw is not dropped."""

from itertools import product
from pathlib import Path

import pytest
from sqlalchemy import text as sql
from support.changing_manual import LISTED, Manual
from support.manuals import Vendor, chapters, how_to, page, resolve, saved
from support.web import Answer, redirect, text

from arpent.db.workspace import open_workspace
from arpent.harvests.actions.search import saved_page, search_docs
from arpent.harvests.output.page_paths import PagePaths

pytestmark = pytest.mark.usefixtures("quick_retries", "few_probes")

NOTICE = page("Maintenance", "<p>We will be back soon.</p>")


@pytest.fixture
def manual(site, arpent, tmp_path):
    manual = Manual(site, arpent, tmp_path / "out")
    site.gate = None
    site["/robots.txt"] = text(f"Sitemap: {site.url}/sitemap.xml")
    return manual


@pytest.mark.parametrize(
    ("answer", "is_listed", "reason"),
    [
        (NOTICE, True, "pages_same_text"),
        (NOTICE, False, "pages_same_text"),
        ("<html><body></body></html>", False, "pages_empty"),
        (redirect("/status", 302), True, "pages_redirected"),
    ],
    ids=["listed", "linked", "empty", "redirected"],
)
def test_an_outage_during_a_first_harvest_is_partial(manual, answer, is_listed, reason):
    manual.site.update(dict.fromkeys([*chapters("/docs/more-"), "/status"], answer), **{"/status": NOTICE})
    if not is_listed:
        del manual.site["/sitemap.xml"]
    assert manual.harvest().first["verdict_reason"] == reason


def test_a_notice_that_answers_for_most_listed_pages_and_any_other_address_is_no_proof(manual):
    for path in manual.menu[4:]:
        del manual.site[path]
    manual.site.fallback = NOTICE
    assert manual.harvest().first["verdict_reason"] == "pages_same_text"


def test_a_token_in_a_link_is_in_no_file_name():
    assert PagePaths().path_for("https://a.test/i.php?page=a&token=sesame") == "a.test/i-page-a.md"


def test_a_named_sitemap_that_is_down_is_partial_until_its_pages_are_known(manual):
    manual.site["/sitemap.xml"] = Answer(status=500)
    assert manual.harvest().first["verdict_reason"] == "manifest_broken"
    manual.list(LISTED)
    assert manual.refresh() == {"added": [LISTED]}
    manual.site["/sitemap.xml"] = Answer(status=500)
    assert manual.refresh() == {} and manual.last["verdict"] == "ok"
    assert "sitemap.xml cannot be read" in manual.last["warnings"][0]


def test_gitbooks_signal_removes_a_page(manual):
    answer = Answer("# Page Not Found\n", type="text/markdown", headers={"X-Robots-Tag": "noindex"})
    manual.harvest().site[LISTED] = answer
    assert manual.refresh() == {"removed": [LISTED]}


def test_a_page_in_the_editions_own_folder_is_kept_whatever_its_language(proxied, arpent, tmp_path):
    vendor = Vendor(proxied, "acme")
    site = vendor.docs("/en/")
    vendor.manual(site, "/en/")
    vendor.write(site, ["/en/keys", "/en/setup"], lang="pt-br")
    assert set(saved(resolve(arpent, tmp_path / "out", vendor.domain)[0])) == vendor.pages


def test_a_flood_of_links_costs_a_second_manual_no_page(proxied, arpent, tmp_path):
    vendor = Vendor(proxied, "acme")
    first, second = vendor.host("docs"), vendor.host("help")
    vendor.home({"Docs": f"{first.url}/", "Help center": f"{second.url}/"})
    for site in (first, second):
        vendor.manual(site)
        flood = [f"/{''.join(letters)}" for letters in product("abcdefg", repeat=4)]
        site.update({path: page(path, how_to(site.url + path)) for path in flood})
        site["/keys"] = page("Keys", how_to(site.url + "/keys"), flood)
    [result] = resolve(arpent, tmp_path / "out", vendor.domain, "--max-pages", 30)
    assert (result["verdict_reason"], result["pages"]) == ("page_cap", 30) and vendor.pages <= set(saved(result))


def test_control_characters_that_were_stored_reach_no_reader(manual, arpent, tmp_path):
    url = f"{manual.harvest().url}keys"
    with open_workspace() as workspace:
        with workspace.database.write() as connection:
            stored = {"text": "# Keys\r\n\r\nOne.\r\n\r\n## Zebra \x1b[2J\r\n\r\nA zebra \x1b[1m grazes.", "url": url}
            connection.execute(sql("UPDATE documents SET markdown = :text WHERE url = :url"), stored)
        [hit] = search_docs(workspace, "zebra").items
        shown = hit.heading + hit.snippet + saved_page(workspace, url)[1].markdown
    arpent("docs", "export", "--out", tmp_path / "copy")
    [file] = (tmp_path / "copy").rglob("keys.md")
    assert "grazes" in hit.snippet and not {"\x1b", "\r"} & set(shown + file.read_bytes().decode())


def test_a_removed_product_can_come_back_beside_its_users_notes(manual, arpent):
    notes = manual.harvest().folder / "NOTES.md"
    notes.write_text("mine")
    arpent("docs", "remove", manual.first["key"], "--yes")
    assert Path(manual.harvest().first["folder"]) == notes.parent and notes.read_text() == "mine"
    notes.unlink()
    arpent("docs", "remove", manual.first["key"], "--yes")
    assert not notes.parent.exists()
