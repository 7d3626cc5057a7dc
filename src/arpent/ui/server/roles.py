"""The role that each route needs. What is not listed here is for owners alone, so a new route starts closed."""

from collections.abc import Iterable
from re import Pattern

from fastapi.routing import iter_route_contexts
from starlette.routing import BaseRoute, compile_path

from arpent.accounts.models import Role

OPEN_PATHS = ("/login", "/logout", "/language", "/api/openapi.json", "/api/health")  # they need no login

# An area is the first step of a path, in the app or under /api.
_PERSONAL_AREAS = {"account", "me"}
_WORK_AREAS = {"", "sites", "docs", "products", "jobs", "schedules", "log", "logs", "rules"}

# A site's part is the step after its id. A viewer reads all but the owners', and an editor changes only those named.
_OWNERS_PARTS = {"shares"}
_EDITORS_PARTS = {
    *("", "remove", "crawl", "crawls", "recrawl", "schedules", "ignores", "extractors"),
    *("keywords", "check", "logs", "speed", "sync", "syncs", "causes"),
}

_LISTS_WITH_A_FORM = {"/docs"}  # any other screen whose address also takes a POST is only that form


def role_needed(route: str, *, changes: bool) -> Role:
    """Gives the least role that may use a route, such as `/api/sites/{site_id}/crawls`."""
    area, _, part, *_rest = f"{route.removeprefix('/api')}///".split("/")[1:]
    if route in OPEN_PATHS or area in _PERSONAL_AREAS:
        return Role.VIEWER
    is_kept_from_editors = area == "sites" and (part in _OWNERS_PARTS or (changes and part not in _EDITORS_PARTS))
    if area not in _WORK_AREAS or is_kept_from_editors:
        return Role.OWNER
    return Role.EDITOR if changes else Role.VIEWER


class RouteRoles:
    """Finds the role that a request needs, from the route that will answer it."""

    def __init__(self, routes: Iterable[BaseRoute]) -> None:
        found = [(method, each.path or "") for each in iter_route_contexts([*routes]) for method in each.methods or ()]
        posted = {route for method, route in found if method == "POST" and not route.startswith("/api/")}
        self._routes: dict[str, list[tuple[Pattern[str], Role]]] = {}
        for method, route in found:
            changes = method != "GET" or route in posted - _LISTS_WITH_A_FORM
            self._routes.setdefault(method, []).append((compile_path(route)[0], role_needed(route, changes=changes)))

    def needed(self, method: str, path: str) -> Role | None:
        """None if no route takes the request."""
        return next((role for pattern, role in self._routes.get(method, ()) if pattern.match(path)), None)
