import io
import json
import zipfile
from dataclasses import replace

import pytest

from arpent.audits.actions.audit import audit
from arpent.audits.actions.browse import browse_pages, list_pages, matching_pages, page_detail
from arpent.audits.actions.ignores import ignore_issue
from arpent.audits.actions.overview import site_overview
from arpent.audits.models.views import PageQuery, PageSort
from arpent.audits.options import AuditOptions
from arpent.core.errors import InputError, NotFoundError
from arpent.core.paging import Window
from arpent.demo.actions import audit_demo, resolve_demo
from arpent.harvests.actions import browse as docs
from arpent.harvests.actions.resolve import product_statuses
from arpent.harvests.models.views import LogQuery, LogSource, ProductQuery, ProductSort
from arpent.jobs.actions.jobs import cancel_job, queue_audit
from arpent.jobs.actions.log import browse_log, log_reasons
from arpent.keywords.actions.browse import browse_keywords
from arpent.keywords.actions.keywords import assign_keyword, list_keywords
from arpent.keywords.models.results import KeywordFilter, View
from arpent.keywords.models.views import KeywordFacet, KeywordQuery, KeywordSort

ALL = Window(0, 1000)


def test_a_sites_views_agree_with_the_command_line_and_follow_changes(workspace):
    summary = audit_demo(workspace, lambda progress: None)
    site = summary.site
    overview = site_overview(workspace, site)
    assert (overview.pages, overview.indexable) == (summary.pages, summary.indexable)
    assert {fix.issue.id: fix.pages for fix in overview.fixes} == summary.issues
    assert overview.keyword_views[KeywordFacet.GAPS] == summary.keywords_unmapped

    listed = browse_pages(workspace, site, PageQuery(), ALL)
    assert sorted(listed.items, key=lambda p: p.url) == sorted(
        list_pages(workspace, site, PageQuery()), key=lambda p: p.url
    )
    assert listed.items[0].issues
    assert browse_pages(workspace, site, PageQuery(), Window(3, 2)).items == listed.items[3:5]
    for query, same in (
        (PageQuery(search=" TEAPOT"), PageQuery(search="teapot")),
        (PageQuery(status="404"), PageQuery(status="404")),
        (PageQuery(issue="error"), PageQuery(issue="error")),
    ):
        found = matching_pages(workspace, site, replace(query, sort=PageSort.PATH, descending=False))
        assert [page.url for page in found] == sorted(page.url for page in list_pages(workspace, site, same)) != []
    for view in (View.GAPS, View.WRONG_PAGES, View.CANNIBALISATION):
        found = browse_keywords(workspace, site, KeywordQuery(view=KeywordFacet(view)), ALL)
        assert {k.keyword for k in found.items} == {
            k.keyword for k in list_keywords(workspace, site, KeywordFilter(view))
        }
        assert found.total == found.facets["view"][view]
    volumes = [
        k.volume
        for k in browse_keywords(workspace, site, KeywordQuery("", None, None, KeywordSort.VOLUME, False), ALL).items
    ]
    assert volumes == sorted(filter(None, volumes)) + [None] * volumes.count(None)

    assign_keyword(workspace, site, "white tea", "/")
    ignore_issue(workspace, site, "error")
    assert [k.keyword for k in browse_keywords(workspace, site, KeywordQuery(source="manual"), ALL).items] == [
        "white tea"
    ]
    assert browse_pages(workspace, site, PageQuery(issue="error"), ALL).total == 0
    with pytest.raises(InputError, match="not a status"):
        browse_pages(workspace, site, PageQuery(status="teapot"), ALL)
    with pytest.raises(NotFoundError):
        site_overview(replace(workspace, organisation=99), site)


def test_a_page_names_the_other_pages_that_link_to_it(workspace, site):
    site.page("/", ["/a", "/b"])
    site.page("/a", ["/a", "/gone"])
    site.page("/b", ["/a"])
    audit(workspace, site.url, AuditOptions())
    ids = {page.url.removeprefix(site.url): page.id for page in matching_pages(workspace, site.url, PageQuery())}
    assert [link.id for link in page_detail(workspace, site.url, ids["/a"]).links_in] == [ids["/"], ids["/b"]]
    gone = page_detail(workspace, site.url, ids["/gone"])
    assert (gone.links_in_total, gone.findings[0].issue.id) == (1, "error")
    with pytest.raises(NotFoundError):
        page_detail(workspace, site.url, "zz")


def test_the_docs_views_come_from_stored_runs(workspace):
    results = resolve_demo(workspace)
    totals = docs.docs_totals(workspace)
    assert (totals.products, totals.pages) == (len(results), sum(result.pages for result in results))
    assert totals.statuses["done"] == sum(result.status == "done" for result in results)
    assert [(day.runs, day.with_agent) for day in docs.agent_days(workspace)][-1][1] == 0
    rates = docs.hit_rates(workspace)
    assert rates.runs == len(results)
    assert {rate.name for rate in rates.probes if rate.found} == {"docs.", "developers."}  # the first is linked too
    assert all(each[0].found > 0 == each[-1].found for each in (rates.probes, rates.manifests))

    rows = docs.browse_products(workspace, ProductQuery(sort=ProductSort.PRODUCT, descending=False), ALL).items
    assert [row.result for row in rows] == product_statuses(workspace)
    (best,) = docs.browse_products(workspace, ProductQuery(status="done", sort=ProductSort.PAGES), Window(0, 1)).items
    assert "prober" in [line["stage"] for line in docs.product_detail(workspace, best.id).trail]
    first = docs.product_pages(workspace, best.id, ALL).items[0]
    file = io.BytesIO()
    assert docs.write_product_zip(workspace, best.id, file) == f"{best.key}.zip"
    archive = zipfile.ZipFile(file)
    index = [json.loads(line) for line in archive.read(f"{best.key}/pages.jsonl").splitlines()]
    assert len(index) == best.result.pages
    markdown = docs.product_page(workspace, best.id, first.position).markdown
    assert archive.read(f"{best.key}/{index[0]['path']}").decode().endswith(markdown)

    cancel_job(workspace, queue_audit(workspace, "http://127.0.0.1:9", AuditOptions(), allow_private=True).id)
    log = browse_log(workspace, LogQuery(), ALL)
    assert (log.items[0].source, log.items[0].verdict_reason) == (LogSource.QUEUE, "cancelled")
    assert browse_log(workspace, LogQuery(), Window(2, 3)).items == log.items[2:5]
    for reason, count in log_reasons(workspace).items():
        assert browse_log(workspace, LogQuery(reason=reason), ALL).total >= count > 0
    assert browse_log(workspace, LogQuery(LogSource.SCHEDULE), ALL).total == 0

    stranger = replace(workspace, organisation=99)
    assert (docs.docs_totals(stranger).products, browse_log(stranger, LogQuery(), ALL).total) == (0, 0)
    with pytest.raises(NotFoundError):
        docs.product_page(stranger, best.id, first.position)
