"""Decides which requests carry the user's headers and tokens, and keeps cookies off plain HTTP."""

from collections.abc import Mapping, Sequence

import aiohttp
from yarl import URL

from arpent.core.redaction import split_tokens
from arpent.core.sites import TypedSite
from arpent.core.urls import origin_of, site_key


class Credentials:
    """A run's secrets. Each goes to its own site alone, and over plain HTTP only if the user typed `http://`."""

    def __init__(self, site: str | None, headers: Mapping[str, str]) -> None:
        self._site, self._headers = site, headers
        self._public = {name: value for name, value in headers.items() if name == "User-Agent"}
        self._typed_http: set[str] = set()
        # Tokens are added to a URL as it is sent, so that no response, and nothing made from one, holds them.
        self._tokens: dict[str, str] = {}

    def add(self, typed: TypedSite) -> None:
        if typed.typed_http:
            self._typed_http.add(typed.key)
        if typed.tokens:
            self._tokens[_place(typed.url)] = typed.tokens

    def are_withheld(self, url: str) -> bool:
        """Says whether the URL's site has secrets that this URL is not safe for."""
        if self._is_safe(url):
            return False
        site = site_key(url)
        has_headers = site == self._site and len(self._headers) > len(self._public)
        return has_headers or any(place.startswith(f"{site}/") for place in self._tokens)

    def headers_for(self, url: str) -> Mapping[str, str]:
        if site_key(url) != self._site:
            return {}
        return self._headers if self._is_safe(url) else self._public

    def with_tokens(self, url: str) -> str:
        tokens = self._tokens and self._is_safe(url) and self._tokens.get(_place(url))
        return f"{url}{'&' if '?' in url else '?'}{tokens}" if tokens else url

    def hide_tokens(self, target: str) -> str:
        """Takes the user's tokens out of a redirect that repeats them, to be sent with its request instead."""
        if not self._tokens:
            return target
        url, tokens = split_tokens(target)
        typed = {token for each in self._tokens.values() for token in each.split("&")}
        if typed.isdisjoint(tokens.split("&")):
            return target
        self._tokens[_place(url)] = tokens
        return url

    def _is_safe(self, url: str) -> bool:
        return url.startswith("https:") or site_key(url) in self._typed_http


class SecureCookieJar(aiohttp.CookieJar):
    """Keeps a cookie that came over HTTPS for HTTPS, since it may stand for the user's password."""

    def update_cookies_from_headers(self, headers: Sequence[str], response_url: URL) -> None:
        if response_url.scheme == "https":
            headers = [secured(line) for line in headers]
        super().update_cookies_from_headers(headers, response_url)


def secured(set_cookie: str) -> str:
    return f"{set_cookie.rstrip('; ')}; Secure"


def _place(url: str) -> str:
    return site_key(url) + url.removeprefix(origin_of(url))
