"""Against a server on loopback that follows Google's documentation of the API and of its token endpoint."""

import sys
from datetime import date

import pytest
from support.search_console import ACCOUNT, DOMAIN, SITE, credentials_file, fault, row, serving_google

from arpent.core.errors import ArpentError, InputError
from arpent.keywords.imports.search_console import SearchConsole
from arpent.keywords.models.keywords import SearchRow


@pytest.fixture
def google(monkeypatch):
    with serving_google(monkeypatch) as server:
        yield server


@pytest.fixture
def connect(google, tmp_path):
    def console(refresh_token=None):
        return SearchConsole(credentials_file(google, tmp_path, refresh_token), google.url, retry_delays=(0, 0))

    return console


def rows(console, name=DOMAIN):
    return list(console.rows(name, SITE, date(2026, 1, 1), date(2026, 3, 31)))


def test_pages_until_a_reply_has_no_rows(google, connect):
    google.rows = [row(f"tea {number}") for number in range(25_001)] + [row("other", "https://blog.shop.example/")]
    found = rows(connect())
    assert (len(found), found[-1]) == (25_001, SearchRow("tea 25000", SITE, "fra", 1, 4, 2.5))
    assert [query["startRow"] for query in google.queries] == [0, 25_000, 25_002]
    assert (google.queries[0]["endDate"], google.queries[0]["dimensions"]) == (
        "2026-03-31",
        ["query", "page", "country"],
    )


def test_an_authorized_user_reads_a_prefix_property(google, connect):
    google.segment = "https%3A%2F%2Fwww.shop.example%2F"
    assert len(rows(connect("good"), SITE)) == 1


def test_the_widest_property_is_chosen(google, connect):
    console = connect()
    best_first = [DOMAIN, SITE, "https://shop.example/", "http://shop.example/"]
    for first, name in enumerate(best_first):
        google.sites = dict.fromkeys([*best_first[first:], "sc-domain:hop.example", f"{SITE}blog/"], "siteFullUser")
        assert console.find_property(SITE) == name


def test_no_access_names_the_account(google, connect):
    google.sites = {DOMAIN: "siteUnverifiedUser", "sc-domain:other.example": "siteOwner"}
    with pytest.raises(InputError, match=f"{ACCOUNT} no access to {SITE}.*can read sc-domain:other.example"):
        connect().find_property(SITE)
    with pytest.raises(InputError, match=f"{ACCOUNT} no access to {SITE}"):
        rows(connect(), SITE)


def test_a_passing_limit_is_retried(google, connect):
    google.faults = [fault(403, "userRateLimitExceeded"), (503, b"<html>")]
    assert len(rows(connect())) == 1


@pytest.mark.parametrize(
    ("faults", "message"),
    [
        ([fault(429, "rateLimitExceeded")] * 3, "Try again later"),
        ([fault(403, "quotaExceeded", "Search Analytics load quota exceeded.")], "Wait 15 minutes"),
        ([fault(403, "accessNotConfigured", "The API is disabled.")], "The API is disabled"),
        ([(200, b"<html>")], "not one of the Search Console API"),
        ([(200, {"rows": [{"keys": ["tea"]}]})], "not one of the Search Console API"),
    ],
)
def test_faults_are_named(google, connect, faults, message):
    google.faults = list(faults)
    with pytest.raises(ArpentError, match=message):
        rows(connect())


def test_a_revoked_token(connect):
    with pytest.raises(InputError, match=r"refused the credentials.*revoked"):
        rows(connect("revoked"))


def test_an_endpoint_that_is_down(google, connect):
    console = connect()
    google.shutdown()
    google.server_close()
    with pytest.raises(ArpentError, match="Cannot reach Google"):
        rows(console)


@pytest.mark.parametrize("content", [None, "", "[]", "3", '{"installed": {}}', '{"private_key": "x"}'])
def test_a_bad_credentials_file(google, tmp_path, content):
    path = tmp_path / "key.json"
    if content is not None:
        path.write_text(content)
    with pytest.raises(InputError, match=r"key\.json"):
        SearchConsole(path, google.url)


def test_the_missing_extra_is_named(connect, monkeypatch):
    monkeypatch.setitem(sys.modules, "google.oauth2", None)
    with pytest.raises(InputError, match=r"arpent\[google\]"):
        connect()
