from dataclasses import replace

import pytest
from sqlalchemy import func, insert, select

from arpent.audits.actions.audit import audit
from arpent.audits.actions.browse import list_pages
from arpent.audits.models.views import PageQuery
from arpent.audits.options import AuditOptions
from arpent.core.errors import NotFoundError
from arpent.db.schema.audit import crawls, facts, issues, links, pages
from arpent.db.schema.base import organisations
from arpent.sites.actions import list_sites, remove_site


def titles(workspace, site, **wanted):
    return [page.title for page in list_pages(workspace, site.url, PageQuery(**wanted))]


def test_organisations_are_apart_and_a_removed_site_leaves_nothing(workspace, site):
    with workspace.database.write() as connection:
        added = connection.execute(insert(organisations).values(name="other").returning(organisations.c.id))
        other = replace(workspace, organisation=added.scalar_one())
    site["/"] = "<title>First</title><a href=/gone>"
    audit(workspace, site.url, AuditOptions())
    assert list_sites(other) == []
    with pytest.raises(NotFoundError):
        titles(other, site)
    site["/"] = "<title>Second</title>"
    audit(other, site.url, AuditOptions())
    assert titles(workspace, site) == ["First", "Not found"]

    remove_site(workspace, site.url)

    assert list_sites(workspace) == [] and titles(other, site) == ["Second"]
    remove_site(other, site.url)
    with workspace.database.read() as connection:
        for table in (crawls, facts, issues, links, pages):
            assert connection.scalar(select(func.count()).select_from(table)) == 0


def test_filters_take_text_as_text(workspace, site):
    site.update({"/": "<title>THÉ 100%</title><a href=/crème><a href=/gone>", "/cr%C3%A8me": "<title>l'eau</title>"})
    audit(workspace, site.url, AuditOptions())
    searches = {"thé": ["THÉ 100%"], "0%": ["THÉ 100%"], "_": [], "'": ["l'eau"], "crème": ["l'eau"], "zz\0\ud800": []}
    assert {search: titles(workspace, site, search=search) for search in searches} == searches
    assert titles(workspace, site, status="404") == titles(workspace, site, issue="error") == ["Not found"]
