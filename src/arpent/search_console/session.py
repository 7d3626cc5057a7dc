"""Requests to Google: tokens, retries, quotas, and its refusals in plain words.

No library of Google's makes a request, so none looks for default credentials or for a metadata server.
"""

import asyncio
import json
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlencode

from arpent.core.errors import ArpentError, InputError
from arpent.core.messages import CommandHint, Message, sentences
from arpent.core.responses import Failure, Response
from arpent.core.settings import Settings
from arpent.core.text import one_line
from arpent.core.urls import authority_of, normalise
from arpent.http.config import fetch_config
from arpent.http.fetcher import Fetcher
from arpent.http.transport import Request
from arpent.search_console.credentials import SCOPE, TOKEN_URL, Credentials, is_plain

RETRY_DELAYS = (2.0, 15.0, 60.0)  # the last outlasts the quota for a minute
REQUESTS_A_MINUTE = 1000  # Google allows 1,200 for each user, and for each site

_PATIENT_SECONDS = 120.0
_HURRIED_SECONDS = 20.0
_ANSWER_BYTES = 100_000_000
_RATE_REASONS = {"rateLimitExceeded", "userRateLimitExceeded"}
_QUOTA_REASONS = {"quotaExceeded", "dailyLimitExceeded"}
_FORM = {"Content-Type": "application/x-www-form-urlencoded"}


class NoAccessError(InputError):
    """The account may not read the property."""


class Session:
    def __init__(self, fetcher: Fetcher, credentials: Credentials, api_url: str, *, patient: bool) -> None:
        self.credentials, self._fetcher, self._api_url = credentials, fetcher, api_url.rstrip("/")
        self._delays: tuple[float, ...] = RETRY_DELAYS if patient else ()
        self._seconds = _PATIENT_SECONDS if patient else _HURRIED_SECONDS
        self._access_token, self._expires_at = "", 0.0
        self._sent_at: deque[float] = deque(maxlen=REQUESTS_A_MINUTE)

    async def call(self, path: str, body: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """Gives the API's answer to a GET, or with a body to a POST."""
        response = await self._signed(path, body)
        if response.status == 401:  # an access token can end before its time
            self._expires_at = 0.0
            response = await self._signed(path, body)
        if response.status != 200:
            raise self._refusal(response)
        if (answer := _object_in(response)) is None:
            raise not_googles()
        return answer

    async def exchange(self, code: str, verifier: str, redirect_uri: str) -> str:
        """Trades the code of a sign-in for a refresh token."""
        form = {"grant_type": "authorization_code", "code": code, "code_verifier": verifier}
        answer = await self._tokens(self._client() | form | {"redirect_uri": redirect_uri}, Message("Sign in again."))
        if SCOPE not in str(answer.get("scope", SCOPE)).split():
            raise InputError(Message("Google gave no leave to read Search Console. Sign in again, and allow it."))
        if not is_plain(answer.get("refresh_token")):
            raise InputError(sentences(Message("Google gave no lasting token."), Message("Sign in again.")))
        return str(answer["refresh_token"])

    async def revoke(self) -> None:
        form = urlencode({"token": self.credentials.refresh_token})
        response = await self._send(self.credentials.revoke_url, _FORM, form)
        was_dead = (_object_in(response) or {}).get("error") == "invalid_token"
        if not (response.ok or was_dead):
            raise ArpentError(self._said(response))

    async def _signed(self, path: str, body: Mapping[str, Any] | None) -> Response:
        if time.time() >= self._expires_at:
            await self._renew()
        headers = {"Authorization": f"Bearer {self._access_token}", "Content-Type": "application/json"}
        if self.credentials.quota_project:
            headers["X-Goog-User-Project"] = self.credentials.quota_project
        return await self._send(self._api_url + path, headers, json.dumps(body) if body else None)

    async def _renew(self) -> None:
        if self.credentials.private_key:
            form = {"grant_type": "urn:ietf:params:oauth:grant-type:jwt-bearer"}
            form["assertion"] = signed_assertion(self.credentials)
            way_out: str = Message("Check that its key still exists, and that this machine's clock is right.")
        else:
            form = self._client() | {"grant_type": "refresh_token", "refresh_token": self.credentials.refresh_token}
            ended = Message("The sign-in has expired or was revoked. Sign in again.")
            way_out = sentences(ended, CommandHint("Run: arpent google login"))
        answer = await self._tokens(form, way_out)
        lifetime = answer.get("expires_in")
        self._access_token = answer["access_token"]
        self._expires_at = time.time() + (lifetime if isinstance(lifetime, int) else 3600) - 300

    def _client(self) -> dict[str, str]:
        return {"client_id": self.credentials.client_id, "client_secret": self.credentials.client_secret}

    async def _tokens(self, form: Mapping[str, str], way_out: str) -> dict[str, Any]:
        response = await self._send(self.credentials.token_url, _FORM, urlencode(form))
        answer = _object_in(response) or {}
        if response.ok and is_plain(answer.get("access_token")):
            return answer
        if "error" not in answer:
            raise not_googles()
        said = self._said(response, *(form.get(name, "") for name in ("code", "code_verifier", "assertion")))
        fault = Message("Google refused the credentials of {name} ({said}).", name=self.credentials.name, said=said)
        if answer["error"] in ("invalid_client", "deleted_client", "unauthorized_client"):
            way_out = Message("Download the client's file from Google Cloud again, and sign in with it.")
        raise InputError(sentences(fault, way_out))

    async def _send(self, url: str, headers: Mapping[str, str], body: str | None) -> Response:
        """Asks until the answer is no passing fault. The fetcher itself waits out a 429."""
        content = body.encode() if body else None
        request = Request(_ANSWER_BYTES, self._seconds, headers, content, uses_jar=False, is_api=True)
        delays = iter(self._delays)
        while True:
            await self._keep_to_quota()
            response = await self._fetcher.get(url, request)
            reasons = set() if response.ok else _fault(response)[1]
            if reasons & _QUOTA_REASONS:
                fault = Message("Search Console's quota is spent ({said}).", said=self._said(response))
                raise ArpentError(sentences(fault, Message("Wait 15 minutes, or a day if that is not enough.")))
            is_throttled = response.status == 429 or response.gave_up
            if not (response.failure or is_throttled or response.status >= 500 or reasons & _RATE_REASONS):
                return response
            may_pass = not is_throttled and response.failure not in (Failure.TLS, Failure.REFUSED_ADDRESS)
            if not may_pass or (delay := next(delays, None)) is None:
                raise self._unavailable(response)
            waiting = Message("Google did not answer: trying again in {seconds} s.", seconds=round(delay))
            self._fetcher.notify(waiting)
            await asyncio.sleep(delay)

    async def _keep_to_quota(self) -> None:
        if len(self._sent_at) == self._sent_at.maxlen:
            await asyncio.sleep(max(self._sent_at[0] + 60 - time.monotonic(), 0))
        self._sent_at.append(time.monotonic())

    def _unavailable(self, response: Response) -> ArpentError:
        if response.failure:
            return ArpentError(Message("Cannot reach Google: {cause}.", cause=response.detail))
        said = self._said(response)
        return ArpentError(Message("Google is limiting requests or is down ({said}). Try again later.", said=said))

    def _refusal(self, response: Response) -> ArpentError:
        name, said = self.credentials.name, self._said(response)
        fault = Message("Search Console refused the request of {name} ({said}).", name=name, said=said)
        is_forbidden = response.status == 403 and _fault(response)[1] <= {"forbidden"}
        return NoAccessError(fault) if is_forbidden else InputError(fault)

    def _said(self, response: Response, *more_secrets: str) -> str:
        """Quotes a refusal, less any secret that it repeats."""
        text, own = _fault(response)[0], self.credentials
        for secret in filter(None, (own.refresh_token, own.client_secret, self._access_token, *more_secrets)):
            text = text.replace(secret, "***") if len(secret) > 7 else text
        return f"HTTP {response.status}: {one_line(text)[:500].rstrip('.')}" if text else response.outcome


@asynccontextmanager
async def open_session(
    settings: Settings, credentials: Credentials, *, patient: bool, notify: Callable[[str], None] = lambda notice: None
) -> AsyncIterator[Session]:
    """Opens a session. One that is not `patient` has someone waiting for it, and gives up sooner.

    The endpoint of the credentials is trusted: one that came over the network was checked as it came.
    """
    api_url = normalise(settings.search_console_url)
    if api_url is None:
        raise not_googles()
    if not patient:
        settings = settings.model_copy(update={"max_wait_seconds": min(settings.max_wait_seconds, _HURRIED_SECONDS)})
    config = fetch_config(settings, map(authority_of, (api_url, credentials.token_url)), 1)
    async with Fetcher(config, notify) as fetcher:
        yield Session(fetcher, credentials, api_url, patient=patient)


def signed_assertion(account: Credentials) -> str:
    """Signs a service account's request for a token."""
    try:  # google-auth is an extra
        from google.auth import crypt, jwt
    except ImportError:
        raise InputError(Message("A service account needs an extra: pip install 'arpent[google]'")) from None
    signer: Any = crypt.RSASigner
    encode: Any = jwt.encode
    issued = int(time.time())
    claims = {"iss": account.account, "scope": SCOPE, "aud": TOKEN_URL, "iat": issued, "exp": issued + 3600}
    try:
        return str(encode(signer.from_string(account.private_key, account.key_id or None), claims).decode())
    except (ValueError, TypeError):
        raise InputError(Message("The key of {name} is damaged. Create another.", name=account.account)) from None


def not_googles() -> ArpentError:
    return ArpentError(Message("The answer is not one of the Search Console API. Check the endpoint and any proxy."))


def _object_in(response: Response) -> dict[str, Any] | None:
    try:
        answer = json.loads(response.body)
    except (ValueError, RecursionError):
        return None
    return answer if isinstance(answer, dict) else None


def _fault(response: Response) -> tuple[str, set[str]]:
    """Gives the text and the reasons of an error, of the API or of the token endpoint."""
    answer = _object_in(response) or {}
    error: Any = answer.get("error")
    if isinstance(error, str):
        return f"{error}, {answer['error_description']}" if "error_description" in answer else error, set()
    try:
        text, reasons = str(error["message"]), {str(item["reason"]) for item in error.get("errors", ())}
    except (KeyError, TypeError):  # a proxy's page, and not Google's
        return "", set()
    return text, reasons | ({"quotaExceeded"} if "load quota" in text.lower() else set())
