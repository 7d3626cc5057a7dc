"""The whole app under a prefix."""

import re

import pytest
from support.server import PASSWORD, Server
from support.shop import KEYWORDS, open_manual, open_shop
from support.walking import walk

from arpent.accounts.actions.accounts import add_user
from arpent.audits.actions.audit import audit
from arpent.audits.options import AuditOptions
from arpent.core.errors import InputError
from arpent.db.workspace import open_workspace
from arpent.harvests.actions.resolve import resolve
from arpent.harvests.options import ResolveOptions
from arpent.jobs.actions.crawls import queue_crawl
from arpent.keywords.actions.uploads import upload_keywords
from arpent.sites.actions import known_site
from arpent.ui.server.app import create_app

PREFIX = "/tools/arpent"
NO_ADDRESS = ("value", "placeholder", "title", "aria-label")


def test_nothing_leads_out_of_the_prefix(home, web):
    with open_workspace() as workspace:
        add_user(workspace, "owner", PASSWORD)
    with Server(home, public_url=f"http://example.com{PREFIX}/", allow_private=True) as server:
        shop, workspace, browser = open_shop(web), server.workspace, server.client()
        audit(workspace, shop.url, AuditOptions())
        upload_keywords(workspace, shop.url, KEYWORDS.format(url=shop.url).encode(), "keywords.csv")
        resolve(workspace, [(f"{open_manual(web).url}/docs/", None)], ResolveOptions(out=None))
        queue_crawl(workspace, known_site(workspace, shop.url), AuditOptions())

        for sent in (PREFIX, ""):  # a proxy may keep the prefix, or take it off
            assert browser.get(f"{sent}/jobs").headers["location"] == f"{PREFIX}/login?next=%2Fjobs"
            assert browser.get(f"{sent}/static/app.js").status_code == 200
            assert browser.get(f"{sent}/api/sites").status_code == 401
            assert browser.get(f"{sent}/api/openapi.json").json()["servers"] == [{"url": PREFIX}]
        entered = browser.post(f"{PREFIX}/login", data={"name": "owner", "password": PASSWORD, "next": "/jobs"})
        assert entered.headers["location"] == f"{PREFIX}/jobs"
        assert f"; Path={PREFIX};" in entered.headers["set-cookie"]
        assert browser.get(f"{PREFIX}/jobs/").headers["location"] == f"{PREFIX}/jobs"

        pages = 0
        for path, answer, page in walk(browser, PREFIX, f"{PREFIX}/nothing"):
            assert answer.status_code < 400 or path.endswith("nothing"), path
            pages += bool(page)
            given = [pair for node in (page.css("*") if page else ()) for pair in node.attributes.items()]
            addresses = [value for name, value in given if (value or "").startswith("/") and name not in NO_ADDRESS]
            for address in [*addresses, answer.headers.get("location", f"{PREFIX}/")]:
                assert address.startswith(f"{PREFIX}/") and address.count(PREFIX) == 1, (path, address)
        assert pages > 30 and {cookie.path for cookie in browser.cookies.jar} == {PREFIX}
        assert not re.search(r"""["'`]/\w""", browser.get(f"{PREFIX}/static/app.js").text)


def test_a_prefix_cannot_start_like_a_route(home):
    with open_workspace(public_url="http://example.com/docs") as workspace, pytest.raises(InputError, match="/docs"):
        create_app(workspace)
