import pytest
from support.search_console import serving_google


@pytest.fixture
def google(home, monkeypatch, quick_retries):
    monkeypatch.setattr("arpent.search_console.session.RETRY_DELAYS", (0, 0))
    with serving_google() as server:
        monkeypatch.setenv("ARPENT_SEARCH_CONSOLE_URL", server.url)
        yield server


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "google.json").write_text(text)
        return tmp_path / "google.json"

    return save


@pytest.fixture
def sync(arpent, google, saved):
    path = saved(google.user_file())

    def run(days, *options, site="www.shop.example"):
        return arpent("keywords", "sync", site, "--credentials", path, "--days", days, *options)

    return run
