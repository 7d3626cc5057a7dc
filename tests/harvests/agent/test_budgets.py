import asyncio
import itertools
import json
import threading
import time

import pytest
from support.clocks import HeldClock
from support.models import call, hidden_vendor, manual, page, storefront
from support.web import anchors


def wanders(web, name):
    """A vendor with no documentation and no end of pages, and a step that opens one after another."""
    site, numbers = storefront(web, name), itertools.count()
    links = anchors({f"A rather long label, number {n}": f"/maze/door-{n}" for n in range(120)})
    site.fallback = lambda request: page(request.path, links) if request.path.startswith("/maze/") else None
    return lambda body: call("open_page", f"{site.url}/maze/{next(numbers)}")


def ending(result):
    return result["verdict"], result["verdict_reason"]


@pytest.mark.parametrize("bytes_a_token", [4, 2, None])
def test_tokens_stay_within_the_budget_and_requests_within_a_small_context(
    web, model, resolve, monkeypatch, bytes_a_token
):
    monkeypatch.setenv("ARPENT_AGENT_TOKENS", "9000")
    model.will(wanders(web, "acme"))
    model.usage = lambda size: (
        bytes_a_token
        and {
            "prompt_tokens": size // bytes_a_token,
            "completion_tokens": 512,
            "total_tokens": size // bytes_a_token + 512,
        }
    )
    result = resolve("acme.test")
    assert ending(result) == ("inconclusive", "agent_token_budget")
    assert 6000 < result["tokens"] <= 9000
    assert model.billed == (result["tokens"] if bytes_a_token else 0)
    assert max(len(json.dumps(body)) / 2.5 + body["max_tokens"] for body in model.requests) < 4096


def test_a_budget_too_small_for_one_request_sends_none(web, model, resolve, monkeypatch, agent_log):
    monkeypatch.setenv("ARPENT_AGENT_TOKENS", "300")
    storefront(web, "acme")
    result = resolve("acme.test")
    assert (ending(result), result["tokens"], model.requests) == (("inconclusive", "agent_token_budget"), 0, [])
    assert "ARPENT_AGENT_TOKENS" in agent_log()[0]["note"]


def test_products_side_by_side_share_the_cap_of_the_batch(web, model, resolve):
    step = wanders(web, "acme")
    storefront(web, "borealis"), storefront(web, "cobalt")
    model.will(lambda body: time.sleep(0.05) or step(body))
    model.usage = lambda size: {"prompt_tokens": size // 3, "completion_tokens": 512, "total_tokens": size // 3 + 512}
    results = resolve("acme.test", "borealis.test", "cobalt.test", "--batch-tokens", 3500)
    assert {ending(each) for each in results} == {("inconclusive", "agent_batch_budget")}
    assert 0 < sum(each["tokens"] for each in results) == model.billed <= 3500


def test_only_so_many_proposals_are_crawled(web, model, resolve, monkeypatch):
    monkeypatch.setenv("ARPENT_AGENT_CRAWLS", "2")
    site = storefront(web, "acme")
    model.will(*(call("propose_root", site.url + manual(site, "acme", f"/{name}/", 1)[0]) for name in "abc"))
    result = resolve("acme.test")
    assert (ending(result), result["pages"], len(model.requests)) == (("inconclusive", "agent_crawl_budget"), 0, 2)


def test_a_provider_that_hangs_meets_the_time_budget(web, model, resolve, monkeypatch):
    monkeypatch.setenv("ARPENT_AGENT_SECONDS", "77")
    storefront(web, "acme")
    budget, over = HeldClock(monkeypatch, 77), threading.Event()
    model.will(lambda body: (budget.run_out() or over.wait(60)) and "DONE")
    result = resolve("acme.test")
    over.set()
    assert ending(result) == ("inconclusive", "agent_time_budget")
    assert result["tokens"] > 0


def test_the_time_budget_does_not_cut_a_harvest_short(web, model, resolve, monkeypatch):
    """The agent's clock is read as the last page is served, so that no test has to outwait it."""
    clocks, deadlines, timeout = [], [], asyncio.timeout
    monkeypatch.setenv("ARPENT_AGENT_SECONDS", "77")
    monkeypatch.setattr(asyncio, "timeout", lambda delay: clocks.append((delay, timeout(delay))) or clocks[-1][1])

    def read_the_clock():
        deadlines.append(dict(clocks)[77].when())

    proposal = call("propose_root", hidden_vendor(web, "acme", "heron.test"))
    model.will(lambda body: read_the_clock() or proposal, lambda body: read_the_clock() or "DONE")
    web.host("heron.test").gate = lambda request: read_the_clock() if request.path.endswith("topic-7") else None
    result = resolve("acme.test")
    assert (result["verdict"], result["pages"]) == ("agent_recovered", 8)
    assert deadlines[-2] is None
    assert deadlines[-1] > deadlines[0]


def test_a_model_that_never_ends_meets_the_turn_budget(web, model, resolve, monkeypatch):
    monkeypatch.setattr("arpent.harvests.agent.loop._TURNS", 2)
    model.will(wanders(web, "acme"))
    assert (ending(resolve("acme.test")), len(model.requests)) == (("inconclusive", "agent_turn_budget"), 2)
