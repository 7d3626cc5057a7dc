"""Sign an organisation in to Google and out again, and say who is signed in."""

import hashlib
import secrets
from base64 import urlsafe_b64encode
from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TypeVar
from urllib.parse import parse_qsl, urlencode, urlsplit

from arpent.core import background
from arpent.core.errors import ArpentError, InputError, NotFoundError
from arpent.core.files import read_given
from arpent.core.messages import CommandHint, Message, sentences
from arpent.core.text import one_line
from arpent.core.urls import authority_of, host_of, normalise
from arpent.db.workspace import Workspace
from arpent.search_console.analytics import list_properties
from arpent.search_console.credentials import SCOPE, Credentials, is_googles, is_plain, read_credentials
from arpent.search_console.loopback import listening
from arpent.search_console.models import CALLBACK_PATH, AccountKind, Consent, SignIn, SignOut
from arpent.search_console.session import Session, open_session
from arpent.search_console.store import sign_ins as store
from arpent.search_console.store.sign_ins import CONSENT_TIME, Attempt

T = TypeVar("T")
Offer = Callable[[str], bool]  # takes the address at which the browser ended, and says whether it is the answer

_SPARE_LOOPBACK = "http://localhost:8765/"


def sign_in_here(
    workspace: Workspace, path: Path | None, account: str | None, ask: Callable[[Consent, Offer], None]
) -> SignIn:
    """Signs in for someone at this machine, whose file is trusted.

    `ask` shows the link, and returns at once. Google's answer comes to a listener on loopback, or through the offer.
    """
    given = read_credentials(read_given(path), str(path)) if path else None
    if given and given.private_key:
        return _keep_service_account(workspace, given)
    client = _client(workspace, given, account)
    registered = None if client.redirect_uris is None else _registered(client, _SPARE_LOOPBACK)
    state = secrets.token_urlsafe(32)
    answers: SimpleQueue[str] = SimpleQueue()

    def offer(address: str) -> bool:
        if is_answer := _is_answer(address, state):
            answers.put(address)
        return is_answer

    with listening((urlsplit(registered).port or 80) if registered else 0, offer) as port:
        attempt = Attempt(client, registered or f"http://127.0.0.1:{port}/", state, secrets.token_urlsafe(64))
        ask(_consent(attempt), offer)
        try:
            address = answers.get(timeout=CONSENT_TIME.total_seconds())
        except Empty:
            raise InputError(sentences(Message("Google's answer did not come."), Message("Sign in again."))) from None
        return _finish(workspace, attempt, address)


def start_sign_in(
    workspace: Workspace, upload: tuple[bytes, str] | None, account: str | None, origin: str
) -> Consent | None:
    """Starts a sign-in for a caller on the network, who reaches the app at `origin`.

    With no file, it uses the client of the last sign-in. A service account needs no consent, and gives None.
    """
    given = upload and read_credentials(upload[0], one_line(upload[1])[:200])
    if given:
        _refuse_foreign_endpoints(workspace, given)
        if given.private_key:
            _keep_service_account(workspace, given)
            return None
    client, callback = _client(workspace, given, account), origin + CALLBACK_PATH
    if client.redirect_uris is None:
        redirect_uri = callback if _is_local(callback) else _SPARE_LOOPBACK
    else:
        redirect_uri = callback if callback in client.redirect_uris else _registered(client, callback)
    attempt = Attempt(client, redirect_uri, secrets.token_urlsafe(32), secrets.token_urlsafe(64))
    store.save_attempt(workspace, attempt)
    return _consent(attempt)


def awaited_consent(workspace: Workspace) -> Consent | None:
    attempt = store.read_attempt(workspace)
    return _consent(attempt) if attempt else None


def finish_sign_in(workspace: Workspace, address: str) -> SignIn:
    """Ends the sign-in that `start_sign_in` began, with the address to which Google sent the browser."""
    attempt = store.read_attempt(workspace)
    if attempt is None:
        raise InputError(sentences(Message("No sign-in is under way, or it took too long."), Message("Sign in again.")))
    if not _is_answer(address, attempt.state):
        raise InputError(Message("That address is not Google's answer to this sign-in. Copy the whole of it."))
    store.end_attempt(workspace)
    return _finish(workspace, attempt, address)


def sign_in_status(workspace: Workspace, *, ask_google: bool) -> SignIn:
    """Says who is signed in. Google is asked whether the sign-in still works, and what it can read."""
    found = store.read_account(workspace)
    if found is None:
        return SignIn(False)
    own, since = found
    kind = AccountKind.SERVICE_ACCOUNT if own.private_key else AccountKind.USER
    status = SignIn(True, kind, own.account or None, own.project or None, since)
    try:
        return replace(status, properties=_ask(workspace, own, list_properties)) if ask_google else status
    except ArpentError as error:
        return replace(status, problem=error.message)


def sign_out(workspace: Workspace) -> SignOut:
    """Revokes the token, and forgets it even if Google cannot be reached. The stored days stay."""
    found = store.read_account(workspace)
    store.forget(workspace)
    if found is None:
        return SignOut(False, Message("Nobody is signed in to Google."))
    if found[0].private_key:
        return SignOut(False, Message("The service account's key is forgotten. Only Google Cloud can delete it."))
    try:
        _ask(workspace, found[0], Session.revoke)
    except ArpentError as error:
        unrevoked = Message("The token is forgotten, but Google did not revoke it.")
        way_out = Message("Remove the access at {url}", url="https://myaccount.google.com/permissions")
        return SignOut(False, sentences(unrevoked, error.message, way_out))
    return SignOut(True, Message("Signed out. The token is revoked and forgotten."))


def signed_in_credentials(workspace: Workspace) -> Credentials:
    """Gives the secrets themselves, for a sync. No front end may show them."""
    found = store.read_account(workspace)
    if found is None:
        raise NotFoundError(
            sentences(Message("Nobody is signed in to Google."), CommandHint("Run: arpent google login FILE"))
        )
    return found[0]


def _client(workspace: Workspace, given: Credentials | None, account: str | None) -> Credentials:
    if given and not given.is_client:
        raise InputError(Message("This file holds a user's token. Signing in takes the file of an OAuth client."))
    if given is None:
        last = store.read_account(workspace)
        if last is None or last[0].private_key:
            raise InputError(Message("Signing in needs your OAuth client's file, client_secret.json."))
        given = replace(last[0], refresh_token="")
    account = (account or "").strip()
    if account and not (is_plain(account) and "@" in account):
        raise InputError(Message("The account must be an email address."))
    return replace(given, account=account or given.account)


def _refuse_foreign_endpoints(workspace: Workspace, credentials: Credentials) -> None:
    """Takes Google's own endpoints alone. The guard would not do: behind a proxy, it cannot tell where a name leads."""
    allowed = workspace.settings.allowed_hosts.lower().replace(",", " ").split()
    for url in filter(None, (credentials.auth_url, credentials.token_url)):
        if not is_googles(url) and authority_of(url) not in allowed:
            fault = Message("The file names {host}, which is not Google's.", host=authority_of(url))
            raise InputError(sentences(fault, Message("Use the file as Google Cloud gave it.")))


def _keep_service_account(workspace: Workspace, credentials: Credentials) -> SignIn:
    properties = _ask(workspace, credentials, list_properties)  # a key that does not work replaces nothing
    store.save_account(workspace, credentials)
    return replace(sign_in_status(workspace, ask_google=False), properties=properties)


def _is_local(address: str) -> bool:
    url = normalise(address)
    return url is not None and url.startswith("http:") and host_of(url) in ("localhost", "127.0.0.1")


def _registered(client: Credentials, suggested: str) -> str:
    """Finds a web client's address on loopback. Google sends the browser only to an address that is registered."""
    if found := next(filter(_is_local, client.redirect_uris or ()), None):
        return found
    raise InputError(
        Message(
            "This web client has no redirect URI that leads here. In Google Cloud, add {uri} to it and download its "
            "file again, or create a client of the type Desktop app.",
            uri=suggested,
        )
    )


def _consent(attempt: Attempt) -> Consent:
    client, digest = attempt.client, hashlib.sha256(attempt.verifier.encode()).digest()
    query = {
        "client_id": client.client_id,
        "redirect_uri": attempt.redirect_uri,
        "response_type": "code",
        "scope": SCOPE,
        "state": attempt.state,
        "code_challenge": urlsafe_b64encode(digest).decode().rstrip("="),
        "code_challenge_method": "S256",
        "access_type": "offline",
        "prompt": "consent",  # or Google gives a refresh token the first time alone
        **({"login_hint": client.account} if client.account else {}),
    }
    return Consent(f"{client.auth_url.partition('?')[0]}?{urlencode(query)}", attempt.redirect_uri)


def _parameters(address: str) -> dict[str, str]:
    return dict(parse_qsl(address.strip().strip("'\"").partition("?")[2].partition("#")[0]))


def _is_answer(address: str, state: str) -> bool:
    given = _parameters(address)
    has_state = is_plain(given.get("state")) and secrets.compare_digest(given["state"], state)
    return has_state and is_plain(given.get("code") or given.get("error"))


def _finish(workspace: Workspace, attempt: Attempt, address: str) -> SignIn:
    given = _parameters(address)
    if "code" not in given:
        raise InputError(Message("Google gave no access ({error}), so nothing was changed.", error=given["error"][:80]))
    token = _ask(
        workspace,
        attempt.client,
        lambda session: session.exchange(given["code"], attempt.verifier, attempt.redirect_uri),
    )
    store.save_account(workspace, replace(attempt.client, refresh_token=token))
    return sign_in_status(workspace, ask_google=True)


def _ask(workspace: Workspace, credentials: Credentials, request: Callable[[Session], Awaitable[T]]) -> T:
    async def asked() -> T:
        async with open_session(workspace.settings, credentials, patient=False) as session:
            return await request(session)

    return background.run(asked())
