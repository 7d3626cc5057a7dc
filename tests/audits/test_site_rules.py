"""The rules about a site as a whole, and the few requests that they cost."""

from dataclasses import replace
from datetime import date

import pytest
from support.audits import rows_of
from support.web import Answer, redirect, text, urlset

from arpent.audits.crawl.probes import MADE_UP_PATH
from arpent.audits.rules import site as site_rules
from arpent.audits.rules.rule import Rule
from arpent.core.responses import Response
from arpent.crawler.sitemaps.listings import FileListings
from arpent.crawler.sitemaps.reader import SitemapReader
from arpent.http.robots import read_robots

SITE_RULES = {each.issue.id for each in vars(site_rules).values() if isinstance(each, Rule)}
ROOT = '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
ENTRY = "<url><loc>https://shop.test/?a=1&amp;b=2</loc></url>"


@pytest.fixture
def audit(arpent, monkeypatch):
    """Gives the site's issues, and the rules among them that were not checked. Any site counts as a large one."""
    monkeypatch.setattr(site_rules, "_SMALL_SITE", 1)
    monkeypatch.setattr(site_rules, "_LARGE_SITE", 1)

    def run(site, *flags):
        summary = arpent("audit", site.url, "--json", *flags).json
        assert all(summary["issues"].get(id, 1) == 1 for id in SITE_RULES)
        return SITE_RULES & set(summary["issues"]), SITE_RULES & set(summary["not_checked"])

    return run


def test_a_well_kept_site_raises_none_and_each_fault_is_raised_once_until_it_is_seen_mended(
    either_database, audit, arpent, proxied
):
    site, www = proxied.host("shop.test"), proxied.host("www.shop.test")
    site.page("/", ["/a"]), site.page("/a")
    site.headers["ETag"] = "1"
    site["/sitemap.xml"] = urlset([f"{site.url}/"])
    www.fallback = lambda request: redirect(site.url + request.path)
    assert audit(site) == (set(), set())
    assert site.paths.count(MADE_UP_PATH) == 1 and sorted(www.paths) == ["/", "/robots.txt"]

    site.headers.clear()
    site.page("/", ["/a"], body="<p>tea" * 2000)
    site["/robots.txt"] = text(f"User-agent: *\nNoindex: /a\nSitemap: {site.url}/old.xml\nSitemap: {site.url}/new.xml")
    site["/old.xml"] = site["/favicon.ico"] = Answer(status=404)
    site["/new.xml"] = text("Notice: undefined index\n" + site["/sitemap.xml"].body)
    site.fallback, www["/"], site.answers_http = redirect("/"), site["/"], True
    faults = SITE_RULES - {"site-not-https", "sitemap-missing"}
    assert audit(site) == (faults, set())
    assert set(rows_of(arpent, site)) == {"/", "/a"}

    site.fallback = www["/"] = site["/new.xml"] = Answer(status=403)
    issues, not_checked = audit(site)
    assert issues == faults and not_checked >= {"site-soft-404", "site-www-twin", "sitemap-malformed"}


def test_a_fault_is_new_only_if_an_earlier_crawl_could_have_seen_it(arpent, site):
    site.page("/")
    site.fallback = Answer(status=403)
    arpent("audit", site.url)

    def new_when(answer):
        site[MADE_UP_PATH] = answer
        summary = arpent("audit", site.url, "--json", "--fail-on", "new").json
        return "site-soft-404" in summary["issues"], list(summary["gate"]["issues"])

    assert new_when(site["/"]) == (True, [])
    assert new_when(Answer(status=404)) == (False, [])
    assert new_when(site["/"]) == (True, ["site-soft-404"])


def test_a_site_with_no_https_and_no_sitemap(audit, proxied):
    site = proxied.host("docs.shop.test", tls=False)
    twin = proxied.host("www.docs.shop.test", tls=False)
    site.page("/", ["/a"], head='<link rel="shortcut icon" href="data:,">'), site.page("/a")
    site.headers["ETag"] = "1"
    site["/favicon.ico"] = Answer(status=404)
    site[MADE_UP_PATH] = '<title>App</title><meta name="robots" content="noindex">'
    assert audit(site) == ({"site-not-https", "sitemap-missing"}, set()) and not twin.requests


def test_probes_obey_robots_txt_and_the_users_limits_and_keep_secrets_from_twins(audit, proxied):
    site, www = proxied.host("shop.test"), proxied.host("www.shop.test")
    site["/sitemap.xml"] = urlset([site.page("/")])
    probed = {"site-soft-404", "site-http-twin", "site-www-twin", "favicon-missing"}
    assert audit(site, "--sitemap-only")[1] == audit(site, "--include", "/blog/*")[1] == probed
    site["/robots.txt"] = text("User-agent: *\nDisallow: /\nAllow: /$\nAllow: /sitemap.xml")
    assert audit(site, "--header", "X-Key: 1")[1] == probed
    assert set(site.paths) == {"/robots.txt", "/sitemap.xml", "/"} and not www.requests


@pytest.mark.parametrize(
    ("body", "flaw"),
    [
        (f'\ufeff<?xml version="1.0" encoding="UTF-8"?><?xml-stylesheet href="a"?>{ROOT}{ENTRY}</urlset>\n', ""),
        ("https://shop.test/\n", ""),
        ("<rss><channel><item><link>https://shop.test/</link></item></channel></rss>", ""),
        (f'\n<?xml version="1.0"?>{ROOT}{ENTRY}</urlset>', "line 2: XML or text declaration not at start"),
        (f"{ROOT}{ENTRY.replace('amp;', '')}</urlset>", "line 1: not well-formed"),
        (f"{ROOT}{ENTRY}<image:image/></urlset>", "line 1: unbound prefix"),
        (f"{ROOT}{ENTRY}", "line 1: no element found"),
        (f"<urlset>{ENTRY}</urlset>", "it lacks the protocol's namespace"),
        (f'<?xml version="1.0" encoding="Shift_JIS"?>{ROOT}{ENTRY}</urlset>', "it is not in UTF-8"),
        (f'<!DOCTYPE a [<!ENTITY b "c">]>{ROOT}{ENTRY}</urlset>', "it declares an entity"),
        (f"{ROOT}<url><loc>/tea</loc></url></urlset>", "/tea is not a whole address"),
    ],
)
def test_a_sitemap_is_read_and_what_was_forgiven_is_told(body, flaw):
    reader = SitemapReader("https://shop.test/sitemap.xml", bool, 9, FileListings(date(2025, 1, 1)))
    for byte in body.encode():
        reader.feed(bytes([byte]))
    reader.close()
    assert len(reader.pages) == 1 and reader.flaw.startswith(flaw) and bool(reader.flaw) == bool(flaw)


def test_the_lines_of_robots_txt_that_do_nothing_are_quoted():
    sound = (
        "# Noindex: no\nSitemap: https://shop.test/s.xml\nUser-agent: *\nDisallow:\nDisallow: *.pdf\nCrawl-delay: 1\n"
    )
    faulty = ["Disallow: /early", "Disallow: cart", "Noindex: /a", "Sitemap: /s.xml"]
    response = Response("https://shop.test/robots.txt", "https://shop.test/robots.txt", 200, body=sound.encode())
    assert read_robots(response).faults == ()
    body = "\n".join([faulty[0], sound, *faulty[1:]]).encode()
    assert list(read_robots(replace(response, body=body)).faults) == faulty
