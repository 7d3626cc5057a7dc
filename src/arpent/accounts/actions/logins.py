"""Log in and out, and tell whose a session or a token is."""

import secrets
import threading
import unicodedata
from dataclasses import replace

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from arpent.accounts import store
from arpent.accounts.models import User
from arpent.core import limits
from arpent.core.errors import LoginError, TooManyAttemptsError
from arpent.core.messages import Message
from arpent.core.organisations import account_name
from arpent.core.text import digest
from arpent.db.workspace import Workspace

_WRONG = Message("The name or the password is wrong.")
_hasher = PasswordHasher()
_hashing = threading.Semaphore(2)  # each hash takes 64 MiB


def has_users(workspace: Workspace) -> bool:
    return store.has_users(workspace.database)


def start_session(workspace: Workspace, name: str, password: str, address: str) -> str:
    """Logs in, and gives the session's secret. `address` is the one from which the attempt came."""
    user, password_hash = check_password(workspace, name, password, address)
    secret = secrets.token_urlsafe(32)
    if not store.insert_session(workspace.database, user, password_hash, digest(secret), limits.SESSION_SECONDS):
        raise LoginError(_WRONG)
    return secret


def check_password(workspace: Workspace, name: str, password: str, address: str) -> tuple[User, str]:
    """Gives the user and the password's hash, or counts a failure and raises `LoginError`."""
    database, name = workspace.database, account_name(name)
    attempts = store.note_attempt(database, digest(name), address, limits.LOGIN_MINUTES * 60)
    is_over_a_limit = (
        attempts.on_name_from_address > limits.LOGIN_ATTEMPTS
        or attempts.from_address > limits.LOGIN_ATTEMPTS_FROM_ADDRESS
        or attempts.on_name > limits.LOGIN_ATTEMPTS_ON_NAME
    )
    if is_over_a_limit:
        store.withdraw_attempt(database, attempts.id)  # or asking again would prolong the wait
        raise TooManyAttemptsError(
            Message("Too many failed attempts. Try again in {count} minutes.", count=limits.LOGIN_MINUTES)
        )
    if (found := store.find_user(database, name)) is None:
        hash_password(password)  # as slow as for a user, so the delay does not tell which names exist
    elif _matches(found[1], password):
        store.forget_attempts(database, digest(name), address)
        return found
    raise LoginError(_WRONG)


def end_session(workspace: Workspace, secret: str) -> None:
    store.delete_session(workspace.database, digest(secret))


def session_user(workspace: Workspace, secret: str) -> User | None:
    return store.user_of_session(workspace.database, digest(secret))


def token_user(workspace: Workspace, secret: str) -> User | None:
    return store.user_of_token(workspace.database, digest(secret))


def workspace_of(workspace: Workspace, user: User) -> Workspace:
    return replace(workspace, organisation=user.organisation)


def hash_password(password: str) -> str:
    with _hashing:
        return _hasher.hash(_encoded(password))


def _matches(password_hash: str, password: str) -> bool:
    try:
        with _hashing:
            return _hasher.verify(password_hash, _encoded(password))
    except VerificationError:
        return False


def _encoded(password: str) -> bytes:
    """Gives the password's bytes in one normal form, since keyboards differ in how they compose an accent."""
    return unicodedata.normalize("NFKC", password).encode(errors="surrogatepass")
