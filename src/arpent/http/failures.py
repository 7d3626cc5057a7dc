"""The one place where the HTTP client's exceptions become failures with a cause in words."""

import os

import aiohttp

from arpent.core import limits
from arpent.core.messages import Message
from arpent.core.responses import Failure
from arpent.core.text import one_line
from arpent.http.compression import DamagedBody
from arpent.http.guard import RefusedAddress

# A name that the resolver cannot encode, such as one with an empty label, raises UnicodeError, a ValueError.
REQUEST_ERRORS = (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError, TimeoutError, ValueError)
_OVERSIZED = ("Got more than", "Too many headers")  # aiohttp keeps its parser's message, and drops its class


def is_malformed(error: Exception) -> bool:
    """Whether an answer came, with a fault in its head or its compression."""
    return isinstance(error, DamagedBody | aiohttp.ClientResponseError | aiohttp.http.HttpProcessingError)


def unknown_to_proxy(host: str) -> str:
    return Message("the proxy finds no host named {host} (502)", host=host)


def explain(error: Exception, host: str, seconds: float) -> tuple[Failure, str]:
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
            return Failure.DNS, unknown_to_proxy(host)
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
