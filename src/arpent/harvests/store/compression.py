"""Compresses what a run keeps of every page, so the quickest level serves."""

import sys

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


def compress(data: bytes) -> bytes:
    return zstd.compress(data, 1)


def decompress(packed: bytes) -> bytes | None:
    """Gives None for what it cannot read, which is then fetched again."""
    try:
        return zstd.decompress(packed)
    except zstd.ZstdError:
        return None
