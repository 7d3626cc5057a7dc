import asyncio
import threading
import time

import pytest
from support.fetching import fetch, fetch_all, in_turn
from support.web import HANG_UP, Answer

from arpent.core import limits
from arpent.http.fetcher import FetchConfig, Fetcher
from arpent.http.pacing import retry_after

pytestmark = pytest.mark.usefixtures("quick_retries")


def throttled(wait, status=429):
    return Answer(status=status, headers={"Retry-After": wait})


@pytest.fixture
def short_pauses(monkeypatch):
    for name in ("_FIRST_INTERVAL", "_LONGEST_INTERVAL", "_LONGEST_BACKOFF"):
        monkeypatch.setattr(f"arpent.http.pacing.{name}", 0.01)


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        (" 120 ", 120),
        ("1.5\n9", 1.5),
        ("9" * 400, 1e9),
        ("Wed, 21 Oct 2015 07:28:30 GMT", 30),
        ("Wednesday, 21-Oct-15 07:29:00 GMT", 60),
        ("Wed Oct 21 07:28:10 2015", 10),
        ("Tue, 20 Oct 2015 07:28:00 GMT", 0),
        *((header, None) for header in (None, "", "soon", "-1", "²", "nan", "Wed, 41 Oct 2015 07:28:30 GMT")),
    ],
    ids=lambda value: str(value)[:30],
)
def test_retry_after_is_seconds_or_a_date_on_the_servers_clock(header, seconds):
    assert retry_after(header, "Wed, 21 Oct 2015 07:28:00 GMT") == seconds


def test_a_passing_fault_gets_two_more_tries_and_a_404_none(site):
    site["/flaky"] = in_turn(Answer(status=502), Answer(status=503), "here")
    site.update({"/dropped": in_turn(HANG_UP, HANG_UP, "here"), "/down": Answer(status=500)})
    assert [response.status for response in fetch_all(site, [*site, "/gone"])] == [200, 200, 500, 404]
    assert (site.paths.count("/down"), site.paths.count("/gone")) == (3, 1)


@pytest.mark.parametrize("answer", [throttled("0.3"), throttled("0.3", 503), Answer(status=429)])
def test_a_throttled_page_pauses_the_whole_host_and_is_asked_again(site, answer):
    site.update({"/a": in_turn(answer, "here"), "/b": "here"})
    assert [response.status for response in fetch_all(site, ["/a", "/b"], concurrency=1)] == [200, 200]
    _, refused, following, _ = site.requests
    assert following.at - refused.at >= 0.29


def test_a_wait_beyond_the_budget_is_not_begun(site):
    site["/a"] = throttled("3600")
    responses = fetch_all(site, ["/a", "/b"], concurrency=1)
    assert all(response.gave_up and "3,600 s" in response.detail for response in responses)
    assert site.paths == ["/robots.txt", "/a"]


@pytest.mark.parametrize("wait", ["0", None])
def test_a_host_that_refuses_everything_is_soon_left_alone(site, short_pauses, wait):
    site.update({f"/{n}": throttled(wait) for n in range(30)})
    assert all(response.gave_up for response in fetch_all(site, list(site), concurrency=1))
    assert len(site.requests) == 1 + limits.PAUSES_WITHOUT_AN_ANSWER


def test_a_few_pages_that_are_always_refused_do_not_end_the_run(site, short_pauses):
    site.update({"/search": throttled("0.01"), "/login": throttled(None)})
    assert [(response.status, response.gave_up) for response in fetch_all(site, list(site), concurrency=1)] == [
        (429, False)
    ] * 2


def test_a_challenge_is_not_waited_for(site):
    site["/"] = Answer(status=429, headers={"cf-mitigated": "challenge"})
    assert (fetch(site).status, site.paths.count("/")) == (429, 1)


def test_the_runs_of_a_process_share_a_hosts_limit(site):
    three_at_once, inside, crowds = threading.Barrier(3, timeout=20), [], []

    def slow(request):
        inside.append(request)
        crowds.append(len(inside))
        three_at_once.wait()
        time.sleep(0.02)
        inside.remove(request)
        return "here"

    site["/page"] = slow

    async def run():
        async with Fetcher(FetchConfig(allowed_hosts=(site.name,), concurrency=3)) as fetcher:
            return await asyncio.gather(*(fetcher.get(f"{site.url}/page?{n}") for n in range(6)))

    async def two_runs():
        return await asyncio.gather(run(), run())

    assert {response.status for responses in asyncio.run(two_runs()) for response in responses} == {200}
    assert max(crowds) == 3
