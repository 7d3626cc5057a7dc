"""One page of documentation: fetched from the first source that has it, and read."""

from dataclasses import dataclass, field, replace

from arpent.core.responses import Failure, Response
from arpent.harvests.convert.frames import with_frames
from arpent.harvests.crawl.reading import ParsedPage, finished, read_listed, read_response
from arpent.harvests.crawl.routes import is_route, routes_in
from arpent.harvests.fetch.browsing import sets_cookie_and_returns
from arpent.harvests.fetch.page_cache import unreadable
from arpent.harvests.models.documents import Document
from arpent.harvests.models.findings import Cause, Obstacle
from arpent.harvests.models.manifests import ListedPage
from arpent.harvests.run.services import Services

_FRAMES = 5
_FEW_WORDS = 50
_A_MENU = 3  # links
_AN_APOLOGY = 15  # words, from a page whose data did not come


@dataclass(frozen=True, slots=True)
class Visit:
    """With neither a document nor an obstacle, there is no page to save. Only `is_gone` proves that none exists."""

    read: ParsedPage = field(default_factory=ParsedPage)
    obstacle: Obstacle | None = None
    frames: tuple[str, ...] = ()
    cut: bool = False
    gave_up: bool = False
    shell: Response | None = None
    status: int = 0  # of the last address that was asked
    redirect: str = ""  # that address, if a redirect led to it
    is_permanent: bool = False
    says_missing: bool = False  # in the words of a page that answers 200
    lost_frame: Obstacle | None = None
    sources: tuple[str, ...] = ()  # where to ask for it again; empty if a list held its text
    twin: str = ""  # the address that gave its text as Markdown, if that is not the page's own

    @property
    def is_gone(self) -> bool:
        return self.status in (404, 410)

    @property
    def needs_scripts(self) -> bool:
        return self.obstacle is not None and self.obstacle.cause == Cause.NEEDS_SCRIPTS


def is_permanent(response: Response) -> bool:
    """Whether its redirects are for good. Static sites can only make them with a refresh, whose status is 200."""
    return bool(response.redirects) and all(hop.status in (200, 301, 308) for hop in response.redirects)


async def visit_page(services: Services, page: ListedPage) -> Visit:
    try:
        if page.html is not None or page.markdown is not None:
            return Visit(await services.parsers.call(read_listed, page))
        best = Visit()
        for source in page.sources or (page.url,):
            visit = await _visit_source(services, page, source)
            if visit.gave_up or (visit.read.document and not visit.obstacle):
                return visit
            best = best if best.obstacle and not (visit.obstacle and best.obstacle.cause == Cause.EMPTY) else visit
        return await _visit_in_browser(services, page, best) if best.needs_scripts else best
    except Exception as error:  # noqa: BLE001
        return Visit(obstacle=unreadable(page.url, error))


class TwinAddresses:
    """Gives a page the address of its Markdown twin, on a site where only twins answer. It asks for one page."""

    def __init__(self, services: Services) -> None:
        self._pages = services.pages
        self._sample: str | None = None

    async def settle(self, visit: Visit) -> Visit:
        document = visit.read.document
        if not (document and visit.twin) or "#" in document.url:
            return visit
        self._sample = self._sample or document.url
        if (await self._pages.response(self._sample)).status not in (404, 410):
            return visit
        return replace(visit, read=replace(visit.read, document=replace(document, url=visit.twin)))


async def _visit_source(services: Services, page: ListedPage, source: str) -> Visit:
    address = source.partition("#")[0]
    response = services.templates.take_sampled(address) or services.pages.opened(address)
    response = response or await services.access.get(address)
    if is_route(source) and response.ok and response.is_html:
        return Visit(obstacle=services.access.browsing.empty_page(page.url), shell=response)
    return await _read(services, page, source, response)


async def _visit_in_browser(services: Services, page: ListedPage, plain: Visit) -> Visit:
    browsing, shell = services.access.browsing, plain.shell
    if shell is None or not browsing.covers(page.url):
        return replace(plain, shell=None)
    response = await browsing.render(page.url, None if shell.rendered else shell)
    if response.failure in (Failure.TIMEOUT, Failure.CONNECTION):
        return Visit(obstacle=browsing.empty_page(page.url, response))
    return await _read(services, page, page.url, response)


async def _read(services: Services, page: ListedPage, source: str, response: Response) -> Visit:
    visit = await _read_text(services, page, source, response)
    own = visit.read.document.url if visit.read.document else page.url
    sources = [own if each == page.url else each for each in page.sources]
    if not (sources and is_route(own)):  # a route's own address gives only the application
        sources.append(own)
    is_markdown = not (response.is_html or "json" in response.media_type)  # an API's address is no page's
    return replace(
        visit,
        status=visit.status or response.status,
        redirect=response.final_url if response.redirects else "",
        is_permanent=is_permanent(response),
        sources=tuple(dict.fromkeys(sources)),
        twin=response.final_url if own == page.url != source and is_markdown else "",
    )


async def _read_text(services: Services, page: ListedPage, source: str, response: Response) -> Visit:
    if obstacle := await services.access.obstacle_in(response):
        return Visit(obstacle=obstacle, gave_up=response.gave_up)
    if not response.ok:
        return Visit()
    if not response.body or response.body.isspace():
        return Visit(obstacle=Obstacle(Cause.EMPTY, page.url))
    is_twin = source != page.url and not (response.is_html and "#" not in page.url)
    is_twins_address = is_twin or (source != page.url and ".md" in source)
    url = page.url if is_twin or is_route(source) else response.final_url
    read = await services.parsers.call(
        read_response, response, url, services.templates.of(url), services.options.selector
    )
    document = read.document
    if read.is_no_page:
        return Visit(status=404)
    if read.asks_login:
        return Visit(obstacle=Obstacle(Cause.LOGIN, page.url))
    if document is None or read.says_missing or (is_twins_address and response.is_html and document.needs_scripts):
        return Visit(says_missing=read.says_missing)
    is_thin = document.words < _FEW_WORDS and not read.descriptions
    routes = routes_in(response) if response.rendered or is_thin else ()
    # In an ordinary page, `#/…` is as often an anchor into an API's schemas.
    if routes and (response.rendered or len(routes) >= _A_MENU):
        document = replace(document, links=(*document.links, *routes))
        read = replace(read, document=document)
    if _is_unfilled(response, document, is_entry=response is services.pages.opened(source)) and not read.descriptions:
        obstacle = services.access.browsing.empty_page(page.url, response if response.rendered else None)
        return Visit(read, obstacle, shell=None if response.rendered else response)
    if not document.frames:
        return Visit(read, cut=response.cut)
    frames = {url: await _frame(services, await services.access.get(url)) for url in document.frames[:_FRAMES]}
    reads = {url: frame for url, frame in frames.items() if isinstance(frame, ParsedPage)}
    shown = {url: frame.document for url, frame in reads.items() if frame.document and not frame.says_missing}
    lost = next((frame for frame in frames.values() if isinstance(frame, Obstacle)), None)
    whole = finished(with_frames(document, shown))
    return Visit(replace(whole, descriptions=read.descriptions), frames=tuple(shown), cut=response.cut, lost_frame=lost)


def _is_unfilled(response: Response, document: Document, *, is_entry: bool) -> bool:
    if not response.rendered:
        return document.needs_scripts or (document.words < _FEW_WORDS and sets_cookie_and_returns(response))
    if is_entry and len(document.links) >= _A_MENU:
        return False  # an application may open on its menu alone
    return document.needs_scripts or (
        bool(response.detail) and document.words < _AN_APOLOGY and not document.code_blocks
    )


async def _frame(services: Services, response: Response) -> ParsedPage | Obstacle:
    if obstacle := await services.access.obstacle_in(response):
        return obstacle
    if not response.ok:
        return ParsedPage()
    return await services.parsers.call(read_response, response, response.final_url)
