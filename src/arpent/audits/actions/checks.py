"""Check a list of URLs or a redirect map. No site's pages change."""

from collections.abc import Sequence

from arpent.audits.lists.verdicts import address_in
from arpent.audits.models.checks import MAX_LISTED, MAX_LISTED_ONLINE, CheckedUrl, CheckFilters, ListedUrl
from arpent.audits.options import AuditOptions
from arpent.audits.store.checks import read_check, save_check
from arpent.core import background
from arpent.core.errors import InputError
from arpent.core.messages import Flag, Message, sentences
from arpent.core.paging import Rows
from arpent.core.progress import OnProgress
from arpent.core.sites import TypedSite, read_site
from arpent.core.urls import site_key
from arpent.db.workspace import Workspace
from arpent.sites.actions import known_site
from arpent.sites.store import find_site


def read_urls(data: bytes, name: str) -> tuple[list[ListedUrl], list[str]]:
    """Reads a file's rows, with a sentence for each doubt about it."""
    from arpent.audits.lists.reading import read_list  # a listing needs no reader of tables

    notes: list[str] = []
    return read_list(data, name, notes), notes


def check_urls(
    workspace: Workspace,
    listed: Sequence[ListedUrl],
    site: str | None,
    options: AuditOptions,
    on_progress: OnProgress = lambda progress: None,
    most: int = MAX_LISTED,
) -> list[CheckedUrl]:
    """Asks for each URL. Paths start from `site`, which also keeps the results if it is a stored one."""
    from arpent.audits.lists.run import check_all

    options.check()
    if len(listed) > most:
        raise InputError(
            Message("The list has {count} URLs, and the limit here is {most}. Split it.", count=len(listed), most=most)
        )
    own = read_site(site) if site else _only_site(listed, options)
    stored = find_site(workspace.database, workspace.organisation, own.key) if own and site else None
    base = stored.url if stored else f"{own.origins[0]}/" if own and site else None
    if base is None and (path := next((row.url for row in listed if row.url.startswith("/")), None)):
        fault = Message("The list holds paths, such as {path}, and not whole URLs.", path=path[:80])
        raise InputError(sentences(fault, Message("Name their site with {option}.", option=Flag("site"))))
    results = background.run(check_all(workspace.settings, listed, base, own, options, on_progress))
    if stored:
        save_check(workspace.database, stored.id, results)
    return results


def check_upload(workspace: Workspace, site: str, data: bytes, name: str) -> tuple[list[CheckedUrl], list[str]]:
    """Checks a file for a caller on the network, and gives the results with the doubts about the file."""
    listed, notes = read_urls(data, name)
    options = AuditOptions(allow_private=workspace.settings.allow_private)
    return check_urls(workspace, listed, site, options, most=MAX_LISTED_ONLINE), notes


def list_checked(workspace: Workspace, site: str, filters: CheckFilters) -> Rows[CheckedUrl]:
    """Lists the results of the site's last check."""
    checked_at, results = read_check(workspace.database, known_site(workspace, site).id)
    if not results:
        return Rows(list, why_empty=Message("No list of URLs has been checked for this site."))
    summary = {"checked_at": checked_at, "urls": len(results), "failed": sum(not row.ok for row in results)}
    return Rows(lambda: (row for row in results if not (filters.failed and row.ok)), summary=summary)


def _only_site(listed: Sequence[ListedUrl], options: AuditOptions) -> TypedSite | None:
    """Finds the site that the options are for, when none is named."""
    if not (options.headers or options.user_agent or options.crawl_as or options.ignore_robots):
        return None
    keys = {site_key(url) for row in listed if (url := address_in(row.url, None))}
    if len(keys) > 1:
        fault = Message("Headers, a user agent and ignoring robots.txt are for one site, and the list has several.")
        raise InputError(sentences(fault, Message("Name their site with {option}.", option=Flag("site"))))
    return read_site(keys.pop()) if keys else None
