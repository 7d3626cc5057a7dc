import re
from dataclasses import replace
from pathlib import Path

from support.audits import rows_of
from support.rule_cases import CASES, link, page, words
from support.web import Answer, text

from arpent.audits.rules.registry import ISSUES
from arpent.db.workspace import open_workspace
from arpent.keywords.actions import keywords
from arpent.ui.i18n import translator

ENGLISH = re.compile(
    r"(?<!\S)(?:the|is|it|to|and|of|in|by|from|with|over|under|not|no|fails|redirects|needs|hops)\b", re.I
)
FOLDERS = {
    f"/{id}/{'fires' if fires else 'quiet'}{number}/": (id, fires, case)
    for id, both in CASES.items()
    for fires, cases in zip((True, False), both, strict=True)
    for number, case in enumerate(cases)
}


def test_every_rule_has_a_case_of_each_kind_and_a_row_in_the_manual():
    # One needs a browser, and the other a whole site. Their cases are in judge/test_rules.py.
    assert {id for id, both in CASES.items() if all(both)} == set(ISSUES) - {"render-differs", "site-not-indexable"}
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
            {path + name: filled(answer, folder, name) for name, answer in {"p": case.p, **case.others}.items()}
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


def test_each_rule_fires_where_it_should_and_nowhere_else(arpent, proxied, monkeypatch, tmp_path, quick_retries):
    monkeypatch.delenv("ARPENT_WORDS_MIN")
    site, outside = proxied.host("shop.test"), proxied.host("other.test")
    build(site)
    outside["/robots.txt"] = text("User-agent: *\nDisallow: /forbidden")
    outside.fallback = lambda request: Answer(status=int(request.path[-3:]))
    lines = ["Query,Page,Clicks"]
    for path, (_, _, case) in FOLDERS.items():
        lines += [f"{query},{site.url}{path}p,{9 - rank}" for rank, query in enumerate(case.ranks)]
    (tmp_path / "ranks.csv").write_text("\n".join(lines))
    assigned = {case.assigned: f"{path}p" for path, (_, _, case) in FOLDERS.items() if case.assigned}
    (tmp_path / "list.txt").write_text("\n".join(assigned))

    summary = arpent("audit", site.url, "--check-external", "--header", "X-Key: 1", "--json").json
    for file in ("ranks.csv", "list.txt"):
        assert arpent("keywords", "import", site.url, tmp_path / file).code == 0
    with open_workspace() as workspace:
        for keyword, path in assigned.items():
            keywords.assign_keyword(workspace, site.url, keyword, path)

    rows = rows_of(arpent, site)
    assert [path for path, (id, fires, _) in FOLDERS.items() if (id in rows[f"{path}p"]["issues"]) != fires] == []
    assert rows["/title-missing/quiet0/p"]["issues"] == []
    evidence = {translator("fr").evidence(each) for row in rows.values() for each in row["evidence"].values()}
    assert [each for each in evidence if ENGLISH.search(each.partition("On y lit")[0].partition("Bloc")[0])] == []
    assert "/canonical-to-error/fires0/q" not in rows
    assert not {"/forbidden/404", "/never-asked"} & set(outside.paths)
    assert outside.paths.count("/404") == 1 and not any("X-Key" in request.headers for request in outside.requests)
    assert any("Could not tell whether 5 of 9 external links" in warning for warning in summary["warnings"])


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
    assert arpent("audit", "shop.test", "--check-external", "--json").json["issues"] == {}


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
