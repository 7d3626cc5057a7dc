"""A repeat audit downloads only what has changed, and comes to what a full one would."""

import random
import signal
import zlib
from dataclasses import replace
from email.utils import formatdate

import pytest
from sqlalchemy import select
from support.audits import Stall, pages_read, rows_of
from support.jobs import until
from support.web import SITEMAPS, Answer, redirect, text

from arpent.audits.actions.audit import audit
from arpent.audits.extractors.page import read_page
from arpent.audits.options import AuditOptions
from arpent.audits.repeat.stamps import STAMPED_HEADERS, condition_of, has_stamp, stamp_of
from arpent.audits.store.resources import read_resources
from arpent.core.responses import DelayedRefresh, Response
from arpent.db.schema.audit import facts, issues, links, pages
from arpent.db.schema.contents import texts
from arpent.db.schema.references import link_figures, page_references, reference_groups
from arpent.db.workspace import open_workspace
from arpent.sites.stored_facts import FACT_COLUMNS, from_row

PATHS = [f"/{n}" for n in range(8)]
MENU = "<nav>" + "".join(f'<a href="{path}">The section at {path}</a>' for path in PATHS[:5] * 8) + "</nav>"
LOADS = '<link rel="stylesheet" href="/site.css"><img src="/logo.gif" alt="Logo">'
NOON, LATER = "Mon, 05 Jan 2026 12:00:00 GMT", "Mon, 05 Jan 2026 12:00:01 GMT"


def gif(width):
    return text(b"GIF89a" + bytes([width, 0, 16, 0, 0, 0, 0]) + b";", "image/gif")


class Validating:
    """Gives each of a site's answers an ETag, and a 304 that repeats no other header."""

    def __init__(self, site):
        self.site, self.bodies_sent = site, []
        self.headers = {}  # by path
        self.tag = lambda body: f'W/"{zlib.crc32(body)}"'
        self.matches = lambda asked, tag: asked == tag
        self.has_head = True
        site.gate = self

    def __call__(self, request):
        answer = self.site.get(request.path)
        answer = answer(request) if callable(answer) else answer
        answer = Answer(answer) if isinstance(answer, str) else answer
        if request.method == "HEAD" and not self.has_head:
            return Answer(status=405)
        if answer is None or answer.status != 200:
            return answer
        tag = self.tag(answer.body if isinstance(answer.body, bytes) else answer.body.encode())
        if "If-None-Match" in request.headers and self.matches(request.headers["If-None-Match"], tag):
            return Answer(status=304, type=None, headers={"ETag": tag})
        self.bodies_sent += [request.path] * (request.method == "GET")
        return replace(answer, headers={"ETag": tag, **answer.headers, **self.headers.get(request.path, {})})


@pytest.fixture
def server(site, quick_retries):
    site.page("/", ["/0", "/guide.pdf", "/photo.gif", "/old"], body=MENU)
    for path, following in zip(PATHS, [*PATHS[1:], "/gone"], strict=True):
        site.page(path, [following], body=f"{MENU}<main><p>All about {path}.</p>{LOADS}</main>")
    site.update({"/site.css": text("p{}", "text/css"), "/logo.gif": gif(16), "/photo.gif": gif(90)})
    site.update({"/guide.pdf": text("%PDF-1.4", "application/pdf"), "/old": redirect("/1")})
    return Validating(site)


def audited(server, **options):
    server.bodies_sent.clear(), server.site.requests.clear()
    with open_workspace() as workspace:
        return audit(workspace, server.site.url, AuditOptions(**options))


def stored(crawl):
    """All that is stored of a crawl, but for its times."""
    with open_workspace() as workspace:
        rows = workspace.database.rows
        found = {
            table.name: rows(select(table).where(table.c.crawl_id == crawl).order_by(*table.primary_key))
            for table in (links, page_references, reference_groups, link_figures, issues, pages)
        }
        found["texts"] = rows(select(texts).order_by(texts.c.key))
        found["resources"] = [
            each._replace(answer=each.answer and each.answer._replace(checked_at=""))
            for each in read_resources(workspace.database, crawl, None, broken=False)
        ]
        found["facts"] = [
            page._replace(crawled_at="", values={**page.values, "response_ms": 0}).noting(
                read_at=bool(page.notes.read_at)
            )
            for page in map(from_row, rows(select(*FACT_COLUMNS).filter_by(crawl_id=crawl).order_by(facts.c.position)))
        ]
    return found


def changes_of(server, elsewhere, chance):
    """The ways in which a site changes between two audits."""
    site, path, other = server.site, chance.choice(PATHS), chance.choice([*PATHS, "/new", "/photo.gif"])
    alternate = f'<link rel="alternate" hreflang="fr" href="{site.url}{other}">'
    listed = f'<lastmod>soon</lastmod><xhtml:link rel="alternate" hreflang="de" href="{site.url}{other}"/>'
    entries = "".join(f"<url><loc>{site.url}{each}</loc>{listed}</url>" for each in chance.sample(PATHS, 3))
    sitemap = f'<urlset xmlns="{SITEMAPS}" xmlns:xhtml="http://www.w3.org/1999/xhtml">{entries}</urlset>'
    header = chance.choice(
        [
            {"X-Robots-Tag": "noindex"},
            {"Link": f'<{site.url}{other}>; rel="canonical"'},
            {"Refresh": f"0; url={other}"},
            {"Content-Type": "text/plain"},
        ]
    )
    return [
        lambda: site.page(path, [other, f"{elsewhere.url}/lost", f"{elsewhere.url}/"], alternate, MENU),
        lambda: site.page(path, body=f'<img src="/photo.gif"><a rel="nofollow" href="{other}#top">On</a><h1></h1>'),
        lambda: site.page("/new", [path]),
        lambda: site.update({path: chance.choice([Answer(status=503), Answer(status=404), redirect(other)])}),
        lambda: site.update({"/old": redirect(other, chance.choice([301, 302]))}),
        lambda: site.update({"/sitemap.xml": text(sitemap, "application/xml")}),
        lambda: site.pop("/sitemap.xml", None),
        lambda: site.update(
            {"/robots.txt": text(f"User-agent: {chance.choice(['*', 'Googlebot'])}\nDisallow: {path}")}
        ),
        lambda: site.update({chance.choice(["/logo.gif", "/photo.gif"]): gif(chance.randrange(1, 99))}),
        lambda: server.headers.update({path: header}),
        lambda: server.headers.update({"/site.css": {"Cache-Control": "max-age=600"}, "/guide.pdf": header}),
        server.headers.clear,
    ]


OPTIONS = [
    *[{}] * 4,
    {"check_external": True},
    {"max_pages": 6},
    {"exclude": ["/3"]},
    {"sitemap_only": True},
    {"resources": False},
    {"extract": ["heading=css:h1"]},
]


@pytest.mark.parametrize("seed", range(2))
def test_a_repeat_audit_stores_what_a_full_one_does(server, web, seed, tmp_path, monkeypatch):
    chance, elsewhere, unchanged, menus = random.Random(seed), web.direct(), 0, 0
    elsewhere.page("/")
    monkeypatch.setenv("ARPENT_ALLOWED_HOSTS", elsewhere.name)
    monkeypatch.setenv("ARPENT_KEEP_CRAWLS", "2")
    for _ in range(5):
        for change in chance.sample(changes_of(server, elsewhere, chance), 5):
            change()
        options, results = chance.choice(OPTIONS), []
        for fresh in (True, False):
            monkeypatch.setenv("ARPENT_HOME", str(tmp_path / f"fresh-{fresh}"))
            summary = audited(server, fresh=fresh, **options)
            results.append({"summary": replace(summary, pages_unchanged=0), **stored(summary.crawl)})
            assert not (fresh and summary.pages_unchanged)
        for name, full in results[0].items():
            assert results[1][name] == full, name
        unchanged += summary.pages_unchanged
        menus += len(results[0]["reference_groups"])
    assert menus and unchanged


def test_only_what_changed_is_downloaded_and_a_new_header_is_a_change(either_database, server, arpent):
    first = audited(server)
    assert first.pages_unchanged == 0 and {each.method for each in server.site.requests} == {"GET"}
    server.site.page("/2", ["/3"], body="New"), server.headers.update({"/6": {"X-Robots-Tag": "noindex"}})

    again = audited(server, concurrency=1)

    assert sorted(server.bodies_sent) == ["/", "/2", "/6"]
    assert (again.pages, again.pages_unchanged, again.indexable) == (first.pages, 9, first.indexable - 1)
    conditional = [each for each in server.site.requests if "If-None-Match" in each.headers]
    assert 0 < len(conditional) < 9  # once pages keep proving unchanged, one request is enough for each
    assert "13 pages, 11 unchanged," in arpent("audit", server.site.url).out
    assert list(rows_of(arpent, server.site, "--text", "All about /7")) == ["/7"]


def test_a_server_that_answers_304_to_any_condition_hides_nothing(server, arpent):
    audited(server)
    server.matches = lambda asked, tag: True
    server.site["/0"] = server.site["/0"].replace("Page /0", "Book /0")
    assert audited(server).pages_unchanged == 10 and rows_of(arpent, server.site)["/0"]["h1"] == "Book /0"


@pytest.mark.parametrize("sitemap_only", [False, True])
def test_validators_that_outlive_a_new_template_are_not_believed(server, arpent, sitemap_only):
    site, server.tag = server.site, lambda body: '"1"'
    site["/sitemap.xml"] = text("\n".join(site.url + path for path in PATHS))
    audited(server, sitemap_only=sitemap_only)
    site.update({path: site[path].replace('lang="en"', 'lang="fr"') for path in ("/", *PATHS)})
    audited(server, sitemap_only=sitemap_only)
    assert {rows_of(arpent, site)[path]["lang"] for path in PATHS} == {"fr"}


def test_a_server_that_refuses_head_is_read_in_full_and_soon_asked_only_once(server):
    first, server.has_head = audited(server), False
    assert audited(server, concurrency=1) == replace(first, crawl=2)
    assert sum(each.method == "HEAD" for each in server.site.requests) == 1


def test_pages_are_read_again_when_they_would_be_read_otherwise(server, monkeypatch):
    audited(server)
    for options in (
        {"crawl_as": "googlebot-mobile"},
        {"headers": {"Cookie": "a=1"}},
        {"headers": {"Cookie": "a=2"}},
        {},
    ):
        assert audited(server, **options).pages_unchanged == 0, options
    monkeypatch.setattr("arpent.audits.crawl.visits.current_set", lambda: 1)
    assert audited(server).pages_unchanged == 0


def test_a_first_check_of_external_links_reads_again_the_pages_that_have_some(server, web, monkeypatch):
    elsewhere = web.direct()
    monkeypatch.setenv("ARPENT_ALLOWED_HOSTS", elsewhere.name)
    server.site.page("/7", [f"{elsewhere.url}/lost"])
    audited(server)
    assert audited(server, check_external=True).issues["broken-external-link"] == 1
    assert sorted(server.bodies_sent) == ["/", "/7"]
    assert audited(server).issues["broken-external-link"] == 1 and server.bodies_sent == ["/"]


def test_a_page_on_which_an_extractor_found_too_much_is_still_reported(server):
    server.site.page("/7", body="<i>x</i>" * 1001)
    first = audited(server, extract=["marks=css:i"])
    assert "found too much" in first.warnings[-1] and audited(server).warnings == first.warnings


def test_a_killed_repeat_audit_goes_on_and_keeps_its_count(server, arpent, processes):
    whole = audited(server)
    before, stall = stored(whole.crawl), Stall(server.site, "/6")
    running = processes.start("audit", server.site.url)
    try:
        assert stall.reached.wait(60)
        until(lambda: pages_read(server.site) >= 10)
        running.send_signal(signal.SIGKILL)
        running.wait(40)
    finally:
        stall.lift()

    resumed = audited(server)

    assert server.bodies_sent == ["/6"] and "/0" not in server.site.paths
    assert resumed == replace(whole, crawl=2, pages_unchanged=10)
    assert stored(2)["facts"] == before["facts"]


def answered(**headers):
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return Response("https://a.test/b", "https://a.test/b", 200, {"content-type": "text/html", "date": LATER, **named})


@pytest.mark.parametrize(
    "response",
    [
        answered(),
        answered(last_modified=NOON),
        answered(last_modified=LATER, content_length="9"),
        answered(last_modified=formatdate(2**32, usegmt=True), content_length="9", date=""),
        answered(last_modified="yesterday", content_length="9"),
        answered(etag='"1"\n"2"'),
        replace(answered(etag='"1"'), status=404),
        replace(answered(etag='"1"'), redirects=(DelayedRefresh("https://a.test/", 200),)),
    ],
)
def test_a_response_that_could_change_unseen_has_no_stamp(response):
    assert stamp_of(response, "") == ""


def test_a_date_stands_for_a_version_only_with_its_length():
    stamp = stamp_of(answered(last_modified=NOON, content_length="9"), "")
    assert condition_of(stamp) == {"If-Modified-Since": NOON}
    assert has_stamp(answered(last_modified=NOON, content_length="9"), "", stamp)
    assert not has_stamp(answered(last_modified=NOON, content_length="8"), "", stamp)
    assert not has_stamp(answered(last_modified=NOON, content_length="9", content_encoding="br"), "", stamp)


def test_an_etag_outlasts_a_date_of_now_but_a_file_read_in_its_first_second_is_read_again():
    stamp = stamp_of(answered(last_modified=NOON, date=NOON, etag='"1"'), "")
    assert has_stamp(answered(last_modified=LATER, date=LATER, etag='"1"'), "", stamp)
    assert not has_stamp(answered(last_modified=NOON, date=LATER, etag='"1"'), "", stamp)


def test_the_tag_that_apache_gives_a_compressed_file_is_also_sent_as_it_knows_it():
    assert condition_of(stamp_of(answered(etag='"2f-gzip"'), "")) == {"If-None-Match": '"2f-gzip", "2f"'}


def test_the_stamp_covers_each_header_that_an_extractor_reads():
    read = set()

    class Watched(dict):
        def get(self, name, default=None):
            read.add(name)
            return super().get(name, default)

        def __contains__(self, name):
            return self.get(name) is not None

    body = b'<link rel="alternate" hreflang="fr" href="/fr"><img src="http://a.test/b.gif">'
    read_page(replace(answered(), headers=Watched(answered().headers), body=body))
    assert {"x-robots-tag", "content-security-policy"} <= read <= set(STAMPED_HEADERS)
