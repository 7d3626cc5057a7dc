"""The compression of what is stored for each page."""

import sys

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_COMPRESSOR = zstd.ZstdCompressor(1)  # making one costs more than compressing a small page


def compress(data: bytes) -> bytes:
    return _COMPRESSOR.compress(data, _COMPRESSOR.FLUSH_FRAME)


def decompress(data: bytes) -> bytes:
    return zstd.ZstdDecompressor().decompress(data)
