"""Read-only links to a report. Each shows the report as it was when the link was made."""

import secrets
from collections.abc import Callable
from dataclasses import replace

from arpent.audits.actions.brand import checked_name
from arpent.audits.models.brands import LINKS_OF_A_SITE, MAX_DAYS, SHARED_PATH, SharedReport
from arpent.audits.store.reports import delete_shared, read_shared, save_shared, shared_html
from arpent.core.clock import in_days
from arpent.core.errors import InputError, NotFoundError
from arpent.core.messages import Message
from arpent.core.options import about_option
from arpent.core.text import digest
from arpent.db.workspace import Workspace
from arpent.sites.actions import known_site


def share_report(
    workspace: Workspace, site: str, write: Callable[[], str], *, lang: str, days: int, label: str, server: str
) -> SharedReport:
    """Keeps the HTML that `write` gives. `server` is the app's address, if no public one is set."""
    found = known_site(workspace, site)
    with about_option("days"):
        if not 1 <= days <= MAX_DAYS:
            raise InputError(Message("A link can last from 1 to {count} days.", count=MAX_DAYS))
    with about_option("label"):
        label = checked_name(label)
    if len(read_shared(workspace.database, found)) >= LINKS_OF_A_SITE:
        raise InputError(Message("A site may have {count} links at most. Revoke one first.", count=LINKS_OF_A_SITE))
    secret = secrets.token_urlsafe(32)
    values = {"digest": digest(secret), "label": label, "lang": lang, "expires_at": in_days(days)}
    shared = save_shared(workspace.database, found, write(), values)
    return replace(shared, url=f"{(workspace.settings.public_url or server).rstrip('/')}{SHARED_PATH}{secret}")


def list_shared(workspace: Workspace, site: str) -> list[SharedReport]:
    return read_shared(workspace.database, known_site(workspace, site))


def revoke_shared(workspace: Workspace, site: str, id: int) -> SharedReport:
    """Deletes the link and its copy of the report."""
    for shared in list_shared(workspace, site):
        if shared.id == id:
            delete_shared(workspace.database, id)
            return shared
    raise NotFoundError(Message("{site} has no link {id}.", site=known_site(workspace, site).key, id=str(id)))


def open_shared(workspace: Workspace, secret: str) -> str | None:
    """Gives the report to whoever has the secret, whatever its organisation."""
    return shared_html(workspace.database, digest(secret))
