"""The demo's data stands aside once there is any other."""

import pytest
from support.harvests import store_harvest

from arpent.core.demo import DEMO_SITE, DEMO_VENDORS
from arpent.core.errors import NotFoundError
from arpent.core.paging import Window
from arpent.harvests.actions.browse import agent_days, browse_products, docs_totals
from arpent.harvests.models.views import ProductQuery
from arpent.jobs.actions.refreshes import queue_refresh
from arpent.sites.store import ensure_site

PAGES = {"a": "# Boil\n\nBoil the water."}
DEMO = DEMO_VENDORS[0]


@pytest.fixture
def demo(workspace):
    store_harvest(workspace, DEMO, PAGES)
    ensure_site(workspace.database, workspace.organisation, DEMO_SITE, f"http://{DEMO_SITE}/")


def found(arpent, *flags):
    return [hit["product"] for hit in arpent("docs", "search", "boil", *flags, "--json").json]


def test_a_product_of_ones_own_sets_the_demo_aside(arpent, workspace, demo):
    assert (found(arpent), docs_totals(workspace).products) == ([DEMO], 1)
    store_harvest(workspace, "acme", PAGES)
    assert (found(arpent), found(arpent, "--product", DEMO)) == (["acme"], [DEMO])
    totals = docs_totals(workspace)
    assert (totals.products, totals.pages, sum(day.runs for day in agent_days(workspace))) == (1, 1, 1)
    assert [row.key for row in browse_products(workspace, ProductQuery(), Window()).items] == ["acme"]
    assert [row["product"] for row in arpent("docs", "status", "--json").json] == ["acme"]
    assert [job.subject for job in queue_refresh(workspace, allow_private=False).jobs] == ["acme"]


def test_a_site_of_ones_own_does_too(arpent, workspace, demo):
    ensure_site(workspace.database, workspace.organisation, "shop.test", "https://shop.test/")
    assert (found(arpent), docs_totals(workspace).products) == ([], 0)
    with pytest.raises(NotFoundError):
        queue_refresh(workspace, allow_private=False)
