"""Where alerts go, and how their deliveries went."""

from fastapi import APIRouter

from arpent.alerts import actions
from arpent.alerts.models import Channel, Delivery
from arpent.core.paging import Paged
from arpent.ui.advice import translate
from arpent.ui.api.parameters import Body, Stretch, paged
from arpent.ui.i18n import translator
from arpent.ui.json_options import Text
from arpent.ui.server.caller import CurrentWorkspace

router = APIRouter(prefix="/alerts", tags=["Alerts"])


class NewChannel(Body):
    to: Text
    """An e-mail address, or a webhook's URL."""
    site: Text | None = None
    """Only this site's alerts."""
    lang: Text = "en"


@router.get("")
def list_alerts(workspace: CurrentWorkspace, window: Stretch) -> Paged[Delivery]:
    """Newest first."""
    return actions.list_deliveries(workspace, window)


@router.get("/channels")
def list_channels(workspace: CurrentWorkspace, window: Stretch) -> Paged[Channel]:
    return paged(actions.list_channels(workspace), window)


@router.post("/channels", status_code=201)
def add_channel(workspace: CurrentWorkspace, body: NewChannel) -> Channel:
    """A webhook's `secret` is given only here."""
    lang, allow_private = translator(body.lang).lang, workspace.settings.allow_private
    return actions.add_channel(workspace, body.to, body.site, lang, allow_private=allow_private)


@router.post("/channels/{channel_id}/test")
def send_test(workspace: CurrentWorkspace, channel_id: int) -> Delivery:
    """Sends a test now, with any alert that is waiting for another try."""
    return actions.send_test(workspace, channel_id, translate)


@router.delete("/channels/{channel_id}", status_code=204)
def remove_channel(workspace: CurrentWorkspace, channel_id: int) -> None:
    actions.remove_channel(workspace, channel_id)
