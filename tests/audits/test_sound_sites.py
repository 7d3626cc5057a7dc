"""Unusual sites that are sound raise no alarm, and a page that is read in part misleads no rule."""

import pytest
from support.audits import rows_of
from support.web import Answer, anchors, redirect, urlset

from arpent.audits.crawl.render import without_scripts
from arpent.audits.merge.decisions import merged_page
from arpent.audits.models.crawls import Crawl, CrawlState
from arpent.core import limits
from arpent.core.url_patterns import UrlFilter
from arpent.sites.facts import Facts

PATHS = [f"/p{number}" for number in range(12)]
SIGN_IN = '<title>Sign in</title><meta name="robots" content="noindex"><form><input type="password"></form>'
MAINTENANCE = "<title>Maintenance | Tea shop</title><p>Please try later.</p>"


def canonical(url):
    return f'<link rel="canonical" href="{url}">'


def one_page(site):
    site.page("/")


def language_home(site):
    site["/"] = redirect("/en/", 302)
    site.page("/en/", ["/en/a"]), site.page("/en/a")


def index_as_canonical(site):
    site.page("/", ["/a"], canonical("/index.html")), site.page("/index.html", ["/a"]), site.page("/a")


def members(site):
    site.page("/", ["/about", *PATHS]), site.page("/about")
    site.update(dict.fromkeys(PATHS, SIGN_IN))


def one_shell(site):
    site["/sitemap.xml"] = urlset(site.url + path for path in ("/", *PATHS[:4]))
    site.update(dict.fromkeys(("/", *PATHS), f'<title>App</title>{canonical("/")}<script src="/app.js"></script>'))


def canonicals_without_endings(site):
    site.page("/", [f"{path}.html" for path in PATHS[:4]])
    for path in PATHS:
        site.page(f"{path}.html", head=canonical(path)), site.page(path)


@pytest.mark.parametrize(
    "build", [one_page, language_home, index_as_canonical, members, one_shell, canonicals_without_endings]
)
def test_a_sound_site_is_neither_unseen_nor_unindexable(arpent, site, build):
    build(site)
    for _ in range(2):
        summary = arpent("audit", site.url, "--json", "--fail-on", "new").json
        assert summary["ok"] and "site-not-indexable" not in summary["issues"]


def test_pages_that_all_name_the_home_page_as_their_canonical_are_not_indexable(arpent, site):
    site.page("/", PATHS[:3])
    for path in PATHS:
        site.page(path, head=canonical("/"))
    assert arpent("audit", site.url, "--json").json["issues"]["site-not-indexable"] == 1


def test_a_bare_maintenance_page_is_no_reading_on_a_first_audit_or_on_half_a_site(arpent, site):
    site.gate = lambda request: Answer(status=404) if request.path == "/robots.txt" else MAINTENANCE
    first = arpent("audit", site.url)
    assert first.code == 1 and "maintenance" in first.err
    site.gate = None
    site.page("/", ["/a", "/b"]), site.page("/a"), site.page("/b", ["/deep"]), site.page("/deep")
    arpent("audit", site.url)
    site["/b"] = MAINTENANCE
    for _ in range(2):
        arpent("audit", site.url)
    rows = rows_of(arpent, site)
    assert rows["/b"]["h1"] == "Page /b" and rows["/deep"]["seen"]


def test_a_page_that_is_cut_makes_no_orphan_and_clears_none(either_database, arpent, site):
    def audit(*paths, padding):
        site["/sitemap.xml"] = urlset([f"{site.url}/", *map(site.page, ("/alone", *paths))])
        site.page("/", body=f"<!--{' ' * padding}-->{anchors(paths)}")
        summary = arpent("audit", site.url, "--json").json
        return list(rows_of(arpent, site, "--issue", "orphan")), "orphan" in summary["not_checked"]

    assert audit("/a", padding=limits.PAGE_BYTES) == ([], True)
    assert audit("/a", padding=0) == (["/alone"], False)
    assert audit("/a", "/new", padding=limits.PAGE_BYTES) == (["/alone"], True)


def test_a_page_whose_scripts_failed_keeps_its_last_reading_unless_its_html_changed():
    url, crawl = "https://shop.test/", Crawl(2, 1, CrawlState.DONE, "", False, 9, False, render=True)
    raw = Facts(url, url, 200, html=True, title="Loading", crawled_at="today")
    differences = {"title": {"raw": "Loading", "rendered": "Tea"}}
    rendered = raw._replace(title="Tea", render_differences=differences, crawled_at="yesterday")
    failed = without_scripts(raw, "timeout")
    kept, changed = (
        merged_page(crawl, page, rendered, UrlFilter((), ()), links_cut=True)
        for page in (failed, failed._replace(robots="noindex"))
    )
    assert (kept.title, kept.notes.read_at, kept.detail) == ("Tea", "yesterday", failed.detail)
    assert (changed.title, changed.indexable) == ("Loading", False)
