"""Whole pages: what is content, what is not, and what else a page tells."""

import random

import pytest

from arpent.core.responses import Response
from arpent.harvests.convert.documents import read_document, read_template
from arpent.harvests.convert.frames import with_frames

SITE = "https://docs.example.com"
TEXT = "Set the token before you start the service, and read its log when a request is refused. " * 4
ARTICLE = f"<h1>Install</h1><p>{TEXT}</p><h2>Check</h2><p>It runs.</p>"
MARKDOWN = f"# Install\n\n{TEXT.strip()}\n\n## Check\n\nIt runs.\n"
MENU = "".join(f'<li><a href="/{name}">{name} page</a></li>' for name in ("pricing", "keys", "roles", "limits"))


def read(body, head="<title>Install | Acme</title>", kind="text/html", path="/guide/install"):
    html = f'<!doctype html><html lang="en-GB"><head>{head}</head>{body}</html>'
    return read_document(Response(SITE + path, SITE + path, 200, {"content-type": kind}, html.encode()), SITE + path)


@pytest.mark.parametrize(
    "frame",
    [
        "<nav>{menu}</nav><main>{article}</main><footer>Acme Ltd</footer>",
        "<main><header>Search</header></main><h1>Install</h1><div class=article_body>{rest}</div><p>Other</p>",
        "<header><h1>Acme</h1>{menu}</header><article>{article}</article><aside><ul>{menu}</ul></aside>",
        "<div><div><b>Acme</b> makes things</div><div><div><h3>Topics</h3><ul>{menu}</ul></div><div>{article}</div>"
        "</div><div>Acme Ltd, 1 High Street</div></div>",
        "<table><tr><td colspan=2>Acme</td></tr><tr><td><ul>{menu}</ul></td><td>{article}</td></tr></table>",
        '<a href="/">Home</a> <ul>{menu}</ul><hr>{article}<hr><p><a href="b">Next</a></p><p>© 2026 Acme</p>',
        '<div class="navheader"><table><tr><th>Part I</th></tr></table></div><div class="sect1">{article}</div>'
        '<div class="navfooter"><a href="a">Prev</a> Earlier chapter</div>',
        '<div class="header"><p>Next: <a href="b" rel="next">B</a></p></div><hr>{article}',
        '<main><ol class="breadcrumb">{menu}</ol>{article}<div class="toc"><a href="#check">Check</a></div>'
        '<div class="pageFeedback">Rate us</div><a href="/edit/x">Edit this page</a><nav>{menu}</nav></main>',
        '<div id="cookie-box">We use cookies. <button>Fine</button></div>{article}'
        "<div>Was this page helpful? <button>Yes</button></div>",
        '<div class="has-sidebar"><div class="sidebar-layout">{article}</div></div>',
        '<div class="menu-bar"><h1>Acme</h1><a href="/print">Print</a></div><div>{article}</div>',
        "<main></main><div hidden>{article}</div>",
        '<div class="book-body"><section class="markdown-section">{article}</section><h1>No results</h1></div>',
        "<form><nav>{menu}</nav>{article}</form>",
    ],
)
def test_only_the_content_is_kept(frame):
    document = read(frame.format(menu=MENU, article=ARTICLE, rest=ARTICLE.partition("</h1>")[2]))
    assert (document.title, document.markdown) == ("Install", MARKDOWN)


@pytest.mark.parametrize("line", ["<h1>Pump.Valve</h1>", '<p class="caption">Pump.Valve</p>'])
def test_a_header_that_holds_the_pages_title_stays_with_the_text_after_it(line):
    body = f'<div id="module-header">{line}</div><div><p>Opens it.</p></div><div><h1>Members</h1><p>{TEXT}</p></div>'
    document = read(body, head="<title>Pump.Valve</title>")
    assert document.title == "Pump.Valve"
    assert document.markdown.startswith("# Pump.Valve\n\nOpens it.\n\n# Members\n")


@pytest.mark.parametrize("frame", ["<main>{}</main>", "{}", "<div><div>{}</div></div>", "<article>{}</article>"])
@pytest.mark.parametrize(
    "part",
    [
        '<h2 id="navigation">Kept</h2>',
        '<section id="navigation"><h2>Navigation</h2><a href="a">Kept</a></section>',
        '<div class="section" id="footer"><h2>The foot</h2><p>Kept</p></div>',
        '<div id="cookie-consent"><h2>Cookie consent</h2><p>Kept</p></div>',
        '<div id="api-pagination"><h2>Pagination</h2><p>Kept</p></div>',
        '<div class="math"><pre>Kept</pre></div>',
        '<button class="copy"><code>Kept</code></button>',
        "<aside><p>Kept, as a remark.</p></aside>",
        '<div class="sidebar"><p>Kept, in a box.</p></div>',
        "<section><header><h2>Kept</h2></header></section>",
        '<div class="card"><div class="card-header">Kept</div></div>',
        "<blockquote>Words<footer>Kept</footer></blockquote>",
        '<h2>See also</h2><ul><li><a href="a">Kept</a><li><a href="b">B</a><li><a href="c">C</a></ul>',
        '<p><a href="a">Kept</a> is what to read next.</p>',
        '<p>Click <a href="a">Edit this page, Kept</a> to change it.</p>',
        '<table><tr><td class="header">Kept<td class="menu"><a href="a">A</a><tr><td>b<td>c</table>',
        '<div class="note">Kept</div>',
    ],
)
def test_content_with_a_suspect_name_or_shape_is_kept(frame, part):
    assert "Kept" in read(frame.format(ARTICLE + part)).markdown
    assert "Kept" in read(frame.format(f"<h1>Install</h1>{part}<div><h2>More</h2><p>{TEXT}</p></div>")).markdown


@pytest.mark.parametrize(
    "after",
    ['<hr><div class="footnotes">Kept</div>', "<p>Kept.</p>", "<div><h2>Limits</h2>Kept</div>", "<ul><li>Kept</ul>"],
)
def test_short_content_after_the_main_wrapper_is_kept(after):
    assert "Kept" in read(f'<div class="text">{ARTICLE}</div>{after}').markdown


def test_a_menu_cell_under_a_banner_that_holds_the_heading_is_dropped():
    banner = "<table><tr><td><h1>Install</h1></td></tr></table>"
    document = read(f"{banner}<table><tr><td><ul>{MENU}</ul></td><td>{TEXT}</td></tr></table>")
    assert document.markdown == f"# Install\n\n{TEXT.strip()}\n"


def test_doxygens_title_is_the_heading():
    header = '<div class="summary"><a href="all">All</a></div>'
    header += '<div class="headertitle"><div class="title">Install</div></div>'
    assert read(f'<div class="header">{header}</div><div class="contents">{TEXT}</div>').markdown.startswith(
        "# Install\n"
    )


def test_an_articles_own_header_is_kept():
    document = read(f"<article><header><h1>Install</h1><p>In short</p></header><p>{TEXT}</p></article>")
    assert document.markdown.startswith("# Install\n\nIn short\n\n")


@pytest.mark.parametrize(
    "frame",
    [
        "<main><h1>Guide</h1><nav><ul>{}</ul></nav></main>",
        '<h1>Guide</h1><div class="toc"><ul>{}</ul></div>',
        "<h1>Guide</h1><ul>{}</ul>",
        "<div><div><h1>Guide</h1></div><div><ul>{}</ul></div></div>",
    ],
)
def test_a_page_of_contents_keeps_its_links_and_has_few_words(frame):
    document = read(frame.format(MENU))
    assert document.markdown.count(f"]({SITE}/") == 4
    assert document.words == 1


def test_words_are_counted_in_scripts_without_spaces():
    assert read("<main><p>" + "設定を確認する" * 20).words > 60


def test_links_are_those_of_the_whole_page():
    document = read(
        '<nav><a href="a#x">A</a><a href="a">A</a><div href="b"></div></nav><map><area href="/c"></map>'
        '<main><a href="mailto:x@example.com">M</a><a href="e">E</a><iframe src="d"></iframe></main>',
        head='<base href="/v2/"><link rel="canonical" href="here"><link rel="stylesheet" href="s.css">',
    )
    assert set(document.links) == {f"{SITE}/{path}" for path in ("v2/a", "v2/b", "c", "v2/d", "v2/e")}
    assert len(document.links) == 5
    assert (document.canonical, document.lang) == (f"{SITE}/v2/here", "en-GB")
    assert f"[E]({SITE}/v2/e)" in document.markdown


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<div id="app"></div><script src="a.js"></script>', True),
        ("<noscript>Turn scripts on</noscript><p>Loading…</p><script>go()</script>", True),
        ('<h1>Acme</h1><div id="root"></div><script type="module" src="a.js"></script>', True),
        ('<div id="app"></div>', False),
        ('<h1>How can we help?</h1><script src="stats.js"></script>', False),
        (f'<div id="app">{ARTICLE}</div><script src="a.js"></script>', False),
        ('<meta http-equiv="refresh" content="0; url=b"><script>location = "b"</script>', False),
    ],
)
def test_a_shell_needs_scripts(body, expected):
    assert read(body).needs_scripts is expected


def test_a_framed_picture_is_an_image_and_no_page_to_fetch():
    page = read('<main><h1>Graph</h1><iframe src="/calls.svg" title="Calls [2]"></iframe></main>')
    assert (page.markdown, page.frames) == (f"# Graph\n\n![Calls \\[2\\]](<{SITE}/calls.svg>)\n", ())


def test_frames_of_the_same_site_are_put_in_their_place():
    page = read(
        '<main><h1>Install</h1><ul><li><iframe src="/a"></iframe></ul><iframe src="/b" title="B [2]"></iframe>'
        '<iframe src="https://video.example.net/v"></iframe><iframe src="/pixel" width="1"></iframe></main>'
    )
    assert page.frames == (f"{SITE}/a", f"{SITE}/b")
    whole = with_frames(page, {f"{SITE}/a": read('<p>Some <a href="/z">words</a></p><pre>x\n\ny</pre>')})
    assert whole.markdown == (
        f"# Install\n\n- Some [words]({SITE}/z)\n\n  ```\n  x\n\n  y\n  ```\n\n"
        f"[Embedded page: B \\[2\\]](<{SITE}/b>)\n\n[Embedded page](<https://video.example.net/v>)\n"
    )
    assert (whole.words, whole.code_blocks, whole.frames) == (4, 1, ())
    assert f"{SITE}/z" in whole.links


def test_a_frameset_shows_its_content_frame():
    page = read('<frameset><frame name="toc" src="/t"><frame name="main" src="/m"><frame src="/footer"></frameset>')
    assert page.frames == (f"{SITE}/m",)
    assert page.links == (f"{SITE}/t", f"{SITE}/m", f"{SITE}/footer")
    assert with_frames(page, {f"{SITE}/m": read(ARTICLE)}).markdown == MARKDOWN


def test_the_declared_encoding_is_read():
    body = '<meta charset="windows-1252"><h1>Clés</h1>'.encode("cp1252")
    assert (
        read_document(Response(SITE, f"{SITE}/", 200, {"content-type": "text/html"}, body), SITE).markdown == "# Clés\n"
    )


@pytest.mark.parametrize("kind", ["application/json", "image/png", "application/pdf", "text/css"])
def test_other_types_are_no_document(kind):
    assert read(ARTICLE, kind=kind) is None


@pytest.mark.parametrize("opening", ["<div>", "<b>", "<blockquote>", "<ul><li>", "<table><tr><td>", "<x-y>", "<aside>"])
@pytest.mark.parametrize("deep", [False, True], ids=["for the converter", "for the parser"])
def test_deep_nesting_loses_no_text(opening, deep):
    depth = (30_000 if opening.count("<") == 1 else 4000) if deep else 1100
    assert "bottom" in read(opening * depth + "bottom").markdown


def test_no_soup_of_tags_raises():
    pieces = (
        "<main>|</main>|<div class=toc>|<div class=note>|</div>|<table>|<tr>|<td rowspan=² colspan=3>|<th>|"
        "</table>|<pre>|</pre>|<code>|<br>|<h1>|</h1>|<h2 id=a>|<a href=#a>|<a href=http://[>|</a>|"
        "<ul role=tablist>|<li role=tab>|</ul>|<div role=tabpanel id=a>|<nav>|<footer>|<dt class=sig>|<math>|"
        "<span class=math>|<sup>|<button>|<frameset>|<img>|<iframe src=/f></iframe>|<summary>|<caption>|"
        "&#xFDD0;1&#xFDD1;|&#xFDD2;|`|1\n2|words |\0|<base href=x:>|<svg>|"
        "<text>|<dt id=t>|<dd>|<section id=s>|<p id=words>|<span id=w>|<li>|<mfrac>|<msup>|<mi>|<slot>|</template>|"
        "<template shadowrootmode=open>|<template id=B:0></template>|<div id=S:0>|<span class=block>|&#xFDD4;1&#xFDD4;|"
        '<script>$RC("B:0","S:0")</script>|<style>p>b{display:block}</style>|'
    )
    chance = random.Random(1)
    for _ in range(1500):
        markdown = read("".join(chance.choices(pieces.split("|"), k=chance.randrange(40)))).markdown
        assert not {"\ufdd0", "\ufdd1", "\ufdd2", "\ufdd4"} & set(markdown)
    for _ in range(50):
        around = "".join(chance.choices(pieces.split("|"), k=chance.randrange(20)))
        bodies = [f"<title>{n}</title>{around}<h1>Page {n}</h1>{TEXT}{around}".encode() for n in range(3)]
        pages = [Response(SITE, SITE, 200, {"content-type": "text/html"}, body) for body in bodies]
        assert read_document(pages[0], SITE, read_template(pages)) is not None
