"""A harvest learns the template once, asks for no page twice, and converts alike on every later run."""

from collections import Counter

from support.manuals import chapters, how_to, page, resolve, saved
from support.web import Answer, anchors

FURNITURE = '<div class="q7">Ask our friendly team.</div><iframe src="/docs/menu.html"></iframe>'


def test_a_refresh_that_reads_few_pages_keeps_the_template(site, arpent, tmp_path, either_database, quick_retries):
    paths = ["/docs/", *chapters("/docs/")]
    for path in paths:
        site[path] = page(f"Chapter {path}", how_to(path) + FURNITURE, paths)
    site["/docs/menu.html"] = f"<title>Menu</title>{anchors([*paths, '/docs/hidden'])}"
    site["/docs/hidden"] = page("Hidden", how_to("hidden") + FURNITURE)
    asked = Counter()
    site.gate = lambda seen: asked.update([seen.path])
    (first,) = resolve(arpent, tmp_path / "out", f"{site.url}/docs/")
    pages = saved(first)
    assert set(pages) == {site.url + path for path in [*paths, "/docs/hidden"]}
    assert not [text for text in pages.values() if "friendly" in text or "Embedded" in text]
    assert {asked[path] for path in [*paths, "/docs/menu.html"]} == {1}

    site.gate = lambda seen: Answer(status=404) if seen.path in (*paths[2:], "/docs/menu.html") else None
    (second,) = arpent("docs", "refresh", "--json").json_lines
    assert second["changed"] == []
    assert saved(second).items() <= pages.items()
