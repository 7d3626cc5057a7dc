"""From a domain to the place of its documentation."""

import pytest
from support.manuals import SHELL, Cases, as_json, chapters, check, generator, how_to, page
from support.web import anchors, redirect, text, urlset

pytestmark = pytest.mark.usefixtures("quick_retries")
by_links, by_guesses, not_documentation = Cases(), Cases(), Cases()


@pytest.mark.parametrize("cases", [by_links, by_guesses, not_documentation], ids=["links", "guesses", "none"])
def test_each_vendor_gets_its_documentation_and_nothing_else(arpent, proxied, tmp_path, cases):
    check(arpent, proxied, tmp_path, cases)


@by_links
def french_label(vendor):
    vendor.home({"Manuel d’utilisation": vendor.web.host("lisezmoi.test").url})
    vendor.manual(vendor.web.host("lisezmoi.test"), lang="fr")


@by_links
def card_with_a_blurb(vendor):
    blurb = "All that a team needs in order to get going in one afternoon, told step by step"
    vendor.home({f"<h3>Documentation</h3><p>{blurb}</p>": vendor.web.host("carded.test").url})
    vendor.manual(vendor.web.host("carded.test"))


@by_links
def two_signposts(vendor):
    home, far = vendor.home({"Resources": "/r"}), vendor.web.host("farther.test")
    vendor.pitch(home, "/r", {"Developers": "/b"})
    vendor.pitch(home, "/b", {"Read the docs": far.url})
    vendor.manual(far)


@by_links
def link_on_an_inner_page(vendor):
    vendor.pitch(vendor.home({"Tour": "/tour"}), "/tour", {"Documentation": vendor.web.host("inner.test").url})
    vendor.manual(vendor.web.host("inner.test"))


@by_links
def landing_before_many(vendor):
    hosts = [vendor.host(f"tool{number}") for number in range(9)]
    vendor.docs()["/"] = page("Choose", anchors([host.url for host in hosts]))
    for host in hosts:
        vendor.write(host, ["/", "/a", "/b"], head=generator("Doxygen"))


@by_links
def link_to_a_removed_page(vendor):
    site = vendor.web.host("linktoaremovedpage-manual.test")
    vendor.home({"Docs": f"{site.url}/old/start"})
    vendor.manual(site)


@by_links
def link_to_a_removed_host(vendor):
    vendor.home({"Docs": f"https://manuals.{vendor.domain}/"})
    vendor.manual(vendor.host("help"))


@by_links
def moved_by_a_script(vendor):
    vendor.docs()["/"] = '<script>location.replace("/start/")</script>'
    vendor.manual(vendor.host("docs"), "/start/")


@by_links
def tenant(vendor):
    shared = vendor.web.host("pages.landlord.test")
    vendor.home({"Docs": f"{shared.url}/c/81/setup"})
    own = vendor.write(shared, chapters("/c/81/"), links={"Next door": "/c/82/"})
    shared["/sitemap.xml"] = urlset(own + vendor.manual(shared, "/c/82/", wanted=False))


@by_links
def subsidiary(vendor):
    portal = vendor.web.host("docs.holding.test")
    vendor.home({"Docs": portal.url})
    portal["/"] = page("Products", anchors(["/sister/", "/subsidiary/"]))
    vendor.manual(portal, "/subsidiary/")
    vendor.manual(portal, "/sister/", wanted=False)


@by_guesses
def behind_wildcards(vendor):
    home = vendor.home()
    home.fallback = vendor.host("*").fallback = home["/"]
    vendor.manual(vendor.host("kb"))
    vendor.manual(vendor.host("developer"))


@by_guesses
def home_is_the_manual(vendor):
    vendor.manual(vendor.web.host(vendor.domain), head=generator("DocBook"))


@by_guesses
def guide_beside_reference(vendor):
    site, head = (
        vendor.web.host(vendor.domain),
        generator("VitePress v1") + '<link rel="stylesheet" href="/vp-icons.css">',
    )
    site["/"] = page("Hi", "", {"Guide": "/guide/setup"}, head)
    vendor.write(site, chapters("/guide/") + chapters("/options/"), head=head)


@by_guesses
def only_in_the_sitemap(vendor):
    home = vendor.home()
    home["/sitemap.xml"] = urlset([f"{home.url}/pricing", *vendor.write(home, chapters("/r/manual/"), linked=False)])


@by_guesses
def listed_by_the_main_site(vendor):
    urls = vendor.manual(vendor.docs(), linked=False)
    vendor.web.host(vendor.domain)["/sitemap.xml"] = urlset(urls)


@by_guesses
def twins_and_no_pages(vendor):
    vendor.home()
    site = vendor.host("docs")
    site["/llms.txt"] = text("# Manual\n" + "".join(f"- [A chapter]({path}.md)\n" for path in chapters()))
    site.update({f"{path}.md": text(f"# {path}\n\n{how_to(path)}", "text/markdown") for path in chapters()})
    vendor.pages.update(site.url + path for path in chapters(ending=".md"))


def whole_text(vendor, site, folder):
    vendor.pages.update(site.url + path for path in chapters(folder))
    site["/llms-full.txt"] = text("".join(f"# {url}\nSource: {url}\n\n{how_to(url)}\n\n" for url in vendor.pages))


@by_guesses
def whole_text_on_the_main_site(vendor):
    whole_text(vendor, vendor.home(), "/docs/")


@by_guesses
def whole_text_behind_shells(vendor):
    site = vendor.docs()
    whole_text(vendor, site, "/")
    site["/sitemap.xml"], site.fallback = urlset(vendor.pages), SHELL


@by_guesses
def bare_api(vendor):
    vendor.home()
    site = vendor.host("api")
    site["/"] = as_json({"alive": True})
    paths = {path: {"get": {"summary": f"List {path}"}} for path in chapters()}
    site["/v3/api-docs"] = as_json({"openapi": "3.0.3", "info": {"title": "Bare"}, "paths": paths})
    vendor.pages.update(f"{site.url}/v3/api-docs#get-{path[1:]}" for path in paths)


@by_guesses
def below_the_locale(vendor):
    site = vendor.web.host(vendor.domain)
    site["/"] = redirect("/en-us/", 302)
    vendor.pitch(site, "/en-us/")
    vendor.manual(site, "/en-us/docs/")


@by_links
def button_to_articles_beside_it(vendor):
    site = vendor.home()
    site["/"] += """<button onclick="location.href = '/aide'">Aide</button>"""
    site["/aide"] = page("Une question ?", anchors(vendor.write(site, chapters("/articles/"))))


@not_documentation
def only_a_pdf(vendor):
    vendor.verdict = "inconclusive"
    vendor.home({"User manual": "/a.pdf"})["/a.pdf"] = text("%PDF-1.4", "application/pdf")
    vendor.host("docs")["/"] = f"<title>Welcome to nginx!</title><p>{'The server is installed. ' * 10}"


@by_guesses
def without_tls(vendor):
    vendor.home()
    vendor.manual(vendor.web.host(f"docs.{vendor.domain}", tls=False))


@not_documentation
def sends_everything_home(vendor):
    vendor.verdict, home = "truly_empty", vendor.home()
    home.fallback = vendor.host("*").fallback = redirect(home.url + "/", 302)


@not_documentation
def pitches_to_developers(vendor):
    vendor.verdict, home = "truly_empty", vendor.home({"Developers": "/developers/"})
    for path in ["/developers/", *chapters("/developers/")]:
        vendor.pitch(home, path, chapters("/developers/"))


@not_documentation
def contact_form(vendor):
    vendor.verdict = "truly_empty"
    vendor.home({"Help": "/help"})["/help"] = page("Write to us", "<form><textarea></textarea></form>")


@not_documentation
def forum(vendor):
    vendor.verdict = "truly_empty"
    vendor.home()
    vendor.manual(vendor.host("support"), wanted=False, head=generator("Discourse 3"))


@not_documentation
def cites_a_partner(vendor):
    vendor.verdict, partner = "truly_empty", vendor.web.host("docs.partner.test")
    vendor.home({"Partner's documentation": partner.url})
    vendor.manual(partner, wanted=False)
