import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support.fetching import html_response

from arpent.audits.extractors.markup import unnamed_links
from arpent.audits.extractors.page import read_page
from arpent.core import limits
from arpent.core.urls import normalise, site_key


def facts(html, headers=None):
    return read_page(html_response(html, headers)).facts


def links(html, **reply):
    return [url.removeprefix("https://a.test") for url in read_page(html_response(html, **reply)).links.split()]


@pytest.mark.parametrize(
    ("html", "field", "value"),
    [
        ("<title>\n Thé &amp;\t café </title><title>Second</title>", "title", "Thé & café"),
        ("<title> &nbsp;</title>", "title", None),
        ("<svg><title>Icon</title></svg>", "title", None),
        ("<svg><title>Icon</title></svg><title>Late</title>", "title", "Late"),
        ("<title>a\x1b[31m\x07&#xD800;</title>", "title", "a[31m\ufffd"),
        ("<META NAME=' Description ' CONTENT=' a\n b'>", "meta_description", "a b"),
        ("<meta name=description><meta property=og:description content=x><meta name>", "meta_description", None),
        ("<h1>One<br>t<em>w</em>o<script>x</script></h1><h1>Other</h1>", "h1", "One two"),
        ("<h1><img alt=Logo></h1>", "h1", None),
        ("<h1></h1><h1>b</h1><template><h1>c</h1></template><!-- <h1> -->", "h1_count", 2),
        ("<html lang=fr-CA>", "lang", "fr-CA"),
        ("<html lang>", "lang", None),
        ("<base href=/x/><link rel='Canonical other' href=' y#z '>", "canonical", "https://a.test/x/y"),
        ("<noscript><img></noscript><link rel=canonical href=/y>", "canonical", "https://a.test/y"),
        ("<body><link rel=canonical href=/y>", "canonical", None),
        ("<link rel=canonical href><link rel=canonical>", "canonical", None),
        ("<meta name=robots content=index><meta name=ROBOTS content=nofollow>", "robots", "index, nofollow"),
        ("<title>no</title><p>one</p><p>t<b>w</b>o<br>three<style>no</style><script>no</script>", "word_count", 3),
        ("<table><tr><td>a<td>b</table><ul><li>c<li>d</ul><!-- no -->", "word_count", 4),
        ("<svg><title>no<script>no</script></title><desc><style>no</style></desc></svg>yes", "word_count", 1),
        ("<frameset><frame src=a></frameset>", "word_count", 0),
        ("", "word_count", 0),
    ],
)
def test_a_fact(html, field, value):
    assert getattr(facts(html), field) == value


def test_xhtml_may_close_any_element_in_its_start_tag():
    xhtml = '<html><head><script src="a.js"/><title>Tea</title></head><body><textarea /><h1>Green</h1></body></html>'
    page = facts(xhtml, {"content-type": "application/xhtml+xml"})
    assert (page.title, page.h1) == ("Tea", "Green")


def test_a_canonical_can_come_in_a_link_header():
    header = '</a,b.css>; rel=preload\n</fr>; rel="alternate"; title="canonical", </own>; rel="canonical"'
    assert facts("", {"link": header}).canonical == "https://a.test/own"


@pytest.mark.parametrize(
    ("charset", "start", "encoding"),
    [
        ("", "", "utf-8"),
        ("; charset=iso-8859-1", "<meta charset=utf-8>", "cp1252"),
        ("; charset=uft-8", "<meta charset=latin1>", "cp1252"),
        ("; charset=hex", "<meta charset=utf-16>", "utf-8"),
        ("; charset=iso-8859-1", "\ufeff", "utf-8"),
        ("", "\ufeff", "utf-16-le"),
        ("", "<!-- <meta charset=koi8-r> -->", "utf-8"),
        ("", "<meta http-equiv=Content-Type content='text/html; charset=windows-1252'>", "cp1252"),
    ],
)
def test_the_encoding_is_a_browsers(charset, start, encoding):
    body = f"{start}<title>Thé à 5 €</title>".encode(encoding)
    assert facts(body, {"content-type": f"text/html{charset}"}).title == "Thé à 5 €"


def test_links_are_those_to_other_pages_of_the_site_each_once():
    hrefs = ["x", "x#part", "?p=2", "", "#top", "http://[", "mailto:a@a.test", "//b.test/", "//a.test:81/", "../up"]
    html = "".join(f'<a href="{href}">.</a>' for href in hrefs) + "<a href><a><area href=/map><a href=//www.a.test>"
    assert links(html) == ["/dir/x", "/dir/page?p=2", "/up", "https://www.a.test/", "/map"]


def test_links_resolve_against_the_base_when_it_can_be_read():
    assert links("<base href=/other/doc?v=a/b><a href=x><a href=#top>") == ["/other/x", "/other/doc?v=a/b"]
    assert links("<base href='http://['><a href=x>") == ["/dir/x"]


@given(
    st.lists(st.sampled_from(["/", "//", "\\", "..", "a", "a.test", "?", "#", ":", "http:", "https:", "\t"])).map(
        "".join
    ),
    st.sampled_from(["https://a.test/", "https://a.test/b/c", "http://a.test/b/c/?d=/e/"]),
)
@example("https:?", "https://a.test/b/c")
@example("\x01?a", "https://a.test/b/c")
def test_a_link_leads_where_the_normaliser_says_whichever_page_had_it_first(href, page):
    url = normalise(href.partition("#")[0].strip(), page)
    expected = [url] if url and url != page and site_key(url) == "a.test" else []
    assert read_page(html_response(f'<a href="{href}">Link</a>', url=page)).links.split() == expected


def test_an_error_pages_links_are_not_followed():
    assert links("<a href=x>", status=404) == []


@pytest.mark.parametrize("tag", ["<div>", "<ul><li>"])
def test_html_nested_100_000_deep_is_read_to_its_end(tag):
    page = facts("<title>Deep</title><h1>Top</h1>" + tag * 100_000 + " one two")
    assert (page.title, page.h1, page.word_count, page.detail) == ("Deep", "Top", 3, "")


def test_a_heading_and_a_link_keep_their_text_past_the_greatest_depth():
    page = facts("<div>" * 600 + "<h1>Bottom</h1><p><a href=/next>Next</a>")
    assert (page.h1, unnamed_links.of(page)) == ("Bottom", ())


def test_thousands_of_forgotten_end_tags_lose_nothing():
    page = facts("<table>" + "<tr><td><font>a<td><span>b" * 5000 + "</table><h1>End</h1>")
    assert (page.h1, page.detail) == ("End", "")


def test_a_million_links_are_bounded_and_the_row_says_so():
    body = b"".join(b"<a href=%d>" % number for number in range(1_000_000))[: limits.PAGE_BYTES]
    reading = read_page(html_response(body))
    assert len(reading.links.split()) == limits.LINKS_PER_PAGE and "20,000 links" in reading.facts.detail


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("<a href=/x><h3>one</h3><p>two</p>three</a>", 3),
        ("<app-root><x-card>one<ul><li>two<li>three</ul>four</x-card></app-root>", 4),
        ("<ol><li>one<li>two</ol><table><tr><td>three<td>four</table>", 4),
        ("<p>o<b>n</b>e<br>two<template><p>unseen</p></template><svg><text>three</text><text>four</text></svg>", 4),
    ],
)
def test_blocks_separate_words_wherever_they_stand(body, words):
    assert facts(body).word_count == words
