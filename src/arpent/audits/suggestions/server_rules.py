"""Writes a redirect as a rule of nginx or Apache. No character of an address can act as a part of the rule."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote, unquote_to_bytes, urlsplit

from arpent.audits.models.suggestions import Server, SuggestedRedirect

_LONGEST = 4000  # characters of one rule; nginx reads no longer word
_PLAIN_PATH = re.compile(rb"(?:/[\w.~+,=@-]+)*/?")
_SPECIAL = re.compile(rb"[^\w/=~,@&-]")
_HEADS = {
    Server.NGINX: "# Include these rules in the site's server block.\n",
    Server.APACHE: "# Put these rules in the site's VirtualHost, before any other RewriteRule.\nRewriteEngine On\n",
}


def nginx_rule(url: str, target: str, *, exact: bool) -> str | None:
    """Unless `exact` is set, an address with no query is redirected whatever query a visitor adds."""
    answer, path = f'{{ return 301 "{_encoded(target)}"; }}', unquote_to_bytes(urlsplit(url).path)
    if exact or _needs_request_line(url):
        return _if_short(f'if ($request_uri ~ "^{_request_pattern(url)}\\z") {answer}')
    if _PLAIN_PATH.fullmatch(path) and "%" not in url:  # or two spellings would give one location, which nginx refuses
        return _if_short(f'location = "{path.decode()}" {answer}')
    return _if_short(f'if ($uri ~ "^{_pattern(path)}\\z") {answer}')


def apache_rule(url: str, target: str, *, exact: bool) -> str | None:
    if exact or _needs_request_line(url):
        condition = f'%{{THE_REQUEST}} "^\\S+\\s{_request_pattern(url)}\\s"'
    else:
        condition = f'%{{REQUEST_URI}} "^{_pattern(unquote_to_bytes(urlsplit(url).path))}\\z"'
    literal = _encoded(target).replace("%", "\\%")
    return _if_short(f'RewriteCond {condition}\nRewriteRule ^ "{literal}" [R=301,L,NE,QSD]')


def rule_lines(redirects: Iterable[SuggestedRedirect], server: Server) -> Iterator[str]:
    """Gives a file of rules, each once: one path may be dead with and without `www.`."""
    yield _HEADS[server]
    by_request = {
        (rule or "").partition("\n" if server is Server.APACHE else " { ")[0]: rule
        for rule in (getattr(each, server) for each in redirects)
    }
    yield from (f"{rule}\n" for rule in by_request.values() if rule)


def _needs_request_line(url: str) -> bool:
    """Tells whether the path that a server compares, decoded and with its slashes merged, would not name it."""
    parts = urlsplit(url)
    return bool(parts.query) or "//" in parts.path or "%2f" in parts.path.lower() or b"\0" in unquote_to_bytes(url)


def _request_pattern(url: str) -> str:
    parts = urlsplit(url)
    return _pattern(f"{parts.path}{'?' * bool(parts.query)}{parts.query}".encode())


def _pattern(text: bytes) -> str:
    return _SPECIAL.sub(
        lambda found: b"\\" + (found[0] if found[0] in b".?+" else b"x%02X" % found[0][0]), text
    ).decode()


def _encoded(url: str) -> str:
    """Leaves no quote, space, backslash, brace or `$`, which would start a variable."""
    return quote(url, safe="%/:?=&@!+,;()*[]")


def _if_short(rule: str) -> str | None:
    return rule if len(rule) <= _LONGEST else None
