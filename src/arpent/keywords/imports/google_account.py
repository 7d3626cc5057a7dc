"""Requests signed for a Google account. google-auth is an extra, so it is imported on first use."""

import json
from pathlib import Path
from typing import Any

from arpent.core.errors import ArpentError, InputError

_TIMEOUT_SECONDS = 120.0


class GoogleAccount:
    def __init__(self, path: Path, scope: str) -> None:
        """`path` holds a service account's key, or an authorized user's refresh token."""
        try:
            import requests
            from google.oauth2 import credentials, service_account
        except ImportError as error:
            raise InputError("Search Console needs an extra: pip install 'arpent[google]'") from error
        self._session = requests.Session()
        self._credentials: Any
        try:
            info = json.loads(path.read_bytes())
            if "private_key" in info:
                load: Any = service_account.Credentials.from_service_account_info
                self._credentials = load(info, scopes=[scope])
            else:
                load = credentials.Credentials.from_authorized_user_info
                self._credentials = load(info)
                if "token_uri" in info:  # the loader ignores it
                    self._credentials = self._credentials.with_token_uri(info["token_uri"])
        except OSError as error:
            raise InputError(f"Cannot read the credentials in {path}: {error.strerror}.") from error
        except (ValueError, TypeError, AttributeError) as error:
            raise InputError(
                f"{path} is neither a service account's JSON key nor an authorized user's file. "
                "Create a key in Google Cloud, under IAM, Service accounts."
            ) from error
        self.name: str = info.get("client_email") or info.get("account") or f"the account in {path}"

    def request(self, url: str, body: dict[str, Any] | None) -> tuple[int, Any]:
        """The status and the JSON (None if there is none) of a GET, or with a body a POST."""
        import requests
        from google.auth.exceptions import RefreshError, TransportError
        from google.auth.transport.requests import Request

        headers: dict[str, str] = {}
        try:
            # AuthorizedSession would also call an IAM service that Search Console has no use for.
            if not self._credentials.valid:
                self._credentials.refresh(Request(self._session))
            self._credentials.apply(headers)
            method = "GET" if body is None else "POST"
            response = self._session.request(method, url, json=body, headers=headers, timeout=_TIMEOUT_SECONDS)
        except RefreshError as error:
            raise InputError(f"Google refused the credentials of {self.name}: {str(error.args[0])[:300]}") from error
        except (TransportError, requests.RequestException) as error:
            raise ArpentError(f"Cannot reach Google: {error}") from error
        try:
            return response.status_code, response.json()
        except ValueError:
            return response.status_code, None
