"""Fetches the images of harvested pages, through the address guard and robots.txt like any other request."""

import asyncio
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from arpent.core import limits
from arpent.core.responses import Response
from arpent.core.settings import Settings
from arpent.core.tasks import together
from arpent.harvests.models.images import IMAGE_BYTES, Image
from arpent.harvests.sources.targets import Folder, read_source
from arpent.http.config import fetch_config
from arpent.http.fetcher import Fetcher
from arpent.http.transport import Request

_REQUEST = Request(max_bytes=IMAGE_BYTES, headers={"Accept": "image/*"})
# By its first bytes, since servers mislabel images, and answer for a missing one with a page.
_KINDS = {
    ("png", "image/png"): rb"\x89PNG",
    ("jpg", "image/jpeg"): rb"\xff\xd8\xff",
    ("gif", "image/gif"): rb"GIF8",
    ("webp", "image/webp"): rb"RIFF....WEBP",
    ("avif", "image/avif"): rb"....ftypavi[fs]",
    ("bmp", "image/bmp"): rb"BM....\0\0",
    ("ico", "image/x-icon"): rb"\0\0\x01\0",
    (
        "svg",
        "image/svg+xml",
    ): rb"(?:\xef\xbb\xbf)?(?>\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE svg[^>\[]*+(?:\[.*?\])?\s*>)*+<svg",
}
_OPENING = 8192  # bytes


async def fetch_images(
    settings: Settings,
    own_hosts: Iterable[str],
    urls: Iterable[str],
    seconds: float,
    keep: Callable[[str, Image], bool],
    folder: Path | None = None,
) -> None:
    """Hands each image that answers to `keep`, until that says no or the time is spent. Files are read in `folder`."""
    config = fetch_config(settings, own_hosts, limits.DEFAULT_CONCURRENCY)
    waiting = iter(urls)

    async def work(fetcher: Fetcher) -> None:
        for url in waiting:
            image = _image_in(await fetcher.get(url, _REQUEST)) if url.startswith("http") else _read(url, folder)
            if image and not await asyncio.to_thread(keep, url, image):
                return

    with suppress(TimeoutError):
        async with (
            asyncio.timeout(seconds),
            Fetcher(replace(config, max_wait=min(config.max_wait, seconds))) as fetcher,
        ):
            await together(work(fetcher) for _ in range(config.concurrency))


def _read(url: str, folder: Path | None) -> Image | None:
    if folder and isinstance(file := read_source(url), Folder):
        with suppress(OSError, ValueError, RuntimeError):  # a name with a NUL, or links in a loop
            path = file.path.resolve()
            if path.is_relative_to(folder.resolve()) and path.is_file() and path.stat().st_size <= IMAGE_BYTES:
                return _as_image(path.read_bytes())
    return None


def _image_in(response: Response) -> Image | None:
    return _as_image(response.body) if response.ok and not response.cut else None


def _as_image(content: bytes) -> Image | None:
    kinds = (kind for kind, opening in _KINDS.items() if re.match(opening, content[:_OPENING], re.S))
    return next((Image(content, *kind) for kind in kinds), None)
