"""What a site's move needs: a redirect map checked, two hosts compared, and a sitemap."""

import gzip
import io
import random
from xml.etree import ElementTree

import pytest
from support.audits import assert_refused
from support.server import Server
from support.web import Answer, redirect, urlset

from arpent.audits import sitemap_files as writing
from arpent.audits.folders import folder_tree, largest_folders
from arpent.audits.lists.reading import read_list
from arpent.core.errors import InputError

A, B, C, D = (f"https://old.test/{name}" for name in "abcd")
MAP, LIST = [(A, B), (C, D)], [(A, ""), (C, "")]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (f"{A}\n\n{C}\n", LIST),
        (f"URL\n- {A}\n- {C}", LIST),
        (f"{A},1 x.pdf\n{C}", [(f"{A},1 x.pdf", ""), (C, "")]),
        (f"Top pages,Clicks\n{A},5\n{C},3\nTotal,8", LIST),
        (f"Address,Canonical Link Element 1\n{A},{B}\n{C},{D}", LIST),
        (f"{A},{B}\n{C},{D}", MAP),
        (f"{A} {B} 301\n{C}  {D};", MAP),
        (f"# moved\nRedirect 301 {A} {B}\nRedirect 301 {C} {D}", MAP),
        (f"old.test\n\nNouvelle URL;Note;Ancienne URL\n{B};see {D};{A}\n;;\n{D};;{C}", MAP),
        (f"id\tsourceUrl\ttargetUrl\tOwner's page\n1\t{A}\t{B}\t{C}\n2\t{C}\t{D}\t{A}", MAP),
        ("From,To\n/a,/b\nold.test/c,-\n/e,gone", [("/a", "/b"), ("old.test/c", ""), ("/e", "gone")]),
        (f"Old URL,New URL\n{A},todo\n{C},todo", [(A, "todo"), (C, "todo")]),
        (f"{A}\nhttp//typo\n{C}", [(A, ""), ("http//typo", ""), (C, "")]),
    ],
)
def test_a_list_is_read_as_people_write_it(text, rows):
    assert read_list(text.encode(), "map.csv", []) == rows


@pytest.mark.parametrize(("text", "cause"), [("URL\ntea\n", "holds no URL"), (f"{A},{B},{C}", "several columns")])
def test_a_list_with_no_url_or_an_ambiguous_one_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_list(text.encode(), "map.csv", [])


def test_a_redirect_map_is_checked_and_changes_no_site(arpent, web, home, tmp_path, either_database):
    old, new = web.direct(), web.direct()
    new.page("/to", ["/never"])
    new["/hidden"] = '<meta name="robots" content="noindex">'
    new["/on"] = redirect("/to")
    old["/robots.txt"] = Answer("User-agent: *\nDisallow: /closed", type="text/plain")
    old.page("/stays")
    for path, target, status in (
        ("good", "to", 301),
        ("brief", "to", 302),
        ("astray", "hidden", 308),
        ("chain", "on", 301),
        ("dead", "x", 301),
    ):
        old[f"/{path}"] = redirect(f"{new.url}/{target}", status)
    cases = {
        ("good", "to"): None,
        ("chain", "to"): None,
        ("astray", ""): None,
        ("brief", "to"): "temporary",
        ("astray", "to"): "not the expected",
        ("chain", "on"): "itself redirects",
        ("dead", "x"): "HTTP 404",
        ("stays", "to"): "does not redirect",
        ("closed", ""): "robots.txt",
    }
    file = tmp_path / "map.csv"
    file.write_text("Old,New\n" + "".join(f"{old.url}/{a},{b and f'{new.url}/{b}'}\n" for a, b in cases))
    assert_refused(arpent("check", file, "--output", tmp_path / "out.pdf"), ".pdf")
    assert_refused(arpent("check", file, "--output", tmp_path / "no" / "out.csv"), "folder")
    assert old.requests == []
    result = arpent("check", file, "--json")
    assert result.code == 1 and "/never" not in new.paths and "/closed" not in old.paths
    for row, reason in zip(result.json, cases.values(), strict=True):
        assert row["ok"] == (reason is None) and (reason or "") in (row["reason"] or "")
    assert [(row["first_status"], row["status"], row["hops"], row["indexable"]) for row in result.json[:3]] == [
        (301, 200, 1, True),
        (301, 200, 2, True),
        (308, 200, 1, False),
    ]
    assert arpent("sites", "--json").json == []
    file.write_text("/good\n")
    assert_refused(arpent("check", file), "--site")
    assert arpent("check", file, "--site", old.url).code == 1  # its target is a private host that nobody typed

    with Server(home, allow_private=True) as server:
        path = f"/sites/{server.http.post('/api/sites', json={'url': old.url}).json()['id']}/check"
        assert server.http.post(f"/api{path}", files={"file": ("a.txt", b"/stays\n/gone")}).json()["failed"] == 1
        assert [row["url"] for row in server.http.get(f"/api{path}?failed=true").json()["items"]] == [f"{old.url}/gone"]
        server.http.post(f"{path}/new", data={"urls": "/stays /good"})
        assert "ne redirige pas" in server.http.get(path, headers={"Accept-Language": "fr"}).text


def shop(host, canonical_host):
    host.page("/", ["/a", "/b", "/closed"])
    host["/a"] = (
        f'<title>Tea at {host.name}</title><link rel="canonical" href="{canonical_host.url}/a"><a href="/x">x</a>'
    )
    host.page("/b")
    host.page("/closed", ["/behind"])
    host.page("/behind")
    return host


def test_two_hosts_differ_only_by_what_is_not_their_name_and_was_seen(arpent, web, either_database):
    live = web.direct()
    shop(live, live).page("/orphan")
    live["/sitemap.xml"] = urlset([f"{live.url}/orphan"])
    staging = shop(web.direct(), live)

    def compared(*options):
        arpent("audit", staging.url, *options)
        result = arpent("compare", live.url, staging.url, "--json")
        return {row["path"]: (row["change"], *row["fields"], *row["issues_new"][:1]) for row in result.json}, result.err

    arpent("audit", live.url)
    rows, said = compared("--max-pages", "2")
    assert rows == {} and "limit of pages" in said
    staging.page("/", ["/a", "/closed", "/new"])
    staging.page("/new")
    staging["/closed"] = Answer(status=503)
    rows, said = compared()
    assert rows.pop("/new")[0] == "added"
    assert rows == {
        "/": ("changed", "broken-link"),
        "/b": ("removed",),
        "/closed": ("changed", "status", "indexable", "error"),
    }
    assert "could not have reached 2 pages" in said
    assert_refused(arpent("compare", live.url, live.url), "same site")


def test_a_copy_whose_links_and_sitemap_name_the_original_has_lost_no_page(arpent, web):
    live, staging = web.direct(), web.direct()
    for host in (live, staging):
        urls = [host.page("/", ["/a", f"{live.url}/b"]), host.page("/a"), host.page("/b"), host.page("/orphan")]
        host["/sitemap.xml"] = urlset(url.replace(host.url, live.url) for url in urls)
        arpent("audit", host.url)
    result = arpent("compare", live.url, staging.url, "--json")
    assert [row for row in result.json if row["change"] != "changed" or row["fields"] or row["issues_fixed"]] == []
    assert "could not have reached 2 pages" in result.err


def locations(data):
    return [each.text for each in ElementTree.fromstring(data).iter("{http://www.sitemaps.org/schemas/sitemap/0.9}loc")]


def test_a_sitemap_keeps_a_page_that_is_down_and_says_what_it_could_not_read(arpent, site, tmp_path):
    site.page("/", ["/a?x=1&y=2", "/down", "/never", "/moved", "/gone"])
    site.page("/a?x=1&y=2")
    site.page("/down")
    site["/never"], site["/moved"] = Answer(status=403), redirect("/")
    arpent("audit", site.url)
    site["/down"] = Answer(status=403)
    arpent("audit", site.url)
    result = arpent("sitemap", site.url, "--output", file := tmp_path / "sitemap.xml")
    assert locations(file.read_bytes()) == [f"{site.url}{path}" for path in ("/", "/a?x=1&y=2", "/down")]
    assert "could not read them: 1 page" in result.err and "kept out: 1 page" in result.err
    assert_refused(arpent("sitemap", site.url, "--output", tmp_path / "sitemap.pdf"), ".xml")


def test_a_long_sitemap_is_split_under_an_index():
    urls, written = [f"https://a.test/{number}" for number in range(50_001)], {}
    for name, write in writing.sitemap_files(urls, "https://a.test", "my map.xml.gz").items():
        write(file := io.BytesIO())
        written[name] = locations(gzip.decompress(file.getvalue()))
    assert written == {
        "my map-1.xml.gz": urls[:50_000],
        "my map-2.xml.gz": urls[50_000:],
        "my map.xml.gz": ["https://a.test/my%20map-1.xml.gz", "https://a.test/my%20map-2.xml.gz"],
    }


def test_a_folder_counts_the_pages_under_it_and_follows_the_folder_above():
    chance = random.Random(1)
    paths = ["/" + "/".join(chance.choices(["a", "b", "ab", ""], k=chance.randrange(5))) for _ in range(300)]
    folders = folder_tree(paths, [(path, True, 2, 1, None) for path in paths])
    for shown in (folders, largest_folders(folders, 9)):
        for at, folder in enumerate(shown):
            assert folder.pages == sum(f"{path.removesuffix('/')}/".startswith(folder.path) for path in paths)
            assert sum(folder.path.startswith(above.path) for above in shown[:at]) == folder.depth
