"""A cause's state from crawl to crawl, and all sites at a glance."""

import pytest
from sqlalchemy import event
from support.audits import assert_refused
from support.web import Answer, urlset

from arpent.audits.causes.follow_up import CausePages, DoneCause, Reading, new_among, verdict_on
from arpent.audits.models.causes import CauseKind, Verdict
from arpent.core.urls import url_key
from arpent.db.workspace import open_workspace
from arpent.jobs.actions.glance import sites_at_a_glance
from arpent.sites.store import ensure_site

DEAD = "https://example.test/dead"
READ = Reading("3", is_linked=True, is_hidden=False, has_content=True, is_missing=False, indexable=True)
OLD, WALLED, GONE = READ._replace(at="1"), READ._replace(is_hidden=True), READ._replace(at="1", is_linked=False)
OBJECT, GROUP, FOLDER, REST = CauseKind.OBJECT, CauseKind.GROUP, CauseKind.FOLDER, CauseKind.REST


@pytest.mark.parametrize(
    ("kind", "found", "readings", "verdict"),
    [
        (FOLDER, [], [READ, READ], Verdict.CONFIRMED),
        (FOLDER, [], [READ, GONE], Verdict.CONFIRMED),
        (FOLDER, [], [GONE, GONE], None),
        (FOLDER, [], [READ, WALLED], None),
        (FOLDER, [], [READ, OLD], None),
        (FOLDER, [("own", FOLDER, [2])], [READ, OLD], None),
        (FOLDER, [("own", FOLDER, [2])], [READ, WALLED], None),
        (FOLDER, [("own", FOLDER, [1, 2])], [READ, OLD], Verdict.REOPENED),
        (FOLDER, [("regrouped", REST, [2])], [READ, READ], Verdict.REOPENED),
        (FOLDER, [("regrouped", OBJECT, [2])], [READ, READ], Verdict.REOPENED),
        (FOLDER, [("sibling", OBJECT, [1, 2]), ("far", REST, [9])], [READ, READ], Verdict.CONFIRMED),
        (OBJECT, [("another", OBJECT, [1])], [READ, READ], Verdict.CONFIRMED),
        (OBJECT, [("own", OBJECT, [1])], [READ, READ, OLD], None),
        (OBJECT, [("own", OBJECT, [1])], [READ, READ, READ], Verdict.REOPENED),
        (GROUP, [("own", GROUP, [1, 2])], [READ, OLD], None),
        (GROUP, [("own", GROUP, [1, 2])], [READ, READ], Verdict.REOPENED),
    ],
)
def test_only_pages_that_were_read_since_settle_a_cause(kind, found, readings, verdict):
    done = DoneCause("own", "broken-link", kind, DEAD, [1, 2], {"sibling"}, "2", None)
    causes = [CausePages(id, "broken-link", kind, keys) for id, kind, keys in found]
    assert verdict_on(done, causes, dict(zip((1, 2, url_key(DEAD)), readings, strict=False)), ()) is verdict


def test_a_cause_that_was_regrouped_or_first_reached_is_not_new():
    earlier = [CausePages("folder", "a", FOLDER, [1, 2, 3]), CausePages("dead", "b", OBJECT, [1])]
    causes = [CausePages("rest", "a", REST, [1]), CausePages("dead too", "b", OBJECT, [1])]
    causes.append(CausePages("unreached", "a", FOLDER, [9]))
    assert new_among(causes, earlier, None) == ["dead too", "unreached"]
    assert new_among(causes, earlier, {1, 2, 3}) == ["dead too"]


def test_crawls_confirm_or_reopen_what_is_done_and_the_sites_show_it(
    either_database, arpent, site, monkeypatch, quick_retries
):
    monkeypatch.setenv("ARPENT_KEEP_CRAWLS", "2")

    def causes(*options):
        return {cause["issue"]: cause for cause in arpent("causes", site.url, "--json", *options).json}

    def standing(id):
        cause = arpent("cause", site.url, id, "--json").json
        return cause["state"], cause["verdict"]

    site.page("/", ["/a", "/b"]), site.page("/a"), site.page("/b", ["/dead"])
    site["/sitemap.xml"] = urlset([site.url + path for path in ("/", "/a", "/b")])
    sound = site["/a"]
    site["/a"] = faulty = sound.replace("h1>", "p>")
    arpent("audit", site.url)
    heading, link = (causes()[rule]["id"] for rule in ("h1-missing", "broken-link"))
    assert causes("--new") == {}
    arpent("cause", site.url, heading, "--state", "done", "--note", "Ask the\r\nagency")
    arpent("cause", site.url, link, "--state", "done")
    assert_refused(arpent("cause", site.url, "nope", "--state", "done"), "no cause")
    assert_refused(arpent("cause", site.url, link, "--state", "to-do", "--note", "x" * 5001), "5,000")

    arpent("audit", site.url, "--max-pages", 1)
    assert standing(heading) == standing(link) == ("done", None)
    site["/a"] = Answer(status=503)
    arpent("audit", site.url)
    assert (standing(heading), standing(link)) == (("done", None), ("to-do", "reopened"))
    site["/a"] = sound
    arpent("audit", site.url)
    assert "h1-missing" not in causes()
    [confirmed] = causes("--state", "done").values()
    assert (confirmed["verdict"], confirmed["pages"], confirmed["note"]) == ("confirmed", 0, "Ask the\nagency")
    site["/a"] = faulty
    arpent("audit", site.url)
    assert standing(heading) == ("to-do", "reopened") and list(causes("--new")) == ["h1-missing"]

    arpent("schedule", "add", site.url, "0 3 * * *")
    [row] = arpent("sites", "--json").json
    assert [each["score"] for each in row["history"]] == [50, 50, 0, 50, 50]  # the home page links to /a
    assert (row["new_causes"], row["causes"]) == (1, len(arpent("causes", site.url, "--json").json))
    assert row["next_crawl"].endswith("T03:00:00Z") and "0 → 50 → 50" in arpent("sites").out
    arpent("ignore", site.url, "broken-link")
    assert arpent("sites", "--json").json[0]["health"] == 75

    with open_workspace() as workspace:
        queries = []
        event.listen(workspace.database.engine, "before_cursor_execute", lambda *_: queries.append(1))
        sites_at_a_glance(workspace)
        for_one = len(queries)
        for number in range(20):
            ensure_site(workspace.database, workspace.organisation, f"{number}.test", f"https://{number}.test/")
        queries.clear()
        assert len(sites_at_a_glance(workspace)) == 21 and len(queries) == for_one
