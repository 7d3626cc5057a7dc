from dataclasses import replace

import pytest

from arpent.audits.options import AuditOptions
from arpent.audits.store.crawls import save_batch, start_crawl
from arpent.audits.store.history import links_at
from arpent.core.responses import Failure, Hop
from arpent.db.leases import take_lease
from arpent.sites.facts import Facts, Notes, pack_keys
from arpent.sites.store import ensure_site
from arpent.sites.stored_facts import read_facts


def page(number):
    url = f"https://a.test/{number}"
    if number % 2:
        return Facts(url, f"{url}/", failure=Failure.TIMEOUT, redirects=(Hop(url, 301),))
    differences = {"title": {"raw": None, "rendered": "Thé"}}
    rare = {"render_differences": differences, "fingerprint": b"\0\xff", "notes": Notes(nofollow=(-1,))}
    rare["values"] = {"zero": 0, "no": False, "blank": "", "pairs": (("en", url),), "none": ()}
    return Facts(url, url, 200, html=True, title="50% :off ?", **rare)


@pytest.mark.parametrize("count", [2, 300])
def test_a_batch_of_any_size_reads_back_as_it_was_saved(workspace, count):
    database = workspace.database
    site = ensure_site(database, workspace.organisation, "a.test", "https://a.test/")
    claim = take_lease(database, site.claim, site.key)
    crawl = replace(start_crawl(claim, site.id, AuditOptions()), pages=count)
    pages = [page(number) for number in range(count)]

    save_batch(claim, crawl, [], [(each, pack_keys([-number])) for number, each in enumerate(pages)], {})
    claim.release()

    assert list(read_facts(database, crawl.id, count)) == pages
    assert list(links_at(database, crawl.id, range(count))) == [(number, (-number,)) for number in range(count)]
