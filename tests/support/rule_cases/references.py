"""How links are written, and what pages load."""

import gzip
import struct

from support.rule_cases import GONE, MOVED, NOINDEX, OUTSIDE, Case, link, on, page
from support.web import Answer, redirect

KEPT = {"Cache-Control": "public, max-age=31536000"}
SECTIONS = {"q": page(body='<h2 id="été">Summer</h2><a name="old"></a><p id="user-content-use">'), "r": redirect("q")}
SHELL = Answer('<title>App</title><div id="app"></div><script>start()</script>')
TESTED_ELSEWHERE = {"resource-blocked", "link-to-http"}  # in test_links.py, on a site of their own


def png(width=9, height=9, size=100, headers=KEPT):
    start = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">IIBB", width, height, 8, 2)
    return Answer(start.ljust(size, b"\0"), type="image/png", headers=headers)


def code(size=100, type="text/css", packed=False, headers=KEPT):
    body = b"a" * size
    return Answer(
        gzip.compress(body, 1) if packed else body,
        200,
        type,
        headers | ({"Content-Encoding": "gzip"} if packed else {}),
    )


def loads(markup, answer, **others):
    """The page loads `f`, which gives this answer."""
    return Case(page(body=markup), {"f": answer, **others})


def broken_or_not(markup, sound, *fires):
    doubtful = (Answer(status=403), Answer(status=503))
    return [loads(markup, GONE), *fires], [loads(markup, answer) for answer in (sound, *doubtful)]


def linking(*hrefs, text="The guide", others=SECTIONS):
    return Case(page(body="".join(link(href, text) for href in hrefs)), others)


IMAGE, STYLE, SCRIPT = '<img src="f" alt="">', '<link rel="stylesheet" href="f">', '<script src="f"></script>'
BOXED = '<img src="f" alt="" width="100" height="50">'

CASES = {
    "broken-image": broken_or_not(
        IMAGE,
        png(),
        loads('<img src="ok" srcset="ok 1x, f 2x" alt="">', GONE, ok=png()),
        loads('<img src="data:," data-src="f" alt="">', GONE),
        loads('<img data-later="f" alt=""><noscript><img src="f" alt=""></noscript>', GONE),
        loads('<input type="Image" src="f" alt="Send">', GONE),
        loads(IMAGE, Answer(status=400)),
        loads(IMAGE, page()),
        loads(IMAGE, redirect("f")),
        on(body=f'<img src="{OUTSIDE}/410" alt="">'),
    ),
    "broken-stylesheet": broken_or_not(STYLE, code(), loads(STYLE, page())),
    "broken-script": (
        [loads(SCRIPT, GONE), loads('<link rel="modulepreload" href="f">', GONE)],
        [
            loads(SCRIPT, code(type="text/html")),
            loads(SCRIPT, Answer("<html><title>Down for maintenance</title>")),
            loads('<script type="text/template" src="f"></script>', GONE),
        ],
    ),
    "broken-font": (
        [loads('<link rel="preload" as="font" href="f">', GONE)],
        [loads('<link rel="prefetch" href="f">', GONE)],
    ),
    "broken-media": (
        [loads('<video><source src="f"></video>', GONE)],
        [loads('<audio src="f"></audio>', code(type="audio/ogg"))],
    ),
    "broken-frame": (
        [loads('<iframe src="f"></iframe>', GONE), loads('<iframe src="f"></iframe>' + link("f"), GONE)],
        [loads('<iframe src="f"></iframe>', page()), on(body='<iframe src="about:blank"></iframe>')],
    ),
    "image-heavy": (
        [loads(IMAGE, png(size=500_001))],
        [loads(IMAGE, png(size=500_000)), loads(IMAGE, code(600_000, "image/svg+xml", True))],
    ),
    "image-oversized": (
        [loads(BOXED, png(301, 151, 50_000))],
        [
            loads(BOXED, png(300, 150, 50_000)),
            loads(BOXED, png(900, 450, 2000)),
            loads(BOXED.replace("alt", 'srcset="f 900w" alt'), png(900, 450, 50_000)),
        ],
    ),
    "resource-too-large": (
        [loads(SCRIPT, code(2_000_001, packed=True))],
        [loads(SCRIPT, code(2_000_000, packed=True))],
    ),
    "resource-redirect": (
        [loads(IMAGE, redirect("ok"), ok=png())],
        [loads(IMAGE, png()), loads(IMAGE, redirect("gone")), loads(IMAGE, redirect(f"{OUTSIDE}/200", 302))],
    ),
    "resource-uncompressed": (
        [loads(STYLE, code(10_000))],
        [loads(STYLE, code(10_000, packed=True)), loads(STYLE, code(9999)), loads(IMAGE, png(size=10_000))],
    ),
    "resource-uncached": (
        [loads(IMAGE, png(size=10_000, headers=sent)) for sent in ({}, {"Cache-Control": "max-age=0", "Expires": "0"})],
        [loads(IMAGE, png(size=10_000, headers=sent)) for sent in (KEPT, {"Expires": "Fri, 01 Jan 2100 00:00:00 GMT"})],
    ),
    "resource-on-dev-host": ([on(body='<img src="https://staging.shop.test/a.png" alt="">')], [loads(IMAGE, png())]),
    "page-too-large": ([on(body=f"<!--{'x' * 2_000_000}-->")], [on()]),
    "broken-fragment": (
        [linking("q#none"), linking("q#OLD"), linking("r#none"), linking("#none"), linking("p#none:~:text=a")],
        [
            linking(
                "q#été", "q#old", "r#old", "q#use", "q#TOP", "#", "q#:~:text=Summer", "q#/route", "q#!a", "q#page=2"
            ),
            linking("q#tab", others={"q": SHELL}),
            linking("q#page2", others={"q": code(type="application/pdf")}),
            linking("q#none", others={}),
            on(body='<a href="#menu" data-toggle="collapse">Menu</a><a href="#here" id="here">Here</a>'),
        ],
    ),
    "link-malformed": (
        [
            linking(href)
            for href in (
                *("htp://shop.test/", "https//shop.test/", "www.shop.test/a", "me@shop.test", "http://"),
                *("https://www.shop,test/", "https://shop..test", "https://.test/"),
            )
        ],
        [
            linking("tel:+15550100", "mailto:me@shop.test", "whatsapp://send", "ftp://a.test/", "tftp://a.test/"),
            linking("http://&lt;server>/git", text="http://&lt;server>/git"),
            linking(
                "logo@two.png",
                "https.html",
                "q?next=http://a.test/",
                "https://shop.test/a,b/../c",
                "https://shop.test?a,b",
            ),
            linking("www.shop.test/", others={"www.shop.test/": page()}),
        ],
    ),
    "link-to-dev-host": (
        [linking("https://staging.shop.test/"), linking("https://dev.shop.test/link-to-dev-host/fires1/p")],
        [linking("https://dev.shop.test/api", "https://staging.other.test/")],
    ),
    "link-with-tracking": (
        [linking("q?a=1&utm_source=blog")],
        [linking("q?", "q?utmost=1", f"{OUTSIDE}/?utm_source=200")],
    ),
    "anchor-text-generic": (
        [linking("q", text="Click here!"), linking("q", text="Lire la suite »")],
        [
            Case(page(body=link("q", "Kettles") + link("q", "Read more")), MOVED),
            linking("q", text="Read more about kettles"),
            linking(f"{OUTSIDE}/200", text="here"),
            Case(page(NOINDEX, link("q", "here")), MOVED),
        ],
    ),
    "redirect-to-home": ([Case(redirect("/")), Case(redirect("/", 302))], [Case(redirect("q"), MOVED)]),
}
