"""Whether pages that nothing labels as documentation instruct their reader, or sell to them."""

import re
from collections.abc import Sequence

from arpent.core.responses import Response
from arpent.harvests.locate.hints import DocsLikelihood, address_promise, is_elsewhere
from arpent.harvests.locate.page_summary import PageSummary
from arpent.harvests.platforms.markup import Markup

_INSTRUCTING = re.compile(
    r"\b(?:install|configur|click|select|parameter|troubleshoot|prerequisite|default|command|endpoint|setting|step \d"
    r"|how to|returns|error|cliqu|sélectionn|paramètr|prérequis|étape \d|klick|einstellung)"
)
_SELLING = re.compile(
    r"\b(?:pricing|free trial|(?:book|request|get) a demo|(?:contact|talk to) sales|trusted by|our customers|buy now"
    r"|case stud|testimonial|tarifs|essai gratuit|nos clients|preise)"
)
_INSTRUCTING_WORDS = 4


def is_marketing(pages: Sequence[tuple[Response, PageSummary]], home: PageSummary | None) -> bool:
    """Of a place's first page and a few beneath it. A manual may well carry the menu of the site that sells it."""
    first = pages[0][1]
    if first.is_forum or is_elsewhere(first.url):
        return True
    if address_promise(first.url) == DocsLikelihood.STRONG:
        return False
    instructs = sells = 0
    for response, summary in pages:
        page = Markup(response)
        text = (page.visible_text if response.is_html else response.text()).lower()
        has_steps = len(set(_INSTRUCTING.findall(text))) >= _INSTRUCTING_WORDS
        instructs += summary.is_manual or page.has("pre") or has_steps
        has_menu = home is not None and len(home.links.keys() & summary.links.keys()) * 2 > max(len(home.links), 2)
        sells += has_menu or _SELLING.search(text) is not None
    return instructs * 2 < len(pages) <= sells * 2
