"""Versions and languages side by side, and the chunks that a refresh changes."""

import json
from pathlib import Path

import pytest
from support.audits import assert_refused
from support.web import Answer, redirect

TOPICS = ("install", "upgrade", "backup", "restore", "tuning")


def publish(site, folder, word, *, lang="en", menu="", title=""):
    links = "".join(f'<a href="{folder}{topic}">{topic}</a> ' for topic in TOPICS)
    for topic in ("", *TOPICS):
        text = "<p>" + f"The {word} way to {topic or 'begin'} is told here at some length. " * 8 + "</p>"
        site[folder + topic] = (
            f'<html lang="{lang}"><title>{title or topic}</title><nav>{links}{menu}</nav>'
            f"<main><h1>{topic or 'Home'}</h1>{text}<h2>Command</h2><pre>{word} --{topic}</pre></main>"
        )


@pytest.fixture
def resolve(arpent, site, tmp_path):
    def run(*flags, path="/docs/"):
        options = "--no-agent", "--max-escalation", 0, "--json", "--out", tmp_path / "out"
        return arpent("docs", "resolve", site.url + path, *options, *flags).json_lines[0]

    return run


def words_in(result):
    pages = [path.read_text() for path in Path(result["folder"]).rglob("*.md")]
    return {word for word in ("elder", "newer", "french") for page in pages if word in page}, len(pages)


def test_editions_stand_side_by_side(arpent, site, resolve, tmp_path):
    menu = '<a href="/docs/en/1.0/">1.0</a> <a href="/docs/en/2.0/">2.0</a> <a href="/docs/fr/2.0/">Français</a>'
    site["/docs/"] = redirect("/docs/en/2.0/", 302)
    for folder, word in (("en/1.0", "elder"), ("en/2.0", "newer"), ("fr/2.0", "french")):
        publish(site, f"/docs/{folder}/", word, lang=folder[:2], menu=menu)
    new, old, french = results = resolve(), resolve("--version", "1"), resolve("--lang", "fr")
    assert [(each["lang"], each["version"], words_in(each)) for each in results] == [
        ("en", "2.0", ({"newer"}, 6)),
        ("en", "1.0", ({"elder"}, 6)),
        ("fr", "2.0", ({"french"}, 6)),
    ]
    assert 'lang: "en"\nversion: "1.0"\n---' in next(Path(old["folder"]).rglob("*.md")).read_text()

    def found(*flags):
        hits = arpent("docs", "search", "backup", "--json", "--limit", 50, *flags).json
        return {(hit["lang"], hit["version"]) for hit in hits}

    assert len(found("--product", new["key"])) == 3
    assert found("--lang", "fr") == found("--product", french["key"]) == {("fr", "2.0")}
    assert found("--product", new["key"], "--lang", "en", "--version", "v2") == {("en", "2.0")}
    assert_refused(arpent("docs", "search", "backup", "--version", "3"), "en 2.0, en 1.0, fr 2.0")

    missing = resolve("--version", "3.0")
    assert (missing["verdict_reason"], missing["pages"]) == ("no_such_version", 0)
    assert missing["requests"] < 25 and "names: 2.0, 1.0." in missing["message"]
    for _ in range(2):
        german = resolve("--lang", "de")
        assert (german["verdict"], german["lang"], words_in(german)) == ("ok", "en", words_in(new))
        assert german["warnings"] == ["The site has no “de” edition, so this one is in “en”."]
    arpent("docs", "remove", german["key"], "--yes")

    [again] = arpent("docs", "refresh", new["key"], "--version", "1.0", "--json").json_lines
    assert (again["key"], again["version"], again["changed"], words_in(again)) == (
        old["key"],
        "1.0",
        [],
        ({"elder"}, 6),
    )
    assert_refused(arpent("docs", "remove", site.url + "/docs/", "--yes"), "several")
    arpent("docs", "remove", site.url + "/docs/", "--lang", "fr", "--yes")
    assert found() == {("en", "2.0"), ("en", "1.0")} and words_in(new)[1] == words_in(old)[1] == 6


def test_a_version_is_found_beside_a_current_one_that_has_no_number(site, resolve):
    publish(site, "/docs/", "newer", title="Acme 2.1 documentation")
    publish(site, "/docs/v1/", "elder")
    old, new = resolve("--version", "1"), resolve("--version", "2.1")
    assert [(each["version"], words_in(each)) for each in (old, new)] == [
        ("1", ({"elder"}, 6)),
        ("2.1", ({"newer"}, 6)),
    ]


@pytest.mark.parametrize("answer", [redirect("/docs/2.0/"), Answer("", status=500)])
def test_a_version_that_does_not_answer_is_not_replaced_by_another(site, resolve, answer):
    publish(site, "/docs/2.0/", "newer", menu='<a href="/docs/1.0/">1.0</a>')
    site["/docs/1.0/"] = answer
    result = resolve("--version", "1.0", path="/docs/2.0/")
    assert result["verdict_reason"] in ("edition_unread", "server_error") and result["pages"] == 0


def test_a_refresh_lists_the_chunks_that_turn_one_export_into_the_next(arpent, site, resolve, tmp_path):
    def chunks(*command):
        arpent("docs", *command, "--chunks", file := tmp_path / "chunks.jsonl", "--max-tokens", 60)
        return {row["id"]: row for row in map(json.loads, file.read_text().splitlines())}

    publish(site, "/docs/", "newer")
    resolve()
    before = chunks("export")
    assert list(next(iter(before.values()))) == [
        "id",
        "product",
        "url",
        "headings",
        "text",
        "tokens",
        "hash",
        "lang",
        "version",
    ]
    assert chunks("export", "--changes").keys() == before.keys()
    site["/docs/backup"] = site["/docs/backup"].replace("--backup", "--save")
    site["/docs/tuning"] = site["/docs/tuning"].replace("<h2>Command", "<h2>Usage")
    del site["/docs/restore"]
    changes, after = chunks("refresh"), chunks("export")
    assert {id: row["change"] for id, row in changes.items()} == {
        id: "added" if id not in before else "changed" if id in after else "removed"
        for id in before | after
        if before.get(id) != after.get(id)
    }
    assert sorted(row["change"] for row in changes.values())[:3] == ["added", "changed", "removed"]
    assert chunks("export", "--changes") == changes and chunks("refresh") == {}
    assert_refused(arpent("docs", "export", "--chunks", tmp_path / "chunks.jsonl", "--max-tokens", 0), "--max-tokens")


def test_a_version_is_taken_in_the_language_that_is_asked_for(site, resolve):
    menu = '<a href="/docs/en/1.0">1.0</a> <a href="/docs/fr/2.0/">Français</a>'
    for folder, word in (("en/1.0", "elder"), ("en/2.0", "newer"), ("fr/2.0", "newer"), ("fr/1.0", "french")):
        publish(site, f"/docs/{folder}/", word, lang=folder[:2], menu=menu)
    site["/docs/en/1.0"], site["/docs/en/1.0/"] = site["/docs/en/1.0/"], redirect("/docs/en/1.0")
    results = (resolve("--version", "1.0", *flags, path="/docs/en/2.0/") for flags in (["--lang", "fr"], []))
    assert [words_in(each) for each in results] == [({"french"}, 6), ({"elder"}, 6)]


@pytest.mark.parametrize("status", [301, 500])
@pytest.mark.parametrize(("flags", "folder"), [(("--lang", "fr"), "fr/2.0"), (("--version", "1.0"), "en/1.0")])
def test_an_edition_that_goes_away_never_takes_anothers_pages(arpent, site, resolve, flags, folder, status):
    menu = f'<a href="/docs/{folder}/">Other</a>'
    publish(site, "/docs/en/2.0/", "newer", menu=menu)
    publish(site, f"/docs/{folder}/", "elder", lang=folder[:2])
    assert words_in(first := resolve(*flags, path="/docs/en/2.0/")) == ({"elder"}, 6)
    for topic in ("", *TOPICS):
        moved = redirect(f"/docs/en/2.0/{topic}")
        site[f"/docs/{folder}/{topic}"] = moved if status == 301 else Answer("", status=500)
    [again] = arpent("docs", "refresh", "--json").json_lines
    assert (words_in(again), again["lang"], again["version"]) == (({"elder"}, 6), first["lang"], first["version"])
    assert again["verdict"] != "ok"


def test_a_version_that_only_a_script_would_offer_is_found(site, resolve):
    site["/docs/"] = redirect("/docs/2.0/", 302)
    site["/docs/versions.json"] = Answer('[{"version": "2.0"}, {"version": "1.4.2"}]', type="application/json")
    publish(site, "/docs/2.0/", "newer")
    publish(site, "/docs/1.4.2/", "elder")
    result = resolve("--version", "1.4")
    assert (result["version"], words_in(result)) == ("1.4.2", ({"elder"}, 6))
