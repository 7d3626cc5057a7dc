"""What each kind of markup becomes."""

import pytest
from markdown_it import MarkdownIt

from arpent.harvests.convert.documents import document_from_html

URL = "https://docs.example.com/guide/page"


def written(html):
    return document_from_html(URL, "", html).markdown.removesuffix("\n")


def fences(html):
    tokens = MarkdownIt().enable("table").parse(written(html))
    return [(token.info, token.content.removesuffix("\n")) for token in tokens if token.type == "fence"]


AWKWARD = "  a <b> & *c*  \n\n\n\tx = `y`\n```\n> 1. z"


@pytest.mark.parametrize(
    "frame",
    [
        "{}",
        "<ul><li>{}</li></ul>",
        "<ol start=9><li>One</li><li>Two{}after<ul><li><blockquote>{}</blockquote></li></ul></li></ol>",
        "<blockquote><p>Said</p>{}</blockquote>",
        "<dl><dt>Term</dt><dd>{}</dd></dl>",
        "<table><tr><th>Name</th><th>Use</th></tr><tr><td>x</td><td>Like so: {}</td></tr></table>",
        '<b><a href="x">Look {}</a></b>',
        '<div class="admonition note">{}</div>',
    ],
)
def test_code_is_exact_wherever_it_stands(frame):
    pre = "<pre>" + AWKWARD.replace("&", "&amp;").replace("<", "&lt;") + "</pre>"
    assert fences(frame.replace("{}", pre)) == [("", AWKWARD)] * frame.count("{}")


@pytest.mark.parametrize(
    "html",
    [
        "<pre>a<br><br>  b<br></pre>",
        "<pre><div>a</div><div></div><div>  b</div></pre>",
        "<pre><div><div>a</div></div><div><div>\n</div></div><div><div>  b</div></div></pre>",
        '<pre><span class="line">a</span>\n<span class="line"></span>\n<span class="line">  b</span></pre>',
        '<pre><span class="line">a</span><span class="line"></span><span class="line">  b</span></pre>',
        '<pre><span class="token-line">a<br></span><span class="token-line"><br></span>  b</pre>',
        '<pre><span class="linenos">1</span>a\n<span class="linenos">2</span>\n<span class="ln">3</span>  b</pre>',
        "<pre><button>Copy</button><code>a\r\n\r\n  b</code></pre>",
        '<div class="fragment">\n <div class="line">a</div>\n <div class="line"></div>\n'
        ' <div class="line">&nbsp; b</div><div class="ttc">A tooltip</div></div>',
        "<p><code>a<br>\n<br>\n&nbsp;&nbsp;b</code></p>",
        '<table><tr><td class="linenos"><pre>1\n2\n3</pre></td><td><pre>a\n\n  b</pre></td></tr></table>',
        "<table><tr><td><pre>7\n8\n9</pre></td><td><pre>a\n\n  b</pre></td></tr></table>",
    ],
)
def test_every_way_of_writing_lines_gives_the_same_block(html):
    assert written(html) == "```\na\n\n  b\n```"


def test_output_that_is_only_numbers_is_not_a_gutter():
    assert fences("<pre>1\n2\n3</pre><pre>x\ny\nz</pre>") == [("", "1\n2\n3"), ("", "x\ny\nz")]


@pytest.mark.parametrize(
    ("html", "language"),
    [
        ('<pre><code class="hljs language-C++">x</code></pre>', "c++"),
        ('<div class="highlight-sql notranslate"><div class="highlight"><pre>x</pre></div></div>', "sql"),
        ('<div class="highlight-default"><pre><span class="n">x</span></pre></div>', "python"),
        ('<div class="highlight-none"><pre>x</pre></div>', ""),
        ('<pre data-language="go">x</pre>', "go"),
        ('<pre class="brush: ruby;">x</pre>', "ruby"),
        ('<div class="language-js"><button></button><span class="lang">js</span><pre>x</pre></div>', "js"),
        ('<pre data-lang="a`b c">x</pre>', ""),
        ('<div class="page lang-en"><h2></h2><p></p><div><pre>x</pre></div></div>', ""),
    ],
)
def test_language(html, language):
    assert written(html) == f"```{language}\nx\n```"


def test_a_table_keeps_its_columns():
    html = """<table><caption>Keys</caption><tr><th>Key<th>Type<th>Note
      <tr><td rowspan=2>port<td><code>int|str</code><td><p>One
      line</p><ul><li>a<li>b</ul><tr><td colspan=2><pre>x = 1</pre><tr><td>host</table>"""
    assert written(html).splitlines() == [
        "Keys",
        "",
        "| Key | Type | Note |",
        "| --- | --- | --- |",
        "| port | `int\\|str` | One line<br>- a<br>- b |",
        "| port | `x = 1` |  |",
        "| host |  |  |",
    ]


def test_a_table_with_no_header_does_not_lose_its_first_row_to_one():
    assert written("<table><tr><td>a<td>b<tr><td>c<td>d</table>") == "|  |  |\n| --- | --- |\n| a | b |\n| c | d |"


def test_a_table_that_lays_out_a_page_is_unwrapped():
    assert written("<table><tr><td><h2>Left</h2><p>a</p><td><p>b</p></table>") == "## Left\n\na\n\nb"


def test_huge_spans_do_not_swell_a_table():
    assert len(written("<table>" + "<tr><td colspan=999999 rowspan=999999>a<td>b" * 500)) < 10_000


@pytest.mark.parametrize(
    "html",
    [
        "<ul role=tablist><li role=tab>Linux<li role=tab>Windows</ul>"
        "<div role=tabpanel>sh</div><div role=tabpanel hidden>bat</div>",
        '<ul class="nav nav-tabs"><li><a href="#l">Linux</a><li><a href="#w">Windows</a></ul>'
        '<div><div class=tab-pane id=l>sh</div><div class=tab-pane id=w style="display:none">bat</div></div>',
        "<div class=tabbed-set><input type=radio><input type=radio><div class=tabbed-labels><label>Linux</label>"
        "<label>Windows</label></div>"
        "<div><div class=tabbed-block>sh</div><div class=tabbed-block>bat</div></div></div>",
        "<div><input type=radio><label>Linux</label><div>sh</div>"
        "<input type=radio><label>Windows</label><div>bat</div></div>",
        '<div><input type=radio><label title="Linux">&#xf17c;/&#xf179;</label><div>sh</div>'
        '<input type=radio><label title="Click">&#xf17a; Windows</label><div>bat</div></div>',
        "<details><summary>Linux</summary>sh</details>"
        "<button aria-expanded=false>Windows</button><div hidden>bat</div>",
    ],
)
def test_hidden_text_follows_its_label(html):
    one = "**Linux**\n\nsh\n\n**Windows**\n\nbat"
    assert written(html * 2) == f"{one}\n\n{one}"


@pytest.mark.parametrize(
    ("frame", "markdown"),
    [
        ("{}{}", "> a\n\n> b"),
        ("<div>{}</div>\n<section>{}</section>", "> a\n\n> b"),
        ("<ul><li>x{}{}</li></ul>", "- x\n\n  > a\n\n  > b"),
        ("<blockquote>x{}{}</blockquote>", "> x\n>\n> > a\n>\n> > b"),
    ],
)
def test_two_admonitions_in_a_row_stay_two(frame, markdown):
    assert written(frame.format(*(f"<div class=admonition><p>{text}</p></div>" for text in "ab"))) == markdown


def test_the_only_panel_gets_the_label_of_the_chosen_tab():
    html = "<div role=tablist><b role=tab>A</b><b role=tab aria-selected=true>B</b></div><div role=tabpanel>x</div>"
    assert written(html) == "**B**\n\nx"


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ('<h2>Keys<a class="headerlink" href="#keys">¶</a></h2>', "## Keys"),
        ('<h2><a href="#keys">Keys</a></h2>', "## Keys"),
        ('<h2><a class="anchor" href="#k"><img src="link.png"></a>Keys</h2>', "## Keys"),
        (
            '<p>a</p><div class="admonition tip"><p class="admonition-title">Hint</p><p>b</p></div>',
            "a\n\n> **Hint**\n>\n> b",
        ),
        ('<aside class="warning"><p>Hot</p></aside>', "> **Warning**\n>\n> Hot"),
        ("<dl><dt>Term<dd>Meaning</dl>", "**Term**\n\nMeaning"),
        ('<dl><dt class="sig">f(<em>*args</em>)<dd>Runs.</dl>', "`f(*args)`\n\nRuns."),
        (
            r'<p>So <span class="math">\(a_1 * b\)</span></p><div class="math">\[x^2\]</div>',
            "So $`a_1 * b`$\n\n$$\nx^2\n$$",
        ),
        (
            '<span class="katex"><math><mi>y</mi><annotation encoding="application/x-tex">\\pi</annotation></math>'
            '<span class="katex-html">π</span></span>',
            "$`\\pi`$",
        ),
        ('<img alt="Dot" src="data:image/png;base64,AAAA">', "Dot"),
        ('<img alt="Map" src="data:," data-src="/m.png">', "![Map](https://docs.example.com/m.png)"),
        ('<a href="../a#b" title="Tip">A</a>', "[A](https://docs.example.com/a#b)"),
        ('<a href=" Java\tScript:go()">Go</a>', "Go"),
        ("<p>Use &lt;name&gt;, __init__, a_b and 2 * 3</p>", "Use \\<name>, \\_\\_init\\_\\_, a_b and 2 * 3"),
        ('<p><code>&lt;a class="b"&gt; __x__</code></p>', '`<a class="b"> __x__`'),
        ("<p>Press <button>Save</button> now</p><button>Copy</button>", "Press Save now"),
    ],
)
def test_markup(html, markdown):
    assert written(html) == markdown


def test_an_article_body_opens_with_its_title_and_loses_nothing():
    document = document_from_html(URL, "Use *keys*", '<ul class="menu"><li><a href="a">A</a></ul><pre>x</pre>')
    assert document.markdown == "# Use \\*keys\\*\n\n- [A](https://docs.example.com/guide/a)\n\n```\nx\n```\n"
    assert (document.title, document.code_blocks) == ("Use *keys*", 1)
    assert document.links == ("https://docs.example.com/guide/a",)


def test_a_quote_has_one_empty_line_between_its_parts_and_its_code_keeps_its_own():
    html = "<blockquote>\n<p>One</p>\n<p>Two</p>\n<pre>a\n\n\n\nb</pre>\n</blockquote>"
    assert written(html).startswith("> One\n>\n> Two\n>\n> ```")
    assert fences(html) == [("", "a\n\n\n\nb")]


def test_a_long_name_loses_its_hints_for_breaking():
    assert written("<p><code>max_\u200bretries</code> or min_\u200bdelay</p>") == "`max_retries` or min_delay"


@pytest.mark.parametrize(
    ("html", "block"),
    [
        (
            '<pre><span style="user-select:none"> 9</span>a\n<span style="user-select:none">10</span> b</pre>',
            ("", "a\n b"),
        ),
        ('<pre lang="sql">a<a class="copy" href="#">Copy</a></pre>', ("sql", "a")),
        ('<pre lang="en-GB">a</pre>', ("", "a")),
        ('<div style="white-space:pre"><code>a\n  b</code></div>', ("", "a\n  b")),
    ],
)
def test_code_that_only_styles_and_attributes_describe(html, block):
    assert fences(html) == [block]


def test_a_table_of_roles_keeps_its_columns():
    row = "<div role=row><span role={0}>{1}</span><span role={0}>{2}</span></div>".format
    html = f"<div role=table>{row('columnheader', 'Key', 'Type')}<div role=rowgroup>{row('cell', 'a', 'b')}</div></div>"
    assert written(html) == "| Key | Type |\n| --- | --- |\n| a | b |"


def test_tabs_that_only_share_a_key_keep_their_labels():
    html = "<div><button data-tab=x>Ruby</button><button data-tab=y>Go</button>"
    html += "<div data-tab=x>one</div><div id=y hidden>two</div></div>"
    assert written(html * 2) == "\n\n".join(["**Ruby**", "one", "**Go**", "two"] * 2)


def test_an_embedded_object_is_a_frame():
    document = document_from_html(URL, "", '<object type="text/html" data="part.html"></object>')
    assert document.frames == ("https://docs.example.com/guide/part.html",)


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        (
            '<div class="tip"><table><tr><td rowspan=2><img src="tip.png" alt="[Tip]"><th>Astuce'
            "<tr><td><p>Press <b>a</b>.</table></div>",
            "> **Astuce**\n>\n> Press **a**.",
        ),
        (
            "<p>It reloads.<sup>43<span>Watching it is a good habit.</span></sup> 2<sup><span>8</span></sup>",
            "It reloads. [43: Watching it is a good habit.] 2^8^",
        ),
        (
            '<dl><dt id="get"><span><tt>(get KEY)</tt></span><span class="type">procedure</span><dd>Reads.</dl>',
            '## `(get KEY)` procedure <a id="get"></a>\n\nReads.',
        ),
        (
            '<dl><dt id="add"><pre>proc add(a: int;\n  b: int)</pre><dd>Adds.</dl>',
            '## `proc add` <a id="add"></a>\n\n```\nproc add(a: int;\n  b: int)\n```\n\nAdds.',
        ),
        (
            '<section id="add"><div><div>@cache</div> def add(a)</div><a href="#add"></a><p>Adds.</section>',
            '## `@cache def add(a)` <a id="add"></a>\n\nAdds.',
        ),
    ],
)
def test_what_only_a_style_sets_apart_stays_apart(html, markdown):
    assert written(html) == markdown


def test_a_paragraph_of_spaces_is_none():
    assert written("<p>One</p><div>&nbsp;&nbsp; &nbsp;</div><p>Two</p>") == "One\n\nTwo"


@pytest.mark.parametrize(
    ("lines", "expected"),
    [(["#a", "b", "c", "#d"], ["a\nb\nc\nd"]), (["a", "#b", "c"], ["a\nc", "a\nb\nc"]), (["#a", "#b"], ["a\nb"])],
)
def test_an_excerpt_stays_in_one_piece_and_its_hidden_lines_are_kept(lines, expected):
    code = "".join(f'<span class="boring">{line[1:]}\n</span>' if line[0] == "#" else f"{line}\n" for line in lines)
    html = f'<ul><li><pre><code class="language-rust">{code}</code></pre></li></ul>'
    assert fences(html) == [("rust", text) for text in expected]
