"""A site's own extractors, its stored text, and crawling as Googlebot."""

import pytest
from sqlalchemy import func, select, update
from support.audits import assert_refused

from arpent.audits.extractors.custom import MAX_VALUES, read_expression
from arpent.audits.extractors.extractor import FetchedPage
from arpent.audits.extractors.page import read_page
from arpent.audits.models.extraction import read_extractor
from arpent.core.errors import InputError
from arpent.core.responses import Response
from arpent.db.schema.audit import facts
from arpent.db.schema.contents import texts
from arpent.db.workspace import open_workspace
from arpent.html.page_text import text_blocks
from arpent.search.words import folded_text


def response(html):
    return Response("https://a.test/", "https://a.test/", 200, {"content-type": "text/html"}, html.encode())


SHOP = '<p class="price" data-sku="K1">9.<sup>50</sup><br>each<script>tag("G-12")</script></p><p>a\0</p>'


@pytest.mark.parametrize(
    ("expression", "values"),
    [
        ("css:.price", ("9.50 each",)),
        ("css:.price::text", ("9.50 each",)),
        ("css:p::attr(data-SKU)", ("K1",)),
        ("css:script", ('tag("G-12")',)),
        ("css:table", ()),
        ("xpath://p/@data-sku", ("K1",)),
        ("xpath://p::attr(class)", ("price",)),
        ("xpath:count(//p)", ("2",)),
        ("xpath:string(//table)", ()),
        (r"regex:G-\w+", ("G-12",)),
        (r'regex:sku="(\w+)"|(G-\d)', ("K1", "G-1")),
    ],
)
def test_an_expression_gives_its_values(expression, values):
    assert read_expression(FetchedPage(response(SHOP)), expression) == (values, False, "")


def test_too_many_values_are_cut_and_a_bad_expression_says_why():
    page = FetchedPage(response("<i>x</i>" * (MAX_VALUES + 1)))
    assert read_expression(page, "css:i")[:2] == (("x",) * MAX_VALUES, True)
    assert all(
        read_expression(page, bad).fault
        for bad in ("css:a[", "xpath://[", "xpath:nope()", "regex:(", "regex:a{9999999999}")
    )
    for typed in ("css:.price", "price", "price=.price", "price=css:", "=css:a", "a=jq:b"):
        with pytest.raises(InputError, match="NAME=css:SELECTOR"):
            read_extractor(typed)


def test_the_stored_text_keeps_headings_and_paragraphs_apart_and_leaves_out_the_menus():
    page = read_page(
        response("<nav>Menu</nav><h1>Tea</h1><p>One<br>two</p><h2></h2><ul><li>A<li>B</ul><h3><div>Cups</div></h3>C")
    )
    assert list(text_blocks(page.text)) == [("Tea", 1), ("One two", 0), ("A", 0), ("B", 0), ("Cups", 3), ("C", 0)]
    assert (page.facts.own_words, page.facts.word_count) == (7, 8)


MENU = '<a href="/shop/pot">a</a><a href="/shop-news">b</a>'


def html(body):
    return f"<title>A page</title><nav>Bialetti {MENU}</nav><main>{body}</main>"


def test_values_and_texts_are_kept_filtered_compared_and_dropped(either_database, arpent, site, monkeypatch):
    def paths(*filters):
        return [row["url"].removeprefix(site.url) for row in arpent("pages", site.url, *filters, "--json").json]

    def stored_texts():
        with open_workspace() as workspace:
            return workspace.database.rows(select(func.count()).select_from(texts))[0][0]

    monkeypatch.setenv("ARPENT_KEEP_CRAWLS", "2")
    site["/"] = site["/shop-news"] = html("Welcome")
    site["/shop/pot"] = html('<b class="price">9.50</b><p>Cafetière by\n<i>BIALETTI</i>’s</p>')
    assert_refused(arpent("audit", site.url, "--extract", "price=css:.price["), "price", "invalid CSS")
    assert site.requests == []
    arpent("audit", site.url, "--extract", "price=css:.price", "--as", "googlebot-mobile")
    assert all("Mobile Safari/537.36 (compatible; Googlebot" in each.headers["User-Agent"] for each in site.requests)
    for filters in (
        ("--text", "cafetiere  by bialetti's"),
        ("--text", "Bialetti"),
        ("--under", "shop"),
        ("--extracted", "price=9.5"),
    ):
        assert paths(*filters) == ["/shop/pot"]
    assert paths("--extracted", "price=") == ["/", "/shop-news"]
    assert paths("--extracted", "price", "--text", "welcome") == []
    assert stored_texts() == 2

    site["/shop/pot"] = site["/shop/pot"].replace("9.50", "11.00")
    arpent("audit", site.url)
    [change] = arpent("changes", site.url, "--json").json
    assert change["fields"] == {"extracted.price": {"before": "9.50", "after": "11.00"}}
    assert "extracted.price" in arpent("pages", site.url, "--format", "csv").out
    assert (stored_texts(), paths("--text", "9.50")) == (3, [])
    assert [(row["pages"], row["pages_without"]) for row in arpent("extractors", "list", site.url, "--json").json] == [
        (1, 2)
    ]
    arpent("extractors", "remove", site.url, "price")
    assert [row["extracted"] for row in arpent("pages", site.url, "--json").json] == [{}] * 3
    assert_refused(arpent("pages", site.url, "--extracted", "price"), "no extractor named price")
    arpent("audit", site.url)
    assert stored_texts() == 2

    with open_workspace() as workspace:
        workspace.database.execute(update(facts).where(facts.c.position > 0).values(text_key=None))
        assert "no text of them is stored: 2 pages" in arpent("pages", site.url, "--text", "pot").err
        workspace.database.execute(update(facts).values(text_key=None))
    assert_refused(arpent("pages", site.url, "--text", "pot"), "No text", "Audit the site again")


def test_a_search_is_blind_to_case_accents_and_spacing_but_not_to_other_letters():
    assert folded_text("L’ŒUF\xa0 Cafe\u0301\nStraße ΆΛΦΑ ＴＥＡ йод") == "loeuf cafe strasse αλφα tea йод"


def test_a_runaway_expression_costs_only_itself(arpent, site):
    site["/"] = site["/shop-news"] = html("<b>xxy</b>")
    site["/shop/pot"] = html(f"<b>{'x' * 60}</b>")
    summary = arpent.process(
        "audit", site.url, "--extract", "slow=regex:(x+x+)+y", "--extract", "bold=css:b", "--json"
    ).json
    assert "The extractor slow could not read 1 page: it took over 2 s." in summary["warnings"]
    rows = arpent("pages", site.url, "--json").json
    assert [(row["title"], sorted(row["extracted"])) for row in rows] == [
        ("A page", ["bold", "slow"]),
        ("A page", ["bold"]),
        ("A page", ["bold", "slow"]),
    ]


def test_scripts_see_googlebots_phone_and_what_they_write_is_extracted(arpent, site, browser):
    site["/"] = (
        '<meta name="viewport" content="width=device-width"><h1>Tea</h1><p></p><script>'
        'document.querySelector("p").innerText = `${innerWidth} ${navigator.userAgent.includes("Googlebot")}`</script>'
    )
    arpent("audit", site.url, "--render", "--as", "googlebot-mobile", "--extract", "screen=css:p")
    assert arpent("pages", site.url, "--text", "412", "--json").json[0]["extracted"] == {"screen": ["412 true"]}
