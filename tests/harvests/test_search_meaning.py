"""Search by meaning, with the real model: how the index comes to be, and what is said while it is not there."""

import threading
from collections import Counter
from dataclasses import replace

import pytest
from support.harvests import store_harvest
from support.jobs import until
from support.server import Server

from arpent.core.paging import Window
from arpent.db.workspace import open_workspace
from arpent.harvests.actions.search import best_sections, index_docs, search_docs
from arpent.harvests.models.editions import ANY_EDITION
from arpent.jobs.actions.indexing import index_by_job
from arpent.jobs.actions.jobs import cancel_job, list_jobs
from arpent.search.meaning.choice import ENGLISH_MODEL
from arpent.search.meaning.section_passages import passages_of, pieces_of

PAGES = {
    "keys": "# Credentials\n\n## Rotation\n\nReplace a leaked API token with a new secret, and revoke the old token.",
    "billing": "# Invoices\n\nWe charge your credit card each month and email a receipt.",
    "retries": "# Webhooks\n\nA delivery that fails is sent again five times.\n\n## `retry_limit`\n\nFive at most.",
    "tuning": "# Tuning retry_limit values\n\nRaise retry_limit, lower retry_limit, or leave retry_limit alone.",
}
PAYMENT = "when do I pay for the subscription"
LIMIT = "arpent.harvests.searching.catching_up._NEW_PASSAGES"


@pytest.fixture
def meaningful(workspace, encoder):
    return replace(workspace, settings=workspace.settings.model_copy(update={"embeddings": ENGLISH_MODEL}))


def never(*_):
    return "Later."


def pages(found):
    return [hit.page_url.split("/", 3)[3] for hit in found.items]


def test_a_small_manual_is_searched_by_meaning_at_once_and_never_by_a_stale_index(meaningful):
    store_harvest(meaningful, "acme", PAGES)
    store_harvest(meaningful, "garden", {"roses": "# Roses\n\nPrune the bushes in winter."})
    found = search_docs(meaningful, PAYMENT)
    assert (pages(found)[0], found.words_only) == ("billing", None)
    assert pages(search_docs(meaningful, "trimming flowers"))[0] == "roses"
    assert "roses" not in pages(search_docs(meaningful, "trimming flowers", "acme"))
    assert search_docs(meaningful, "retry_limit").items[0].heading == "retry_limit"
    assert "credit card" in best_sections(meaningful, PAYMENT, None, 200).items[0].text
    assert not search_docs(meaningful, "volcanoes of Iceland").total
    assert "may not cover" in search_docs(meaningful, "five volcanoes of Iceland").doubt

    # Another page now stands where the one on invoices was.
    store_harvest(meaningful, "acme", {"keys": PAGES["keys"], "otters": "Otters swim.", "billing": PAGES["billing"]})
    stale = search_docs(meaningful, PAYMENT, indexer=never)
    assert (pages(stale), stale.words_only) == ([], "Some products were searched by words alone. Later.")
    assert pages(search_docs(meaningful, PAYMENT))[0] == "billing"


def test_a_language_that_the_model_lacks_is_matched_by_words(meaningful):
    store_harvest(meaningful, "lutece", {"cles": "# Clés\n\nCréez une clé."}, lang="fr")
    found = search_docs(meaningful, "créer des clés")
    assert pages(found) == ["cles"] and "does not know the language of lutece" in found.words_only


def test_a_large_manual_is_indexed_by_a_process_that_outlives_the_search(encoder, arpent, monkeypatch):
    monkeypatch.setattr(LIMIT, 2)
    with open_workspace() as workspace:
        store_harvest(workspace, "acme", PAGES)
        first = arpent("docs", "search", "receipt", "--format", "json")
        assert len(first.json) == 1 and "in the background" in first.err and first.err.count("\n") == 1
        until(lambda: not search_docs(workspace, PAYMENT, indexer=never).words_only)
    assert arpent("docs", "index").out == "Indexed 4 pages of 1 product, in 5 passages.\n"


def test_a_hub_that_refuses_or_hangs_leaves_the_words(home, arpent, site, tmp_path, monkeypatch):
    monkeypatch.setenv("ARPENT_EMBEDDINGS", "acme/absent")
    monkeypatch.setattr("arpent.search.meaning.model_files.cached_assets_path", lambda *_: tmp_path)
    monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", site.url)
    monkeypatch.setattr("arpent.search.meaning.model_files._SLOW_SECONDS", -1)
    with open_workspace() as workspace:
        store_harvest(workspace, "acme", PAGES)
        first, asked = search_docs(workspace, "receipt zebra"), len(site.requests)
        assert pages(first) == ["billing"] and "acme/absent could not be downloaded" in first.words_only
        assert first.doubt.startswith("No page has zebra")
        assert search_docs(workspace, "receipt").words_only == first.words_only and len(site.requests) == asked > 0
        assert "could not be downloaded" in index_docs(workspace, None, ANY_EDITION, lambda progress: None).words_only
        assert len(site.requests) > asked

        answered, started = threading.Event(), []
        monkeypatch.setattr("arpent.harvests.searching.catching_up.load_model", lambda *_, **__: answered.wait())
        monkeypatch.setattr("arpent.harvests.searching.catching_up._FETCH_SECONDS", 0)
        monkeypatch.setattr("arpent.harvests.searching.catching_up._start_indexer", lambda *_: started.append(True))
        assert pages(search_docs(workspace, "receipt")) == ["billing"] and started
        answered.set()


def test_a_server_indexes_in_a_job_and_answers_by_words_meanwhile(encoder, home):
    with open_workspace() as workspace:
        store_harvest(workspace, "acme", PAGES)
    with Server(home, worker=True, embeddings=ENGLISH_MODEL) as server:
        first = server.http.get("/api/docs/search", params={"q": "receipt"}).json()
        assert first["total"] == 1 and "Job 1 is building" in first["words_only"]
        job = until(lambda: (now := server.http.get("/api/jobs/1").json())["finished_at"] and now)
        assert (job["kind"], job["state"], job["done"], job["result"]["passages"]) == ("index", "done", 4, 5)
        later = server.http.get("/api/docs/search", params={"q": PAYMENT}).json()
        assert later["items"][0]["title"] == "Billing" and later["words_only"] is None
        assert "is ready" in server.http.get("/jobs").text
        assert server.http.post("/api/docs/index").status_code == 202


def test_a_search_does_not_undo_the_cancelling_of_its_job(encoder):
    with open_workspace() as workspace:
        store_harvest(workspace, "acme", PAGES)
        for _ in range(2):
            search_docs(workspace, "receipt", indexer=index_by_job)
        cancel_job(workspace, 1)
        assert "has stopped" in search_docs(workspace, "receipt", indexer=index_by_job).words_only
        assert len(list_jobs(workspace)) == 1


def test_every_hit_can_be_reached(home, monkeypatch):
    monkeypatch.setattr("arpent.harvests.searching.finding._CANDIDATES", 40)
    with open_workspace() as workspace:
        store_harvest(workspace, "acme", {f"p{n}": f"otter number{n}" for n in range(100)})
        found = [
            page for at in range(0, 100, 25) for page in pages(search_docs(workspace, "otter", None, Window(at, 25)))
        ]
    assert len(set(found)) == 100


def test_contents_long_code_and_repeated_notices_are_not_embedded():
    assert pieces_of("- [Install it](a)\n- [Run it](b)", is_history=False) == []
    assert len(pieces_of("Run this.\n\n```\n" + "x = 1\n" * 500 + "```", is_history=False)) == 1
    seen, notice = Counter(), ["This page is for an older version. " * 4]
    assert [len(list(passages_of(page, "Title", notice, seen))) for page in range(4)] == [1, 1, 0, 0]
