"""The users of an organisation, and a user's own password and tokens."""

from collections.abc import Mapping
from functools import partial

from fastapi import APIRouter, Response

from arpent.accounts.actions import accounts, team
from arpent.accounts.models import Role
from arpent.core.clock import now
from arpent.core.messages import Message
from arpent.ui.api.parameters import paged
from arpent.ui.server.caller import CallerAddress, CurrentWorkspace, LoggedInUser, log_in
from arpent.ui.web.forms import FormError, FormValues, form_errors
from arpent.ui.web.view import CurrentView

router = APIRouter()

_ROLES = {
    Role.VIEWER: (Message("Viewer"), Message("Reads and exports, and changes nothing.")),
    Role.EDITOR: (Message("Editor"), Message("Also adds, crawls, changes and deletes sites, keywords and docs.")),
    Role.OWNER: (Message("Owner"), Message("Also manages users, alerts, links for clients and Google's sign-in.")),
}
_LIFETIMES = {"7": 7, "30": 30, "90": 90, "365": 365, "never": None}


@router.get("/users")
def users(view: CurrentView, workspace: CurrentWorkspace) -> Response:
    window, found = view.paged(partial(paged, team.list_members(workspace)))
    return view.page("account/users.html", "account", window=window, found=found, roles=_ROLES)


@router.get("/users/new")
def user_form(view: CurrentView) -> Response:
    return view.page("account/user.html", "account", member=None, roles=_ROLES)


@router.post("/users/new")
def new_user(view: CurrentView, workspace: CurrentWorkspace, typed: FormValues) -> Response:
    try:
        with form_errors("name"):
            name = accounts.free_user_name(workspace, typed.get("name", ""))
        with form_errors("password"):
            accounts.check_new_password(password := typed.get("password", ""))
        with form_errors("role"):
            user = accounts.add_user(workspace, name, password, _role(typed))
    except FormError as fault:
        values = {"member": None, "roles": _ROLES, "typed": typed, "fault": fault}
        return view.page("account/user.html", "account", fault.status, **values)
    return view.redirect("/users", Message("{name} can now log in.", name=user.name))


@router.get("/users/{user_id}")
def user(view: CurrentView, workspace: CurrentWorkspace, user_id: int) -> Response:
    return view.page("account/user.html", "account", member=team.known_member(workspace, user_id), roles=_ROLES)


@router.post("/users/{user_id}")
def save_user(view: CurrentView, workspace: CurrentWorkspace, user_id: int, typed: FormValues) -> Response:
    member, password = team.known_member(workspace, user_id), typed.get("password") or None
    try:
        if password:
            with form_errors("password"):
                accounts.check_new_password(password)
        with form_errors("role"):
            member = team.change_member(workspace, user_id, _role(typed), password)
    except FormError as fault:
        values = {"member": member, "roles": _ROLES, "typed": typed, "fault": fault}
        return view.page("account/user.html", "account", fault.status, **values)
    has_stepped_down = member.role != Role.OWNER and view.user and view.user.id == member.id
    return view.redirect("/account" if has_stepped_down else "/users", Message("The change applies at once."))


@router.post("/users/{user_id}/remove")
def delete_user(view: CurrentView, workspace: CurrentWorkspace, user_id: int) -> Response:
    return view.redirect("/users", Message("{name} was deleted.", name=team.remove_member(workspace, user_id).name))


@router.get("/account")
def account(view: CurrentView, workspace: CurrentWorkspace) -> Response:
    if not view.user:
        return view.redirect("/users")
    window, found = view.paged(partial(paged, team.own_tokens(workspace, view.user)))
    return view.page("account/account.html", "account", window=window, found=found, roles=_ROLES, now=now())


@router.get("/account/password")
def password_form(view: CurrentView, user: LoggedInUser) -> Response:
    return view.page("account/password.html", "account")


@router.post("/account/password")
def new_password(
    view: CurrentView, workspace: CurrentWorkspace, user: LoggedInUser, address: CallerAddress, typed: FormValues
) -> Response:
    try:
        with form_errors("password"):
            team.confirm_password(workspace, user, typed.get("password", ""), address)
        if (wanted := typed.get("new_password", "")) != typed.get("again"):
            raise FormError("again", Message("The two new passwords differ."))
        with form_errors("new_password"):
            accounts.change_password(workspace, user.name, wanted)
    except FormError as fault:
        return view.page("account/password.html", "account", fault.status, typed=typed, fault=fault)
    response = view.redirect("/account", Message("Your password is changed, and your other sessions have ended."))
    log_in(view.request, response, user.name, wanted)
    return response


@router.get("/account/tokens")
def token_form(view: CurrentView, user: LoggedInUser) -> Response:
    return view.page("account/token.html", "account", secret=None, lifetimes=_LIFETIMES)


@router.post("/account/tokens")
def new_token(
    view: CurrentView, workspace: CurrentWorkspace, user: LoggedInUser, address: CallerAddress, typed: FormValues
) -> Response:
    """Answers with the secret itself, which a redirect would have to put in a cookie."""
    try:
        if typed.get("days") not in _LIFETIMES:
            raise FormError("days", Message("Choose one from the list."))
        with form_errors("password"):
            team.confirm_password(workspace, user, typed.get("password", ""), address)
        with form_errors("label"):
            _, secret = accounts.add_token(workspace, user.name, typed.get("label", ""), _LIFETIMES[typed["days"]])
    except FormError as fault:
        values = {"secret": None, "lifetimes": _LIFETIMES, "typed": typed, "fault": fault}
        return view.page("account/token.html", "account", fault.status, **values)
    return view.page("account/token.html", "account", secret=secret)


@router.post("/account/tokens/{token_id}/remove")
def delete_token(view: CurrentView, workspace: CurrentWorkspace, user: LoggedInUser, token_id: int) -> Response:
    team.remove_own_token(workspace, user, token_id)
    return view.redirect("/account", Message("The token is revoked."))


def _role(typed: Mapping[str, str]) -> Role:
    if typed.get("role") not in list(Role):
        raise FormError("role", Message("Choose one from the list."))
    return Role(typed["role"])
