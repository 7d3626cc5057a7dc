"""A server on loopback that follows Google's documentation of its sign-in and of the Search Console API."""

import hashlib
import json
import re
import secrets
import threading
from base64 import urlsafe_b64encode
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from google.auth import jwt

SITE = "https://www.shop.example/"
DOMAIN = "sc-domain:shop.example"
ACCOUNT = "reader@project.example"
SCOPE = "https://www.googleapis.com/auth/webmasters.readonly"
CLIENT = {"client_id": "1.apps.example", "client_secret": "the-client-secret"}
HANG_UP = object()


class Hit(NamedTuple):
    """What a page earned for a query on a day. A query of None is one that Google hides."""

    date: date
    query: str | None
    page: str = SITE
    clicks: int = 1
    impressions: int = 4
    position: float = 2.5
    country: str = "fra"


def ago(days):
    return datetime.now(UTC).date() - timedelta(days=days)


def fault(status, reason, message="No."):
    return status, {"error": {"code": status, "message": message, "errors": [{"reason": reason}]}}


@cache
def _key():
    return rsa.generate_private_key(65537, 2048)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path, _, query = self.path.partition("?")
        self.answer(self.server.consent(dict(parse_qsl(query))) if path == "/auth" else self.api(None))

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if self.path in ("/token", "/revoke"):
            assert self.headers["Content-Type"] == "application/x-www-form-urlencoded"
            self.answer(getattr(self.server, self.path[1:])(dict(parse_qsl(body))))
        else:
            self.answer(self.api(json.loads(body)))

    def api(self, query):
        google = self.server
        if self.headers["Authorization"].removeprefix("Bearer ") not in google.access_tokens:
            return fault(401, "authError")
        if refusal := google.faults.pop(0) if google.faults else query and google.fails(query):
            return refusal
        if self.path == "/webmasters/v3/sites":
            entries = [{"siteUrl": name, "permissionLevel": level} for name, level in google.sites.items()]
            return 200, {"siteEntry": entries} if entries else {}
        name = unquote(re.fullmatch("/webmasters/v3/sites/([^/:]+)/searchAnalytics/query", self.path)[1])
        return google.analytics(name, query)

    def answer(self, reply):
        if reply is HANG_UP:
            return
        status, content, *headers = reply
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for header in (*headers, ("Content-Length", str(len(body)))):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Google(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        self.sites, self.hits, self.last_final = {DOMAIN: "siteOwner"}, [], ago(3)
        self.faults, self.fails = [], lambda query: None  # the next answers, and one that a query decides
        self.queries, self.codes, self.access_tokens, self.refresh_tokens = [], {}, set(), set()
        self.denies, self.granted_scope, self.redirect_uris = False, SCOPE, None

    def consent(self, asked):
        assert (asked["client_id"], asked["scope"], asked["response_type"]) == (CLIENT["client_id"], SCOPE, "code")
        back = asked["redirect_uri"]
        is_loopback = urlsplit(back).hostname in ("127.0.0.1", "localhost")
        if not (is_loopback if self.redirect_uris is None else back in self.redirect_uris):
            return 400, b"redirect_uri_mismatch"
        code = f"4/{secrets.token_urlsafe()}"
        self.codes[code] = asked
        answer = {"error": "access_denied"} if self.denies else {"code": code, "scope": SCOPE}
        return 302, b"", ("Location", f"{back}?{urlencode({'state': asked['state'], **answer})}")

    def token(self, form):
        given = {"access_token": f"ya29.{secrets.token_urlsafe()}", "expires_in": 3599, "scope": self.granted_scope}
        if form["grant_type"] == "urn:ietf:params:oauth:grant-type:jwt-bearer":
            public = _key().public_key()
            pem = public.public_bytes(serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo)
            claims = jwt.decode(form["assertion"], pem, audience="https://oauth2.googleapis.com/token")
            good = (claims["iss"], claims["scope"]) == (ACCOUNT, SCOPE)
        elif not CLIENT.items() <= form.items():
            return 401, {"error": "invalid_client", "error_description": "Unauthorized"}
        elif form["grant_type"] == "refresh_token":
            good = form["refresh_token"] in self.refresh_tokens
        else:
            asked = self.codes.pop(form["code"], {})
            challenge = urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).decode().rstrip("=")
            proof = {"code_challenge": challenge, "code_challenge_method": "S256", "redirect_uri": form["redirect_uri"]}
            good = proof.items() <= asked.items() and 43 <= len(form["code_verifier"]) <= 128
            if good and asked.get("access_type") == "offline":
                given["refresh_token"] = f"1//{secrets.token_urlsafe()}"
                self.refresh_tokens.add(given["refresh_token"])
        if not good:  # it quotes the token, as a proxy might
            said = f"Token {form.get('refresh_token', '')} has been expired or revoked."
            return 400, {"error": "invalid_grant", "error_description": said}
        self.access_tokens.add(given["access_token"])
        return 200, given

    def revoke(self, form):
        if form["token"] not in self.refresh_tokens:
            return 400, {"error": "invalid_token"}
        self.refresh_tokens.remove(form["token"])
        return 200, {}

    def analytics(self, name, query):
        if self.sites.get(name, "siteUnverifiedUser") == "siteUnverifiedUser":
            return fault(403, "forbidden")
        if query["rowLimit"] > 25_000:
            return fault(400, "invalid")
        self.queries.append(query | {"property": name})
        last = min(query["endDate"], str(self.last_final)) if query.get("dataState") != "all" else query["endDate"]
        filters = [each for group in query.get("dimensionFilterGroups", ()) for each in group["filters"]]
        assert all((each["dimension"], each["operator"]) == ("page", "includingRegex") for each in filters)
        groups = {}
        for hit in self.hits:
            held = name.startswith("sc-domain:") or hit.page.startswith(name)
            wanted = query["startDate"] <= str(hit.date) <= last
            keys = tuple(getattr(hit, dimension) for dimension in query["dimensions"])
            if (
                held
                and wanted
                and None not in keys
                and all(re.search(each["expression"], hit.page) for each in filters)
            ):
                groups.setdefault(tuple(map(str, keys)), []).append(hit)
        rows = sorted((_row(keys, hits) for keys, hits in groups.items()), key=lambda row: -row["clicks"])
        rows = rows[query["startRow"] :][: query["rowLimit"]]
        return 200, {"rows": rows} if rows else {"responseAggregationType": "byPage"}

    def days_asked(self):
        """The days whose pages were asked for since the last call, by how long ago they are."""
        asked, self.queries = self.queries, []
        assert all(each["startDate"] == each["endDate"] for each in asked if each["dimensions"] != ["date"])
        days = {each["startDate"] for each in asked if each["dimensions"] == ["page"]}
        return sorted((ago(0) - date.fromisoformat(day)).days for day in days)

    def client_file(self, redirect_uris=None, **changes):
        """A desktop client's file, or with its redirect URIs a web client's."""
        self.redirect_uris = redirect_uris
        client = CLIENT | {"project_id": "tea-1", "auth_uri": f"{self.url}/auth", "token_uri": f"{self.url}/token"}
        client |= {"redirect_uris": redirect_uris or ["http://localhost"], **changes}
        return json.dumps({"installed" if redirect_uris is None else "web": client})

    def key_file(self):
        form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        key = {"type": "service_account", "client_email": ACCOUNT, "private_key": _key().private_bytes(*form).decode()}
        return json.dumps(key | {"token_uri": f"{self.url}/token"})

    def user_file(self):
        self.refresh_tokens.add(token := f"1//{secrets.token_urlsafe()}")
        return json.dumps(
            {"type": "authorized_user", **CLIENT, "refresh_token": token, "token_uri": f"{self.url}/token"}
        )


def _row(keys, hits):
    clicks, impressions = (float(sum(getattr(hit, name) for hit in hits)) for name in ("clicks", "impressions"))
    position = sum(hit.position * hit.impressions for hit in hits) / impressions
    return {
        "keys": keys,
        "clicks": clicks,
        "impressions": impressions,
        "ctr": clicks / impressions,
        "position": position,
    }


@contextmanager
def serving_google():
    with Google() as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        yield server
        server.shutdown()
