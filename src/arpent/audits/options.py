"""The options of an audit. A field added here reaches every front end, and is stored with the job and the crawl."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Annotated, Self

from arpent.core import limits
from arpent.core.errors import InputError
from arpent.core.messages import Message
from arpent.core.options import FrontEnd, Option, Options, about_option, internal

_MAX_PATTERNS = 200
_OWNER_ONLY = "Only the site's owner may choose it, and a model cannot show that it acts for one."


class CrawlAs(StrEnum):
    GOOGLEBOT_MOBILE = "googlebot-mobile"
    GOOGLEBOT_DESKTOP = "googlebot-desktop"


class Device(StrEnum):
    MOBILE = "mobile"
    DESKTOP = "desktop"


@dataclass(frozen=True, kw_only=True)
class AuditOptions(Options):
    max_pages: Annotated[
        int,
        Option(
            Message("Most pages to crawl"),
            "Stop after this many pages.",
            bounds=(1, limits.MAX_PAGES),
            decides_pages=True,
        ),
    ] = limits.DEFAULT_PAGES
    include: Annotated[
        Sequence[str],
        Option(
            Message("Only these paths"),
            "Only pages such as '/blog/*'.",
            Message("One pattern a line, such as /blog/*. Leave it empty for the whole site."),
            decides_pages=True,
            metavar="PATTERN",
        ),
    ] = ()
    exclude: Annotated[
        Sequence[str],
        Option(
            Message("Leave out these paths"),
            "Skip pages such as '*?sort=*'.",
            Message("One pattern a line, such as *?sort=*."),
            decides_pages=True,
            metavar="PATTERN",
        ),
    ] = ()
    render: Annotated[
        bool,
        Option(
            Message("Run scripts"),
            "Read each page in a browser, after its scripts.",
            Message("Reads each page in a browser. Slower, and needed where scripts write the content."),
            decides_pages=True,
        ),
    ] = False
    sitemap_only: Annotated[
        bool,
        Option(
            Message("Sitemaps only"),
            "Fetch only what the sitemaps list.",
            Message("Reads what the sitemaps list, and follows no link."),
            decides_pages=True,
        ),
    ] = False
    check_external: Annotated[
        bool,
        Option(
            Message("Check links to other sites"),
            "Also ask other sites whether the links to them work.",
            decides_pages=True,
        ),
    ] = False
    extract: Annotated[
        Sequence[str],
        Option(
            Message("Add extractors"),
            "Read a value from each page, as in 'price=css:.price'; also xpath: or regex:. The site remembers it, "
            "and 'NAME=' removes it.",
            Message("One a line, such as price=css:.price. The site keeps those that it already has."),
            metavar="NAME=KIND:EXPRESSION",
        ),
    ] = ()
    crawl_as: Annotated[
        CrawlAs | None,
        Option(
            Message("Crawl as"),
            "Send this crawler's User-Agent and, when scripts are run, use its screen.",
            Message("Sends that crawler's user agent and, when scripts are run, uses its screen."),
            decides_pages=True,
            flag="as",
        ),
    ] = None
    resources: Annotated[
        bool,
        Option(
            Message("Check images, styles and scripts"),
            "After the pages, ask for their images, styles, scripts, fonts, media and frames.",
            decides_pages=True,
            flag_help="Ask for no image, style, script, font, media or frame.",
        ),
    ] = True
    speed: Annotated[
        bool,
        Option(
            Message("Measure speed"),
            "After the crawl, time one page of each template in a browser.",
            Message("Times one page of each template in a browser, which takes a few minutes."),
        ),
    ] = False
    ignore_robots: Annotated[
        bool,
        Option(
            Message("Ignore robots.txt"),
            "For the site's owner: request what robots.txt forbids.",
            Message("Only for the site's owner."),
            decides_pages=True,
            lacking={FrontEnd.MCP: _OWNER_ONLY},
        ),
    ] = False
    fresh: Annotated[
        bool,
        Option(
            Message("Start over"),
            "Download every page again, changed or not, and resume no interrupted crawl.",
            Message("Downloads every page again, changed or not, and resumes no interrupted crawl."),
        ),
    ] = False
    concurrency: Annotated[
        int,
        Option(
            Message("Requests at once"),
            "Requests at once.",
            bounds=(1, limits.MAX_CONCURRENCY),
            lacking={FrontEnd.MCP: _OWNER_ONLY},
        ),
    ] = limits.DEFAULT_CONCURRENCY
    user_agent: Annotated[
        str | None, Option(Message("User agent"), "Send to this site only.", lacking={FrontEnd.MCP: _OWNER_ONLY})
    ] = None
    headers: Annotated[
        Mapping[str, str],
        Option(
            Message("Headers"),
            "Send to this site only. They are erased when the audit ends.",
            secret=True,
            lacking={
                FrontEnd.SCHEDULE: "A secret would stay in the database.",
                FrontEnd.APP: "A secret would stay in the browser's memory of forms.",
                FrontEnd.MCP: "A secret would pass through the model.",
            },
            flag="header",
        ),
    ] = field(default_factory=dict)
    allow_private: Annotated[
        bool, internal("The site may be at a private address only if the operator typed it, or has allowed it.")
    ] = True

    def checked_for(self, site: str) -> Self:
        """Checks every option, and puts the patterns in their stored form, so that the same filter is known again."""
        from arpent.core.url_patterns import read_pattern  # it loads the URL libraries

        self.check()
        if len(self.include) + len(self.exclude) > _MAX_PATTERNS:
            raise InputError(Message("An audit takes {count} patterns at most. Join some with *.", count=_MAX_PATTERNS))

        def stored(name: str) -> tuple[str, ...]:
            with about_option(name):
                return tuple(sorted({read_pattern(text, site) for text in getattr(self, name)}))

        return replace(self, include=stored("include"), exclude=stored("exclude"))


def _check_urls(urls: Sequence[str]) -> None:
    if len(urls) > limits.SPEED_PAGES:
        raise InputError(Message("One measurement takes {count} pages at most.", count=limits.SPEED_PAGES))


_OF_AN_AUDIT = {each.name: each.about for each in AuditOptions.declared()}


@dataclass(frozen=True, kw_only=True)
class SpeedOptions(Options):
    pages: Annotated[
        int,
        Option(Message("Most pages to measure"), "Measure this many pages at most.", bounds=(1, limits.SPEED_PAGES)),
    ] = 10
    urls: Annotated[
        Sequence[str],
        Option(
            Message("Only these pages"),
            "Measure this URL or path, in place of the pages that arpent chooses.",
            Message("One URL or path a line. Leave it empty for one page of each template."),
            check=_check_urls,
            flag="url",
            metavar="URL",
        ),
    ] = ()
    device: Annotated[Device, Option(Message("Device"), "A phone on slow 4G, or a computer with no throttling.")] = (
        Device.MOBILE
    )
    runs: Annotated[
        int,
        Option(Message("Loads of each page"), "Give the median of this many loads.", bounds=(1, limits.SPEED_RUNS)),
    ] = 3
    ignore_robots: Annotated[bool, _OF_AN_AUDIT["ignore_robots"]] = False
    user_agent: Annotated[str | None, _OF_AN_AUDIT["user_agent"]] = None
    headers: Annotated[Mapping[str, str], _OF_AN_AUDIT["headers"]] = field(default_factory=dict)
    allow_private: Annotated[bool, _OF_AN_AUDIT["allow_private"]] = True

    def as_audit(self) -> AuditOptions:
        """Gives the options that say how the site is asked."""
        return AuditOptions.from_dict(self.to_dict())
