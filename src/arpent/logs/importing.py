"""Turns a log's lines into crawlers' hits, and stores them a batch at a time."""

from collections import Counter
from collections.abc import Iterator
from hashlib import blake2b
from itertools import compress
from operator import itemgetter

from arpent.core.messages import Message, joined
from arpent.core.paging import chunks
from arpent.core.progress import OnProgress, Progress
from arpent.db.database import Database
from arpent.logs.crawlers import KNOWN_BY_ADDRESS, RANGES, Origin, Verifier, crawler_named
from arpent.logs.files import LogFile
from arpent.logs.formats import Entry, moment_of
from arpent.logs.models import LogImport
from arpent.logs.ownership import bare_host, target_of
from arpent.logs.store import DIGEST_BYTES, Hit, add_hits, day_of

_BATCH = 100_000  # hits
_DISORDER_SECONDS = 600  # a slow request is written late. A longer step back is the start of another, joined file


def import_log(
    database: Database, site_id: int, log: LogFile, hosts: frozenset[str], verifier: Verifier, on_progress: OnProgress
) -> LogImport:
    """Adds the hits that are not yet known. With `hosts`, lines that name another are left out."""
    report, has_verified = log.report, False
    doubted: set[str] = set()  # the crawlers that have an unchecked hit
    for batch in chunks(_hits(log, hosts, verifier), _BATCH):
        origins = Counter(map(itemgetter(3, 5), batch))  # by crawler and origin
        # If no address at all is a crawler's, the log holds a CDN's, and they prove nothing.
        has_verified = has_verified or any(origin == Origin.VERIFIED for _, origin in origins)
        if not has_verified and any(origin for _, origin in origins):
            batch[:] = [(*hit[:5], Origin.UNCHECKED.value) for hit in batch]
        added = add_hits(database, site_id, batch)
        report.impostors += added[Origin.IMPOSTOR]
        report.hits += added.total() - added[Origin.IMPOSTOR]
        report.already_known += len(batch) - added.total()
        moments = [hit[1] for hit in batch]
        report.first_day = min(filter(None, (report.first_day, day_of(min(moments)))))
        report.last_day = max(filter(None, (report.last_day, day_of(max(moments)))))
        doubted |= {name for name, origin in origins if not (origin and has_verified)}
        on_progress(Progress("lines", report.lines))
    report.warnings += _warnings(log, verifier, sorted(doubted))
    return report


def _hits(log: LogFile, hosts: frozenset[str], verifier: Verifier) -> Iterator[Hit]:
    """Gives each hit a digest that the same request has in any file. Requests that are alike are numbered."""
    alike: dict[str, int] = {}
    latest = 0
    for (_, address, time, written, status, _, _, forwarded), crawler in _of_crawlers(log, hosts, verifier):
        if (target := target_of(written)) is None:
            continue
        moment = moment_of(time) or 0
        if moment > latest:
            if len(alike) > _BATCH:
                alike.clear()
            latest = moment
        elif moment < latest - _DISORDER_SECONDS:
            alike.clear()
            latest = moment
        request = f"{moment} {address} {status} {crawler} {target}"
        number = alike[request] = alike.get(request, 0) + 1
        digest = blake2b(f"{number} {request}".encode("utf-8", "replace"), digest_size=DIGEST_BYTES).digest()
        yield digest, moment, target, crawler, int(status), verifier.origin(crawler, address, forwarded)


def _of_crawlers(log: LogFile, hosts: frozenset[str], verifier: Verifier) -> Iterator[tuple[Entry, str]]:
    named, field = (crawler_named, itemgetter(6)) if log.has_agents else (verifier.crawler_at, itemgetter(1))
    kept = hosts | {""}
    for entries in log.entries():
        own = [entry for entry in entries if bare_host(entry[0]) in kept] if hosts else entries
        log.report.other_hosts += len(entries) - len(own)
        crawlers = list(map(named, map(field, own)))
        yield from zip(compress(own, crawlers), filter(None, crawlers), strict=True)


def _warnings(log: LogFile, verifier: Verifier, crawlers: list[str]) -> Iterator[str]:
    is_proxied = any(map(verifier.has_list, crawlers))
    if not log.sample:
        yield Message("The file has no request.")
    elif not log.has_agents:
        yield Message("The log has no user agents, so crawlers are known by their address alone.")
        crawlers = list(KNOWN_BY_ADDRESS)
    if unlisted := [name for name in crawlers if name in RANGES and not verifier.has_list(name)]:
        yield Message(
            "The published addresses of {names} could not be fetched, so their requests are not verified.",
            names=joined(unlisted),
        )
    if is_proxied:
        yield Message("The log seems to hold the addresses of a proxy, so some requests could not be verified.")
