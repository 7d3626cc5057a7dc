import gzip
import itertools
import sys
import time
import tracemalloc
import zlib

import brotli
import pytest
from support.fetching import fetch, fetch_all
from support.web import Answer

from arpent.core import limits
from arpent.http.transport import Request

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

PACKERS = {
    "gzip": lambda body: gzip.compress(body, 1),
    "deflate": lambda body: zlib.compress(body, 1),
    "br": lambda body: brotli.compress(body, quality=1),
    "zstd": zstd.compress,
}

pytestmark = pytest.mark.usefixtures("quick_retries")


def test_every_encoding_that_is_offered_is_decoded(site):
    for name, pack in PACKERS.items():
        site[f"/{name}"] = Answer(pack(b"<p>tea" * 99), headers={"Content-Encoding": name})
    assert {reply.body for reply in fetch_all(site, list(site))} == {b"<p>tea" * 99}
    assert set(site.requests[-1].headers["Accept-Encoding"].split(", ")) == set(PACKERS)


@pytest.mark.parametrize("name", PACKERS)
def test_a_bomb_is_cut_without_being_unpacked(site, name):
    site["/"] = Answer(PACKERS[name](bytes(60_000_000)), headers={"Content-Encoding": name})
    tracemalloc.start()
    try:
        reply = fetch(site)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (reply.status, reply.cut, len(reply.body)) == (200, True, limits.PAGE_BYTES)
    assert peak < 30_000_000


LONG = b"".join(b"<p>Line %d" % (number * 7919 % 100_003) for number in range(60_000))


@pytest.mark.parametrize("name", PACKERS)
def test_a_stream_that_stops_early_in_a_whole_answer_is_a_failure(site, name):
    packed = PACKERS[name](LONG)
    for length in (len(packed), len(packed) - 1, len(packed) // 2, 3):
        site[f"/{length}"] = Answer(packed[:length], headers={"Content-Encoding": name})
    whole, *short = fetch_all(site, list(site))
    assert whole.body == LONG
    assert [(reply.status, reply.body, "cut short" in reply.detail) for reply in short] == [(0, b"", True)] * 3


def test_a_stream_that_stops_early_is_asked_for_again_uncompressed(site):
    short = Answer(gzip.compress(LONG)[:3000], headers={"Content-Encoding": "gzip"})
    site["/"] = lambda request: short if "gzip" in request.headers["Accept-Encoding"] else Answer(LONG)
    assert fetch(site).body == LONG


def test_streams_in_several_members_or_with_no_header_or_no_bytes_are_whole(site):
    bodies = [
        ("gzip", gzip.compress(b"te") + gzip.compress(b"") + gzip.compress(b"a")),
        ("zstd", zstd.compress(b"te") + zstd.compress(b"a")),
        ("deflate", zlib.compress(b"tea")[2:-4]),
        ("GZIP", b""),
    ]
    site.update({f"/{name}": Answer(body, headers={"Content-Encoding": name}) for name, body in bodies})
    assert [(reply.ok, reply.body) for reply in fetch_all(site, list(site))] == [(True, b"tea")] * 3 + [(True, b"")]


def test_a_body_is_cut_only_past_the_limit(site):
    site.update({"/fits": "x" * 1000, "/over": "x" * 1001, "/endless": Answer(itertools.repeat(b"x" * 999))})
    replies = fetch_all(site, list(site), Request(max_bytes=1000))
    assert [(len(reply.body), reply.cut) for reply in replies] == [(1000, False), (1000, True), (1000, True)]


def test_a_dripping_body_runs_out_of_time(site):
    site["/"] = Answer(time.sleep(0.02) or b"x" for _ in itertools.count())
    reply = fetch(site, request=Request(seconds=0.3))
    assert (reply.status, reply.failure) == (0, "timeout") and "0.3 s" in reply.detail


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer([b"half"], headers={"Content-Length": 99}), "cut short"),
        (Answer([b"4\r\nhalf\r\n"], headers={"Transfer-Encoding": "chunked"}), "cut short"),
        (Answer(b"not packed at all", headers={"Content-Encoding": "gzip"}), "compression"),
        (Answer("<p>tea", headers={"Content-Length": [6, 5]}), "not valid HTTP"),
        (Answer(gzip.compress(gzip.compress(b"tea")), headers={"Content-Encoding": "gzip, gzip"}), "compression"),
        (Answer(headers={"X-Long": "x" * 200_000}), "past the limit"),
        (Answer(headers={"X-Many": ["x"] * 2000}), "past the limit"),
    ],
)
def test_a_damaged_answer_is_a_failure_with_its_cause(site, answer, cause):
    site["/"] = answer
    reply = fetch(site)
    assert (reply.status, reply.failure) == (0, "connection") and cause in reply.detail


@pytest.mark.parametrize(
    "headers",
    [
        {"Content-Security-Policy": "x" * 40_000},
        {"Content-Type": ["text/plain", "text/html"], "Server": "second", "ETag": ["a", "b"]},
        {"Content-Type": "text/html, text/html"},
        {"Content-Type": "TEXT/HTML charset=utf-8"},
        {"Content-Type": "*/*"},
        {"Content-Type": None},
        {"Content-Encoding": "none"},
        {"X-Folded": "a\r\n b", "X-Odd": "\x01\xff"},
        {"Set-Cookie": "name=caf\xe9"},
        {"Set-Cookie": "name=a\x01b"},
        {"Set-Cookie": 'name="a\\012b"'},
        {"Set-Cookie": ["=", "a b=c", "a[b]=c", "x=1; Max-Age=" + "9" * 400, "y=1; Expires=soon; Domain=."]},
        {"Set-Cookie": [f"c{n}={'x' * 4000}" for n in range(30)]},
    ],
    ids=lambda headers: ascii(headers)[:50],
)
def test_headers_that_a_browser_puts_up_with_spoil_neither_that_page_nor_the_next(site, headers):
    site.update({"/odd": Answer("<p>tea", headers=headers), "/next": "<p>tea"})
    replies = fetch_all(site, list(site), Request(html_only=True), together=False)
    assert [(reply.detail, reply.is_html, reply.body) for reply in replies] == [("", True, b"<p>tea")] * 2


PACKED = gzip.compress(b"<p>tea")
SLOPPY = {
    "a repeated length": Answer("<p>tea", headers={"Content-Length": [6, 6]}),
    "a list of lengths": Answer("<p>tea", headers={"Content-Length": "6, 6"}),
    "a length beside chunks": Answer(b"6\r\n<p>tea\r\n0\r\n\r\n", headers={"Transfer-Encoding": "chunked"}),
    "lines that are no header": Answer("<p>tea", headers={"X Odd": "a\r\nWarning in line 3", "X-Spaced ": "b"}),
    "an old name for gzip": Answer(PACKED, headers={"Content-Encoding": "x-gzip"}),
    "a list of encodings": Answer(PACKED, headers={"Content-Encoding": "gzip, identity"}),
    "a repeated encoding": Answer(PACKED, headers={"Content-Encoding": ["gzip", "gzip"]}),
    "a comment after the gzip": lambda request: (
        Answer(PACKED + b"<!-- cached -->", headers={"Content-Encoding": "gzip"})
        if "gzip" in request.headers["Accept-Encoding"]
        else Answer("<p>tea")
    ),
}


@pytest.mark.parametrize("name", SLOPPY)
def test_a_sloppy_answer_is_read_and_soon_at_the_first_request(site, name):
    site.update({f"/{number}": SLOPPY[name] for number in range(4)})
    replies = fetch_all(site, list(site), together=False)
    assert [(reply.detail, reply.body) for reply in replies] == [("", b"<p>tea")] * 4
    assert site.paths.count("/3") == 1


def test_a_sloppy_answer_is_read_through_a_tunnel(proxied):
    site = proxied.host("sloppy.test")
    site["/"] = SLOPPY["a repeated length"]
    assert fetch(site).body == b"<p>tea"


def test_a_page_that_breaks_off_in_a_meta_tag_is_decoded(site):
    site["/"] = "<p>thé<META"
    assert fetch(site).text() == "<p>thé"


def test_an_empty_query_is_sent(site):
    fetch(site, "/a?")
    assert site.paths[-1] == "/a?"


def test_a_video_is_not_downloaded(site):
    site["/"] = Answer(itertools.repeat(b"x" * 999), type="video/mp4")
    reply = fetch(site, request=Request(html_only=True))
    assert (reply.status, reply.body, reply.cut) == (200, b"", False)
