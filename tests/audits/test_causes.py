"""One line for one cause, on whole audits."""

import pytest
from selectolax.lexbor import LexborHTMLParser
from support.audits import assert_refused, rows_of
from support.web import Answer, anchors, text, urlset

NOINDEX = '<meta name="robots" content="noindex">'
POSTS = [f"/blog/{number}" for number in range(6)]
PRODUCTS = ["/kettle", "/mug", "/teapot"]


def without(html, start, end):
    before, _, rest = html.partition(start)
    return before + rest.partition(end)[2]


def build(site):
    listed = ["/", "/about", "/twin-a", "/twin-b", "/sale", *POSTS, *PRODUCTS]
    others = [*(f"{post}?reply=1" for post in POSTS[:3]), "/admin/users", "/thanks"]
    for path in listed:
        links = anchors([*listed, *others]) * (path == "/")
        prose = f"<p>{' '.join(f'{path}{number}' for number in range(80))}</p><p>{links}</p>"
        site.page(path, head=NOINDEX * (path == "/sale"), body=f"{prose}<footer>{anchors(['/old-terms'])}</footer>")
    for path in POSTS:
        site[path] = without(site[path], '<meta name="description"', ">")
    for path in PRODUCTS:
        site[path] = site[path].replace("<h1>", '<div class="product"><h1>').replace("</h1>", "</h1><h1>Buy</h1></div>")
    site["/twin-b"] = site["/twin-b"].replace("The page at /twin-b", "The page at /twin-a")
    for post in POSTS[:3]:
        site[f"{post}?reply=1"] = site[post].replace("</head>", f'<link rel="canonical" href="{post}"></head>')
    site["/thanks"] = f"<title>Thanks</title>{NOINDEX}<p>Thank you.</p>"
    site["/sitemap.xml"] = urlset([site.url + path for path in listed])
    site["/robots.txt"] = text(
        "User-agent: *\nDisallow: /admin/\n\nUser-agent: GPTBot\nDisallow: /\n\nUser-agent: bingbot\nDisallow: /blog/"
    )


def causes_of(arpent, site, *options):
    return arpent("causes", site.url, "--json", *options).json


def of_rule(causes, issue):
    return [(cause["summary"], cause["where"], cause["pages"]) for cause in causes if cause["issue"] == issue]


def test_findings_are_told_as_causes(arpent, site, tmp_path):
    build(site)
    said = arpent("audit", site.url).out.splitlines()
    causes, every, rows = causes_of(arpent, site), causes_of(arpent, site, "--all"), rows_of(arpent, site)

    assert of_rule(causes, "broken-link") == [("The footer links to /old-terms, which answers 404", "footer", 17)]
    assert of_rule(causes, "description-missing") == [("No meta description, on every page under /blog/", "/blog/*", 6)]
    assert of_rule(causes, "h1-multiple") == [("More than one H1, on every page built like /mug", "/mug etc.", 3)]
    assert of_rule(causes, "title-duplicate") == [("Same title as another page: “The page at /twin-a here”", "/*", 2)]
    assert of_rule(causes, "noindex") == [("The page asks not to be indexed: /sale", "/sale", 1)]
    assert {path for path, row in rows.items() if row["template"] == "/mug etc."} == set(PRODUCTS)
    assert said[2] == "Fix first" and "/old-terms, which answers 404" in said[3]
    assert sum("/old-terms" in line for line in said) == 1

    intended = [cause for cause in every if cause["intended"]]
    assert causes + intended == every and "?reply" not in str(causes) and "/admin/" not in str(causes)
    assert [where for _, where, _ in of_rule(intended, "canonical-mismatch")] == ["*?reply=*"]
    assert "noindex" in rows["/thanks"]["issues"]
    assert not {"description-missing", "title-short", "h1-missing"} & set(rows["/thanks"]["issues"])
    for issue in {issue for row in rows.values() for issue in row["issues"]}:
        assert sum(cause["pages"] for cause in every if cause["issue"] == issue) >= sum(
            issue in row["issues"] for row in rows.values()
        ), issue

    [blog] = [cause["id"] for cause in causes if cause["issue"] == "description-missing"]
    assert list(rows_of(arpent, site, "--cause", blog)) == POSTS
    assert_refused(arpent("pages", site.url, "--cause", "nothing"), "no cause")

    arpent("report", site.url, "--output", tmp_path / "report.html", "--lang", "fr")
    report = LexborHTMLParser((tmp_path / "report.html").read_text("utf-8"))
    assert report.css_first("#fix h3").text() == "1Le pied de page renvoie vers /old-terms, qui répond 404"
    access = {line.text().split()[0]: line.css_first(".badge").text() for line in report.css(".crawlers p")}
    assert (access["Googlebot"], access["Bingbot"], access["GPTBot"]) == ("Admis", "6 pages fermées", "Exclu")

    arpent("ignore", site.url, "description-missing", POSTS[0])
    arpent("ignore", site.url, "broken-link")
    ignoring = {cause["id"]: cause for cause in causes_of(arpent, site)}
    assert (ignoring[blog]["pages"], ignoring[blog]["examples"]) == (5, [site.url + post for post in POSTS[1:]])
    assert list(rows_of(arpent, site, "--cause", blog)) == POSTS[1:]
    assert of_rule(ignoring.values(), "broken-link") == []

    # A shorter address would name the products' template, if it had no name yet.
    site["/t"], site["/robots.txt"] = site["/mug"].replace("/mug", "/t"), Answer(status=403)
    site["/about"] = site["/about"].replace("</h1>", f"</h1>{anchors(['/t'])}")
    arpent("audit", site.url)
    [was], [now] = (
        [each for each in found if each["issue"] == "h1-multiple"] for found in (causes, causes_of(arpent, site))
    )
    assert (now["id"], now["where"], now["pages"]) == (was["id"], was["where"], 4)
    arpent("report", site.url, "--output", tmp_path / "report.html")
    assert "It is not known" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize("closed", [["/"], ["/a", "/b", "/c"]])
def test_a_closed_home_page_or_site_is_never_taken_as_intended(arpent, site, closed):
    for path in ("/", "/a", "/b", "/c", "/d"):
        site.page(path, ["/a", "/b", "/c", "/d"], head=NOINDEX * (path in closed))
    arpent("audit", site.url)
    assert sum(pages for _, _, pages in of_rule(causes_of(arpent, site), "noindex")) == len(closed)


def test_two_spellings_of_a_page_are_named_once_in_a_summary(arpent, site):
    site.page("/", ["/index.html"], body=" ".join(f"tea{number}" for number in range(80)))
    site["/index.html"] = site["/"]
    first = arpent("audit", site.url).out.partition("Fix first")[2].partition("The pages of a cause")[0]
    assert "two spellings" in first and "Same" not in first
    assert of_rule(causes_of(arpent, site), "content-duplicate")


def test_clicks_show_that_a_noindex_was_not_meant_and_the_gate_counts_it_either_way(arpent, site, tmp_path):
    site.page("/", ["/a", "/b"]), site.page("/a"), site.page("/b", head=NOINDEX)
    assert "noindex" in arpent("audit", site.url, "--json", "--fail-on", "warning").json["gate"]["issues"]
    assert of_rule(causes_of(arpent, site), "noindex") == []
    (tmp_path / "ranks.csv").write_text(f"Query,Page,Clicks\ngreen tea,{site.url}/b,40\n")
    arpent("keywords", "import", site.url, tmp_path / "ranks.csv")
    assert [cause["clicks"] for cause in causes_of(arpent, site) if cause["issue"] == "noindex"] == [40]
