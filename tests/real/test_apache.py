"""Apache's manual, as Debian's package apache2-doc installs it. Its pages have an old doctype."""

import zlib
from pathlib import Path

import pytest
from support.generators import serve_folder
from support.manuals import resolve, saved
from support.web import Answer

MANUAL = Path("/usr/share/doc/apache2-doc/manual/en")
UNLINKED = {"faq/index.html", "developer/debugging.html"}  # no other page leads to them


@pytest.mark.skipif(not MANUAL.is_dir(), reason="apache2-doc is not installed (on Debian: apt-get install apache2-doc)")
def test_it_is_harvested_whole_and_stays_whole_when_half_of_it_answers_with_nothing(arpent, proxied, tmp_path):
    site = serve_folder(proxied.host("httpd.test"), MANUAL, "/docs/en/")
    (first,) = resolve(arpent, tmp_path / "out", f"{site.url}/docs/en/")
    found = {url.removeprefix(f"{site.url}/docs/en/").removesuffix("index.html") for url in saved(first)}
    pages = {path.relative_to(MANUAL).as_posix() for path in MANUAL.rglob("*.html")} - UNLINKED
    assert {page.removesuffix("index.html") for page in pages} - found == set()
    assert first["verdict"] == "ok"

    before = saved(first)
    site.gate = lambda seen: Answer("") if seen.path.endswith(".html") and zlib.crc32(seen.path.encode()) % 2 else None
    (second,) = arpent("docs", "refresh", "--json").json_lines
    assert (second["verdict"], second["pages"], second["removed"]) == ("partial", first["pages"], [])
    assert second["pages_kept"] > first["pages"] / 3
    assert saved(second) == before
