"""Rules about a page's head: its structure, its viewport and its social tags."""

from arpent.audits.context.site import SiteContext
from arpent.audits.extractors.head import (
    has_doctype,
    head_breaker,
    lacks_encoding,
    open_graph_gaps,
    open_graph_misdirections,
    slow_refresh,
    viewport_width,
    zoom_limit,
)
from arpent.audits.models.issues import Severity
from arpent.audits.rules.rule import PageScope, about, rule
from arpent.core.messages import Message, joined
from arpent.sites.facts import Facts


@rule(
    "head-ended-early",
    Severity.WARNING,
    PageScope.FOR_SEARCH,
    "Something ends the head early",
    "Move it into the body, or to the very end of <head>. Google stops reading the head at the first element that does "
    "not belong there, such as <img>, <iframe> or <div>.",
    needs=[head_breaker],
)
def head_ended_early(page: Facts, site: SiteContext) -> str | None:
    return head_breaker.of(page)


@rule(
    "doctype-missing",
    Severity.NOTICE,
    PageScope.INDEXABLE,
    "No doctype",
    "Start the page with <!doctype html>, with nothing before it. Otherwise browsers lay it out in quirks mode, by the "
    "rules of the 1990s.",
    needs=[has_doctype],
)
def doctype_missing(page: Facts, site: SiteContext) -> str | None:
    return None if has_doctype.of(page) else Message("The page has no {tag}", tag="<!doctype html>")


@rule(
    "charset-missing",
    Severity.NOTICE,
    PageScope.INDEXABLE,
    "No encoding declared",
    'Put <meta charset="utf-8"> first in the head, or name the encoding in the Content-Type header. Otherwise each '
    "browser guesses, and may garble accents and quotes.",
    needs=[lacks_encoding],
)
def charset_missing(page: Facts, site: SiteContext) -> str | None:
    return Message("The page has no {tag}", tag="<meta charset>") if lacks_encoding.of(page) else None


@rule(
    "viewport-fixed-width",
    Severity.WARNING,
    PageScope.INDEXABLE,
    "The viewport has a fixed width",
    "Use width=device-width, and let the layout follow the screen. A fixed width makes a phone shrink the page, and "
    "Google indexes what a phone sees.",
    needs=[viewport_width],
)
def viewport_fixed_width(page: Facts, site: SiteContext) -> str | None:
    return (width := viewport_width.of(page)) and f"width={width}"


@rule(
    "viewport-blocks-zoom",
    Severity.NOTICE,
    PageScope.INDEXABLE,
    "Visitors cannot zoom",
    "Take user-scalable and maximum-scale out of the viewport tag. People with poor sight need to enlarge the page to "
    "twice its size at least.",
    needs=[zoom_limit],
)
def viewport_blocks_zoom(page: Facts, site: SiteContext) -> str | None:
    return zoom_limit.of(page)


@rule(
    "timed-refresh",
    Severity.NOTICE,
    PageScope.INDEXABLE,
    "The page reloads or leaves by itself",
    "Remove the refresh. If the page has moved, redirect it on the server. A timer makes readers lose their place, and "
    "Google takes one that names an address for a temporary redirect.",
    needs=[slow_refresh],
)
def timed_refresh(page: Facts, site: SiteContext) -> str | None:
    return (content := slow_refresh.of(page)) and f"Refresh: {content}"


@rule(
    "open-graph-incomplete",
    Severity.NOTICE,
    PageScope.INDEXABLE,
    "Its card for social networks lacks a part",
    "Add og:title and og:image. Without them, a link that is shared has no picture, or whichever one the network "
    "finds.",
    needs=[open_graph_gaps],
)
def open_graph_incomplete(page: Facts, site: SiteContext) -> str | None:
    gaps = open_graph_gaps.of(page)
    return about(gaps, Message("The page has no {tag}", tag=joined(gaps))) if gaps else None


@rule(
    "open-graph-address-wrong",
    Severity.NOTICE,
    PageScope.INDEXABLE,
    "An Open Graph address is wrong",
    "Write og:image and og:url in full, starting with https://, and make og:url the page's own address. Networks show "
    "the card of the page that og:url names.",
    needs=[open_graph_misdirections],
)
def open_graph_address_wrong(page: Facts, site: SiteContext) -> str | None:
    faults = dict(open_graph_misdirections.of(page))
    if site.is_home(page) and "://" in faults.get("og:url", ""):
        del faults["og:url"]  # the home page redirects here
    return about(faults.keys(), joined(f"{name}: {address}" for name, address in faults.items()))
