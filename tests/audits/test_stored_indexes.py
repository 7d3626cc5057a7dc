"""A large site's index is stored when its crawl ends."""

from sqlalchemy import select

from arpent.audits.actions.audit import audit
from arpent.audits.actions.browse import browse_pages
from arpent.audits.actions.ignores import ignore_issue
from arpent.audits.models.views import PageQuery, PageSort
from arpent.audits.options import AuditOptions
from arpent.core.paging import Window
from arpent.db.schema.row_indexes import row_indexes
from arpent.db.workspace import open_workspace
from arpent.keywords.actions.keywords import remove_keywords
from arpent.keywords.actions.uploads import upload_keywords
from arpent.keywords.store.coverage import coverage_state
from arpent.sites.actions import known_site


def test_the_first_view_after_a_crawl_builds_no_index_and_none_is_ever_stale(home, site, monkeypatch):
    def paths(**filters):
        with open_workspace() as workspace:  # as another process would
            query = PageQuery(sort=PageSort.PATH, **filters)
            return [
                page.url.removeprefix(site.url) for page in browse_pages(workspace, site.url, query, Window()).items
            ]

    for module in ("core.row_index", "audits.summary"):
        monkeypatch.setattr(f"arpent.{module}.SEGMENT_ROWS", 2)
    site.page("/", ["/a", "/dead", "/b", "/lost"]), site.page("/a"), site.page("/b")
    with open_workspace() as workspace:
        audit(workspace, site.url, AuditOptions())
        with monkeypatch.context() as patch:
            patch.delattr("arpent.sites.indexes.pack_rows")
            assert paths() == ["/lost", "/dead", "/b", "/a", "/"]
            assert (paths(issue="error"), paths(search="/B")) == (["/lost", "/dead"], ["/b"])
        ignore_issue(workspace, site.url, "error", "/dead")
    assert paths(issue="error") == ["/lost"]


def test_a_large_pool_s_counts_are_stored_and_never_stale(home, site, monkeypatch):
    def by_words():
        with open_workspace() as workspace:
            return coverage_state(workspace.database, known_site(workspace, site.url).id).by_words

    monkeypatch.setattr("arpent.sites.indexes.SEGMENT_ROWS", 2)
    site.page("/")
    with open_workspace() as workspace:
        audit(workspace, site.url, AuditOptions())
        upload_keywords(workspace, site.url, b"Keyword\nkettle\nsaucer\nteapot\nstrainer\n", "k.csv")
        assert by_words() == 4 and workspace.database.rows(select(row_indexes.c.kind)) == [("coverage",)]
        remove_keywords(workspace, site.url, ["kettle"])
    assert by_words() == 3
