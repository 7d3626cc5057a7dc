"""The log: faults in a private file, and everything on standard error when asked."""

import stat

SECRET_URL = "https://ada:sesame@shop.test/?token=sesame"


def crash(*_, **__):
    raise ZeroDivisionError(f"at {SECRET_URL}\x1b[2J")


def test_a_bug_leaves_its_traceback_in_a_private_log_and_not_on_the_terminal(arpent, home, monkeypatch):
    monkeypatch.delenv("ARPENT_DEBUG")
    monkeypatch.setattr("arpent.jobs.actions.glance.sites_at_a_glance", crash)
    result = arpent("sites")
    log = (home / "arpent.log").read_text()
    assert result.code == 2 and "ZeroDivisionError" in result.err and "Traceback" not in result.err
    assert "Traceback" in log and "in crash" in log
    assert "sesame" not in log + result.err and "\x1b" not in log
    assert stat.S_IMODE((home / "arpent.log").stat().st_mode) == 0o600
    assert "Traceback" in arpent("sites", "--verbose").err


def test_a_full_log_is_set_aside(arpent, home, monkeypatch):
    monkeypatch.delenv("ARPENT_DEBUG")
    monkeypatch.setattr("arpent.jobs.actions.glance.sites_at_a_glance", crash)
    monkeypatch.setattr("arpent.db.log_file.LOG_BYTES", 10)
    for _ in range(3):
        arpent("sites")
    assert [(home / name).read_text().count("Traceback") for name in ("arpent.log", "arpent.log.1")] == [1, 1]


def test_a_quiet_run_writes_no_log(arpent, site, home):
    site.page("/")
    assert "DEBUG" not in arpent("audit", site.url).err
    assert not (home / "arpent.log").exists()


def test_verbose_shows_each_request_wherever_it_stands(arpent, site):
    site.page("/", ["/gone"])
    for arguments in (["--verbose", "audit", site.url], ["audit", site.url, "--verbose"]):
        result = arpent(*arguments, "--json")
        assert f"404 {site.url}/gone" in result.err and result.json["pages"] == 2


def test_a_usage_error_repeats_no_secret(arpent):
    result = arpent("audit", "shop.test", SECRET_URL)
    assert result.code == 2 and "shop.test" in result.err and "sesame" not in result.err
