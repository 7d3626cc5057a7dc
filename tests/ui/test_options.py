"""Every front end has every option, unless the option says why not."""

import asyncio
import inspect
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from mcp.server.mcpserver.exceptions import ToolError
from selectolax.lexbor import LexborHTMLParser
from support.server import Server

import arpent as library
from arpent.audits.actions.audit import audit
from arpent.audits.options import AuditOptions
from arpent.core.errors import InputError
from arpent.core.messages import Message
from arpent.core.options import FrontEnd, Options
from arpent.harvests.options import ResolveOptions
from arpent.sites.actions import add_site, known_site
from arpent.ui.mcp.server import build_server

MODELS = AuditOptions, ResolveOptions
CRON = "0 3 * * 1"


def other_than_default(option):
    if option.choices:
        return option.choices[-1].value
    if option.kind is int:
        return next(number for number in (1, 2) if number != option.default)
    samples = {bool: not option.default, str: "fr", Path: "elsewhere", Sequence: ["/a/*"], Mapping: {"X-Key": "1"}}
    return samples[option.kind]


class FrontEnds:
    """Each method starts a job with these values, as a user of that front end would."""

    def __init__(self, model, server, arpent, url):
        self.is_audit, self.server, self.arpent, self.url = model is AuditOptions, server, arpent, url
        self.options = {each.name: each for each in model.declared()}
        self.site = add_site(server.workspace, url).id

    def flags(self, values):
        for name, value in values.items():
            yield "--" + "no-" * (value is False) + (self.options[name].about.flag or name).replace("_", "-")
            if isinstance(value, dict):
                yield from (f"{key}:{text}" for key, text in value.items())
            elif not isinstance(value, bool):
                yield from value if isinstance(value, list) else [str(value)]

    def submit(self, path, values, **others):
        """Sends the fields that the page really has, as a browser does."""
        sent = {}
        for field in LexborHTMLParser(self.server.http.get(path).text).css(
            "form input[name], form textarea, form select"
        ):
            name, kind = field.attributes["name"], field.attributes.get("type")
            if name in values and kind == "hidden":
                sent[name] = ""
            elif name in values and values[name] is not False:
                sent[name] = "\n".join(values[name]) if isinstance(values[name], list) else str(values[name])
        self.server.http.post(path, data=sent | others)

    def command(self, values):
        self.arpent(*(["audit"] if self.is_audit else ["docs", "resolve"]), self.url, *self.flags(values))

    def schedule(self, values):
        self.arpent("schedule", self.url, CRON, *self.flags(values))

    def api(self, values):
        if self.is_audit:
            self.server.http.post(f"/api/sites/{self.site}/crawls", json=values)
        else:
            self.server.http.post("/api/docs/resolve", json=values | {"vendors": [self.url]})

    def api_schedule(self, values):
        self.server.http.post(f"/api/sites/{self.site}/schedules", json={"cron": CRON, "options": values})

    def app(self, values):
        self.submit(f"/sites/{self.site}/crawl" if self.is_audit else "/docs", values, names=self.url)

    def app_schedule(self, values):
        self.submit("/schedules/new", values, what=self.site, cron=CRON)

    def mcp(self, values):
        tool, subject = ("audit_site", "site") if self.is_audit else ("resolve_vendor", "vendor")
        with suppress(ToolError):
            asyncio.run(build_server(self.server.workspace).call_tool(tool, values | {subject: self.url}))

    def python(self, values):
        with suppress(InputError):
            (library.audit if self.is_audit else library.resolve)(self.url, **values)


@pytest.fixture
def server(home):
    with Server(home, allow_private=True) as server:
        yield server


@pytest.fixture
def reached(monkeypatch):
    """The options of each job, which stops where they are checked: before any request."""
    seen = []

    def check(options):
        seen.append(options)
        raise InputError("Stopped by the test.")

    monkeypatch.setattr(Options, "check", check)
    return seen


@pytest.mark.parametrize("model", MODELS)
def test_every_front_end_hands_every_option_to_the_job(model, server, arpent, site, reached):
    ways = {each.name.lower(): [each] for each in FrontEnd}
    if model is AuditOptions:
        ways |= {f"{each.name.lower()}_schedule": [each, FrontEnd.SCHEDULE] for each in (FrontEnd.API, FrontEnd.APP)}
    else:
        del ways["schedule"]  # what is scheduled is a refresh, which repeats the options of each product's harvest
    front_ends = FrontEnds(model, server, arpent, site.url)
    for way, kinds in ways.items():
        values = {each.name: other_than_default(each) for each in model.offered(*kinds)}
        getattr(front_ends, way)(values)
        assert len(reached) == 1, f"{way} refuses an option"
        got = reached.pop().to_dict()
        assert {name: got[name] for name in values} == values, way


@pytest.mark.parametrize("model", MODELS)
def test_an_option_says_why_a_front_end_lacks_it_and_has_a_label_for_the_app(model):
    assert all(len(reason.split()) > 3 for each in model.declared() for reason in each.about.lacking.values())
    assert all(isinstance(each.about.label, Message) for each in model.offered(FrontEnd.APP))
    assert not any(each.about.secret for each in model.offered(FrontEnd.SCHEDULE))


def test_a_caller_cannot_set_an_option_that_its_front_end_lacks(server, arpent, site, reached):
    front_ends = FrontEnds(ResolveOptions, server, arpent, site.url)
    front_ends.api({"out": "elsewhere"})
    with pytest.raises(TypeError, match="refresh"):
        front_ends.python({"refresh": True})
    assert reached == []
    server.http.post("/docs", data={"names": site.url, "out": "elsewhere", "batch_tokens": "9"})
    front_ends.mcp({"out": "elsewhere", "allow_private": True})
    assert reached == [ResolveOptions(None), ResolveOptions(None, allow_private=False)]


def test_crawling_a_site_again_from_the_app_repeats_what_decided_its_pages(server, site, request):
    site.page("/", ["/a"])
    first = AuditOptions(max_pages=7, exclude=("/b",), check_external=True)
    audit(server.workspace, site.url, replace(first, fresh=True, headers={"X-Key": "sesame"}))
    reached = request.getfixturevalue("reached")
    server.http.post(f"/sites/{known_site(server.workspace, site.url).id}/recrawl")
    assert reached == [first]


@pytest.mark.parametrize("model", MODELS)
def test_options_outlive_json_and_a_version_that_had_other_ones(model):
    options = model.from_dict({each.name: other_than_default(each) for each in model.declared()})
    assert model.from_dict(json.loads(json.dumps(options.to_dict()))) == options != model()
    assert model.from_dict({"since_removed": 1}) == model()
    assert "X-Key" not in json.dumps([options.to_dict(secrets=False), options.deciding()])


def test_help_in_python_shows_each_option_with_its_type_and_its_meaning():
    assert "max_pages: int = 5000" in str(inspect.signature(library.audit))
    assert "check_external: Also ask other sites" in library.audit.__doc__
