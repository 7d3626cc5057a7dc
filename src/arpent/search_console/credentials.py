"""Google's JSON files: an OAuth client, a service account's key, and an authorized user's file."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from arpent.core.errors import InputError
from arpent.core.messages import Message, sentences
from arpent.core.urls import authority_of, host_of, is_loopback, normalise, origin_of

SCOPE = "https://www.googleapis.com/auth/webmasters.readonly"
TOKEN_URL = "https://oauth2.googleapis.com/token"

_AUTH_URL = "https://accounts.google.com/o/oauth2/v2/auth"
_GOOGLE_HOSTS = ("accounts.google.com", "oauth2.googleapis.com", "www.googleapis.com")
_FILE_BYTES = 100_000
_PLAIN = re.compile(r"[!-~]{1,2048}")  # fit for a header, a form and the database


@dataclass(frozen=True, slots=True)
class Credentials:
    """What a file gives. It is an OAuth client alone until a sign-in adds a refresh token."""

    token_url: str
    auth_url: str = ""
    client_id: str = ""
    client_secret: str = field(default="", repr=False)
    refresh_token: str = field(default="", repr=False)
    private_key: str = field(default="", repr=False)
    key_id: str = ""
    account: str = ""
    project: str = ""
    quota_project: str = ""
    redirect_uris: list[str] | None = None  # a web client's. A desktop client takes any address on loopback

    @property
    def is_client(self) -> bool:
        return not (self.refresh_token or self.private_key)

    @property
    def name(self) -> str:
        return self.account or Message("your Google account")

    @property
    def revoke_url(self) -> str:
        return f"{origin_of(TOKEN_URL if is_googles(self.token_url) else self.token_url)}/revoke"


def is_googles(url: str) -> bool:
    return url.startswith("https://") and authority_of(url) in _GOOGLE_HOSTS


def is_plain(value: object) -> bool:
    """Whether a value from a file or from Google is one word of ASCII, as ids and tokens are."""
    return isinstance(value, str) and _PLAIN.fullmatch(value) is not None


def read_credentials(data: bytes, name: str) -> Credentials:
    """Reads any of the three files. No refusal quotes the file, since it holds secrets."""
    try:
        if len(data) > _FILE_BYTES:
            raise ValueError
        return _credentials(json.loads(data), name)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        fault = Message("{file} is not the JSON file of a Google OAuth client or of a service account.", file=name)
        way_out = Message("Download one in Google Cloud, under APIs and services, then Credentials.")
        raise InputError(sentences(fault, way_out)) from None


def _credentials(content: dict[str, Any], name: str) -> Credentials:
    client = content.get("installed") or content.get("web")
    info = client or content

    def word(key: str, *, needed: bool = True) -> str:
        if (needed or info.get(key)) and not is_plain(info[key]):
            raise ValueError
        return str(info.get(key) or "")

    token_url, project = _endpoint(info.get("token_uri") or TOKEN_URL, name), word("project_id", needed=False)
    if client:
        return Credentials(
            token_url,
            _endpoint(info.get("auth_uri") or _AUTH_URL, name),
            word("client_id"),
            word("client_secret"),
            project=project,
            redirect_uris=None if content.get("installed") else list(filter(is_plain, info.get("redirect_uris", ()))),
        )
    quota_project = word("quota_project_id", needed=False)
    if "private_key" in info:
        if "PRIVATE KEY" not in info["private_key"].strip():
            raise ValueError
        return Credentials(
            token_url,
            private_key=info["private_key"],
            key_id=word("private_key_id", needed=False),
            account=word("client_email"),
            project=project,
            quota_project=quota_project,
        )
    return Credentials(
        token_url,
        client_id=word("client_id"),
        client_secret=word("client_secret"),
        refresh_token=word("refresh_token"),
        account=word("account", needed=False),
        quota_project=quota_project,
    )


def _endpoint(address: str, name: str) -> str:
    url = normalise(address)
    if url is None:
        raise ValueError
    if url.startswith("http:") and not is_loopback(host_of(url)):
        fault = Message("{file} would send secrets to {host} without HTTPS.", file=name, host=authority_of(url))
        raise InputError(fault)
    return url
