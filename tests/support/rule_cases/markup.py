"""The head, text, forms, directives and addresses."""

from support.rule_cases import MOVED, NOINDEX, OUTSIDE, Case, canonical, link, on, page, pair, versions
from support.web import Answer

LOREM = "Lorem ipsum dolor sit amet, consectetur"
CARD = '<meta property="og:title" content="Tea"><meta property="og:image" content="https://other.test/200">'
PHP = "<b>Warning</b>:  Undefined variable in <b>/var/www/index.php</b> on line <b>3</b>"
SAME = "One and the same title"


def robots(content, **more):
    return on(f'<meta name="robots" content="{content}">', **more)


def viewport(content):
    return on(viewport=f'<meta name="viewport" content="{content}">')


def at(name, answer=None, **others):
    """The page that is judged has another name than `p`, and no sitemap lists it."""
    return Case(answer or page(), others, sitemap={}, way_in=link(f"@/{name}"), name=name)


def twins(name, other, title=SAME):
    return Case(page(title=SAME), {other: page(title=title)}, {name: "", other: ""}, name=name)


def raw(body, type="text/html"):
    return Case(Answer(body, type=type))


CASES = {
    "title-multiple": ([on("<title>Two</title>")], [on(body="<svg><title>Cart</title></svg>")]),
    "title-placeholder": (
        [on(title=title) for title in ("Untitled Document", "Vite + React", "{{ page.title }} | Shop")],
        [on(title="Untitled (1982), by Basquiat"), on(title="undefined - JavaScript")],
    ),
    "description-multiple": (
        [on('<meta name="Description" content="Two">')],
        [on('<meta name="description" content=""><meta property="og:description" content="Two">')],
    ),
    "description-repeats-title": ([on(title="Green tea", description="Green Tea")], [on(title="", description="")]),
    "h1-duplicate": (
        [pair(*[page(h1="<h1>Kettles</h1>")] * 2)],
        [
            Case(page(body=link("page/2/"), h1="<h1>News</h1>"), {"page/2/": page(h1="<h1>News</h1>")}),
            pair(page(h1="<h1>Cups</h1>"), page(NOINDEX, h1="<h1>Cups</h1>")),
        ],
    ),
    "heading-skipped": (
        [on(body="<h2>A</h2><h4>B</h4>")],
        [
            on(body="<h2>A</h2><h3>B</h3><h4>C</h4><h2>D</h2><footer><h5>E</h5></footer>", menu="<h4>Menu</h4>"),
            on(h1="<main><h1>Page</h1></main><div><h3>Related</h3></div>"),
        ],
    ),
    "placeholder-text": (
        [
            on(body=f"<p>{filler}</p>")
            for filler in (
                LOREM,
                LOREM.upper(),
                "Lorem ipsum dolor, sit amet",
                "<b>Lorem Ipsum</b> is simply dummy text",
            )
        ],
        [
            on(body=f'<pre>{LOREM}</pre><p title="{LOREM}">Not &ldquo;Lorem ipsum dolor sit amet&hellip;&rdquo;.'),
            on(text=LOREM, title="What is Lorem Ipsum?"),
        ],
    ),
    "text-garbled": (
        [on(text="Un cafÃ© noir"), raw(b"<p>caf\xe9", "text/html; charset=utf-8")],
        [on(text="SÃO PAULO, MAÇÃ, \ufffd <code>cafÃ©</code>"), raw(b"<p>caf\xe9", "text/html; charset=latin1")],
    ),
    "program-error-shown": ([on(body=PHP)], [on(body=PHP.replace("<", "&lt;"))]),
    "canonical-other-site": (
        [on(canonical(f"{OUTSIDE}/never-asked"))],
        [on(canonical("p")), on(f'<link rel="canonical" media="print" href="{OUTSIDE}/never-asked">')],
    ),
    "hreflang-relative": (
        [on(f'<link rel="alternate" hreflang="en" href="{to}">') for to in ("p", "//other.test/never-asked")],
        [on(versions(en="p") + '<link rel="alternate" type="application/rss+xml" hreflang="en" href="feed">')],
    ),
    "hreflang-language-mismatch": (
        [on(versions(fr="p"))],
        [on(versions(en_GB="p", de="p")), on(versions(x_default="p")), on(versions(no="p"), lang="nb-NO")],
    ),
    "meta-nofollow": (
        [robots("nofollow"), on(sent={"X-Robots-Tag": "nofollow"})],
        [robots("noindex, nofollow"), on(sent={"X-Robots-Tag": "bingbot: nofollow"})],
    ),
    "robots-directive-conflict": (
        [robots("index, follow", sent={"X-Robots-Tag": "noindex"}), on(NOINDEX + NOINDEX.replace("no", ""))],
        [
            robots("noindex, follow"),
            on('<meta name="robots" content="index"><meta name="googlebot" content="noindex">'),
        ],
    ),
    "robots-directive-misspelt": (
        [robots(word) for word in ("no-follow", "no index", "noidex", "index, nofolow")],
        [robots("index, follow, noodp, noarchive, noai, noimageai, max-snippet:-1, max-image-preview:large")],
    ),
    "snippet-forbidden": (
        [robots("nosnippet"), robots("max-snippet: 0")],
        [robots("max-snippet:-1, max-video-preview:0")],
    ),
    "lang-invalid": (
        [on(lang=lang) for lang in ("en_US", "jp", "english")],
        [on(lang=lang) for lang in ("es-419", "zh-Hant-TW", "fil", "EN-gb")],
    ),
    "image-size-missing": (
        [on(body='<img src="tea.png" alt="">')],
        [on(body='<img src=a alt width=9 height=9><img src=b alt class=icon><img src="data:," alt>')],
    ),
    "form-insecure": (
        [on(body='<form action="http://other.test/send"></form>')],
        [on(body='<form></form><form action="javascript:go()"></form><form action="//other.test/send"></form>')],
    ),
    "form-label-missing": (
        [on(body='<form><label>Name</label><input name="name"></form>')],
        [
            on(
                body="<form><label>A<input></label><label for=b>B</label><select id=b></select><input type=HIDDEN>"
                '<input placeholder=C><p style="display: none"><input name=trap></p></form>'
            )
        ],
    ),
    "head-ended-early": (
        [on('<img src="data:,">' + canonical("p")), on(viewport='Oops<meta name="viewport" content="a">')],
        [
            on('<noscript><img src="data:,"></noscript>' + canonical("p"), '<meta itemprop="a" content="b">'),
            on('<img src="data:,"><link rel="preconnect" href="//other.test">'),
        ],
    ),
    "doctype-missing": (
        [raw("<html><title>Tea</title>")],
        [raw("\ufeff<!-- a -->\n<!DOCTYPE html><title>Tea</title>")],
    ),
    "charset-missing": (
        [on(text="thé")],
        [on(text="th&eacute;"), on('<meta charset="utf-8">', text="thé"), raw("<p>thé", "text/html;charset=utf-8")],
    ),
    "viewport-fixed-width": ([viewport("width=1024")], [viewport("width=device-width; initial-scale=1")]),
    "viewport-blocks-zoom": (
        [viewport("user-scalable=no"), viewport("width=device-width, maximum-scale=1.0")],
        [viewport("user-scalable=yes, maximum-scale=5, minimum-scale=1")],
    ),
    "timed-refresh": (
        [on('<meta http-equiv="refresh" content="300">'), on(sent={"Refresh": "1800; url=/logout"})],
        [on('<noscript><meta http-equiv="refresh" content="5;url=q"></noscript>')],
    ),
    "open-graph-incomplete": ([on('<meta property="og:title" content="Tea">')], [on(), on(CARD)]),
    "open-graph-address-wrong": (
        [on('<meta property="og:image" content="/a.png">'), on('<meta property="og:url" content="https://shop.test">')],
        [on(CARD + '<meta property="og:url" content="@/p">')],
    ),
    "url-session-id": ([at("p?PHPSESSID=" + "a1" * 16)], [at("p?sid=12")]),
    "url-variant": (
        [twins("P", "p"), twins("p", "p/"), twins("a/index.html", "a/")],
        [twins("P", "p", title="Another page altogether"), twins("p", "q"), twins("p/", "p")],
    ),
    "url-repeats-folders": ([at("tea/a/tea/b/tea/")], [at("tea/tea/01/01/01/")]),
    "url-malformed": ([at("green%20tea"), at("a//b")], [at("p?q=a%20b//c"), at("web/https://a.test/")]),
    "url-long": ([at("a" * 200)], [at("%C3%A9" * 100)]),
    "url-many-parameters": ([at("p?a=1&b=2&c=3&d=4")], [at("p?a=1&b=2&c=3")]),
    "search-page-indexable": ([at("?s=tea"), at("search?q=tea")], [at("search"), at("search?q=a", page(NOINDEX))]),
    "pagination-canonical": (
        [at("p?page=2", page(canonical("p")), p=page()), at("p/page/12/", page(canonical("@/p")), p=page())],
        [at("p?page=1", page(canonical("p")), p=page()), at("p?page=2", page(canonical("q")), **MOVED)],
    ),
    "pagination-not-linked": (
        [on('<link rel="next" href="q">')],
        [Case(page('<link rel="next" href="r"><link rel="next" href="q">', link("q#top")), MOVED)],
    ),
}

# In test_site_rules.py.
TESTED_ELSEWHERE = {
    *("site-soft-404", "site-not-https", "site-http-twin", "site-www-twin", "robots-txt-invalid", "sitemap-malformed"),
    *("sitemap-gone", "sitemap-missing", "compression-missing", "cache-validators-missing", "hsts-missing"),
    *("security-headers-missing", "favicon-missing"),
}
