import re
from dataclasses import replace
from pathlib import Path
from types import CodeType, FunctionType, SimpleNamespace

import pytest
from support.audits import rows_of
from support.rule_cases import gathered, link, page, words
from support.web import Answer, Web, text

from arpent.audits.actions.audit import audit
from arpent.audits.actions.browse import list_pages
from arpent.audits.extractors.extractor import Extractor
from arpent.audits.models.views import PageQuery
from arpent.audits.options import AuditOptions
from arpent.audits.rules.registry import ISSUES, RULES
from arpent.core.messages import to_stored
from arpent.db.workspace import open_workspace
from arpent.keywords.actions import keywords
from arpent.keywords.actions.imports import import_keywords
from arpent.ui.i18n import translator

ENGLISH = re.compile(
    r"(?<!\S)(?:the|is|it|to|and|of|in|by|from|with|over|under|not|no|fails|redirects|needs|hops)\b(?!-)", re.I
)
CASES = {id: both for cases in gathered("CASES") for id, both in cases.items()}
FOLDERS = {
    f"/{id}/{'fires' if fires else 'quiet'}{number}/": (id, fires, case)
    for id, both in CASES.items()
    for fires, cases in zip((True, False), both, strict=True)
    for number, case in enumerate(cases)
}


def test_every_rule_has_a_case_of_each_kind_and_a_row_in_the_manual():
    assert {id for id, both in CASES.items() if all(both)} == set(ISSUES).difference(*gathered("TESTED_ELSEWHERE"))
    manual = (Path(__file__).parents[2] / "docs" / "rules.md").read_text()
    rows = re.findall(r"^\| `([\w-]+)` \| (error|warning|notice) \|", manual, re.MULTILINE)
    assert dict(rows) == {id: issue.severity for id, issue in ISSUES.items()}


def filled(answer, folder, name):
    body = answer.body
    if isinstance(body, str):
        body = body.replace("@/", folder).replace("%", words(2, folder + name)).replace("$", words(100, name + folder))
    return replace(answer, body=body, headers={key: line.replace("@/", folder) for key, line in answer.headers.items()})


def build(site):
    sitemaps, ways_in = {"/sitemap.xml": ""}, ""
    for path, (_, _, case) in FOLDERS.items():
        folder = site.url + path
        site.update(
            {path + name: filled(answer, folder, name) for name, answer in {case.name: case.p, **case.others}.items()}
        )
        entries = "".join(f"<url><loc>@/{name}</loc>{more}</url>" for name, more in case.sitemap.items())
        entries += "<url><loc>//a.test</loc></url>" * case.neighbours
        file = f"{path}sitemap.xml" if case.neighbours else "/sitemap.xml"
        sitemaps[file] = sitemaps.get(file, "") + entries.replace("@/", folder)
        ways_in += case.way_in.replace("@/", folder)
    site.update({file: text(f"<urlset>{entries}</urlset>") for file, entries in sitemaps.items()})
    site["/"] = page(body=ways_in)
    named = "".join(f"Sitemap: {site.url}{file}\n" for file in sitemaps)
    site["/robots.txt"] = text(
        f"User-agent: *\nDisallow: /robots-blocked/fires\nDisallow: /googlebot-blocked/fires\n{named}"
    )


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    """One audit of a site that has every case: its summary, its pages by path, and the other site that it links to."""
    folder = tmp_path_factory.mktemp("rules")
    with Web() as web, pytest.MonkeyPatch.context() as patch:
        patch.delenv("ARPENT_WORDS_MIN")
        for name, value in {**web.environment(), "ARPENT_HOME": str(folder / "home")}.items():
            patch.setenv(name, value)
        patch.setattr("arpent.core.limits.QUICK_RETRY_DELAYS", (0, 0))
        site, outside = web.host("shop.test"), web.host("other.test")
        build(site)
        outside["/robots.txt"] = text("User-agent: *\nDisallow: /forbidden")
        outside.fallback = lambda request: Answer(status=int(request.path[-3:]))
        lines = ["Query,Page,Clicks"]
        for path, (_, _, case) in FOLDERS.items():
            lines += [f"{query},{site.url}{path}p,{9 - rank}" for rank, query in enumerate(case.ranks)]
        (folder / "ranks.csv").write_text("\n".join(lines))
        assigned = {case.assigned: f"{path}p" for path, (_, _, case) in FOLDERS.items() if case.assigned}
        (folder / "list.txt").write_text("\n".join(assigned))

        with open_workspace() as workspace:
            summary = audit(workspace, site.url, AuditOptions(check_external=True, headers={"X-Key": "1"}))
            for file in ("ranks.csv", "list.txt"):
                import_keywords(workspace, site.url, folder / file, lambda progress: None)
            for keyword, path in assigned.items():
                keywords.assign_keyword(workspace, site.url, keyword, path)
            pages = {page.url.removeprefix(site.url): page for page in list_pages(workspace, site.url, PageQuery())}
    return SimpleNamespace(summary=summary, pages=pages, outside=outside)


@pytest.mark.parametrize("rule", CASES)
def test_it_fires_where_it_should_and_nowhere_else(audited, rule):
    expected = {path: fires for path, (id, fires, _) in FOLDERS.items() if id == rule}
    assert {path: rule in audited.pages[path + FOLDERS[path][2].name].issues for path in expected} == expected
    found = (page.evidence[rule] for page in audited.pages.values() if rule in page.evidence)
    french = {translator("fr").message(each).partition("On y lit")[0].partition("Bloc")[0] for each in found}
    assert [each for each in french if ENGLISH.search(each)] == []


def facts_read_by(function):
    """The extractors that a function names, itself or through the package's other functions."""
    codes = [function.__code__, *(each for each in function.__code__.co_consts if isinstance(each, CodeType))]
    for named in (function.__globals__.get(name) for code in codes for name in code.co_names):
        if isinstance(named, Extractor):
            yield named.name
        elif isinstance(named, FunctionType) and named is not function and named.__module__.startswith("arpent.audits"):
            yield from facts_read_by(named)


def test_each_rule_names_the_facts_that_it_reads():
    named = {rule.issue.id: {need for need in rule.needs if type(need) is str} for rule in RULES}
    assert {rule.issue.id: set(facts_read_by(rule.check)) for rule in RULES} == named


def test_a_sound_page_has_no_issue_and_only_the_right_addresses_are_asked_for(audited):
    outside = audited.outside
    assert audited.pages["/title-missing/quiet0/p"].issues == ()
    assert "/canonical-to-error/fires0/q" not in audited.pages
    assert not {"/forbidden/404", "/never-asked"} & set(outside.paths)
    assert outside.paths.count("/404") == 1 and not any("X-Key" in request.headers for request in outside.requests)
    assert any(
        re.match(r"Could not tell whether \d+ of \d+ external links", warning) for warning in audited.summary.warnings
    )


def test_stored_evidence_is_at_most_twice_its_english(audited):
    evidence = [each for page in audited.pages.values() for each in page.evidence.values()]
    assert sum(len(to_stored(each)) for each in evidence) <= 2 * sum(map(len, evidence))


def test_other_sites_are_asked_only_on_request_and_within_the_guard(arpent, web, monkeypatch):
    site, private, slow = web.direct(), web.direct(), web.direct()
    slow.gate = Answer(status=429, headers={"Retry-After": 200})
    site["/"] = page(body=link(f"{private.url}/gone") + link(f"{slow.url}/gone"))
    monkeypatch.setenv("ARPENT_ALLOWED_HOSTS", slow.name)
    monkeypatch.setenv("ARPENT_PAGE_SECONDS", "3")

    assert arpent("audit", site.url, "--json").json["issues"] == {} and not slow.requests
    summary = arpent("audit", site.url, "--check-external", "--json").json

    assert (summary["issues"], private.paths, slow.paths) == ({}, [], ["/robots.txt"])
    assert "whether 2 of 2 external links" in summary["warnings"][-1]


def test_names_that_do_not_resolve_are_not_broken_when_no_other_site_answers(arpent, proxied):
    proxied.host("shop.test")["/"] = page(body=link("https://elsewhere.test/"))
    assert "broken-external-link" not in arpent("audit", "shop.test", "--check-external", "--json").json["issues"]


def test_a_cut_crawl_counts_a_sitemap_to_its_limit_and_looks_nothing_up(arpent, site):
    entries = "".join(f"<url><loc>/{number}</loc></url>" for number in range(50_001))
    site["/sitemap.xml"] = text(f"<urlset>{entries}</urlset>")
    site.page("/0", head='<link rel="canonical" href="/unseen">')
    issues = arpent("audit", site.url, "--max-pages", 1, "--json").json["issues"]
    assert set(issues) == {"sitemap-too-large", "canonical-mismatch", "sitemap-non-canonical"}
    assert "/unseen" not in site.paths


def test_the_keyword_rules_follow_each_change_to_the_map(arpent, site, either_database, tmp_path):
    site.page("/", ["/hidden", "/kettle"]), site.page("/kettle")
    site.page("/hidden", head='<meta name="robots" content="noindex">')
    (tmp_path / "content.csv").write_text("URL,Keyword\n/,kettle\n")

    def issues_after(*command):
        assert arpent(*command).code == 0
        return {path: id for path, row in rows_of(arpent, site).items() for id in row["issues"] if "keyword" in id}

    assert issues_after("audit", site.url) == {}
    assert issues_after("keywords", "import", site.url, tmp_path / "content.csv") == {"/": "keyword-not-in-title-or-h1"}
    assert issues_after("keywords", "assign", site.url, "kettle", "/hidden") == {
        "/hidden": "keyword-target-not-indexable"
    }
    assert issues_after("keywords", "assign", site.url, "kettle", "/kettle") == {}
