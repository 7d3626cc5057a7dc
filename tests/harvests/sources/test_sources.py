"""Each source, from the command to its folder, and through a refresh."""

import json
import os
from urllib.parse import quote

import pytest
from support.archives import archive
from support.jobs import ended
from support.manuals import Vendor, as_json, how_to, page, saved
from support.pdfs import SCAN, book, pdf, sentences, served, sheet
from support.server import Server
from support.web import Answer, anchors, text

import arpent as library
from arpent.core.errors import InputError
from arpent.db.workspace import open_workspace
from arpent.harvests.actions.refresh import refresh
from arpent.harvests.actions.resolve import resolve as resolve_action
from arpent.harvests.options import ResolveOptions
from arpent.harvests.store.refreshes import harvested_targets
from arpent.harvests.vendor.targets import read_target
from arpent.http.transport import Request
from arpent.jobs.actions.jobs import list_jobs, resolve_order, run_worker
from arpent.jobs.store.jobs import add_jobs


def outcome(result):
    return result["verdict"], result["verdict_reason"]


def changes(result):
    names = ("added", "changed", "removed")
    return {name: [url.rpartition("/")[2] for url in result[name]] for name in names if result[name]}


def note(name):
    return f"# {name}\n\n{' '.join(sentences(name, 3))}\n"


def test_a_typed_pdf_loses_a_chapter_only_on_proof(site, harvest, again, arpent):
    site["/get?id=7"] = served(book("Valves", "Seals", "Hoses"), "application/octet-stream")
    (result,) = harvest(f"{site.url}/get?id=7")
    assert (*outcome(result), result["manifest"], result["quality"]) == ("ok", "files_read", "pdf", 100)
    assert [url.partition("#")[2] for url in saved(result)] == ["valves", "seals", "hoses"]
    assert arpent("docs", "search", "Hoses", "--json").json[0]["url"].endswith("#hoses")

    for fault in (Answer(status=500), served(b"%PDF-1.4 cut"), served(pdf([SCAN])), page("Back soon", "")):
        site["/get?id=7"] = fault
        result = again()
        assert result["verdict"] != "ok" and (result["pages_kept"], changes(result)) == (3, {})
    site["/get?id=7"] = served(book("Valves", "Seals"))
    assert changes(result := again()) == {"removed": ["get?id=7#hoses"]} and result["verdict"] == "ok"


def test_a_pdf_that_cannot_be_read_has_its_own_verdict(site, harvest, monkeypatch):
    monkeypatch.setattr("arpent.harvests.sources.pdfs._REQUEST", Request(5000))
    readable = sheet(sentences("valve"))
    files = {
        "scanned": pdf([SCAN]),
        "encrypted": pdf([readable], locked=True),
        "damaged": b"%PDF-1.4",
        "too_large": book("Valves"),
        "part_scanned": pdf([readable, SCAN, SCAN]),
    }
    site.update({f"/{name}.pdf": served(data) for name, data in files.items()})
    results = harvest(*(f"{site.url}/{name}.pdf" for name in files))
    assert [each["verdict_reason"] for each in results] == list(files)
    assert [each["verdict"] for each in results] == ["inconclusive"] * 4 + ["partial"]
    monkeypatch.setattr("arpent.harvests.convert.pdf.chapters.body_size", None)  # as a fault of the parser's would
    assert outcome(harvest(f"{site.url}/part_scanned.pdf")[0]) == ("inconclusive", "unreadable")


def test_a_manual_gains_its_linked_pdfs_but_not_one_that_repeats_it(proxied, harvest, again, few_probes):
    vendor = Vendor(proxied, "acme")
    docs, elsewhere = vendor.docs(), proxied.host("papers.test")
    vendor.manual(docs)
    vendor.write(docs, [f"/more{number}" for number in range(5)])
    links = ["/all.pdf", "/files/wiring.pdf", "/scan.pdf", "/gone.pdf", f"{elsewhere.url}/paper.pdf", "/more0"]
    docs["/setup"] = page("Setup", f"<p>{' '.join(sentences('valve'))}</p><p>See {anchors(links)} for the rest.</p>")
    docs["/all.pdf"] = served(pdf([sheet(sentences("valve"))]))
    docs["/files/wiring.pdf"] = served(pdf([sheet(sentences("wire"))]))
    docs["/scan.pdf"] = served(pdf([SCAN]))
    vendor.write(docs, ["/keys"], links={"Card": "/card.pdf"})  # in its menu alone
    docs["/card.pdf"] = served(pdf([sheet(sentences("card"))]))
    (result,) = harvest(docs.url)
    assert (
        set(saved(result)) == {*vendor.pages, f"{docs.url}/files/wiring.pdf", f"{docs.url}/card.pdf"}
        and not elsewhere.requests
    )
    assert (result["verdict"], result["coverage"]) == ("ok", round(14 / 15, 4))
    left_out = {cause: each["examples"] for cause, each in result["left_out"].items()}
    assert left_out == {"duplicate": [f"{docs.url}/all.pdf"], "unread_file": [f"{docs.url}/scan.pdf"]}
    assert any("scan.pdf has pages with no text" in each for each in result["warnings"])

    docs["/files/wiring.pdf"] = Answer(status=503)
    result = again()
    assert changes(result) == {} and result["pages_kept"] == 1
    del docs["/files/wiring.pdf"]
    assert changes(again()) == {"removed": ["wiring.pdf"]}


def test_a_vendor_whose_manuals_are_pdfs_is_not_empty(proxied, harvest, few_probes):
    direct, listing = Vendor(proxied, "direct"), Vendor(proxied, "listing")
    direct.home({"Documentation": "/manual.pdf"})["/manual.pdf"] = served(book("Valves", "Seals"))
    site = listing.home({"Documentation": "/docs"})
    site["/docs"] = page("Manuals", anchors(["/a.pdf", "/b.pdf"]))
    site.update({f"/{name}.pdf": served(pdf([sheet(sentences(name * 5))])) for name in "ab"})
    results = harvest(direct.domain, listing.domain)
    assert [(each["verdict"], each["pages"], each["warnings"]) for each in results] == [("ok", 2, [])] * 2


def test_a_description_in_several_files_is_whole_or_says_what_it_lacks(web, site, harvest, again):
    private = web.direct()
    body = {"content": {"application/json": {"schema": {"$ref": "../schemas/Pet.yaml"}}}}
    paths = {f"/r{n}": {"$ref": f"paths/r{n}.json"} for n in range(5)}
    schemas = {"Error": {"properties": {"error_code": {}}}, "Unused": {"properties": {"spare_part": {}}}}
    root = {"openapi": "3.1.0", "paths": paths, "components": {"schemas": schemas}}
    site["/api/openapi.json"] = as_json(root)
    for n in range(5):
        operation = {"summary": f"Read {n}", "description": {"$ref": "about.md"}, "responses": {"200": body}}
        operation["x-codeSamples"] = [{"lang": "PHP", "source": {"$ref": "read.php"}}]
        site[f"/api/paths/r{n}.json"] = as_json({"get": operation})
    site["/api/paths/about.md"] = text("Reads one *pet*.")
    site["/api/paths/read.php"] = text("read_pet();")
    site["/api/schemas/Pet.yaml"] = text(
        "properties:\n  owner: {$ref: 'Owner.yaml#/Owner'}\n"
        "  fault: {$ref: '../openapi.json#/components/schemas/Error'}"
    )
    site["/api/schemas/Owner.yaml"] = text("Owner:\n  properties:\n    owner_name: {}\n    pet: {$ref: ./Pet.yaml}")
    site["/docs/"] = '<title>API</title><rapi-doc spec-url="/api/openapi.json"></rapi-doc>'
    (result,) = harvest(f"{site.url}/docs/")
    pages = {url.partition("#")[2]: text for url, text in saved(result).items()}
    assert (result["verdict"], result["platform"], len(pages)) == ("ok", "rapidoc", 6)
    assert all(
        part in pages["get-r4"]
        for part in ("Reads one *pet*.", "Type: Pet", "```php\nread_pet();", "owner_name", "error_code")
    )
    assert "spare_part" in pages["schemas"] and "error_code" not in pages["schemas"]
    assert site.paths.count("/api/schemas/Pet.yaml") == 1

    for path in ("/api/paths/r1.json", "/api/schemas/Owner.yaml"):
        sound, site[path] = site[path], Answer(status=503)
        result, site[path] = again(), sound
        assert outcome(result) == ("partial", "part_server_error") and changes(result) == {}
    for reference, reason in (
        (f"{private.url}/x.json", "part_refused_address"),
        ("#/paths/~1bad", "part_damaged"),
        ("file:///no/such.json", "part_damaged"),
    ):
        site["/api/openapi.json"] = as_json(root | {"paths": paths | {"/bad": {"$ref": reference}}})
        result = again()
        assert outcome(result) == ("partial", reason) and result["pages"] == 6
    assert not private.requests


@pytest.fixture
def github(proxied, monkeypatch):
    monkeypatch.setenv("ARPENT_GITHUB_ARCHIVES_URL", (site := proxied.host("archives.test")).url)
    return site


def test_a_repository_is_read_from_one_archive_and_loses_a_page_only_on_proof(github, harvest, again, tmp_path):
    (secret := tmp_path / "secret.md").write_text("# hunter2")
    files = {
        "README.md": f"{note('Pump')}\nSee [setup](/docs/setup.mdx).",
        "docs/setup.mdx": f"import X from 'x'\n\n{note('Setup')}",
        "docs/seals.rst": "Seals\n=====\n\nChange them every second year, or sooner where the water is hard.",
        "src/pump.py": "print(1)",
    }
    outside = {"../../up.md": note("Up"), f"{tmp_path}/absolute.md": note("Absolute")}
    github["/acme/pump/tar.gz/HEAD"] = Answer(archive(files | outside, [("docs/link.md", secret)]))
    github["/acme/valve/tar.gz/release/2"] = Answer(archive(files))
    pump, valve, nothing = harvest(
        "github.com/acme/pump", "github.com/acme/valve/tree/release/2/docs", "github.com/a/b"
    )
    root = "https://github.com/acme/pump/blob/HEAD/"
    assert list(saved(pump)) == [root + path for path in ("README.md", "docs/seals.rst", "docs/setup.mdx")]
    assert f"[setup]({root}docs/setup.mdx)" in saved(pump)[f"{root}README.md"]
    assert (pump["verdict"], pump["requests"], pump["doc_roots"]) == ("ok", 1, [root])
    assert "paths outside itself" in pump["warnings"][0] and not (tmp_path / "absolute.md").exists()
    assert (valve["verdict"], valve["pages"]) == ("ok", 2) and valve["folder"] != pump["folder"]
    assert outcome(nothing) == ("unresolved", "not_found")

    for fault in (Answer(status=404), Answer(status=500), Answer(archive(files)[:-40])):
        github["/acme/pump/tar.gz/HEAD"] = fault
        result = again("git@github.com:acme/pump.git")
        assert result["verdict"] != "ok" and (result["pages_kept"], changes(result)) == (3, {})
    github["/acme/pump/tar.gz/HEAD"] = Answer(archive({"README.md": note("Pump 2"), "docs/new.md": note("New")}))
    expected = {"added": ["new.md"], "changed": ["README.md"], "removed": ["seals.rst", "setup.mdx"]}
    assert changes(again("github.com/acme/pump")) == expected


def test_gitlab_is_asked_for_one_folder_and_a_huge_archive_is_refused(site, harvest, monkeypatch):
    address = "/api/v4/projects/acme%2Fwater%2Fpump/repository/archive.tar.gz?sha=main&path=doc"
    site[address] = Answer(archive({"doc/a.md": note("A"), "README.md": note("Pump")}))
    (result,) = harvest(target := f"{site.url}/acme/water/pump/-/tree/main/doc")
    assert list(saved(result)) == [f"{site.url}/acme/water/pump/-/blob/main/doc/a.md"] and site.paths == [address]
    monkeypatch.setattr("arpent.harvests.sources.repositories.ARCHIVE_BYTES", 50)
    (result,) = harvest(target)
    assert (*outcome(result), result["pages_kept"]) == ("inconclusive", "too_large", 1)


@pytest.fixture
def registry(web, monkeypatch):
    """Stands for deps.dev. `publish` takes each version's links, and the last is the default."""
    site = web.direct()
    monkeypatch.setenv("ARPENT_PACKAGES_URL", site.url)

    def publish(system, name, versions):
        path = f"/v3/systems/{system}/packages/{quote(name, safe='')}"
        keys = [{"versionKey": {"version": each}, "isDefault": each == list(versions)[-1]} for each in versions]
        site[path] = as_json({"versions": keys})
        for key, links in zip(keys, versions.values(), strict=True):
            named = [{"label": label, "url": url} for label, url in links.items()]
            site[f"{path}/versions/{key['versionKey']['version']}"] = as_json(key | {"links": named})

    site.publish = publish
    return site


def test_each_dependency_is_a_product_and_one_that_fails_stops_no_other(
    proxied, registry, github, harvest, again, tmp_path, web, monkeypatch
):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    vendor, private = Vendor(proxied, "acme"), web.direct()
    docs, repository = vendor.host("docs"), "git+https://github.com/acme/pump.git"
    for folder in ("/pump/v4/", "/pump/v5/", "/valve/"):
        vendor.manual(docs, folder, links={"4": "/pump/v4/", "5": "/pump/v5/"} if "pump" in folder else {})
    docs["/down/"] = Answer(status=503)
    github["/acme/pump/tar.gz/v1.2.0"] = github["/acme/pump/tar.gz/HEAD"] = Answer(archive({"README.md": note("Pump")}))
    registry.publish(
        "npm", "@acme/pump", {each: {"DOCUMENTATION": f"{docs.url}/pump/v5/"} for each in ("4.1.0", "5.0.0")}
    )
    registry.publish("npm", "valve", {"1.0.0": {"HOMEPAGE": f"{docs.url}/valve/", "SOURCE_REPO": repository}})
    registry.publish("npm", "moved", {"1.2.0": {"DOCUMENTATION": f"{docs.url}/old/", "SOURCE_REPO": repository}})
    registry.publish("npm", "down", {"1.0.0": {"DOCUMENTATION": f"{docs.url}/down/", "SOURCE_REPO": repository}})
    registry.publish("npm", "inward", {"1.0.0": {"DOCUMENTATION": f"{private.url}/docs/"}})
    registry.publish("npm", "bare", {"1.0.0": {}})
    registry.publish("npm", "early", {"1.0.0": {}})
    registry["/v3/systems/npm/packages/unlucky"] = Answer(status=500)
    wanted = {"@acme/pump": "^4", "valve": "*", "moved": "^1", "early": "^9"}
    wanted |= dict.fromkeys(("down", "inward", "bare", "unknown", "unlucky"), "*")
    (file := tmp_path / "package.json").write_text(json.dumps({"dependencies": wanted}))
    results = {each["product"]: each for each in harvest("--from", file)}
    assert {name: (*outcome(each), each["pages"]) for name, each in results.items()} == {
        "npm:@acme/pump@4": ("ok", "linked_pages_read", 7),
        "npm:valve": ("ok", "linked_pages_read", 7),
        "npm:moved@1": ("ok", "files_read", 1),
        "npm:early@9": ("unresolved", "unknown_version", 0),
        "npm:down": ("unreachable", "server_error", 0),
        "npm:inward": ("inconclusive", "refused_address", 0),
        "npm:bare": ("unresolved", "no_package_links", 0),
        "npm:unknown": ("unresolved", "unknown_package", 0),
        "npm:unlucky": ("inconclusive", "packages_unavailable", 0),
    }
    assert all("/pump/v4/" in url for url in saved(results["npm:@acme/pump@4"])) and not private.requests
    assert results["npm:moved@1"]["version"] == "1.2.0"

    registry.gate = lambda request: Answer(status=500)
    assert (result := again("npm:moved@1"))["pages_kept"] == 1 and result["verdict"] == "inconclusive"
    registry.gate = None
    vendor.manual(docs, "/old/")
    assert changes(result := again("npm:moved@1"))["removed"] == ["README.md"] and result["pages"] == 7


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "my docs").mkdir()
    (folder / "guide").mkdir()
    (folder / "README.md").write_text(f"{note('Pump')}\n[Valves](guide/valves.html)")
    (folder / "guide/valves.html").write_text(page("Valves", how_to("valves")))
    (folder / "guide/wiring.pdf").write_bytes(pdf([sheet(sentences("wire"))]))
    return folder


def test_a_folder_is_read_without_following_links_out_of_it(folder, arpent, again, tmp_path, monkeypatch):
    (outside := tmp_path / "outside").mkdir()
    (outside / "secret.md").write_text(note("Secret"))
    (folder / "secret.md").symlink_to(outside / "secret.md")
    (folder / "more").symlink_to(outside)
    (folder / "guide/loop").symlink_to(folder)
    os.mkfifo(folder / "pipe.md")
    monkeypatch.chdir(folder)
    result, root = arpent("docs", "resolve", ".", "--json").json, folder.as_uri()
    assert list(saved(result)) == [f"{root}/README.md", f"{root}/guide/valves.html", f"{root}/guide/wiring.pdf"]
    assert f"[Valves]({root}/guide/valves.html)" in saved(result)[f"{root}/README.md"]
    assert (result["verdict"], result["requests"]) == ("ok", 0) and "were not followed" in result["warnings"][0]
    assert changes(again(folder)) == {}  # its own harvest, which now lies inside it, is not read

    (folder / "guide/wiring.pdf").write_bytes(b"%PDF-1.4")
    (folder / "guide/valves.html").unlink()
    assert changes(result := again()) == {"removed": ["valves.html"]} and result["pages_kept"] == 1
    assert arpent("docs", "resolve", "guide/wiring.pdf", "--json").json["verdict_reason"] == "damaged"
    assert "does not exist" in arpent("docs", "resolve", "./nowhere").err


def test_a_folders_html_loses_its_furniture_and_the_patterns_apply(tmp_path, harvest):
    (folder := tmp_path / "html").mkdir()
    for name in ("a", "b", "c", "d", "e", "old", "a.fr"):
        banner = "<div>Printed by the works, which keeps these pages in good order</div>"
        (folder / f"{name}.html").write_text(f"<title>{name}</title>{banner}<h1>{name}</h1>{how_to(name)}")
    (result,) = harvest(folder, "--exclude", "*/old.html")
    assert result["pages"] == 5 and not any("the works" in text for text in saved(result).values())
    assert {cause: each["count"] for cause, each in result["left_out"].items()} == {"other_language": 1, "excluded": 1}
    assert harvest(folder, "--include", "/nothing")[0]["verdict_reason"] == "excluded"


def test_a_folder_that_is_not_there_keeps_its_pages(folder, tmp_path, again):
    assert library.resolve(folder, out=tmp_path / "out")[0].pages == 3
    folder.rename(tmp_path / "unplugged")
    assert (result := again())["verdict"] == "unreachable" and result["pages_kept"] == 3
    folder.mkdir()
    assert again()["pages_kept"] == 3


def test_only_a_command_on_this_machine_reads_a_folder(folder, harvest, arpent, home):
    (result,) = harvest(folder)
    (folder / "new.md").write_text(note("New"))
    spellings, key = [str(folder), folder.as_uri(), "~", "./docs", "/no/such"], result["key"]
    with Server(home, allow_private=True) as server:
        for spelling in spellings:
            for vendor in (spelling, {"name": spelling, "domain": spelling}, {"name": "Acme", "domain": spelling}):
                assert server.http.post("/api/docs/resolve", json={"vendors": [vendor]}).status_code in (400, 422)
        assert "local folder" in server.http.post("/api/docs/refresh", json={"products": [key]}).text
    for command in (("resolve", folder), ("refresh", key)):
        assert "is a local folder" in arpent("docs", *command, "--queue").err
    with pytest.raises(InputError, match="is a local folder"):
        library.resolve(str(folder))
    with open_workspace() as workspace:
        # These are the calls that MCP makes.
        with pytest.raises(InputError, match="is a local folder"):
            resolve_action(workspace, [(str(folder), None)], ResolveOptions(out=None))
        with pytest.raises(InputError, match="is a local folder"):
            refresh(workspace, [key])
        with workspace.database.read() as connection:
            assert harvested_targets(connection, workspace.organisation) == []  # which a schedule would refresh
        assert list_jobs(workspace) == []
        order = resolve_order(workspace.organisation, read_target(str(folder)), ResolveOptions(out=None))
        (job,) = add_jobs(workspace.database, workspace.organisation, [order]).jobs
        with run_worker(workspace):
            result = ended(arpent, job.id)["result"]
    assert (result["verdict_reason"], result["pages_kept"], result["added"]) == ("local_only", 3, [])
