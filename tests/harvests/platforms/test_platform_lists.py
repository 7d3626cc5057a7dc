"""Platforms' lists and twins, through a whole harvest."""

import pytest
from support.manuals import CHAPTERS, SHELL, Vendor, as_json, how_to
from support.web import Answer, anchors, text

pytestmark = pytest.mark.usefixtures("quick_retries")


@pytest.fixture
def resolve(arpent, tmp_path):
    def run(url, *options):
        return arpent("docs", "resolve", url, "--no-agent", "--out", tmp_path / "out", "--json", *options).json

    return run


def saved_text(tmp_path):
    return "\n".join(path.read_text() for path in (tmp_path / "out").rglob("*.md"))


def cloud(web):
    """Gives the site, its entry, and the path of its list's second part."""
    site, rows = web.host("acme.atlassian.net"), []
    site.fallback = lambda request: Answer(status=410) if "/rest/api/" in request.path else None
    for number, name in enumerate(CHAPTERS, 360_001):
        rows.append({"id": str(number), "title": name, "_links": {"webui": f"/spaces/DOC/pages/{number}/{name}"}})
        body = {"view": {"value": how_to(name)}}
        site[f"/wiki/api/v2/pages/{number}?body-format=view"] = as_json(rows[-1] | {"body": body})
    second = "/wiki/api/v2/spaces/7/pages?cursor=two"
    site["/wiki/api/v2/spaces?keys=DOC&limit=250"] = as_json({"results": [{"id": "7", "key": "DOC"}]})
    site["/wiki/api/v2/spaces/7/pages"] = as_json({"results": rows[:5], "_links": {"next": second}})
    site.update({second: as_json({"results": rows[5:]}), "/wiki/spaces/DOC": SHELL})
    return site, "/wiki/spaces/DOC", second


def help_centre(web):
    site, api = web.host("help.acme.test"), "/api/v2/help_center/fil/articles.json"
    rows = [
        {"html_url": f"{site.url}/hc/fil/articles/{number}-{name}", "title": name, "body": how_to(name)}
        for number, name in enumerate(CHAPTERS, 360_001)
    ]
    site[api] = as_json({"articles": rows[:5], "meta": {"has_more": True}, "links": {"next": f"{api}?two"}})
    site.update({f"{api}?two": as_json({"articles": rows[5:], "meta": {"has_more": False}}), "/hc/fil": SHELL})
    return site, "/hc/fil", f"{api}?two"


@pytest.mark.parametrize("build", [cloud, help_centre])
def test_an_api_gives_every_page_with_its_text(resolve, proxied, tmp_path, build):
    site, entry, _ = build(proxied)
    result = resolve(site.url + entry)
    assert (result["verdict"], result["pages"]) == ("ok", 6)
    assert all(name.encode().hex() in saved_text(tmp_path) for name in CHAPTERS)
    assert not any("/rest/api/" in path for path in site.paths)


@pytest.mark.parametrize("build", [cloud, help_centre])
@pytest.mark.parametrize("answer", [Answer(status=400), as_json({"error": "busy"})], ids=["refused", "foreign"])
def test_a_list_that_breaks_off_makes_the_harvest_partial(resolve, proxied, build, answer):
    site, entry, second = build(proxied)
    site[second] = answer
    result = resolve(site.url + entry)
    assert (result["verdict"], result["pages"]) == ("partial", 5)
    assert second in " ".join((result["message"], *result["warnings"]))


def test_gitbooks_answer_for_a_missing_twin_is_no_page(resolve, proxied, tmp_path):
    vendor = Vendor(proxied, "booked")
    site = vendor.host("docs")
    vendor.manual(site)
    site["/llms.txt"] = text("# Booked\n" + "".join(f"- [{name}](/{name}.md)\n" for name in (*CHAPTERS, "gone")))
    advice = "# Page Not Found\n\nAsk the API in its place:\n\n```\nGET /setup.md?ask=question\n```\n"
    missing = Answer(advice, type="text/markdown", headers={"X-Robots-Tag": "noindex"})
    site.fallback = lambda request: missing if request.path.endswith(".md") else None
    assert resolve(site.url)["pages"] == 7 and "Not Found" not in saved_text(tmp_path)


@pytest.mark.parametrize("job", ["audit", "harvest"])
def test_a_flood_of_links_costs_no_page_its_place(arpent, resolve, proxied, tmp_path, job):
    vendor = Vendor(proxied, "flooded")
    site = vendor.host("docs")
    chain = ["/", "/tags", *(f"/{name}" for name in CHAPTERS)]
    for at, path in enumerate(chain):
        vendor.write(site, [path], links={each: each for each in chain[at + 1 : at + 3]})
    flood = [f"/about-{str(number).translate(str.maketrans('0123456789', 'abcdefghij'))}" for number in range(1500)]
    vendor.write(site, flood, linked=False)
    site["/tags"] = site["/tags"].replace("</nav>", f"{anchors([*flood, chain[-1]])}</nav>")
    if job == "audit":
        arpent("audit", site.url, "--max-pages", 10)
        first_of_the_flood = next(at for at, path in enumerate(site.paths) if path in flood)
        assert set(chain) <= set(site.paths[:first_of_the_flood])
    else:  # the sample from which it learns the template is fetched first, and takes no place
        assert resolve(site.url, "--max-pages", 10)["pages"] == 10
        assert all(f"# Chapter {path}\n" in saved_text(tmp_path) for path in chain)


def test_a_harvest_follows_a_menu_that_comes_after_a_flood(resolve, proxied, tmp_path, monkeypatch):
    for module in ("core.limits", "harvests.convert.content"):
        monkeypatch.setattr(f"arpent.{module}.LINKS_PER_PAGE", 2000)
    vendor = Vendor(proxied, "flooded")
    site = vendor.host("docs")
    vendor.write(site, ["/", *(f"/{name}" for name in CHAPTERS)])
    site["/"] = site["/"].replace("<nav>", f"<nav>{anchors([f'/t/{number}' for number in range(2100)])}")
    resolve(site.url, "--max-pages", 10)
    assert all(f"Chapter /{name}" in saved_text(tmp_path) for name in CHAPTERS)
