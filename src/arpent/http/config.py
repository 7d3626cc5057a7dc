"""From the settings to the way in which a run asks."""

from collections.abc import Iterable

from arpent.core.settings import Settings
from arpent.http.fetcher import FetchConfig


def fetch_config(settings: Settings, typed_hosts: Iterable[str], concurrency: int) -> FetchConfig:
    return FetchConfig(
        allowed_hosts=(*settings.allowed_hosts.replace(",", " ").split(), *typed_hosts),
        proxy=settings.proxy,
        proxy_routes=settings.proxy_routes,
        concurrency=concurrency,
        page_seconds=settings.page_seconds,
        max_wait=settings.max_wait_seconds,
    )
