"""Sends what is due in the outbox, as one message for each channel."""

from collections.abc import Sequence
from typing import Any

from arpent.alerts import webhooks
from arpent.alerts.mail import mail_server, send_mail
from arpent.alerts.models import Alert, ChannelKind, Translate, Undelivered
from arpent.alerts.store import claim_due, settle
from arpent.core.errors import InputError
from arpent.core.messages import Message
from arpent.core.redaction import redact
from arpent.core.settings import Settings
from arpent.core.text import one_line
from arpent.db.database import Database


def send_next(database: Database, settings: Settings, translate: Translate, channel_id: int | None = None) -> bool:
    """Makes one attempt for one channel, and says whether anything was due."""
    channel, alerts = claim_due(database, channel_id) or (None, [])
    if not alerts:
        return False
    error = None
    try:
        _send(settings, channel, alerts, translate)
    except (Undelivered, InputError) as fault:
        error = fault.args[0]
    settle(database, [id for id, _ in alerts], error)
    return True


def _send(settings: Settings, channel: Any, alerts: Sequence[tuple[int, Alert]], translate: Translate) -> None:
    def said(text: str) -> str:
        return one_line(translate(redact(text), channel.lang))

    app = (settings.public_url or "").rstrip("/")
    worded: list[dict[str, Any]] = [
        {
            "id": id,
            "kind": alert.kind,
            "subject": alert.subject,
            "title": said(alert.title),
            "lines": list(map(said, alert.lines)),
            "url": app + alert.path if app and alert.path else None,
        }
        for id, alert in alerts
    ]
    text = "\n\n".join("\n".join(filter(None, (each["title"], *each["lines"], each["url"]))) for each in worded)
    if channel.kind == ChannelKind.EMAIL:
        subject = worded[0]["title"] if len(worded) == 1 else said(Message("{count} alerts", count=len(worded)))
        send_mail(mail_server(settings), channel.address, f"[arpent] {subject}", text + "\n")
    else:
        body, id = webhooks.payload(text, worded), f"alert_{alerts[0][0]}_{alerts[-1][0]}"
        allow_private = channel.allow_private or settings.allow_private
        webhooks.post(settings, channel.address, channel.secret, id, body, allow_private=allow_private)
