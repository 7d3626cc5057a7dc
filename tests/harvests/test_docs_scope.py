"""Within a manual: each page once, in one version and one language."""

import pytest
from support.manuals import Cases, chapters, check, generator, how_to, page
from support.web import Answer, anchors, redirect, sitemap_index, text, urlset

pytestmark = pytest.mark.usefixtures("quick_retries")
each_once, editions, in_french = Cases(), Cases(), Cases()


@pytest.fixture(autouse=True, params=[1000, 2], ids=["in memory", "on disk"])
def addresses_held(request, monkeypatch):
    """A large manual's addresses overflow to disk, and it must give the same pages."""
    monkeypatch.setattr("arpent.db.spill_store._HELD", request.param)


def test_each_page_is_saved_once(arpent, proxied, tmp_path):
    check(arpent, proxied, tmp_path, each_once)
    assert not [path for path in proxied.host("docs.leafinabigindex.test").paths if path.startswith("/service")]


def test_the_current_version_is_kept_in_english(arpent, proxied, tmp_path):
    check(arpent, proxied, tmp_path, editions)


def test_the_language_that_is_asked_for_is_kept(arpent, proxied, tmp_path):
    check(arpent, proxied, tmp_path, in_french, "--lang", "fr")


@each_once
def print_versions(vendor):
    site = vendor.docs()
    doubles = {form.format(path): path for path in chapters() for form in ("{}/print", "/print{}", "{}?view=print")}
    vendor.manual(site, links={double: double for double in doubles})
    site.update(
        {double: site[path].replace("</main>", "<p>Printed today</p></main>") for double, path in doubles.items()}
    )
    site["/sitemap.xml"] = urlset([*sorted(vendor.pages), *(site.url + double for double in doubles)])


@each_once
def page_about_printing(vendor):
    vendor.write(vendor.docs(), ["/", "/functions", "/functions/print", "/1.1.html", "/1.2.html", "/tags/create"])


@each_once
def echoing_soft_404(vendor):
    site = vendor.docs()
    site["/sitemap.xml"] = urlset(vendor.manual(site) + [site.url + path for path in chapters("/gone-")])
    site.fallback = lambda seen: page("Hmm", f"<p>We rummaged for {seen.path} in vain, on try {len(site.requests)}. "
                                      "Try the menu on the left, or drop us a line.</p>")  # fmt: skip


@each_once
def bucket_with_dead_links(vendor):
    site = vendor.docs()
    vendor.manual(site, links={"Old": "/old", "Older": "/older"})
    site.fallback = Answer("<Error><Code>AccessDenied</Code></Error>", 403, "application/xml")


@each_once
def twins_and_frames(vendor):
    site = vendor.docs()
    vendor.manual(site, links={"As text": "/keys.md", "Tracked": "/keys?utm_source=menu", "Find": "/search?page=2"})
    site["/keys.md"] = text(f"# Keys\n\n{how_to('twin')}", "text/markdown")
    site["/search"] = page("Results", how_to("results"))
    site["/setup"], site["/framed"] = page("Setup", '<iframe src="/framed"></iframe>'), how_to("framed")


@each_once
def served_by_a_program(vendor):
    vendor.write(vendor.docs(), ["/", *chapters("/show.php?k=")], links={"Dark": "/show.php?k=keys&theme=dark"})


@each_once
def relative_link_without_end(vendor):
    site = vendor.docs()
    vendor.manual(site, links={"More": "more/"})
    site.fallback = lambda seen: site["/"] if seen.path.endswith("more/") else None


@each_once
def typed_sitemap(vendor):
    site = vendor.host("docs")
    vendor.target, site["/pages.xml"] = f"{site.url}/pages.xml", urlset(vendor.manual(site, linked=False))


@each_once
def removed_leaf(vendor):
    vendor.target = vendor.manual(vendor.home(), "/manual/")[0] + "gone.html"


@each_once
def leaf_with_siblings(vendor):
    site = vendor.home()
    vendor.target = vendor.write(site, chapters("/manual/admin/", ".html") + chapters("/manual/user/", ".html"))[1]


@each_once
def leaf_in_a_big_index(vendor):
    site = vendor.host("docs")
    urls = vendor.write(site, chapters("/vault/latest/guide/", ".html"), linked=False)
    vendor.target, site["/vault/latest/sitemap.xml"] = urls[0], urlset(urls)
    site["/index.xml"] = sitemap_index(
        f"{site.url}/{name}/latest/sitemap.xml" for name in ["vault", *map("service{}".format, range(500))]
    )
    site["/robots.txt"] = text(f"Sitemap: {site.url}/index.xml")


@editions
def unversioned_is_current(vendor):
    site = vendor.docs()
    others = [
        url for folder in ("/next/", "/v1/", "/2.4/", "/ja/") for url in vendor.manual(site, folder, wanted=False)
    ]
    notes = vendor.write(site, ["/releases/1.0", "/releases/1.1", "/tls/1.2", "/tls/1.3"], linked=False)
    by_query = vendor.write(site, chapters("/", "?version=1"), wanted=False)
    site["/sitemap.xml"] = urlset(others + notes + by_query + vendor.manual(site))


@editions
def highest_is_a_preview(vendor):
    site = vendor.docs()
    site["/"] = page("Versions", anchors({"2.9": "/2.9/", "2.10 (current)": "/2.10/", "3.0": "/3.0/"}))
    for folder in ("/2.9/", "/2.10/", "/3.0/"):
        vendor.manual(site, folder, wanted=folder == "/2.10/")


@editions
def home_links_to_an_old_version(vendor):
    site = vendor.docs("/1.0/")
    vendor.manual(site, "/1.0/", wanted=False)
    vendor.manual(site, "/2.0/")
    site["/"] = redirect("/2.0/", 302)


@editions
def typed_version_stands(vendor):
    site = vendor.host("docs")
    vendor.target = f"{site.url}/1.0/keys"
    site["/sitemap.xml"] = urlset(vendor.manual(site, "/1.0/") + vendor.manual(site, "/2.0/", wanted=False))


@editions
def editions_on_other_hosts(vendor):
    vendor.manual(vendor.docs(), links={"Français": vendor.host("fr.docs").url, "v1": vendor.host("v1.docs").url})
    vendor.manual(vendor.host("fr.docs"), wanted=False, lang="fr")
    vendor.manual(vendor.host("v1.docs"), wanted=False)


@editions
def french_by_default(vendor):
    vendor.manual(vendor.docs(), wanted=False, lang="fr", links={"English": "/en/"})
    vendor.manual(vendor.host("docs"), "/en/")


@editions
def help_centre_only_in_french(vendor):
    vendor.manual(vendor.docs())
    vendor.write(vendor.host("help"), ["/", *chapters("/fiche-")], lang="fr")


@in_french
def unlinked_translation(vendor):
    vendor.manual(vendor.docs(), wanted=False, head=generator("Docusaurus v3"))
    vendor.listed(vendor.host("docs"), "/fr/", lang="fr", head=generator("Docusaurus v3"))


@in_french
def named_by_hreflang(vendor):
    french = vendor.web.host("notice.test")
    vendor.manual(vendor.docs(), wanted=False, head=f'<link rel="alternate" hreflang="fr-FR" href="{french.url}/">')
    vendor.manual(french, lang="fr")


@in_french
def never_translated(vendor):
    site = vendor.docs()
    site["/sitemap.xml"] = urlset(vendor.manual(site, "/de/", wanted=False, lang="de") + vendor.manual(site))
