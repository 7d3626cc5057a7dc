"""Decides whether a run's result is worth an alert, and words it."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

from arpent.alerts.models import Alert, AlertKind
from arpent.audits.changes.comparing import compare, previous_crawl
from arpent.audits.models.issues import Severity
from arpent.audits.rules.registry import ISSUES
from arpent.audits.store.crawls import kept_crawls
from arpent.core.messages import Label, Message, Plural
from arpent.core.settings import Thresholds
from arpent.core.sites import Site
from arpent.db.database import Database
from arpent.harvests.models.products import Verdict

_EXAMPLES = 5


def audit_alert(
    database: Database, thresholds: Thresholds, site: Site, crawl_id: int | None, error: str | None
) -> Alert | None:
    """Gives an alert if the audit failed, or found an error that the crawl before it did not have."""
    if error:
        title = Message("{subject} could not be audited", subject=site.key)
        return Alert(AlertKind.NOT_SEEN, site.key, title, [error], f"/sites/{site.id}", site.id)
    crawls = kept_crawls(database, site.id)
    after = next((crawl for crawl in crawls if crawl.id == crawl_id), None)
    if after is None or (before := previous_crawl(crawls, after.id)) is None:
        return None
    comparison = compare(database, site, before, after, thresholds)
    errors = {id: pages for id, pages in comparison.issues_new.items() if ISSUES[id].severity is Severity.ERROR}
    if not errors:
        return None
    lines: list[str] = [
        Plural("{issue}: {count} page|{issue}: {count} pages", issue=Label(ISSUES[id].summary), count=errors[id])
        for id in ISSUES
        if id in errors
    ]
    lines += islice((change.url for change in comparison if errors.keys() & change.issues_new), _EXAMPLES)
    title = Plural("{subject} has a new error|{subject} has new errors", subject=site.key, count=sum(errors.values()))
    return Alert(AlertKind.NEW_ERRORS, site.key, title, lines, f"/sites/{site.id}/changes", site.id)


def refresh_alert(product: str, result: Mapping[str, Any] | None, error: str | None) -> Alert | None:
    """Gives an alert if a refresh could not read what it had. A harvest that its cap cuts each time is no news."""
    if result and not error:
        verdict = Verdict(result["verdict"])
        is_as_before = verdict is Verdict.PARTIAL and (
            result["verdict_reason"] == "page_cap" or not result["pages_kept"]
        )
        if verdict.is_success or is_as_before:
            return None
        error = result["message"]
    title = Message("{subject} could not be refreshed", subject=product)
    return Alert(AlertKind.NOT_SEEN, product, title, [error] if error else [], "/docs")
