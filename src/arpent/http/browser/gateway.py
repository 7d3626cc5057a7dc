"""A proxy on loopback, through which a browser that is being timed reaches the web with the fetcher's own safeguards.

The relay would hide requests from Chromium's throttling, and deliver each answer whole. Here bytes flow freely.
The gateway ends the browser's TLS and opens its own, with the same protocol on both sides. So HTTP/2 is kept, and the
authorities that are trusted are arpent's and not Chromium's.
"""

import asyncio
import ssl
import tempfile
from base64 import b64encode
from contextlib import ExitStack, closing, suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Self

from yarl import URL

from arpent.core import limits
from arpent.core.urls import normalise, origin_of
from arpent.http.fetcher import FetchConfig
from arpent.http.transport import Transport, tls_context

Stream = tuple[asyncio.StreamReader, asyncio.StreamWriter]

_PART_BYTES = 64 * 1024
_CONNECT_SECONDS = 15.0
_OF_THE_HOP = (b"connection:", b"proxy-")
_BROKEN = (OSError, EOFError, ValueError, asyncio.LimitOverrunError)


class Gateway:
    def __init__(self, config: FetchConfig) -> None:
        self.port = 0
        self.origins: set[str] = set()  # the only ones that it connects to, so that it is of no use to anything else
        self._transport = Transport(config.allowed_hosts, config.proxy_for)
        self._to_sites, self._to_proxy = tls_context(), tls_context()
        self._to_sites.set_alpn_protocols(["h2", "http/1.1"])
        self._serving: set[asyncio.Task[object] | None] = set()

    async def __aenter__(self) -> Self:
        _to_browser("h2"), _to_browser("http/1.1")  # made now, and not while a page is timed
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0, limit=limits.HEADER_BYTES)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_: object) -> None:
        self._server.close()
        tasks = list(filter(None, self._serving))
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Serves one connection. On any fault it hangs up, which the browser takes for a request that failed."""
        self._serving.add(asyncio.current_task())
        try:
            with suppress(*_BROKEN, asyncio.CancelledError), closing(writer), ExitStack() as opened:
                first, *headers = (await reader.readuntil(b"\r\n\r\n")).split(b"\r\n")[:-2]
                method, target, _ = first.decode("ascii").split(" ")
                url = normalise(f"https://{target}/" if method == "CONNECT" else target)
                if url is None or origin_of(url) not in self.origins:
                    return
                if method == "CONNECT":
                    await self._tunnel((reader, writer), origin_of(url), opened)
                elif url.startswith("http:"):
                    await self._forward((reader, writer), method, target, headers, opened)
        finally:
            self._serving.discard(asyncio.current_task())

    async def _tunnel(self, browser: Stream, origin: str, opened: ExitStack) -> None:
        address = URL(origin)
        async with asyncio.timeout(_CONNECT_SECONDS):
            site, proxy = await self._connect(origin, opened)
            if proxy:
                authority = f"{address.host_subcomponent}:{address.port}"
                site[1].write(_head(f"CONNECT {authority} HTTP/1.1", f"Host: {authority}".encode(), *_login(proxy)))
                if not (await site[0].readuntil(b"\r\n\r\n")).partition(b" ")[2].startswith(b"2"):
                    return
            await site[1].start_tls(self._to_sites, server_hostname=address.raw_host)
            protocol = site[1].get_extra_info("ssl_object").selected_alpn_protocol() or "http/1.1"
            browser[1].write(_head("HTTP/1.1 200 Connected"))
            await browser[1].start_tls(_to_browser(protocol))
        await _until_either(
            asyncio.create_task(_copy(browser[0], site[1])), asyncio.create_task(_answer(site, browser))
        )

    async def _forward(self, browser: Stream, method: str, url: str, headers: list[bytes], opened: ExitStack) -> None:
        """Passes on one plain request. The connection then ends, since the next on it might be for another host."""
        async with asyncio.timeout(_CONNECT_SECONDS):
            site, proxy = await self._connect(origin_of(url), opened)
        kept = [line for line in headers if not line.lower().startswith(_OF_THE_HOP)]
        target = url if proxy else url.removeprefix(origin_of(url))
        site[1].write(_head(f"{method} {target} HTTP/1.1", *kept, b"Connection: close", *_login(proxy)))
        length = next((int(line[15:]) for line in kept if line.lower().startswith(b"content-length:")), 0)
        site[1].write(await browser[0].readexactly(length))
        answering = asyncio.create_task(_answer(site, browser, b"Connection: close\r\n"))
        await _until_either(asyncio.create_task(browser[0].read(1)), answering)

    async def _connect(self, origin: str, opened: ExitStack) -> tuple[Stream, URL | None]:
        """Connects to the origin's proxy, which it also gives, or else to an address that the guard has passed."""
        proxy, addresses = await self._transport.destination(f"{origin}/")
        secure = self._to_proxy if proxy and proxy.scheme == "https" else None
        for host, port in addresses:
            with suppress(OSError):
                stream = await asyncio.open_connection(host, port, ssl=secure)
                opened.callback(stream[1].close)
                return stream, proxy
        raise ConnectionError


def _head(first: str, *headers: bytes) -> bytes:
    return b"\r\n".join([first.encode(), *headers, b"", b""])


def _login(proxy: URL | None) -> list[bytes]:
    if not (proxy and proxy.user):
        return []
    return [b"Proxy-Authorization: Basic " + b64encode(f"{proxy.user}:{proxy.password or ''}".encode("latin-1"))]


async def _answer(site: Stream, browser: Stream, header: bytes = b"") -> None:
    if header and (status := await site[0].readline()):
        browser[1].write(status + header)
    await _copy(site[0], browser[1])


async def _copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    while part := await reader.read(_PART_BYTES):
        writer.write(part)
        await writer.drain()


async def _until_either(*tasks: asyncio.Task[object]) -> None:
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


@cache
def _to_browser(protocol: str) -> ssl.SSLContext:
    """Makes a context with a throwaway certificate, which the browser is told not to check."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key, name, now = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name.from_rfc4514_string("CN=arpent"),
        datetime.now(UTC),
    )
    unsigned = x509.CertificateBuilder().issuer_name(name).subject_name(name).public_key(key.public_key())
    unsigned = unsigned.serial_number(x509.random_serial_number())
    unsigned = unsigned.not_valid_before(now).not_valid_after(now + timedelta(days=365))
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.set_alpn_protocols([protocol])
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "own.pem").write_bytes(private + unsigned.sign(key, hashes.SHA256()).public_bytes(pem))
        context.load_cert_chain(Path(folder, "own.pem"))
    return context
