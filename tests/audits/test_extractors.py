"""A new fact is one function in one file, and what was stored before it is never taken for sound."""

import csv
import io
import json
import sys

import pytest
from sqlalchemy import MetaData, insert, select
from support.audits import rows_of
from support.server import Server
from support.web import text, urlset

import arpent as library
from arpent.audits import extractors, rules
from arpent.audits.coverage import FACTS_LACKING
from arpent.audits.extractors.extractor import EXTRACTORS, FetchedPage, extractor
from arpent.audits.extractors.registry import all_extractors, current_set
from arpent.audits.options import AuditOptions
from arpent.audits.rules.registry import ISSUES, RULES, checks_for, find_rules
from arpent.audits.store.crawls import latest_crawl
from arpent.core.responses import Response
from arpent.core.settings import read_settings
from arpent.db.database import Database
from arpent.db.migrate import migrate
from arpent.db.schema.audit import facts
from arpent.db.workspace import open_workspace
from arpent.sites.stored_facts import read_facts
from arpent.ui.advice import app_translator

FACT = """
from arpent.audits.extractors.extractor import extractor
from arpent.core.messages import Message

@extractor(Message("Forms here"), version={version})
def forms(page):
    return len(page.elements.named("form"))

@extractor(Message("Sent as a download"), html_only=False)
def is_download(page):
    return "content-disposition" in page.response.headers
"""
RULE = """
from arpent.audits.extractors.trial import forms
from arpent.audits.models.issues import Severity
from arpent.audits.rules.rule import PageScope, rule

@rule("many-forms", Severity.NOTICE, PageScope.PAGE, "Many forms", "Keep one.", needs=[forms], version={version})
def many_forms(page, site):
    return f"{{forms.of(page)}} forms" if forms.of(page) > {most} else None
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a file in the folder of extractors, and one in that of rules, as a later version of arpent would."""
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    files = {package: tmp_path / package.__name__ / "trial.py" for package in (extractors, rules)}
    for package, file in files.items():
        file.parent.mkdir()
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(file.parent)])

    def load(*sources):
        for (package, file), source in zip(files.items(), sources or (None, None), strict=True):
            sys.modules.pop(f"{package.__name__}.trial", None)
            sys.path_importer_cache.pop(str(file.parent), None)
            file.write_text(source) if source else file.unlink(missing_ok=True)
        EXTRACTORS.pop("forms", None), EXTRACTORS.pop("is_download", None)
        for cached in (all_extractors, current_set, checks_for):
            cached.cache_clear()
        RULES[:] = find_rules()
        ISSUES.clear()
        ISSUES.update({rule.issue.id: rule.issue for rule in RULES})

    yield lambda fact=1, rule=1, most=1: load(FACT.format(version=fact), RULE.format(version=rule, most=most))
    load()


@pytest.fixture
def shop(site):
    site["/sitemap.xml"] = urlset([site.page("/", ["/a", "/gone"]), site.page("/a", body="<form></form>" * 2)])
    return site


def having(arpent, site):
    return list(rows_of(arpent, site, "--issue", "many-forms"))


def test_a_new_fact_reaches_rules_and_every_listing_with_its_zero_and_false(arpent, shop, install, either_database):
    install()
    summary = arpent("audit", shop.url, "--json").json
    rows = rows_of(arpent, shop)
    assert (summary["issues"]["many-forms"], rows["/a"]["evidence"]["many-forms"]) == (1, "2 forms")
    assert "many-forms" not in summary["not_checked"]
    assert [repr(rows[path]["facts"].get("forms")) for path in ("/", "/a", "/gone")] == ["0", "2", "None"]
    assert rows["/gone"]["facts"]["is_download"] is False and rows["/"]["facts"]["stray_alternates"] == 0
    assert "opening" not in rows["/"]["facts"]
    assert [page.facts.get("forms") for page in library.pages(shop.url)] == [0, 2, None]
    table = csv.DictReader(io.StringIO(arpent("pages", shop.url, "--format", "csv").out))
    assert [row["forms"] for row in table] == ["0", "2", ""]
    assert table.fieldnames.index("forms") > table.fieldnames.index("id")


def test_the_api_and_the_sheet_show_it(arpent, shop, install, home, monkeypatch):
    shop.page("/a", head='<link rel="alternate" hreflang="en" href="/a">', body='<img src="<b>.png">')
    arpent("audit", shop.url)
    install()
    monkeypatch.setitem(app_translator("fr").catalogue, "Forms here", "Formulaires ici")
    id = rows_of(arpent, shop)["/a"]["id"]
    with Server(home) as server:

        def sheet(lang):
            return server.http.get(f"/sites/1/pages/{id}", headers={"Accept-Language": lang}).text

        assert "Not checked · Many forms." in sheet("en") and "Forms here" not in sheet("en")
        arpent("audit", shop.url)
        assert server.http.get(f"/api/sites/1/pages/{id}").json()["page"]["facts"]["forms"] == 0
        assert "<dt>Forms here</dt><dd>0</dd>" in sheet("en") and "Not checked" not in sheet("en")
        french = sheet("fr")
    assert "<dt>Formulaires ici</dt><dd>0</dd>" in french
    assert "<dt>Images sans alt</dt><dd><p>&lt;b&gt;.png</p>" in french and f"<p>en · {shop.url}/a</p>" in french


def test_pages_that_lack_a_fact_are_not_checked_until_each_is_read_again(arpent, shop, install, either_database):
    arpent("audit", shop.url)
    install()
    row = rows_of(arpent, shop)["/a"]
    assert "forms" not in row["facts"] and row["not_checked"] == {"many-forms": FACTS_LACKING}

    summary = arpent("audit", shop.url, "--exclude", "/a", "--json").json
    assert (summary["not_checked"]["many-forms"], having(arpent, shop)) == (FACTS_LACKING, [])
    rows = rows_of(arpent, shop)
    assert (rows["/"]["not_checked"], rows["/a"]["facts"]["has_viewport"]) == ({}, True)

    summary = arpent("audit", shop.url, "--fail-on", "new", "--json").json
    assert "many-forms" not in summary["not_checked"] and having(arpent, shop) == ["/a"]
    assert summary["ok"] and arpent("changes", shop.url, "--json").json == []


def test_an_issue_whose_fact_is_lacking_is_not_fixed(arpent, shop, install):
    install(fact=2)
    arpent("audit", shop.url)
    install(fact=1)
    assert rows_of(arpent, shop)["/a"]["not_checked"] == {"many-forms": FACTS_LACKING}
    arpent("audit", shop.url)
    install(fact=2)
    assert having(arpent, shop) == [] and arpent("changes", shop.url, "--json").json == []


def test_a_mended_rule_judges_stored_crawls_again(arpent, shop, install):
    install(most=5)
    arpent("audit", shop.url)
    requests = len(shop.requests)
    install(most=1)
    assert having(arpent, shop) == []
    install(most=1, rule=2)
    assert having(arpent, shop) == ["/a"] and len(shop.requests) == requests


def test_usual_results_take_no_room(arpent, site):
    site.page("/", body=" ".join(f"word{number}" for number in range(500)))
    arpent("audit", site.url)
    with open_workspace() as workspace, workspace.database.read() as connection:
        (extras,) = connection.scalars(select(facts.c.extras))
    assert json.loads(extras).keys() == {"body_bytes", "response_ms", "structure"}  # which no two pages share


def test_the_tree_is_whole_for_an_extractor_that_comes_after_the_text():
    page = FetchedPage(Response("https://a.test/", "https://a.test/", 200, body=b"<nav>Menu</nav><p>Some text</p>"))
    assert (page.text.own, [node.text for node in page.elements.named("nav")]) == ("Some text", ["Menu"])


@pytest.mark.parametrize("name", ["alternates", "title", "wall"])
def test_a_name_that_is_taken_is_refused(name):
    def read(page): ...

    read.__name__ = name
    with pytest.raises(ValueError, match="already a fact"):
        extractor(None)(read)


def test_the_rules_for_indexable_pages_are_not_checked_on_a_site_closed_to_googlebot(arpent, shop):
    skipped = {"viewport-missing", "content-thin", "hreflang-no-self", "title-duplicate", "not-in-sitemap"}
    assert skipped.isdisjoint(arpent("audit", shop.url, "--json").json["not_checked"])
    shop["/robots.txt"] = text("User-agent: Googlebot\nDisallow: /")
    reasons = arpent("audit", shop.url, "--json").json["not_checked"]
    assert all("few or none can" in reasons[id] for id in skipped) and "title-missing" not in reasons


def test_facts_and_options_that_were_stored_before_extractors_keep_their_meaning(empty_database):
    settings = read_settings()
    database, schema = Database(settings.home, settings.database_url), MetaData()
    migrate(database, "0009")
    old = '{"canonicals":["/a"],"no_viewport":true,"opening":"\\"insecure\\":[","insecure":["http://a"]}'
    options = {"sitemap_only": False, "max_pages": 9, "ignore_robots": True, "include": ["/*"], "render": True}
    with database.write() as connection:
        schema.reflect(connection)

        def add(table, **values):
            connection.execute(insert(schema.tables[table]).values(values))

        if connection.execute(schema.tables["organisations"].select()).first() is None:
            add("organisations", name="default")
        add("sites", organisation_id=1, key="a.test", url="https://a.test/")
        add(
            "crawls",
            site_id=1,
            started_at="",
            state="done",
            sitemap="none",
            truncated=False,
            pages=2,
            warnings=[],
            **options,
        )
        for position, extras in enumerate([old, None]):
            answer = {
                "url": f"https://a.test/{position}",
                "status": 200,
                "content_type": "",
                "html": True,
                "cut": False,
            }
            rest = {"h1_count": 1, "word_count": 3, "in_sitemap": False, "crawled_at": "", "extras": extras}
            add(
                "facts", crawl_id=1, position=position, detail="its scripts could not be run: timeout", **answer, **rest
            )
    migrate(database)
    crawl, (first, second) = latest_crawl(database, 1), read_facts(database, 1, 2)
    database.close()

    assert AuditOptions.from_dict(crawl.options) == AuditOptions(**options | {"include": ("/*",)})
    assert (crawl.max_pages, crawl.include, crawl.render) == (9, ("/*",), True)
    assert first.notes.scripts_failed and second.notes.scripts_failed and second.values == {}
    assert first.values == {
        "conflicting_canonicals": ("/a",),
        "has_viewport": False,
        "opening": '"insecure":[',
        "insecure_resources": ("http://a",),
    }
    assert first.values.keys() <= crawl.extractors[str(first.extractor_set)].keys() <= EXTRACTORS.keys()
