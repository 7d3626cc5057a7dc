import random

import pytest
from markdown_it import MarkdownIt

from arpent.search.outline import find_fragment, headings_of
from arpent.search.plain_text import plain_text
from arpent.search.sections import count_tokens, sections_of, text_of

PAGE = """# Guide

## Install <a id="install"></a>

### Linux {#on-linux}

````md
```
# no heading
````

- item

  ```sh
  # nor this
  ```

### `run(*args, **kwargs)`

Runs.

Setext
------

Last.
"""


def texts(markdown, most=800):
    return [text_of(markdown[each.start : each.end], each.table_header) for each in sections_of(markdown, "T", most)]


def test_a_section_has_its_path_and_the_nearest_anchor():
    assert [(each.headings, each.anchor) for each in sections_of(PAGE, "Guide - Acme")] == [
        (("Guide", "Install", "Linux"), "on-linux"),
        (("Guide", "Install", "run(*args, **kwargs)"), "install"),
        (("Guide", "Setext"), ""),
    ]
    assert [each.headings for each in sections_of("Opening.\n\n## One\n\nText.", "T")] == [("T",), ("T", "One")]
    assert texts("") == [] and texts("# Alone") == ["# Alone"]


@pytest.mark.parametrize(
    ("fragment", "first", "last"),
    [("install", "## Install", "Runs."), ("on-linux", "### Linux", "```"), ("setext", "Setext", "Last.")],
)
def test_a_fragment_names_a_section_with_its_subsections(fragment, first, last):
    start, end = find_fragment(PAGE, fragment)
    assert PAGE[start:end].startswith(first) and PAGE[start:end].strip().endswith(last)
    assert find_fragment(PAGE, "no-heading") is None


def test_keys_outlast_a_new_title_a_new_section_and_an_edit():
    def keys(markdown):
        return {each.key: each.headings[1:] for each in sections_of(markdown, "T")}

    entry = "## {}\n\nText.\n\n### Parameters\n\nNone.\n\n".format
    before = keys("# Old\n\nIntro.\n\n" + entry("b") + entry("b"))
    after = keys("# New\n\nOther intro.\n\n" + entry("a") + entry("b") + entry("b"))
    assert len(before) == 5 and before.items() < after.items()


def test_plain_text_keeps_code_exact():
    markdown = "**Call** `f(*a, **b)` or [`g\\_`](https://x.test/)\n\n```c\n*p = **q; // [a](b)\n```\n\nsnake\\_case"
    assert plain_text(markdown).split() == [
        "Call",
        "f(*a,",
        "**b)",
        "or",
        "g\\_",
        "*p",
        "=",
        "**q;",
        "//",
        "[a](b)",
        "snake_case",
    ]


@pytest.mark.parametrize("seed", range(20))
def test_parts_fit_lose_nothing_and_never_split_code_or_a_row(seed):
    draw, whole, blocks = random.Random(seed), [], []
    header, most = "| Name | Use |\n| --- | --- |\n", draw.choice([40, 100, 300])
    for n in range(12):
        size, kind = draw.choice([1, 8, 90]), draw.choice(["prose", "code", "table", "list", "run", "heading"])
        if kind in ("code", "list"):
            indent = "  " * (kind == "list")
            whole.append("".join(f"{indent}{line}\n" for line in ["```", *[f"# c{n}", ""] * size, "```"]).rstrip())
            blocks.append("- one\n- two\n\n" * (kind == "list") + whole[-1])
        elif kind == "table":
            whole += (rows := [f"| r{n}.{row} | some use |" for row in range(size)])
            blocks.append(header + "\n".join(rows))
        else:
            blocks.append({"prose": "A few words. " * size, "run": "字" * 5 * size, "heading": f"## H{n}"}[kind])
    markdown = "\n\n".join(["Opening.", *blocks])
    sections, parts = list(sections_of(markdown, "T", most)), texts(markdown, most)
    assert "".join(markdown[each.start : each.end] for each in sections) == markdown
    assert len({each.key for each in sections}) == len(sections)
    assert all(any(piece in part for part in parts) for piece in whole)
    assert all(count_tokens(part) <= most or part.count("```") == 2 for part in parts)
    assert all(header + "| r" in part for part in parts if "| r" in part)


@pytest.mark.parametrize("seed", range(10))
def test_headings_are_those_that_the_reader_shows(seed):
    lines = [
        "# Été 字 #",
        "## C#",
        "#",
        "Text",
        "===",
        "---",
        "",
        "",
        "- item",
        "  # in",
        "> # quoted",
        "```",
        "    # code",
    ]
    lines += ["<div>", "[a]: /b", "| a | b |\n| - | - |\n", "### \\*args", "1. one", "***"]
    markdown = "\n".join(random.Random(seed).choices(lines, k=200))
    tokens = MarkdownIt("commonmark", {"html": False}).enable("table").disable("reference").parse(markdown)
    shown = [(int(each.tag[1]), each.map[0]) for each in tokens if each.type == "heading_open" and not each.level]
    assert [(each.level, markdown.count("\n", 0, each.start)) for each in headings_of(markdown)] == shown
