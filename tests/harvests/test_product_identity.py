"""A product is a place in a language, whatever it is called."""

import json
import threading
from pathlib import Path

import pytest
from support.manuals import Vendor, as_json, resolve, saved
from support.web import Answer

from arpent.harvests.actions import resolve as docs
from arpent.harvests.options import ResolveOptions
from arpent.harvests.vendor.targets import places_of_home
from arpent.jobs.actions.jobs import queue_resolve

pytestmark = pytest.mark.usefixtures("quick_retries", "few_probes")


@pytest.fixture
def run(arpent, tmp_path):
    return lambda *words: resolve(arpent, tmp_path / "out", *words)


@pytest.fixture
def listed(run, tmp_path):
    def resolve_list(*rows):
        (tmp_path / "list.csv").write_text("\n".join(("name,domain", *rows)))
        return run("--from", tmp_path / "list.csv")

    return resolve_list


@pytest.fixture
def wikidata(proxied, monkeypatch):
    monkeypatch.setenv("ARPENT_WIKIDATA_URL", "https://wikidata.test/w/api.php")
    return proxied.host("wikidata.test")


def name_site(wikidata, label, website):
    claim = {"rank": "normal", "mainsnak": {"datavalue": {"value": website}}}
    item = {"labels": {"en": {"value": label}}, "descriptions": {"en": {"value": "software company"}}}
    answer = as_json({"search": [{"id": "Q1"}], "entities": {"Q1": item | {"claims": {"P856": [claim]}}}})
    wikidata.fallback = lambda seen: answer


def vendor_at(web, domain):
    vendor = Vendor(web, "unnamed")
    vendor.domain = domain
    vendor.manual(vendor.docs())
    return vendor


def keys(arpent):
    return [row["key"] for row in arpent("docs", "status", "--json").json]


def lesson_roots(arpent):
    return {each["key"]: each["doc_root"] for each in arpent("docs", "learned", "export").json}


@pytest.mark.parametrize("together", [False, True])
def test_namesakes_have_their_own_folders_and_lessons(arpent, proxied, listed, together):
    one, two = vendor_at(proxied, "a.test"), vendor_at(proxied, "b.test")
    rows = "Mercury Inc.,a.test", "Mercury Ltd,b.test"
    listed(*rows) if together else [listed(row) for row in rows]
    results = {each["key"]: each for each in listed(*reversed(rows))}
    assert {key: set(saved(each)) for key, each in results.items()} == {
        "mercury": one.pages,
        "mercury-b.test": two.pages,
    }
    assert lesson_roots(arpent) == {
        "vendor:mercury": ["https://docs.a.test/"],
        "vendor:b.test": ["https://docs.b.test/"],
    }
    for command in (["refresh"], ["export"], ["log", "--product"], ["search", "queue", "--product"]):
        refused = arpent("docs", *command, "Mercury")
        assert refused.code == 2 and "mercury/ (a.test), mercury-b.test/ (b.test)" in refused.err
    assert arpent("docs", "remove", "mercury", "--yes").code == 2
    assert (arpent("docs", "remove", "mercury/", "--yes").code, keys(arpent)) == (0, ["mercury-b.test"])


def test_namesakes_can_wait_in_the_queue_together(workspace):
    for row in (("Mercury Inc.", "a.test"), ("Mercury Ltd", "b.test")):
        queued = queue_resolve(workspace, [row], ResolveOptions(None), allow_private=False)
        assert [job.subject for job in queued.jobs] == [row[0]]


@pytest.mark.parametrize(
    "commands", [[["Acme Inc."], ["acme.test"]], [["www.acme.test"], ["Acme Inc."]], [["Acme Inc.", "acme.test"]]]
)
def test_a_name_and_its_domain_are_one_product(either_database, arpent, proxied, wikidata, run, tmp_path, commands):
    acme = vendor_at(proxied, "acme.test")
    name_site(wikidata, "Acme", "https://acme.test/en/")
    acme.pitch(proxied.host("acme.test"), "/en/", {"Docs": "https://docs.acme.test/"})
    for words in commands:
        [result] = run(*words)
    assert (set(saved(result)), result["place"]) == (acme.pages, "acme.test")
    assert keys(arpent) == [path.name for path in (tmp_path / "out").iterdir()] == [result["key"]]
    wikidata.requests.clear()
    assert (run("ACME")[0]["key"], wikidata.paths) == (result["key"], [])


def test_a_name_does_not_take_the_lesson_of_a_domain_that_spells_it(arpent, proxied, wikidata, run):
    vendor_at(proxied, "acme.test")
    real = vendor_at(proxied, "acme-hq.test")
    name_site(wikidata, "Acme", "https://acme-hq.test/")
    run("acme.test")
    assert set(saved(run("Acme")[0])) == real.pages
    assert keys(arpent) == ["acme", "acme.test"]


def test_two_manuals_on_one_host_are_two_products(proxied, listed):
    vendor = Vendor(proxied, "pages")
    wanted = [set(vendor.manual(vendor.host("team"), folder)) for folder in ("/one/", "/two/")]
    results = [listed(f"Tools,team.pages.test/{name}/")[0] for name in ("one", "two")]
    assert [set(saved(result)) for result in results] == wanted


def test_another_language_has_another_folder(arpent, proxied, run):
    vendor = Vendor(proxied, "acme")
    site = vendor.docs("/en/")
    english, french = (set(vendor.manual(site, f"/{lang}/", lang=lang)) for lang in ("en", "fr"))
    first, second, third = (run("acme.test", *flags)[0] for flags in ([], ["--lang", "fr"], ["--lang", "EN"]))
    assert [each["key"] for each in (first, second, third)] == ["acme.test", "acme.test-fr", "acme.test"]
    assert (set(saved(third)), set(saved(second))) == (english, french)
    [again] = arpent("docs", "refresh", "acme.test-fr", "--no-agent", "--json").json_lines
    assert (set(saved(again)), again["lang"]) == (french, "fr")


def test_a_namesake_from_another_database_keeps_its_folder(proxied, listed, tmp_path, monkeypatch):
    one, two = vendor_at(proxied, "a.test"), vendor_at(proxied, "b.test")
    [first] = listed("Mercury,a.test")
    monkeypatch.setenv("ARPENT_HOME", str(tmp_path / "other"))
    [second] = listed("Mercury,b.test")
    assert (set(saved(first)), set(saved(second))) == (one.pages, two.pages)


def test_a_name_that_led_nowhere_takes_the_domain_that_it_is_given(arpent, proxied, run, listed):
    vendor_at(proxied, "a.test")
    [failed] = run("Mercury")
    assert failed["verdict_reason"] == "wikidata_unavailable" and "ARPENT_CONTACT" in failed["message"]
    assert (listed("Mercury,a.test")[0]["verdict"], keys(arpent)) == ("ok", ["mercury"])


@pytest.mark.parametrize("is_slow", [False, True])
def test_a_guess_says_so_and_leaves_no_lesson(arpent, proxied, wikidata, run, monkeypatch, is_slow):
    guessed, real = vendor_at(proxied, "acme.io"), vendor_at(proxied, "acme-hq.test")
    over = threading.Event()
    wikidata.fallback = lambda seen: (is_slow and over.wait(30), Answer("", 403))[1]
    with monkeypatch.context() as patch:
        patch.setattr("arpent.harvests.vendor.home._WIKIDATA_SHARE", 0.0005 if is_slow else 1)
        [result] = run("Acme")
    over.set()
    assert (result["verdict"], lesson_roots(arpent)) == ("ok", {})
    assert "acme.io is a guess" in result["warnings"][0] and "ARPENT_CONTACT" in result["warnings"][0]
    assert json.loads((Path(result["folder"]) / "status.json").read_text())["warnings"] == result["warnings"]

    name_site(wikidata, "Acme", "https://acme-hq.test/")
    [refreshed] = arpent("docs", "refresh", "--no-agent", "--json").json_lines
    assert "now gives acme-hq.test" in refreshed["warnings"][0] and lesson_roots(arpent) == {}
    [corrected] = run("Acme")
    assert (set(saved(corrected)), set(saved(result)), corrected["warnings"]) == (real.pages, guessed.pages, [])


def test_a_guess_that_leads_to_a_stored_product_is_still_a_guess(arpent, proxied, run):
    vendor_at(proxied, "acme.test")
    run("acme.test")
    for _ in range(2):
        [result] = run("Acme")
        assert (result["key"], keys(arpent)) == ("acme.test", ["acme.test"])
        assert "is a guess" in result["warnings"][0]


def test_an_api_that_refuses_is_not_asked_again_as_a_browser(proxied, wikidata, run):
    wikidata.fallback = lambda seen: Answer("", 429, headers={"Retry-After": "0"})
    run("Nowhere")
    assert len(wikidata.requests) > 2
    for seen in wikidata.requests:
        assert seen.headers["User-Agent"].startswith("arpent/") and "Sec-Fetch-Mode" not in seen.headers


@pytest.mark.parametrize(
    ("name", "listed", "final", "places"),
    [
        ("Acme", "https://about.acme.com/company", None, ["acme.com", "about.acme.com/company"]),
        ("Tool", "https://acme.com/tool/", None, ["acme.com/tool"]),
        ("Acme", "https://acme.io/", "https://www.acme.com/en/", ["acme.com", "acme.io"]),
        ("Acme", "https://acme.io/", "https://buyer.com/acme", ["acme.io"]),
    ],
)
def test_the_places_for_which_a_home_page_stands(name, listed, final, places):
    assert places_of_home(name, listed, final or listed) == places


def test_a_secret_is_no_name():
    [target] = docs.checked_targets([("acme.test?token=sesame", None)], ResolveOptions())
    assert (target.name, target.product, target.key) == (None, "acme.test", "acme.test")
