"""Titles, descriptions, headings, text, markup and keywords."""

from support.rule_cases import GONE, MOVED, NOINDEX, Case, canonical, on, page, pair, versions, words
from support.web import Answer, redirect

MENU = words(900, "menu")

CASES = {
    "title-missing": ([on(title=" ")], [on(h1="<h1>%</h1>")]),
    "title-long": ([on(title="t" * 61), on(title="t" + "&#x8336;" * 30)], [on(title="t" * 60)]),
    "title-short": ([on(title="t" * 14)], [on(title="t" * 15), on(title="&#x8336;" * 8)]),
    "title-duplicate": ([pair(*[page(title="Twice the same")] * 2)], [pair(page(), page())]),
    "description-missing": ([on(description="")], [on()]),
    "description-long": ([on(description="d" * 161)], [on(description="d" * 160)]),
    "description-short": ([on(description="d" * 49)], [on(description="d" * 50)]),
    "description-duplicate": ([pair(*[page(description="Twice")] * 2)], [pair(page(), page())]),
    "h1-missing": ([on(h1=""), on(h1="<h1> <img alt=''></h1>")], [on(), on(h1="<h1><img alt=Tea></h1>")]),
    "h1-multiple": ([on(body="<h1>Two</h1>")], [on(), on(body="<h1></h1>")]),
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
