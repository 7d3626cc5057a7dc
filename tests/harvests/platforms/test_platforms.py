import json
import zlib
from urllib.parse import parse_qs

import pytest

from arpent.core.responses import Hop, Response
from arpent.harvests.platforms import registry as platforms
from arpent.harvests.platforms import sphinx
from arpent.harvests.platforms.listings import unreadable
from arpent.harvests.platforms.literals import Variable, literal_after
from arpent.html.nesting import DEPTH, within_depth
from arpent.ui.i18n import translator

SITE = "https://d.acme.test"


def page(path, html="", **more):
    return Response(SITE + path, SITE + path, 200, {"content-type": "text/html"}, html.encode(), **more)


def answer(ask, body):
    return ask.read(Response(ask.url, ask.url, 200, {}, body))


@pytest.mark.parametrize(
    ("path", "manifest"),
    [
        ("/kit/llms.txt", "llms.txt"),
        ("/llms-full.txt", "llms-full.txt"),
        ("/v1/spec.yaml", "openapi"),
        ("/v3/api-docs", "openapi"),
        ("/docs/openapi", None),
        ("/docs/", None),
    ],
)
def test_an_address_that_is_a_manifest_has_a_reader(path, manifest):
    ask = platforms.reader_for(SITE + path)
    assert (ask and ask.manifest) == manifest


def test_the_common_lists_are_the_advertised_ones_then_the_roots():
    html = '<link rel=sitemap href="/maps/a.xml"><a href="ai/llms.txt">AI</a><a href="//other.test/llms.txt">Theirs</a>'
    listing = platforms.common_listing(f"{SITE}/docs", page("/docs/", html))
    assert [ask.url for ask in listing.asks] == [f"{SITE}{at}/llms.txt" for at in ("/docs/ai", "/docs", "")]
    assert listing.sitemaps == (f"{SITE}/maps/a.xml", f"{SITE}/docs/sitemap.xml")


def test_an_endless_chain_of_lists_stops_with_a_warning():
    ask = platforms.reader_for(f"{SITE}/llms.txt")
    for _ in range(4):
        (ask,) = answer(ask, b"# More\n- [More](deeper/llms.txt)").asks
    listing = answer(ask, b"# More\n- [More](deeper/llms.txt)")
    assert not listing.asks
    assert "nested" in listing.warning


def test_a_support_page_is_freshdesk_only_when_the_host_leads_there():
    assert platforms.recognise(page("/support/home")) is None
    assert platforms.recognise(page("/support/home", redirects=(Hop(f"{SITE}/", 302),))).name == "freshdesk"


def test_a_help_centre_behind_a_challenge_is_still_asked_for_its_articles():
    asks = platforms.fallback_listing(f"{SITE}/", Response(f"{SITE}/", f"{SITE}/", 403)).asks
    assert [ask.url for ask in asks if ask.manifest == "zendesk"] == [
        f"{SITE}/api/v2/help_center/articles.json?page%5Bsize%5D=100"
    ]


def test_an_inventory_is_unpacked_only_up_to_the_limit(monkeypatch):
    monkeypatch.setattr(sphinx, "MANIFEST_BYTES", 60)
    (ask,) = platforms.recognise(page("/", '<html data-content_root="./">')).listing.asks
    rows = b"".join(b"p%d std:doc -1 p%d.html Page\n" % (n, n) for n in range(1000))
    listing = answer(ask, b"# Sphinx inventory version 2\n#\n#\n#\n" + zlib.compress(rows))
    assert [listed.url for listed in listing.pages] == [f"{SITE}/p0.html", f"{SITE}/p1.html"]
    assert "too large" in listing.warning


def test_a_search_index_is_paged_then_asked_for_titles_when_it_holds_more():
    key = "ab" * 16
    html = f'<div data-app-id="APP0000001" data-api-key="{key}" data-index-name="acme"></div>'
    (ask,) = platforms.last_resort_listing(page("/", html)).asks
    assert ask.headers["x-algolia-api-key"] == key
    result = {"hits": [{"url": f"{SITE}/a"}], "hitsPerPage": 1, "nbHits": 9, "nbPages": 2}
    asked = []
    for _ in range(2):
        (ask,) = answer(ask, json.dumps({"results": [result]}).encode()).asks
        params = parse_qs(json.loads(ask.body)["requests"][0]["params"])
        asked.append((params["page"], params.get("facetFilters")))
    assert asked == [(["1"], None), (["0"], ['["type:lvl1"]'])]


def test_settings_quoted_in_a_manual_are_not_used():
    sample = f"<pre>docsearch({{appId: 'APP0000001', apiKey: '{'ab' * 16}', indexName: 'other'}})</pre>"
    assert not platforms.last_resort_listing(page("/", sample)).asks


@pytest.mark.parametrize(
    ("script", "value"),
    [
        ("x = {a: 1, 'b': [true, null, 'it\\'s'], /* c: 2, */ d: `t`,}", {"a": 1, "b": [True, None, "it's"], "d": "t"}),
        ("x = {f() { return {a: 1} }, g: (a, b) => [a], h: 2}", {"g": None, "h": 2}),
        (
            "x = {a: '/v' + n, b: `${n}`, c: run(1, 2), d: name}",
            {"a": None, "b": None, "c": None, "d": Variable("name")},
        ),
        ('x = JSON.parse(\'{"a": "\\ud83d\\ude00"}\')', {"a": "\U0001f600"}),
        ("x = {a: 1, b: [2", {"a": 1, "b": [2]}),
        ("x = ", None),
    ],
)
def test_literals_are_read_and_nothing_is_computed(script, value):
    assert literal_after("x =", script) == value


def test_only_a_page_nested_too_deep_is_cut():
    long = "<ul>" + "<li><b>Item</b><br>" * 10_000
    assert within_depth(long) == long
    assert within_depth("<div>" * 50_000 + "</div>" * 50_000) == "<div>" * DEPTH
    assert within_depth("<b></x>" * 50_000) == "<b></x>" * DEPTH


def test_the_warnings_of_joined_listings_stay_translatable():
    listing = platforms.union(*(unreadable(page(path, '{"docs": [')) for path in ("/a", "/b", "/a")))
    assert listing.warning == f"{SITE}/a is damaged or cut short. {SITE}/b is damaged or cut short."
    assert translator("fr").message(listing.warning).count("est endommagé ou tronqué.") == 2
