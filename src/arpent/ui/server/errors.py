"""The one place where an exception becomes an answer: JSON under /api, and a page elsewhere."""

import logging
from urllib.parse import quote, urlencode

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from starlette.exceptions import HTTPException

from arpent.core import errors, limits
from arpent.core.messages import Message, rewrite
from arpent.core.options import FrontEnd
from arpent.core.redaction import redact
from arpent.core.text import one_line
from arpent.ui.i18n import translator
from arpent.ui.options import by_flag
from arpent.ui.server.caller import NotAuthenticatedError
from arpent.ui.server.origins import security_headers
from arpent.ui.web.routes import error_page

_STATUSES = (
    (errors.NotFoundError, 404),
    (errors.BusyError, 409),
    (errors.TooManyAttemptsError, 429),
    (errors.LoginError, 401),
    (errors.StorageError, 503),
    (errors.ArpentError, 422),
)
_ROUTER_FAULTS = {404: Message("There is nothing at this address."), 405: Message("This address takes another method.")}
_MESSAGE_LENGTH = 2000  # a message may quote what was sent
_FAULTS_NAMED = 5
_FIELDS = {flag: f"`{each.name}`" for flag, each in by_flag(FrontEnd.API).items()}


def error_response(request: Request, fault: Exception) -> Response:
    in_api = f"{request.scope['path']}/".startswith("/api/")
    if isinstance(fault, NotAuthenticatedError) and not in_api:
        return RedirectResponse(_login_address(request), 303)
    status, message, headers = _explained(fault)
    if not in_api:
        status, message = _for_a_reader(fault, status, message)
    if isinstance(fault, errors.StorageError):
        logging.getLogger(__name__).error(message)
        if request.state.workspace is None:  # the cause names paths and hosts
            message = Message("The database cannot be used. The server's output says why.")
    elif in_api and isinstance(fault, errors.ArpentError):
        message = translator("en").message(message, _FIELDS)
    message = redact(rewrite(one_line(message), lambda text: text[:_MESSAGE_LENGTH]))
    response = JSONResponse({"detail": message}, status) if in_api else error_page(request, status, message)
    response.headers.update(headers)
    if status == 500:  # this answer is sent from outside the gate
        response.headers.update(security_headers(request))
    return response


def _explained(fault: Exception) -> tuple[int, str, dict[str, str]]:
    match fault:
        case NotAuthenticatedError():
            way_in = "Send a valid token as `Authorization: Bearer …`. To make one: arpent admin token add USER"
            return 401, way_in, {"WWW-Authenticate": "Bearer"}
        case HTTPException():
            return fault.status_code, _ROUTER_FAULTS.get(fault.status_code, fault.detail), dict(fault.headers or {})
        case RequestValidationError():
            return 422, " ".join(map(_sentence, fault.errors()[:_FAULTS_NAMED])), {}
        case errors.ArpentError():
            status = next(status for kind, status in _STATUSES if isinstance(fault, kind))
            return status, fault.message, {"Retry-After": str(limits.LOGIN_MINUTES * 60)} if status == 429 else {}
    return 500, Message("arpent met a bug of its own. The server's output says where."), {}


def _for_a_reader(fault: Exception, status: int, message: str) -> tuple[int, str]:
    """Replaces what the framework says, which is in English and for programmers."""
    if isinstance(fault, RequestValidationError) and any(each["loc"][0] == "path" for each in fault.errors()):
        return 404, _ROUTER_FAULTS[404]
    is_ours = isinstance(message, Message) or isinstance(fault, errors.ArpentError)
    return status, message if is_ours else Message("What was sent cannot be read.")


def _sentence(error: dict[str, object]) -> str:
    match error:
        case {"type": "json_invalid", "loc": (_, at), "ctx": {"error": cause}}:
            return f"The body is not JSON: {cause}, at character {at}."
        case {"loc": ("body",), "input": bytes()}:
            return "The body must be JSON, sent with `Content-Type: application/json`."
        case {"loc": (_, *names)} if names:
            return f"{'.'.join(map(str, names))}: {error['msg']}."
    return f"The body: {error['msg']}."


def _login_address(request: Request) -> str:
    """Gives the login page's address, which leads back to a page that was being read."""
    if request.method != "GET":
        return "/login"
    path, query = quote("/" + request.scope["path"].lstrip("/")), request.scope["query_string"].decode("latin-1")
    return "/login?" + urlencode({"next": f"{path}?{query}" if query else path})
