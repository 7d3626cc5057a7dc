"""The one place where the HTTP client's exceptions become failures with a cause in words."""

import os

import aiohttp

from arpent.core import limits
from arpent.core.responses import Failure
from arpent.core.text import one_line
from arpent.http.decoding import DamagedBody
from arpent.http.guard import RefusedAddress

# A name that the resolver cannot encode, such as one with an empty label, raises UnicodeError, a ValueError.
REQUEST_ERRORS = (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError, TimeoutError, ValueError)
_OVERSIZED = ("Got more than", "Too many headers")  # aiohttp keeps its parser's message, and drops its class


def is_malformed(error: Exception) -> bool:
    """Whether an answer came, with a fault in its head or its compression."""
    return isinstance(error, DamagedBody | aiohttp.ClientResponseError | aiohttp.http.HttpProcessingError)


def explain(error: Exception, host: str, seconds: float) -> tuple[Failure, str]:
    cause = error.os_error if isinstance(error, aiohttp.ClientConnectorDNSError) else error
    match cause:
        case RefusedAddress():
            return Failure.REFUSED_ADDRESS, str(cause)
        case TimeoutError():
            return Failure.TIMEOUT, f"{host} gave no whole answer in {seconds:g} s"
        case aiohttp.ClientConnectorCertificateError():
            reason = getattr(cause.certificate_error, "verify_message", "") or str(cause.certificate_error)
            return Failure.TLS, f"the certificate of {host} is not trusted: {one_line(reason).rstrip('.')}"
        case aiohttp.ClientSSLError():
            return Failure.TLS, f"{host} does not speak HTTPS, or not a safe version of it"
        case aiohttp.ClientHttpProxyError(status=502):
            return Failure.DNS, f"the proxy finds no host named {host} (502)"
        case aiohttp.ClientHttpProxyError():
            return Failure.CONNECTION, f"the proxy answered {cause.status} for {host}"
        case aiohttp.ClientProxyConnectionError():
            return Failure.CONNECTION, f"the proxy {cause.host}:{cause.port} does not answer (HTTP_PROXY, HTTPS_PROXY)"
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return Failure.DNS, f"the name {error.host} does not resolve"
    if isinstance(error, UnicodeError | aiohttp.InvalidURL):
        return Failure.DNS, f"{host} is not a valid host name"
    if isinstance(error, aiohttp.ClientConnectorError):
        reason = os.strerror(error.errno).lower() if error.errno and error.errno > 0 else "no connection"
        return Failure.CONNECTION, f"{host} takes no connection on port {error.port}: {reason}"
    if isinstance(error, aiohttp.ClientPayloadError):
        return Failure.CONNECTION, f"the answer of {host} was cut short, or its compression is damaged"
    if isinstance(error, aiohttp.ClientResponseError | aiohttp.http.HttpProcessingError):
        if error.message.startswith(_OVERSIZED):
            bounds = f"{limits.HEADERS} headers of {limits.HEADER_BYTES // 1024} KiB"
            return Failure.CONNECTION, f"the headers of {host} are past the limit of {bounds}"
        return Failure.CONNECTION, f"the answer of {host} is not valid HTTP: {one_line(error.message)[:100]}"
    return Failure.CONNECTION, f"{host} closed the connection without an answer"
