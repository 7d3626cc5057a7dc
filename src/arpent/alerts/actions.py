"""Add, test and remove the channels to which alerts go, and read how their deliveries went."""

from dataclasses import replace

from arpent.alerts import store
from arpent.alerts.mail import is_mail_address, mail_server
from arpent.alerts.models import Alert, AlertKind, Channel, ChannelKind, Delivery, Translate
from arpent.alerts.sending import send_next
from arpent.alerts.webhooks import new_secret
from arpent.core import background
from arpent.core.errors import InputError, NotFoundError
from arpent.core.messages import CommandHint, Message, sentences
from arpent.core.paging import Paged, Window
from arpent.core.urls import normalise, origin_of
from arpent.db.workspace import Workspace
from arpent.http.addresses import refuse_private
from arpent.sites.actions import known_site

MAX_CHANNELS = 200


def add_channel(workspace: Workspace, to: str, site: str | None, lang: str, *, allow_private: bool) -> Channel:
    """Adds an e-mail address or a webhook's URL. Only with `allow_private` may that be a private address."""
    site_id, typed = known_site(workspace, site).id if site else None, to.strip()
    url = normalise(typed) if "://" in typed and "@" not in typed.split("/")[2] else None
    if url:
        if not allow_private:
            background.run(refuse_private(workspace.settings, url))
        kind, address, label, secret = ChannelKind.WEBHOOK, url, f"{origin_of(url)}/…", new_secret()
    elif is_mail_address(address := typed.removeprefix("mailto:")):
        mail_server(workspace.settings)
        kind, label, secret = ChannelKind.EMAIL, address, None
    else:
        raise InputError(
            Message("Give one e-mail address, or a webhook's URL that starts with https:// and has no password.")
        )
    if store.has_channel(workspace.database, workspace.organisation, address, site_id):
        raise InputError(Message("Those alerts already go to {to}.", to=label))
    if len(list_channels(workspace)) >= MAX_CHANNELS:
        raise InputError(Message("An organisation may have {count} channels at most.", count=MAX_CHANNELS))
    values = {"kind": kind, "address": address, "label": label, "secret": secret, "allow_private": allow_private}
    id = store.insert_channel(workspace.database, workspace.organisation, site_id=site_id, lang=lang, **values)
    return replace(_known_channel(workspace, id), secret=secret)


def list_channels(workspace: Workspace) -> list[Channel]:
    return store.read_channels(workspace.database, workspace.organisation)


def remove_channel(workspace: Workspace, id: int) -> Channel:
    channel = _known_channel(workspace, id)
    store.delete_channel(workspace.database, id)
    return channel


def send_test(workspace: Workspace, id: int, translate: Translate) -> Delivery:
    """Sends a test now, with any alert that is waiting for another try, and gives how it went."""
    channel = _known_channel(workspace, id)
    test = Alert(AlertKind.TEST, channel.site or "", Message("This is a test. Alerts will arrive here."))
    store.enqueue_test(workspace.database, id, test)
    while send_next(workspace.database, workspace.settings, translate, id):
        pass
    return next(each for each in list_deliveries(workspace).items if each.channel_id == id and each.kind == test.kind)


def list_deliveries(workspace: Workspace, window: Window | None = None) -> Paged[Delivery]:
    """Lists the alerts, newest first, each with the state of its delivery."""
    return store.read_deliveries(workspace.database, workspace.organisation, window)


def _known_channel(workspace: Workspace, id: int) -> Channel:
    for channel in list_channels(workspace):
        if channel.id == id:
            return channel
    missing = Message("There is no alert channel {id}.", id=str(id))
    raise NotFoundError(sentences(missing, CommandHint("`arpent alerts list` lists them.")))
