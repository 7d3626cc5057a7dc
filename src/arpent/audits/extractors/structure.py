"""A page's structure, from which its template is learned."""

from arpent.audits.extractors.extractor import FetchedPage, extractor
from arpent.html.templates import signature


@extractor(None, usual="")
def structure(page: FetchedPage) -> str:
    return signature(page.elements.root)
