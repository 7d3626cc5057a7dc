"""The offline copy, and the images that the app's reader shows."""

import json
import re
from html import unescape
from io import BytesIO
from zipfile import ZipFile

import pytest
from support.server import Server
from support.web import Answer

from arpent.db.leases import take_lease
from arpent.db.workspace import open_workspace
from arpent.harvests.models.products import Resolution, SavedPage, Target, Verdict
from arpent.harvests.options import ResolveOptions
from arpent.harvests.store.documents import save_documents
from arpent.harvests.store.products import finish_harvest, product_claim, start_harvest

PNG = b"\x89PNG\r\n\x1a\n picture"


def store(workspace, site, pages):
    lease = take_lease(workspace.database, product_claim(workspace.organisation, "acme"), "acme")
    harvest = start_harvest(lease, workspace.organisation, Target("acme", "acme", address=site.url), lease.token)
    save_documents(harvest, list(enumerate(SavedPage(site.url + path, "T", text) for path, text in pages.items())))
    finish_harvest(harvest, Resolution("acme", Verdict.OK, "", "", pages=len(pages)), ResolveOptions(None))
    lease.release()


@pytest.fixture
def pages(site):
    site["/a.png"], site["/soft.png"] = Answer(PNG), "<html>Not found</html>"
    at = site.url
    return {
        "/docs/": f"# Home\n\n[One]({at}/docs/api/one.html#usage) [away]({at}/blog) `[code]({at}/docs/api/one)`\n\n"
        f"[![A]({at}/a.png)]({at}/a.png) ![gone]({at}/gone.png) ![soft]({at}/soft.png)\n\n"
        f"```\n![code]({at}/code.png)\n```\n",
        "/docs/api/one": f'# One\n\n## Usage <a id="usage"></a>\n\n[Up]({at}/docs) ![B][b]\n\n[b]: {at}/a.png\n\n'
        "| a |\n| - |\n| x<br>y 2^10^ `<br>` <img src=x onerror=alert(1)> ![j](javascript:alert(1)) |\n",
    }


def test_an_offline_copy_has_its_links_and_images_and_spares_the_users_files(arpent, site, pages, tmp_path):
    def export():
        [result] = arpent("docs", "export", "acme", "--offline", "--out", tmp_path, "--json").json_lines
        index = (folder / "pages.jsonl").read_text().splitlines()
        return result["images_saved"], result["images_failed"], [folder / json.loads(line)["path"] for line in index]

    with open_workspace() as workspace:
        store(workspace, site, pages)
    folder = tmp_path / "acme"
    saved, failed, (home, one) = export()
    [image] = (folder / "_images").iterdir()
    assert (saved, failed, image.read_bytes()) == (1, 2, PNG) and "/code.png" not in site.paths
    local = f"../../_images/{image.name}"
    wanted = pages["/docs/"].replace(f"{site.url}/docs/api/one.html", "api/one.md").replace(f"{site.url}/a.png", local)
    assert home.read_text().endswith(wanted)
    assert "[Up](../index.md)" in one.read_text() and f"[b]: ../{local}" in one.read_text()

    (mine := folder / "_images" / f"{'0' * 16}-{'0' * 16}.png").write_bytes(b"mine")
    del site["/a.png"]
    assert export()[0] == 1 and home.read_text().endswith(wanted) and image.exists()
    arpent("docs", "export", "acme", "--out", tmp_path)
    assert list((folder / "_images").iterdir()) == [mine]


def test_a_local_folders_links_become_relative_and_its_images_are_counted(arpent, tmp_path):
    (source := tmp_path / "source" / "docs").mkdir(parents=True)
    (source / "a.md").write_text("# A\n\nSee [b](b.md#two) and ![i](i.png).")
    (source / "b.md").write_text("# B\n\n## Two\n\nSome text.")
    arpent("docs", "resolve", source.parent, "--out", tmp_path / "out", "--no-agent")
    [result] = arpent("docs", "export", "--offline", "--out", tmp_path / "copy", "--json").json_lines
    assert "[b](b.md#two)" in next((tmp_path / "copy").rglob("a.md")).read_text() and result["images_failed"] == 1


@pytest.mark.parametrize("allow_private", [True, False])
def test_the_reader_keeps_a_pages_address_and_shows_its_images_through_the_guard(home, site, pages, allow_private):
    with Server(home, allow_private=allow_private) as server:
        store(server.workspace, site, pages)
        address = unescape(re.findall(r'href="(/products/1/page\?[^"]+)"', server.http.get("/products/1").text)[1])
        store(server.workspace, site, dict(reversed(pages.items())))
        html = server.http.get(address).text.partition("<article")[2]
        assert '<h3 id="section-usage">Usage</h3>' in html
        assert "x<br />\ny 2<sup>10</sup> <code>&lt;br&gt;</code> &lt;img src=x" in html
        [source] = re.findall(r'<img src="([^"]+)"', html)
        image = server.http.get(source)
        assert image.content == PNG * allow_private and bool(site.paths) == allow_private
        assert not allow_private or "sandbox" in image.headers["content-security-policy"]
        assert (
            server.http.get(source.replace("a.png", "other.png")).status_code == 204 and "/other.png" not in site.paths
        )
        archive = ZipFile(BytesIO(server.http.get("/api/docs/products/1/download?offline=true").content))
        assert sum("/_images/" in name for name in archive.namelist()) == allow_private
        assert len(server.http.get("/products/1/chunks").text.splitlines()) == 2


def test_a_local_folder_gives_its_own_images_and_no_other_file(arpent, tmp_path):
    folder, out = tmp_path / "notes", tmp_path / "copy"
    folder.mkdir()
    (folder / "the pump.png").write_bytes(PNG)
    (tmp_path / "private.png").write_bytes(PNG + b" private")
    (folder / "link.png").symlink_to(tmp_path / "private.png")
    images = "the%20pump.png", "link.png", "gone.png", (tmp_path / "private.png").as_uri()
    (folder / "README.md").write_text("# Pump\n\nIt looks so. " + " ".join(f"![]({each})" for each in images))
    key = arpent("docs", "resolve", folder, "--out", tmp_path / "out", "--json").json["key"]

    assert arpent("docs", "export", key, "--offline", "--out", out).code == 0

    (image,) = (out / key / "_images").iterdir()
    assert image.read_bytes() == PNG and f"_images/{image.name})" in next(out.rglob("*.md")).read_text()
