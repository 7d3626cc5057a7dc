"""One request on the wire, directly or through a proxy, with no redirect followed."""

import asyncio
import os
import re
import socket
import ssl
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from contextlib import aclosing
from dataclasses import dataclass, field
from functools import cache, lru_cache
from urllib.parse import unquote
from urllib.request import getproxies, proxy_bypass

import aiohttp
from yarl import URL

from arpent.core import limits
from arpent.core.errors import InputError
from arpent.core.messages import Message
from arpent.core.responses import HTML_TYPES, Failure, Response
from arpent.core.text import one_line
from arpent.core.urls import authority_of, host_of, origin_of
from arpent.http.compression import DamagedBody, decompressed
from arpent.http.credentials import SecureCookieJar
from arpent.http.guard import Guard, GuardedResolver, RefusedAddress
from arpent.http.lenient import make_lenient

Sink = Callable[[bytes], bool]  # takes the next part of a body, and says whether it wants more

_DRAINED_BYTES = 64 * 1024  # reading this much of an unwanted body is cheaper than a new connection
_MALFORMED_ANSWERS = 3  # after which all of an origin's are repaired, at the cost of a connection each
_UNDECODED = re.compile(r"x-gzip|[,\n]", re.IGNORECASE)  # such a header is read once it is repaired
_RAW_BYTE = re.compile("[\udc80-\udcff]")
# A name that the resolver cannot encode, such as one with an empty label, raises UnicodeError, a ValueError.
_REQUEST_ERRORS = (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError, TimeoutError, ValueError)
_OVERSIZED = ("Got more than", "Too many headers")  # aiohttp keeps its parser's message, and drops its class


@dataclass(frozen=True, slots=True)
class Request:
    max_bytes: int = limits.PAGE_BYTES
    seconds: float | None = None  # on the wire, over all hops; None for the fetcher's own
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes | None = None  # makes it a POST
    method: str | None = None  # when it is not what `body` implies
    uses_jar: bool = True  # the browser keeps its own cookies, and puts them in `headers`
    is_api: bool = False  # a call that a service publishes for programs, which its robots.txt is not about
    html_only: bool = False  # the body of a PDF or a video is not wanted
    longest_refresh: int = 0  # seconds; a refresh that waits no longer is followed as a redirect
    open_sink: Callable[[str], Sink] | None = None  # given the URL of a 2xx response, takes its body in its place
    # Given the start of a body, says whether that is all to keep. With `html_only`, it is asked only of an image.
    is_enough: Callable[[bytes], bool] | None = None


class Transport:
    def __init__(self, allowed_hosts: Iterable[str], proxy_for: Callable[[str], str | None]) -> None:
        """`proxy_for` gives a host's proxy, or None to leave the choice to the environment."""
        self._guard, self._proxy_for = Guard(allowed_hosts), proxy_for
        self._proxies = getproxies()
        self._route = lru_cache(maxsize=4096)(self._find_route)
        self.cookies = SecureCookieJar(unsafe=True, quote_cookie=False)
        self.untrusted: set[str] = set()  # the origins whose certificate was refused
        self._sessions: dict[tuple[bool, bool, bool], aiohttp.ClientSession] = {}
        self._malformed: Counter[str] = Counter()  # answers, by address and by origin
        self._ssl_context = _ssl_context(os.environ.get("SSL_CERT_FILE"))

    def _session(self, *, proxied: bool, uses_jar: bool, lenient: bool) -> aiohttp.ClientSession:
        if session := self._sessions.get((proxied, uses_jar, lenient)):
            return session
        # Behind a proxy, the only name that is resolved is the proxy's own.
        resolver = aiohttp.ThreadedResolver() if proxied else GuardedResolver(self._guard)
        connector = aiohttp.TCPConnector(
            limit=0, resolver=resolver, ttl_dns_cache=300, ssl=self._ssl_context, force_close=lenient
        )
        if lenient:
            make_lenient(connector)
        session = self._sessions[proxied, uses_jar, lenient] = aiohttp.ClientSession(
            connector=connector,
            headers={"Accept-Encoding": "identity"} if lenient else None,
            cookie_jar=self.cookies if uses_jar else aiohttp.DummyCookieJar(),
            auto_decompress=False,
            timeout=aiohttp.ClientTimeout(total=None),
            max_line_size=limits.HEADER_BYTES,
            max_field_size=limits.HEADER_BYTES,
            max_headers=limits.HEADERS,
        )
        return session

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()

    async def destination(self, url: str) -> tuple[URL | None, list[tuple[str, int]]]:
        """Gives the URL's proxy, if any, and the addresses to connect to. Raises what the guard would raise."""
        if proxy := self._route(origin_of(url)):
            return proxy, [(proxy.host or "", proxy.port or 0)]
        found = await GuardedResolver(self._guard).resolve(host_of(url), URL(url).port or 0, socket.AF_UNSPEC)
        return None, [(each["host"], each["port"]) for each in found]

    def _find_route(self, origin: str) -> URL | None:
        """The origin's proxy, if it has one. Raises for an address that the guard refuses."""
        url = f"{origin}/"
        self._guard.check_url(url)
        scheme = origin.partition(":")[0]
        own = self._proxy_for(host_of(url))
        proxy = own or self._proxies.get(scheme)
        if not proxy or (not own and proxy_bypass(authority_of(url))):
            return None
        try:
            address = URL(proxy if "://" in proxy else f"http://{proxy}")
        except ValueError:
            address = URL()
        if address.scheme not in ("http", "https") or not address.host:
            name = "ARPENT_PROXY" if own else f"{scheme.upper()}_PROXY"
            raise InputError(Message("{name} must name an HTTP proxy, such as http://proxy.example:3128.", name=name))
        # aiohttp sends credentials as Latin-1, so this gives the proxy the very bytes that were written.
        user, password = (part and unquote(part, "latin-1") for part in (address.raw_user, address.raw_password))
        return address.with_user(user).with_password(password)

    def _note_malformed(self, url: str) -> None:
        """Has the answer repaired when the fetcher asks again, as it does after a failed connection."""
        if url not in self._malformed:
            self._malformed.update((url, origin_of(url)))

    async def send(
        self, url: str, sent_url: str, request: Request, headers: Mapping[str, str], seconds: float, left: float
    ) -> Response:
        """Asks for `sent_url`, which is `url` with any tokens, and gives the answer as that of `url`."""
        try:
            origin, malformed = origin_of(url), self._malformed
            proxy = self._route(origin)
            lenient = bool(malformed) and (url in malformed or malformed[origin] >= _MALFORMED_ANSWERS)
            session = self._session(proxied=proxy is not None, uses_jar=request.uses_jar, lenient=lenient)
            method = request.method or ("GET" if request.body is None else "POST")
            started = time.monotonic()
            async with (
                asyncio.timeout(left),
                session.request(
                    method,
                    _target(sent_url),
                    headers=headers,
                    data=request.body,
                    proxy=proxy,
                    allow_redirects=False,
                ) as raw,
            ):
                if proxy and raw.status == 502 and url.startswith("http:") and url.endswith("/robots.txt"):
                    # Over plain HTTP, this first request to a host is how a proxy says that there is none.
                    return Response(url, url, failure=Failure.DNS, detail=_unknown_to_proxy(host_of(url)))
                head = Response(url, url, raw.status, _headers(raw))
                if _UNDECODED.search(head.headers.get("content-encoding", "")):
                    raise DamagedBody(head.headers["content-encoding"])
                body, cut, size = await _read_body(raw, head, request)
                spent = time.monotonic() - started
                return Response(url, url, head.status, head.headers, body, cut=cut, size=size, seconds=spent)
        except _REQUEST_ERRORS as error:
            if _is_malformed(error):
                self._note_malformed(url)
            if isinstance(error, aiohttp.ClientConnectorCertificateError):
                self.untrusted.add(origin_of(url))
            failure, detail = _explain(error, host_of(url), seconds)
            return Response(url, url, failure=failure, detail=detail)


def _target(url: str) -> URL:
    """Keeps the `?` of an empty query, which yarl drops: a redirect from `/a` to `/a?` would look like a loop."""
    target = URL(url, encoded=True)
    return (
        target.with_path(f"{target.raw_path}?", encoded=True)
        if url[-1] == "?" and not target.raw_query_string
        else target
    )


def tls_context() -> ssl.SSLContext:
    """Gives the same trust to a connection that is made by hand. The context is new, so the caller may change it."""
    context = _ssl_context.__wrapped__(os.environ.get("SSL_CERT_FILE"))
    return context if isinstance(context, ssl.SSLContext) else ssl.create_default_context()


@cache
def _ssl_context(certificates: str | None) -> ssl.SSLContext | bool:
    """Trusts the system's authorities, or those of SSL_CERT_FILE, which aiohttp would ignore if it is unusable."""
    # On Linux, OpenSSL reads the system's store itself, and truststore would load it again for each connection.
    if not certificates and sys.platform != "linux":
        import truststore

        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        return ssl.create_default_context(cafile=certificates) if certificates else True
    except OSError as error:
        cause = Message("it holds no certificate") if isinstance(error, ssl.SSLError) else error.strerror
        fault = Message("SSL_CERT_FILE names {path}, which cannot be used: {cause}.", path=certificates, cause=cause)
        raise InputError(fault) from None


def _headers(raw: aiohttp.ClientResponse) -> dict[str, str]:
    headers: dict[str, str] = {}
    for name, value in raw.headers.items():
        if not value.isascii():
            # aiohttp keeps bytes that are not UTF-8 as surrogates; a browser escapes them when it follows a Location.
            value = _RAW_BYTE.sub(lambda byte: f"%{ord(byte[0]) - 0xDC00:02X}", value)
        name = name.lower()
        headers[name] = f"{headers[name]}\n{value}" if name in headers else value
    return headers


async def _read_body(raw: aiohttp.ClientResponse, head: Response, request: Request) -> tuple[bytes, bool, int | None]:
    """Gives the body, whether it was cut at the limit, and its whole size if that is known."""
    declared, has_moved = None if head.is_compressed else raw.content_length, 300 <= raw.status < 400
    if request.is_enough and not has_moved and (not request.html_only or head.media_type.startswith("image/")):
        return await _read_start(raw, head, request.is_enough, request.max_bytes, declared)
    unwanted = request.html_only and head.media_type not in ("", *HTML_TYPES)
    if unwanted or has_moved:
        if (raw.content_length or 0) <= _DRAINED_BYTES and "Content-Length" in raw.headers:
            await raw.content.read(_DRAINED_BYTES)
        return b"", False, declared
    parts: list[bytes] = []
    sink = request.open_sink(head.url) if request.open_sink and raw.status < 300 else None
    room = request.max_bytes
    async with aclosing(decompressed(raw.content, head.headers.get("content-encoding", ""))) as body:
        async for part in body:
            if sink is None:
                parts.append(part[:room])
            elif not sink(part[:room]):
                return b"", False, declared
            room -= len(part)
            if room < 0:
                return b"".join(parts), True, declared
    return b"".join(parts), False, request.max_bytes - room


async def _read_start(
    raw: aiohttp.ClientResponse, head: Response, is_enough: Callable[[bytes], bool], most: int, declared: int | None
) -> tuple[bytes, bool, int | None]:
    """Keeps the start of a body. The rest is read only to count it, or when that costs less than a new connection."""
    start, size, wants_more = b"", 0, True
    async with aclosing(decompressed(raw.content, head.headers.get("content-encoding", ""))) as body:
        async for part in body:
            size += len(part)
            if wants_more:
                start += part
                wants_more = not is_enough(start)
            if size > most or (not wants_more and declared is not None and declared - size > _DRAINED_BYTES):
                return start, declared is None, declared
    return start, False, size


def _is_malformed(error: Exception) -> bool:
    """Whether an answer came, with a fault in its head or its compression."""
    return isinstance(error, DamagedBody | aiohttp.ClientResponseError | aiohttp.http.HttpProcessingError)


def _unknown_to_proxy(host: str) -> str:
    return Message("the proxy finds no host named {host} (502)", host=host)


def _explain(error: Exception, host: str, seconds: float) -> tuple[Failure, str]:
    """Turns one of the HTTP client's exceptions into a failure and its cause."""
    match error.os_error if isinstance(error, aiohttp.ClientConnectorDNSError) else error:
        case RefusedAddress() as refusal:
            return Failure.REFUSED_ADDRESS, refusal.message
        case TimeoutError():
            waited = f"{seconds:g}"
            return Failure.TIMEOUT, Message("{host} gave no whole answer in {seconds} s", host=host, seconds=waited)
        case aiohttp.ClientConnectorCertificateError(certificate_error=fault):
            reason = one_line(getattr(fault, "verify_message", "") or str(fault)).rstrip(".")
            return Failure.TLS, Message("the certificate of {host} is not trusted: {reason}", host=host, reason=reason)
        case aiohttp.ClientSSLError():
            return Failure.TLS, Message("{host} does not speak HTTPS, or not a safe version of it", host=host)
        case aiohttp.ClientHttpProxyError(status=502):
            return Failure.DNS, _unknown_to_proxy(host)
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return Failure.DNS, Message("the name {host} does not resolve", host=error.host)
    if isinstance(error, UnicodeError | aiohttp.InvalidURL):
        return Failure.DNS, Message("{host} is not a valid host name", host=host)
    return Failure.CONNECTION, _connection_fault(error, host)


def _connection_fault(error: Exception, host: str) -> str:
    match error:
        case aiohttp.ClientHttpProxyError():
            return Message("the proxy answered {status} for {host}", status=str(error.status), host=host)
        case aiohttp.ClientProxyConnectionError():
            proxy = f"{error.host}:{error.port}"
            return Message("the proxy {proxy} does not answer (HTTP_PROXY, HTTPS_PROXY)", proxy=proxy)
        case aiohttp.ClientConnectorError():
            reason = os.strerror(error.errno).lower() if error.errno and error.errno > 0 else Message("no connection")
            port = str(error.port)
            return Message("{host} takes no connection on port {port}: {reason}", host=host, port=port, reason=reason)
        case aiohttp.ClientPayloadError():
            return Message("the answer of {host} was cut short, or its compression is damaged", host=host)
        case aiohttp.ClientResponseError() | aiohttp.http.HttpProcessingError():
            if error.message.startswith(_OVERSIZED):
                bounds = {"count": limits.HEADERS, "size": limits.HEADER_BYTES // 1024}
                return Message(
                    "the headers of {host} are past the limit of {count} headers of {size} KiB", host=host, **bounds
                )
            reason = one_line(error.message)[:100]
            return Message("the answer of {host} is not valid HTTP: {reason}", host=host, reason=reason)
    return Message("{host} closed the connection without an answer", host=host)
