"""Sync a site from Search Console, for someone at this machine's command line."""

import os
from pathlib import Path

from arpent.core import background
from arpent.core.errors import InputError
from arpent.core.files import read_given
from arpent.core.messages import CommandHint, Message, sentences
from arpent.core.progress import OnProgress
from arpent.core.sites import read_site
from arpent.db.workspace import Workspace
from arpent.keywords.actions.imports import then_by_meaning
from arpent.keywords.models.results import ImportReport
from arpent.search_console.credentials import Credentials, read_credentials
from arpent.search_console.models import SyncOptions
from arpent.search_console.store.sign_ins import read_account
from arpent.search_console.sync import sync_site


def sync_keywords(
    workspace: Workspace, site: str, path: Path | None, options: SyncOptions, on_progress: OnProgress
) -> ImportReport:
    """Uses the file at `path`, or else the organisation's sign-in, or else the file that the environment names."""
    options.check()
    report = background.run(sync_site(workspace, read_site(site), _credentials(workspace, path), options, on_progress))
    return then_by_meaning(workspace, report, on_progress)


def _credentials(workspace: Workspace, path: Path | None) -> Credentials:
    if path is None and (signed_in := read_account(workspace)):
        return signed_in[0]
    named = path or os.environ.get("GOOGLE_APPLICATION_CREDENTIALS")
    if not named:
        way_out = CommandHint(
            "Run `arpent google login client_secret.json`, or name a service account's key with --credentials FILE."
        )
        raise InputError(sentences(Message("Nobody is signed in to Google."), way_out))
    credentials = read_credentials(read_given(Path(named)), str(named))
    if credentials.is_client:
        hint = CommandHint(
            "{file} is an OAuth client. Sign in with it first: arpent google login {file}", file=str(named)
        )
        raise InputError(hint)
    return credentials
