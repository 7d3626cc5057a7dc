"""What the server mounts of the web app."""

from pathlib import Path

from fastapi import APIRouter, Request, Response

from arpent.ui.api import suggestions
from arpent.ui.web.view import View
from arpent.ui.web.views import (
    account,
    alerts,
    crawls,
    docs,
    extractors,
    glance,
    google,
    ignores,
    jobs,
    keywords,
    listings,
    logs,
    pages,
    products,
    reports,
    schedules,
    site_moves,
    sites,
    speed,
    team,
)

STATIC = Path(__file__).with_name("static")

router = APIRouter(include_in_schema=False)
for _module in (
    account,
    team,
    sites,
    crawls,
    pages,
    ignores,
    listings,
    glance,
    reports,
    suggestions,
    site_moves,
    extractors,
    keywords,
    logs,
    speed,
    docs,
    products,
    google,
    jobs,
    schedules,
    alerts,
):
    router.include_router(_module.router)


def error_page(request: Request, status: int, message: str) -> Response:
    """Renders an error. It reads nothing from the database, which may be what failed."""
    view = View(request)
    return view.bare("error.html", status, status=status, message=view.words.message(message))
