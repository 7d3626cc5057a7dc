"""The images of harvested pages, and the limits on fetching them."""

from dataclasses import dataclass

IMAGE_BYTES = 10_000_000
OFFLINE_IMAGES, OFFLINE_BYTES, OFFLINE_SECONDS = 20_000, 2_000_000_000, 3600.0  # for one product's offline copy
DOWNLOAD_IMAGE_SECONDS = 45.0  # a download must start before a proxy gives up on it


@dataclass(frozen=True, slots=True)
class Image:
    content: bytes
    extension: str
    media_type: str


@dataclass(frozen=True, slots=True)
class ImageCounts:
    saved: int
    failed: int  # these keep their address
