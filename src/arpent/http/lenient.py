"""A connection for answers that browsers put up with and aiohttp's parser refuses."""

import asyncio
import re
from functools import partial

import aiohttp
from aiohttp.client_proto import ResponseHandler

from arpent.core import limits

_END_OF_HEAD = re.compile(rb"\n\r?\n")
_FIELD = re.compile(rb"([!#$%&'*+.^_`|~0-9A-Za-z-]+)[ \t]*:(.*)")
_INTERIM = re.compile(rb"HTTP/\S+ 1")
_CODINGS = re.compile(rb"gzip|deflate|br|zstd")


def make_lenient(connector: aiohttp.TCPConnector) -> None:
    """Repairs the heads that a connector reads. It must use each connection once."""
    # aiohttp has no public hook between a socket and its parser.
    handler: type[ResponseHandler] = _LenientHandler
    connector._factory = partial(handler, loop=asyncio.get_running_loop())


class _LenientHandler(ResponseHandler):
    _head: bytes | None = b""
    _body_left: int | None = None

    def data_received(self, data: bytes) -> None:
        while data and self._head is not None:
            start = self._head + data
            if end := _END_OF_HEAD.search(start):
                head, self._body_left = _repaired(start[: end.start()].lstrip())
                self._head, data = b"" if _INTERIM.match(head) else None, start[end.end() :]
                super().data_received(head)
            elif len(start) > limits.HEADER_BYTES:
                self._head, data = None, start
            else:
                self._head = start
                return
        if self._body_left is not None:
            data = data[: self._body_left]
            self._body_left -= len(data)
        super().data_received(data)


def _repaired(head: bytes) -> tuple[bytes, int | None]:
    """The head without the lines that are no header, and its body's length. Lengths that differ stay a fault."""
    status, *lines = re.sub(rb"\r?\n[ \t]", b" ", head).splitlines() or [b""]
    fields: dict[bytes, list[bytes]] = {}
    for field in filter(None, map(_FIELD.fullmatch, lines)):
        fields.setdefault(field[1].lower(), []).append(field[2].strip())
    stated = b",".join(fields.pop(b"content-length", [])).replace(b",", b" ").split()
    lengths = [] if b"transfer-encoding" in fields else [length for length in set(stated) if length.isdigit()]
    fields[b"content-length"] = lengths
    if codings := _CODINGS.findall(b" ".join(dict.fromkeys(fields.pop(b"content-encoding", []))).lower()):
        fields[b"content-encoding"] = [b", ".join(codings)]
    lines = [name + b": " + value for name, values in fields.items() for value in values]
    return b"\r\n".join([status, *lines, b"", b""]), int(lengths[0][:20]) if lengths else None
