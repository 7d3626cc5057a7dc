"""Likely pages, gaps and unknowns: by words, and with the real model."""

import random

import pytest
from sqlalchemy import update
from support.jobs import until
from support.keywords import PAIRS, Journal
from support.server import Server
from support.web import Answer

from arpent.db.schema.audit import facts
from arpent.db.workspace import open_workspace
from arpent.html.page_text import pack_text
from arpent.jobs.actions.jobs import run_worker
from arpent.keywords.coverage.site_text import SiteText, TextPage
from arpent.keywords.coverage.subjects import group_gaps
from arpent.keywords.coverage.verdicts import judge_keywords
from arpent.keywords.mapping.inventory import Inventory
from arpent.keywords.mapping.targets import map_keywords
from arpent.keywords.models.keywords import Keyword, MappablePage
from arpent.search.meaning.closeness import probed_scale, scale_of

WORDS_ALONE = "matched by words alone"


@pytest.fixture
def journal(arpent, site, tmp_path):
    return Journal(arpent, site, tmp_path)


@pytest.mark.parametrize(
    ("keyword", "path"),
    [
        ("how to clean a coffee grinder", "/cleaning-a-grinder"),
        ("best coffee kettles", "/kettles"),
        ("coffee scales", "/scales"),
        ("coffee tank top", None),  # `top` is a thing there
        ("coffee mugs", None),  # the one page that is not about coffee
        ("best coffee", None),
    ],
)
def test_modifiers_and_the_sites_own_words_are_set_aside(keyword, path):
    names = ["Cleaning a grinder", "Kettles", "Scales", "Tanks"]
    pages = [MappablePage(f"https://a.test/{n.lower().replace(' ', '-')}", title=f"{n} | Coffee", h1=n) for n in names]
    pages.append(MappablePage("https://a.test/mugs", title="Mugs for tea", h1="Mugs"))
    (mapped,) = map_keywords([Keyword(keyword)], Inventory(pages))
    assert mapped.target_url == (path and f"https://a.test{path}")


@pytest.mark.parametrize(
    ("keyword", "path"),
    [("best kettle", "/kettles-under-50"), ("what is espresso", "/espresso"), ("top kettle", "/fix-kettle")],
)
def test_a_page_with_the_whole_keyword_yields_only_to_one_on_its_very_subject(keyword, path):
    names = {"/fix-kettle": "Fixing a kettle", "/kettles-under-50": "Best kettles under 50", "/espresso": "Espresso"}
    names["/espresso-crema"] = "What is espresso crema?"
    pages = [MappablePage(f"https://a.test{at}", title=name, h1=name) for at, name in names.items()]
    (mapped,) = map_keywords([Keyword(keyword)], Inventory(pages))
    assert mapped.target_url == f"https://a.test{path}"


def test_only_a_gap_is_called_a_gap(journal, either_database, tmp_path):
    listed = "keyword,volume\nkettles,5\nremove limescale,70\nyoga mat,30\nbest yoga mats,30\ncar insurance,50\n"
    summary = journal.audit("--keywords", journal.file(listed))
    assert [summary[f"keywords_{each}"] for each in ("mapped", "unmapped", "likely", "gaps", "unknown")] == [
        1,
        4,
        1,
        3,
        0,
    ]
    likely = journal.rows()["remove limescale"]
    assert (likely["coverage"], likely["target_url"], likely["likely_url"]) == (
        "likely",
        None,
        f"{journal.url}/descaling",
    )
    assert "Citric acid removes limescale" in likely["likely_reason"]
    assert list(journal.rows("likely")) == ["remove limescale"] and len(journal.rows("list", "--unmapped")) == 4
    assert list(journal.rows("gaps")) == ["best yoga mats", "yoga mat", "car insurance"]
    subjects = [(each["subject"], len(each["keywords"]), each["volume"]) for each in journal("subjects", "--json").json]
    assert subjects == [("yoga mat", 2, 60), ("car insurance", 1, 50)]
    assert journal("gaps").err.count(WORDS_ALONE) == 1

    journal.arpent("report", journal.url, "--output", tmp_path / "report.html")
    covered, _, to_write = (tmp_path / "report.html").read_text().partition("Pages to write")
    assert "remove limescale" in covered and "remove limescale" not in to_write and "3 keywords are gaps" in to_write

    refused = journal("accept", "remove limescale", "yoga mat")
    assert refused.code == 2 and "yoga mat" in refused.err and journal.targets()["remove limescale"] is None
    assert [each["keyword"] for each in journal("accept", "--json").json] == ["remove limescale"]
    accepted = journal.rows()["remove limescale"]
    assert (accepted["source"], accepted["coverage"], accepted["likely_url"]) == ("manual", "target", None)
    assert journal("unassign", "remove limescale", "--json").json["coverage"] == "likely"

    del journal.site["/descaling"]
    journal.audit()
    assert journal.rows()["remove limescale"]["coverage"] == "gap"


def test_a_site_that_was_not_read_has_no_gap(journal, quick_retries):
    def coverage():
        return {keyword: row["coverage"] for keyword, row in journal.rows().items()}

    assert journal.add("yoga mat\n")["keywords_unknown"] == 1
    assert journal.audit("--max-pages", 2)["keywords_gaps"] == 0 and "limit of pages" in journal("gaps").err
    pages = {path: journal.site[path] for path in ("/bicycles", "/sourdough")}
    journal.site.update(dict.fromkeys(pages, Answer(status=500)))
    assert journal.audit()["keywords_unknown"] == 1
    journal.site.update(pages)
    assert journal.audit()["keywords_gaps"] == 1

    journal.add(f"{PAIRS}pilates,/not-crawled,3,9\n")
    assert coverage() == {"yoga mat": "gap", "pilates": "unknown"}
    with open_workspace() as workspace:
        workspace.database.execute(update(facts).values(text_key=None))
    journal.add("car insurance\n")
    assert coverage()["car insurance"] == "unknown" and "is not stored" in journal("gaps").err


@pytest.mark.parametrize(("rules", "coverage"), [("", "gap"), ("User-agent: Googlebot\nAllow: /\n", "unknown")])
def test_pages_that_only_google_may_read_leave_no_gap(journal, rules, coverage):
    journal.site["/robots.txt"] = f"User-agent: *\nDisallow: /bicycles\nDisallow: /sourdough\n\n{rules}"
    journal.audit("--keywords", journal.file("yoga mat\n"))
    assert journal.rows()["yoga mat"]["coverage"] == coverage


def test_stored_verdicts_are_judged_again_by_another_version(journal, monkeypatch):
    journal.audit("--keywords", journal.file("remove limescale\n"))
    monkeypatch.setattr("arpent.keywords.coverage.ranking._ENOUGH_WORDS", 9)
    assert journal.rows()["remove limescale"]["coverage"] == "likely"
    monkeypatch.setattr("arpent.keywords.store.pool._VERSION", 0)
    assert journal.rows()["remove limescale"]["coverage"] == "gap"


@pytest.mark.parametrize(("name", "lead"), [("Lunchboxes", "Our range."), ("Midday", "Steel boxes for a lunch.")])
def test_the_page_on_a_subject_beats_one_that_often_mentions_it(name, lead):
    texts = [f"Our news.\n\n{'Boxes sold at our lunch today. ' * 6}", f"{lead}\n\n{'Boxes keep a lunch fresh. ' * 3}"]
    pages = [TextPage(at, f"https://a.test/{at}", each, each, "", "en", at) for at, each in enumerate(["Diary", name])]
    site = SiteText(pages, lambda keys: ((key, pack_text(texts[key])[1]) for key in keys))
    (verdict,) = judge_keywords(site, ["lunch box"], None, was_read=True)
    assert verdict.likely_url == "https://a.test/1"


def test_the_page_that_uses_a_word_most_beats_a_short_one_that_mentions_it():
    texts = [
        f"Today.\n\n{'We oiled a chain. ' * 4}",
        f"Today.\n\n{'Wipe the chain, then oil it. Turn it round. ' * 150}",
    ]
    pages = [
        TextPage(at, f"https://a.test/{at}", each, each, "", "en", at) for at, each in enumerate(["Diary", "Care"])
    ]
    site = SiteText(pages, lambda keys: ((key, pack_text(texts[key])[1]) for key in keys))
    (verdict,) = judge_keywords(site, ["oil chain"], None, was_read=True)
    assert verdict.likely_url == "https://a.test/1"


def test_a_template_is_no_part_of_a_pages_name_or_opening_and_a_menu_makes_no_list():
    names = [f"Tool number {at}: a guide to {at}" for at in range(6)]
    titles = [f"Acme – Manual: {name}" for name in names]
    pages = [TextPage(at, f"https://a.test/{at}", title, "", title, "en", at) for at, title in enumerate(titles)]
    site = SiteText(pages, lambda keys: ((key, pack_text("\n\n".join([*names, f"Cut {key}."]))[1]) for key in keys))
    passages = [each.text for each in site.passages(lambda language: True) if each.source == 0]
    assert passages == [names[0], f"{names[0]}. Cut 0."] and not site.lists


def test_a_brand_that_every_page_names_does_not_cover_a_subject(journal, encoder):
    for verb in ["open", "close", "clean", "fold", "store", "carry", "repair", "paint", "oil", "dry", "lock", "lift"]:
        journal.article(f"/{verb}", f"Zorblax{verb}", f"Zorblax: {verb} your Zorblax.")
    journal.audit("--keywords", journal.file("zorblax jobs\nzorblax coupon\nrepair zorblax\n"))
    rows = journal.rows()
    assert list(journal.rows("gaps")) == ["zorblax coupon", "zorblax jobs"]
    assert rows["repair zorblax"]["likely_url"] == f"{journal.url}/repair"


def test_meaning_finds_a_page_in_other_words_and_no_reader_loads_the_model(journal, encoder, monkeypatch):
    encoded, encode = [], encoder.encode
    monkeypatch.setattr(encoder, "encode", lambda texts: encoded.extend(texts) or encode(texts))
    journal.article("/fahrrad", "Kettenpflege", "Eine saubere Fahrradkette hält länger.", lang="de")
    journal.audit()
    assert encoded == []

    report = journal.add("homemade bread recipe\nyoga mat\ncar insurance\nauto insurance\nsaubere fahrradkette\n")
    assert report["keyword_notes"] == [] and not any("Fahrradkette" in text for text in encoded)
    encoded.clear()
    rows = journal.rows()
    assert rows["homemade bread recipe"]["likely_url"] == f"{journal.url}/sourdough"
    assert rows["saubere fahrradkette"]["likely_url"] == f"{journal.url}/fahrrad"
    assert rows["car insurance"]["subject"] == rows["auto insurance"]["subject"] != rows["yoga mat"]["subject"]
    assert encoded == [] and WORDS_ALONE not in journal("list").err

    journal.article("/yoga", "Floor exercise", "Roll out a yoga mat before you stretch.")
    assert journal.audit()["keywords_likely"] == 3
    assert any("stretch" in text for text in encoded) and not any("limescale" in text for text in encoded)


def test_a_model_that_cannot_be_had_leaves_words_and_says_why(journal, monkeypatch, tmp_path):
    (folder := tmp_path / "model").mkdir()
    monkeypatch.setenv("ARPENT_EMBEDDINGS", str(folder))
    summary = journal.audit("--keywords", journal.file("remove limescale\nyoga mat\n"))
    (note,) = summary["keyword_notes"]
    assert summary["keywords_likely"] == 1 and WORDS_ALONE in note and "is not a sentence model" in note
    assert journal("index").code != 0


def test_a_model_that_is_not_known_is_put_on_the_same_scale(encoder):
    assert probed_scale(encoder) == pytest.approx(scale_of(encoder), abs=0.05)


def test_removed_keywords_come_back_whole(journal, either_database):
    journal.audit("--keywords", journal.file(f"{PAIRS}kettles,/kettles,3,9\nyoga mat,,1,2\nbread,,0,1\n"))
    journal("assign", "bread", "/sourdough")
    before = journal.rows()
    assert journal("remove", "kettles", "absent").code == 2 and journal.rows() == before
    journal("remove", "kettles", "Bread", "bread")
    journal("remove", "yoga mat")
    assert journal.rows() == {} and journal("restore").out == "Restored yoga mat\n"
    assert journal("restore").code == 0 and journal.rows() == before and journal("restore").code == 2


def test_passages_leave_out_furniture_and_teasers_and_are_bounded():
    texts = {at: f"\0Recipe number {at}\n\nStir {at} times.\n\nJoin our newsletter." for at in range(5)}
    texts[5] = "\0Archive\n\n" + "\n\n".join(f"\0\0Recipe number {at}\n\nStir {at} times." for at in range(5))
    texts[6] = "\n\n".join(f"\0\0Part {at}\n\n{'Long text. ' * 50}" for at in range(2000))
    names = [*(f"Recipe number {at}" for at in range(5)), "Archive", "Huge"]
    pages = [
        TextPage(at, f"https://a.test/{at}", f"{name} | Shop", name, "", "en", at) for at, name in enumerate(names)
    ]
    site = SiteText(pages, lambda keys: ((key, pack_text(texts[key])[1]) for key in keys))
    passages = list(site.passages(lambda language: True))
    by_page = [[each.text for each in passages if each.source == at] for at in range(7)]
    assert by_page[0] == ["Recipe number 0", "Recipe number 0. Stir 0 times."]
    assert by_page[5] == ["Archive"] and site.lists == {5} and len(by_page[6]) == 16


def test_a_heading_that_every_page_has_still_starts_a_passage():
    pages = [TextPage(at, f"https://a.test/{at}", f"Tool {at}", "", "", "en", at) for at in range(5)]
    text = "It cuts {0}.\n\n\0\0Description\n\nHold {0} still."
    site = SiteText(pages, lambda keys: ((key, pack_text(text.format(key))[1]) for key in keys))
    passages = [each.text for each in site.passages(lambda language: True) if each.source == 0]
    assert passages == ["Tool 0", "Tool 0. It cuts 0.", "Tool 0. Hold 0 still."]


def test_each_gap_joins_an_earlier_subject_that_shares_a_word():
    chance = random.Random(1)
    gaps = [chance.sample(range(30), chance.randint(1, 4)) for _ in range(500)]
    groups = list(group_gaps(gaps))
    assert 1 < len(set(groups)) < len(gaps)
    assert all(at <= place and groups[at] == at and {*gaps[at]} & {*gaps[place]} for place, at in enumerate(groups))


def test_a_server_answers_by_words_until_its_job_has_matched_by_meaning(journal, encoder, home):
    journal.audit()
    with Server(home, embeddings=encoder.card.name) as server:
        path = f"/api/sites/{server.http.get('/api/sites').json()['items'][0]['id']}/keywords"
        report = server.http.post(path, files={"file": ("list.txt", "homemade bread recipe\n")}).json()
        assert report["keywords_gaps"] == 1 and WORDS_ALONE in report["keyword_notes"][0]
        with run_worker(server.workspace):
            until(lambda: server.http.get(path, params={"view": "likely"}).json()["total"])
        assert server.http.get(path).json()["notes"] == []
        assert server.http.post(f"{path}/accept", json={}).json()[0]["target_url"] == f"{journal.url}/sourdough"
