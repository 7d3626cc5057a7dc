"""Removing a product, from each front end."""

import pytest
from sqlalchemy import text
from support.harvests import store_harvest
from support.manuals import Vendor, resolve
from support.server import Server

from arpent.db.leases import take_lease
from arpent.harvests.store.products import product_claim

TABLES = ("products", "harvests", "documents", "replies", "log_lines", "search_sections", "schedules", "jobs")


def rows(workspace):
    with workspace.database.read() as connection:
        return {name: connection.scalar(text(f"SELECT count(*) FROM {name}")) for name in TABLES}


@pytest.mark.usefixtures("few_probes")
def test_a_product_goes_with_all_that_is_stored_of_it(arpent, workspace, proxied, tmp_path):
    store_harvest(workspace, "other", {"a": "# Queue\n\nThe other queue."})
    arpent("docs", "search", "queue")
    before, acme = rows(workspace), Vendor(proxied, "acme")
    acme.manual(acme.docs())
    for out in ("first", "second"):
        resolve(arpent, tmp_path / out, "acme.test")
    (tmp_path / "second/acme.test/NOTES.md").write_text("mine")
    arpent("docs", "search", "queue")
    arpent("schedule", "refresh", "0 3 * * *", "acme.test")
    arpent("docs", "refresh", "acme.test", "--queue")
    assert arpent("jobs", "cancel", 1).code == 0
    arpent("docs", "refresh", "acme.test", "--queue")
    stored = rows(workspace)
    assert all(stored[name] > before[name] for name in TABLES)

    unasked = arpent("docs", "remove", "acme")
    assert (unasked.code, "--yes" in unasked.err, rows(workspace)) == (2, True, stored)
    done = arpent("docs", "remove", "acme", "--yes")
    assert (done.code, rows(workspace), arpent("docs", "learned", "export").json) == (0, before, [])
    assert list((tmp_path / "first").iterdir()) == []
    assert [path.name for path in (tmp_path / "second/acme.test").glob("[!.]*")] == ["NOTES.md"]
    assert f"{tmp_path / 'second/acme.test'} stays" in done.out
    assert [hit["product"] for hit in arpent("docs", "search", "queue", "--json").json] == ["other"]


def test_the_api_and_the_app_remove_a_product_unless_it_is_being_harvested(home):
    with Server(home) as server:
        workspace, http = server.workspace, server.http
        for name in ("one", "two"):
            store_harvest(workspace, name, {"a": "Text."})
        claim = take_lease(workspace.database, product_claim(workspace.organisation, "one"), "one")
        assert http.delete("/api/docs/products/1").status_code == 409
        claim.release()
        assert [http.delete("/api/docs/products/1").status_code for _ in range(2)] == [204, 404]
        assert "Supprimer ce produit" in http.get("/products/2", headers={"Accept-Language": "fr"}).text
        done = http.post("/products/2/remove", headers={"Origin": server.url}, follow_redirects=True)
        assert "two was deleted." in done.text
        assert http.get("/api/docs/totals").json()["products"] == 0
