"""Each folder of `fixtures` is a small site, and what must be found on it.

`site.json` maps addresses to files, the first being the page that is recognised. It may add that page's
`headers` and `status`, and `urls` whose treatment is checked. `expected.json` holds the answer.
"""

import json
import random
import re
import zlib
from dataclasses import asdict, replace
from pathlib import Path

import pytest

from arpent.core.responses import Response
from arpent.core.urls import normalise
from arpent.harvests.models.manifests import Listing
from arpent.harvests.platforms import registry as platforms
from arpent.harvests.platforms.markup import Markup

FOLDERS = sorted(path.parent for path in (Path(__file__).parent / "fixtures").glob("*/site.json"))
MAX_ASKS = 200


class Site:
    def __init__(self, folder, damage=lambda body: body):
        self.folder, self.damage = folder, damage
        self.plan = json.loads((folder / "site.json").read_text(encoding="utf-8"))
        first = self.get(next(iter(self.plan["files"])))
        headers = {**first.headers, **self.plan.get("headers", {})}
        self.start = replace(first, headers=headers, status=self.plan.get("status", 200))

    def get(self, url):
        name = self.plan["files"].get(url)
        if name is None:
            return Response(url, url, 404)
        body = (self.folder / name).read_bytes()
        if name == "objects.txt":
            *header, rows = body.split(b"\n", 4)
            body = b"\n".join([*header, zlib.compress(rows)])
        kind = "text/html" if name.endswith(".html") else "text/plain"
        return Response(url, url, 200, {"content-type": kind}, self.damage(body))

    def follow(self, listing):
        """All that a listing leads to, as the run gathers it."""
        done = 0
        while done < min(len(listing.asks), MAX_ASKS):
            ask = listing.asks[done]
            response = self.get(ask.url)
            listing = platforms.union(listing, ask.read(response) if response.ok else Listing())
            done += 1
        return listing

    def stages(self, platform):
        root = (platform and platform.root) or self.start.final_url
        return {
            "listing": platform.listing if platform else Listing(),
            "common": platforms.common_listing(root, self.start),
            "fallback": platforms.fallback_listing(root, self.start),
            "last_resort": platforms.last_resort_listing(self.start),
        }


def filled(fields):
    return {name: value for name, value in fields.items() if value}


def findings(site):
    platform = platforms.recognise(site.start)
    found = {"name": platform and platform.name, "root": platform and platform.root}
    for stage, first in site.stages(platform).items():
        listing = site.follow(first)
        found[stage] = filled(
            {
                "pages": [filled(asdict(page)) for page in listing.pages],
                # The other stages guess at the same sitemaps on every site.
                "sitemaps": stage == "listing" and listing.sitemaps,
                "descriptions": [filled(asdict(description)) for description in listing.descriptions],
                "roots": listing.roots,
                "warning": listing.warning,
            }
        )
    found["urls"] = {
        url: "skipped" if not platform.keeps(url) else "index" if platform.lists_only(url) else platform.page_key(url)
        for url in site.plan.get("urls", ())
    }
    return json.loads(json.dumps(filled(found)))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_site_gives_what_is_expected(folder):
    assert findings(Site(folder)) == json.loads((folder / "expected.json").read_text(encoding="utf-8"))


def test_every_recogniser_has_a_fixture():
    pages = [Markup(Site(folder).start) for folder in FOLDERS]
    assert [one.__module__ for one in platforms.RECOGNISERS if not any(map(one, pages))] == []


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_catch_all_page_is_no_manifest(folder):
    site = Site(folder)
    home = b"<!doctype html><title>Acme</title><main>\n# Hi\n[Plans](/plans)\n<a href='plans'>Plans</a></main>"
    for first in site.stages(platforms.recognise(site.start)).values():
        for ask in site.follow(first).asks:
            found = ask.read(Response(ask.url, ask.url, 200, {"content-type": "text/html"}, home))
            assert (replace(found, warning=""), bool(found.warning)) == (Listing(), ask.continues), ask.url


ODD_VALUES = [
    *(b"null", b"7", b"-1", b"1e999", b"true", b"[]", b"{}", b'""', b"[[null]]", b'[{"a":[]}]', b"9" * 5000),
    *(b'"\\ud800"', b'"http://["', b'"//"', b'"javascript:x"', b'"\\u0000"', b'"../../../.."', b'"(((*"', b'"#"'),
    *(b"[" * 1500 + b"]" * 1500, b"{a:" * 1500, b"\xff\xfe", b"'", b"`${", b"/*", b"\\", b"<!--", b"%", b"\n```"),
]
VALUE = re.compile(rb""""[^"\n]*"|'[^'\n]*'|\d+|\[[^\[\]]*\]|\{[^{}]*\}|\([^()]*\)""")


def damaged(body, chance):
    if chance.random() < 0.4:
        return body
    for _ in range(chance.randint(1, 3)):
        cut = chance.randrange(len(body) + 1)
        value = VALUE.search(body, cut)
        start, end = value.span() if value and chance.random() < 0.8 else (cut, chance.choice((cut, len(body))))
        body = body[:start] + chance.choice(ODD_VALUES) + body[end:]
    return body


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_damaged_responses_give_sound_listings(folder, rounds=40):
    chance = random.Random(folder.name)
    for _ in range(rounds):
        site = Site(folder, lambda body: damaged(body, chance))
        platform = platforms.recognise(site.start)
        for first in site.stages(platform).values():
            listing = site.follow(first)
            urls = [*listing.sitemaps, *listing.roots, *(one.url for one in (*listing.asks, *listing.descriptions))]
            urls += [url.partition("#/")[0] for page in listing.pages for url in (page.url, *page.sources)]
            assert [url for url in urls if normalise(url) != url] == []
            for page in listing.pages:
                assert not re.search("[\ud800-\udfff]", f"{page.title}{page.html}{page.markdown}")
                assert platform is None or not platform.keeps(page.url) or platform.page_key(page.url)


def test_a_title_holds_no_nul():
    site = Site(FOLDERS[0].with_name("zendesk"), lambda body: body.replace(b"Keys &", b"Keys\\u0000 &"))
    assert "Keys & locks" in [page.title for page in site.follow(platforms.recognise(site.start).listing).pages]
