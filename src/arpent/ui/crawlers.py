"""The words for what robots.txt lets in, which the app and the report share."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from arpent.audits.models.crawlers import Access, CrawlerAccess, CrawlerUse
from arpent.ui.i18n import Translator

_TONES = {Access.ALLOWED: "good", Access.PARTLY: "warning", Access.BLOCKED: "error", Access.UNKNOWN: "plain"}


def were_read(crawlers: Sequence[CrawlerAccess]) -> bool:
    return any(each.access is not Access.UNKNOWN for each in crawlers)


def by_use(_: Translator, crawlers: Sequence[CrawlerAccess]) -> Iterator[tuple[str, list[CrawlerAccess]]]:
    headings = {
        CrawlerUse.SEARCH: _("Search engines"),
        CrawlerUse.AI_ANSWERS: _("AI search and answers"),
        CrawlerUse.AI_TRAINING: _("AI training"),
    }
    return ((headings[use], list(group)) for use, group in groupby(crawlers, lambda each: each.use))


def verdict(_: Translator, crawler: CrawlerAccess) -> dict[str, str]:
    """Gives a badge. To refuse training is a choice that costs no visitor, so it gets no alarming colour."""
    texts = {
        Access.ALLOWED: _("Let in"),
        Access.PARTLY: _.plural("{count} page closed", "{count} pages closed", crawler.blocked_pages or 0),
        Access.BLOCKED: _("Kept out"),
        Access.UNKNOWN: _("Not known"),
    }
    is_choice = crawler.use is CrawlerUse.AI_TRAINING and crawler.access is not Access.ALLOWED
    return {"text": texts[crawler.access], "tone": "notice" if is_choice else _TONES[crawler.access]}
