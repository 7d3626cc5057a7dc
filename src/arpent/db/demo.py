"""Leaves the demo's site and products out, once an organisation has a site or a product of its own."""

from sqlalchemy import ColumnElement, exists

from arpent.core.demo import DEMO_SITE, DEMO_VENDORS
from arpent.db.schema.audit import sites
from arpent.db.schema.docs import harvests, products


def counted_products(organisation: int) -> ColumnElement[bool]:
    """The products that enter an organisation's totals, its searches, and commands that name none."""
    is_own = products.c.key.not_in(DEMO_VENDORS)
    return (products.c.organisation_id == organisation) & (is_own | ~_has_own(organisation))


def counted_sites(organisation: int) -> ColumnElement[bool]:
    return (sites.c.organisation_id == organisation) & ((sites.c.key != DEMO_SITE) | ~_has_own(organisation))


def _has_own(organisation: int) -> ColumnElement[bool]:
    site, product, run = sites.alias(), products.alias(), harvests.alias()
    own_site = site.c.organisation_id == organisation, site.c.key != DEMO_SITE, site.c.answered.is_not(False)
    own_product = product.c.organisation_id == organisation, product.c.key.not_in(DEMO_VENDORS)
    return exists().where(*own_site) | exists().where(*own_product, run.c.product_id == product.c.id)
