"""Every route of the app's own table, as a stranger, as each role, as another organisation, and with hostile values."""

import re
from dataclasses import dataclass

import pytest
from fastapi.routing import APIRoute, iter_route_contexts
from support.jobs import manual
from support.server import Server
from support.walking import walk

from arpent.accounts.actions.accounts import known_user, list_tokens
from arpent.accounts.models import Role
from arpent.alerts.actions import add_channel
from arpent.audits.actions.audit import audit
from arpent.audits.actions.browse import browse_pages
from arpent.audits.actions.causes import all_causes
from arpent.audits.actions.ignores import ignore_issue
from arpent.audits.models.views import PageQuery
from arpent.audits.options import AuditOptions
from arpent.core.paging import Window
from arpent.harvests.actions.browse import browse_products
from arpent.harvests.actions.lessons import list_lessons
from arpent.harvests.actions.refresh import refresh
from arpent.harvests.actions.resolve import resolve
from arpent.harvests.models.views import ProductQuery
from arpent.harvests.options import ResolveOptions
from arpent.jobs.actions.crawls import queue_crawl, schedule_crawl
from arpent.keywords.actions.imports import list_imports
from arpent.keywords.actions.keywords import remove_keywords
from arpent.keywords.actions.uploads import upload_keywords
from arpent.sites.actions import add_site
from arpent.ui.report import link_to_report

OPEN = {"/login", "/logout", "/language", "/api/health", "/api/openapi.json", "/static", "/shared/{secret}"}
PERSONAL = re.compile(r"(/api)?/(account|me)\b")
OWNERS_ONLY = re.compile(r"/(users|alerts|google|shares|brand)\b")
FORM = re.compile(r"^(?!/api/).*/(new|upload|crawl|target|ignores/remove|sync|{cause_id})$")
SECRET = "zanzibar"  # in the owners' pages, keywords and reasons, and in nothing that is sent


@dataclass
class Call:
    method: str
    route: object

    def __str__(self):
        return f"{self.method} {self.route.path}"

    @property
    def ids(self):
        return re.findall(r"{(\w+)", self.route.path)

    def send(self, client, ids, values):
        """A parameter with no value is a `KeyError`: a new route must be given one here."""
        fields = []
        dependants = [self.route.dependant] if isinstance(self.route.original_route, APIRoute) else []
        for dependant in dependants:
            dependants += dependant.dependencies
            fields += [field.alias for field in dependant.query_params if field.field_info.is_required()]
        options = {"params": {name: values[name] for name in (*fields, "keyword", "issue")}}
        body = getattr(self.route, "body_field", None)
        if body and body.field_info.media_type == "application/json":
            model = getattr(body.field_info.annotation, "model_fields", {})
            options["json"] = {name: values[name] for name, field in model.items() if field.is_required()}
        elif self.method != "GET":  # a form
            options |= {"data": {} if body else values, "files": {"file": ("list.csv", values["file"])}}
        return client.request(self.method, self.route.path.format(**{name: ids[name] for name in self.ids}), **options)


def calls(app):
    found = [Call(method, route) for route in iter_route_contexts(app.routes) for method in route.methods or ["GET"]]
    return [call for call in found if call.method != "HEAD"]


@pytest.fixture
def server(home):
    with Server(home, allow_private=True) as server:
        yield server


@pytest.fixture
def owned(server, web):
    """The ids of one of everything, and values for what else a route may ask for."""
    workspace, shop, vendor = server.workspace_of("owners"), web.direct(), web.direct()
    shop.page("/", [f"/{SECRET}"])
    site = add_site(workspace, shop.url)
    for _ in range(2):
        audit(workspace, shop.url, AuditOptions())
    upload_keywords(workspace, site.key, f"keyword,volume\ntea,5\nspare,1\n{SECRET},3\n".encode(), "list.csv")
    docs = manual(vendor, 5)
    vendor["/docs/"] = vendor["/docs/"].replace("Topic", SECRET)
    resolve(workspace, [(docs, None)], ResolveOptions(out=None, max_escalation=0, agent=False))
    refresh(workspace)
    ids = {
        "site_id": site.id,
        "page_id": browse_pages(workspace, site.key, PageQuery(), Window()).items[0].id,
        "ignore_id": ignore_issue(workspace, site.key, "error", None, SECRET).id,
        "job_id": queue_crawl(workspace, site, AuditOptions()).id,
        "schedule_id": schedule_crawl(workspace, site, "0 3 29 2 *", "UTC", AuditOptions()).id,
        "product_id": browse_products(workspace, ProductQuery(), Window()).items[0].id,
        "channel_id": add_channel(workspace, web.direct().url, None, "en", allow_private=True).id,
        "import_id": list_imports(workspace, site.key)[0].id,
        "removal_id": remove_keywords(workspace, site.key, ["spare"]).id,
        "cause_id": all_causes(workspace, site.key)[0].id,
        "share_id": link_to_report(workspace, site.key, "en", 1, SECRET, server.url).id,
        "position": 1,
    }
    own = web.direct().url
    values = {"keyword": "tea", "page": "/", "issue": "error", "q": "setting", "cron": "0 4 * * *", "lang": "fr"}
    values |= {"key": list_lessons(workspace)[-1].key, "what": site.id, "url": own, "vendors": [own], "file": own}
    values |= {"name": "price", "extract": []}
    values["to"] = values["address"] = own
    values["server"] = "nginx"
    values |= {"password": "not the right one", "new_password": "another"}
    return ids, values, (SECRET, shop.name, vendor.name)


def test_every_route_is_closed_to_a_stranger_and_to_another_organisation(server, owned):
    ids, values, secrets = owned
    owner, outsider = server.member("owner", "owners"), server.member("outsider", "others")
    ids |= {"user_id": known_user(server.workspace, "owner").id, "token_id": list_tokens(server.workspace)[0].id}
    for made_up in ({"Authorization": "Bearer arpent_x"}, {"Authorization": "Bearer"}, {"Cookie": "arpent_session=x"}):
        assert server.http.get("/api/sites", headers=made_up).status_code == 401
    closed = [call for call in calls(server.app) if call.route.path not in OPEN]
    assert {call.route.path.startswith("/api/") for call in closed} == {True, False}

    def what_the_owner_reads():
        read = {str(call): call.send(owner, ids, values) for call in closed if call.method == "GET"}
        assert [name for name, response in read.items() if response.status_code >= 400] == []
        files = ("/download", "/report")  # they hold the time
        return {name: response.text for name, response in read.items() if "/api/" in name and not name.endswith(files)}

    before = what_the_owner_reads()
    for call in closed:
        response = call.send(server.http, ids, values)
        if call.route.path.startswith("/api/"):
            assert response.status_code == 401, str(call)
        else:
            assert (response.status_code, response.headers["location"][:6]) == (303, "/login"), str(call)
        response = call.send(outsider, ids, values)
        assert response.status_code == 404 if call.ids else response.status_code < 500, str(call)
        assert not any(secret in response.text.replace(values["key"], "") for secret in secrets), str(call)

    own_site = outsider.post("/api/sites", json={"url": values["url"]}).json()["id"]
    for call in closed:
        if "site_id" in call.ids and len(call.ids) > 1:
            assert call.send(outsider, ids | {"site_id": own_site}, values).status_code == 404, str(call)
    assert what_the_owner_reads() == before

    viewer, editor = server.member("viewer", "owners", Role.VIEWER), server.member("editor", "owners", Role.EDITOR)
    unknown = dict.fromkeys(ids, 10**9)  # a call that is let through then changes nothing
    for call in closed:
        path = call.route.path
        is_owners = bool(OWNERS_ONLY.search(path))
        changes = (call.method != "GET" or bool(FORM.match(path))) and not PERSONAL.match(path)
        for client, is_refused in ((viewer, is_owners or changes), (editor, is_owners), (owner, False)):
            status = client.request(call.method, path.format(**unknown)).status_code
            assert (status == 403, status < 500) == (is_refused, True), str(call)

    for path, answer, page in walk(viewer, "/", "/account"):
        assert answer.status_code < 400, path
        for form in page.css("form[method=post]") if page else ():
            assert re.match("/(account|language|logout)", form.attributes["action"]), path


def test_no_route_fails_on_hostile_values(server, site):
    known = add_site(server.workspace, site.url)
    values = dict.fromkeys(
        ("keyword", "page", "issue", "q", "cron", "lang", "key", "address", "what", "url", "file"), "\0<'%\\"
    )
    values |= dict.fromkeys(("name", "to", "server", "password", "new_password"), "\0") | {
        "vendors": ["\0"],
        "extract": ["\0"],
    }
    for call in sorted(calls(server.app), key=lambda call: call.route.name in ("remove_site", "delete_site")):
        ids = dict.fromkeys(call.ids, 10**30) | {"site_id": known.id}
        assert call.send(server.http, ids, values).status_code < 500, str(call)
