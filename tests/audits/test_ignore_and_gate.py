from support.audits import assert_refused, rows_of
from support.web import Answer

NO_H1 = "h1-missing"


def without_h1(site, path):
    site.page(path)
    site[path] = site[path].replace("h1>", "p>")


def test_an_ignored_issue_leaves_the_counts_and_the_gate_and_stays_stored(arpent, site, either_database):
    site.page("/", ["/blog/a", "/shop"])
    without_h1(site, "/blog/a"), without_h1(site, "/shop")
    assert arpent("audit", site.url, "--fail-on", "warning").code == 1

    assert arpent("ignore", site.url, NO_H1, "/blog/*", "--why", "The theme's fault", "--json").json["pages"] == 1
    rows = rows_of(arpent, site)
    assert (rows["/blog/a"]["issues"], rows["/shop"]["issues"]) == ([], [NO_H1])
    assert rows["/blog/a"]["ignored"][NO_H1]["why"] == "The theme's fault"
    assert list(rows_of(arpent, site, "--issue", NO_H1)) == ["/shop"]

    arpent("ignore", site.url, NO_H1, f"{site.url}/shop")
    site.page("/", ["/blog/a", "/blog/b", "/shop"]), without_h1(site, "/blog/b")
    passed = arpent("audit", site.url, "--fail-on", "new", "--json")
    assert (passed.code, passed.json["issues"], passed.json["ignored"]) == (0, {}, 3)
    assert arpent("audit", site.url, "--fail-on", "warning").code == 0
    listed = arpent("ignore", "list", "--json").json
    assert [(each["pattern"], each["pages"]) for each in listed] == [("/blog/*", 2), ("/shop", 1)]

    assert arpent("ignore", "remove", site.url, NO_H1, "/blog/*").code == 0
    assert list(rows_of(arpent, site, "--issue", NO_H1)) == ["/blog/a", "/blog/b"]
    changes = arpent("changes", site.url, "--from", 1, "--json").json
    assert [each["url"] for each in changes if each["issues_new"] or each["issues_fixed"]] == [f"{site.url}/blog/b"]


def test_the_gate_trips_on_its_severity_or_worse(arpent, site):
    def codes():
        return [arpent("audit", site.url, "--fail-on", level).code for level in ("error", "warning")]

    site.page("/", ["/a"]), site.page("/a")
    site["/a"] = site["/a"].replace(' lang="en"', "")
    assert codes() == [0, 0] and rows_of(arpent, site)["/a"]["issues"] == ["lang-missing"]
    without_h1(site, "/a")
    assert codes() == [0, 1]
    del site["/a"]
    assert arpent("audit", site.url, "--fail-on", "warning").code == 1
    tripped = arpent("audit", site.url, "--fail-on", "error", "--json")
    assert (tripped.code, tripped.json["ok"], tripped.json["gate"]["issues"]["error"]) == (1, False, 1)
    assert "--fail-on error tripped on error (1 page)" in tripped.err


def test_the_gate_on_new_issues_compares_page_by_page(arpent, site, quick_retries):
    def gate():
        result = arpent("audit", site.url, "--fail-on", "new", "--json")
        return result.code, result.json["gate"]["issues"]

    site.page("/", ["/a", "/b"]), without_h1(site, "/a"), site.page("/b")
    first = arpent("audit", site.url, "--fail-on", "new")
    assert first.code == 0 and "No previous crawl" in first.err
    site.page("/a"), without_h1(site, "/b")
    assert gate() == (1, {NO_H1: 1})
    assert gate() == (0, {})
    site.gate = Answer(status=500)
    assert gate() == (1, {})  # a site that cannot be seen does not pass


def test_filters_decide_what_is_requested(arpent, site):
    paths = ["/blog/a", "/blog/a?sort=date", "/blog/th%C3%A9", "/shop"]
    for path in paths:
        site.page(path)
    site.page("/", paths)

    summary = arpent(
        "audit", site.url, "--include", "/blog/*", "--exclude", "*?sort=*", "--exclude", "/blog/thé", "--json"
    )

    assert (summary.json["pages"], summary.json["issues"]) == (2, {})
    assert [path for path in paths if path in site.paths] == ["/blog/a"]
    nothing = arpent("audit", site.url, "--include", "/blog")
    assert nothing.code == 1 and "'/blog/*'" in nothing.err


def test_render_reads_after_scripts_and_says_what_differs(arpent, site, browser):
    script = "document.title = 'A title that a script wrote'; document.body.innerHTML += '<a href=/late>Late</a>'"
    script = f"<script>addEventListener('load', () => {{ {script}; hidden.remove() }})</script>"
    site.page("/", head='<meta id="hidden" name="robots" content="noindex">', body=script), site.page("/late")

    assert arpent("audit", site.url, "--render").code == 0

    rows = rows_of(arpent, site)
    title = {"raw": "The page at / here", "rendered": "A title that a script wrote"}
    assert (rows["/"]["title"], rows["/"]["render_differences"]["title"]) == (title["rendered"], title)
    assert rows["/late"]["render_differences"] == {}
    assert (rows["/"]["issues"], rows["/late"]["issues"]) == (["render-differs"], [])


def test_bad_input_is_refused_before_any_request(arpent, site):
    for pattern in ("blog", "", "^/blog/.*", "/blog/(", "/a#b", "https://elsewhere.test/a", "/" + "a" * 9000):
        assert_refused(arpent("audit", site.url, "--exclude", pattern), "pattern")
    assert_refused(arpent("audit", site.url, "--render"), "needs a browser")
    assert_refused(arpent("audit", site.url, "--fail-on", "new", "--queue"), "--queue")
    assert site.requests == []
    site.page("/")
    arpent("audit", site.url)
    assert_refused(arpent("ignore", site.url, "h1-mising"), NO_H1)
    assert_refused(arpent("ignore", site.url, NO_H1, "/blog/[0-9]+"), "regular expression")
    assert_refused(arpent("ignore", "remove", site.url, NO_H1), "does not ignore")
    assert arpent("ignore", "list", "--json").json == []
