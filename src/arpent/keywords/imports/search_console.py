"""The Search Analytics API of Google Search Console. Its calls block, so run them in a thread from async code."""

import json
import time
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import Any
from urllib.parse import quote

from arpent.core.errors import ArpentError, InputError
from arpent.core.limits import IMPORT_ROWS
from arpent.core.urls import host_of, normalise, path_of, site_key
from arpent.keywords.models.keywords import SearchRow

_TIMEOUT_SECONDS = 120.0


class GoogleAccount:
    """Signs requests for a Google account."""

    def __init__(self, path: Path, scope: str) -> None:
        """`path` holds a service account's key, or an authorized user's refresh token."""
        try:  # google-auth is an extra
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


HISTORY_DAYS = 489  # 16 months
LAG_DAYS = 3  # the latest days have no final data

_SCOPE = "https://www.googleapis.com/auth/webmasters.readonly"
_PAGE_ROWS = 25_000  # the most that Google gives
_RETRY_DELAYS = (2.0, 15.0, 60.0)  # the last outlasts the quota for a minute
_RATE_REASONS = {"rateLimitExceeded", "userRateLimitExceeded"}
_QUOTA_REASONS = {"quotaExceeded", "dailyLimitExceeded"}


class SearchConsole:
    def __init__(self, credentials: Path, endpoint: str, retry_delays: Sequence[float] = _RETRY_DELAYS) -> None:
        self._account = GoogleAccount(credentials, _SCOPE)
        self._sites = f"{endpoint.rstrip('/')}/webmasters/v3/sites"
        self._retry_delays = retry_delays

    def find_property(self, site_url: str) -> str:
        """The property that covers a site: `sc-domain:example.com` or `https://www.example.com/`."""
        try:
            entries = self._call(self._sites).get("siteEntry", [])
            names = [str(entry["siteUrl"]) for entry in entries if entry["permissionLevel"] != "siteUnverifiedUser"]
        except (KeyError, TypeError) as error:
            raise _unexpected() from error
        fits = [(fit, name) for name in names if (fit := _fit(name, site_url))]
        if fits:
            return max(fits)[1]
        others = ", ".join(sorted(names)[:10]) + (", …" if len(names) > 10 else "")
        raise InputError(f"{self._no_access(site_url)} It can read {others or 'no property'}.")

    def rows(self, property_name: str, site_url: str, start: date, end: date) -> Iterator[SearchRow]:
        """Each query, page and country from `start` to `end` inclusive, without the property's other sites."""
        url = f"{self._sites}/{quote(property_name, safe='')}/searchAnalytics/query"
        query = {
            "startDate": start.isoformat(),
            "endDate": end.isoformat(),
            "dimensions": ["query", "page", "country"],
            "rowLimit": _PAGE_ROWS,
        }
        site, read = site_key(site_url), 0
        while rows := _rows(self._call(url, {**query, "startRow": read}, property_name)):
            read += len(rows)
            if read > IMPORT_ROWS:
                raise InputError(f"Search Console has more than {IMPORT_ROWS:,} rows for these dates. Ask for fewer.")
            yield from (row for row in rows if (page := normalise(row.page)) and site_key(page) == site)

    def _call(self, url: str, body: dict[str, Any] | None = None, property_name: str = "") -> dict[str, Any]:
        delays = iter(self._retry_delays)
        while True:
            status, answer = self._account.request(url, body)
            if status == 200:
                if not isinstance(answer, dict):
                    raise _unexpected()
                return answer
            message, reasons = _fault(answer)
            said = f"HTTP {status}: {message}" if message else f"HTTP {status}"
            if reasons & _QUOTA_REASONS or "load quota" in message.lower():
                raise ArpentError(f"Search Console's quota is spent ({said}). Wait 15 minutes, or ask for fewer days.")
            if status == 429 or status >= 500 or reasons & _RATE_REASONS:
                if (delay := next(delays, None)) is None:
                    raise ArpentError(f"Search Console is limiting requests or is down ({said}). Try again later.")
                time.sleep(delay)
            elif property_name and status == 403 and reasons <= {"forbidden"}:
                raise InputError(self._no_access(property_name))
            else:
                raise InputError(f"Search Console refused the request of {self._account.name} ({said}).")

    def _no_access(self, site: str) -> str:
        return (
            f"Search Console gives {self._account.name} no access to {site}. "
            "Add that account under Settings, Users and permissions."
        )


def _fit(name: str, site_url: str) -> tuple[int, int] | None:
    """Ranks a property for a site: a domain property first, then the site's own prefix, then a variant of it."""
    if name.startswith("sc-domain:"):
        domain = normalise(f"https://{name.removeprefix('sc-domain:')}")
        return (3, len(domain)) if domain and f".{host_of(site_url)}".endswith(f".{host_of(domain)}") else None
    prefix = normalise(name)
    if not prefix or site_key(prefix) != site_key(site_url) or not f"{path_of(site_url)}/".startswith(path_of(prefix)):
        return None
    return (2, -len(prefix)) if f"{site_url}/".startswith(prefix) else (1, prefix.startswith("https:"))


def _rows(answer: dict[str, Any]) -> list[SearchRow]:
    try:
        return [_row(row) for row in answer.get("rows") or ()]
    except (KeyError, TypeError, ValueError) as error:
        raise _unexpected() from error


def _row(row: dict[str, Any]) -> SearchRow:
    query, page, country = map(str, row["keys"])
    return SearchRow(query, page, country, *(float(row.get(name, 0)) for name in ("clicks", "impressions", "position")))


def _fault(answer: Any) -> tuple[str, set[str]]:
    try:
        return str(answer["error"]["message"])[:500], {item["reason"] for item in answer["error"].get("errors", ())}
    except (KeyError, TypeError):  # a proxy's page, and not Google's
        return "", set()


def _unexpected() -> ArpentError:
    return ArpentError("The answer is not one of the Search Console API. Check the endpoint and any proxy.")
