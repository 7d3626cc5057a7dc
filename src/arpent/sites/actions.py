"""Add, list, find and remove an organisation's sites."""

from difflib import get_close_matches

from arpent.core import limits
from arpent.core.errors import InputError, NotFoundError
from arpent.core.messages import CommandHint, Message, sentences
from arpent.core.sites import Site, read_site
from arpent.db.leases import take_lease
from arpent.db.workspace import Workspace
from arpent.sites import store as stored
from arpent.sites.store import site_names


def add_site(workspace: Workspace, typed_url: str) -> Site:
    """Adds a site, or gives the known one. The caller is on the network, so a private address needs a setting."""
    if not typed_url.strip():
        raise InputError(Message("A site needs a URL, such as https://example.com."))
    typed = read_site(typed_url)
    if typed.login:
        raise InputError(Message("A site's URL cannot hold a password, since it would stay in the database."))
    if not workspace.settings.allow_private:
        refuse_private(workspace, typed_url)
    site = stored.ensure_site(workspace.database, workspace.organisation, typed.key, f"{typed.origins[0]}/")
    if typed.typed_http:
        stored.note_typed_http(workspace.database, site)
    return site


def refuse_private(workspace: Workspace, site: str) -> None:
    """Refuses a site at a private address, unless `allowed_hosts` has it."""
    from arpent.core import background
    from arpent.http import addresses

    background.run(addresses.refuse_private(workspace.settings, read_site(site).url))


def list_sites(workspace: Workspace, *, silent_too: bool = False) -> list[Site]:
    """Lists the sites. `silent_too` adds those that were asked and never answered."""
    with_demo = workspace.settings.example_proxy is not None
    return stored.list_sites(workspace.database, workspace.organisation, silent_too=silent_too, with_demo=with_demo)


def site_by_id(workspace: Workspace, id: int) -> Site:
    if 0 < id <= limits.MAX_ID and (found := stored.find_site_by_id(workspace.database, workspace.organisation, id)):
        return found
    raise NotFoundError(Message("There is no site {id}.", id=str(id)))


def known_site(workspace: Workspace, site: str) -> Site:
    key = read_site(site).key
    found = stored.find_site(workspace.database, workspace.organisation, key)
    if found is None:
        near = get_close_matches(key, [each.key for each in list_sites(workspace)], n=1, cutoff=0.75)
        start = CommandHint("Start with: arpent audit {site}", site=key)
        way_out = Message("Did you mean {name}?", name=near[0]) if near else start
        raise NotFoundError(sentences(Message("{site} has not been audited.", site=key), way_out))
    return found


def remove_site(workspace: Workspace, site: str) -> Site:
    """Delete all that is stored of it. It is refused while the site is being crawled."""
    found = known_site(workspace, site)
    lease = take_lease(workspace.database, found.claim, found.key)
    try:
        stored.delete_site(lease, found)
    finally:
        lease.release()
    return found


def site_choices(workspace: Workspace) -> list[Site]:
    """Lists every site by name, without the counts that `list_sites` works out."""
    with_demo = workspace.settings.example_proxy is not None
    return site_names(workspace.database, workspace.organisation, with_demo=with_demo)
