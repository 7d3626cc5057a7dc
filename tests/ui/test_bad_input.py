"""Each gets one message with its cause, and no traceback."""

import itertools
import os
import resource
import sqlite3
from pathlib import Path

import pytest
from support.audits import assert_refused, rows_of
from support.web import HANG_UP, Answer, text, urlset


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("audit", "a,test"), "is not a site"),
        (("audit", "a.test", "--max-pages", 0), "--max-pages must be"),
        (("audit", "a.test", "--concurrency", 1000), "--concurrency must be"),
        (("audit", "a.test", "--header", "no colon"), "no colon"),
        (("audit", "a.test", "--header", "a b: c"), "header's name"),
        (("audit", "a.test", "--user-agent", "a\r\nX: 1"), "line break"),
        (("pages", "a.test"), "has not been audited"),
        (("pages", "a.test", "--issue", "title-lnog"), "Did you mean title-long?"),
        (("pages", "a.test", "--status", 10**30), "not an HTTP status"),
        (("sites", "remove", "a.test"), "has not been audited"),
        (("rules", "--format", "xlsx"), "--output"),
    ],
)
def test_a_bad_argument_stores_nothing(arpent, proxied, arguments, cause):
    assert_refused(arpent(*arguments), cause)
    assert arpent("sites", "--json").out == "[]\n"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("ARPENT_PAGE_SECONDS", "soon"),
        ("ARPENT_PAGE_SECONDS", "nan"),
        ("ARPENT_TITLE_MAX", "-1"),
        ("ARPENT_PROXY", "socks5://127.0.0.1:1"),
        ("SSL_CERT_FILE", "missing.pem"),
        ("SSL_CERT_FILE", __file__),
        ("ARPENT_DATABASE_URL", "nonsense"),
        ("ARPENT_DATABASE_URL", "mysql://127.0.0.1/name"),
        ("ARPENT_DATABASE_URL", "postgresql://me:secret@127.0.0.1:port/name"),
        ("ARPENT_DATABASE_URL", "postgresql://me:secret@127.0.0.1:{port}/name"),
        ("ARPENT_DATABASE_URL", "postgresql://me:secret@127.0.0.1:{port}/name?unknown=1"),
    ],
    ids=lambda text: text[-24:],
)
def test_a_bad_setting_is_named(arpent, site, closed_port, monkeypatch, name, value):
    monkeypatch.setenv(name, value.format(port=closed_port))
    result = arpent("audit", site.url)
    assert_refused(result, name)
    assert "secret" not in result.err
    monkeypatch.delenv(name)
    assert arpent("sites", "--json").json == []


def test_a_site_out_of_reach_is_explained_and_not_listed(arpent, web, closed_port, quick_retries, monkeypatch):
    def warning(site):
        result = arpent("audit", site, "--json")
        assert (result.code, result.json["pages"], len(result.err.splitlines())) == (1, 0, 1)
        return result.err

    assert "connection refused" in warning(f"127.0.0.1:{closed_port}")
    assert "is not trusted" in warning(web.direct(tls=True).name)
    assert "does not speak HTTPS" in warning(web.direct().url.replace("http", "https"))
    for name, value in web.environment().items():
        monkeypatch.setenv(name, value)
    assert "Check the spelling" in warning("exmaple.test")
    assert arpent("sites", "--json").json == []


def test_a_data_folder_that_cannot_be_used(arpent, home, monkeypatch):
    (home / "arpent.sqlite3").mkdir(parents=True)
    assert_refused(arpent("sites"), "ARPENT_HOME")
    (home / "file").touch()
    for folder in (home / "file", home / "file" / "below"):
        monkeypatch.setenv("ARPENT_HOME", str(folder))
        assert_refused(arpent("sites"), "cannot be made", "ARPENT_HOME")


def test_a_read_only_database(arpent, site, monkeypatch):
    arpent("sites")
    connect = sqlite3.dbapi2.connect  # permissions do not bind root, so SQLite is told instead
    monkeypatch.setattr(
        sqlite3.dbapi2, "connect", lambda path, **options: connect(f"file:{path}?mode=ro", **options | {"uri": True})
    )
    assert_refused(arpent("audit", site.url), "writable")


@pytest.mark.parametrize("kept", [0, 4096])
def test_a_damaged_database_is_left_as_it_is(arpent, home, kept):
    arpent("sites")
    file = home / "arpent.sqlite3"
    whole = file.read_bytes()
    file.write_bytes(damaged := whole[:kept].ljust(len(whole), b"x"))
    assert_refused(arpent("sites"), "is damaged", "move it away")
    assert file.read_bytes() == damaged


def within_file_size(size):
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}  # a compiled module that is cut breaks later runs
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)), "env": environment}


def test_a_full_disk_loses_nothing(arpent, site, tmp_path):
    site.page("/")
    arpent("audit", site.url)
    before = rows_of(arpent, site)
    site["/sitemap.xml"] = urlset([f"/{n}/{'x' * 2000}" for n in range(300)])
    assert_refused(arpent.process("audit", site.url, **within_file_size(200_000)), "disk is full")
    assert rows_of(arpent, site) == before

    (book := tmp_path / "rules.xlsx").write_text("earlier")
    assert_refused(arpent.process("rules", "--output", book, **within_file_size(3000)), "cannot be written")
    assert book.read_text() == "earlier" and not list(tmp_path.glob(".arpent*"))


@pytest.mark.parametrize("output", ["missing/rules.csv", ".", "~no-such-user/rules.csv", "loop/a", "x" * 300])
def test_an_output_that_cannot_be_written(arpent, tmp_path, monkeypatch, output):
    monkeypatch.chdir(tmp_path)
    Path("loop").symlink_to("loop")
    assert_refused(arpent("rules", "--output", output), "cannot be written")


def test_a_workbook_on_a_full_device(arpent):
    assert_refused(arpent.process("rules", "--format", "xlsx", "--output", "/dev/full"), "No space left")


def test_a_closed_pipe_is_silent_and_a_full_one_is_named(arpent, monkeypatch):
    monkeypatch.delenv("ARPENT_DEBUG")
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as closed, Path("/dev/full").open("w") as full:
        assert arpent.process("rules", "--format", "csv", stdout=closed).err == ""
        result = arpent.process("rules", "--format", "csv", stdout=full)
    assert result.code == 2 and "No space left" in result.err and len(result.err.splitlines()) == 1


def test_what_a_site_does_wrong_puts_no_librarys_log_on_the_terminal(arpent, web, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", web.environment()["SSL_CERT_FILE"])
    site = web.direct(tls=True)
    cookies = ["a\x1b[2J=b", "a[b]=c", "path=/", *(f"c{n}={'x' * 100}" for n in range(200))]
    site.update(
        {
            "/cookies": Answer(headers={"Set-Cookie": cookies}),
            "/dropped": HANG_UP,
            "/cut": Answer([b"half"], headers={"Content-Length": 99}),
            "/packed": Answer(b"not packed at all", type="image/png", headers={"Content-Encoding": "br"}),
            "/endless": Answer(itertools.repeat(b"x" * 9999)),
        }
    )
    site["/robots.txt"] = text("Disallow: /x\nUser-agent: *\nCrawl-delay: x\nRequest-rate: y\n\x1b[2J")
    site["/sitemap.xml"] = urlset(list(site)[:5])
    result = arpent.process("audit", site.url, "--sitemap-only", "--json")
    assert result.json["pages"] == 5
    assert result.err.splitlines() == [f"Warning: {warning}" for warning in result.json["warnings"]]
