"""Posts alerts as JSON that Slack can read, signed as the Standard Webhooks specification says."""

import base64
import hmac
import html
import json
import secrets
import time
from collections.abc import Mapping, Sequence

from arpent.alerts.models import Undelivered
from arpent.core import background
from arpent.core.messages import Message
from arpent.core.responses import Response
from arpent.core.settings import Settings
from arpent.core.urls import site_key
from arpent.http.config import fetch_config
from arpent.http.headers import API
from arpent.http.transport import Request, Transport

_SECRET_PREFIX = "whsec_"
_SECONDS = 20
_ANSWER_BYTES = 4096


def new_secret() -> str:
    return _SECRET_PREFIX + base64.b64encode(secrets.token_bytes(24)).decode()


def payload(text: str, alerts: Sequence[Mapping[str, object]]) -> bytes:
    """Writes the body. In `text`, Slack would take `<!channel>` from a site for a mention, so that is escaped."""
    body = {"text": html.escape(text, quote=False), "mrkdwn": False, "unfurl_links": False, "alerts": alerts}
    return json.dumps(body).encode()


def post(settings: Settings, url: str, secret: str, id: str, body: bytes, *, allow_private: bool) -> None:
    """Sends one request, through the address guard. A redirect is a failure, since it would lose the body."""
    moment, key = str(int(time.time())), base64.b64decode(secret.removeprefix(_SECRET_PREFIX))
    signature = base64.b64encode(hmac.digest(key, f"{id}.{moment}.".encode() + body, "sha256")).decode()
    headers = {"Content-Type": "application/json", "webhook-id": id, "webhook-timestamp": moment}
    headers = {**API, **headers, "webhook-signature": f"v1,{signature}"}
    config = fetch_config(settings, [site_key(url)] if allow_private else [], 1)

    async def send() -> Response:
        transport = Transport(config.allowed_hosts, config.proxy_for)
        try:
            return await transport.send(url, url, Request(_ANSWER_BYTES, body=body), headers, _SECONDS, _SECONDS)
        finally:
            await transport.close()

    if not 200 <= (response := background.run(send())).status < 300:
        raise Undelivered(Message("The webhook did not take it: {cause}", cause=response.outcome))
