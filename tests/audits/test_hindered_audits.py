"""Any series of hindered audits of a changing site loses nothing, and one good audit makes up for them all."""

import asyncio
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.outages import OUTAGES
from support.rule_cases.references import png
from support.web import Answer, urlset

from arpent.audits.actions.audit import audit, prepare_audit
from arpent.audits.actions.browse import list_pages
from arpent.audits.actions.causes import all_causes
from arpent.audits.actions.links import list_links, list_resources
from arpent.audits.crawl.run import audit_site
from arpent.audits.models.links import LinkFilters, ResourceFilters
from arpent.audits.models.views import PageQuery
from arpent.audits.options import AuditOptions
from arpent.core import background
from arpent.keywords.actions.keywords import list_keywords
from arpent.keywords.actions.uploads import upload_keywords
from arpent.keywords.models.results import KeywordFilter
from arpent.sites.actions import remove_site

TEAS = ["/assam", "/sencha", "/oolong", "/rooibos", "/matcha"]
PATHS = st.sampled_from(TEAS)
SWITCHES = ["link", "list", "exist", "flaw", "photo", "section"]
CHANGES = st.lists(st.tuples(st.sampled_from(SWITCHES), st.sampled_from(["/", *TEAS]), PATHS))
HINDRANCES = st.one_of(
    st.tuples(st.just("outage"), st.sampled_from(list(OUTAGES))),
    st.tuples(st.just("failing"), st.sampled_from(["/", "/sitemap.xml", *TEAS, *(f"{tea}.png" for tea in TEAS[:2])])),
    st.tuples(st.just("max_pages"), st.integers(1, 4)),
    st.tuples(st.sampled_from(["include", "exclude"]), PATHS.map(lambda path: (path,))),
    st.tuples(st.just("sitemap_only"), st.just(True)),
    st.tuples(st.just("resources"), st.just(False)),
    st.tuples(st.just("cancelled"), PATHS),
)


class Tearoom:
    """A site in which each link, listing, page, flaw, photo and section can be switched on and off."""

    def __init__(self, site):
        self.site = site
        self.on = {("link", "/", TEAS[0]), ("link", TEAS[0], TEAS[1]), ("link", TEAS[1], "/gone"), ("flaw", TEAS[1])}
        self.on |= {("link", "/", TEAS[2]), ("list", TEAS[2]), ("list", TEAS[3])} | {("exist", tea) for tea in TEAS}
        self.on |= {("photo", TEAS[0]), ("section", TEAS[0])}

    def change(self, changes):
        for kind, source, path in changes:
            self.on ^= {(kind, source, path) if kind == "link" else (kind, path)}
        site = self.site
        site.clear()
        site.gate = None
        for path in ["/", *(tea for tea in TEAS if ("exist", tea) in self.on)]:
            targets = [f"{to}#more" for to in (*TEAS, "/gone") if ("link", path, to) in self.on]
            body = "<h1>Again</h1>" * (("flaw", path) in self.on) + '<p id="more">' * (("section", path) in self.on)
            body += f'<img src="{path}.png" alt="" width="9" height="9">' * (path != "/")
            site.page(path, targets, body=body)
            if ("photo", path) in self.on:
                site[f"{path}.png"] = png()
        site["/sitemap.xml"] = urlset([f"{site.url}/", *(site.url + tea for tea in TEAS if ("list", tea) in self.on)])


def hindered_audit(workspace, site, kind, value):
    if kind == "outage":
        site.gate = OUTAGES[value]
    elif kind == "failing":
        site[value] = Answer(status=503)
    elif kind != "cancelled":
        return audit(workspace, site.url, AuditOptions(**{kind: value}))
    options = AuditOptions(concurrency=1, fresh=True)
    stored, typed = prepare_audit(workspace, site.url, options)

    async def run():
        task = asyncio.create_task(
            audit_site(workspace.database, workspace.settings, stored, typed, options, lambda _: None)
        )

        def cancel(request):
            if request.path == value:
                task.get_loop().call_soon_threadsafe(task.cancel)

        if kind == "cancelled":
            site.gate = cancel
        await asyncio.wait([task])
        return None if task.cancelled() else task.result()

    return background.run(run())


def known(workspace, site):
    """The pages that are seen, by path; and each keyword's target."""
    rows = {page.url.removeprefix(site.url): page for page in list_pages(workspace, site.url, PageQuery()) if page.seen}
    targets = {each.keyword: each.target_url for each in list_keywords(workspace, site.url, KeywordFilter())}
    return {path: replace(page, crawled_at="", response_ms=None) for path, page in rows.items()}, targets


def references(workspace, site):
    """Each link with its text, and whether each resource is broken."""
    links = {(each.source, each.target, each.anchor) for each in list_links(workspace, site.url, LinkFilters()).read()}
    return links, {each.url: each.broken for each in list_resources(workspace, site.url, ResourceFilters()).read()}


def whole_state(workspace, site):
    causes = {(cause.issue, cause.pages) for cause in all_causes(workspace, site.url)}
    return known(workspace, site), references(workspace, site), causes


def first_audit(workspace, site):
    audit(workspace, site.url, AuditOptions())
    upload_keywords(workspace, site.url, "\n".join(tea[1:] for tea in TEAS).encode(), "teas.txt")


@pytest.mark.parametrize("either_database", ["sqlite"], indirect=True)
@settings(max_examples=4, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.just([]) | CHANGES, HINDRANCES), min_size=3, max_size=6))
def test_nothing_is_lost_without_proof_and_one_good_run_equals_a_fresh_start(workspace, site, quick_retries, steps):
    tearoom = Tearoom(site)
    tearoom.change([])
    first_audit(workspace, site)
    first_references = references(workspace, site)
    changed = set()  # the pages whose own answer is no longer that of the first audit
    for changes, (kind, value) in steps:
        rows, targets = known(workspace, site)
        tearoom.change(changes)
        changed |= {source if change == "link" else path for change, source, path in changes}
        site.requests.clear()

        summary = hindered_audit(workspace, site, kind, value)

        now, targets_now = known(workspace, site)
        if kind == "outage":
            assert not summary.ok and (now, targets_now) == (rows, targets)
        is_whole = summary is not None and not summary.truncated and kind in ("failing", "cancelled", "max_pages")
        if not changed:
            assert references(workspace, site) == first_references
        if not (changed and is_whole):
            assert rows.keys() <= now.keys()
        for path in rows.keys() & now.keys():
            if not changed:
                assert set(rows[path].issues) - {"error", "broken-link"} <= set(now[path].issues)
            if path not in changed or path not in site.paths:
                assert "h1-multiple" in now[path].issues or "h1-multiple" not in rows[path].issues
                assert targets.get(path[1:]) in (None, targets_now.get(path[1:]))
        if TEAS[1] in now and TEAS[1] not in changed:
            assert "broken-link" in now[TEAS[1]].issues

    tearoom.change([])
    audit(workspace, site.url, AuditOptions(fresh=True))
    recovered = whole_state(workspace, site)
    remove_site(workspace, site.url)
    first_audit(workspace, site)
    fresh = whole_state(workspace, site)
    remove_site(workspace, site.url)
    assert recovered == fresh
