"""Pages that are served as Markdown."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arpent.core.responses import Response
from arpent.harvests.convert.documents import document_from_markdown, read_document

PAGE = "https://docs.example.com/guide/keys"
FOLDER = "https://docs.example.com/raw/"


def read(text, kind="text/markdown"):
    return read_document(Response(PAGE, f"{FOLDER}keys.md", 200, {"content-type": kind}, text.encode()), PAGE)


@pytest.mark.parametrize("kind", ["text/markdown; charset=utf-8", "text/plain", "application/octet-stream"])
def test_front_matter_gives_the_title(kind):
    document = read('\ufeff---\r\ntitle: "Keys: a guide"\r\ntags: [a]\r\n---\r\nMake one.\r\n', kind)
    assert (document.url, document.title) == (PAGE, "Keys: a guide")
    assert document.markdown == "# Keys: a guide\n\nMake one.\n"


def test_the_title_is_else_the_first_heading_outside_code_or_the_address():
    assert read("```\n# a comment\n```\n\n# `Real` {#id}\n").title == "Real"
    assert read("Only text").title == "keys"


def test_rules_around_text_are_not_front_matter():
    assert read("---\nJust words\n---\n").markdown == "---\nJust words\n---\n"


def test_links_become_absolute():
    document = read(
        '[a](a.md "T") [![i](i.png)](/b) [c](<c d>) [top](#top) <img src="j.png"> https://example.org/e.\n\n[r]: ../r\n'
    )
    assert document.markdown == (
        f'[a]({FOLDER}a.md "T") [![i]({FOLDER}i.png)](https://docs.example.com/b) [c](<{FOLDER}c%20d>) '
        f'[top]({PAGE}#top) <img src="{FOLDER}j.png"> https://example.org/e.\n\n[r]: https://docs.example.com/r\n'
    )
    assert document.links == (
        *(f"{FOLDER}a.md", "https://docs.example.com/b", f"{FOLDER}c%20d", PAGE),
        *("https://example.org/e", "https://docs.example.com/r"),
    )


def test_code_is_left_alone():
    text = (
        "`a[0](b)`\n\n````md\n```\n[x](y)  \n\n\n```\n````\n\n    f[1](2)\n\n"
        "- item\n\n  ~~~js\n  import a from 'a'\n  [x](y)\n  ~~~\n\n[^1]: note\n"
    )
    document = read(text)
    assert (document.markdown, document.code_blocks, document.links) == (text, 3, ())


def test_indented_text_in_a_list_is_not_code():
    assert f"({FOLDER}b)" in read("1. a\n\n    See [b](b)\n").markdown


@pytest.mark.parametrize(
    "text",
    [
        "> ## Documentation Index\n> The list of pages is at https://docs.example.com/llms.txt\n\n# Keys\n\nText\n",
        "# Keys\n\n> For AI agents: see [the list](/llms.txt).\n\nText\n",
        "# Keys\n\nText\n\n---\n\n# Agent Instructions: Querying\n\nAsk so:\n\n```\nGET /keys.md?ask=x\n```\n",
        "<AgentInstructions>\nSend feedback.\n</AgentInstructions>\n\n# Keys\n\nText\n",
        "import Tabs from '@theme/Tabs';\n\n# Keys\n\nText\n\n# Sibling pages\n\n* [A](a.md)\n",
    ],
)
def test_boilerplate_is_dropped(text):
    assert read(text).markdown == "# Keys\n\nText\n"


def test_a_page_about_agents_keeps_its_text():
    text = "# Agents\n\n> We also publish llms.txt.\n\n## Agent Instructions\n\nTell the agent its goal.\n"
    assert read(text).markdown == text


def test_a_page_served_as_plain_text_is_still_read_as_html():
    assert read("<!DOCTYPE html><h1>Keys</h1>", "text/plain").markdown == "# Keys\n"


PIECES = ["---\n", "title: ", "[", "](", ")", "`", "```", "\n", "    ", "> ", '"', "\\U", "\ud800", "# ", "<", "a", "!"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_text_gives_a_document_that_can_be_saved(pieces):
    document = document_from_markdown(PAGE, "", "".join(pieces))
    assert document.title.encode()
    assert document.markdown.encode().decode() == document.markdown
