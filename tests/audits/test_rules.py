from dataclasses import replace

import pytest

from arpent.audits.context.site import SiteContext
from arpent.audits.extractors.registry import current_set, current_sets
from arpent.audits.models.crawls import Crawl, CrawlState, SitemapState
from arpent.audits.rules.registry import judge_page
from arpent.core.responses import Failure, Hop
from arpent.core.settings import Thresholds
from arpent.core.urls import url_key
from arpent.sites.facts import Facts, Notes

SITE = "https://a.test"
CRAWL = Crawl(1, 1, CrawlState.DONE, "", False, 5000, False, f"{SITE}/", SitemapState.WHOLE, extractors=current_sets())
BARE = {"title": None, "meta_description": None, "h1_count": 0, "robots": "noindex"}


def page(path, **changes):
    sound = Facts(
        SITE + path, SITE + path, 200, html=True, h1_count=1, lang="en", in_sitemap=True, extractor_set=current_set()
    )
    return sound._replace(**{"title": path.ljust(30, "t"), "meta_description": path.ljust(90, "d")} | changes)


def moved(path, to, **changes):
    return page(path, final_url=SITE + to, redirects=(Hop(SITE + path, 301),), **changes)


def judge(pages, links=None, **crawl):
    """The evidence by path, for the pages that have any. Unless `links` are given, the home page links to all."""
    pages = pages if pages[0].url == f"{SITE}/" else [page("/"), *pages]
    paths = [each.url.removeprefix(SITE) for each in pages]
    links = {"/": paths[1:]} if links is None else links
    keys = [(paths.index(path), [url_key(SITE + to) for to in targets]) for path, targets in links.items()]
    site = SiteContext(
        replace(CRAWL, **crawl), Thresholds(), pages, lambda wanted: [each for each in keys if each[0] in wanted]
    )
    return {path: found for path, each in zip(paths, pages, strict=True) if (found := judge_page(each, site))}


ON_ONE_PAGE = [
    ({}, ""),
    ({"title": "é" * 15, "meta_description": "é" * 50}, ""),
    ({"title": "é" * 60, "meta_description": "é" * 160}, ""),
    ({"title": "é" * 14, "meta_description": "é" * 49}, "title-short description-short"),
    ({"title": "é" * 61, "meta_description": "é" * 161}, "title-long description-long"),
    (BARE, "title-missing description-missing h1-missing noindex"),
    ({"h1_count": 2}, "h1-multiple"),
    ({"render_differences": {"canonical": {"raw": f"{SITE}/", "rendered": f"{SITE}/p"}}}, "render-differs"),
    ({"render_differences": {"canonical": {"raw": None, "rendered": f"{SITE}/p"}}}, ""),
    ({"canonical": f"{SITE}/p"}, ""),
    ({"canonical": f"{SITE}/p/"}, "canonical-mismatch"),
    ({"robots": "follow,NoIndex"}, "noindex"),
    ({"googlebot": "NONE"}, "noindex"),
    ({"robots": "max-image-preview: none, noindexing, noimageindex"}, ""),
    ({"x_robots_tag": "bingbot: nofollow\nnoindex"}, "noindex"),
    ({"x_robots_tag": "bingbot: nofollow, Googlebot: none"}, "noindex"),
    ({"x_robots_tag": "unavailable_after: Fri, 25 Jun 2010 15:00:00 GMT, noindex"}, "noindex"),
    ({"x_robots_tag": "bingbot: nofollow, noindex\ngooglebot-news: noindex\nmax-image-preview:none"}, ""),
    (BARE | {"html": False}, ""),
    (BARE | {"status": 400}, "error"),
    (BARE | {"status": 0, "failure": Failure.TIMEOUT}, "error"),
    (BARE | {"status": 0, "failure": Failure.ROBOTS}, "robots-blocked"),
    (BARE | {"redirects": (Hop(f"{SITE}/p", 301),), "final_url": f"{SITE}/q"}, "redirect"),
    ({"in_sitemap": False}, "not-in-sitemap"),
    ({"in_sitemap": False, "robots": "noindex"}, "noindex"),
]


@pytest.mark.parametrize(("changes", "issues"), ON_ONE_PAGE)
def test_the_issues_of_one_page(changes, issues):
    found = judge([page("/p", **changes)]).get("/p", ())
    assert {id for id in found if not id.startswith("sitemap-")} == set(issues.split())


def test_duplicates_are_among_indexable_pages_of_one_language():
    same = {"title": "t" * 30, "meta_description": "d" * 90}
    found = judge(
        [
            page("/a", **same),
            page("/b", lang="EN", **same),
            page("/french", lang="fr", **same),
            page("/hidden", robots="noindex", **same),
            page("/copy", canonical=f"{SITE}/a", **same),
            moved("/old", "/a", **same),
        ]
    )
    assert found["/a"] == dict.fromkeys(["title-duplicate", "description-duplicate"], f"Shared with {SITE}/b")
    assert [path for path, issues in found.items() if any("duplicate" in id for id in issues)] == ["/a", "/b"]


def test_a_link_is_broken_when_its_page_has_an_error():
    pages = [page("/a"), page("/gone", status=404), page("/shut", status=0, failure=Failure.ROBOTS)]
    found = judge(pages, {"/": ["/a", "/shut", "/not-crawled"], "/a": ["/gone"]})
    assert "/" not in found
    assert found["/a"] == {"broken-link": f"Links to {SITE}/gone (404)"}
    assert found["/gone"] == {"error": f"HTTP 404; linked from {SITE}/a"}


def test_an_orphan_has_no_link_from_another_page_even_through_a_redirect():
    pages = [page("/alone"), page("/new"), moved("/old", "/new"), page("/vain"), moved("/mirror", "/vain")]
    found = judge(pages, {"/": ["/old"], "/vain": ["/mirror"]})
    assert [path for path, issues in found.items() if "orphan" in issues] == ["/alone", "/vain"]


def test_the_page_to_which_the_home_page_redirects_is_no_orphan():
    assert list(judge([moved("/", "/en/"), page("/en/")], {})) == ["/"]


@pytest.mark.parametrize(
    ("crawl", "issues"),
    [
        ({}, "broken-link orphan not-in-sitemap"),
        ({"sitemap_only": True}, ""),
        ({"truncated": True}, "broken-link not-in-sitemap"),
        ({"state": CrawlState.CRAWL}, "broken-link not-in-sitemap"),
        ({"sitemap": SitemapState.PARTIAL}, "broken-link orphan"),
    ],
)
def test_what_a_crawl_could_not_see_raises_no_issue(crawl, issues):
    pages = [page("/alone"), page("/unlisted", in_sitemap=False), page("/gone", status=404)]
    found = judge(pages, {"/": ["/unlisted", "/gone"]}, **crawl)
    assert {id for each in found.values() for id in each} == {"error", *issues.split()}


def noindex(count, query="", **changes):
    return [page(f"/{number}{query}", robots="noindex", **changes) for number in range(count)]


@pytest.mark.parametrize(
    ("pages", "evidence"),
    [
        ([page("/", robots="noindex"), page("/a")], "The home page is noindex"),
        ([page("/", notes=Notes(googlebot_blocked=True))], "The home page is forbidden by robots.txt"),
        ([page("/", status=404), page("/a")], "The home page fails (404)"),
        ([page("/", canonical="https://b.test/")], "The home page names another site as its canonical"),
        ([moved("/", "/0"), *noindex(1)], f"The home page leads to {SITE}/0, which is noindex"),
        ([page("/a"), *noindex(9)], "9 of the 10 other pages cannot be indexed"),
        ([page(f"/{n}", canonical=f"{SITE}/") for n in range(3)], "3 of the 3 other pages cannot be indexed"),
        ([page("/a"), *noindex(5)], None),
        ([page("/a"), *noindex(30, "?colour=red", in_sitemap=False)], None),
        ([moved("/", "/en/"), page("/en/")], None),
        ([page("/", canonical=f"{SITE}/index.html"), page("/index.html")], None),
        ([page("/", canonical=f"{SITE}/index.html")], None),
        ([page("/", status=0, failure=Failure.ROBOTS), page("/a")], None),
    ],
)
def test_a_site_cannot_be_indexed_when_its_home_page_or_nearly_every_page_cannot(pages, evidence):
    found = {path: each["site-not-indexable"] for path, each in judge(pages).items() if "site-not-indexable" in each}
    assert found == ({"/": evidence} if evidence else {})
