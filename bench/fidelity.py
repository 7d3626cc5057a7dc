"""How faithfully, and how quickly, folders of HTML become Markdown.

    python bench/fidelity.py /usr/share/doc/python3.11/html --menu "Previous topic" --menu "Report a Bug"

Each `pre` is read with lxml and each fenced block with markdown-it, so that the check shares no code with what it
checks. A block is intact when one fenced block or code span has the same characters, blank first and last lines aside.
Line numbers, buttons and the "[docs]" links in Sphinx's source listings do not count as code.
"""

import argparse
import time
from pathlib import Path

import lxml.html
from markdown_it import MarkdownIt

from arpent.core.responses import Response
from arpent.harvests.convert.documents import read_document

NOT_CODE = './/*[@class="linenos" or @class="lineno" or @class="gutter" or @class="viewcode-back"] | .//button'


def trimmed(code: str) -> str:
    lines = code.replace("\r\n", "\n").split("\n")
    filled = [n for n, line in enumerate(lines) if line.strip()]
    return "\n".join(lines[filled[0] : filled[-1] + 1]) if filled else ""


def blocks_in_html(html: str) -> list[str]:
    page = lxml.html.document_fromstring(html.encode(), lxml.html.HTMLParser(encoding="utf-8"))
    for node in page.xpath(NOT_CODE):
        node.drop_tree()
    for node in page.xpath('//pre//br | //pre//div[@class="code"][text() != "\n" or *]'):
        node.tail = "\n" + (node.tail or "")
    return [code for pre in page.iter("pre") if (code := trimmed(pre.text_content()))]


def blocks_in_markdown(markdown: str) -> set[str]:
    tokens = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table").parse(markdown)
    spans = {span.content for token in tokens for span in token.children or () if span.type == "code_inline"}
    return spans | {trimmed(token.content) for token in tokens if token.type == "fence"}


def measure(folder: Path, menu_words: list[str], every: int) -> str:
    files = sorted(file for file in folder.rglob("*.html") if file.is_file() and file.stat().st_size)[::every]
    seconds = 0.0
    blocks = intact = with_menus = 0
    for file in files:
        url = f"https://docs.example.com/{file.relative_to(folder).as_posix()}"
        response = Response(url, url, 200, {"content-type": "text/html"}, file.read_bytes())
        start = time.process_time()
        document = read_document(response, url)
        seconds += time.process_time() - start
        markdown = document.markdown if document else ""
        with_menus += any(words in markdown for words in menu_words)
        if wanted := blocks_in_html(response.text()):
            found = blocks_in_markdown(markdown)
            blocks += len(wanted)
            intact += sum(code in found for code in wanted)
    return (
        f"{folder}: {len(files)} pages, {1000 * seconds / max(len(files), 1):.1f} ms a page, "
        f"{intact} of {blocks} code blocks intact, {with_menus} pages with menu text"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--menu", action="append", default=[], help="words that stand only in menus or footers")
    parser.add_argument("--every", type=int, default=1, help="read one page in this many")
    arguments = parser.parse_args()
    for path in arguments.folders:
        print(measure(path, arguments.menu, arguments.every))
