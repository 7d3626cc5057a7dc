"""Tells whether a log is the site's own."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

from arpent.core.messages import Message
from arpent.core.redaction import split_tokens
from arpent.core.urls import fold_escapes, host_of, is_address, normalise, origin_of
from arpent.logs.formats import Entry

_ESCAPED_BYTE = re.compile(r"\\x([0-9a-fA-F]{2})")
_PLAIN_PATH, _PLAIN_LENGTH = re.compile(r"(?:/[\w-][\w.-]*+)++/?", re.ASCII), 1000  # nothing in it is respelt
_FILE = re.compile(r"\.(?!(?:x?html?|php|aspx?|jsp)$)\w{1,11}$|^/\.well-known/", re.IGNORECASE)
_ENOUGH = 5  # pages or referrals, below which a log proves nothing
_KNOWN_SHARE = 0.1
_MAIN_HOST_SHARE = 0.9  # the rest may be scanners, which send any host


@lru_cache(maxsize=65_536)
def target_of(written: str) -> str | None:
    """Gives a request's path and query as the inventory spells them, without any token."""
    if len(written) < _PLAIN_LENGTH and _PLAIN_PATH.fullmatch(written):
        return written
    written = _ESCAPED_BYTE.sub(r"%\1", written)
    url = normalise(f"http://host{written}" if written.startswith("/") else written)
    return url and fold_escapes(split_tokens(url)[0]).removeprefix(origin_of(url))


@lru_cache(maxsize=1024)
def bare_host(written: str) -> str:
    """Gives a host or a URL's host without `www.` and its port, which a proxy may have changed. Empty if it is none."""
    url = normalise(written if "://" in written else f"http://{written}") if written not in ("", "-", "_") else None
    return host_of(url).removeprefix("www.") if url else ""


def is_page(target: str) -> bool:
    """Tells whether a target looks like a page, and not like an image, a script or another file."""
    return not _FILE.search(target.partition("?")[0])


def names_the_site(sample: Sequence[Entry], site: str) -> bool:
    return any(bare_host(entry[0]) == site for entry in sample)


def own_hosts(sample: Sequence[Entry], site: str) -> frozenset[str]:
    """Gives the hosts whose lines count in a log that is taken as the site's. Empty if the log names none.

    A log that is nearly all one other host's is that of a former domain. In a shared server's, the site may come late.
    """
    if names_the_site(sample, site):
        return frozenset({site})
    if not (named := _domains(sample)):
        return frozenset()
    main, count = named.most_common(1)[0]
    return frozenset({site, main} if count >= _MAIN_HOST_SHARE * named.total() else {site})


def why_foreign(
    sample: Sequence[Entry], site: str, is_known: Callable[[str], bool] | None, knows_all: bool
) -> str | None:
    """Gives the evidence that a log which never names the site is another's.

    `site` is a `bare_host`. A site that was not audited has no `is_known`.
    """
    if named := _domains(sample):
        return Message("its requests are for {host}", host=named.most_common(1)[0][0])
    served = {target for entry in sample if entry[4] == "200" and (target := target_of(entry[3]))}
    pages = {target for target in served if is_page(target) and "?" not in target} - {"/"}
    # A referrer that the log itself served is one of its own pages, and so names its host.
    referrers = (entry[5] for entry in sample if entry[5].startswith("http"))
    hosts = Counter(bare_host(referrer) for referrer in referrers if target_of(referrer) in pages)
    if hosts[site] > hosts.total() * _KNOWN_SHARE:
        return None
    known = sum(map(is_known, pages)) if is_known else 0
    is_mostly_known = known > len(pages) / 2
    if hosts.total() >= _ENOUGH and not is_mostly_known:
        return Message("its pages link to one another on {host}", host=hosts.most_common(1)[0][0])
    if is_known and len(pages) >= _ENOUGH and known <= knows_all * _KNOWN_SHARE * len(pages):
        return Message("the audit knows {known} of the {count} pages that it serves", known=known, count=len(pages))
    return None


def _domains(sample: Sequence[Entry]) -> Counter[str]:
    # `localhost`, or an IP address, is how a proxy may name any site.
    return Counter(host for entry in sample if "." in (host := bare_host(entry[0])) and not is_address(host))
