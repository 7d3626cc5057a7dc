"""One request for a page: its language, what its URL asks for, and the ways to answer it."""

from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum
from functools import cache
from typing import Annotated, Protocol, TypeVar
from urllib.parse import quote, urlencode

from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context

from arpent.accounts.models import Role
from arpent.audits.actions.rules import rules_by_id
from arpent.audits.options import AuditOptions
from arpent.core.errors import InputError
from arpent.core.messages import Message
from arpent.core.options import FrontEnd
from arpent.core.paging import MAX_OFFSET, Window
from arpent.core.sites import Site
from arpent.core.text import one_line
from arpent.core.urls import page_id, url_key
from arpent.harvests.options import ResolveOptions
from arpent.jobs.actions.syncs import last_sync_job
from arpent.sites.actions import site_choices
from arpent.ui import addresses, speed
from arpent.ui.advice import app_translator
from arpent.ui.i18n import LANGUAGES
from arpent.ui.server.subpath import with_prefix
from arpent.ui.web import toasts
from arpent.ui.web.controls import without_refused
from arpent.ui.web.navigation import SECTION_TITLES, site_screens
from arpent.ui.web.toasts import Toast
from arpent.ui.web.words import Words

Choice = TypeVar("Choice", bound=StrEnum)


class _Counted(Protocol):
    @property
    def total(self) -> int: ...


Found = TypeVar("Found", bound=_Counted)

LANGUAGE_COOKIE = "arpent_lang"
COOKIE_SECONDS = 365 * 86_400
ROWS = 50

_SITE_COOKIE = "arpent_site"


class View:
    def __init__(self, request: Request) -> None:
        self.request, self.path = request, quote(request.scope["path"])
        self.user = getattr(request.state, "user", None)
        self.translator = app_translator(_language(request))
        self.words = Words(self.translator)

    def may(self, method: str, path: str) -> bool:
        """Tells whether the reader's role allows a request."""
        needed = self.request.app.state.roles.needed(method, path)
        return self.user is None or needed is None or self.user.role.covers(needed)

    def param(self, name: str) -> str:
        return one_line(self.request.query_params.get(name, ""))

    def choice(self, name: str, kind: type[Choice]) -> Choice | None:
        given = self.param(name)
        if given and given not in list(kind):
            raise InputError(Message("“{name}” must be one of: {choices}.", name=name, choices=", ".join(kind)))
        return kind(given) if given else None

    def number(self, name: str) -> int | None:
        given = self.param(name)
        if given and not (given.isascii() and given.isdigit() and len(given) < 10):
            raise InputError(Message("“{name}” must be a whole number.", name=name))
        return int(given) if given else None

    @property
    def descending(self) -> bool:
        return self.param("order") != "asc"

    def paged(self, read: Callable[[Window], Found], rows: int = ROWS) -> tuple[Window, Found]:
        """Reads the page of a list that the URL asks for, or the last page if that one is past the end."""
        window = Window(min(((self.number("page") or 1) - 1) * rows, MAX_OFFSET), rows)
        found = read(window)
        if window.offset and window.offset >= found.total:
            window = Window(max(found.total - 1, 0) // rows * rows, rows)
            found = read(window)
        return window, found

    def link(self, path: str | None = None, /, **changes: object) -> str:
        """Gives this URL with other parameters, at its first page. An empty value removes one."""
        kept = dict(self.request.query_params) | ({"page": ""} if changes else {}) | changes
        query = urlencode({name: value for name, value in kept.items() if value != ""})
        return f"{path or self.path}?{query}" if query else path or self.path

    def back(self, otherwise: str) -> str:
        return addresses.local(self.param("back"), otherwise)

    def returning(self, path: str, /, **params: object) -> str:
        """Links to a sheet or a form that will come back to this list, with its filters."""
        return f"{path}?{urlencode({**params, 'back': self.back(self.link())})}"

    def redirect(self, address: str, toast: Toast | str | None = None) -> Response:
        response = RedirectResponse(address, 303)
        if toast:
            toast = Toast([toast]) if isinstance(toast, str) else toast
            toasts.leave_toast(response, replace(toast, lines=[self.words.message(line) for line in toast.lines]))
        return response

    def last_site(self, sites: list[Site]) -> Site | None:
        last = self.request.cookies.get(_SITE_COOKIE)
        return next((each for each in sites if str(each.id) == last), sites[0] if sites else None)

    def page(self, template: str, section: str, status: int = 200, /, **values: object) -> Response:
        """Renders a page with the sidebar, which stays on the site that was last looked at."""
        sites = site_choices(self.request.state.workspace)
        shown, last = values.pop("site", None), self.request.cookies.get(_SITE_COOKIE)
        site = shown or self.last_site(sites)
        home = f"/sites/{site.id}" if isinstance(site, Site) else None
        toast = toasts.left_toast(self.request)
        response = self.bare(
            template, status, sites=sites, site=site, home=home, section=section, toast=toast, **values
        )
        if toast:
            toasts.clear_toast(response)
        if isinstance(shown, Site) and str(shown.id) != last:
            response.set_cookie(_SITE_COOKIE, str(shown.id), COOKIE_SECONDS, httponly=True)
        return response

    def bare(self, template: str, code: int = 200, /, **values: object) -> Response:
        context = {"_": self.translator, "view": self, "words": self.words, "toast": None, "typed": {}, "fault": None}
        prefix = self.request.app.state.workspace.settings.path_prefix
        html = with_prefix(_environment().get_template(template).render(context | values), prefix)
        if self.user and self.user.role != Role.OWNER:
            html = without_refused(html, prefix, self.may)
        return HTMLResponse(html, code)


async def _view(request: Request) -> View:
    return View(request)


CurrentView = Annotated[View, Depends(_view)]


def _language(request: Request) -> str:
    """Gives the language that was chosen, or else the first that the browser asks for."""
    asked = [request.cookies.get(LANGUAGE_COOKIE, ""), *request.headers.get("accept-language", "").lower().split(",")]
    codes = (tag.strip().partition(";")[0].partition("-")[0] for tag in asked)
    return next((code for code in codes if code in LANGUAGES), "en")


@pass_context
def _short(context: Context, text: str, site: Site, length: int = 200) -> str:
    return addresses.short(context["_"], site.url, text, length)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("arpent.ui.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(short=_short, readable=addresses.readable)
    environment.globals.update(web_address=addresses.web_address, LANGUAGES=LANGUAGES, rules=rules_by_id())
    environment.globals.update(
        SECTION_TITLES=SECTION_TITLES,
        last_sync_job=last_sync_job,
        SCREENS=site_screens(),
        speed=speed,
        page_id_of=lambda url: page_id(url_key(url)),
        crawl_options=AuditOptions.offered(FrontEnd.APP),
        schedule_options=AuditOptions.offered(FrontEnd.APP, FrontEnd.SCHEDULE),
        resolve_options=ResolveOptions.offered(FrontEnd.APP),
    )
    return environment
