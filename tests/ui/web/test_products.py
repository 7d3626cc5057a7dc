"""What the app says of products whose runs fall short."""

from dataclasses import replace

import pytest
from selectolax.lexbor import LexborHTMLParser
from support.audits import Stall
from support.jobs import manual, until
from support.server import Server
from support.web import Answer

from arpent.harvests.actions.refresh import refresh
from arpent.harvests.actions.resolve import resolve
from arpent.harvests.options import ResolveOptions
from arpent.jobs.actions.jobs import cancel_job, known_job, queue_resolve
from arpent.jobs.models import JobState

OPTIONS = ResolveOptions(out=None, agent=False, allow_private=True)


def read(server, path):
    return LexborHTMLParser(server.http.get(path).text)


def totals(server):
    """The pages in the list's total, in its row, and on the product's own screen."""
    listed, own = read(server, "/docs"), read(server, "/products/1")
    shown = (
        listed.css("#totals > *")[-1],
        listed.css_first("#product-1 [data-label=Pages]"),
        own.css_first(".figures > *"),
    )
    return {int("".join(filter(str.isdigit, each.text()))) for each in shown}


@pytest.mark.usefixtures("quick_retries")
def test_runs_that_fall_short_leave_one_total(tmp_path, site):
    with Server(tmp_path, allow_private=True) as server:
        vendors = [(manual(site, 7), None)]
        for options in (OPTIONS, replace(OPTIONS, max_pages=3), replace(OPTIONS, list_only=True, max_pages=5)):
            resolve(server.workspace, vendors, options)
            assert totals(server) == {7}
        site.gate = lambda request: Answer("Down", 500)
        refresh(server.workspace, [], OPTIONS)
        assert totals(server) == {7}
        assert "No page was read" in read(server, "/products/1").css_first("#refreshed").text()


def test_a_cancelled_resolve_shows_as_cancelled_with_what_it_kept(tmp_path, site):
    url, stall = manual(site, 12), Stall(site, "/docs/topic-9")
    with Server(tmp_path, worker=True, allow_private=True) as server:
        (job,) = queue_resolve(server.workspace, [(url, None)], OPTIONS, allow_private=True).jobs
        assert stall.reached.wait(90)
        until(lambda: known_job(server.workspace, job.id).done >= 3)
        cancel_job(server.workspace, job.id)
        until(lambda: known_job(server.workspace, job.id).state == JobState.CANCELLED)
        stall.lift()

        (kept,) = totals(server)
        assert 3 <= kept < 12 and "Cancelled" in read(server, "/docs").css_first("#product-1").text()
        said = read(server, "/products/1").text()
        assert f"Cancelled after {kept} pages" in said and "has not ended" not in said
