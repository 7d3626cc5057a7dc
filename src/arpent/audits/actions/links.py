"""List a site's links and its resources."""

from collections.abc import Iterator

from arpent.audits.extent import extent_caveats
from arpent.audits.links.listing import LinkListing, LinkSelection
from arpent.audits.merge.run import settle
from arpent.audits.models.crawls import Crawl
from arpent.audits.models.links import LinkFilters, ResourceFilters, SiteLink, SiteResource
from arpent.audits.resources.answers import Answer, Verdict
from arpent.audits.resources.caveats import resource_caveats
from arpent.audits.store.crawls import current_crawls
from arpent.audits.store.links import count_without_references, failing_keys, keys_leading_to
from arpent.audits.store.pages import known_page
from arpent.audits.store.resources import Resource, count_resources, read_resources
from arpent.core.errors import InputError, NotFoundError
from arpent.core.messages import Flag, Message, Plural
from arpent.core.paging import Paged, Rows, Window
from arpent.core.responses import Failure
from arpent.core.sites import Site
from arpent.core.urls import normalise, site_key, url_key
from arpent.db.database import Database
from arpent.db.workspace import Workspace
from arpent.sites.actions import known_site

_NO_PAGE = Message("No page is stored for this site.")
_NOT_ASKED = Answer(None)


def list_links(workspace: Workspace, site: str, filters: LinkFilters) -> Rows[SiteLink]:
    database = workspace.database
    found, crawls = _crawls(workspace, site)
    if not crawls:
        return Rows(list, why_empty=_NO_PAGE)
    last, caveats = crawls[-1], extent_caveats(crawls[-1])
    if count := count_without_references(database, found.id):
        caveats.append(
            Plural(
                "{count} page was read by an earlier version of arpent, which kept neither the text and position of "
                "links nor those to other sites. Audit the site again.|{count} pages were read by an earlier version "
                "of arpent, which kept neither the text and position of links nor those to other sites. Audit the "
                "site again.",
                count=count,
            )
        )
    if filters.broken and not last.check_external:
        caveats.append(
            Message("The last crawl did not check links to other sites: {option} does.", option=Flag("check_external"))
        )
    listing = LinkListing(database, crawls, _selection(database, found, last, filters))
    return Rows(listing.read, caveats, stretch=listing.stretch)


def list_resources(workspace: Workspace, site: str, filters: ResourceFilters) -> Rows[SiteResource]:
    database = workspace.database
    found, crawls = _crawls(workspace, site)
    if not crawls:
        return Rows(list, why_empty=_NO_PAGE)
    last = crawls[-1]
    caveats, why_empty = [*extent_caveats(last), *resource_caveats(database, last, on_request_too=True)], ""
    if count := count_without_references(database, found.id):
        why_empty = Message("No resource is known.")
        caveats.append(
            Plural(
                "{count} page was read by an earlier version of arpent, which kept no resource. Audit the site again."
                "|{count} pages were read by an earlier version of arpent, which kept no resource. Audit the site "
                "again.",
                count=count,
            )
        )

    def read(window: Window | None = None) -> Iterator[SiteResource]:
        return map(_resource, read_resources(database, last.id, filters.kind, broken=filters.broken, window=window))

    def stretch(window: Window) -> Paged[SiteResource]:
        return Paged(list(read(window)), count_resources(database, last.id, filters.kind, broken=filters.broken))

    return Rows(read, caveats, why_empty, stretch)


def _crawls(workspace: Workspace, site: str) -> tuple[Site, list[Crawl]]:
    found = known_site(workspace, site)
    settle(workspace.database, found.id)
    return found, current_crawls(workspace.database, found.id)


def _selection(database: Database, site: Site, crawl: Crawl, filters: LinkFilters) -> LinkSelection:
    home, page, targets, are_pages = crawl.home or site.url, None, None, False
    if filters.source:
        known = (known_page(database, site.id, url) for url in readings(filters.source, home))
        if (source := next(filter(None, known), None)) is None:
            raise NotFoundError(Message("{site} has no such page.", site=site.key))
        page = url_key(source.known.final_url)
    if filters.to:
        urls = readings(filters.to, home)
        own, others = keys_leading_to(database, crawl, set(map(url_key, urls)))
        targets, are_pages = own | others, not others and all(site_key(url) == site.key for url in urls)
    if filters.broken:
        own, others = failing_keys(database, crawl)
        are_pages = are_pages or not others
        targets = own | others if targets is None else targets & (own | others)
    return LinkSelection(page, targets, are_pages)


def readings(text: str, home: str) -> list[str]:
    """Gives the addresses that a typed one may be. With no scheme and no first slash, it may start with a host."""
    text = text.strip()
    is_plain = text.startswith("/") or "://" in text.partition("?")[0]
    forms = [text] if is_plain else [text, f"https://{text}", f"http://{text}"]
    if urls := [url for form in forms if (url := normalise(form, home))]:
        return urls
    raise InputError(Message("{text} is not a web address or a path.", text=repr(text[:100])))


def _resource(resource: Resource) -> SiteResource:
    answer = resource.answer or _NOT_ASKED
    was_asked = bool(answer.status) or answer.failure not in (None, Failure.ROBOTS, Failure.REFUSED_ADDRESS)
    why_not = Message("it was not asked for") if resource.answer is None else None
    return SiteResource(
        url=resource.url,
        kind=resource.kind,
        status=answer.status if was_asked else None,
        broken=answer.verdict is Verdict.BROKEN if answer.verdict else None,
        bytes=answer.bytes,
        pages=resource.pages,
        width=answer.width,
        height=answer.height,
        alt=resource.alt,
        first_status=answer.first_status or (0 if was_asked else None),
        final_url=answer.final_url or (resource.url if answer.status else None),
        content_type=answer.content_type or None,
        detail=answer.detail or why_not,
        found_on=resource.found_on,
        checked_at=answer.checked_at if was_asked else None,
    )
