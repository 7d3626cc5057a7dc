"""Directives, canonicals, sitemaps and hreflang."""

from support.rule_cases import GONE, MOVED, NOINDEX, OUTSIDE, Case, canonical, on, page, pair, versions
from support.web import Answer, redirect


def listed_versions(**pages):
    return versions(**pages).replace("<link", "<xhtml:link")


def lastmod(text):
    return Case(sitemap={"p": f"<lastmod>{text}</lastmod>"})


def until(date, agent="googlebot"):
    return on(sent={"X-Robots-Tag": f"{agent}: unavailable_after: {date}, noarchive"})


def names(target):
    return Case(page(canonical("q")), {"q": target})


BOTH = versions(en="p", fr="q")
HEADER = {"Link": '<@/p>; rel="alternate"; hreflang="en", <@/q>; hreflang=fr; rel=alternate'}
LISTED = listed_versions(en="p", fr="q")

CASES = {
    "noindex": (
        [
            on(NOINDEX),
            *map(until, ("2020-01-01", "25 Jun 2010 15:00:00 PST", "Friday, 25-Jun-10 15:00 GMT", "1 May 2020")),
        ],
        [
            on('<meta name="robots" content="nofollow">'),
            until("2999-01-01T00:00:00Z"),
            until("soon"),
            until("2020-01-01", "bingbot"),
        ],
    ),
    "canonical-mismatch": ([names(page())], [on(canonical("p"))]),
    "error": ([Case(GONE)], [on()]),
    "robots-blocked": ([Case()], [on()]),  # robots.txt forbids the first folder
    "googlebot-blocked": ([Case()], [on()]),  # the same
    "not-in-sitemap": ([Case(sitemap={})], [on()]),
    "canonical-to-error": ([names(GONE)], [names(page()), on(canonical(f"{OUTSIDE}/never-asked"))]),
    "canonical-to-noindex": ([names(page(NOINDEX))], [names(page()), on(NOINDEX + canonical("p"))]),
    "canonical-to-redirect": ([names(redirect("p"))], [names(page())]),
    "canonical-chain": ([names(page(canonical("r")))], [names(page(canonical("q")))]),
    "canonical-conflict": (
        [on(canonical("p") + canonical("q")), on(canonical("p"), sent={"Link": "<@/q>; rel=canonical"})],
        [on(canonical("p") + canonical("@/p#top"), sent={"Link": '<@/p>; rel="canonical"'})],
    ),
    "canonical-outside-head": (
        [on(body=canonical("p")), on("<div></div>" + canonical("p"))],
        [on("<noscript><img src=i></noscript>" + canonical("p")), on(canonical("p"), canonical("p"))],
    ),
    "sitemap-too-large": ([Case(neighbours=50_000)], [Case(neighbours=49_999)]),
    "sitemap-noindex": ([on(NOINDEX)], [Case(page(NOINDEX), sitemap={})]),
    "sitemap-non-canonical": ([names(page())], [on(canonical("p")), Case(page(canonical("q")), sitemap={})]),
    "sitemap-redirect": ([Case(redirect("q"), MOVED)], [Case(redirect("q"), MOVED, sitemap={"q": ""})]),
    "sitemap-lastmod-invalid": (
        [lastmod(text) for text in ("09/03/2020", "2020-02-30", "2020-03-09 10:00:00", "2020-03-09T10:00:00")],
        [lastmod(text) for text in ("2020", " 2020-03-09\n", "<![CDATA[2020-03-09T10:00:00.5+01:00]]>", "", "2999")],
    ),
    "sitemap-lastmod-future": ([lastmod("2999-01-01")], [lastmod("2020-01-01"), lastmod("soon")]),
    "hreflang-no-return": (
        [
            Case(page(BOTH), MOVED),
            pair(page(sent=HEADER), page(versions(fr="q"))),
            Case(others=MOVED, sitemap={"p": LISTED, "q": ""}),
        ],
        [
            Case(page(BOTH), {"q": page(sent=HEADER)}),
            Case(page(BOTH), MOVED, sitemap={"p": "", "q": LISTED}),
            Case(page(BOTH), MOVED, sitemap={"p": "", "q": "", "./q": LISTED}),
            Case(page(BOTH), {"q": GONE}),
            Case(page(BOTH + canonical("q")), MOVED),
            on(versions(en="p") + f'<link rel="alternate" hreflang="fr" href="{OUTSIDE}/never-asked">'),
        ],
    ),
    "hreflang-invalid-code": (
        [
            *(on(versions(**{code: "p"})) for code in ("en_UK", "us", "es_419", "english")),
            on('<link rel="alternate" hreflang="en_GB" href="p">'),
            Case(sitemap={"p": listed_versions(jp="p")}),
            Case(Answer(b"%PDF", type="application/pdf", headers={"Link": "<@/p>; rel=alternate; hreflang=gb"})),
        ],
        [on(versions(EN_gb="p", zh_Hant="p", zh_Hans_US="p", x_default="p", uk="p"))],
    ),
    "hreflang-not-indexable": (
        [Case(page(BOTH), {"q": each}) for each in (GONE, page(NOINDEX), redirect("p"), page(canonical("p")))],
        [Case(page(BOTH), MOVED), Case(page(versions(en="p", x_default="q")), {"q": redirect("p", 302)})],
    ),
    "hreflang-conflict": (
        [Case(page(BOTH), sitemap={"p": listed_versions(FR="r")})],
        [Case(page(BOTH, sent=HEADER), sitemap={"p": LISTED})],
    ),
    "hreflang-outside-head": ([on(body=BOTH)], [on(BOTH, '<a rel="alternate" hreflang="de" href="p">Deutsch</a>')]),
    "hreflang-no-self": (
        [on(versions(fr="q"))],
        [on(BOTH), on('<link rel="alternate" type="application/rss+xml" hreflang="en" href="feed">')],
    ),
}

TESTED_ELSEWHERE = {"render-differs", "site-not-indexable"}  # in test_rules.py
