"""`llms.txt` and `llms-full.txt`: a harvest's table of contents, and its whole text, for a language model."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from os.path import commonprefix
from urllib.parse import quote

from arpent.core.spill_store import SpillStore
from arpent.core.text import one_line
from arpent.harvests.models.products import Resolution, SavedPage

_MARKUP = re.compile(r"[\\\[\]<>]")
_OPENING = re.compile(r"# .*\n\n> The documentation at .*, as Markdown\.\n")


def opening(result: Resolution) -> str:
    """With no date, so that the files of an unchanged manual stay as they are."""
    roots = ", ".join(result.doc_roots[:10])
    return f"# {_text(result.product)}\n\n> The documentation at {roots}, as Markdown.\n"


def is_opening(lines: Iterable[str]) -> bool:
    return _OPENING.fullmatch("".join(lines)) is not None


def contents(result: Resolution, pages: Collection[tuple[str, str, str]], spill: SpillStore) -> Iterator[str]:
    """From each page's URL, title and path. There is a section for each folder at which the paths part."""
    ends = [end((path for _, _, path in pages), default="") for end in (min, max)]
    shared = commonprefix(ends).rfind("/") + 1  # noqa: RUF071
    lines = (
        (path[shared:].rpartition("/")[0].partition("/")[0], f"- [{_text(title or url)}]({quote(path)}): {url}\n")
        for url, title, path in pages
    )
    yield opening(result)
    for name, section in groupby(spill.in_order(lines), itemgetter(0)):
        yield f"\n## {name or 'Pages'}\n\n"
        yield from (line for _, line in section)


def whole_page(page: SavedPage) -> str:
    first, _, rest = page.markdown.partition("\n")
    body = rest if first.startswith("# ") else page.markdown
    heading = first if first.startswith("# ") else f"# {_text(page.title or page.url)}"
    return f"\n{heading}\nSource: {page.url}\n\n{body.strip(chr(10))}\n"


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))
