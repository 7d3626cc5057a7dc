"""The options of a harvest. A field added here reaches every front end, and a refresh repeats its value."""

import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import Annotated, Self

from arpent.core import limits
from arpent.core.errors import InputError, check_between
from arpent.core.messages import Message
from arpent.core.options import FrontEnd, Option, Options, internal

NONE = "none"  # as a pattern or a selector: forget the one that the product remembers

_MAX_PATTERNS = 100
_SELECTOR_LENGTH = 1000
_MAX_TOKENS = 10**12
_REMOTE = FrontEnd.API, FrontEnd.APP, FrontEnd.MCP
_NO_FOLDER = dict.fromkeys(_REMOTE, "Only someone at this machine may write in its folders.")


def _check_language(code: str) -> None:
    if not re.fullmatch(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{2,4})?", code):
        raise InputError(Message("{code} is not a language code. Give one such as fr or pt-BR.", code=repr(code)))


def _check_version(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,39}", name):
        raise InputError(Message("{name} is not a version. Give one such as 2.1 or v3.", name=repr(name[:60])))


def _read_patterns(typed: Sequence[str]) -> tuple[str, ...]:
    """Gives the patterns over path and query. One batch has many sites, so a whole URL stands for its path."""
    from arpent.core.url_patterns import read_pattern  # it loads the URL libraries

    return tuple(read_pattern(text, None) for text in typed if text != NONE)


def _check_patterns(typed: Sequence[str]) -> None:
    if len(typed) > _MAX_PATTERNS:
        raise InputError(Message("Give {count} patterns at most. Join some with *.", count=_MAX_PATTERNS))
    _read_patterns(typed)


def _check_selector(css: str) -> None:
    from arpent.html.elements import parse

    check_between(Message("The selector's length"), len(css), 1, _SELECTOR_LENGTH)
    try:
        parse("").select(css)
    except ValueError:
        message = Message("{css} is not a CSS selector. Give one such as main or div.content.", css=repr(css[:60]))
        raise InputError(message) from None


@dataclass(frozen=True)
class ResolveOptions(Options):
    out: Annotated[
        Path | None,  # None keeps the pages in the database alone
        Option("", "Each product gets a folder in it.", decides_pages=True, lacking=_NO_FOLDER, metavar="DIR"),
    ] = Path("harvest")
    _: KW_ONLY
    lang: Annotated[
        str | None,
        Option(
            Message("Language"),
            "A code such as fr. Default: English, else the site's own.",
            Message("A code such as fr. By default English, or else the site's own."),
            check=_check_language,
            decides_pages=True,
            metavar="CODE",
        ),
    ] = None
    version: Annotated[
        str | None,
        Option(
            Message("Version"),
            "A version of the documentation, such as 2.1. Default: the current one.",
            Message("Such as 2.1. By default the current one."),
            check=_check_version,
            decides_pages=True,
            metavar="V",
        ),
    ] = None
    include: Annotated[
        Sequence[str],
        Option(
            Message("Only these paths"),
            "Only pages such as '/guide/*', even those that would be left out. Remembered; none forgets it.",
            Message("One pattern a line, such as /guide/*. The product remembers them until you type none."),
            check=_check_patterns,
            decides_pages=True,
            metavar="PATTERN",
        ),
    ] = ()
    exclude: Annotated[
        Sequence[str],
        Option(
            Message("Leave out these paths"),
            "Leave out pages such as '*/changelog/*'. Remembered; none forgets it.",
            Message("One pattern a line, such as */changelog/*. The product remembers them until you type none."),
            check=_check_patterns,
            decides_pages=True,
            metavar="PATTERN",
        ),
    ] = ()
    selector: Annotated[
        str | None,
        Option(
            Message("Where a page's content is"),
            "The CSS selector of each page's content, such as 'div.content'. Remembered; none forgets it.",
            Message("A CSS selector, such as div.content. The product remembers it until you type none."),
            check=_check_selector,
            decides_pages=True,
            metavar="CSS",
        ),
    ] = None
    max_escalation: Annotated[
        int,
        Option(
            Message("Highest escalation level"),
            "0: ordinary requests. 1: slower, with a browser's headers. 2: Chromium.",
            Message("0: ordinary requests. 1: slower, with a browser's headers. 2: Chromium."),
            bounds=(0, 2),
            decides_pages=True,
            metavar="0|1|2",
        ),
    ] = 2
    agent: Annotated[
        bool,
        Option(
            Message("Let the agent help"),
            "Call the model when the other methods fail.",
            decides_pages=True,
            flag_help="Never call the model.",
        ),
    ] = True
    list_only: Annotated[
        bool,
        Option(
            Message("Only list the pages"),
            "List the pages, and save no Markdown.",
            decides_pages=True,
            lacking={FrontEnd.MCP: "Its other tools read the saved pages."},
        ),
    ] = False
    max_pages: Annotated[
        int,
        Option(
            Message("Most pages to crawl"),
            "The most pages for each product.",
            bounds=(1, limits.MAX_PAGES),
            decides_pages=True,
        ),
    ] = limits.DEFAULT_PAGES
    concurrency: Annotated[
        int,
        Option(
            Message("Requests at once"),
            "Requests at once, for one host.",
            bounds=(1, limits.MAX_CONCURRENCY),
            lacking={FrontEnd.MCP: "A model may not choose how hard another's site is asked."},
        ),
    ] = limits.DEFAULT_CONCURRENCY
    jobs: Annotated[
        int,
        Option(
            "",
            "Products at once.",
            bounds=(1, limits.MAX_JOBS),
            lacking=dict.fromkeys(_REMOTE, "Each product is a run of its own there."),
        ),
    ] = limits.DEFAULT_JOBS
    fresh: Annotated[bool, Option(Message("Start over"), "Start over instead of resuming an interrupted run.")] = False
    allow_private: Annotated[
        bool,
        internal("A host may be at a private address only if the operator typed or allowed it.", decides_pages=True),
    ] = True
    batch_tokens: Annotated[
        int | None,
        Option(
            "",
            "The most tokens that the agent spends on all products.",
            bounds=(0, _MAX_TOKENS),
            decides_pages=True,
            lacking=dict.fromkeys(_REMOTE, "It would lift the cap that the operator has set."),
        ),
    ] = None
    llms_full: Annotated[
        bool, Option("", "Also write all pages into llms-full.txt.", decides_pages=True, lacking=_NO_FOLDER)
    ] = False
    refresh: Annotated[
        bool, internal("A refresh is a command of its own, which asks only for what has changed.", decides_pages=True)
    ] = False

    def remembering(self, earlier: Self) -> Self:
        """Takes the patterns and the selector that were not given from the product's earlier options."""
        selector = self.selector or earlier.selector
        return replace(
            self,
            include=_read_patterns(self.include or earlier.include),
            exclude=_read_patterns(self.exclude or earlier.exclude),
            selector=None if selector == NONE else selector,
        )
