"""Whole sites as their platforms write them. A well-kept one must raise none of the rules beyond the basic ones."""

import pytest
from support.audits import rows_of
from support.rule_cases import VIEWPORT, canonical, link, page, words
from support.web import SITEMAPS, Answer, redirect, text, urlset

from arpent.audits.extractors.page import read_page
from arpent.audits.rules.content import soft_404
from arpent.core.responses import Response

# These state a fact, whether or not the owner meant it.
PLAIN_FACTS = {"noindex", "canonical-mismatch", "robots-blocked", "googlebot-blocked", "redirect", "not-in-sitemap"}
JSON_LD = (
    r'{"@context":"https:\/\/schema.org","@graph":[{"@type":"WebPage","name":"Caf\u00e9 &amp; <\/b>"}]}',
    '\n[ {"@context": "https://schema.org", "@type": "Offer", "description": "Two\n\tlines",'
    ' "gtin": 12345678901234567890, "price": 1.50} ]\n',
    '/*<![CDATA[*/ {"@type": "https://schema.org/Organization"} /*]]>*/',
    '\ufeff{"@type": "https://schema.org/WebSite"}',
    " ",
)


@pytest.fixture(autouse=True)
def usual_thresholds(home, monkeypatch):
    monkeypatch.delenv("ARPENT_WORDS_MIN")


def put(site, path, head="", body="", **more):
    more = {"title": f"All about {path}".ljust(20, "."), "description": path.ljust(60, "d")} | more
    own = {"text": words(60, path), "h1": f"<h1>Page {path}</h1>"}
    site[path] = page(f'<meta charset="utf-8">{head}', body, **own | more)
    return site.url + path


def found(arpent, site, *options):
    summary = arpent("audit", site.url, "--json", *options).json
    issues = {path: set(row["issues"]) - PLAIN_FACTS for path, row in rows_of(arpent, site).items()}
    return {path: ids for path, ids in issues.items() if ids}, summary


def test_a_shop_with_variants_filters_and_long_lists(arpent, proxied):
    site = proxied.host("shop.test")
    menu = "".join(link(to, rel="nofollow") for to in ("/login", "/cart/", "/wishlist", "/tea/?sort=price", "/export"))
    menu += link("/checkout") + link("/tea/?currency=EUR") + link("/", '<img src="/logo.svg" alt="Shop" class="logo">')
    scripts = "".join(f'<script type="application/ld+json">{block}</script>' for block in JSON_LD)
    card = '<a href="/pot" aria-hidden="true"><img src="//cdn.test/pot.jpg" alt="" width=90></a>' + link("/pot", "Pot")
    listed = [
        put(site, "/", scripts, link("/tea/") + link("/blog/") + link("/contact"), menu=f"<nav>{menu}</nav>"),
        put(site, "/tea/", body=card + link("/tea/?page=2") + link("/cup") + link("/mug")),
        put(site, "/blog/", body=link("/blog/page/2/")),
        put(
            site,
            "/pot",
            body=link("/pot?colour=red") + link("/pot?add-to-cart=7", rel="nofollow"),
            text=words(90, "pot"),
        ),
        put(site, "/contact", text="Write to us.", body="<form><textarea title=Message></textarea></form>"),
        *(put(site, path, text=f"{words(90, path)} {words(200, 'delivery')}") for path in ("/cup", "/mug")),
    ]
    site["/logo.svg"] = text("<svg/>", "image/svg+xml")
    for number in range(2, 8):
        put(site, f"/tea/?page={number}", body=link(f"?page={min(number + 1, 7)}"))
        put(site, f"/blog/page/{number}/", body=link(f"/blog/page/{min(number + 1, 7)}/"))
    put(site, "/blog/page/7/", text="Hello, world")
    put(site, "/pot?colour=red", canonical("/pot"), text=words(90, "pot"))
    put(site, "/tea/?sort=price"), put(site, "/wishlist", text="Your list is empty.")
    put(site, "/login", body="<form></form>"), put(site, "/cart/", text="Your cart is empty.")
    site["/checkout"] = site["/pot?add-to-cart=7"] = redirect("/cart/", 302)
    site["/tea/?currency=EUR"] = redirect("/tea/", 302)
    site["/robots.txt"] = text("User-agent: *\nDisallow: /export")
    site["/sitemap.xml"] = urlset(listed)
    assert found(arpent, site)[0] == {}


def test_a_site_in_three_languages_whose_home_page_chooses_one(arpent, proxied):
    site = proxied.host("hotel.test")
    homes = {"x-default": "/", "en": "/en/", "en-GB": "/gb/", "ja": "/ja/"}
    tags = "".join(f'<link rel="alternate" hreflang="{code}" href="{site.url}{to}">' for code, to in homes.items())
    header = ", ".join(f'<{site.url}{to}>; rel="alternate"; hreflang="{code}"' for code, to in homes.items())
    menu = f"<nav>{''.join(map(link, homes.values()))}{link('/zh/')}{link('/th/')}</nav>"
    put(site, "/en/", tags, text=words(80, 1), menu=menu)
    put(site, "/gb/", sent={"Link": header}, text=words(80, 1), menu=menu)
    put(
        site,
        "/ja/",
        lang="ja",
        text="当館は駅から歩いて五分の静かな場所にあり、全ての客室から庭園を眺められます。朝食は七時からです。",
    )
    put(
        site, "/zh/", lang="zh", text="酒店距离车站步行五分钟，环境安静，所有客房都可以看到花园，早餐每天七点开始供应。"
    )
    put(site, "/th/", lang="th", text="โรงแรมอยู่ห่างจากสถานีห้านาที ทุกห้องมองเห็นสวน")
    site["/"] = redirect("/en/", 302)
    listed = {"/ja/": tags.replace("<link", "<xhtml:link").replace(">", "/>")}
    entries = "".join(f"<url><loc>{site.url}{to}</loc>{listed.get(to, '')}</url>" for to in homes.values())
    site["/sitemap.xml"] = text(
        f'<urlset xmlns="{SITEMAPS}" xmlns:xhtml="http://www.w3.org/1999/xhtml">{entries}</urlset>'
    )
    assert found(arpent, site)[0] == {}


@pytest.mark.parametrize(
    ("heading", "message"),
    [
        ("ページが見つかりません", "URLをご確認ください。"),
        ("エラー", "お探しのページは移動または削除されました。"),
        ("抱歉", "您访问的页面不存在。"),
        ("Oops! That page can’t be found.", "It looks like nothing was found at this location. Maybe try a search?"),
        ("404", "This page could not be found."),
        ("Product not found", "Browse our other teas."),
        ("Produit introuvable", "Voyez nos autres thés."),
    ],
)
def test_a_catch_all_that_apologises(heading, message):
    html = f"<title>Shop</title><nav>{words(200, 1)}</nav><main><h1>{heading}</h1><p>{message}</p></main>"
    url = "https://a.test/p"
    response = Response(url, url, 200, {"content-type": "text/html; charset=utf-8"}, html.encode())
    evidence = soft_404.check(read_page(response).facts, None)
    assert evidence and message[3:9] in evidence


def test_an_application_shell_is_unread_rather_than_thin(arpent, site):
    site.fallback = f'<html lang="en">{VIEWPORT}<title>App</title><div>Loading</div><script src="/app.js"></script>'
    site["/robots.txt"], site["/sitemap.xml"] = Answer(status=404), urlset([f"{site.url}/", f"{site.url}/about"])
    _, summary = found(arpent, site)
    assert not {"content-thin", "content-duplicate", "soft-404"} & set(summary["issues"])
    assert any("2 pages. --render" in warning for warning in summary["warnings"])
