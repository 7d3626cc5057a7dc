"""Logging in and out, and the choice of language."""

from fastapi import APIRouter, Response

from arpent.core import limits
from arpent.core.errors import LoginError, TooManyAttemptsError
from arpent.core.messages import Message
from arpent.ui.addresses import local
from arpent.ui.i18n import translator
from arpent.ui.server.caller import log_in, log_out
from arpent.ui.web.forms import FormError, FormValues
from arpent.ui.web.view import COOKIE_SECONDS, LANGUAGE_COOKIE, CurrentView

router = APIRouter()


@router.get("/login")
def login_form(view: CurrentView) -> Response:
    if view.request.state.workspace:
        return view.redirect(local(view.param("next"), "/"))
    return view.bare("login.html")


@router.post("/login")
def login(view: CurrentView, typed: FormValues) -> Response:
    response = view.redirect(local(typed.get("next", ""), "/"))
    try:
        log_in(view.request, response, typed.get("name", ""), typed.get("password", ""))
    except TooManyAttemptsError:
        fault = FormError(
            None, Message("Too many attempts. Try again in {count} minutes.", count=limits.LOGIN_MINUTES), 429
        )
    except LoginError:
        fault = FormError(None, Message("The name or the password is wrong."), 401)
    else:
        return response
    return view.bare("login.html", fault.status, typed=typed, fault=fault)


@router.post("/logout")
def logout(view: CurrentView) -> Response:
    response = view.redirect("/login")
    log_out(view.request, response)
    return response


@router.post("/language")
def choose_language(view: CurrentView, typed: FormValues) -> Response:
    response = view.redirect(view.back("/"))
    response.set_cookie(LANGUAGE_COOKIE, translator(typed.get("lang", "")).lang, COOKIE_SECONDS, httponly=True)
    return response
