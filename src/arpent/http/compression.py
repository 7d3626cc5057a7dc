"""Decompresses a body piece by piece, and notices when its stream stops early, which aiohttp does not."""

import sys
import zlib
from collections.abc import AsyncGenerator, Callable, Iterator
from typing import Protocol

import aiohttp
import brotli  # type: ignore[import-untyped]

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_OUTPUT_BYTES = 256 * 1024  # at a time, so that a bomb is never unpacked whole
_INPUT_BYTES = 16 * 1024  # at a time, since the input that follows each member of a stream is copied


class DamagedBody(aiohttp.ClientPayloadError):
    """The compressed stream is cut short, or is not what its header says."""


class _Member(Protocol):
    """One compressed unit. A gzip or zstd stream may hold several, end to end."""

    @property
    def eof(self) -> bool: ...

    @property
    def unused_data(self) -> bytes: ...

    def decompress(self, data: bytes, max_length: int) -> bytes: ...


class _Zlib:
    def __init__(self, window_bits: int) -> None:
        self._stream = zlib.decompressobj(window_bits)
        self.eof, self.unused_data = False, b""

    def decompress(self, data: bytes, max_length: int) -> bytes:
        output = self._stream.decompress(self._stream.unconsumed_tail + data, max_length)
        self.eof, self.unused_data = self._stream.eof, self._stream.unused_data
        return output


class _Brotli:
    def __init__(self) -> None:
        self._stream = brotli.Decompressor()
        self.eof, self.unused_data = False, b""

    def decompress(self, data: bytes, max_length: int) -> bytes:
        output: bytes = self._stream.process(data, max_length)
        self.eof = self._stream.is_finished()
        return output


# Each is given the member's first byte, since some servers send `deflate` with no zlib header.
_CODINGS: dict[str, Callable[[int], _Member]] = {
    "gzip": lambda first: _Zlib(16 + zlib.MAX_WBITS),
    "deflate": lambda first: _Zlib(zlib.MAX_WBITS if first & 0xF == zlib.DEFLATED else -zlib.MAX_WBITS),
    "br": lambda first: _Brotli(),
    "zstd": lambda first: zstd.ZstdDecompressor(),
}


class _Decompressor:
    def __init__(self, open_member: Callable[[int], _Member]) -> None:
        self._open_member = open_member
        self.unfinished: _Member | None = None

    def feed(self, data: bytes) -> Iterator[bytes]:
        while data:
            member = self.unfinished = self.unfinished or self._open_member(data[0])
            while not member.eof and (output := member.decompress(data, _OUTPUT_BYTES)):
                yield output
                data = b""
            if not member.eof:
                return
            data, self.unfinished = member.unused_data, None


async def decompressed(content: aiohttp.StreamReader, coding: str) -> AsyncGenerator[bytes, None]:
    """Yields the body's plain bytes, and raises `DamagedBody` unless its stream is whole."""
    open_member = _CODINGS.get(coding.lower())
    if open_member is None:
        while part := await content.readany():
            yield part
        return
    decoder = _Decompressor(open_member)
    while part := await content.read(_INPUT_BYTES):
        try:
            for output in decoder.feed(part):
                yield output
        except (zlib.error, brotli.error, zstd.ZstdError) as error:
            raise DamagedBody(coding) from error
    if decoder.unfinished:
        raise DamagedBody(coding)
