"""A stamp names one version of a response by its headers, so that a later audit can know it without its body."""

import time
from email.utils import mktime_tz, parsedate_tz
from functools import lru_cache
from hashlib import blake2b

from arpent.core.responses import Response
from arpent.http.etags import if_none_match
from arpent.http.headers import is_sendable

# Each header from which a page's facts are read; the home page has more, and is always read. `Vary` shows that a
# server has started to compress, even if it does not say so to a HEAD.
STAMPED_HEADERS = ("content-type", "x-robots-tag", "link", "refresh", "content-security-policy", "vary")
_ETAG, _DATE = "e", "d"  # open a stamp's validator
_VALIDATOR_LENGTH = 200


def stamp_of(response: Response, scope: str) -> str:
    """Gives a digest, the declared length and a validator, or nothing if a change could pass unseen.

    `scope` stands for all else that decides what is read from the response.
    """
    headers = response.headers
    etag, date = headers.get("etag"), headers.get("last-modified")
    if not (etag or date) or response.status != 200 or not response.media_type:
        return ""
    if date and _is_too_recent(date, headers.get("date")):
        date = None  # so a file that was read in its first second has another digest later, and is read again
    length = headers.get("content-length", "")
    length = length if length.isdecimal() else ""
    # A program that builds a page often gives the date of its article, which a new menu leaves as it is.
    is_vague = not (etag or (date and length))
    validator = f"{_ETAG}{etag}" if etag else f"{_DATE}{date}"
    is_usable = len(validator) <= _VALIDATOR_LENGTH and is_sendable("ETag", validator)
    if is_vague or not is_usable:
        return ""
    if any(hop.status < 300 for hop in response.redirects):  # a refresh, which only a body shows
        return ""
    way = response.final_url, response.redirects, response.is_compressed
    parts = scope, etag, date, *way, *map(headers.get, STAMPED_HEADERS)
    return f"{blake2b(ascii(parts).encode(), digest_size=8).hexdigest()} {length} {validator}"


def has_stamp(response: Response, scope: str, stamp: str) -> bool:
    """Tells whether the response is of that version. With an ETag, a length counts only where both declare one."""
    if not (own := stamp_of(response, scope)):
        return False
    (digest, length, _), (earlier, earlier_length, _) = own.split(" ", 2), stamp.split(" ", 2)
    return digest == earlier and (length == earlier_length or not (length and earlier_length))


def condition_of(stamp: str) -> dict[str, str]:
    """Gives the header that asks for anything but that version."""
    validator = stamp.split(" ", 2)[2]
    kind, value = validator[0], validator[1:]
    return {"If-None-Match": if_none_match(value)} if kind == _ETAG else {"If-Modified-Since": value}


def _is_too_recent(modified: str, sent: str | None) -> bool:
    """Tells whether a second change could have the same date, and so the same ETag on a server such as nginx."""
    moment = _moment(modified)
    return moment is None or moment >= ((sent and _moment(sent)) or int(time.time()))


@lru_cache(maxsize=256)
def _moment(date: str) -> int | None:
    try:
        return mktime_tz(parts) if (parts := parsedate_tz(date)) else None
    except (ValueError, OverflowError):
        return None
