"""For each rule, small sites on which it fires and on which it must not. Each is a folder, whose page `p` is judged."""

import random
from dataclasses import dataclass, field

from support.web import Answer, redirect

OUTSIDE = "https://other.test"
VIEWPORT = '<meta name="viewport" content="width=device-width">'
NOINDEX = '<meta name="robots" content="noindex">'


def words(count, seed):
    chance = random.Random(seed)
    return " ".join(f"w{chance.randrange(5000)}" for _ in range(count))


def page(head="", body="", *, title="A fine title for %", description="d" * 50 + " %", h1="<h1>Page</h1>", **more):
    """`%` becomes a word that no other page has, `$` a hundred of them, and `@/` the folder's URL."""
    head = f'<title>{title}</title><meta name="description" content="{description}">{head}'
    html = f'<html lang="{more.get("lang", "en")}"><head>{more.get("viewport", VIEWPORT)}{head}</head><body>'
    return Answer(f"{html}{more.get('menu', '')}{h1}<p>{more.get('text', '$')}</p>{body}", headers=more.get("sent", {}))


def canonical(to):
    return f'<link rel="canonical" href="{to}">'


def versions(**pages):
    return "".join(
        f'<link rel="alternate" hreflang="{code.replace("_", "-")}" href="@/{to}"/>' for code, to in pages.items()
    )


def listed_versions(**pages):
    return versions(**pages).replace("<link", "<xhtml:link")


def link(to, text="More", rel=""):
    return f'<a href="{to}" rel="{rel}">{text}</a>' if rel else f'<a href="{to}">{text}</a>'


@dataclass
class Case:
    p: Answer = field(default_factory=page)
    others: dict = field(default_factory=dict)
    sitemap: dict = field(default_factory=lambda: {"p": ""})  # each entry, with what follows its address
    way_in: str = link("@/p")  # on the home page
    neighbours: int = 0  # in a sitemap of its own
    assigned: str = ""
    ranks: tuple = ()  # most clicks first


def on(head="", body="", **more):
    return Case(page(head, body, **more))


def lastmod(text):
    return Case(sitemap={"p": f"<lastmod>{text}</lastmod>"})


def names(target):
    return Case(page(canonical("q")), {"q": target})


def pair(ours, theirs):
    return Case(ours, {"q": theirs}, way_in=link("@/p") + link("@/q"))


def deep(clicks):
    steps = [*map(str, range(1, clicks)), "p"]
    others = {step: page(body=link(steps[at + 1])) for at, step in enumerate(steps[:-1])}
    return Case(others=others | {"door": redirect("1")}, way_in=link("@/door"))


GONE = Answer(status=404)
BOTH = versions(en="p", fr="q")
HEADER = {"Link": '<@/p>; rel="alternate"; hreflang="en", <@/q>; hreflang=fr; rel=alternate'}
LISTED = listed_versions(en="p", fr="q")
MENU = words(900, "menu")
MOVED = {"q": page()}

# id: (those where it fires, those where it must not)
CASES = {
    "title-missing": ([on(title=" ")], [on()]),
    "title-long": ([on(title="t" * 61)], [on(title="t" * 60)]),
    "title-short": ([on(title="t" * 14)], [on(title="t" * 15)]),
    "title-duplicate": ([pair(*[page(title="Twice the same")] * 2)], [pair(page(), page())]),
    "description-missing": ([on(description="")], [on()]),
    "description-long": ([on(description="d" * 161)], [on(description="d" * 160)]),
    "description-short": ([on(description="d" * 49)], [on(description="d" * 50)]),
    "description-duplicate": ([pair(*[page(description="Twice")] * 2)], [pair(page(), page())]),
    "h1-missing": ([on(h1="")], [on()]),
    "h1-multiple": ([on(body="<h1>Two</h1>")], [on()]),
    "noindex": ([on(NOINDEX)], [on('<meta name="robots" content="nofollow">')]),
    "canonical-mismatch": ([names(page())], [on(canonical("p"))]),
    "error": ([Case(GONE)], [on()]),
    "robots-blocked": ([Case()], [on()]),  # robots.txt forbids the first folder
    "googlebot-blocked": ([Case()], [on()]),  # the same
    "redirect": ([Case(redirect("q"), MOVED)], [on()]),
    "broken-link": ([on(body=link("q"))], [Case(page(body=link("q")), MOVED), on(body=link(f"{OUTSIDE}/404"))]),
    "orphan": ([Case(way_in="")], [on()]),
    "not-in-sitemap": ([Case(sitemap={})], [on()]),
    "redirect-loop": ([Case(redirect("q"), {"q": redirect("p")})], [Case(redirect("q"), MOVED)]),
    "redirect-chain": (
        [Case(redirect("r"), {"r": redirect("q")} | MOVED)],
        [Case(redirect("q"), MOVED), Case(redirect("p")), Case(redirect("r"), {"r": redirect("login")})],
    ),
    "redirect-temporary": (
        [Case(redirect("q", status), MOVED) for status in (302, 303, 307)],
        [
            Case(redirect("q", 308), MOVED),
            Case(redirect("login?next=p", 302), {"login": page()}),
            Case(redirect(f"{OUTSIDE}/200", 302)),
        ],
    ),
    "link-to-redirect": (
        [Case(page(body=link("r")), {"r": redirect("q")} | MOVED)],
        [Case(page(body=link("r")), {"r": to} | MOVED) for to in (redirect("q", 302), redirect(f"{OUTSIDE}/200"))],
    ),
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
    "soft-404": (
        [
            on(title="Page not found | Shop", text="Try the search."),
            on(h1="<h1>Oups</h1>", text="La page que vous cherchez a disparu.", menu=f"<nav>{MENU}</nav>"),
        ],
        [
            on(title="404 Not Found", text="The API returns this when an id is unknown."),
            on(title="Page not found", text=words(150, "long")),
            on(NOINDEX, title="Page not found", text=""),
        ],
    ),
    "content-duplicate": (
        [pair(page(text=words(80, 1), menu="<nav>One</nav>"), page(text=words(80, 1), menu="<footer>Two</footer>"))],
        [
            pair(page(text=words(80, 2)), page(canonical("p"), text=words(80, 2))),
            pair(*[page(versions(en_GB="p", en_US="q"), text=words(80, 3))] * 2),
            pair(page(text=words(2000, 4) + " one"), page(text=words(2000, 4) + " two")),
            pair(*[page(text="Loading")] * 2),
        ],
    ),
    "content-near-duplicate": (
        [
            pair(page(text=f"Lyon {words(300, 5)} in Lyon"), page(text=f"Saint Malo {words(300, 5)} in Saint Malo")),
            pair(page(text=words(3000, 6)), page(text=f"Updated today. {words(3000, 6)}")),
        ],
        [
            pair(page(text=f"{words(100, 7)} $"), page(text=f"{words(100, 7)} $")),
            pair(*[page(text=words(300, 8))] * 2),
            pair(*[page(text="%", menu=f"<nav>{MENU}</nav>")] * 2),
            pair(*[page(text="%", menu=f'<div id="sidebar">{MENU}</div>')] * 2),
            pair(*[page(h1="", text=MENU, body='<div role="main"><h1>Page</h1>%</div>')] * 2),
        ],
    ),
    "content-thin": (
        [
            on(text=words(18, 9), menu=f"<header><form></form>{MENU}</header>"),
            on(body="<main><h1>Soon</h1></main>"),
            on(h1="", text=""),
        ],
        [
            on(text=words(19, 10)),
            on(text="", body="<form></form>"),
            on(h1="", text="Loading", body='<script src="app.js"></script>'),
            on(text="", body="<iframe></iframe>"),
            on(text="日本語の文章には単語の間に空白がありません。" * 8),
            on(body="<main>A banner</main>"),
            on(menu='<div class="sidebar">', body="</div>"),
        ],
    ),
    "lang-missing": ([on(lang="")], [on(), on(NOINDEX, lang="")]),
    "viewport-missing": ([on(viewport="")], [on(viewport='<META NAME="Viewport" content="initial-scale=1">')]),
    "page-deep": ([deep(5)], [deep(4), Case(way_in="")]),
    "nofollow-only": (
        [
            Case(way_in=link("@/p", rel="noopener NOFOLLOW")),
            Case(others={"q": page('<meta name="robots" content="nofollow">', link("p"))}, way_in=link("@/q")),
        ],
        [
            Case(way_in=link("@/p") + link("@/p#more", rel="nofollow")),
            Case(others={"q": page(body=link("p"))}, way_in=link("@/p", rel="ugc") + link("@/q")),
            Case(page(NOINDEX), way_in=link("@/p", rel="nofollow")),
            Case(way_in=""),
        ],
    ),
    "anchor-text-missing": (
        [on(body=link("q", " ")), on(body=link("q", '<img src="i" alt="">'))],
        [
            on(body=link("q", '<img src="i" alt="Tea">')),
            on(body=link("q", "<svg><title>Cart</title></svg>")),
            on(body=link("q") + link("q", "<i></i>")),
            on(body='<a href="q" aria-label="Cart"></a><a href="#top"></a><a name="end"></a>'),
        ],
    ),
    "broken-external-link": (
        [on(body=link(to)) for to in (f"{OUTSIDE}/404", f"{OUTSIDE}/410", "https://expired.test/")],
        [on(body=link(f"{OUTSIDE}/{path}")) for path in (200, 401, 403, 503, 999, "forbidden/404")],
    ),
    "image-alt-missing": (
        [on(body='<img src="tea.png">')],
        [on(body='<img src=a alt><img src=b alt=""><img src=c width=1><img src=d role=presentation><img>')],
    ),
    "mixed-content": (
        [
            on('<link rel="stylesheet" href="http://other.test/a.css">'),
            on(body='<script src="HTTP://other.test/a.js"></script>'),
            on(body='<img alt="" srcset="a.png 1x, http://other.test/b.png 2x">'),
        ],
        [
            on('<link rel="profile" href="http://other.test/x">', '<img src="//other.test/a?from=http://b">'),
            on(body='<img src="http://other.test/a">', sent={"Content-Security-Policy": "upgrade-insecure-requests"}),
        ],
    ),
    "json-ld-invalid": (
        [on('<script type="application/ld+json">{"name": "Tea",}</script>')],
        [
            on('<script type="application/ld+json">//<![CDATA[\n{"name": "Tea"}\n//]]></script><script>{a}</script>'),
            on(f'<script type="application/ld+json">{"[" * 5000}{"]" * 5000}</script>'),
        ],
    ),
    "keyword-target-not-indexable": (
        [Case(page(NOINDEX), assigned="sencha"), Case(GONE, assigned="matcha")],
        [Case(assigned="oolong"), Case(Answer(b"%PDF", type="application/pdf"), assigned="catalogue")],
    ),
    "ranking-page-not-indexable": (
        [Case(GONE, ranks=("chai",))],
        [Case(ranks=("assam",)), Case(redirect("q"), MOVED, ranks=("ceylon",))],
    ),
    "keyword-not-in-title-or-h1": (
        [Case(assigned="iron kettle"), Case(page(title="Mugs"), ranks=("cups", "mugs"))],
        [
            Case(page(title="Glass teapots"), assigned="teapot in glass"),
            Case(page(h1="<h1>Théière</h1>", lang="fr"), assigned="theieres"),
            Case(page(title="Strainers"), ranks=("strainer", "filter")),
        ],
    ),
}
