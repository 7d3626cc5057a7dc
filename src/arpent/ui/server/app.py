"""The web app and the API, as one application."""

from importlib.metadata import version

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.routing import iter_route_contexts
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from arpent.core.errors import ArpentError
from arpent.db.workspace import Workspace
from arpent.ui.api import routes as api
from arpent.ui.server.access import AccessMiddleware
from arpent.ui.server.caller import NotAuthenticatedError
from arpent.ui.server.errors import error_response
from arpent.ui.server.roles import RouteRoles
from arpent.ui.server.subpath import SubPathMiddleware, check_prefix
from arpent.ui.web import routes as web


def create_app(workspace: Workspace, host: str = "127.0.0.1") -> FastAPI:
    """Builds the application for `host`. With no user, and on loopback, every caller gets `workspace`."""
    prefix = workspace.settings.path_prefix
    app = FastAPI(
        title="arpent",
        version=version("arpent"),
        openapi_url="/api/openapi.json",
        servers=[{"url": prefix}] if prefix else None,
        docs_url=None,  # FastAPI's viewers come from a CDN
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.workspace = workspace
    app.add_middleware(AccessMiddleware, workspace=workspace, host=host)
    for kind in (ArpentError, NotAuthenticatedError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, error_response)
    app.include_router(api.router)
    app.include_router(web.router)
    app.mount("/static", StaticFiles(directory=web.STATIC), name="static")
    app.state.roles = RouteRoles(app.routes)
    if prefix:
        check_prefix(prefix, (route.path or "/" for route in iter_route_contexts(app.routes)))
        app.add_middleware(SubPathMiddleware, prefix=prefix)
    return app
