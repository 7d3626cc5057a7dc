"""The options of a harvest. A field added here reaches every front end, and a refresh repeats its value."""

import re
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated

from arpent.core import limits
from arpent.core.errors import InputError
from arpent.core.messages import Message
from arpent.core.options import FrontEnd, Option, Options, internal

_MAX_TOKENS = 10**12
_REMOTE = FrontEnd.API, FrontEnd.APP, FrontEnd.MCP
_NO_FOLDER = dict.fromkeys(_REMOTE, "Only someone at this machine may write in its folders.")


def _check_language(code: str) -> None:
    if not re.fullmatch(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{2,4})?", code):
        raise InputError(Message("{code} is not a language code. Give one such as fr or pt-BR.", code=repr(code)))


def _check_version(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,39}", name):
        raise InputError(Message("{name} is not a version. Give one such as 2.1 or v3.", name=repr(name[:60])))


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
