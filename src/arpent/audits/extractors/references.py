"""How large and how quick a response is, and how much its page links to and loads."""

from arpent.audits.extractors.extractor import FetchedPage, extractor
from arpent.core.messages import Message


@extractor(None, html_only=False)
def body_bytes(page: FetchedPage) -> int | None:
    """Gives its size, uncompressed. For a body that was cut and whose size is not declared, it is what was read."""
    response = page.response
    return (len(response.body) or None) if response.size is None else response.size


@extractor(None, html_only=False)
def response_ms(page: FetchedPage) -> int | None:
    return None if page.response.seconds is None else round(page.response.seconds * 1000)


@extractor(Message("Links out"), usual=0)
def link_count(page: FetchedPage) -> int:
    return sum(map(len, page.links.by_region.values()))


@extractor(Message("Resources"), usual=0)
def resource_count(page: FetchedPage) -> int:
    return sum(map(len, page.resources.by_region.values()))


@extractor(None, usual=False)
def has_unread_resources(page: FetchedPage) -> bool:
    return page.resources.is_cut
