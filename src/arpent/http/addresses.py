"""Tells at once that the guard would refuse a site, rather than in a job that fails later."""

import asyncio
from contextlib import suppress

from arpent.core.errors import InputError
from arpent.core.messages import Message, joined
from arpent.core.settings import Settings
from arpent.http.config import fetch_config
from arpent.http.guard import RefusedAddress
from arpent.http.transport import Transport

_LOOKUP_SECONDS = 5


async def refuse_private(settings: Settings, url: str) -> None:
    """Raises for a private address. A name that cannot be looked up passes: the guard checks each request again."""
    config = fetch_config(settings, (), 1)
    with suppress(OSError, UnicodeError):
        try:
            async with asyncio.timeout(_LOOKUP_SECONDS):
                await Transport(config.allowed_hosts, config.proxy_for).destination(url)
        except RefusedAddress as refusal:
            way_out = Message("or set ARPENT_ALLOW_PRIVATE=1. Then start the server again.")
            raise InputError(joined([refusal.message, way_out])) from None
