import gzip
import random

import pytest

from arpent.core import limits
from arpent.core.urls import normalise
from arpent.crawler.sitemaps.reader import SitemapReader

A, B = "https://a.test/a", "https://a.test/b?x=1&y=2"
SECOND = "<url><loc>https://a.test/b?x=1&amp;y=2</loc></url>"
TEXT = f"{A}\r\n\r\n  {B}"


def urlset(first=f"<loc>{A}</loc>"):
    return f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url>{first}</url>{SECOND}</urlset>'


def beside(markup):
    return urlset(f"{markup}<loc>{A}</loc>{markup}")


SLOPPY = {
    "plain": urlset(),
    "bom": "\ufeff<?xml version='1.0'?>" + urlset(),
    "utf-16": urlset().encode("utf-16"),
    "wrong encoding": "<?xml version='1.0' encoding='UTF-16'?>" + urlset(),
    "warnings": "\n<br /><b>Notice</b>: unset<br />\n<?xml version='1.0'?><!-- <html> <rss> -->" + urlset(),
    "prefix": urlset().replace("<", "<s:").replace("<s:/", "</s:"),
    "capitals": urlset().replace("url", "URL").replace("loc", "LOC"),
    "cdata": urlset(f"<loc>\n <![CDATA[{A}]]>\n</loc>").replace(SECOND, f"<url><loc><![CDATA[{B}]]></loc></url>"),
    "comments": urlset("<!-- <loc>/no</loc> -- --><loc>https://a.test<!-- cut -->/a</loc>"),
    "bare ampersand": urlset().replace("&amp;", "&"),
    "escaped twice": urlset().replace("&amp;", "&amp;amp;"),
    "numbered ampersand": urlset().replace("&amp;", "&#038;"),
    "relative": urlset("<loc>a#top</loc>"),
    "blank and unreadable": beside("<loc/><loc> </loc><loc>http://[</loc>"),
    "image": beside("<image:image><image:loc>/no</image:loc></image:image>"),
    "image in a default namespace": beside('<image xmlns="urn:image"><loc>/no</loc></image>'),
    "alternates": beside('<xhtml:link rel="alternate" href="/no">'),
    "bare angle": beside("<news:title>1 < 2 > 0 & \x0b\0</news:title>"),
    "html in a caption": beside("<video:description>a<br>b</p></video:description>"),
    "stray end tag": beside("</b>"),
    "unquoted attribute": beside("<note by=me x/>"),
    "no end tags": urlset().replace("</url>", ""),
    "two files joined": f"<urlset><url><loc>{A}</loc></url></urlset><?xml version='1.0'?><urlset>{SECOND}</urlset>",
    "entities": '<!DOCTYPE urlset [<!ENTITY a "/no"><!ENTITY b "&a;&a;">]>' + beside("<x>&b;</x>"),
    "rss": f"<rss><channel><link>/no</link><image><url>/no</url><link>/no</link></image><item><link>{A}</link></item>"
    f"<item><description><![CDATA[<link>/no</link>]]></description><link>{B}</link></item></channel></rss>",
    "rdf": f"<rdf:RDF><item rdf:about='x'><link>{A}</link></item><item><link>{B}</link></item></rdf:RDF>",
    "atom": f'<feed><link href="/no"/><entry><link rel="edit" href="/no"/><link href="{A}"/><link href="/no"/></entry>'
    f"<entry><source><link href='/no'/></source><link rel='alternate' href='{B}'/></entry></feed>",
    "text": TEXT,
    "text with a bom and a heading": f"\ufeff# Pages\r{TEXT}",
    "gzip": gzip.compress(urlset().encode()),
    "gzip with a tail": gzip.compress(TEXT.encode()) + b"<!-- cached -->",
    "gzip in two members": gzip.compress(urlset()[:90].encode()) + gzip.compress(urlset()[90:].encode()),
}


def as_bytes(body):
    return body.encode() if isinstance(body, str) else body


def read(body, chance=None, room=100):
    reader, body, at = SitemapReader("https://a.test/map", lambda url: "//a.test/" in url, room), as_bytes(body), 0
    while at < len(body):
        start, at = at, at + (chance.choice([1, 1, 2, 3, 7, 40]) if chance else len(body))
        if not reader.feed(body[start:at]):
            break
    reader.close()
    return reader


@pytest.mark.parametrize("kind", SLOPPY)
def test_what_sites_serve_is_read_whole_in_any_chunking(kind, monkeypatch):
    monkeypatch.setattr("arpent.crawler.sitemaps.reader._START_BYTES", 100)  # or all of it would arrive at once
    for chance in [None, *map(random.Random, range(60))]:
        reader = read(SLOPPY[kind], chance)
        assert (list(reader.pages), reader.children, reader.fault, reader.is_sitemap) == ([A, B], {}, "", True)


def test_an_index_gives_children_and_strangers_are_counted():
    index = read("<sitemapindex><sitemap><loc>//cdn.test/1.xml</loc></sitemap></sitemapindex>")
    assert (list(index.children), index.pages) == (["https://cdn.test/1.xml"], {})
    mixed = read(urlset("<loc>https://b.test/</loc>"))
    assert list(mixed.pages) == [B]


@pytest.mark.parametrize("body", ["", "Not found", '{"a": 1}', f"<!DOCTYPE html>\n{A}\n<urlset>", b"\x89PNG\0"])
def test_other_things_are_no_sitemap(body):
    assert not read(body).is_sitemap


@pytest.mark.parametrize("body", ["<urlset/>", '<urlset xmlns="x" />', "<urlset>\n</urlset>"])
def test_an_empty_sitemap_is_one(body):
    reader = read(body)
    assert (reader.is_sitemap, reader.pages, reader.fault) == (True, {}, "")


@pytest.mark.parametrize("body", [urlset()[:-25], gzip.compress(TEXT.encode(), 0)[:-12]], ids=["xml", "gzip"])
def test_a_file_that_breaks_off_says_so_and_gives_no_half_address(body):
    reader = read(body)
    assert list(reader.pages) == [A] and "breaks off" in reader.fault


def test_reading_stops_at_the_cap_and_at_the_size_limit(monkeypatch):
    assert list(read(urlset(), room=1).pages) == [A]
    monkeypatch.setattr(limits, "MANIFEST_BYTES", limits.MIB)
    bomb = read(gzip.compress(urlset().encode().replace(b"</url>", b"</url>" + b" " * 2_000_000, 1)))
    assert (list(bomb.pages), bomb.fault) == ([A], "it is over 1 MiB")


def test_no_damage_makes_the_reader_raise():
    chance, samples = random.Random(1), list(map(as_bytes, SLOPPY.values()))
    for _ in range(1500):
        body = bytearray(chance.choice(samples))
        for _ in range(chance.randrange(1, 6)):
            at, other = chance.randrange(len(body) + 1), chance.choice(samples)
            start = chance.randrange(len(other))
            body[at : at + chance.randrange(9)] = chance.choice([chance.randbytes(2), other[start : start + 30], b""])
        reader = read(bytes(body))
        assert all(normalise(url) == url for url in reader.pages | reader.children)


def test_a_page_that_breaks_off_in_a_meta_tag_is_no_sitemap():
    reader = SitemapReader(A, bool, 10)
    reader.feed(b"<html><meta")
    reader.close()
    assert not reader.is_sitemap
