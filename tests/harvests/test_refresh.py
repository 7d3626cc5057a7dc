import json

import pytest
from sqlalchemy import text
from support.audits import assert_refused
from support.changing_manual import BEHIND_HUB, HUB, LISTED, Manual
from support.jobs import ended, fire_overdue, miss_ticks
from support.manuals import CHALLENGE, Vendor, chapters, how_to, page, resolve, saved
from support.web import Answer

from arpent.db.workspace import open_workspace
from arpent.harvests.actions.refresh import last_refresh
from arpent.harvests.options import ResolveOptions
from arpent.jobs.actions.jobs import cancel_job, list_jobs, queue_resolve, run_worker
from arpent.jobs.actions.refreshes import queue_refresh


@pytest.fixture
def manual(site, arpent, tmp_path, quick_retries, monkeypatch):
    monkeypatch.setattr("arpent.db.spill_store._HELD", 10)  # so that some of it is on disk, as a large manual is
    return Manual(site, arpent, tmp_path / "out")


def test_only_what_changed_is_sent_rewritten_and_listed(manual, either_database):
    manual.harvest()
    before = manual.stamps()
    assert manual.refresh() == {} and manual.sent == [] and manual.stamps() == before
    assert (manual.last["verdict"], manual.last["pages"], manual.last["learned"]) == ("ok", 22, True)

    manual.write("/docs/keys", "<p>Keys now expire.</p>")
    manual.write("/docs/new")
    manual.write(BEHIND_HUB, links=["/docs/new"])  # reached only through pages that answer 304
    del manual.site["/docs/quotas"]
    assert manual.refresh() == {"added": ["/docs/new"], "changed": ["/docs/keys"], "removed": ["/docs/quotas"]}
    assert sorted(manual.sent) == [BEHIND_HUB, "/docs/keys", "/docs/new"]
    assert "Keys now expire." in saved(manual.last)[f"{manual.url}keys"]
    after = manual.stamps()
    touched = {name for name in before | after if before.get(name) != after.get(name)}
    assert touched == {"keys.md", "new.md", "quotas.md", "pages.jsonl", "llms.txt"}

    manual.site["/docs/setup"] = Answer(status=500)
    assert manual.refresh() == {} and f"{manual.url}setup" in saved(manual.last)
    with open_workspace() as workspace:
        assert last_refresh(workspace, 1).pages_kept == 1 and last_refresh(workspace, 2) is None


def test_a_refresh_that_cannot_see_removes_no_page(manual, monkeypatch):
    site, pages = manual.site, saved(manual.harvest().first)
    faults = [(HUB, Answer(status=503), 1), (HUB, CHALLENGE, 1), ("/sitemap.xml", Answer(status=403), 0)]
    for path, fault, kept in faults:
        healthy, site[path] = site[path], fault
        with monkeypatch.context() as patched:
            patched.setattr("arpent.harvests.fetch.access._GENTLE_SECONDS", 0)
            for _ in range(2):  # the second has only the first to go by
                assert manual.refresh() == {} and saved(manual.last) == pages
                assert manual.last["pages_kept"] == kept == sum("is kept" in each for each in manual.last["warnings"])
        site[path] = healthy

    site["/robots.txt"] = Answer("User-agent: *\nDisallow: /", type="text/plain")
    assert manual.refresh() == {} and manual.last["verdict"] == "robots_disallowed"
    assert saved(manual.last) == pages
    del site["/robots.txt"]
    gate, site.gate = site.gate, lambda request: page("Back soon", how_to("maintenance"))
    assert manual.refresh() == {} and saved(manual.last) == pages
    site.gate = gate
    assert manual.refresh() == {} and (manual.last["pages"], manual.last["pages_kept"]) == (22, 0)


def test_while_one_page_fails_only_a_404_removes_and_a_partial_refresh_still_updates(manual):
    manual.harvest()
    manual.site[HUB] = Answer(status=500)
    del manual.site["/docs/keys"]
    assert manual.refresh() == {"removed": ["/docs/keys"]}
    manual.site.update(dict.fromkeys(chapters("/docs/more-"), Answer(status=500)))
    manual.write("/docs/setup", "<p>Now quicker.</p>")
    del manual.site["/docs/quotas"]
    assert manual.refresh() == {"changed": ["/docs/setup"], "removed": ["/docs/quotas"]}
    assert manual.last["verdict"] == "partial"
    assert len(saved(manual.last)) == 20 and "Now quicker." in saved(manual.last)[f"{manual.url}setup"]


def test_a_list_that_ends_early_removes_no_page(manual):
    pages, whole = saved(manual.harvest().first), manual.site["/sitemap.xml"]
    manual.site["/sitemap.xml"] = Answer(whole.body[: whole.body.index(LISTED)], type=whole.type)
    for _ in range(2):
        assert manual.refresh() == {} and saved(manual.last) == pages


def test_a_page_that_no_list_names_any_more_is_read_until_it_is_gone(manual):
    manual.harvest().list()
    manual.write(LISTED, "<p>Still here.</p>")
    assert manual.refresh() == {"changed": [LISTED]}
    assert manual.refresh() == {} and manual.sent == []
    del manual.site[LISTED]
    assert manual.refresh() == {"removed": [LISTED]}


def test_a_root_that_is_down_keeps_its_pages_and_its_place_in_the_lesson(proxied, arpent, tmp_path):
    vendor = Vendor(proxied, "acme")
    guides, api = vendor.host("docs"), vendor.host("reference")
    vendor.home({"Docs": f"{guides.url}/", "API reference": f"{api.url}/"})
    vendor.manual(guides)
    vendor.manual(api)
    assert len(resolve(arpent, tmp_path, vendor.domain)[0]["doc_roots"]) == 2
    vendor.home({"Docs": f"{guides.url}/"})
    api.gate = lambda request: Answer(status=408)
    for _ in range(2):
        result = arpent("docs", "refresh", "--json").json
        assert result["removed"] == [] and set(saved(result)) == vendor.pages


def test_the_options_are_repeated_and_a_cut_refresh_removes_no_page(manual):
    pages = saved(manual.harvest("--max-pages", 6).first)
    manual.menu.reverse()
    manual.write("/docs/", links=manual.menu)
    manual.list()
    assert set(manual.refresh()) == {"added"} and manual.last["verdict_reason"] == "page_cap"
    assert pages.items() <= saved(manual.last).items() and manual.last["pages"] <= 12


def test_a_site_without_validators_and_a_harvest_from_before_refreshing(manual, arpent):
    manual.site.gate = None
    manual.harvest()
    with open_workspace() as workspace, workspace.database.write() as connection:
        connection.execute(text("UPDATE products SET options = NULL"))
        connection.execute(text("DELETE FROM replies"))
    manual.write("/docs/keys", "<p>Keys now expire.</p>")
    said = arpent("docs", "refresh", manual.url)
    assert said.code == 0 and f"0 added, 1 changed, 0 removed\n    changed {manual.url}keys" in said.out


def test_llms_txt_names_every_page_and_the_full_text_stays_fresh(manual, arpent):
    manual.site["/docs/keys"] = page("Keys [and] &lt;more&gt;", how_to("keys"))
    folder = manual.harvest().folder
    contents = (folder / "llms.txt").read_text()
    assert contents.startswith(f"# {manual.url}\n\n> ") and not (folder / "llms-full.txt").exists()
    assert r"- [Keys \[and\] \<more\>](" in contents
    for row in map(json.loads, (folder / "pages.jsonl").read_text().splitlines()):
        assert f"]({row['path']}): {row['url']}\n" in contents
    assert arpent("docs", "export", "--out", manual.out, "--llms-full").code == 0
    manual.write("/docs/setup", "<p>Now quicker.</p>")
    manual.refresh()
    whole = (folder / "llms-full.txt").read_text()
    assert whole.count("\nSource: ") == 22 and "Now quicker." in whole


def test_schedules_queue_refreshes_and_retries(manual, arpent, workspace, closed_port):
    assert_refused(arpent("docs", "refresh"), "No product has pages")
    manual.harvest()
    [down] = resolve(arpent, manual.out, f"http://127.0.0.1:{closed_port}/docs/")
    assert_refused(arpent("docs", "refresh", "nobody"), "No product named")
    assert_refused(arpent("schedule", "refresh", "often"), "often")

    def tick(*arguments):
        made = arpent("schedule", *arguments, "--json").json
        miss_ticks(workspace.database)
        [(_, jobs)] = fire_overdue(workspace.database)
        assert arpent("schedule", "remove", made["subject"]).code == 0
        return [(cancel_job(workspace, job.id).kind, job.subject) for job in jobs]

    assert tick("retry") == [("refresh", down["product"])]
    assert tick("refresh", "@daily") == tick("refresh", "@daily", manual.url) == [("refresh", manual.url)]
    assert arpent("docs", "refresh", "--queue", "--json").json["kind"] == "refresh"
    assert_refused(arpent("docs", "refresh", "--queue"), "already queued")
    assert len(list_jobs(workspace)) == 4


def test_a_worker_refreshes_and_keeps_to_the_rights_of_whoever_typed_the_host(manual, arpent):
    manual.harvest().write("/docs/keys", "<p>Keys now expire.</p>")
    other = manual.site.url.replace("127.0.0.1", "localhost") + "/docs/"
    with open_workspace() as workspace, run_worker(workspace, 2):
        [job] = queue_refresh(workspace, allow_private=True).jobs
        [theirs] = queue_resolve(workspace, [(other, None)], ResolveOptions(None), allow_private=False).jobs
        assert manual.paths(ended(arpent, job.id)["result"]["changed"]) == ["/docs/keys"]
        assert ended(arpent, theirs.id)["result"]["verdict_reason"] == "refused_address"
    assert arpent("docs", "refresh", other, "--json").json["verdict_reason"] == "refused_address"
