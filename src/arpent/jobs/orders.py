"""An order written down for the database."""

from dataclasses import asdict

from arpent.audits.models.crawls import AuditOptions
from arpent.core.sites import Site
from arpent.harvests.models.products import ResolveOptions, Target
from arpent.harvests.store.products import product_claim
from arpent.jobs.models import JobKind, Order


def audit_order(site: Site, typed: str, options: AuditOptions) -> Order:
    return Order(JobKind.AUDIT, site.key, site.claim, {"site": typed, "options": asdict(options)})


def resolve_order(organisation: int, target: Target, options: ResolveOptions) -> Order:
    request = {"target": asdict(target), "options": options.written()}
    kind = JobKind.REFRESH if options.refresh else JobKind.RESOLVE
    return Order(kind, target.product, product_claim(organisation, target.key), request)


def sweep_order(organisation: int, kind: JobKind, options: ResolveOptions) -> Order:
    """For a schedule that chooses its products at each tick."""
    subject = "needs_recrawl" if kind == JobKind.RETRY else "all products"
    return Order(kind, subject, f"{kind}:{organisation}", {"options": options.written()})
