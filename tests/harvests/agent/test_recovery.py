import json

import pytest
from support.models import call, hidden_vendor, manual, page, storefront, vendor_with_manifest
from support.web import Answer, text

QUILLON = '<meta name="generator" content="Quillon 4.2">'
SHAPE = {"urls_at": "shelves[].leaves[].ref", "template": "topic-{}"}


def outcome(result):
    return result["verdict"], result["pages"], result["agent_used"], result["learned"]


def test_a_recovery_is_reported_and_the_next_run_needs_no_model(web, model, resolve, lessons, agent_log, arpent):
    root = hidden_vendor(web, "acme", "heron.test")
    model.will(call("open_page", "https://acme.test/workshop"), call("propose_root", root), "DONE")
    first = resolve("acme.test")
    assert (outcome(first), first["doc_roots"]) == (("agent_recovered", 8, True, False), [root])
    assert f"The blue book: {root}" in model.heard()
    assert "Accepted: 8 pages" in model.heard()
    assert first["tokens"] == model.billed == agent_log()[0]["tokens"]
    assert f"1 of 1 product (100%), for {model.billed:,} tokens" in arpent("docs", "status", "--format", "table").out
    assert {key: each["source"] for key, each in lessons().items()} == {"vendor:acme": "agent"}
    second = resolve("acme.test")
    assert (outcome(second), second["tokens"], len(model.requests)) == (("ok", 8, False, True), 0, 3)


def test_a_manifest_of_an_unknown_shape_serves_a_second_vendor(web, model, resolve, lessons):
    root = vendor_with_manifest(web, "acme", "heron.test", "/m/")
    manifest = f"{root}_data/tree.json"
    proposal = call("propose_manifest", manifest, root=root, urls_at=SHAPE["urls_at"], template=root + "topic-{}")
    model.will(call("open_page", root), call("open_page", manifest), proposal, "DONE")
    assert outcome(resolve("acme.test")) == ("agent_recovered", 9, True, False)
    assert f"(data file): {manifest}" in model.heard()
    assert "shelves.*.leaves.*.ref (8" in model.heard()
    platform = lessons()["platform:quillon"]
    assert (platform["source"], platform["pattern"]["path"]) == ("agent", "_data/tree.json")
    assert "heron" not in json.dumps(platform)
    vendor_with_manifest(web, "borealis", "plover.test", "/shelf/b/")
    vendor_with_manifest(web, "cobalt", "docs.cobalt.test", "/")
    assert [outcome(each) for each in resolve("borealis.test", "cobalt.test")] == [("ok", 9, False, True)] * 2
    assert (len(model.requests), lessons()["platform:quillon"]["hits"]) == (4, 2)
    vendor_with_manifest(web, "dune", "tern.test", "/")
    del web.host("tern.test")["/_data/tree.json"]
    assert resolve("dune.test", "--no-agent")["pages"] == 0
    assert lessons()["platform:quillon"]["fail_count"] == 1


def test_a_fingerprint_alone_serves_a_second_vendor_but_not_its_partner(web, model, resolve):
    model.will(call("propose_root", hidden_vendor(web, "acme", "heron.test", head=QUILLON)), "DONE")
    resolve("acme.test")
    hidden_vendor(web, "borealis", "plover.test", "/b/", head=QUILLON)
    storefront(web, "cobalt", {"A partner's book": "https://heron.test/m/"})
    assert outcome(resolve("borealis.test", "--no-agent")) == ("ok", 8, False, True)
    assert outcome(resolve("cobalt.test", "--no-agent")) == ("truly_empty", 0, False, False)


def test_a_vendor_keeps_its_manifest_with_no_fingerprint(web, model, resolve, lessons):
    root = vendor_with_manifest(web, "acme", "docs.acme.test", "/", head="")
    model.will(call("propose_manifest", f"{root}_data/tree.json", **SHAPE), "DONE")
    assert outcome(resolve("acme.test")) == ("agent_recovered", 9, True, False)
    assert list(lessons()) == ["vendor:acme"]
    assert outcome(resolve("acme.test")) == ("ok", 9, False, True)


def test_a_recovery_that_the_page_cap_cuts_is_a_lesson_too(web, model, resolve):
    model.will(call("propose_root", hidden_vendor(web, "acme", "heron.test")))
    assert outcome(resolve("acme.test", "--max-pages", 6)) == ("partial", 6, True, False)
    assert outcome(resolve("acme.test")) == ("ok", 8, False, True)


def test_a_missing_section_is_added_to_a_partial_harvest(web, model, resolve):
    storefront(web, "acme", {"Further": "https://docs.acme.test/deep/"})
    manual(site := web.host("docs.acme.test"), "acme", "/", 3)
    manual(site, "acme", "/deep/", 4)
    model.will(call("propose_root", f"{site.url}/deep/"), "DONE")
    assert outcome(resolve("acme.test")) == ("agent_recovered", 7, True, False)
    assert "missing section" in model.heard()
    assert outcome(resolve("acme.test")) == ("ok", 7, False, True)


def test_a_stale_lesson_goes_back_to_the_agent(web, model, resolve, lessons, arpent, tmp_path):
    root = hidden_vendor(web, "acme", "heron.test")
    stale = {"key": "vendor:acme", "doc_root": ["https://gone.test/"], "fail_count": 3, "source": "agent"}
    (tmp_path / "map.json").write_text(json.dumps([stale]))
    arpent("docs", "learned", "import", tmp_path / "map.json")
    assert lessons()["vendor:acme"]["fail_count"] == 3
    model.will(f"The documentation is at {root}.", "DONE")
    assert outcome(resolve("acme.test")) == ("agent_recovered", 8, True, False)
    assert (lessons()["vendor:acme"]["doc_root"], lessons()["vendor:acme"]["fail_count"]) == ([root], 0)


def test_a_proposed_domain_counts_once_its_home_page_names_the_vendor(web, model, resolve, monkeypatch):
    (wikidata := web.host("wikidata.test")).fallback = text(
        '{"search": [], "query": {"search": []}}', "application/json"
    )
    monkeypatch.setenv("ARPENT_WIKIDATA_URL", f"{wikidata.url}/w/api.php")
    storefront(web, "other")
    storefront(web, "zq")["/"] = page("Borealis", "<p>Borealis is software for teams that ship.</p>" * 20)
    manual(web.host("docs.zq.test"), "borealis", "/")
    model.will(call("propose_root", "other.test"), call("propose_root", "zq.test"), "DONE")
    assert outcome(resolve("Borealis")) == ("agent_recovered", 8, True, False)
    assert "https://other.test/ is not the home page" in model.heard()
    assert outcome(resolve("Borealis")) == ("ok", 8, False, True)


def test_a_domain_that_it_proposes_while_wikidata_is_away_is_a_guess(web, model, resolve, lessons):
    storefront(web, "zq")["/"] = page("Borealis", "<p>Borealis is software for teams that ship.</p>" * 20)
    manual(web.host("docs.zq.test"), "borealis", "/")
    model.will(call("propose_root", "zq.test"), "DONE")
    result = resolve("Borealis")
    assert (result["verdict"], lessons()) == ("agent_recovered", {})
    assert "ARPENT_CONTACT" in result["warnings"][0]


def test_it_is_not_asked_after_success_a_closed_door_or_the_page_cap(web, model, resolve):
    for name in ("open", "robots", "login"):
        storefront(web, name)["/"] += f'<a href="https://docs.{name}.test/">Docs</a>'
        manual(web.host(f"docs.{name}.test"), name, "/")
    web.host("docs.robots.test")["/robots.txt"] = text("User-agent: *\nDisallow: /")
    web.host("docs.login.test")["/"] = Answer(status=401)
    assert resolve("open.test", "--max-pages", 6)["verdict_reason"] == "page_cap"
    verdicts = {each["verdict"] for each in resolve("open.test", "robots.test", "login.test")}
    assert (verdicts, model.requests) == ({"ok", "robots_disallowed", "login_required"}, [])


@pytest.mark.parametrize(("flags", "said"), [(["--no-agent"], "--no-agent"), ([], "ARPENT_MODEL is not set")])
def test_the_message_says_that_it_was_skipped(web, model, resolve, monkeypatch, flags, said):
    storefront(web, "acme")
    if not flags:
        monkeypatch.delenv("ARPENT_MODEL")
    result = resolve("acme.test", *flags)
    assert (outcome(result), model.requests) == (("truly_empty", 0, False, False), [])
    assert said in result["message"]
