"""What a run leaves for the next: lessons, the log, and the product's folder."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from support.manuals import CHALLENGE, Vendor, chapters, generator, how_to, page, resolve, saved

pytestmark = pytest.mark.usefixtures("quick_retries")


@pytest.fixture
def acme(proxied):
    vendor = Vendor(proxied, "acme")
    vendor.listed(vendor.docs(), head=generator("Quillpress 2.1"))
    return vendor


@pytest.fixture
def run(arpent, acme, tmp_path, few_probes):
    return lambda *flags: resolve(arpent, tmp_path / "out", acme.target, *flags)[0]


def lessons(arpent):
    return {each["key"]: each for each in arpent("docs", "learned", "export").json}


def test_a_second_run_starts_from_the_lesson(either_database, arpent, acme, run):
    first = run()
    home = acme.web.host(acme.domain)
    home.requests.clear()
    second = run()
    assert (first["learned"], second["learned"], set(saved(second))) == (False, True, acme.pages)
    assert home.paths == ["/robots.txt", "/"]
    learned = lessons(arpent)
    assert (learned["vendor:acme"]["doc_root"], learned["vendor:acme"]["hits"]) == (["https://docs.acme.test/"], 1)
    assert learned["platform:quillpress"]["pattern"]["path"] == "sitemap.xml"
    assert "acme" not in json.dumps(learned["platform:quillpress"])
    stages = [line["stage"] for line in arpent("docs", "log", "--product", "acme.test").json_lines]
    assert stages == ["domain", "prober", "manifest", "crawl", "learned", "manifest", "crawl"]
    assert [each["pages"] for each in arpent("docs", "status", "--format", "json").json] == [7]
    assert arpent("docs", "learned", "forget", "acme.test").code == 0
    assert set(lessons(arpent)) == {"platform:quillpress"}


def test_a_site_that_moves_is_learned_again(arpent, acme, run):
    run()
    del acme.web.hosts["docs.acme.test"]
    acme.manual(acme.host("help"))
    result = run()
    assert (result["verdict"], result["learned"]) == ("ok", False)
    assert lessons(arpent)["vendor:acme"]["doc_root"] == ["https://help.acme.test/"]


def test_a_miss_is_counted_and_a_hit_clears_it(arpent, acme, run):
    run()
    del acme.web.hosts["docs.acme.test"]
    assert (run()["verdict"], lessons(arpent)["vendor:acme"]["fail_count"]) == ("unreachable", 1)
    acme.listed(acme.host("docs"))
    assert (run()["learned"], lessons(arpent)["vendor:acme"]["fail_count"]) == (True, 0)


@pytest.mark.parametrize(("misses", "days", "is_used"), [(2, 89, True), (3, 0, False), (0, 91, False)])
def test_an_imported_lesson_is_used_until_it_is_stale(arpent, run, tmp_path, misses, days, is_used):
    verified = (datetime.now(UTC) - timedelta(days=days)).isoformat()
    lesson = {
        "key": "vendor:acme",
        "doc_root": "https://docs.acme.test/",
        "fail_count": misses,
        "last_verified": verified,
    }
    (tmp_path / "map.json").write_text(json.dumps([lesson]))
    assert arpent("docs", "learned", "import", tmp_path / "map.json").code == 0
    assert (run()["learned"], lessons(arpent)["vendor:acme"]["stale"]) == (is_used, False)


def test_a_bug_after_the_last_page_is_reported_as_ours_and_loses_none(acme, run, monkeypatch):
    async def crawl_and_fail(frontier, job, width, done):
        while place := frontier.next():
            job.take(place, await job.visit(place))
        raise KeyError("ours")

    run()
    monkeypatch.delenv("ARPENT_DEBUG")
    monkeypatch.setattr("arpent.harvests.crawl.root_crawl.crawl", crawl_and_fail)
    result = run()
    assert (result["verdict"], result["verdict_reason"]) == ("inconclusive", "internal_error")
    assert set(saved(result)) == acme.pages


def test_an_earlier_harvest_outlives_a_failed_run_and_a_smaller_one(either_database, acme, run):
    folder, site = Path(run()["folder"]), acme.host("docs")

    def files():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != "status.json"}

    before = files()
    assert (run("--max-pages", 3)["verdict_reason"], files()) == ("page_cap", before)
    site.gate = CHALLENGE
    assert (run("--max-escalation", 0)["verdict"], files()) == ("waf_403", before)
    status = json.loads((folder / "status.json").read_text())
    assert (status["status"], status["pages_kept"]) == ("needs_recrawl", 7)
    site.gate = None
    del site["/keys"]
    assert set(saved(run())) == acme.pages - {site.url + "/keys"}
    assert len(list(folder.rglob("*.md"))) == 6


def test_list_only_reads_no_listed_page(acme, run):
    result = run("--list-only")
    folder = Path(result["folder"])
    assert {json.loads(line)["url"] for line in (folder / "pages.jsonl").read_text().splitlines()} == acme.pages
    assert not list(folder.rglob("*.md"))
    assert set(acme.host("docs").paths).isdisjoint(chapters())


def test_addresses_and_titles_stay_text(acme, run, tmp_path):
    site, title = acme.host("docs"), 'a: "b"\n---\nurl: elsewhere'
    acme.write(site, ["/", "/..%2F..%2Fout", "/NUL", "/Same", "/same", "/same.md/inner", "/" + "n" * 400])
    site["/NUL"] = page(title, how_to("device"))
    pages = saved(run())
    assert set(pages) == acme.pages
    assert len(list((tmp_path / "out" / "acme.test").rglob("*.md"))) == len(list(tmp_path.rglob("*.md"))) == len(pages)
    assert json.loads(pages[site.url + "/NUL"].splitlines()[2].removeprefix("title: ")) == " ".join(title.split())


def test_a_list_gives_names_their_domains(arpent, acme, tmp_path):
    (tmp_path / "vendors.csv").write_text("Name;Domain\nAcme, Inc.;acme.test\nACME;acme.test\n")
    [result] = resolve(arpent, tmp_path / "out", "--from", tmp_path / "vendors.csv")
    assert (result["product"], Path(result["folder"]).name, result["pages"]) == ("Acme, Inc.", "acme", 7)


@pytest.mark.parametrize("obstacle", ["out", "out/acme.test/notes.txt"])
def test_a_folder_that_is_not_ours_is_refused_before_any_request(arpent, acme, tmp_path, obstacle):
    (tmp_path / obstacle).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / obstacle).write_text("mine")
    result = arpent("docs", "resolve", acme.target, "--out", tmp_path / "out")
    assert result.code > 1
    assert "--out" in result.err
    assert ((tmp_path / obstacle).read_text(), acme.web.host(acme.domain).paths) == ("mine", [])
