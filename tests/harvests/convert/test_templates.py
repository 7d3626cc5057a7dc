"""What a manual's pages repeat: furniture goes whatever its class, and repeated content stays."""

import random

import pytest

from arpent.core.responses import Response
from arpent.harvests.convert.documents import read_document, read_template

NAMES = ("Install", "Keys", "Roles", "Limits", "Retries", "Logs")
LINKS = "".join(f'<a href="/{name}">{name}</a> ' for name in NAMES)


def page(frame, name):
    article = f"<h1>{name}</h1>" + f"<p>Read about {name} before you start the service, and then check its log.</p>" * 6
    after = NAMES[NAMES.index(name) - 1]
    body = frame.format(article=article, rest=article.partition("</h1>")[2], name=name, after=after, links=LINKS)
    url = f"https://docs.example.com/{name}"
    return Response(url, url, 200, {"content-type": "text/html"}, f"<title>{name} | Acme</title>{body}".encode())


def read(frame, names=NAMES):
    template = read_template([page(frame, name) for name in names])
    response = page(frame, "Keys")
    return read_document(response, response.url, template)


@pytest.mark.parametrize(
    "frame",
    [
        '<main>{article}<div class="q7">Ask our friendly team, who answer within a day.</div></main>',
        '<main><div class="q7">Acme makes the best pumps</div>{article}</main>',
        '<main><h1>{name}</h1><div class="q7"><a href="/{name}.md">Als Markdown</a></div>{rest}</main>',
        '<main>{article}<div class="q7"><h3>Zufrieden?</h3><button>Ja</button></div></main>',
        "<main>{article}<hr><p>Acme Ltd, 1 High Street</p></main>",
        '<main><table><tr><td><a href="/{after}"><img src="l.gif"></a><td>{after}<td><a href="/"><img src="u.gif"></a>'
        '</table>{article}<table><tr><td><a href="/{after}"><img src="l.gif"></a><td>{after}<td><a href="/">'
        '<img src="u.gif"></a></table></main>',
        '<div class="a">{article}</div><div class="b"><h3>Ailleurs</h3><p>Voir aussi nos guides.</p>{links}</div>',
        '<h1>{name}</h1><div><div><div id="t"><input type="checkbox">Dunkel</div><div id="m">{links}</div></div>'
        "<div>{rest}</div></div>",
        '<main>{article}<div><a class="q7" href="https://forge.example/{name}.c#L7">Quelle</a></div><p></p></main>',
        '<iframe src="/menu.html"></iframe>{article}',
        "<div><h1>The Acme Book</h1></div><div>{article}</div>",
        '<main>{article}<div><span class="q7">click to toggle source</span></div><p></p></main>',
    ],
)
def test_furniture_goes_whatever_its_class(frame):
    document = read(frame)
    assert (document.title, document.markdown) == ("Keys", read("{article}").markdown)
    assert document.frames == ()


@pytest.mark.parametrize("frame", ["<main>{}</main>", "{}", "<div>{{links}}</div><div>{}</div>"])
@pytest.mark.parametrize(
    "content",
    [
        "{article}<h2>Parameters</h2><p>None are Kept.</p>",
        "{article}<h2>Kept</h2><p>{name}</p>",
        '{article}<div class="admonition note"><p>Kept, on every page.</p></div>',
        "{article}<div><b>Note:</b> this is Kept on every page.</div>",
        "{article}<p>Every call needs a token, and is Kept.</p>",
        '<h1>{name}</h1><div class="x">This API is experimental, and Kept.</div>{rest}',
        '<div class="warning">Kept, above the title.</div>{article}',
        '{article}<h3>Inherited from Base</h3><div class="x"><a href="/b#a">Kept</a> <a href="/b#c">close</a></div>',
        '{article}<div class="x"><code>Kept()</code> Gives the object as text.</div>',
        '{article}<h2>See also</h2><ul><li><a href="/{after}">{after}</a><li><a href="/">Kept</a></ul>',
        '<div>{article}</div><div class="more"><h2>Licence</h2><p>Kept by its authors.</p></div>',
        '{article}<p><span class="badge">Kept</span></p><p>Press <span class="ui">Show all keys</span> then.</p>',
    ],
)
def test_repeated_content_stays(frame, content):
    markdown = read(frame.format(content)).markdown
    assert "Kept" in markdown
    assert ("Show all keys" in markdown) == ("Show all keys" in content)


def test_a_title_loses_the_name_of_the_site():
    assert read("{rest}").title == "Keys"
    assert read("{rest}", NAMES[:2]).title == "Keys | Acme"


def test_a_line_that_shows_the_title_becomes_the_heading():
    assert read('<div class="big">{name}</div><h1>1. Overview</h1>{rest}').markdown.startswith("# Keys\n\n# 1")


def test_copies_of_one_page_teach_nothing():
    assert "friendly" in read("<main>{article}<div>Ask our friendly team.</div></main>", ["Keys"] * 6).markdown


def test_the_order_of_the_sample_changes_nothing_and_what_was_learned_is_kept():
    frame = '<div class="a">{links}</div><div>{article}</div><div class="b">Acme Ltd</div>'
    pages = [page(frame, name) for name in NAMES]
    template = read_template(pages)
    assert len(template.blocks) == 2
    assert read_template(random.Random(1).sample(pages, len(pages))) == template
    assert read_template(pages[:1]).keeping(template) == read_template(pages[2:]).keeping(template) == template


@pytest.mark.parametrize(
    ("selector", "markdown"),
    [("nav b, .x", "# Keys\n\n**One**\n\nTwo\n"), ("nav", "# Keys\n\n**One**\n"), (".absent", "# Keys\n\nTwo\n")],
)
def test_a_selector_chooses_the_content(selector, markdown):
    response = page('<nav><b>One</b></nav><main><h1>Keys</h1><p class="x">Two</p></main>', "Keys")
    assert read_document(response, response.url, selector=selector).markdown == markdown
