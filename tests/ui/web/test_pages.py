"""The pages as the server sends them, with no browser."""

import re
from html import unescape
from io import BytesIO

import pytest
from openpyxl import load_workbook
from selectolax.lexbor import LexborHTMLParser
from support.server import Server
from support.walking import ENGLISH, not_for_a_french_reader, walk

from arpent.core.messages import Message
from arpent.demo.actions import audit_demo, resolve_demo
from arpent.harvests.actions.lessons import list_lessons
from arpent.harvests.models.products import SavedPage
from arpent.harvests.store.lessons import save_lessons
from arpent.sites.actions import known_site
from arpent.ui.addresses import local, short
from arpent.ui.cli.summary import show_summary
from arpent.ui.i18n import translator
from arpent.ui.web.markdown import preview
from arpent.ui.web.words import Words


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("demo")) as server:
        resolve_demo(server.workspace)
        server.summary = audit_demo(server.workspace, lambda progress: None)
        server.home = f"/sites/{known_site(server.workspace, server.summary.site).id}"
        yield server


def read(demo, path, status=200, **options):
    answer = demo.http.get(path, **options)
    assert answer.status_code == status, (path, answer.text[-1500:])
    return LexborHTMLParser(answer.text)


def test_each_part_of_the_overview_leads_to_as_many_rows_as_it_says(demo):
    page = read(demo, demo.home)
    parts = [(link, link) for link in page.css("a.figure, .ring li a, .bars a")]
    parts += [(row.css_first("a"), row) for row in page.css("tbody tr")]
    assert len(parts) > 20
    for link, part in parts:
        listed = read(demo, link.attributes["href"]).css("tbody tr")
        assert len(listed) == int(part.css_first("b").text().split()[0]), link.attributes["href"]


def test_each_tab_leads_to_a_screen_that_marks_it_and_its_entry(demo):
    entries = read(demo, demo.home).css("nav.of-site a")
    assert len(entries) == 6
    for entry in entries:
        for tab in read(demo, entry.attrs["href"]).css(".tabs a"):
            marked = read(demo, tab.attrs["href"]).css("nav [aria-current=page]")
            assert [each.text() for each in marked] == [entry.text(), tab.text()]


def test_a_screen_with_no_data_offers_no_filter_unless_one_is_set(demo):
    assert not read(demo, f"{demo.home}/speed").css("#filters")
    assert read(demo, f"{demo.home}/resources?kind=frame").css_first("#filters option").text() == "All kinds"


@pytest.mark.parametrize(
    ("stored", "shown"),
    [("2026-03-01/2026-03-28", "1 mars 2026 – 28 mars 2026"), ("3/1/26", "3/1/26"), ("2026-13-45", "2026-13-45")],
)
def test_an_import_s_period_is_written_as_dates_if_it_is_made_of_days(stored, shown):
    assert Words(translator("fr")).period(stored) == shown


def test_every_list_of_what_to_fix_first_has_one_order(demo, capsys):
    overview = demo.http.get(f"/api{demo.home}/overview").json()
    causes, first = demo.http.get(f"/api{demo.home}/causes?limit=1000").json()["items"], overview["causes"]["first"]
    assert len(first) == 10 and [cause for cause in causes if cause in first] == first

    show_summary(demo.summary, as_json=False)
    assert re.findall(r"\[(\w+)\]", capsys.readouterr().out) == [cause["id"] for cause in first]
    assert [row.attrs["id"] for row in read(demo, demo.home).css("#causes tr[id]")] == [
        f"cause-{cause['id']}" for cause in first
    ]
    titles = read(demo, f"/api{demo.home}/report").css("#fix article h3")
    assert [title.text(deep=False) for title in titles] == [cause["summary"] for cause in first]

    workbook = load_workbook(BytesIO(demo.http.get(f"/api{demo.home}/pages/export?format=xlsx").content))
    assert [cell.value for cell in workbook["Causes"]["B"][1:]] == [cause["summary"] for cause in causes]
    assert [cell.value for cell in workbook["Summary"]["A"][1:]] == [fix["issue"]["id"] for fix in overview["fixes"]]


def test_every_kind_of_link_answers_in_french_with_no_inline_style_or_script(demo):
    pages = 0
    for path, answer, page in walk(demo.client(headers={"Accept-Language": "de, fr-CA;q=0.8"}), demo.home):
        assert answer.status_code in (200, 303), path
        if page:
            pages += 1
            assert page.css_first("html").attributes["lang"] == "fr"
            assert not page.css("[style], style, script:not([src]), [onclick]"), path
            assert not_for_a_french_reader(page) == [], path
    assert pages > 40


@pytest.mark.parametrize(
    ("path", "form"),
    [
        ("/sites/abc", None),
        ("/sites/99", None),
        ("/products/99", None),
        ("/account/tokens", None),
        ("{}/pages?cause=x", None),
        ("{}/pages?issue=titel", None),
        ("{}/changes/export?from=98&to=99", None),
        ("{}/ignores/remove?issue=error", None),
        ("/products/1/chunks?max_tokens=1", None),
        ("/sites/new", {"url": "http://127.0.0.1:9/"}),
        ("/users/new", {"name": "a b"}),
        ("/alerts/new", {"to": "someone@example.com"}),
        ("/schedules/new", {"what": "retry", "cron": "61 * * * *", "timezone": "Mars"}),
        ("/docs/learned/forget", {"key": "x"}),
        ("{}/crawl", {"render": "on"}),
        ("{}/crawl", {"include": "blog"}),
        ("{}/extractors/new", {"name": "price", "kind": "css", "expression": "p["}),
        ("{}/check/new", {"urls": "x y"}),
    ],
)
def test_an_error_is_in_french_and_fits_the_app(demo, path, form):
    method, french = "POST" if form else "GET", {"Accept-Language": "fr"}
    answer = demo.http.request(method, path.format(demo.home), data=form, headers=french)
    page = LexborHTMLParser(answer.text)
    assert 400 <= answer.status_code < 500 and not_for_a_french_reader(page) == []
    assert not ENGLISH.search(page.css_first("#problem, main [role=alert]").text())


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("sort=colour", "“sort” must be one of: issues, path"),
        ("page=-1", "“page” must be a whole number."),
        ("issue=titel-long", "Did you mean title-long?"),
        ("status=<b>", "'<b>' is not a status."),
    ],
)
def test_a_bad_address_says_what_is_wrong(demo, query, said):
    message = read(demo, f"{demo.home}/pages?{query}", 422).css_first("#problem").text()
    assert said in message
    assert "`arpent" not in message


def test_a_page_past_the_end_shows_the_last(demo):
    for number in (9, 999_999_999):
        page = read(demo, f"{demo.home}/pages?page={number}")
        assert page.css("#results tbody tr") and not page.css("[rel=next]")


@pytest.mark.parametrize(
    ("path", "form", "said"),
    [
        ("/sites/new", {"url": '"><b>exa mple'}, "is not a site"),
        ("/sites/new", {"url": "http://127.0.0.1:9/"}, "private"),
        ("/docs", {"names": "</textarea>", "max_pages": "many"}, "Give a number from 1"),
        ("/schedules/new", {"what": "retry", "cron": "every day"}, "not a cron expression"),
        ("/sites/1/extractors/new", {"name": "a=b", "kind": "css", "expression": "p"}, "Give a name"),
    ],
)
def test_a_bad_form_keeps_what_was_typed(demo, path, form, said):
    answer = demo.http.post(path, data=form)
    page = LexborHTMLParser(answer.text)
    assert answer.status_code == 422
    assert said in page.css_first("main [role=alert]").text()
    for name, typed in form.items():
        field = page.css_first(f"[name={name}] [selected]") or page.css_first(f"[name={name}]")
        assert field.attributes.get("value", field.text()) == typed


def test_what_runs_and_actions_wrote_in_english_is_shown_in_french(demo):
    french = {"Accept-Language": "fr"}
    reasons = [tip.text() for tip in read(demo, f"{demo.home}/keywords", headers=french).css("[role=tooltip] .soft")]
    assert len(reasons) > 10
    assert [reason for reason in reasons if re.search(r"\b(the|and|is|has)\b", reason)] == []
    assert "n’est pas un site" in demo.http.post("/sites/new", data={"url": "a b"}, headers=french).text


def test_a_stale_lesson_is_marked(demo):
    lesson = list_lessons(demo.workspace)[0]
    save_lessons(demo.workspace.database, demo.workspace.organisation, [lesson.missed().missed().missed()])
    assert [row.css_first("b").text() for row in read(demo, "/docs/learned").css("tr:has(.warning)")] == [lesson.key]


@pytest.mark.parametrize(
    "address", ["//other.test", "/\\other.test", "/\t/other.test", "https://other.test", "", "/\n"]
)
def test_a_way_back_stays_on_this_site(demo, address):
    assert local(address, "/") == "/"
    assert demo.http.get("/login", params={"next": address}).headers["location"] in ("/", "/%20/other.test")


def test_harvested_markdown_can_run_and_load_nothing():
    markdown = (
        "# Top\n\n<script>alert(1)</script>\n\n[a](javascript:alert(1)) [b](data:image/png;base64,AA) [c](../c#d) "
        '![e](https://other.test/e.png)\n\n| f |\n|--:|\n| g |\n\n```"onload="x\nh\n```\n'
    )
    html = preview(SavedPage("https://docs.test/a/b", "Top", markdown), None, lambda src: "/image")
    page = LexborHTMLParser(html)
    assert not page.css("script, h1, [style], [onload]")
    assert [a.attributes["href"] for a in page.css("[href]")] == ["https://docs.test/c#d"]
    assert [image.attributes["src"] for image in page.css("img")] == ["/image"]
    assert "<script>alert(1)</script>" in unescape(html)


def test_a_message_is_translated_with_the_site_s_urls_as_paths():
    said = Message("“{keyword}” now targets {path}", keyword="thé", path="https://shop.test/th%C3%A9")
    french = translator("fr")
    assert short(french, "https://shop.test/", said) == french(said.id, keyword="thé", path="/thé") != said


def test_a_long_address_keeps_its_end_and_leaves_room_for_its_sentence():
    url, english = f"https://shop.test/{'long-' * 60}7.png", translator("en")
    assert re.fullmatch(r"/long-.*….*-7\.png", path := short(english, url, url, 100)) and len(path) == 100
    assert short(english, url, Message("{name} was deleted.", name=url)).endswith("-7.png was deleted.")


def test_a_bad_option_is_shown_by_its_field_in_the_reader_s_language(demo):
    answer = demo.http.post("/docs", data={"names": "acme.test", "lang": "french"}, headers={"Accept-Language": "fr"})
    fault = LexborHTMLParser(answer.text).css_first("details[open] #about-lang #fault")
    assert answer.status_code == 422 and "n’est pas un code de langue" in fault.text()
