"""Reads the lines of a log, in each format that web servers write, into the same fields."""

import json
import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import lru_cache
from operator import itemgetter
from typing import Any, Protocol
from urllib.parse import unquote

# Host, client's address, time, target, status, referrer, user agent, forwarded addresses. Any may be empty.
Entry = tuple[str, str, str, str, str, str, str, str]

# A class that leaves out one character alone is several times as quick to match as any other.
_NCSA = re.compile(
    r"(?!#)(?:([0-9_.-]*+[A-Za-z][\w.-]*+(?::\d++)?) (?=[\da-fA-F]*+[.:]))?([^ ]++) [^\[]*+\[([^\]]++)\] "
    r'"(?:[A-Z]++ ([^ "]*+))?[^"]*+" (\d\d\d) [^ ]++(?: "([^"]*+)" "([^"]*+)"(?: "([\w.:, ]++)")?.*| [^"]*+|)'
)
_MONTHS = {name: f"{at:02}" for at, name in enumerate(re.findall("...", "JanFebMarAprMayJunJulAugSepOctNovDec"), 1)}
_SECONDS = {f":{second:02}": second for second in range(60)}
_NCSA_TIME = re.compile(r"\[?(\d\d)/(\w{3})/(\d{4}):(\d\d:\d\d:\d\d)\S* ([+-]\d{4})\]?")

# For each field of an entry, its names in JSON logs, in lower case and without punctuation, the surest first.
# They cover nginx's variables, Caddy, Traefik, Cloudflare, Google Cloud and the Elastic Common Schema.
_JSON_NAMES = (
    "clientrequesthost requesthost httphost vhost urldomain servername host",
    "requestclientip clientip clienthost remoteaddr remoteaddress remoteip requestremoteip httprequestremoteip "
    "sourceip remotehost ip client",
    "edgestarttimestamp startutc timeiso8601 timelocal timestamp time ts datetime date msec",
    "clientrequesturi requesturi httprequestrequesturl requestpath urloriginal request url uri path",
    "edgeresponsestatus downstreamstatus httprequeststatus httpresponsestatuscode status statuscode responsestatus",
    "clientrequestreferer httpreferer httpreferrer requestheadersreferer httprequestreferer referer referrer",
    "clientrequestuseragent httpuseragent requestheadersuseragent requestuseragent httprequestuseragent "
    "useragentoriginal useragent agent ua",
    "httpxforwardedfor xforwardedfor",
)
_W3C_NAMES = (
    *("x-host-header cs-host cs(host)", "c-ip", "date", "time", "cs-uri-stem cs-uri", "cs-uri-query"),
    *("sc-status", "cs(referer) cs(referrer)", "cs(user-agent)", "x-forwarded-for cs(x-forwarded-for)"),
)


class Format(Protocol):
    name: str

    def read(self, lines: Iterable[str]) -> list[Entry | None]:
        """Gives each line's fields, or None for one that is not of this format."""


class Ncsa:
    """The common and combined formats of Apache and nginx, with a virtual host before or other fields after."""

    name = "combined"

    def read(self, lines: Iterable[str]) -> list[Entry | None]:
        # Apache's two escapes are spelled as nginx spells them, so that every quote ends a field.
        plain = [line.replace(r"\\", r"\x5C").replace(r"\"", r"\x22") if "\\" in line else line for line in lines]
        return [found and found.groups("") for found in map(_NCSA.fullmatch, plain)]  # type: ignore[misc]


class JsonLines:
    name = "json"

    def read(self, lines: Iterable[str]) -> list[Entry | None]:
        return list(map(self._entry, lines))

    def _entry(self, line: str) -> Entry | None:
        try:
            flat = _flattened(json.loads(line), "", {}) if line.startswith("{") else {}
        except (ValueError, RecursionError):
            return None
        host, address, time, target, status, *rest = [str(flat.get(key, "")) for key in _json_keys(tuple(flat))]
        if " " in target and not target.startswith("/"):  # the whole request line
            target = target.split(" ")[1]
        if not (time and target and len(status) == 3 and status.isascii() and status.isdigit()):
            return None
        return host, address, time, target, status, rest[0], rest[1], rest[2]


class W3c:
    """The extended format of IIS and CloudFront, whose columns a `#Fields` line names, and may name anew."""

    name = "w3c"

    def __init__(self) -> None:
        self._count, self._pick = -1, itemgetter(0, 0)

    def read(self, lines: Iterable[str]) -> list[Entry | None]:
        return list(map(self._entry, lines))

    def _direct(self, line: str) -> None:
        if line.lower().startswith("#fields:"):
            names = line.lower()[8:].split()
            places = (next((names.index(n) for n in known.split() if n in names), -1) for known in _W3C_NAMES)
            self._count, self._pick = len(names), itemgetter(*places)

    def _entry(self, line: str) -> Entry | None:
        if line.startswith("#"):
            self._direct(line)
            return None
        cells = line.split("\t" if "\t" in line else None)
        if len(cells) != self._count:
            return None
        host, address, day, time, path, query, status, referrer, agent, forwarded = self._pick([*cells, ""])
        if not (day and path and len(status) == 3 and status.isascii() and status.isdigit()):
            return None
        target = path if query in ("", "-") else f"{path}?{query}"
        return host, address, f"{day}T{time}", target, status, referrer, _spaced(agent), forwarded


FORMATS: tuple[Callable[[], Format], ...] = (Ncsa, JsonLines, W3c)


def moment_of(written: str) -> int | None:
    """Reads a time as any of these formats writes it, into seconds since 1970. One with no zone is in UTC."""
    # A minute of `01/Mar/2026:10:00:00 +0000` is read once for all its seconds.
    if written[11:12] == ":" and (second := _SECONDS.get(written[17:20])) is not None:
        minute = _moment(f"{written[:17]}:00{written[20:]}")
        return minute and minute + second
    return _moment(written)


@lru_cache(maxsize=4096)
def _moment(written: str) -> int | None:
    try:
        if found := _NCSA_TIME.fullmatch(written):
            day, month, year, time, zone = found.groups()
            written = f"{year}-{_MONTHS.get(month)}-{day}T{time}{zone}"
        elif written.replace(".", "").isdigit():  # seconds, or their thousandths, millionths or billionths
            written = datetime.fromtimestamp(int(written.partition(".")[0][:10]), UTC).isoformat()
        moment = datetime.fromisoformat(written)
    except ValueError:
        return None
    is_plausible = 1990 < moment.year < 2200
    return int((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()) if is_plausible else None


def _flattened(record: dict[str, Any], path: str, flat: dict[str, Any]) -> dict[str, Any]:
    for name, value in record.items():
        if type(value) is dict:
            _flattened(value, path + name, flat)
        elif value is not None and value != []:
            flat[path + name] = value[0] if type(value) is list else value
    return flat


@lru_cache(maxsize=256)
def _json_keys(keys: tuple[str, ...]) -> list[str]:
    plain = {re.sub("[^a-z0-9]", "", key.lower()): key for key in keys}
    return [next((plain[name] for name in names.split() if name in plain), "\0") for names in _JSON_NAMES]


@lru_cache(maxsize=4096)
def _spaced(agent: str) -> str:
    return unquote(agent).replace("+", " ")
