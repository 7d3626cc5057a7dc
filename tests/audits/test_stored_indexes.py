"""A large site's index is stored when its crawl ends."""

from arpent.audits.actions.audit import audit
from arpent.audits.actions.browse import browse_pages
from arpent.audits.actions.ignores import ignore_issue
from arpent.audits.models.views import PageQuery, PageSort
from arpent.audits.options import AuditOptions
from arpent.core.paging import Window
from arpent.db.workspace import open_workspace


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
