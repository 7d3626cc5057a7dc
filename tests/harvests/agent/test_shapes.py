"""Manuals whose pages only a file of an unknown shape lists, each found once by a model and then without one."""

import json

from support.models import call, manual, storefront
from support.web import text

NUMBERS = range(1, 6)


def nested_json(site, folder, build):
    tree = {"to": "../topic-1", "below": [{"to": f"../topic-{n}", "title": f"Topic {n}"} for n in NUMBERS[1:]]}
    site[f"{folder}_meta/outline.json"] = text(json.dumps({"book": {"parts": [tree]}}), "application/json")
    return '<link rel="contents" href="_meta/outline.json">', ""


def script_of_each_build(site, folder, build):
    pages = ",".join(f"{{title:'Topic {n}',href:'/topic-{n}'}}" for n in NUMBERS)
    site[f"{folder}assets/menu.{build}.js"] = text(f"window.MENU={{pages:[{pages}]}};draw(MENU)", "text/javascript")
    return f'<script src="assets/menu.{build}.js"></script>', ""


def xml_behind_a_script(site, folder, build):
    topics = "".join(f'<topic label="Q & A" target="{site.url}{folder}topic-{n}"/>' for n in NUMBERS)
    site[f"{folder}data/outline.xml"] = text(f"<book>{topics}</book>", "application/xml")
    site[f"{folder}assets/app.js"] = text('fetch("data/outline.xml").then(draw)', "text/javascript")
    return '<script src="assets/app.js"></script>', ""


def slugs_in_the_page(site, folder, build):
    slugs = json.dumps({"chapters": [{"slug": str(n)} for n in NUMBERS]})
    return f'<script type="application/json">{slugs}</script>', '<a href="topic-1">Begin</a>'


def vendor(web, shape, name, folder):
    """Gives the root, which names its platform and links to no more than one page."""
    site = web.host(f"shelf-of-{len(web.hosts)}.test")
    manual(site, name, folder, 6, head=f'<meta name="generator" content="{shape.__name__}">', linked=False)
    head, body = shape(site, folder, name.encode().hex()[:8])
    site[folder] = site[folder].replace("</head>", f"{head}</head>").replace("</main>", f"{body}</main>")
    storefront(web, name, {"The blue book": site.url + folder})
    return site.url + folder


def outcomes(results):
    return {each["product"]: (each["verdict"], each["pages"], each["learned"], each["tokens"] > 0) for each in results}


def test_each_shape_is_learned_as_data_and_serves_a_second_vendor(web, model, resolve, lessons):
    shapes = {"ash": nested_json, "elm": script_of_each_build, "fir": xml_behind_a_script, "oak": slugs_in_the_page}
    roots = {name: vendor(web, shape, name, "/m/") for name, shape in shapes.items()}
    opens = [call("open_page", roots["fir"] + path) for path in ("", "assets/app.js", "data/outline.xml")]
    xml = call("propose_manifest", f"{roots['fir']}data/outline.xml", urls_at="//topic/@target")
    model.will_for("ash.test", call("propose_manifest", f"{roots['ash']}_meta/outline.json"), "DONE")
    model.will_for("fir.test", *opens, xml, "DONE")
    for name in ("elm", "oak"):
        model.will_for(f"{name}.test", call("propose_root", roots[name]), "DONE")
    firsts = [f"{name}.test" for name in shapes]
    assert outcomes(resolve(*firsts)) == dict.fromkeys(firsts, ("agent_recovered", 6, False, True))
    assert f"(data file): {roots['fir']}data/outline.xml" in model.heard()
    assert "*.topic.target (5" in model.heard()
    patterns = [each["pattern"] for each in lessons().values() if each["pattern"]]
    assert {(each["format"], each["template"]) for each in patterns} == {
        ("json", "_meta/{}"),
        ("script", ".{}"),
        ("xml", "{}"),
        ("page", "topic-{}"),
    }
    for name, shape in shapes.items():
        vendor(web, shape, f"new{name}", "/b/")
    seconds = [f"new{name}.test" for name in shapes]
    assert outcomes(resolve(*firsts, *seconds)) == dict.fromkeys((*firsts, *seconds), ("ok", 6, True, False))
    assert [each["fail_count"] for each in lessons().values()] == [0] * 12
