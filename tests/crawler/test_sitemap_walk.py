import gzip

from support.audits import rows_of
from support.web import Answer, redirect, sitemap_index, text, urlset


def audit(arpent, site, *options):
    result = arpent("audit", site.url, "--json", *options)
    return result.code, list(rows_of(arpent, site)), " ".join(result.json["warnings"])


def test_indexes_are_followed_each_file_once_and_a_bad_child_costs_only_itself(arpent, proxied, quick_retries):
    site, cdn = proxied.host("a.test"), proxied.host("cdn.test")
    a, b, c, _ = (site.page(path) for path in ("/a", "/b", "/c", "/too-deep"))
    site["/robots.txt"] = text("Sitemap: /1.xml\nsitemap: https://cdn.test/map")
    site["/1.xml"] = sitemap_index(["/2.xml", "/1.xml", "/gone.xml", "/down.xml", "/html.xml", "/cut.txt"])
    site["/2.xml"] = sitemap_index(["/3.xml", "/1.xml"])
    site["/3.xml"] = sitemap_index(["/4.xml", "/5.xml"])
    site["/4.xml"] = urlset([a, f"{a}#again", "https://stranger.test/"])
    site["/5.xml"] = sitemap_index(["/6.xml"])
    site.update({"/6.xml": urlset(["/too-deep"]), "/down.xml": Answer(status=500), "/html.xml": "<html>Sorry"})
    site["/cut.txt"] = lambda request: Answer([f"{b}\n{site.url}/hal".encode()], headers={"Content-Length": 999})
    cdn["/map"] = Answer(gzip.compress(urlset([c, a]).body.encode()))

    code, paths, warnings = audit(arpent, site, "--sitemap-only")

    assert (code, paths) == (0, ["/a", "/b", "/c"])
    assert site.paths.count("/1.xml") == 1
    for cause in ("gone.xml", "HTTP 500", "an HTML page", "part of the sitemap", "5.xml lies under", "stranger.test"):
        assert cause in warnings


def test_the_usual_names_are_tried_and_the_cap_takes_the_sitemaps_pages_first(arpent, site):
    site.page("/", ["/linked"])
    site.update({"/sitemap.xml": redirect("/"), "/sitemap_index.xml": urlset([site.page(f"/{n}") for n in range(9)])})
    code, paths, warnings = audit(arpent, site, "--max-pages", 3)
    assert (code, paths) == (0, ["/0", "/1", "/2"]) and "cut at 3 pages" in warnings


def test_no_sitemap_and_an_empty_one_are_told_apart(arpent, site):
    for answer, cause in [
        (None, "No sitemap was found"),
        ("<html>", "is not a sitemap"),
        (urlset([]), "lists no page"),
    ]:
        site["/sitemap.xml"] = answer
        code, paths, warnings = audit(arpent, site, "--sitemap-only")
        assert (code, paths) == (1, []) and cause in warnings


def test_a_sitemap_cannot_lead_to_another_loopback_server(arpent, site, web):
    inner = web.direct()
    site["/sitemap.xml"] = sitemap_index([f"{inner.url}/map.xml"])
    assert "private address" in audit(arpent, site, "--sitemap-only")[2]
    assert not inner.requests
