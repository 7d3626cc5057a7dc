"""How findings are grouped, and what is taken as intended, without a crawl."""

import random

import pytest

from arpent.audits.causes.findings import PageSet
from arpent.audits.causes.grouping import CauseFinder
from arpent.audits.context.intent import Purpose
from arpent.audits.context.site import SiteContext
from arpent.audits.models.crawls import Crawl, CrawlState, SitemapState
from arpent.audits.rules.rule import about
from arpent.core.responses import Failure
from arpent.core.settings import Thresholds
from arpent.sites.facts import Facts

HOME = "https://shop.test"
NOINDEX, BLOCKED = {"robots": "noindex"}, {"status": 0, "html": False, "failure": Failure.ROBOTS}


def page(path, **facts):
    return Facts(HOME + path, HOME + path, **{"status": 200, "html": True, "fingerprint": path.encode()} | facts)


def context(pages, sitemap=SitemapState.WHOLE):
    crawl = Crawl(1, 1, CrawlState.DONE, "", False, 9999, False, f"{HOME}/", sitemap)
    return SiteContext(crawl, Thresholds(), pages, lambda ranks: ())


def found_in(pages, findings):
    finder = CauseFinder(context(pages))
    for each, found in zip(pages, findings, strict=True):
        finder.note(each, found)
    return [(cause, list(ranks)) for cause, ranks in finder.find()]


@pytest.mark.parametrize("seed", range(10))
def test_every_finding_is_in_a_cause(seed):
    dice = random.Random(seed)
    folders = [dice.choice(["/", "/a/", "/a/b/", "/c/", "/?sort="]) for _ in range(150)]
    pages = [page(f"{folder}{at}", **NOINDEX if dice.random() < 0.2 else {}) for at, folder in enumerate(folders)]
    rates = {folder: dice.choice([0, 0.3, 0.8, 1]) for folder in sorted(set(folders))}
    findings = []
    for each, folder in zip(pages, folders, strict=True):
        images = [f"/{dice.randrange(4 + 30 * seed)}.png" for _ in range(dice.randrange(3))]
        found = {"h1-missing": dice.random() < rates[folder] and "None", "noindex": each.noindex()}
        found |= dict.fromkeys(["mixed-content", "image-alt-missing"], images and about(images, "Images"))
        findings.append({id: evidence for id, evidence in found.items() if evidence})

    causes = found_in(pages, findings)

    assert len({cause.id for cause, _ in causes}) == len(causes)
    assert all(cause.pages == len(set(ranks)) == len(ranks) for cause, ranks in causes)
    for id in ("h1-missing", "noindex", "mixed-content", "image-alt-missing"):
        having = [at for at, found in enumerate(findings) if id in found]
        told = sorted(at for cause, ranks in causes if cause.issue == id for at in ranks)
        assert (told if id in ("h1-missing", "noindex") else sorted(set(told))) == having
    for cause, ranks in causes:
        if cause.kind == "object":
            assert ranks == [
                at
                for at, found in enumerate(findings)
                if cause.issue in found and cause.subject in found[cause.issue].names
            ]


@pytest.mark.parametrize(
    ("faulty", "expected"),
    [
        (range(40), ["No H1, on every page"]),
        (range(1, 40), ["No H1, on most pages"]),
        (range(10), ["No H1, on every page under /a/"]),
        ([*range(8), 35], ["No H1, on most pages under /a/", "No H1"]),
        (range(20), ["No H1, on every page under /a/", "No H1, on every page under /b/"]),
        ([at for at in range(40) if at % 4], ["No H1, on most pages"]),
        ([0, 10, 20], ["No H1"]),
    ],
)
def test_a_fault_is_told_of_the_part_of_the_site_that_has_it(faulty, expected):
    pages = [page(f"/{'abcd'[at // 10]}/{at}") for at in range(40)]
    causes = found_in(pages, [{"h1-missing": "None"} if at in faulty else {} for at in range(40)])
    assert [cause.summary for cause, _ in causes] == expected


def test_objects_that_each_page_has_to_itself_are_one_cause():
    pages = [page(f"/{at}") for at in range(60)]
    findings = [{"mixed-content": about(["http://cdn.test/logo", f"http://cdn.test/{at}"], "Two")} for at in range(60)]
    assert [(cause.kind, cause.pages) for cause, _ in found_in(pages, findings)] == [("object", 60), ("site", 60)]


@pytest.mark.parametrize(
    ("path", "facts", "sitemap", "purpose"),
    [
        ("/thanks", NOINDEX, "whole", "KEPT_OUT"),
        ("/thanks", NOINDEX, "none", "KEPT_OUT"),
        ("/thanks", NOINDEX, "partial", "SEARCH"),
        ("/thanks", NOINDEX | {"in_sitemap": True}, "whole", "SEARCH"),
        ("/blog/?reply=1", {"canonical": f"{HOME}/blog/"}, "whole", "KEPT_OUT"),
        ("/index.html", {"canonical": f"{HOME}/", "fingerprint": b"/"}, "whole", "KEPT_OUT"),
        ("/kettle", {"canonical": f"{HOME}/"}, "whole", "SEARCH"),
        ("/kettle", {"canonical": "https://staging.test/kettle"}, "whole", "SEARCH"),
        ("/admin/", BLOCKED, "none", "KEPT_OUT"),
        ("/products/kettle", BLOCKED, "none", "SEARCH"),
        ("/blog/page/2/", {}, "whole", "LATER_PAGE"),
        ("/blog/?tag=a&page=3", {}, "whole", "SEARCH"),
        ("/blog/?page=3", {}, "whole", "LATER_PAGE"),
        ("/blog/?page=1", {}, "whole", "SEARCH"),
        ("/page-2", {}, "whole", "SEARCH"),
    ],
)
def test_a_purpose_needs_evidence(path, facts, sitemap, purpose):
    asked = page(path, **facts)
    site = context([page("/"), page("/blog/"), page("/page-1"), asked], SitemapState(sitemap))
    assert site.intent.purpose(asked) is Purpose[purpose]


def test_a_large_set_of_pages_gives_them_back():
    ranks, pages = sorted(random.Random(1).sample(range(60_000), 5000)), PageSet(60_000)
    for rank in ranks:
        pages.add(rank)
    assert (list(pages), pages.count) == (ranks, 5000)
