"""Where alerts go, and how their deliveries went."""

from functools import partial

from fastapi import APIRouter, Response

from arpent.alerts.actions import add_channel, list_channels, list_deliveries, remove_channel, send_test
from arpent.core.messages import Message
from arpent.ui.advice import translate
from arpent.ui.i18n import LANGUAGES, translator
from arpent.ui.server.caller import CurrentWorkspace
from arpent.ui.web.forms import FormError, FormValues, form_errors
from arpent.ui.web.toasts import Toast
from arpent.ui.web.view import CurrentView

router = APIRouter(prefix="/alerts")


@router.get("")
def alerts(view: CurrentView, workspace: CurrentWorkspace) -> Response:
    window, found = view.paged(partial(list_deliveries, workspace))
    return view.page("jobs/alerts.html", "jobs", channels=list_channels(workspace), window=window, found=found)


@router.get("/new")
def channel_form(view: CurrentView) -> Response:
    return view.page("jobs/channel.html", "jobs", choices=LANGUAGES)


@router.post("/new")
def new_channel(view: CurrentView, workspace: CurrentWorkspace, typed: FormValues) -> Response:
    try:
        with form_errors("to"):
            wanted = typed.get("to", ""), typed.get("site"), translator(typed.get("lang", "en")).lang
            channel = add_channel(workspace, *wanted, allow_private=workspace.settings.allow_private)
    except FormError as fault:
        return view.page("jobs/channel.html", "jobs", fault.status, typed=typed, fault=fault, choices=LANGUAGES)
    lines: list[str] = [Message("Alerts now go to {to}.", to=channel.to)]
    if channel.secret:
        lines += [Message("They are signed with this secret, which is shown only now:"), channel.secret]
    return view.redirect("/alerts", Toast(lines, stays=bool(channel.secret)))


@router.post("/{channel_id}/test")
def try_channel(view: CurrentView, workspace: CurrentWorkspace, channel_id: int) -> Response:
    sent = send_test(workspace, channel_id, translate)
    said = Toast([sent.error], "error", stays=True) if sent.error else Message("Sent to {to}.", to=sent.to)
    return view.redirect("/alerts", said)


@router.post("/{channel_id}/remove")
def delete_channel(view: CurrentView, workspace: CurrentWorkspace, channel_id: int) -> Response:
    channel = remove_channel(workspace, channel_id)
    return view.redirect("/alerts", Message("Alerts no longer go to {to}.", to=channel.to))
