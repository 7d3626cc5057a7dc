"""Templates are learned from structure, whatever the pages say and in whatever order they come."""

import json
import random

import pytest

from arpent.html.elements import parse
from arpent.html.templates import MOST_TEMPLATES, TemplateLearner, Templates, signature

TEXT = "<p>One paragraph.</p><p>Another.</p>"
COMMENTS = '<section class="comments"><h2>Comments</h2><ol><li><p>Thanks</p></li></ol><form></form></section>'
RELATED = '<aside><h3><a href="/a">A</a></h3><h3><a href="/b">B</a></h3></aside>'


def framed(inside, body="<body>"):
    return f'{body}<header><h1>Site</h1><nav><a href="/">Home</a></nav></header><main>{inside}</main><footer></footer>'


def post(extra="", after="", number=1):
    return framed(f'<article class="post-{number} tag-{"ab"[number % 2]}"><h1>T</h1>{TEXT}{extra}</article>{after}')


def archive(count):
    return framed("<h1>News</h1>" + '<article><h2><a href="/p">T</a></h2><p>May</p><p>Start</p></article>' * count)


PRODUCT = framed('<h1>Kettle</h1><div class="gallery"></div><div class="price"></div><form></form>')
SITE = {
    **{f"/blog/{number}": post(number=number) for number in range(5)},
    "/blog/table": post("<table><tr><td>1</td></tr></table><div class=note>Note</div>"),
    "/blog/comments": post(after=COMMENTS),
    "/blog/related": post(after=RELATED),
    "/tag/one": archive(1),
    "/tag/many": archive(9),
    "/kettle": PRODUCT,
    "/teapots": PRODUCT,
    "/about": framed(f"<h1>About</h1>{TEXT}"),
}


def learned(pages, earlier=None):
    learner, signatures = TemplateLearner(), {path: signature(parse(html)) for path, html in pages.items()}
    for path, signed in signatures.items():
        learner.note(f"https://shop.test{path}", signed)
    templates = learner.learn(earlier)
    return {path: templates.name_of(signed) for path, signed in signatures.items()}, templates


def test_posts_archives_products_and_pages_are_told_apart():
    others = {"/tag/one": "/tag/*", "/tag/many": "/tag/*", "/kettle": "/kettle etc.", "/teapots": "/kettle etc."}
    assert learned(SITE)[0] == dict.fromkeys(SITE, "/blog/*") | others | {"/about": "/about"}


def test_a_bare_list_of_links_is_not_the_template_of_the_text_beside_it():
    links = "<ul>" + '<li><a href="/a">A</a></li>' * 4 + "</ul>"
    pages = {"/a": f"<h1>A</h1>{TEXT}", "/b": f"<h1>B</h1>{TEXT}{links}", "/all": f"<h1>All</h1><p>Posts:</p>{links}"}
    assert learned(pages)[0] == {"/a": "/a etc.", "/b": "/a etc.", "/all": "/all"}


def test_a_class_that_each_page_has_to_itself_makes_no_template():
    pages = {f"/{name}": framed(f"<h1>T</h1>{TEXT}", f'<body class="{name}">') for name in ("faq", "jobs", "terms")}
    assert set(learned(pages)[0].values()) == {"/faq etc."}


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_pages_changes_nothing(seed):
    shuffled = dict(random.Random(seed).sample(sorted(SITE.items()), len(SITE)))
    assert learned(shuffled)[1].all == learned(SITE)[1].all


def test_a_template_keeps_its_name_when_its_pages_change():
    stored = Templates(json.loads(json.dumps(learned(SITE)[1].all)))
    later = {"/mug": PRODUCT, "/teapots": PRODUCT, "/2026/new": post(after=COMMENTS + RELATED)}
    assert learned(later, stored)[0] == {"/mug": "/kettle etc.", "/teapots": "/kettle etc.", "/2026/new": "/blog/*"}


def test_two_templates_of_one_folder_get_two_names():
    names, _ = learned({"/n/1": post(), "/n/2": post(), "/n/3": post(), "/n/a": archive(2), "/n/b": archive(3)})
    assert (names["/n/1"], names["/n/a"]) == ("/n/*", "/n/a etc.")


@pytest.mark.parametrize("html", ["", "<frameset></frameset>", "<div>" * 2000, "<main></main>"])
def test_an_odd_page_has_a_short_signature(html):
    assert len(signature(parse(html))) <= 108


def test_the_number_of_templates_is_bounded():
    learner = TemplateLearner()
    for number in range(6000):
        learner.note(f"https://shop.test/{number}", f"{number:06x}" * 2)
    assert len(learner.learn().all) == MOST_TEMPLATES
