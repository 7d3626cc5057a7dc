"""The report as a consultant's own: its brand, its notes, what it leaves out, its PDF and its links."""

import random
import re
from base64 import b64decode

import pypdfium2
import pytest
from selectolax.lexbor import LexborHTMLParser
from sqlalchemy import select, update
from support.audits import assert_refused
from support.environment import quickest_browser
from support.server import Server

from arpent.audits.actions.audit import audit
from arpent.audits.logos import logo_url
from arpent.audits.options import AuditOptions
from arpent.core.errors import InputError
from arpent.db.schema.reports import shared_reports
from arpent.sites.actions import known_site
from arpent.ui.report.colours import contrast, palette

MARKUP = '</style><script>alert("{{7*7}}")</script>'
PNG = b64decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==")


def svg(inner="", before=""):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink"'
    return f'{before}<svg {spaces} viewBox="0 0 9 9">{inner}</svg>'.encode()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        *((data, "not an image") for data in (b"", b"Our logo", b"<html/>", PNG[:40], PNG[:12], svg()[:-3], b"<svg/>")),
        (PNG[:16] + b"\0\0\xff\xff" * 2 + PNG[24:], "pixels"),
        pytest.param(PNG + bytes(2_000_000), "2 MB", id="large"),
        (svg("<script>1</script>"), "script"),
        (svg("<script>1</script>").decode().encode("utf-16"), "script"),
        (svg('<g onload="1"/>'), "script"),
        (svg('<a x:href=" JavaScript:1"/>'), "script"),
        (svg("<foreignObject/>"), "script"),
        (svg('<set attributeName="onclick" to="1"/>'), "script"),
        (svg('<image href="https://example.test/a.png"/>'), "outside"),
        (svg('<use x:href="other.svg#a"/>'), "outside"),
        (svg('<image href="data:image/svg+xml,a"/>'), "outside"),
        (svg('<set attributeName="x:href" to="//example.test"/>'), "outside"),
        (svg('<g fill="URL( //example.test/a)"/>'), "outside"),
        (svg('<style>@im<![CDATA[port]]> "a.css";</style>'), "outside"),
        (svg(r'<g style="fill: u\72l(a.svg)"/>'), "outside"),
        (svg(before='<?xml-stylesheet href="a.css"?>'), "outside"),
        (svg(before='<!DOCTYPE svg [<!ENTITY a SYSTEM "a.txt">]>'), "outside"),
    ],
)
def test_a_logo_that_is_no_plain_image_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        logo_url(data)


def test_logos_as_editors_save_them_are_taken():
    doctype = '<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [<!ENTITY ns "http://ns.example/">]>'
    inner = '<style>.a{fill:url("#g")}</style><use x:href="#a" opacity=".5"/><image href="data:image/png;base64,AA"/>'
    inner += r'<g xmlns:i="&ns;" i:export-filename="C:\logo.png"/>'
    assert logo_url(b"\xef\xbb\xbf" + svg(inner, doctype)).startswith("data:image/svg+xml;base64,")
    assert logo_url(PNG).startswith("data:image/png;base64,")


def test_text_is_readable_on_any_colour():
    assert (contrast("#000000", "#ffffff"), round(contrast("#777777", "#ffffff"), 2)) == (21, 4.48)
    chance = random.Random(0)
    for colour in ("#ffffff", "#000000", "#ffff00", "#777777", *(f"#{chance.randbytes(3).hex()}" for _ in range(300))):
        found = palette(colour)
        pairs = (colour, found.on_fill), (found.text, found.tint), (found.text, "#ffffff"), ("#586574", found.tint)
        assert found.fill == colour and min(contrast(*pair) for pair in pairs) >= 4.5, colour


def test_the_report_has_the_brand_and_the_notes_and_nothing_of_what_is_left_out(arpent, site, tmp_path, monkeypatch):
    def report():
        assert arpent("report", site.url, "-o", tmp_path / "r.html").code == 0
        return LexborHTMLParser((tmp_path / "r.html").read_text("utf-8"))

    def texts(page, selector):
        return [" ".join(node.text().split()) for node in page.css(selector)]

    site.page("/", ["/a/1", "/a/2"]), site.page("/a/1"), site.page("/a/2")
    site["/a/1"] = site["/a/1"].replace("h1>", "p>")
    arpent("audit", site.url)
    site["/a/2"] = site["/a/2"].replace("</head>", '<link rel="stylesheet" href="/private.css"></head>')
    arpent("audit", site.url)
    ids = {cause["issue"]: cause["id"] for cause in arpent("causes", site.url, "--json").json}
    [hidden] = (cause["id"] for cause in arpent("causes", site.url, "--json", "--new").json)
    before = report()
    (tmp_path / "logo.txt").write_bytes(PNG)
    arpent("brand", "--name", MARKUP, "--colour", "FF0", "--logo", tmp_path / "logo.txt")
    assert_refused(arpent("brand", "--name", "Other", "--logo", tmp_path / "r.html"), "not an image")
    assert_refused(arpent("brand", "--colour", "red;}"), "hex code")
    arpent("cause", site.url, ids["h1-missing"], "--note", MARKUP, "--state", "in-hand")
    arpent("cause", site.url, hidden, "--leave-out")

    after = report()

    assert texts(after, ".author b") == texts(after, "blockquote p") == [MARKUP] and after.css("script") == []
    assert [image.attrs["src"][:15] for image in after.css("img")] == ["data:image/png;"]
    assert "--fill: #ffff00; --on-fill: #000000" in after.html and "In hand" in texts(after, "#fix .badge")
    assert "private.css" in before.html and "private.css" not in after.html and "does not load" not in after.html
    was, now = ([int(each) for each in texts(page, "#summary dd")] for page in (before, after))
    assert (was[2], now) == (1, [3, 3, 0, was[3] - 1])
    was, now = (int(texts(page, "#structure td")[4]) for page in (before, after))
    assert now == was - 1 and "No page has changed" in after.css_first("#changes").text()
    assert texts(after, "nav a") == texts(after, "main h2") and after.css("#keywords, #mended") == []

    monkeypatch.setenv("ARPENT_BROWSER", "off")
    assert_refused(arpent("report", site.url, "-o", tmp_path / "r.pdf"), "needs a browser", "ARPENT_BROWSER")
    monkeypatch.setenv("ARPENT_BROWSER", quickest_browser())
    site.requests.clear()
    assert arpent("report", site.url, "-o", tmp_path / "r.PDF", "--lang", "fr").code == 0
    with pypdfium2.PdfDocument(tmp_path / "r.PDF") as document:
        cover, *pages = (page.get_textpage().get_text_range() for page in document)
    assert "Préparé par" in cover and all(MARKUP in page for page in pages) and not site.requests


def test_a_link_shows_one_report_until_it_expires_or_is_revoked(home, site):
    site.page("/", ["/dead"])
    with Server(home, allow_private=True) as server:
        workspace, stranger = server.workspace, server.http
        audit(workspace, site.url, AuditOptions())
        owner, api = server.member("owner"), f"/api/sites/{known_site(workspace, site.url).id}"
        owner.patch("/api/brand", json={"name": "Example Conseil"})
        assert owner.put("/api/brand/logo", files={"file": ("a.png", svg("<script/>"))}).status_code == 422
        assert server.member("other", "others").get("/api/brand").json()["name"] is None
        assert owner.post(f"{api}/shares", json={"days": 366}).status_code == 422
        assert "needs a browser" in owner.get(f"{api}/report?format=pdf").json()["detail"]
        first, second = (owner.post(f"{api}/shares", json={"lang": "fr", "label": "Board"}).json() for _ in range(2))
        cause = owner.get(f"{api}/causes").json()["items"][0]["id"]
        assert owner.patch(f"{api}/causes/{cause}", json={"note": "Later", "state": "done"}).json()["state"] == "done"

        shown = stranger.get(first["url"])

        assert "Example Conseil" in shown.text and 'lang="fr"' in shown.text and "set-cookie" not in shown.headers
        assert not re.search('Later|Board|href="/', shown.text) and "Later" in owner.get(f"{api}/report").text
        assert "noindex" in shown.headers["x-robots-tag"] and shown.headers["referrer-policy"] == "no-referrer"
        secret = first["url"].rpartition("/")[2]
        assert len(secret) > 40 and secret not in repr(workspace.database.rows(select(shared_reports)))
        assert stranger.get(api, headers={"Authorization": f"Bearer {secret}"}).status_code == 401
        owner.delete(f"{api}/shares/{first['id']}")
        assert stranger.get(second["url"]).status_code == 200
        workspace.database.execute(update(shared_reports).values(expires_at="2020-01-01T00:00:00.000Z"))
        answers = [stranger.get(url) for url in (first["url"], second["url"], "/shared/never")]
        [(status, text)] = {(each.status_code, each.text) for each in answers}
        assert status == 404 and site.name not in text and owner.get(f"{api}/shares").json()["total"] == 0
