"""Server logs: each format, counting once, impostors, bad files, and the findings."""

import bz2
import gzip
import io
import json
from collections import Counter
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.server import Server
from support.web import Answer

from arpent.audits.actions.audit import audit
from arpent.audits.options import AuditOptions
from arpent.db.workspace import open_workspace
from arpent.logs.actions import list_logged_pages, remove_logs, upload_log
from arpent.logs.crawlers import crawler_named
from arpent.logs.files import SAMPLE_LINES, LogFile
from arpent.logs.formats import moment_of
from arpent.logs.models import LoggedPageFilters
from arpent.logs.ownership import target_of
from arpent.sites.actions import add_site

GOOGLE = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"
GPT = "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; GPTBot/1.2; +https://openai.com/gptbot)"
PERSON = "Mozilla/5.0 (X11; Linux x86_64) Firefox/140.0"
START = datetime(2026, 3, 1, 23, 30, tzinfo=UTC)


def line(target="/a", agent=GOOGLE, status=200, second=0, address="66.249.66.1", referrer="-", host=""):
    when = (START + timedelta(seconds=second)).astimezone(timezone(timedelta(hours=1))).strftime("%d/%b/%Y:%H:%M:%S %z")
    return f'{host}{address} - - [{when}] "GET {target} HTTP/1.1" {status} 512 "{referrer}" "{agent}"\n'


@pytest.fixture
def shop(site, arpent):
    site.page("/", ["/a", "/b", "/gone"])
    for path in ("/a", "/b"):
        site.page(path)
    arpent("audit", site.url)
    return site


@pytest.fixture
def imported(shop, arpent, tmp_path):
    def run(*contents, options=()):
        files = [tmp_path / f"{number}.log" for number in range(len(contents))]
        for file, content in zip(files, contents, strict=True):
            file.write_bytes(content if isinstance(content, bytes) else "".join(content).encode())
        return arpent("logs", "import", shop.url, *files, "--json", *options)

    return run


def hits(arpent, shop, *options):
    rows = arpent("logs", "pages", shop.url, "--json", *options).json
    return {row["url"].removeprefix(shop.url): row["hits"] for row in rows}


NGINX = {"time_iso8601": "2026-03-02T00:30:00+01:00", "remote_addr": "66.249.66.1", "request": "GET /a?x=1 HTTP/2.0"}
CADDY = {"client_ip": "66.249.66.1", "host": "a.test", "uri": "/a?x=1", "headers": {"User-Agent": [GOOGLE]}}
CLOUDFLARE = {"ClientIP": "66.249.66.1", "ClientRequestURI": "/a?x=1", "ClientRequestUserAgent": GOOGLE}
FIELDS = "date time c-ip cs-uri-stem cs-uri-query cs(User-Agent) sc-status"


@pytest.mark.parametrize(
    "text",
    [
        line("/a?x=1"),
        "\ufeff\n" + line("/a?x=1").replace("\n", "\r\n"),
        line("/a?x=1", host="www.a.test:443 "),
        line("/a?x=1").replace("\n", ' "-" rt=0.004\n').replace(" - - ", " - john doe "),
        line("https://a.test/a?x=1&token=s3cr3tS3cr3t123456", referrer='x\\"y'),
        json.dumps(NGINX | {"status": "200", "http_user_agent": GOOGLE}),
        json.dumps({"level": "info", "ts": START.timestamp() + 0.5, "request": CADDY, "status": 200}),
        json.dumps(CLOUDFLARE | {"EdgeResponseStatus": 200, "EdgeStartTimestamp": int(START.timestamp()) * 10**9}),
        f"#Software: IIS\n#Fields: {FIELDS}\n2026-03-01 23:30:00 66.249.66.1 /a x=1 {GOOGLE.replace(' ', '+')} 200",
        f"#Fields: {FIELDS}\n2026-03-01\t23:30:00\t66.249.66.1\t/a\tx=1\t{GOOGLE.replace(' ', '%20')}\t200",
    ],
)
def test_every_format_gives_the_same_request(text):
    for data in (text.encode(), gzip.compress(text.encode()), text.lstrip("\ufeff").encode("utf-16")):
        ((entry,),) = LogFile(io.BytesIO(data), "log").entries()
        found = entry[1], moment_of(entry[2]), target_of(entry[3]), entry[4], crawler_named(entry[6])
        assert found == ("66.249.66.1", START.timestamp(), "/a?x=1", "200", "googlebot")


def test_a_target_is_spelled_as_the_inventory_spells_it_and_a_name_is_not_borrowed():
    assert {target_of(each) for each in ("/th\\xc3\\xa9", "/th%c3%a9", "/thé", "/th\\xC3\\xA9#x")} == {"/th%C3%A9"}
    assert list(map(target_of, ("//a.test/b", "*", "/a/../b.c/./d"))) == ["//a.test/b", None, "/b.c/d"]
    apache, nginx = line(r"/a\"b\\c", referrer=r"x\\", second=59), line(r"/a\x22b\x5Cc", second=59)
    (entries,) = LogFile(io.BytesIO((apache + nginx).encode()), "log").entries()
    assert [(target_of(each[3]), moment_of(each[2])) for each in entries] == [
        ("/a%22b%5Cc", START.timestamp() + 59)
    ] * 2
    agents = ("Googlebot-Image/1.0", GPT, "FeedBot (like Googlebot)", "NotGooglebot/1", PERSON)
    assert list(map(crawler_named, agents)) == ["googlebot-image", "gptbot", None, None, None]


@settings(max_examples=15, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.tuples(st.sampled_from([0, 0, 1, 700, 4000]), st.sampled_from("abc"), st.booleans()), max_size=25),
    st.lists(st.tuples(st.integers(0, 25), st.integers(0, 25)), max_size=4),
)
def test_any_overlapping_parts_and_then_the_whole_count_each_request_once(workspace, monkeypatch, steps, parts):
    monkeypatch.setattr("arpent.logs.importing._BATCH", 4)
    site, second, lines = add_site(workspace, "https://a.test"), 0, []
    remove_logs(workspace, site.key)
    for step, page, is_crawler in steps:
        lines.append(line(f"/{page}", GOOGLE if is_crawler else PERSON, second=(second := second + step)))
    for part in [*(lines[start:end] for start, end in parts), lines, lines]:
        upload_log(workspace, site.key, io.BytesIO("".join(part).encode()), "log")
    counted = {
        row.url: row.hits["googlebot"] for row in list_logged_pages(workspace, site.key, LoggedPageFilters()).read()
    }
    assert counted == Counter(f"https://a.test/{page}" for _, page, is_crawler in steps if is_crawler)


def test_two_servers_add_up_and_no_address_is_stored(imported, arpent, shop, home):
    visitor = line("/b", PERSON, address="198.51.100.77")
    first, second = imported([line(), line(), visitor], [line(address="66.249.66.2"), line("/b", GPT)]).json
    assert (first["lines"], first["hits"], second["hits"], first["first_day"]) == (3, 2, 2, "2026-03-01")
    assert hits(arpent, shop) == {"/a": {"googlebot": 3}, "/b": {"gptbot": 1}}
    stored = b"".join(file.read_bytes() for file in home.glob("arpent.*"))
    assert b"198.51.100" not in stored and b"66.249.66" not in stored


def test_half_a_gzip_file_gives_its_half_and_the_whole_adds_the_rest(imported, arpent, shop):
    whole = gzip.compress("".join(line(f"/a?{n**5}", second=n) for n in range(2000)).encode())
    half = imported(whole[: len(whole) // 2])
    assert half.code == 1 and "cut short" in half.err and 500 < half.json[0]["hits"] < 1500
    assert imported(whole).json[0]["hits"] == 2000 - half.json[0]["hits"] and len(hits(arpent, shop)) == 2000


def test_lines_that_cannot_be_read_are_counted_and_shown_without_addresses(imported):
    probe = '203.0.113.9 - - [01/Mar/2026:10:00:00 +0000] "\\x16\\x03\\x01" 400 0 "-" "-"\n'
    result = imported([line(), probe, "198.51.100.77 broken /x?key=secret\n", line().replace("Mar", "Xyz")])
    assert (result.json[0]["unreadable"], result.json[0]["unreadable_examples"][0]) == (2, "3: … broken /x?…")
    assert "2 lines could not be read" in result.err
    (report,) = imported([line(agent=PERSON) * 1500, "\n# a comment\nbroken\n"]).json
    assert (report["lines"], report["unreadable_examples"]) == (1501, ["1503: broken"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (["keyword,volume\n", "tea,5\n"], "in no format"),
        (b"\x89PNG\x00" * 50_000, "in no format"),
        (b"\x1f\x8b\x08broken", "damaged"),
        (bz2.compress(line().encode()), "not with gzip"),
        ([line(host="other.test:443 ")], "its requests are for other.test"),
        ([line(f"/recipes/{n}") for n in range(6)], "knows 0 of the 6 pages"),
        ([line("/x"), *[line("/x.css", referrer="https://other.test/x")] * 5], "link to one another on other.test"),
    ],
    ids=["table", "image", "gzip", "bzip2", "host", "pages", "referrers"],
)
def test_a_wrong_file_is_refused_and_its_neighbours_with_it(imported, arpent, shop, content, cause):
    result = imported([line()], content)
    assert result.code == 2 and cause in result.err and hits(arpent, shop) == {}
    assert (imported(content, options=["--force"]).code == 0) == ("another site" in result.err)


def test_another_sites_log_is_refused_before_any_audit(arpent, tmp_path):
    with open_workspace() as workspace:
        add_site(workspace, "https://a.test")
    (tmp_path / "theirs").write_text(line(host="other.test "))
    (tmp_path / "ours").write_text("".join(line(f"/{n}") for n in range(6)))
    assert "are for other.test" in arpent("logs", "import", "a.test", tmp_path / "theirs").err
    assert arpent("logs", "import", "a.test", tmp_path / "ours", "--json").json[0]["hits"] == 6
    for unreadable in (tmp_path, tmp_path / "none", tmp_path / ("x" * 300)):
        assert "cannot be read" in arpent("logs", "import", "a.test", unreadable).err


@pytest.mark.parametrize(
    ("first", "kept"),
    [(["one.test", "two.test"], {"/a"}), ([*["old.test"] * 19, "scan.test"], {"/a", "/old.test"})],
    ids=["shared server", "former domain"],
)
def test_a_forced_log_brings_none_of_the_neighbours_hits(arpent, tmp_path, first, kept):
    with open_workspace() as workspace:
        add_site(workspace, "https://a.test")
    others = [line(f"/{host}", host=f"{host} ") for host in first] * (SAMPLE_LINES // len(first))
    (tmp_path / "log").write_text("".join([*others, line("/a", host="a.test ")]))
    assert arpent("logs", "import", "a.test", tmp_path / "log", "--force").code == 0
    rows = arpent("logs", "pages", "a.test", "--json").json
    assert {row["url"].removeprefix("https://a.test") for row in rows} == kept


def test_impostors_are_told_by_the_published_addresses(imported, arpent, shop, web, monkeypatch):
    lists = web.direct()
    lists["/googlebot.json"] = Answer(
        '{"prefixes": [{"ipv4Prefix": "66.249.66.0/27"}, {"ipv6Prefix": "2001:4860::/64"}]}'
    )
    monkeypatch.setenv("ARPENT_CRAWLER_RANGES_URL", lists.url)
    proxied = line(address="10.0.0.1").replace("\n", ' "5.5.5.5, 66.249.66.3"\n')
    result = imported([line(), line(address="2001:4860::5"), proxied, line("/b", address="5.5.5.5"), line("/b", GPT)])
    assert (result.json[0]["hits"], result.json[0]["impostors"]) == (4, 1) and "addresses of gptbot could" in result.err
    behind_a_cdn = imported([line(address="104.16.0.1", second=9)])
    assert behind_a_cdn.json[0]["hits"] == 1 and "addresses of a proxy" in behind_a_cdn.err
    common = [line(second=20, address=address).rsplit(' "-"')[0] + "\n" for address in ("66.249.66.1", "5.5.5.5")]
    (report,) = imported(common).json
    assert (report["format"], report["hits"]) == ("common", 1)
    google = arpent("logs", "summary", shop.url, "--json").json["crawlers"][0]
    assert (google["hits"], google["verified"], google["impostors"]) == (5, 4, 1)
    assert hits(arpent, shop)["/b"] == {"gptbot": 1}
    passed_on = line(address="104.16.0.1", second=31).replace("\n", ' "66.249.66.3"\n')
    assert imported([line(second=30), passed_on]).json[0]["hits"] == 2


def test_the_findings_and_what_cannot_be_told(imported, arpent, shop):
    def findings():
        found = arpent("logs", "summary", shop.url, "--json").json["findings"]
        return {
            name: each["count"] and [url.removeprefix(shop.url) for url in each["examples"]]
            for name, each in found.items()
        }

    imported([line("/b", GPT, 503)])
    assert findings() == {"never_asked": None, "unlinked": None, "crawler_error": ["/b"]}
    others = [
        line("/old", status=301),
        line("/logo.png", status=304),
        line("/a?utm_source=x"),
        line("/gone", status=404),
    ]
    imported([line("/a"), line("/a", second=86_400), *others])
    assert findings() == {"never_asked": ["/b", "/"], "unlinked": ["/old"], "crawler_error": ["/b"]}
    assert hits(arpent, shop, "--show", "never_asked") == {"/b": {"gptbot": 1}, "/": {}}
    assert hits(arpent, shop, "--since", "2026-03-02") == {"/a": {"googlebot": 1}}
    shown = arpent("logs", "summary", shop.url)
    assert "7 hits from 2026-03-01 to 2026-03-02: 14% on redirects, 29% on errors, 14% on parameters" in shown.out
    assert "cover 2 days" in shown.err and arpent("logs", "pages", shop.url, "--since", "March").code == 2
    assert arpent("logs", "remove", shop.url).code == 2 and "7 hits" in arpent("logs", "remove", shop.url, "--yes").out


def test_the_app_and_the_api_import_and_show_them(home, site):
    site.page("/")
    with Server(home, allow_private=True) as server:
        audit(server.workspace, site.url, AuditOptions())
        at, french = f"/sites/{add_site(server.workspace, site.url).id}", {"Accept-Language": "fr"}
        assert server.http.post(f"/api{at}/logs", files={"file": ("a.log", line("/"))}).json()["hits"] == 1
        sent = {"files": {"file": ("a.log", line("/<b>"))}, "headers": french | {"Origin": server.url}}
        page = server.http.post(f"{at}/logs/upload", follow_redirects=True, **sent).text
        assert "1 nouvelle requête de robot" in page and "Requêtes des robots par jour" in page
        assert server.http.get(f"/api{at}/logs-pages").json()["total"] == 2
        assert server.http.delete(f"/api{at}/logs").status_code == 204
        assert "Aucune requête de robot" in server.http.get(f"{at}/logs-pages", headers=french).text
