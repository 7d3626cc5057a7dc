"""One site with every trap, and both jobs in processes of their own under a cap on memory and time."""

import itertools
import json
import resource
import time
import zlib
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest
from support.audits import rows_of
from support.web import Answer, redirect, sitemap_index, text, urlset

MEMORY = 768 * 1024 * 1024
REAL = [f"/docs/{topic}" for topic in ("install", "keys", "hooks", "errors", "limits", "billing", "teams", "logs")]
FAILURES = {"drip": "6 s", "headers": "headers", "cut": "cut short", "loop": "loop"}


def bomb(start):
    """4 GiB in 4 MB. After a full flush, the same block can be sent again and again."""
    packer = zlib.compressobj(wbits=31)
    first = packer.compress(start) + packer.flush(zlib.Z_FULL_FLUSH)
    block = packer.compress(b" " * 2**20) + packer.flush(zlib.Z_FULL_FLUSH)
    return first + block * 4096


def dripping():
    for _ in range(600):
        yield b"<p>drop"
        time.sleep(0.1)


def article(site, path, links=()):
    words = " ".join(f"{path.rpartition('/')[2]}-{number}" for number in range(80))
    site.page(path, links, body=f"<main><p>{words}</p></main>")
    return site[path]


def endless_space(site, request):
    path = request.path
    if path.startswith("/docs/calendar/"):
        day = int(path.rpartition("/")[2])
        return article(site, path, [f"/docs/calendar/{day * 2}", f"/docs/calendar/{day * 2 + 1}"])
    if path.startswith("/docs/cart"):
        return article(site, path, [f"/docs/cart?sid={hash((path, n)):x}" for n in range(3)])
    return article(site, path, ["more/", "again/"]) if path.startswith("/docs/tree/") else None


@pytest.fixture
def hostile(site, monkeypatch):
    monkeypatch.setenv("ARPENT_PAGE_SECONDS", "6")
    traps = {
        "/docs/bomb": Answer(bomb(b"<title>Bomb</title><p>Fuse"), headers={"Content-Encoding": "gzip"}),
        "/docs/endless": lambda _: Answer(itertools.repeat(b"<!-- " + b"x" * 65_000 + b" -->")),
        "/docs/drip": lambda _: Answer(dripping()),
        "/docs/headers": Answer("<p>Hello", headers={"X-Filler": "x" * 200_000}),
        "/docs/cut": lambda _: Answer(iter([b"<title>Half"]), headers={"Content-Length": 5000}),
        "/docs/deep": "<title>Deep</title><p>The surface</p>" + "<div>" * 100_000 + "<h1>The bottom</h1>",
        "/docs/links": "<title>Links</title>" + "".join(f"<a href=//x.invalid/{n}>" for n in range(1_000_000)),
        "/docs/json": '<title>JSON</title><script type="application/ld+json">' + "[" * 100_000 + "</script><p>Text",
        "/docs/loop": redirect("/docs/loop-back"),
        "/docs/odd%00%ED%A0%80": Answer(
            "<title>Odd \0 \ud800 &#0; &#xD800;</title><h1>Odd</h1><p>Text \0 \udc00".encode(errors="surrogatepass")
        ),
    }
    site.update(traps, **{"/docs/loop-back": redirect("/docs/loop")})
    site.fallback = lambda request: endless_space(site, request)
    spaces = ["/docs/calendar/1", "/docs/cart?sid=0", "/docs/tree/"]
    article(site, "/docs/", [*traps, *spaces, REAL[0]])
    for path, following in itertools.pairwise([*REAL, "/docs/"]):  # a chain, so that the traps get a head start
        article(site, path, [following])
    site.page("/", ["/docs/"])
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    site["/entities.xml"] = text(f'<!DOCTYPE urlset [<!ENTITY e0 "ha">{laughs}]><urlset><x>&e12;</x></urlset>')
    site["/bomb.xml.gz"] = Answer(bomb(b"<urlset>"), type="application/gzip")
    site["/pages.xml"] = urlset([f"{site.url}/docs/"])
    files = ("sitemap.xml", "entities.xml", "bomb.xml.gz", "pages.xml")
    site["/sitemap.xml"] = sitemap_index([f"{site.url}/{name}" for name in files])
    site["/docs/search/search_index.json"] = site["/docs/openapi.json"] = text("[" * 200_000, "application/json")
    return site


def unexplained(causes, reported):
    return [(name, said) for name, cause in causes.items() if cause not in (said := reported(f"/docs/{name}"))]


def capped(arpent, *arguments):
    return arpent.process(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY)))


@pytest.mark.parametrize("either_database", ["postgresql"], indirect=True)
def test_each_trap_costs_an_audit_one_row_that_names_it(arpent, hostile, either_database, tmp_path):
    run = capped(arpent, "audit", hostile.url, "--json", "--max-pages", 120)

    assert (run.code, run.json["truncated"]) == (0, True), run.err
    assert any("bomb.xml.gz" in warning for warning in run.json["warnings"])
    rows = rows_of(arpent, hostile)
    assert [rows[path]["status"] for path in REAL] == [200] * len(REAL)
    causes = {"bomb": "first 3 MB", "endless": "first 3 MB", "links": "first 3 MB", **FAILURES}
    assert unexplained(causes, lambda path: rows[path]["detail"]) == []
    assert rows["/docs/deep"]["h1"] == "The bottom"
    assert rows["/docs/json"]["title"] == "JSON" and rows["/docs/odd%00%ED%A0%80"]["h1"] == "Odd"
    assert arpent("pages", hostile.url, "-o", tmp_path / "pages.xlsx").code == 0
    with closing(openpyxl.load_workbook(tmp_path / "pages.xlsx", read_only=True)) as book:
        assert len(list(book["Pages"].values)) > 120


@pytest.mark.parametrize("either_database", ["postgresql"], indirect=True)
def test_each_trap_costs_a_harvest_one_page_that_the_log_names(arpent, hostile, either_database, tmp_path):
    run = capped(arpent, "docs", "resolve", f"{hostile.url}/docs/", "--json", "--max-pages", 120, "--out", tmp_path)

    (result,) = run.json_lines
    folder = Path(result["folder"])
    saved = {page["url"]: page["path"] for page in map(json.loads, (folder / "pages.jsonl").read_text().splitlines())}
    assert result["verdict"] == "partial"
    assert {hostile.url + path for path in (*REAL, "/docs/odd%00%ED%A0%80")} <= saved.keys()
    assert all("\0" not in (folder / path).read_text() for path in saved.values())
    (faults,) = [line["page_faults"] for line in arpent("docs", "log").json_lines if line["stage"] == "crawl"]
    causes = {"bomb": "first 20 MB", "endless": "first 20 MB", "links": "first 20 MB", **FAILURES}
    assert unexplained(causes, lambda path: faults.get(hostile.url + path, "")) == []
