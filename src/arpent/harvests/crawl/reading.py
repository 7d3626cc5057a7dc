"""What the parser processes do for the documentation job."""

from dataclasses import dataclass, replace
from hashlib import blake2b

from arpent.core.responses import Response
from arpent.core.text import without_controls
from arpent.harvests.convert.documents import document_from_html, document_from_markdown, read_document
from arpent.harvests.crawl.generated_lists import is_source_listing, usage_mark
from arpent.harvests.models.documents import Document, without_link_targets
from arpent.harvests.models.manifests import Description, ListedPage
from arpent.harvests.platforms.confluence import cloud_page
from arpent.html.blocks import asks_login
from arpent.html.furniture import NO_TEMPLATE, Template
from arpent.html.soft_404 import is_missing_twin, says_not_found

_VIEWERS = (
    b"SwaggerUIBundle",
    b"<redoc",
    b"Redoc.init",
    b"createApiReference",
    b"@scalar/",
    b"<elements-api",
    b"<rapi-doc",
)


@dataclass(frozen=True, slots=True)
class ParsedPage:
    document: Document | None = None
    digest: bytes = b""  # of the text, without its links' targets, which vary with the page's own address
    asks_login: bool = False
    says_missing: bool = False
    is_no_page: bool = False  # by its platform's own signal, which is as good as a 404
    descriptions: tuple[Description, ...] = ()
    is_source: bool = False  # the listing of a source file
    usage_mark: str = ""  # if it may be a list of another page's uses or members


def read_response(
    response: Response, url: str, template: Template = NO_TEMPLATE, selector: str | None = None
) -> ParsedPage:
    if is_missing_twin(response):
        return ParsedPage(is_no_page=True)
    if page := cloud_page(response, url):
        return read_listed(page)
    if asks_login(response):
        return ParsedPage(asks_login=True)
    document = read_document(response, url, template, selector)
    if document is None:
        return ParsedPage()
    read = replace(finished(document), says_missing=says_not_found(document.title, document.markdown))
    read = replace(read, is_source=is_source_listing(document, response), usage_mark=usage_mark(document, response))
    if any(mark in response.body for mark in _VIEWERS):
        from arpent.harvests.platforms.registry import recognise  # few manuals embed a viewer

        platform = recognise(response)
        return replace(read, descriptions=platform.listing.descriptions if platform else ())
    return read


def read_listed(page: ListedPage) -> ParsedPage:
    if page.html is not None:
        return finished(document_from_html(page.url, page.title, page.html))
    return finished(document_from_markdown(page.url, page.title, page.markdown or ""))


def finished(document: Document) -> ParsedPage:
    markdown = without_controls(document.markdown)
    digest = blake2b(without_link_targets(markdown).encode(), digest_size=12).digest()
    return ParsedPage(replace(document, markdown=markdown), digest)
