"""Links and resources, from the page to the listings."""

import asyncio
import gzip
from itertools import chain, repeat

import pytest
from support.audits import Stall, assert_refused, rows_of
from support.rule_cases.references import png
from support.web import Answer, redirect, text

from arpent.audits.actions.audit import prepare_audit
from arpent.audits.actions.browse import page_detail
from arpent.audits.actions.links import list_links
from arpent.audits.context.dev_hosts import DevHost, dev_host
from arpent.audits.crawl.run import audit_site
from arpent.audits.extractors.extractor import FetchedPage
from arpent.audits.models.links import LinkFilters
from arpent.audits.options import AuditOptions
from arpent.core import limits
from arpent.core.paging import Window
from arpent.core.responses import Response
from arpent.db.workspace import open_workspace

MENU = "".join(f'<a href="/{name}">The page about {name}, as the menu has it</a>' for name in ("a", "b", "c"))
FRAME = (
    f'<nav>{MENU}</nav><footer><a href="/old" rel="Nofollow">Our\n terms</a><img src="/logo.png" alt="Logo"></footer>'
)


def read(html):
    url = "https://a.test/dir/page"
    return FetchedPage(Response(url, url, 200, {"content-type": "text/html"}, html.encode()))


def shop(site):
    site.page("/", body=FRAME + '<a href="https://other.test/x#y"><img src="/a.png" alt="Partner"></a>')
    site.page("/a", ["/gone", "/a.png"], body=FRAME)
    site.page("/b", head='<link rel="stylesheet" href="/s.css">', body=FRAME + '<img src="/gone.png" alt="">')
    site.page("/c", ["/terms"], body=FRAME), site.page("/terms")
    site.update({"/old": redirect("/terms"), "/logo.png": png(30, 20), "/a.png": png(4, 5)})
    site["/s.css"] = Answer(gzip.compress(b"p{}" * 100), type="text/css", headers={"Content-Encoding": "gzip"})


def links(arpent, site, *options):
    rows = arpent("links", site.url, "--json", *options).json
    return [(row["source"].removeprefix(site.url), row["target"].removeprefix(site.url), row) for row in rows]


def resources(arpent, site, *options):
    return {row["url"].removeprefix(site.url): row for row in arpent("resources", site.url, "--json", *options).json}


@pytest.mark.parametrize(
    ("html", "position"),
    [
        ("<main>@</main>", "content"),
        ("<header>@</header>", "header"),
        ("<header><nav>@</nav></header>", "navigation"),
        ("<footer><nav>@</nav></footer>", "footer"),
        ("<aside><header>@</header></aside>", "aside"),
        ("<article><footer>@</footer></article>", "content"),
        ('<div role="contentinfo">@</div>', "footer"),
        ('<ul id="Main-Menu"><li>@</ul>', "navigation"),
        ('<div class="sidebar"><h1>All of the page</h1>@</div>', "content"),
        ('<div class="menu-of-the-day">@</div>', "content"),
    ],
)
def test_a_link_has_the_position_of_its_landmark(html, position):
    assert [region.position for region in read(html.replace("@", '<a href="x">X</a>')).links.by_region] == [position]


def test_the_blocks_of_a_link_are_kept_apart_in_its_text():
    page = read('<a href="x"><svg><style>a{}</style></svg><p>Next</p><p>Kettles</p></a><a href="y">Te<b>a</b></a>')
    assert [link[1] for links in page.links.by_region.values() for link in links] == ["Next Kettles", "Tea"]


@pytest.mark.parametrize(
    ("html", "names"),
    [
        ('<img src="a" srcset="w_1,h_2/b 1x,c 2x, d, a">', ["a", "w_1,h_2/b", "c", "d"]),
        ('<picture><source srcset="a"><img src="data:,x" data-lazy-src="b"></picture>', ["b", "a"]),
        ('<video src="a" poster="b"><track src="c"></video>', ["a", "b", "c"]),
        ('<img src=""><img src="#"><img src="{{ photo }}"><img src="page"><img src="/cdn-cgi/x">', []),
        ('<base href="sub/"><script src="a#b"></script>', ["sub/a"]),
    ],
)
def test_resources_are_found_as_a_browser_would_load_them(html, names):
    found = [use.url for uses in read(html).resources.by_region.values() for use in uses]
    assert found == [f"https://a.test/dir/{name}" for name in names]


@pytest.mark.parametrize(
    ("host", "site", "kind"),
    [
        ("localhost", "127.0.0.1", DevHost.LOCAL),
        ("192.168.1.4", "shop.com", DevHost.LOCAL),
        ("shop.local", "www.shop.com", DevHost.LOCAL),
        ("shop-staging.herokuapp.com", "shop.com", DevHost.STAGING),
        ("dev.shop.com", "shop.com", DevHost.MAYBE_STAGING),
        ("wiki.internal", "portal.internal", None),
        ("developer.shop.com", "shop.com", None),
        ("staging.blog.shop.com", "staging.shop.com", None),
        ("shop.dev", "shop.com", None),
    ],
)
def test_a_development_host_is_told_from_a_public_one(host, site, kind):
    assert dev_host(host, site) is kind


def test_links_are_listed_alike_when_their_targets_are_too_many_to_hold(arpent, site, either_database, monkeypatch):
    shop(site)
    arpent("audit", site.url)
    held = links(arpent, site)
    monkeypatch.setattr("arpent.audits.links.listing._TARGETS_HELD", 0)
    monkeypatch.setattr("arpent.audits.links.listing.CHUNK", 2)
    assert links(arpent, site) == held and {row["status"] for _, _, row in held} == {200, 301, 404, None}


def test_an_audit_lists_every_link_and_asks_once_for_each_resource(arpent, site, either_database):
    shop(site)
    summary = arpent("audit", site.url, "--json").json

    to_terms = links(arpent, site, "--to", "/terms")
    assert sorted((source, target) for source, target, _ in to_terms) == sorted(
        [("/c", "/terms"), *((source, "/old") for source in ("/", "/a", "/b", "/c"))]
    )
    through = {name: to_terms[0][2][name] for name in ("anchor", "rel", "position", "status", "final_url")}
    assert list(through.values()) == ["Our terms", "nofollow", "footer", 301, f"{site.url}/terms"]
    assert [(source, target, row["status"]) for source, target, row in links(arpent, site, "--broken")] == [
        ("/a", "/gone", 404)
    ]
    ((source, _, outside),) = links(arpent, site, "--to", "other.test/x")
    assert (source, outside["anchor"], outside["fragment"], outside["status"]) == ("/", "Partner", "y", None)
    assert [target for _, target, _ in links(arpent, site, "--from", "/c")] == ["/a", "/b", "/c", "/old", "/terms"]
    assert_refused(arpent("links", site.url, "--from", "/nowhere"), "no such page")

    found = resources(arpent, site)
    figures = {path: [row[name] for name in ("pages", "status", "bytes", "width")] for path, row in found.items()}
    assert figures == {
        "/logo.png": [4, 200, 100, 30],
        "/a.png": [1, 200, 100, 4],
        "/gone.png": [1, 404, None, None],
        "/s.css": [1, 200, 300, None],
    }
    assert [site.paths.count(path) for path in found] == [1] * 4
    assert list(resources(arpent, site, "--broken", "--kind", "image")) == ["/gone.png"]
    assert (summary["pages"], summary["issues"]["broken-image"]) == (8, 1) and "broken-image" not in summary[
        "not_checked"
    ]

    rows = rows_of(arpent, site)
    assert [(rows[path]["depth"], rows[path]["links_in"]) for path in ("/", "/terms", "/gone")] == [
        (0, 0),
        (1, 4),
        (2, 1),
    ]
    assert rows["/b"]["bytes"] == len(site["/b"]) and rows["/b"]["response_ms"] >= 0
    assert [list(rows_of(arpent, site, "--status", code))[-1] for code in (301, 404)] == ["/old", "/gone"]
    with open_workspace() as workspace:
        detail = page_detail(workspace, site.url, rows["/terms"]["id"])
        listed = list_links(workspace, site.url, LinkFilters())
        every = list(listed.read())
        assert [(page.items, page.total) for page in (listed.page(Window(at, 4)) for at in (0, 3, 19))] == [
            (every[at : at + 4], 20) for at in (0, 3, 19)
        ]
    assert (detail.links_in_total, detail.links_in[0].through) == (4, f"{site.url}/old")


def test_what_a_crawl_could_not_see_stays_as_it_was_known(arpent, site, either_database, monkeypatch):
    monkeypatch.setattr(limits, "QUICK_RETRY_DELAYS", ())
    shop(site)

    def audit(*options):
        summary = arpent("audit", site.url, "--json", *options).json
        state = {path: (row["pages"], row["broken"]) for path, row in resources(arpent, site).items()}
        every = sorted((source, target, row["anchor"]) for source, target, row in links(arpent, site))
        return summary["issues"].get("broken-image"), "broken-image" in summary["not_checked"], state, every

    first = audit("--no-resources")
    assert first[:2] == (None, True) and first[2]["/gone.png"] == (1, None) and "/logo.png" not in site.paths
    _, _, state, every = audit()
    assert arpent("changes", site.url, "--json").json == []  # the image may have been broken all along

    site["/gone.png"] = site["/logo.png"] = site["/a"] = Answer(status=503)
    assert audit() == (1, True, state, every)
    assert audit("--max-pages", 1, "--no-resources") == (1, True, state, every)

    shop(site)
    site["/gone.png"], site["/logo.png"] = png(), Answer(status=404)
    assert audit()[:2] == (4, False)
    assert sum("broken-image" in row["issues_new"] for row in arpent("changes", site.url, "--json").json) == 4


def test_an_audit_that_is_cancelled_among_its_resources_goes_on_with_the_rest(arpent, site):
    shop(site)
    stall = Stall(site, "/logo.png")

    async def cancel(workspace):
        stored, typed = prepare_audit(workspace, site.url, AuditOptions())
        run = audit_site(workspace.database, workspace.settings, stored, typed, AuditOptions(), lambda progress: None)
        task = asyncio.ensure_future(run)
        await asyncio.to_thread(stall.reached.wait, 60)
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)

    with open_workspace() as workspace:
        asyncio.run(cancel(workspace))
    stall.lift()
    assert [resources(arpent, site)[path]["broken"] for path in ("/s.css", "/logo.png")] == [False, None]
    arpent("audit", site.url)
    assert resources(arpent, site)["/logo.png"]["broken"] is False
    assert (site.paths.count("/s.css"), site.paths.count("/b")) == (1, 1)


def test_an_endless_image_and_a_flood_of_images_cost_only_themselves(arpent, proxied, monkeypatch):
    monkeypatch.setattr(limits, "RESOURCES_PER_PAGE", 5)
    site = proxied.host("shop.test")
    site["/robots.txt"] = text("User-agent: Googlebot\nDisallow: /assets/")
    site["/assets/app.js"] = text("let a", "text/javascript")
    site["/endless.png"] = lambda request: Answer(repeat(bytes(65_536)), type="image/png")
    site["/huge.png"] = Answer(
        chain([png(7, 7).body], repeat(bytes(65_536))), 200, "image/png", {"Content-Length": 2**31}
    )
    loaded = '<img src="/huge.png" alt=""><script src="/assets/app.js"></script><img src="/endless.png" alt="">'
    site.page("/", ["/flood", "http://shop.test/flood"], body=loaded)
    site.page("/flood", body="".join(f'<img src="/{number}.png" alt="">' for number in range(50)))

    summary = arpent("audit", site.url, "--json").json

    assert any("Over 5 images" in warning and "/flood" in warning for warning in summary["warnings"])
    assert sum(path.endswith(".png") for path in site.paths) == 7
    evidence = rows_of(arpent, site)["/"]["evidence"]
    assert evidence["image-heavy"].replace(site.url, "") == "/huge.png (2,147,484 kB), /endless.png (3,000 kB or more)"
    assert evidence["resource-blocked"] == f"{site.url}/assets/app.js"
    assert "link-to-http" not in evidence  # it redirects
    assert rows_of(arpent, site)["/flood"]["evidence"]["broken-image"].count("(404)") == 5


def test_a_developers_server_gets_no_advice_on_its_settings(arpent, site):
    site.page("/", head='<link rel="stylesheet" href="/s.css">')
    site["/s.css"] = text("p{}" * 10_000, "text/css")
    assert arpent("audit", site.url, "--json").json["issues"] == {}


def test_with_scripts_run_links_resources_and_markup_are_judged_as_a_visitor_gets_them(arpent, site, browser):
    written = '<img src="/gone.png" alt=""><a href="/a#late">Late</a><a href="/a#none">None</a><p>Lorem ipsum dolor sit'
    data = '{"@context":"https://schema.org","@type":"Prodcut"}'
    tag = "Object.assign(document.createElement('script'), {type: 'application/ld+json', text: '%s'})"
    script = f"document.body.insertAdjacentHTML('beforeend', '{written}'); document.head.append({tag % data})"
    site.page("/", ["/a"], body=f"<script>{script}</script>")
    site.page("/a", body="<script>document.querySelector('h1').id = 'late'</script>")
    arpent("audit", site.url, "--render")
    rows = rows_of(arpent, site)
    found = {"broken-image", "broken-fragment", "placeholder-text", "structured-data-invalid"}
    assert set(rows["/"]["issues"]) == {*found, "image-size-missing"} and rows["/a"]["issues"] == []
    assert rows["/"]["evidence"]["broken-fragment"] == f"Links to {site.url}/a#none"
    assert rows["/"]["bytes"] == len(site["/"])


def test_a_secure_page_that_links_over_http_is_told_so(arpent, proxied):
    site = proxied.host("shop.test")
    site.page("/", ["http://shop.test/plain", "http://other.test/"])
    arpent("audit", site.url, "--exclude", "/plain")
    assert rows_of(arpent, site)["/"]["evidence"]["link-to-http"] == "Links to http://shop.test/plain"
