"""The tree that both jobs read, and the test for an empty shell."""

import pytest

from arpent.harvests.convert.documents import document_from_html
from arpent.html.elements import find, parse, parse_as_browser, spaced_text
from arpent.html.shells import has_empty_mount, is_shell, may_be_shell


def test_noscript_holds_elements_only_with_scripts_off_and_a_template_holds_none():
    html = '<body><noscript><a href="/a">A</a></noscript><template><a href="/b">B</a></template>'
    assert parse(html).xpath("//a/@href") == ["/a"]
    assert parse_as_browser(html).xpath("//a/@href") == []


def test_find_may_give_the_element_itself():
    root = parse('<html lang="fr"><p lang="en">One<b>two</b>')
    assert (find(root, "[lang]").tag, root.select_one("[lang]").tag, spaced_text(root)) == ("html", "p", "One two")


@pytest.mark.parametrize("opening", ["<font size=2>", "<div>"])
def test_tags_that_are_never_closed_cost_a_page_none_of_its_structure(opening):
    html = '<h2>Keys</h2><ul><li><a href="/a">A</a></ul><pre>x\n y</pre><table><tr><th>a<th>b<tr><td>1<td>2</table>'
    shallow, deep = (document_from_html("https://acme.test/", "", opening * n + html) for n in (1, 600))
    assert deep == shallow and "| 1 | 2 |" in deep.markdown


def test_a_short_page_may_be_a_shell_and_is_one_only_if_it_waits():
    assert may_be_shell(50, 2, has_scripts=True)
    assert not any(may_be_shell(*page, has_scripts=True) for page in [(51, 0), (0, 3)])
    assert not may_be_shell(0, has_scripts=False)
    said = [is_shell(text, 2, 0, has_scripts=True, has_empty_mount=False) for text in ("Please wait", "Two words")]
    assert said == [True, False]
    assert [has_empty_mount(parse(f'<div id="app">{held}</div>')) for held in ("", "<p>Hi")] == [True, False]
