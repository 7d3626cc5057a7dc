"""Compare two audited sites."""

from collections.abc import Iterator
from dataclasses import fields

from arpent.audits.actions.browse import bring_up_to_date
from arpent.audits.caveats import count_pages
from arpent.audits.changes.hosts import Hosts, compare_hosts
from arpent.audits.extent import extent_caveats
from arpent.audits.models.changes import Comparison
from arpent.audits.models.crawls import Crawl
from arpent.audits.models.hosts import CompareFilters, PathChange
from arpent.audits.store.crawls import shown_crawl
from arpent.core.errors import InputError, NotFoundError
from arpent.core.messages import CommandHint, Message, sentences
from arpent.core.paging import Paged, Rows
from arpent.core.sites import Site
from arpent.core.urls import origin_of
from arpent.db.workspace import Workspace
from arpent.sites.actions import known_site


def compare_sites(workspace: Workspace, site: str, filters: CompareFilters) -> Rows[PathChange]:
    """Lists what differs on the other site, the most harmful difference first."""
    first = known_site(workspace, site)
    if not filters.other.strip():
        return Rows(
            list,
            why_empty=Message("Name another audited site, such as this one's staging copy."),
            summary={"other": ""},
        )
    second = known_site(workspace, filters.other)
    if first.id == second.id:
        hint = CommandHint("`arpent changes {site}` compares its crawls.", site=first.key)
        raise InputError(sentences(Message("Both addresses are those of the same site, {site}.", site=first.key), hint))
    before, after = _crawl_of(workspace, first), _crawl_of(workspace, second)
    hosts = Hosts(before.home or first.url, after.home or second.url)
    found = compare_hosts(workspace.database, first, before, after, hosts)

    def read(start: int = 0, stop: int | None = None) -> Iterator[PathChange]:
        for change in found.read(start, stop):
            values = {each.name: getattr(change, each.name) for each in fields(change)}
            yield PathChange(**values, path=change.url.removeprefix(origin_of(change.url)))

    total = sum(found.counts.values())
    return Rows(
        read,
        list(_caveats(found, first, second)),
        stretch=lambda window: Paged(list(read(window.offset, window.end)), total),
        summary={"other": second.key, "changes": found.counts},
    )


def _crawl_of(workspace: Workspace, site: Site) -> Crawl:
    bring_up_to_date(workspace, site)
    if crawl := shown_crawl(workspace.database, site.id):
        return crawl
    fault = Message("No page of {site} is stored, so there is nothing to compare.", site=site.key)
    raise NotFoundError(sentences(fault, CommandHint("Run `arpent audit` on it.")))


def _caveats(found: Comparison, first: Site, second: Site) -> Iterator[str]:
    for site, crawl, missed in ((first, found.before, found.missed_before), (second, found.after, found.missed_after)):
        if missed:
            yield Message(
                "The crawl of {site} could not have reached {pages} of the other site, so none counts as missing.",
                site=site.key,
                pages=count_pages(missed.pages),
            )
        for caveat in extent_caveats(crawl):
            yield Message("{site}: {caveat}", site=site.key, caveat=caveat)
        if crawl.carried:
            yield Message(
                "Compared as they were last known on {site}: {pages}.", site=site.key, pages=count_pages(crawl.carried)
            )
    if found.before.render != found.after.render:
        yield Message("Only one of the two crawls ran scripts, so some differences may come from that alone.")
    if found.before.options.get("crawl_as") != found.after.options.get("crawl_as"):
        yield Message("The two crawls posed as different visitors, so some differences may come from that alone.")
