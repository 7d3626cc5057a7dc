"""What a release stored opens whole. `record.py` wrote each folder here, with that release's own code."""

import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from support.jobs import ended, files_in
from support.release import PASSWORD, ROOT, SHOP, build_sites
from support.server import Server

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/answers.json"))
CHANGES_BY_ITSELF = {"stale", "judged_with"}  # with the date, and with the rules


class Release:
    def __init__(self, folder, root):
        self._folder, self.root = folder, root
        self.answers = json.loads(self.read("answers.json"))

    def read(self, name):
        return (self._folder / name).read_text("utf-8").replace(ROOT, self.root.as_posix())

    def restore_files(self):
        for name, content in json.loads(self.read("files.json")).items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(content, encoding="utf-8")

    def restore_database(self, home):
        if url := os.environ.get("ARPENT_DATABASE_URL"):
            with psycopg.connect(url) as database:
                database.execute(self.read("postgresql.sql"))
            return
        home.mkdir()
        with closing(sqlite3.connect(home / "arpent.sqlite3")) as database:
            database.executescript(self.read("sqlite.sql"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, empty_database, home, tmp_path, monkeypatch):
    release = Release(request.param, tmp_path)
    release.restore_files()
    release.restore_database(home)
    monkeypatch.chdir(tmp_path)
    return release


def lost(then, now, where=""):
    """What a recorded answer had and today's lacks. Today's may have more fields, and more rows."""
    if isinstance(then, dict) and isinstance(now, dict):
        names = then.keys() - CHANGES_BY_ITSELF
        return [each for name in names for each in lost(then[name], now.get(name, "no field"), f"{where}.{name}")]
    if isinstance(then, list) and isinstance(now, list) and now:
        return [each for row in then for each in min((lost(row, other, f"{where}[]") for other in now), key=len)]
    return [] if then == now else [f"{where}: {then!r} is now {now!r}"]


def parsed(result):
    return result.json if result.out.startswith("[") else result.json_lines


def test_a_lost_row_field_or_value_is_noticed():
    then = [{"url": "/a", "issues": ["thin"], "clicks": None}, {"url": "/b", "issues": [], "clicks": 3}]
    assert lost(then, [row | {"new": 1} for row in reversed(then)]) == []
    assert lost(then, then[:1])
    assert lost(then, [{"url": "/a", "issues": ["thin"]}, then[1]]) == ["[].clicks: None is now 'no field'"]
    assert lost(then, [then[0] | {"issues": []}, then[1]]) == ["[].issues: ['thin'] is now []"]


def test_every_listing_has_all_that_it_had(release, arpent):
    faults = []
    for line, then in release.answers["commands"].items():
        # The changelog's step: a keyword with no target is a gap only once the pages' text shows it.
        now = parsed(arpent(*line.replace("keywords gaps", "keywords list --unmapped").split()))
        assert len(now) == len(then) > 0, line
        faults += lost(then, now, line)
    assert faults == []
    assert {row["coverage"] for row in arpent("keywords", "list", "shop.test", "--unmapped", "--json").json} == {
        "unknown"
    }
    for line, then in release.answers["columns"].items():
        assert arpent(*line.split(), "--format", "csv").out.startswith(then), line
    assert set(release.answers["rules"]) <= {rule["id"] for rule in arpent("rules", "--json").json}
    raised = {
        (id, row["url"]) for row in arpent("pages", "shop.test", "--json").json if row["seen"] for id in row["issues"]
    }
    causes = arpent("causes", "shop.test", "--all", "--json").json
    assert {cause["issue"] for cause in causes} == {id for id, _ in raised} != set()
    assert {(cause["issue"], url) for cause in causes for url in cause["examples"]} <= raised
    found = arpent("docs", "search", "queue", "--limit", 50, "--json").json
    assert len({section["url"] for section in found}) == 14


def test_each_new_listing_opens_and_says_what_it_cannot_answer(release, arpent):
    for command, words in {
        "causes": ["Not checked: ", "placeholder-text", "Another version"],
        "links": ["earlier version"],
        "resources": ["earlier version"],
        "tree": [],
    }.items():
        result = arpent(command, "shop.test", "--json")
        assert result.code == 0 and all(word in result.err for word in words), result
        assert bool(result.json) == (command != "resources")
    assert arpent("sitemap", "shop.test", "--output", "sitemap.xml").code == 0
    assert "earlier version" in arpent("pages", "shop.test", "--text", "tea").err


def test_its_users_and_tokens_get_in_and_find_everything(release, home):
    with Server(home, database_url=os.environ.get("ARPENT_DATABASE_URL", "")) as server:
        assert server.http.get("/api/sites").status_code == 401
        client = server.client(headers={"Authorization": f"Bearer {release.answers['token']}"})
        now = {route: client.get(f"/api/{route}").json() for route in release.answers["routes"]}
        views = now["sites/1/keywords"]["facets"]["view"]
        views["gaps"] = views.pop("unknown")  # as above
        assert lost(release.answers["routes"], now) == []
        assert server.http.post("/login", data={"name": "editor", "password": PASSWORD}).status_code == 303
        assert "shop.test" in server.http.get("/sites/1/pages").text


def without_editions(files):
    """The front matter has gained these two lines."""
    return {name: content.replace(b'lang: "en"\nversion: null\n', b"") for name, content in files.items()}


def test_its_folders_and_lessons_are_still_its_own(release, arpent, proxied):
    build_sites(proxied)
    folders = files_in(release.root / "harvest")
    assert arpent("docs", "export", "--out", "copy", "--llms-full").code == 0
    copies = without_editions(files_in(release.root / "copy"))
    assert {name: copies.get(name) for name in folders} == folders

    assert arpent("jobs", "cancel", 3).code == 0  # a refresh of the same product
    (again,) = arpent("docs", "resolve", "Acme Inc.", "--json").json_lines
    assert (again["verdict"], again["learned"], again["folder"]) == ("ok", True, str(release.root / "harvest/acme"))
    assert release.answers["printed"]["resolve"].keys() <= again.keys()
    assert lost(folders, without_editions(files_in(release.root / "harvest"))) == []
    assert len(arpent("docs", "status", "--json").json) == 3

    assert arpent("docs", "learned", "import", "lessons.json", "--org", "agency").code == 0
    imported = arpent("docs", "learned", "list", "--json", "--org", "agency").json
    assert lost(release.answers["commands"]["docs learned list --json"], imported) == []


def test_its_queued_jobs_run_and_change_nothing_of_an_unchanged_site(release, arpent, proxied, processes):
    shop = build_sites(proxied)
    processes.start("worker")
    audit, refresh = ended(arpent, 2), ended(arpent, 3)
    assert (audit["state"], refresh["state"]) == ("done", "done")
    assert {request.headers["X-Staging"] for request in shop.requests} == {"yes"}
    assert lost(release.answers["printed"]["audit"] | {"crawl": audit["result"]["crawl"]}, audit["result"]) == []
    assert [refresh["result"][name] for name in ("verdict", "added", "changed", "removed")] == ["ok", [], [], []]
    assert arpent("changes", SHOP, "--json").json == []
    then = release.answers["commands"]
    assert {page["id"] for page in arpent("pages", SHOP, "--json").json} == {
        page["id"] for page in then["pages shop.test --json"]
    }
    assert lost(then["keywords list shop.test --json"], arpent("keywords", "list", SHOP, "--json").json) == []
