"""Both jobs on what real generators build. `expected` holds the right results (model-labelled)."""

import json
from pathlib import Path

import pytest
from support.generators import COMMANDS, build, serve_folder
from support.manuals import resolve, saved

EXPECTED = Path(__file__).with_name("expected")
ORIGIN = "https://docs.kettle.test"
FACTS = ("status", "title", "meta_description", "h1", "h1_count", "lang", "canonical", "in_sitemap", "indexable")


@pytest.fixture(scope="module", params=COMMANDS)
def built(request, tmp_path_factory):
    return request.param, build(request.param, tmp_path_factory.mktemp(request.param))


@pytest.fixture
def generator(built, proxied):
    serve_folder(proxied.host("docs.kettle.test"), built[1])
    return built[0]


def test_a_harvest_is_the_manual_and_nothing_else(generator, arpent, tmp_path):
    (result,) = resolve(arpent, tmp_path / "out", f"{ORIGIN}/")
    markdown = "\n".join(text for _, text in sorted(saved(result).items()))
    assert markdown == (EXPECTED / f"{generator}.md").read_text("utf-8")
    assert (result["verdict"], result["coverage"]) == ("ok", 1)


def test_an_audit_gives_each_page_its_facts_and_issues(generator, arpent):
    arpent("audit", ORIGIN)
    pages = {
        page["url"].removeprefix(ORIGIN): {name: page[name] for name in (*FACTS, "issues")}
        for page in arpent("pages", ORIGIN, "--json").json
    }
    assert pages == json.loads((EXPECTED / f"{generator}.json").read_text("utf-8"))
