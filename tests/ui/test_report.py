from selectolax.lexbor import LexborHTMLParser
from support.audits import assert_refused
from support.keywords import PAIRS, Shop
from support.walking import not_for_a_french_reader
from support.web import HANG_UP, redirect, text

MARKUP = "<img src=x onerror=alert(1)><script>{{7*7}}</script>"


def report_of(arpent, site, folder, *options):
    result = arpent("report", site.url, "--output", folder / "report.html", *options)
    assert (result.code, result.out) == (0, ""), result
    return LexborHTMLParser((folder / "report.html").read_text("utf-8"))


def texts(report, selector):
    return [" ".join(node.text().split()) for node in report.css(selector)]


def test_the_report_says_what_is_at_stake_in_either_language(arpent, site, tmp_path, quick_retries):
    shop = Shop(arpent, site, tmp_path)
    del site["/sitemap.xml"]
    site.page("/", ["/popular", "/rare", "/lost", "/hushed"])
    site.page("/popular"), site.page("/rare"), site.page("/lost"), site.page("/hushed")
    site["/popular"] = site["/popular"].replace("h1>", "p>")
    site["/hushed"] = site["/hushed"].replace("h1>", "p>")
    ranks = {f"tea {MARKUP}": ("/popular", 1200), "mug": ("/rare", 3), "kettle": ("/lost", 40)}
    shop.add(PAIRS + "".join(f"{query},{site.url}{path},{clicks},5000\n" for query, (path, clicks) in ranks.items()))
    shop.audit()
    site["/lost"] = HANG_UP
    site["/rare"] = site["/rare"].replace("The page at /rare here", "")
    site["/popular"] = site["/popular"].replace("The page at", MARKUP)
    shop.audit()
    arpent("ignore", site.url, "h1-missing", "/hushed")

    report = report_of(arpent, site, tmp_path)

    assert texts(report, "#summary dd") == ["5", "4", "3", "1,243"]
    assert texts(report, "#fix h3")[:5] == [
        "1The page fails or is missing: /lost",
        "2A page that ranks cannot be indexed: /lost",
        "3No title: /rare",
        "4A link leads to /lost, which gives no answer",
        "5No H1: /popular",
    ]
    assert texts(report, "#fix article:nth-of-type(5) a") == ["/popular"]
    assert texts(report, ".urgent a") == texts(report, "#changes a")[:1] == ["/lost"]
    assert [bar.attrs["width"] for bar in report.css(".bars rect")][:4] == ["3.2%", "3.2%", "0.8%", "96.5%"]
    assert "Findings that were set aside on purpose: 1." in texts(report, "#unseen li")
    assert all(MARKUP in report.css_first(part).text() for part in ("#changes", "#keywords"))
    assert report.css("script, img, link, [src], [onerror]") == [] and "url(" not in report.html

    french = report_of(arpent, site, tmp_path, "--lang", "fr")

    assert french.css_first("html").attrs["lang"] == "fr" and "1\u202f243" in french.html
    said, dit = (set(each.body.text(separator="\n", strip=True).splitlines()) for each in (report, french))
    alike = {line for line in said & dit if line.count(" ") > 1 and MARKUP not in line}
    assert alike == {"The page at /rare here", "The page at /popular here"}  # the site's own


def test_the_report_shows_no_code_and_no_flag(arpent, site, tmp_path):
    site["/"] = '<a href="/loop">Loop</a> <img src="/loop.png"> <link rel="canonical" href="/loop">'
    site["/loop"], site["/loop.png"] = redirect("/loop"), redirect("/loop.png")
    site["/robots.txt"] = text("User-agent: *\nNoindex: /a")
    arpent("audit", site.url)
    causes = texts(report_of(arpent, site, tmp_path), "#fix :is(h3, td > b)")
    assert {"A link leads to /loop, which redirects for ever", "robots.txt has lines that do nothing"} <= {
        each.lstrip("0123456789") for each in causes
    }
    french = report_of(arpent, site, tmp_path, "--lang", "fr")
    french.css_first("style").decompose()
    assert not_for_a_french_reader(french) == [] and "/loop.png (redirections sans fin)" in french.text()


def test_a_first_crawl_that_was_cut_says_so(arpent, site, tmp_path):
    site.page("/", ["/a"]), site.page("/a")
    arpent("audit", site.url, "--max-pages", 1)
    report = report_of(arpent, site, tmp_path)
    assert "only part of the site" in report.css_first("#summary .caution").text()
    assert report.css("#changes, #keywords") == []

    assert_refused(arpent("report", site.url, "-o", tmp_path / "r.html", "--lang", "de"), "en or fr")
    assert_refused(arpent("report", site.url, "-o", tmp_path / "r.docx"), ".html or .pdf")
    assert_refused(arpent("report", site.url, "-o", tmp_path), str(tmp_path))
    assert_refused(arpent("report", "unknown.test", "-o", tmp_path / "r.html"), "unknown.test")
    assert not (tmp_path / "r.html").exists()
