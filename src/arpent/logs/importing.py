"""Turns a log's lines into crawlers' hits, and stores them a batch at a time."""

from collections import Counter
from collections.abc import Iterator
from hashlib import blake2b

from arpent.core.messages import Message, joined
from arpent.core.paging import chunks
from arpent.core.progress import OnProgress, Progress
from arpent.db.database import Database
from arpent.logs.crawlers import RANGES, Origin, Verifier, crawler_named
from arpent.logs.files import LogFile
from arpent.logs.formats import Entry
from arpent.logs.models import LogImport
from arpent.logs.ownership import bare_host, target_of
from arpent.logs.store import DIGEST_BYTES, Hit, add_hits, day_of

_BATCH = 100_000  # hits
_DISORDER_SECONDS = 600  # a slow request is written late. A longer step back is the start of another, joined file
_KNOWN_BY_ADDRESS = ("googlebot", "bingbot", "gptbot", "oai-searchbot", "claudebot", "perplexitybot", "applebot")


def import_log(
    database: Database, site_id: int, log: LogFile, host: str | None, verifier: Verifier, on_progress: OnProgress
) -> LogImport:
    """Adds the hits that are not yet known. With a `host`, lines that name another are left out."""
    report, has_verified = log.report, False
    crawlers: set[str] = set()
    unchecked = 0
    for batch in chunks(_hits(log, host, verifier), _BATCH):
        # If no address at all is a crawler's, the log holds a CDN's, and they prove nothing.
        has_verified = has_verified or any(hit.origin == Origin.VERIFIED for hit in batch)
        hits = (
            batch if has_verified else [hit._replace(origin=Origin.UNCHECKED) if hit.origin else hit for hit in batch]
        )
        added = add_hits(database, site_id, hits)
        report.impostors += added[Origin.IMPOSTOR]
        report.hits += added.total() - added[Origin.IMPOSTOR]
        report.already_known += len(hits) - added.total()
        moments = [hit.moment for hit in hits]
        report.first_day = min(filter(None, (report.first_day, day_of(min(moments)))))
        report.last_day = max(filter(None, (report.last_day, day_of(max(moments)))))
        doubted = Counter(hit.crawler for hit in hits if not hit.origin)
        crawlers |= doubted.keys()
        unchecked += sum(count for name, count in doubted.items() if verifier.has_list(name))
        on_progress(Progress("lines", report.lines))
    report.warnings += _warnings(log, verifier, sorted(crawlers), unchecked)
    return report


def _hits(log: LogFile, host: str | None, verifier: Verifier) -> Iterator[Hit]:
    """Gives each hit a digest that the same request has in any file. Requests that are alike are numbered."""
    alike: dict[str, int] = {}
    latest = 0
    for entry, moment in log.entries():
        named, address, _, written, status, _, agent, forwarded = entry
        if host and named and bare_host(named) not in (host, ""):
            log.report.other_hosts += 1
            continue
        crawler = crawler_named(agent) if log.has_agents else _crawler_at(entry, verifier)
        if crawler is None or (target := target_of(written)) is None:
            continue
        if moment > latest:
            if len(alike) > _BATCH:
                alike.clear()
            latest = moment
        elif moment < latest - _DISORDER_SECONDS:
            alike.clear()
            latest = moment
        request = f"{moment} {address} {status} {crawler} {target}"
        number = alike[request] = alike.get(request, 0) + 1
        digest = blake2b(f"{number} {request}".encode(errors="replace"), digest_size=DIGEST_BYTES).digest()
        yield Hit(digest, moment, target, crawler, int(status), verifier.origin(crawler, address, forwarded))


def _crawler_at(entry: Entry, verifier: Verifier) -> str | None:
    return next((name for name in _KNOWN_BY_ADDRESS if verifier.origin(name, entry[1], "") == Origin.VERIFIED), None)


def _warnings(log: LogFile, verifier: Verifier, crawlers: list[str], unchecked: int) -> Iterator[str]:
    if not log.sample:
        yield Message("The file has no request.")
    elif not log.has_agents:
        yield Message("The log has no user agents, so crawlers are known by their address alone.")
        crawlers = list(_KNOWN_BY_ADDRESS)
    if unlisted := [name for name in crawlers if name in RANGES and not verifier.has_list(name)]:
        yield Message(
            "The published addresses of {names} could not be fetched, so their requests are not verified.",
            names=joined(unlisted),
        )
    if unchecked:
        yield Message("The log seems to hold the addresses of a proxy, so some requests could not be verified.")
