"""Documentation is told by how it is built, and the result says what was left out."""

import pytest
from support.manuals import Cases, Vendor, chapters, check, generator, how_to, page, resolve, saved
from support.web import Answer, anchors, text

from arpent.core.errors import InputError
from arpent.core.responses import Response
from arpent.harvests.crawl.duplicates import Compilations
from arpent.harvests.crawl.reading import read_response
from arpent.harvests.locate.leads import linked_seeds
from arpent.harvests.locate.page_summary import summarise_page
from arpent.harvests.locate.roots import Vendor as KnownVendor
from arpent.harvests.models.documents import Document
from arpent.harvests.options import ResolveOptions

pytestmark = pytest.mark.usefixtures("quick_retries", "few_probes")
cases = Cases()

CODE = "<pre>pump --flow 3</pre>"
BLAND = "<p>{} is a small town on the river, with a mill, a bridge and a market on Sundays. " * 3


def with_code(site, paths):
    site.update({path: site[path].replace("</main>", f"{CODE}</main>") for path in paths})


def counts(result):
    return {cause: each["count"] for cause, each in result["left_out"].items()}


def test_manuals_are_found_and_bounded_by_their_structure(arpent, proxied, tmp_path):
    results = check(arpent, proxied, tmp_path, cases)
    assert results["loose_at_the_root"]["doc_roots"] == ["https://looseattheroot.test/"]
    assert counts(results["listings"]) == {"listing": 60, "duplicate": 1, "dead_link": 60, "unread_file": 1}
    assert results["listings"]["left_out"]["duplicate"]["examples"] == ["https://docs.listings.test/whole"]
    asked = proxied.host("docs.listings.test").paths
    assert sum(path.startswith("/removed/") for path in asked) < 25
    assert sum(path.startswith("/code/") for path in asked) < 30
    assert counts(results["named_like_editions"]) == {"other_language": 1, "other_version": 1}
    assert results["a_few_pages_outside"]["coverage"] == 0.875
    assert results["pages_outside_two_roots"]["coverage"] == 0.875
    asked = proxied.host("loosebesideafolder.test").paths
    assert asked.count("/llms.txt") <= 2 and not any(".html/" in path for path in asked)
    assert results["a_section_with_only_a_menu"]["verdict_reason"] == "unsure"


@cases
def behind_any_wording(vendor):
    site = vendor.home({"The long read": "/tome/"})
    vendor.manual(site, "/tome/")


@cases
def beside_a_help_centre(vendor):
    site = vendor.home({"Help": vendor.host("help").url, "Under the bonnet": "/bonnet/"})
    vendor.manual(vendor.host("help"))
    vendor.manual(site, "/bonnet/", head='<link rel="next" href="keys">')


@cases
def behind_a_readme_with_dead_links(vendor):
    site, dead = vendor.home({"Every method": "/lib/"}), [f"/lib/examples/{number}" for number in range(30)]
    vendor.manual(site, "/lib/")
    with_code(site, ["/lib/", *chapters("/lib/")])
    site["/lib/"] = site["/lib/"].replace("<body>", f"<body><p>{anchors(dead)}</p>")


@cases
def a_page_of_code_whose_links_are_all_dead(vendor):
    vendor.verdict, site = "inconclusive", vendor.home({"Every method": "/lib/"})
    site["/lib/"] = page("Pump", how_to("pump") + CODE + anchors(chapters("/lib/")))


@cases
def contents_whose_chapters_are_down(vendor):
    vendor.verdict, site = "inconclusive", vendor.home({"The long read": "/tome/"})
    site["/tome/"] = page("Contents", anchors(chapters("/tome/")))
    site.update(dict.fromkeys(chapters("/tome/"), Answer(status=500)))


@cases
def behind_a_page_that_is_only_a_menu(vendor):
    site, paths = vendor.home({"Docs": "/docs/"}), [*chapters("/docs/"), *chapters("/docs/more-")]
    site["/docs/"] = f'<title>Modules</title><nav>{anchors(paths)}</nav><main></main><script src="/find.js"></script>'
    vendor.write(site, paths, linked=False)


@cases
def all_on_one_page(vendor):
    vendor.verdict, site = "partial", vendor.home({"The language": "/tongue.html"})
    sections = "".join(f'<h2 id="s{n}">Part {n}</h2>{how_to(str(n))}{CODE}' for n in range(12))
    site["/tongue.html"] = page("Tongue", anchors({f"Part {n}": f"#s{n}" for n in range(12)}) + sections)
    vendor.pages.add(site.url + "/tongue.html")


@cases
def one_generated_page_with_no_code(vendor):
    vendor.verdict, site = "partial", vendor.home({"New here?": "/first.html"})
    vendor.write(site, ["/first.html"], head=generator("Asciidoctor 2.0"))


@cases
def behind_a_list_of_manuals(vendor):
    site = vendor.home({"Shelf": "/shelf"})
    site["/shelf"] = page("Shelf", anchors(["/pump/", "/valve/"]))
    for folder in ("/pump/", "/valve/"):
        vendor.manual(site, folder)


@cases
def versions_that_refresh(vendor):
    site = vendor.home({"Docs": "/docs/"})
    site["/docs/"] = page("Choose", anchors({"2.4 (current)": "2.4/", "2.2": "2.2/"}))
    for number in ("2.4", "2.2"):
        vendor.manual(site, f"/docs/{number}/en/", wanted=number == "2.4")
        site[f"/docs/{number}/"] = '<meta http-equiv="refresh" content="0; URL=en/">'


@cases
def loose_at_the_root(vendor):
    site, paths = vendor.home({"Documentation": "/all.html", "Tour": "/tour"}), chapters("/", ".html")
    paths += ["/events.html", "/c/open.html"]
    vendor.write(site, paths, linked=False, links={"Tour": "/tour", "Pricing": "/pricing"})
    with_code(site, paths)
    site["/all.html"], site["/tour"] = page("Contents", anchors(paths)), page("Tour", BLAND)
    vendor.pages.add(site.url + "/all.html")


@cases
def loose_and_linked_in_a_chain(vendor):
    site, paths = vendor.home({"Begin": "/first.html"}), chapters("/", ".html")
    vendor.write(site, ["/first.html", *paths], linked=False, links={path: path for path in paths})
    with_code(site, paths)
    site["/keys.html"] = site["/keys.html"].replace("</main>", '<a href="/towns.html">Towns</a></main>')
    site["/towns.html"] = page("Towns", BLAND)
    vendor.pages.add(site.url + "/towns.html")


@cases
def loose_beside_a_folder(vendor):
    site, paths = vendor.home(), ["/pump-help.html", "/user-manual.html", *chapters("/", ".html")]
    vendor.manual(site, "/docs/")
    vendor.write(site, paths, linked=False)
    with_code(site, paths)
    site["/"] = page("Pump", how_to(site.url) + anchors([*paths, "/docs/"]))
    vendor.pages.add(site.url + "/")


@cases
def loose_among_as_many_other_pages(vendor):
    site, paths, others = vendor.home(), chapters("/", ".html"), chapters("/on-", ".html")
    vendor.manual(site, "/docs/")
    vendor.write(site, paths, linked=False, links={"Docs": "/docs/"})
    with_code(site, paths)
    for path in ("/", *others):
        site[path] = page(path, BLAND.replace("{}", path), ["/docs/", *paths, *others])
        vendor.pages.add(site.url + path)


def behind_a_cover(vendor, cover, paths, links_of):
    """Beside a folder that is enough for `ok`, the home page links to one page, and that to the first of `paths`."""
    site = vendor.home({"Docs": "/docs/", "API reference": cover})
    vendor.manual(site, "/docs/")
    vendor.write(site, [cover], linked=False, links={"Begin": paths[0]})
    with_code(site, [cover])
    for number, path in enumerate(paths):
        vendor.write(site, [path], linked=False, links=links_of(number))


@cases
def a_chain_behind_a_cover(vendor):
    paths = chapters("/", ".html")
    behind_a_cover(vendor, "/cover/", paths, lambda number: {"Next": paths[(number + 1) % len(paths)]})


@cases
def contents_behind_a_cover(vendor):
    paths = chapters("/cover/", ".html")
    behind_a_cover(vendor, "/cover.html", paths, lambda number: {} if number else {path: path for path in paths})


@cases
def a_cover_with_a_link_to_a_story(vendor):
    site = vendor.home({"Docs": "/docs/", "API reference": "/cover.html"})
    vendor.manual(site, "/docs/")
    vendor.write(site, ["/cover.html"], linked=False, links={"Towns": "/towns.html"})
    with_code(site, ["/cover.html"])
    for path in ("/towns.html", *chapters("/", ".html")):
        site[path] = page(path, BLAND.replace("{}", path), ["/pricing", *chapters("/", ".html")])


@cases
def in_frames_behind_lists_of_parts(vendor):
    site, parts = vendor.host("read"), chapters("/", "/")[:3]
    vendor.home({"Look it up": site.url, "Tour": "/tour"})
    site["/"] = '<frameset><frame src="/toc"><frame src="/cover" name="main"></frameset>'
    site["/toc"], site["/cover"] = page("Contents", anchors(parts)), page("Cover", BLAND)
    for part in parts:
        site[part] = page(f"Part {part}", anchors(chapters(part)[:3]))
        vendor.write(site, chapters(part)[:3], linked=False)
    vendor.pages.update(site.url + path for path in ("/", "/toc", *parts))


@cases
def a_second_manual_behind_one_link(vendor):
    site = vendor.home({"Docs": "/docs/"})
    vendor.manual(site, "/docs/", links={"More": "/bonnet/", "Towns": "/towns/"})
    vendor.manual(site, "/bonnet/", head='<link rel="next" href="keys">')
    for path in ["/towns/", *chapters("/towns/")]:
        site[path] = page(path, BLAND.replace("{}", path), ["/pricing", *chapters("/towns/")])


@cases
def a_few_pages_outside(vendor):
    vendor.verdict, site = "partial", vendor.home({"Docs": "/docs/"})
    vendor.manual(site, "/docs/", links={"Tuning": "/notes/tuning"})
    vendor.write(site, ["/notes/tuning"], wanted=False)
    with_code(site, ["/notes/tuning"])


@cases
def pages_outside_two_roots(vendor):
    vendor.verdict, site = "partial", vendor.home({"Docs": "/docs/", "Manual": "/manual/"})
    for folder, note in (("/docs/", "/notes/tuning"), ("/manual/", "/notes/priming")):
        vendor.manual(site, folder, links={"Tuning": "/notes/tuning", "More": note})
        vendor.write(site, [note], wanted=False)
        with_code(site, [note])


@cases
def a_blog_with_code(vendor):
    vendor.verdict, site = "truly_empty", vendor.home({"Notes": "/notes/"})
    vendor.manual(site, "/notes/", wanted=False, head='<meta property="article:published_time" content="2020-01-01">')
    with_code(site, chapters("/notes/"))


@cases
def a_section_with_only_a_menu(vendor):
    vendor.verdict, site = "inconclusive", vendor.home({"Towns": "/towns/"})
    for path in ["/towns/", *chapters("/towns/")]:
        site[path] = page(path, BLAND.replace("{}", path), ["/pricing", *chapters("/towns/")])


@cases
def a_shop_with_a_carousel(vendor):
    vendor.verdict, site = "truly_empty", vendor.home({"Range": "/range"})
    site["/range"] = page("Range", anchors(chapters("/item-")))
    for path in chapters("/item-"):
        site[path] = page(path, f'{BLAND}<a href="#">Next</a><a rel="next" href="?page=2">More</a>', ["/pricing"])


@cases
def named_like_editions(vendor):
    site = vendor.docs()
    modules = vendor.write(site, ["/es/", "/es/imports", "/es/exports", "/es/bundles"])
    vendor.manual(site, links={"Modules": modules[0], "Deutsch": "/de/", "1.0": "/1.0/"})
    vendor.manual(site, "/de/", wanted=False, lang="de")
    vendor.manual(site, "/1.0/", wanted=False)


@cases
def namespace_that_mirrors(vendor):
    vendor.write(vendor.docs(), ["/", *chapters("/lib/parsers/"), *chapters("/lib/parsers/legacy/")])


@cases
def typed_in_german(vendor):
    site = vendor.host("docs")
    vendor.target = vendor.manual(site, "/de/", lang="de", links={"English": "/en/"})[0]
    vendor.manual(site, "/en/", wanted=False)


@cases
def home_page_typed_in_french(vendor):
    site, docs = vendor.home(), vendor.host("docs")
    vendor.target = f"{vendor.domain}/fr/"
    vendor.pitch(site, "/fr/", {"Tarifs": "/pricing", "Documentation": f"{docs.url}/fr/"})
    vendor.manual(docs, "/fr/", lang="fr", links={"English": "/en/"})
    vendor.manual(docs, "/en/", wanted=False)


@cases
def lists_of_a_package(vendor):
    site, lists = vendor.docs(), ["/lib/package-use.html", "/lib/package-tree.html"]
    vendor.write(site, lists, wanted=False)
    vendor.manual(site, links={each: each for each in lists})


@cases
def html_at_markdown_addresses(vendor):
    vendor.write(vendor.docs(), ["/", *chapters(ending=".md")])


@cases
def listings(vendor):
    site, entries = vendor.docs(), [f"/part{number}.html" for number in range(6)]
    sources, dead = [f"/code/{number}.html" for number in range(54)], [f"/removed/{number}" for number in range(60)]
    others = ["/whole", "/book.epub", *sources, *dead, *(f"/uses{path}" for path in entries)]
    vendor.write(site, ["/", *entries], links={each: each for each in others})
    site["/whole"] = page("All", "".join(f"<h2>Chapter {path}</h2>{how_to(site.url + path)}" for path in entries))
    site["/book.epub"] = text("PK", "application/epub+zip")
    for path in sources:
        lines = "".join(f'<span id="L{line}">flow({path!r}, {line})</span>\n' for line in range(1, 9))
        site[path] = page(path, f"<pre>{lines}</pre>")
    for path in entries:
        rows = "".join(f'<tr><td><a href="{each}#f">f()</a><td>Takes a {path} and pumps it' for each in entries)
        site[f"/uses{path}"] = page(f"Callers of {path}", f"<table>{rows}</table>", [path])


def test_patterns_are_remembered_until_they_are_forgotten(arpent, proxied, tmp_path):
    vendor = Vendor(proxied, "narrow")
    site = vendor.home({"Docs": "/docs/"})
    manual = set(vendor.manual(site, "/docs/", links={"Extra": "/extra/one"}))
    [extra] = vendor.write(site, ["/extra/one"])

    def run(*flags):
        [result] = resolve(arpent, tmp_path, vendor.target, *flags)
        assert result["verdict"] == "ok"
        return set(saved(result)), counts(result)

    assert run() == (manual, {"outside_root": 1})
    narrowed = {*manual, extra} - {f"{site.url}/docs/keys"}, {"excluded": 1}
    assert run("--include", "/docs/*", "--include", f"{site.url}/extra/*", "--exclude", "*/keys") == narrowed
    asked = site.paths.count("/docs/keys")
    assert run() == narrowed
    assert site.paths.count("/docs/keys") == asked
    assert run("--exclude", "none")[0] == {*manual, extra}


def test_patterns_that_leave_no_page_do_not_make_a_site_empty(arpent, proxied, tmp_path):
    vendor = Vendor(proxied, "emptied")
    vendor.manual(vendor.docs())
    [result] = resolve(arpent, tmp_path, vendor.target, "--include", "/nothing/*")
    assert (result["verdict"], result["verdict_reason"]) == ("inconclusive", "excluded")


@pytest.mark.parametrize("wrong", [{"selector": "div["}, {"include": ("docs",)}, {"exclude": ("^/a.*",)}])
def test_a_wrong_pattern_or_selector_is_refused(wrong):
    with pytest.raises(InputError):
        ResolveOptions(**wrong).check()


def response(html):
    return Response("https://acme.test/", "https://acme.test/", 200, {"content-type": "text/html"}, html.encode())


def test_every_text_of_a_link_counts():
    home = summarise_page(response('<a href="https://far.test/">More</a><a href="https://far.test/">Manual</a>'))
    assert [seed.url for seed in linked_seeds(home, KnownVendor("acme"), 0)] == ["https://far.test/"]


def test_a_page_that_is_only_an_example_is_no_listing():
    assert not read_response(response(page("hello.c", "<pre>int main()\n{\n}</pre>")), "https://acme.test/").is_source


def test_code_whose_lines_a_script_numbers_is_a_listing():
    html = page("Pump", '<pre class="prettyprint linenums">pump()\nstop()</pre>')
    assert read_response(response(html), "https://acme.test/pump.js.html").is_source
    assert not read_response(response(html), "https://acme.test/example.html").is_source


def test_a_long_page_that_quotes_others_is_no_compilation():
    parts = [f"## Part {name}\n\nThe {name} is opened before the pump is started.\n" for name in ("tap", "lid", "cap")]
    own = "".join(f"A line of its own about {'x' * number}, which no other page has.\n" for number in range(9))
    compilations = Compilations()
    for url, markdown in (*enumerate(parts), ("all", "".join(parts)), ("long", "".join(parts) + own)):
        compilations.add(Document(str(url), "", markdown))
    assert compilations.found() == {"all"}


def test_a_folded_source_is_left_out_and_a_folded_example_stays():
    source = '<div><b>def pump()</b><label for="s">View Source</label></div> <a href="#pump"></a> '
    source += '<div><pre><span id="L-7">valve.open()</span></pre></div>'
    example = "<details><summary>Show source</summary><pre>pump(3)</pre></details>"
    markdown = read_response(response(page("Pump", source + BLAND + example)), "https://acme.test/").document.markdown
    assert "pump(3)" in markdown and "def pump()" in markdown
    assert "valve" not in markdown and "View Source" not in markdown


def test_a_title_that_is_only_a_number_gives_way_to_the_heading():
    html = f"<title>Section 3.3</title><h2>3.3 Reloading</h2>{BLAND}"
    assert read_response(response(html), "https://acme.test/").document.title == "3.3 Reloading"
